// Package suite_test measures `benchcol suite run` on the airline conversations.
// The peer is the same workers making the same HTTP exchanges with a bare server.
package suite_test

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
	"github.com/benchcol/benchcol/internal/format/suite"
)

const workers = 4

func BenchmarkSuite(b *testing.B) {
	for _, copies := range []int{1, 10} {
		b.Run(fmt.Sprintf("airline x%d", copies), func(b *testing.B) {
			p := projecttest.New(b).WithAirline().WithLooper(projecttest.AirlineTools)
			p.Benchcol(0, "record", "--synthetic", "airline.jsonl")
			var turns []turn
			for _, recording := range p.Recordings() {
				turns = append(turns, encodeTurn(b, recording))
			}
			for i := 1; i < copies; i++ {
				p.Benchcol(0, "record", "--synthetic", "--version", fmt.Sprint(i), "airline.jsonl")
			}
			p.Benchcol(0, "suite", "create", "airline")
			cases := copies * len(turns)
			for b.Loop() {
				peer := echo(b, p, turns, cases)
				start := time.Now()
				output := p.Benchcol(0, "suite", "run", "airline", "--json", "--concurrency", fmt.Sprint(workers))
				elapsed := time.Since(start)

				var gate suite.Gate
				output.JSON(&gate)
				require.Equal(b, cases, gate.Outcomes[suite.Clean]+gate.Outcomes[suite.Withheld])
				b.ReportMetric(float64(cases), "cases")
				b.ReportMetric(elapsed.Seconds()*1000/float64(cases), "ms/case")
				b.ReportMetric(elapsed.Seconds()/peer.Seconds(), "x-echo")
			}
		})
	}
}

// turn is the answers to one case's requests, in order, from its job on.
type turn [][]byte

func encodeTurn(b *testing.B, recording *benchmark.Sealed) (answers turn) {
	type object = map[string]any
	add := func(answer object) {
		encoded, err := json.Marshal(answer)
		require.NoError(b, err)
		answers = append(answers, encoded)
	}
	add(object{"id": "1", "kind": "turn", "input": object{"messages": json.RawMessage(recording.Messages)}})
	for _, step := range recording.Steps {
		if step.Kind == benchmark.StepTool {
			add(object{"tier": "captured", "result": json.RawMessage(step.Result)})
			continue
		}
		var calls []object
		for _, part := range step.Response.Content {
			if part.Type == benchmark.PartToolCall {
				calls = append(calls, object{"id": part.ToolCallID, "type": "function", "function": object{"name": part.ToolName, "arguments": string(part.Input)}})
			}
		}
		add(object{"choices": []object{{"message": object{"role": "assistant", "content": step.Response.Content.Text(), "tool_calls": calls}}}})
	}
	return answers
}

// echo reads each request to its end, and sends back bytes that were encoded
// beforehand. It parses, compares and stores nothing.
func echo(b *testing.B, p *projecttest.Project, turns []turn, cases int) time.Duration {
	looper := projecttest.Build(b, "dev/internal/projecttest/looper")
	var taken, answered, owed atomic.Int64
	var running sync.WaitGroup
	start := time.Now()
	for range workers {
		var mu sync.Mutex
		var left turn
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			mu.Lock()
			defer mu.Unlock()
			if strings.HasSuffix(r.URL.Path, "/next") {
				if i := int(taken.Add(1)); i <= cases {
					left = turns[i%len(turns)]
					owed.Add(int64(len(left)))
				}
			}
			if len(left) == 0 {
				w.WriteHeader(http.StatusNoContent)
				return
			}
			_, _ = w.Write(left[0])
			left = left[1:]
			answered.Add(1)
		}))
		defer server.Close()
		running.Go(func() {
			assert.NoError(b, p.Command("BENCHCOL_URL="+server.URL, "OPENAI_BASE_URL="+server.URL, looper).Run())
		})
	}
	running.Wait()
	require.Equal(b, owed.Load(), answered.Load())
	return time.Since(start)
}
