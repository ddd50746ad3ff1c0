// Package harness_test shows that the search for case text is linear.
package harness_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/replay"
)

const (
	fileSize    = 10_000
	pastedEvery = 100
)

// BenchmarkCaseTextSearch reads a 5 MB harness against 10,000 cases, and a
// tenth of both. A linear search takes ten times as long, and one that compares
// every case with every file a hundred.
func BenchmarkCaseTextSearch(b *testing.B) {
	tenth, full := newProject(b, 1_000, 500_000), newProject(b, 10_000, 5_000_000)
	const tenthRepeats = 10 // so that both sides are timed for as long
	var tenthTime, fullTime time.Duration
	for b.Loop() {
		for range tenthRepeats {
			tenthTime += timeRead(b, tenth) / tenthRepeats
		}
		fullTime += timeRead(b, full)
	}
	b.ReportMetric(tenthTime.Seconds()/float64(b.N), "s/1000-cases-0.5MB")
	b.ReportMetric(fullTime.Seconds()/float64(b.N), "s/10000-cases-5MB")
	b.ReportMetric(fullTime.Seconds()/tenthTime.Seconds(), "x-tenth")
}

func timeRead(b *testing.B, options replay.PreRunOptions) time.Duration {
	start := time.Now()
	read, err := replay.PreRunRead(b.Context(), options)
	elapsed := time.Since(start)
	require.NoError(b, err)
	require.Len(b, read.CaseText.Matches, len(options.Cases)/pastedEvery)
	return elapsed
}

// newProject makes cases of about 500 words that each quote the prompt and have
// four surrogates, and pastes the words or a surrogate of one in a hundred.
func newProject(b *testing.B, cases, harnessBytes int) replay.PreRunOptions {
	random := rand.New(rand.NewPCG(1, uint64(cases)))
	vocabulary := rand.NewZipf(random, 1.1, 8, 20_000)
	prose := func(words int) string {
		var text strings.Builder
		for range words {
			fmt.Fprintf(&text, "word%x ", vocabulary.Uint64())
		}
		return text.String()
	}
	files := make([]string, harnessBytes/fileSize)
	for i := range files {
		files[i] = prose(fileSize / 4)[:fileSize]
	}
	prompt := files[0][:6_000]

	options := replay.PreRunOptions{Root: b.TempDir()}
	for i := range cases {
		question, email := prose(100), fmt.Sprintf("customer.%d@example.com", i)
		messages, err := benchmark.EncodeMessages([]benchmark.Message{{Role: "user", Content: benchmark.Content{{Type: "text", Text: question + email}}}})
		require.NoError(b, err)
		sealed, err := benchmark.Seal(benchmark.Recording{
			Messages: messages,
			Steps: []benchmark.Step{
				{Kind: benchmark.StepTool, Tool: "lookup", Result: jsonvalue.Quote(prose(350))},
				{Kind: benchmark.StepModel, System: prompt, Response: &benchmark.Message{Content: benchmark.Content{{Type: "text", Text: prompt[:400]}}}},
			},
			Redaction: benchmark.Redaction{Surrogates: []string{email, fmt.Sprintf("+1 415-555-%04d", i), "Quenneville", "Grace"}},
		})
		require.NoError(b, err)
		recording, err := replay.ReadRecording(sealed.Bytes)
		require.NoError(b, err)
		options.Cases = append(options.Cases, recording)
		if i%pastedEvery == 0 {
			files[random.IntN(len(files))] += "\n" + []string{question, email}[i/pastedEvery%2]
		}
	}
	for i, text := range files {
		require.NoError(b, os.WriteFile(filepath.Join(options.Root, fmt.Sprintf("%d.md", i)), []byte(text), 0o644))
	}
	var err error
	options.Manifest, err = replay.ReadManifest([]byte(`{"manifestVersion":1,"entry":{"command":["agent"]},"harness":["*.md"]}`))
	require.NoError(b, err)
	return options
}
