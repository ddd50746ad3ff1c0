//go:build linux

package viewer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

const (
	searchedTurns, turnsEach = 100_000, 5
	vocabulary               = 30_000
	searchRounds             = 21
)

// BenchmarkSearch divides the time of each search's page by that of the page with
// none. Each is the median of rounds in which the pages take turns.
func BenchmarkSearch(b *testing.B) {
	for _, engine := range []storetest.Engine{storetest.SQLite, storetest.Postgres} {
		b.Run(string(engine), func(b *testing.B) {
			location, p := storetest.New(b, engine).NewStore(b), projecttest.New(b)
			p.Setenv("BENCHCOL_STORE", location)
			fillStore(b, location)
			p.Benchcol(0, "pin", "--sample", "200")
			address := view(b, p) + "recordings?q="
			searches := []struct{ name, query, want string }{
				{"plain", "", "100,000 turns"},
				{"rare", "B-2057", "1 turn"},
				{"frequent", wordOfRank(200), " turns"},
				{"common", wordOfRank(0), "At least 10,000 turns"},
				{"several", wordOfRank(0) + " " + wordOfRank(10) + " " + wordOfRank(30), " turns"},
				{"commonest", wordOfRank(0) + " " + wordOfRank(1) + " " + wordOfRank(2), " turns"},
				{"unpinned", wordOfRank(0) + "&state=unpinned", "At least 10,000 turns"},
				{"pinned", wordOfRank(0) + "&state=pinned", " turns"},
				{"spread", wordOfRank(0) + " B-2057 goodbye", "these turns' conversations do"},
			}
			for b.Loop() {
				times := make([][]time.Duration, len(searches))
				for range searchRounds {
					for i, search := range searches {
						times[i] = append(times[i], fetch(b, address+strings.ReplaceAll(search.query, " ", "+"), search.want))
					}
				}
				median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[searchRounds/2].Seconds() }
				b.ReportMetric(1000*median(0), "plain-ms")
				for i := 1; i < len(searches); i++ {
					b.ReportMetric(median(i)/median(0), searches[i].name+"-x-plain")
				}
			}
		})
	}
}

// wordOfRank invents a word of two to four syllables. As in a language, some start with others.
func wordOfRank(rank int) (word string) {
	const consonants, vowels = "bdfghklmnprstvwz", "aeiou"
	for n := rank + len(consonants)*len(vowels); n > 0; n /= len(consonants) * len(vowels) {
		word += string([]byte{consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)]})
	}
	return word
}

// fillStore stores conversations whose words follow Zipf's law. They have no system
// prompt, which would slow the plain page and so flatter the ratios.
func fillStore(b *testing.B, location string) {
	db, err := store.Open(b.Context(), location)
	require.NoError(b, err)
	defer db.Close()
	random := rand.New(rand.NewPCG(1, 2))
	ranks, tools := rand.NewZipf(random, 1.05, 1, vocabulary), rand.NewZipf(random, 1.2, 1, 19)
	say := func(role string, words int, end string) benchmark.Message {
		var text strings.Builder
		for range words {
			text.WriteString(wordOfRank(int(ranks.Uint64())) + " ")
		}
		return benchmark.Message{Role: role, Content: benchmark.Content{{Type: benchmark.PartText, Text: text.String() + end}}}
	}
	var batch []*benchmark.Sealed
	for conversation := range searchedTurns / turnsEach {
		var messages []benchmark.Message
		for turn := range turnsEach {
			messages = append(messages, say(benchmark.RoleUser, 15, map[int]string{0: fmt.Sprint("B-", conversation), turnsEach - 1: "goodbye"}[turn]))
			recording := benchmark.Recording{Labels: benchmark.Labels{Workflow: fmt.Sprint("workflow-", conversation%4)}, Conversation: fmt.Sprint(conversation), Turn: turn + 1}
			recording.Messages, err = benchmark.EncodeMessages(messages)
			require.NoError(b, err)
			for range random.IntN(4) {
				recording.Steps = append(recording.Steps, benchmark.Step{Kind: benchmark.StepTool, Tool: fmt.Sprint("tool", tools.Uint64()), Result: []byte(`"done"`)})
			}
			answer := say(benchmark.RoleAssistant, 45, "")
			recording.Steps, messages = append(recording.Steps, benchmark.Step{Kind: benchmark.StepModel, Response: &answer}), append(messages, answer)
			sealed, err := benchmark.Seal(recording)
			require.NoError(b, err)
			batch = append(batch, sealed)
		}
		if len(batch) >= 2000 {
			_, err = db.AddRecordings(b.Context(), batch)
			require.NoError(b, err)
			batch = nil
		}
	}
}
