// Package seams tests the seams, the hosts, the MCP proxy and the examples
// through the binary. The tests that need Node or Python run only under
// .ci/seams.
package seams

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// runReport is what these tests read of `run --json`.
type runReport struct {
	RunID    string
	CaseRuns int
	Passed   int
	Failures []failure
	Tiers    map[string]int
	Observed struct{ PromptHashes, ToolHashes []string }
}

type failure struct {
	Repeat int
	Detail string
}

func run(p *projecttest.Project, status int, flags ...string) (report runReport) {
	p.Benchcol(status, append([]string{"run", "--json"}, flags...)...).JSON(&report)
	for tier, count := range report.Tiers {
		if count == 0 {
			delete(report.Tiers, tier)
		}
	}
	return report
}

func answered(tool, args, result string) benchmark.Step {
	return benchmark.Step{Kind: benchmark.StepTool, Tool: tool, Args: []byte(args), Result: []byte(result)}
}

// pin makes the project's one case from a user's message and the recorded steps.
func pin(t *testing.T, p *projecttest.Project, message string, steps ...benchmark.Step) {
	t.Helper()
	record(t, p, message, steps...)
	p.Benchcol(0, "pin")
}

func record(t *testing.T, p *projecttest.Project, message string, steps ...benchmark.Step) {
	t.Helper()
	text, err := json.Marshal(message)
	require.NoError(t, err)
	answer := &benchmark.Message{Role: benchmark.RoleAssistant, Content: benchmark.Content{{Type: benchmark.PartText, Text: "done"}}}
	sealed, err := benchmark.Seal(benchmark.Recording{
		Conversation: benchmark.Hash(text), Turn: 1, Messages: fmt.Appendf(nil, `[{"role":"user","content":%s}]`, text),
		Steps: append(steps[:len(steps):len(steps)], benchmark.Step{Kind: benchmark.StepModel, Response: answer}),
	})
	require.NoError(t, err)
	db, err := store.Open(t.Context(), store.DefaultPath(p.Root))
	require.NoError(t, err)
	_, err = db.AddRecordings(t.Context(), []*benchmark.Sealed{sealed})
	require.NoError(t, err)
	require.NoError(t, db.Close())
}
