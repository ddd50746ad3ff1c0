//go:build linux

// Package modelseam_test measures a hidden round, with the airline's prompt and tools and a provider
// that answers at once. The peer is a client that sends the same requests through a bare reverse proxy.
package modelseam_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

const (
	cases = 300
	// The difference between turns of these lengths leaves out what a job and a case cost.
	fewRounds, manyRounds = 1, 11

	answer = `{"role":"assistant","content":"All of your reservations are confirmed."}`
)

func BenchmarkHiddenRound(b *testing.B) {
	few, many := newJob(b, fewRounds), newJob(b, manyRounds)
	for b.Loop() {
		whole := (many.run(b) - few.run(b)) / (cases * (manyRounds - fewRounds))
		round := many.medianRound()
		bare := many.throughBareProxy(b)
		bareRound := many.medianRound()
		b.ReportMetric(float64(bare.Microseconds()), "µs/exchange")
		b.ReportMetric(round.Seconds()/bareRound.Seconds(), "x-proxy-round-to-round")
		b.ReportMetric(whole.Seconds()/bare.Seconds(), "x-proxy-whole-job")
	}
}

// job is a project whose every case has so many rounds, and its provider.
type job struct {
	*projecttest.Project
	url    string
	rounds int

	mu       sync.Mutex
	requests [][]byte
	last     time.Time
	// gaps are the times from one request of a turn to the next.
	gaps []time.Duration
}

func call(round int) string {
	return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"call_%d","type":"function","function":`+
		`{"name":"get_reservation_details","arguments":"{\"reservation_id\":\"ZFA0%dY\"}"}}]}`, round, round)
}

func newJob(b *testing.B, rounds int) *job {
	j := &job{Project: projecttest.New(b).WithAirline(), rounds: rounds}
	tools, err := os.ReadFile(genaitest.Corpus(b, "tau-airline/tools.json"))
	require.NoError(b, err)
	j.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "seam": "model", "entry": {"command": %s}}`, j.Looper("-tools", string(tools))))

	var chats strings.Builder
	for i := range cases {
		fmt.Fprintf(&chats, `{"messages":[{"role":"user","content":"Are the reservations of trip %d confirmed?"}`, i)
		for round := range rounds {
			flights := strings.Repeat(fmt.Sprintf(`{"flight_number":"HAT%03d","origin":"JFK","destination":"SEA","date":"2024-05-20","price":%d},`, i, 100+round), 4)
			result := fmt.Sprintf(`{"reservation_id":"ZFA0%dY","cabin":"economy","flights":[%s{}],"status":"confirmed"}`, round, flights)
			fmt.Fprintf(&chats, `,%s,{"role":"tool","tool_call_id":"call_%d","content":%q}`, call(round), round, result)
		}
		fmt.Fprintf(&chats, ",%s]}\n", answer)
	}
	j.Write("chats.jsonl", chats.String())
	j.Pin("chats.jsonl")

	provider := httptest.NewServer(j)
	b.Cleanup(provider.Close)
	j.url = provider.URL
	j.Setenv("OPENAI_BASE_URL", j.url)
	return j
}

func (j *job) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	now, body := time.Now(), make([]byte, r.ContentLength)
	_, _ = io.ReadFull(r.Body, body)
	round, message := bytes.Count(body, []byte(`"tool_call_id"`)), answer
	if round < j.rounds {
		message = call(round)
	}
	j.mu.Lock()
	if j.requests = append(j.requests, body); round > 0 {
		j.gaps = append(j.gaps, now.Sub(j.last))
	}
	j.last = now
	j.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"id":"c%d","model":"gpt-4o","choices":[{"message":%s}],"usage":{"prompt_tokens":4000,"completion_tokens":20}}`, now.UnixNano(), message)
}

// run times the whole command, so that a round's spans, their redaction and storage, and its grading count.
func (j *job) run(b *testing.B) time.Duration {
	j.requests, j.gaps = nil, nil
	stdout, elapsed, _ := j.Measure("benchcol", "run", "--json", "--concurrency", "1")
	require.Contains(b, stdout, fmt.Sprintf(`"passed":%d,`, cases))
	require.Len(b, j.requests, cases*(j.rounds+1))
	return elapsed
}

func (j *job) medianRound() time.Duration {
	slices.Sort(j.gaps)
	return j.gaps[len(j.gaps)/2]
}

// throughBareProxy sends the last run's requests again, and gives the mean time of one.
func (j *job) throughBareProxy(b *testing.B) time.Duration {
	proxy := j.Command(projecttest.Build(b, "dev/bench/modelseam/proxy"), j.url)
	printed, err := proxy.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, proxy.Start())
	defer func() { _, _ = proxy.Process.Kill(), proxy.Wait() }()
	var address string
	_, err = fmt.Fscan(printed, &address)
	require.NoError(b, err)

	requests := j.requests
	j.requests, j.gaps = nil, nil
	start := time.Now()
	for _, body := range requests {
		response, err := http.Post("http://"+address+"/chat/completions", "application/json", bytes.NewReader(body))
		require.NoError(b, err)
		_, err = io.Copy(io.Discard, response.Body)
		require.NoError(b, err)
		require.NoError(b, response.Body.Close())
	}
	return time.Since(start) / time.Duration(len(requests))
}
