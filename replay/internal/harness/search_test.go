package harness

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	policy    = "Refund damaged items within thirty days of delivery and always look up the order before you act."
	complaint = "I'm afraid the café tent in ORD-20917 came torn along one whole side, sadly"
)

type testCase struct {
	ID        string
	Recording *benchmark.Recording
}

func said(t *testing.T, id, text string, steps ...benchmark.Step) testCase {
	messages, err := benchmark.EncodeMessages([]benchmark.Message{{Role: "user", Content: benchmark.Content{{Type: "text", Text: text}}}})
	require.NoError(t, err)
	return testCase{ID: id, Recording: &benchmark.Recording{Messages: messages, Steps: steps}}
}

func search(t *testing.T, files tree, window int, cases ...testCase) []Match {
	t.Helper()
	s, err := read(t, write(t, t.TempDir(), files), globs("**")).NewSearch(t.Context(), window)
	require.NoError(t, err)
	for _, c := range cases {
		require.NoError(t, s.Add(c.ID, c.Recording))
	}
	return s.Finish()
}

func TestCaseText(t *testing.T) {
	c := said(t, "c", complaint+". You wrote: "+policy,
		benchmark.Step{Kind: "model", System: "You help with support. " + policy + " Write to help@acme.example."},
		benchmark.Step{Kind: "tool", Result: jsontext.Value(`"{\"note\":\"one two three four five six\\nseven eight nine ten eleven twelve, the wick is dry\"}"`)},
	)
	c.Recording.Redaction.Surrogates = []string{
		"Quenneville", "Will", "Grace", "Wick", "Li", "gold", "1200", "97477", "+1 415-555-0142", "Will Price", "help@acme.example", "王小明",
	}
	for text, leaks := range map[string]bool{
		"I'm afraid the café tent in ORD-20917 came torn along one whole":                    true,
		"I'm afraid the café tent in ORD-20917 came torn along one":                          false,
		"// I’M AFRAID the café tent\n// in ORD-20917 came torn\n// along one whole":         true,
		`p='I\'m afraid the caf\u00e9 tent\nin ORD-20917 came ' + 'torn along one whole'`:    true,
		"I'm afraid the café tent in ORD-20917 really came torn along one whole side, sadly": false,
		"one two three four five six seven eight nine ten eleven twelve":                     true,
		policy:                              false,
		"Write to help@acme.example.":       false,
		"If Quenneville asks":               true,
		`"Dear\nQuenneville"`:               true,
		"Quennevilles, MacQuenneville":      false,
		"Will you add a Grace period?":      false,
		"Wick, Li, gold and 1200":           false,
		"zip 97477":                         true,
		"zip 974771":                        false,
		"call +1 415-555-0142.":             true,
		"call +1 415-555-01420":             false,
		"Greet Will Price":                  true,
		"we will price it":                  false,
		"请问王小明的订单":                          true,
		"\x00binary Quenneville":            false,
		"\xff\xfe9\x007\x004\x007\x007\x00": true,
	} {
		assert.Equal(t, leaks, len(search(t, tree{"prompt": text}, DefaultWindow, c)) == 1, text)
	}
	assert.Len(t, search(t, tree{"prompt": "came torn along"}, 3, c), 1, "a shorter window")
}

// The index is checked against a search of every file for every run of words.
func TestSearchAgreesWithBruteForce(t *testing.T) {
	const window = 5
	random := rand.New(rand.NewPCG(1, 2))
	prose := func(n int) (words []string) {
		for range n {
			words = append(words, []string{"red", "green", "blue", "grey"}[random.IntN(4)])
		}
		return words
	}
	files := tree{}
	for i := range 10 {
		files[fmt.Sprint("f", i)] = " " + strings.Join(prose(60), " ") + " "
	}
	var cases []testCase
	var want []Match
	for i := range 200 {
		words := prose(random.IntN(9))
		cases = append(cases, said(t, fmt.Sprint("c", i), strings.Join(words, " ")))
		match := Match{CaseID: cases[i].ID}
		for file := range 10 {
			for start := 0; start+window <= len(words); start++ {
				if path := fmt.Sprint("f", file); strings.Contains(files[path], " "+strings.Join(words[start:start+window], " ")+" ") {
					match.Paths = append(match.Paths, path)
					break
				}
			}
		}
		if match.Paths != nil {
			want = append(want, match)
		}
	}
	require.NotEmpty(t, want)
	assert.Equal(t, want, search(t, files, window, cases...))
}
