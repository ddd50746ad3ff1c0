package viewer

import (
	"fmt"
	"maps"
	"regexp"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
)

// The recorded turn looks an order up, gets a refund approved, makes it and answers.
const (
	refundArgs    = `{"order":"A-1","amount":20}`
	refundAnswer  = "I refunded $20 for order A-1."
	refundsChecks = `{"version": 1, "answer": true, "path": [{"name": "lookUp", "step": 0}],
		"pauses": [{"name": "refund", "digest": "p", "step": 1}], "writes": [{"name": "refund", "digest": "d20", "step": 3}]}`
)

func (f *fixture) recordRefund() benchmark.Case {
	said := func(role, text string) benchmark.Message {
		return benchmark.Message{Role: role, Content: benchmark.Content{{Type: benchmark.PartText, Text: text}}}
	}
	messages, err := benchmark.EncodeMessages([]benchmark.Message{said(benchmark.RoleUser, "Refund me")})
	require.NoError(f.t, err)
	sealed, err := benchmark.Seal(benchmark.Recording{Messages: messages, Steps: []benchmark.Step{
		{Kind: benchmark.StepTool, Tool: "lookUp", Args: []byte(`{}`), Result: []byte(`1`)},
		{Kind: benchmark.StepPause, Tool: "refund", Args: []byte(refundArgs)},
		{Kind: benchmark.StepDecision},
		{Kind: benchmark.StepTool, Tool: "refund", Args: []byte(refundArgs), Result: []byte(`1`)},
		{Kind: benchmark.StepModel, Response: new(said(benchmark.RoleAssistant, refundAnswer))},
	}})
	require.NoError(f.t, err)
	_, err = f.db.AddRecordings(f.t.Context(), []*benchmark.Sealed{sealed})
	require.NoError(f.t, err)
	return benchmark.Case{ID: sealed.ID, Hash: sealed.Hash, Stratum: "refunds", Role: benchmark.Blocking, Weight: 1}
}

func (s runnerSpan) with(key string, value any) runnerSpan {
	s = maps.Clone(s)
	s[key] = value
	return s
}

func (s runnerSpan) asStep(step int) runnerSpan {
	return s.with(benchspan.Twin, step).with(benchspan.RecordedIndex, step).with(benchspan.Tier, "captured")
}

func callTo(tool, args string) runnerSpan {
	return runnerSpan{benchspan.Kind: benchspan.KindCall, benchspan.Tool: tool, benchspan.Args: args, benchspan.Tier: "miss"}
}

func refundOf(amount int) runnerSpan {
	return callTo("refund", fmt.Sprintf(`{"amount":%d,"order":"A-1"}`, amount)).with(benchspan.WriteDigest, fmt.Sprint("d", amount))
}

var (
	looked     = callTo("lookUp", `{}`).asStep(0)
	asked      = runnerSpan{benchspan.Kind: benchspan.KindPause, benchspan.Tool: "refund", benchspan.Args: refundArgs, benchspan.PauseDigest: "p", benchspan.Twin: 1}
	refunded   = refundOf(right).asStep(3)
	asRecorded = []runnerSpan{looked, asked, refunded}
)

// replay stores a run of one case with its verdict, and gives the case's address. What has
// no kind is added to the case's own span.
func (f *fixture) replay(runID string, c benchmark.Case, repeats ...[]runnerSpan) string {
	f.replayAs(store.Run{ID: runID}, c, repeats...)
	f.keepVerdict(runID)
	return casePath(runID, c.ID)
}

func (f *fixture) replayAs(run store.Run, c benchmark.Case, repeats ...[]runnerSpan) {
	run.Plan.Cases, run.Plan.Repeats = []benchmark.Case{c}, len(repeats)
	var caseRuns [][]runnerSpan
	for _, played := range repeats {
		root := runnerSpan{benchspan.Kind: benchspan.KindCase, benchspan.Checks: refundsChecks, benchspan.Answered: true, benchspan.Output: refundAnswer}
		all, counted := []runnerSpan{root}, 1
		for i, each := range played {
			if each[benchspan.Kind] == nil {
				maps.Copy(root, each)
			} else if all = append(all, each.with(benchspan.CallIndex, i)); each[benchspan.Kind] != benchspan.KindCheck {
				counted++
			}
		}
		root[benchspan.SpanCount] = counted
		caseRuns = append(caseRuns, all)
	}
	f.complete(run, caseRuns)
}

var frame = regexp.MustCompile(`(?s)framed \w+"[^>]*>(.*?)(?:</li>|</section>|<div class="expectation|<details class="steady)`)

// framed is the text of what a page frames.
func framed(page string) string {
	var parts []string
	for _, match := range frame.FindAllStringSubmatch(page, -1) {
		parts = append(parts, textOf(match[1]))
	}
	return strings.Join(parts, " | ")
}
