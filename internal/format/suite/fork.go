package suite

import (
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Fork is the result of leaving a recording for the live model, once for each
// model and entry. It has passed if any branch got to the end of its turn.
type Fork struct {
	Header
	At       int      `json:"at"`
	Branches []Branch `json:"branches"`
}

// Branch is one model and one entry. Once the model is live, its findings are
// about tool calls alone.
type Branch struct {
	// Model and Entry are empty where the agent's own were used.
	Model string `json:"model,omitzero"`
	Entry string `json:"entry,omitzero"`
	// RunID is stamped on the branch's stored spans.
	RunID string `json:"runId"`
	Case
	// ReplayedCalls and LiveCalls count model calls.
	ReplayedCalls int `json:"replayedCalls"`
	LiveCalls     int `json:"liveCalls"`
	// Tools lists the tool calls from the fork's step on.
	Tools []ToolCall `json:"tools"`
	// Answer is redacted, and is the one field that is never stored.
	Answer string `json:"answer,omitzero"`
}

// ToolCall names a tool, and the tier that answered it.
type ToolCall struct {
	Tool string `json:"tool"`
	Tier string `json:"tier"`
}

// NewFork gathers branches that have been judged.
func NewFork(header Header, at int, branches []Branch) *Fork {
	f := &Fork{Header: header, At: at, Branches: branches}
	counts := map[Outcome]int{}
	for _, branch := range branches {
		counts[branch.Outcome]++
		f.Passed = f.Passed || (branch.Outcome != Aborted && branch.LiveCalls > 0)
	}
	f.Summary = fmt.Sprintf("at step %d: %s", at, describeCounts(Outcomes, counts))
	return f
}

// Sides implements Result.
func (f *Fork) Sides() (sides [][]*Case) {
	for i := range f.Branches {
		sides = append(sides, []*Case{&f.Branches[i].Case})
	}
	return sides
}

// LastForkStep is the last step at which a recording can go live.
func LastForkStep(recording *benchmark.Recording) int {
	for i, step := range slices.Backward(recording.Steps) {
		if !recording.Unfinished && step.Kind == benchmark.StepModel {
			return i
		}
	}
	return len(recording.Steps) // an unfinished turn may be continued
}

// WithoutAnswers is the fork as it may be stored.
func (f Fork) WithoutAnswers() *Fork {
	f.Branches = slices.Clone(f.Branches)
	for i := range f.Branches {
		f.Branches[i].Answer = ""
	}
	return &f
}
