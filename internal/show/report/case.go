package report

import (
	"cmp"
	"context"
	"io"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Case sets what a case's recording did beside what each repeat did. It holds
// case text, so it is for local use.
type Case struct {
	RunID    string    `json:"runId"`
	CaseID   string    `json:"caseId"`
	Expected Turn      `json:"expected"`
	Actual   []CaseRun `json:"actual"`
}

// Turn is the calls and the answer of a recording or a case run.
type Turn struct {
	Calls  []Call `json:"calls"`
	Answer string `json:"answer"`
}

// CaseRun is one repeat, as its redacted spans show it.
type CaseRun struct {
	Repeat       int `json:"repeat"`
	grade.Result `json:",inline"`
	Turn         `json:",inline"`
	Error        string `json:"error,omitzero"`
	Ledger       string `json:"ledger,omitzero"`
	EndState     string `json:"endState,omitzero"`
}

// Call is one tool call. Args is JSON text.
type Call struct {
	Tool string `json:"tool"`
	Args string `json:"args"`
	// Step is the recording's step that this call is, or that answered it.
	Step *int   `json:"step,omitzero"`
	Tier string `json:"tier,omitzero"`
	// Why is the class of a refusal or the reason for a miss.
	Why string `json:"why,omitzero"`

	// Outcome is the result or the error that the agent was given.
	Outcome string `json:"-"`

	index int64
}

// BuildCase reads one case of a run.
func BuildCase(ctx context.Context, db *store.Store, runID, caseID string, grader *grade.Grader, recordings Recordings) (*Case, error) {
	repeats, err := loadRepeats(ctx, db, runID, caseID)
	if err != nil {
		return nil, err
	}
	recording, err := recordings(ctx, caseID)
	if err != nil {
		return nil, err
	}
	c := &Case{RunID: runID, CaseID: caseID, Expected: Turn{Answer: recording.Answer()}}
	for i, step := range recording.Steps {
		if step.Kind == benchmark.StepTool {
			c.Expected.Calls = append(c.Expected.Calls, Call{Tool: step.Tool, Args: string(step.Args), Step: &i})
		}
	}
	for _, stored := range repeats {
		actual := readCaseRun(stored)
		actual.Result = grader.Grade(stored)
		c.Actual = append(c.Actual, actual)
	}
	return c, nil
}

// ReadRepeat reads one case run, ungraded, and the spans that show it.
func ReadRepeat(ctx context.Context, db *store.Store, id benchspan.CaseRun) (CaseRun, ptrace.Traces, error) {
	telemetry, err := db.Telemetry(ctx, id)
	if err != nil {
		return CaseRun{}, ptrace.Traces{}, err
	}
	return readCaseRun(grade.CaseRun{Repeat: id.Repeat, Traces: &telemetry.Traces}), telemetry.Traces, nil
}

func readCaseRun(stored grade.CaseRun) CaseRun {
	run := CaseRun{Repeat: stored.Repeat}
	for _, resource := range stored.Traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				run.read(span.Attributes())
			}
		}
	}
	slices.SortFunc(run.Calls, func(a, b Call) int { return cmp.Compare(a.index, b.index) })
	return run
}

func (r *CaseRun) read(attrs pcommon.Map) {
	text := func(key string) string {
		if value, ok := attrs.Get(key); ok {
			return value.AsString()
		}
		return ""
	}
	switch text(benchspan.Kind) {
	case benchspan.KindCase:
		r.Answer, r.Error = text(benchspan.Output), text(benchspan.Error)
	case benchspan.KindEndState:
		r.Ledger, r.EndState = text(benchspan.Ledger), text(benchspan.EndState)
	case benchspan.KindCall:
		call := Call{
			Tool: text(benchspan.Tool), Args: text(benchspan.Args), Tier: text(benchspan.Tier),
			Why: cmp.Or(text(benchspan.Refusal), text(benchspan.MissReason)), Outcome: cmp.Or(text(benchspan.Result), text(benchspan.Error)),
		}
		if index, ok := attrs.Get(benchspan.CallIndex); ok {
			call.index = index.Int()
		}
		if step, ok := attrs.Get(benchspan.RecordedIndex); ok {
			call.Step = new(int(step.Int()))
		}
		r.Calls = append(r.Calls, call)
	}
}

// WriteText prints each repeat as a difference from the recording.
func (c *Case) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	out.Line("Case %s in run %s. Calls: - expected only, + actual only.", c.CaseID, c.RunID)
	for _, run := range c.Actual {
		out.Line("")
		out.Line("Repeat %d %s", run.Repeat, run.Verdict)
		writeResult(out, run.Result)
		out.Line("")
		writeCalls(out, c.Expected.Calls, run.Calls)
		out.Line("")
		for _, row := range [][2]string{
			{"Expected answer", c.Expected.Answer}, {"Actual answer", run.Answer},
			{"Error", run.Error}, {"Ledger", run.Ledger}, {"End state", run.EndState},
		} {
			if row[1] != "" {
				out.Row("  "+row[0], terminal.Shorten(row[1]))
			}
		}
	}
	return out.Flush()
}

// writeCalls lists the actual calls in order, with each recorded call that was
// not made at the place where it was due.
func writeCalls(out *terminal.Table, expected, actual []Call) {
	made := map[int]bool{}
	for _, call := range actual {
		if call.Step != nil {
			made[*call.Step] = true
		}
	}
	dropped := slices.DeleteFunc(slices.Clone(expected), func(call Call) bool { return made[*call.Step] })
	writeDropped := func(isDue func(Call) bool) {
		for ; len(dropped) > 0 && isDue(dropped[0]); dropped = dropped[1:] {
			out.Row("  - "+dropped[0].Tool, "not called", dropped[0].Args)
		}
	}
	for _, call := range actual {
		mark, how := "    ", call.Tier
		if call.Step == nil {
			mark = "  + "
			writeDropped(func(due Call) bool { return due.Tool == call.Tool })
		} else {
			writeDropped(func(due Call) bool { return *due.Step < *call.Step })
		}
		if call.Why != "" {
			how += " (" + call.Why + ")"
		}
		out.Row(mark+call.Tool, how, call.Args)
	}
	writeDropped(func(Call) bool { return true })
	if len(expected)+len(actual) == 0 {
		out.Line("  No tool calls, as recorded.")
	}
}
