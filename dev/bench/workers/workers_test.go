// Package workers measures what keeping workers alive saves. It needs Node,
// which .ci/seams installs.
package workers

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const cases = 100

// exitAfterOneJob makes the runner start a process a case, all else being equal.
const exitAfterOneJob = `import { appendFileSync } from "node:fs";
import { subscribe } from "node:diagnostics_channel";
subscribe("http.client.response.finish", ({ request }) => {
  if (!request.path.endsWith("/done")) return;
  appendFileSync("exits.log", ".");
  process.exit(0);
});`

// BenchmarkWarmWorkers runs the TypeScript example's cases, each of three model
// calls and two tool calls, on warm workers and with a process a case.
func BenchmarkWarmWorkers(b *testing.B) {
	p := projecttest.Example(b, "typescript").WithToolchains().WithModel()
	p.Benchcol(0, "init")
	p.Write("conversations.jsonl", refunds())
	p.Pin("conversations.jsonl")
	p.Write("one-job.mjs", exitAfterOneJob)
	const warmEntry, coldEntry = `"export": "runTurn"`, `"nodeArgs": ["--import", "./one-job.mjs"], "export": "runTurn"`
	timeRun := func() time.Duration {
		var report struct{ Passed int }
		start := time.Now()
		p.Benchcol(0, "run", "--json", "--concurrency", "2").JSON(&report)
		require.Equal(b, cases, report.Passed)
		return time.Since(start)
	}
	timeRun() // fills tsx's cache, for both sides

	var warm, cold time.Duration
	for b.Loop() {
		warm += timeRun()
		p.Edit(benchmark.ManifestName, warmEntry, coldEntry)
		cold += timeRun()
		p.Edit(benchmark.ManifestName, coldEntry, warmEntry)
	}
	require.Len(b, p.Read("exits.log"), cases*b.N)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(warm.Seconds()/float64(b.N), "s-warm")
	b.ReportMetric(cold.Seconds()/float64(b.N), "s-process-a-case")
	b.ReportMetric(float64(cold)/float64(warm), "times-faster")
}

func refunds() string {
	var lines strings.Builder
	for i := range cases {
		id, cents := fmt.Sprintf("C-%04d", i), 1000+i
		call := func(tool, args, result string) string {
			return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":%[1]q,"type":"function","function":{"name":%[1]q,"arguments":%q}}]},`+
				`{"role":"tool","tool_call_id":%[1]q,"content":%[3]q}`, tool, args, result)
		}
		fmt.Fprintf(&lines, `{"messages":[{"role":"user","content":"Please refund %s."},%s,%s,{"role":"assistant","content":"Done."}]}`+"\n", id,
			call("lookupOrder", fmt.Sprintf(`{"orderId":%q}`, id), fmt.Sprintf(`{"orderId":%q,"status":"delivered","totalCents":%d}`, id, cents)),
			call("refundOrder", fmt.Sprintf(`{"orderId":%q,"amountCents":%d}`, id, cents), `{"ok":true}`))
	}
	return lines.String()
}
