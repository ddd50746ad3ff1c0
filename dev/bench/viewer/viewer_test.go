//go:build linux

// Package viewer_test measures the pages of a run of 10,000 cases. The peer is
// `benchcol report`, which grades the same run and prints it. It also measures
// a search of 100,000 recordings.
package viewer_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

const cases = 10_000

const conversation = `{"messages":[{"role":"user","content":"Refund order %[1]d"},` +
	`{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"refundOrder","arguments":"{\"id\":%[1]d}"}}]},` +
	`{"role":"tool","tool_call_id":"1","content":"done"},{"role":"assistant","content":"It is refunded."}]}` + "\n"

func BenchmarkPages(b *testing.B) {
	p := projecttest.New(b).WithRepeater(`{"refundOrder": {"kind": "write"}}`)
	var conversations strings.Builder
	for i := range cases {
		fmt.Fprintf(&conversations, conversation, i)
	}
	p.Write("conversations.jsonl", conversations.String())
	p.Pin("conversations.jsonl")
	recordings := p.Recordings()
	turns := projecttest.FaithfulScript(recordings)
	for _, recording := range recordings[:cases/10] {
		turns[recording.ID].Calls = nil
	}
	p.WriteScript(turns)
	var run struct{ RunID string }
	p.Benchcol(1, "run", "--json").JSON(&run)

	for b.Loop() {
		_, peer, _ := p.Measure("benchcol", "report", run.RunID)
		url := view(b, p)
		first := fetch(b, url, "1000 blocking cases failed")
		b.ReportMetric(first.Seconds()*1000, "first-ms")
		b.ReportMetric(first.Seconds()/peer.Seconds(), "first-x-report")
		slowest := max(
			fetch(b, url, run.RunID),
			fetch(b, url+"runs/"+run.RunID+"?cases=500", "9,981–10,000 of 10,000"),
			fetch(b, url+"runs/"+run.RunID+"?q=failed", "1–20 of 1,000"),
			fetch(b, url+"runs/"+run.RunID+"/cases/"+recordings[0].ID, `id="decided"`))
		b.ReportMetric(slowest.Seconds()*1000, "later-ms")
		b.ReportMetric(slowest.Seconds()/peer.Seconds(), "later-x-report")
	}
}

// view starts a viewer that has graded nothing yet.
func view(b *testing.B, p *projecttest.Project) string {
	cmd := p.Command("benchcol", "view", "--listen", "127.0.0.1:0", "--json")
	stdout, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start())
	b.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it was killed
	})
	var listening struct{ URL string }
	require.NoError(b, json.NewDecoder(stdout).Decode(&listening))
	return listening.URL
}

func fetch(b *testing.B, url, want string) time.Duration {
	start := time.Now()
	response, err := http.Get(url)
	require.NoError(b, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	elapsed := time.Since(start)
	require.NoError(b, err)
	require.Contains(b, string(page), want)
	return elapsed
}
