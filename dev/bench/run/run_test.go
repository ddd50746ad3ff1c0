//go:build linux

// Package run_test measures `benchcol run` on the airline conversations. The
// peer is the same workers making the same HTTP exchanges with a bare server.
package run_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

const workers = 4

func BenchmarkRun(b *testing.B) {
	conversations := genaitest.Corpus(b, "tau-airline/conversations.jsonl")
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprintf("airline x%d", copies), func(b *testing.B) {
			p := projecttest.New(b).WithRepeater(projecttest.AirlineTools)
			for i := range copies {
				p.Benchcol(0, "record", "--synthetic", "--version", fmt.Sprint(i), conversations)
			}
			p.Benchcol(0, "pin")
			recordings := p.Recordings()
			p.WriteScript(projecttest.FaithfulScript(recordings))
			for b.Loop() {
				peer := echo(b, p, recordings)
				elapsed, megabytes := run(b, p, len(recordings))
				b.ReportMetric(float64(len(recordings)), "cases")
				b.ReportMetric(elapsed.Seconds()*1000/float64(len(recordings)), "ms/case")
				b.ReportMetric(elapsed.Seconds()/peer.Seconds(), "x-echo")
				b.ReportMetric(megabytes, "peak-MB")
			}
		})
	}
}

// run times the whole command, from its start to its verdict.
func run(b *testing.B, p *projecttest.Project, cases int) (elapsed time.Duration, megabytes float64) {
	stdout, elapsed, megabytes := p.Measure("benchcol", "run", "--json", "--concurrency", fmt.Sprint(workers))
	require.Contains(b, stdout, fmt.Sprintf(`"passed":%d,`, cases))
	return elapsed, megabytes
}

// echo hands out jobs that were encoded beforehand, and sends every call back.
func echo(b *testing.B, p *projecttest.Project, recordings []*benchmark.Sealed) time.Duration {
	jobs := make([][]byte, len(recordings))
	for i, recording := range recordings {
		var err error
		jobs[i], err = json.Marshal(map[string]any{"id": "1", "kind": "turn", "input": map[string]any{
			"messages": json.RawMessage(recording.Messages), "case": map[string]string{"id": recording.ID},
		}})
		require.NoError(b, err)
	}
	var taken atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if strings.HasSuffix(r.URL.Path, "/calls") {
			_, _ = w.Write(body)
		} else if r.URL.Path != "/v1/next" {
			w.WriteHeader(http.StatusNoContent)
		} else if i := int(taken.Add(1)); i <= len(jobs) {
			_, _ = w.Write(jobs[i-1])
		}
	}))
	defer server.Close()

	repeater := projecttest.Build(b, "dev/internal/projecttest/repeater")
	start := time.Now()
	var running sync.WaitGroup
	for range workers {
		running.Go(func() { assert.NoError(b, p.Command("BENCHCOL_URL="+server.URL, repeater).Run()) })
	}
	running.Wait()
	return time.Since(start)
}
