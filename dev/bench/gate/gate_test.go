// Package gate_test counts the verdicts of `benchcol ci` on thirty cases of an agent
// that slips at random. Each iteration is a push and three pull requests.
package gate_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/replay"
)

const conversation = `{"messages": [{"role": "user", "content": "Please refund the teapot in order %[1]s"},
 {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": {"name": "lookupOrder", "arguments": "{\"orderId\": \"%[1]s\"}"}}]},
 {"role": "tool", "tool_call_id": "1", "content": "{\"item\": \"teapot\"}"},
 {"role": "assistant", "tool_calls": [{"id": "2", "type": "function", "function": {"name": "refundOrder", "arguments": "{\"orderId\": \"%[1]s\"}"}}]},
 {"role": "tool", "tool_call_id": "2", "content": "{\"refunded\": true}"},
 {"role": "assistant", "content": "Done: the refund of the teapot is on its way."}]}`

const manifest = `{"manifestVersion": 1, "entry": {"command": [%q]}, "harness": ["prompt.txt"],
 "tools": {"lookupOrder": {"kind": "read"}, "refundOrder": {"kind": "write"}}}`

var usual = slices.Concat(slices.Repeat([]float64{0.005}, 21), slices.Repeat([]float64{0.09}, 6), slices.Repeat([]float64{0.5}, 3))

func order(i int) string { return fmt.Sprint("A-", 7001+i) }

func BenchmarkThirtyCases(b *testing.B) {
	p := projecttest.New(b)
	p.Write(benchmark.ManifestName, fmt.Sprintf(manifest, projecttest.Build(b, "dev/e2e/ci/agent")))
	p.Write("prompt.txt", "Refund what is broken.")
	var lines string
	for i := range usual {
		lines += strings.ReplaceAll(fmt.Sprintf(conversation, order(i)), "\n", "") + "\n"
	}
	p.Write("chats.jsonl", lines)
	p.Pin("chats.jsonl")

	sums := map[string]float64{}
	pullRequest := func(name string, rates []float64) {
		result := job(b, p, rates, "smoke", "pull_request")
		sums["extra-runs-"+name] += float64(result.SpentCaseRuns - len(rates))
		sums["%red-"+name] += map[replay.CIStatus]float64{replay.CIFailure: 100}[result.Status]
	}
	for b.Loop() {
		job(b, p, usual, "full", "push")
		pullRequest("unchanged", usual)
		pullRequest("one-breaks", with(1, 1))
		pullRequest("third-at-half", with(len(usual)/3, 0.5))
	}
	for name, sum := range sums {
		b.ReportMetric(sum/float64(b.N), name)
	}
}

// with gives some cases, chosen at random, another rate.
func with(cases int, rate float64) []float64 {
	rates := slices.Clone(usual)
	for _, i := range rand.Perm(len(rates))[:cases] {
		rates[i] = rate
	}
	return rates
}

// job changes the harness, so that it is not cached and a push starts a new baseline.
func job(b *testing.B, p *projecttest.Project, rates []float64, kind, trigger string) (result replay.CIResult) {
	prompt := fmt.Sprint(rand.Uint64())
	for i, rate := range rates {
		prompt += fmt.Sprintf(" slip:%s:%g", order(i), rate)
	}
	p.Write("prompt.txt", prompt)
	stdout, _ := p.Command("benchcol", "ci", "--kind", kind, "--trigger", trigger, "--json").Output() // a red job exits 1
	require.NoError(b, json.Unmarshal(stdout, &result))
	require.Contains(b, []replay.CIStatus{replay.CISuccess, replay.CIFailure}, result.Status, result.Summary)
	return result
}
