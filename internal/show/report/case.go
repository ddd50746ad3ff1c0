package report

import (
	"context"
	"io"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Case sets what a case's recording did beside what each repeat did. It holds
// case text, so it is for local use.
type Case struct {
	RunID    string     `json:"runId"`
	CaseID   string     `json:"caseId"`
	Expected grade.Turn `json:"expected"`
	Actual   []CaseRun  `json:"actual"`
}

// CaseRun is one repeat.
type CaseRun struct {
	Repeat int `json:"repeat"`
	grade.Result
	grade.Transcript
	Expectations []grade.Outcome `json:"expectations"`
	// Opinions are those of the user's functions and judges.
	Opinions []grade.Opinion `json:"opinions,omitempty"`
}

// BuildCase reads one case of a run.
func BuildCase(ctx context.Context, db grade.Store, runID, caseID string, grader *grade.Grader, recordings benchmark.FindRecording) (*Case, error) {
	repeats, err := grade.LoadRepeats(ctx, db, runID, caseID)
	if err != nil {
		return nil, err
	}
	recording, err := recordings(ctx, caseID)
	if err != nil {
		return nil, err
	}
	c := &Case{RunID: runID, CaseID: caseID, Expected: grade.Turn{Answer: recording.Answer()}}
	var made []grade.Call
	for _, stored := range repeats {
		c.Actual = append(c.Actual, CaseRun{stored.Repeat, grader.Grade(stored), grade.ReadTranscript(*stored.Traces), grader.Expectations(stored), grader.Opinions(stored)})
		made = append(made, c.Actual[len(c.Actual)-1].Calls...)
	}
	c.Expected.Calls = grade.RecordedCalls(recording.Recording, made)
	return c, nil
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
		writeExpectations(out, run.Expectations)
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
		for _, said := range run.Opinions {
			if said.Reason != "" {
				out.Row("  "+said.ID, terminal.Shorten(said.Reason))
			}
		}
	}
	return out.Flush()
}

// writeCalls lists the actual calls in order, with each recorded call that was
// not made at the place where it was due.
func writeCalls(out *terminal.Table, expected, actual []grade.Call) {
	made := map[int]bool{}
	for _, call := range actual {
		if call.Step != nil {
			made[*call.Step] = true
		}
	}
	dropped := slices.DeleteFunc(slices.Clone(expected), func(call grade.Call) bool { return made[*call.Step] })
	writeDropped := func(isDue func(grade.Call) bool) {
		for ; len(dropped) > 0 && isDue(dropped[0]); dropped = dropped[1:] {
			out.Row("  - "+dropped[0].Tool, "not called", dropped[0].Args)
		}
	}
	for _, call := range actual {
		mark, how := "    ", call.Tier
		if call.Step == nil {
			mark = "  + "
			writeDropped(func(due grade.Call) bool { return due.Tool == call.Tool })
		} else {
			writeDropped(func(due grade.Call) bool { return *due.Step < *call.Step })
		}
		if call.Why != "" {
			how += " (" + call.Why + ")"
		}
		out.Row(mark+call.Tool, how, call.Args)
	}
	writeDropped(func(grade.Call) bool { return true })
	if len(expected)+len(actual) == 0 {
		out.Line("  No tool calls, as recorded.")
	}
}
