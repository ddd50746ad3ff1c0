package runner

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// checkInput is what a user's function is given. It is not redacted, since the
// user's own code has just seen all of it.
type checkInput struct {
	Check     string  `json:"check"`
	Case      caseRef `json:"case"`
	Recording struct {
		Messages jsontext.Value            `json:"messages"`
		Context  map[string]jsontext.Value `json:"context"`
		Calls    []checkedCall             `json:"calls"`
		Answer   string                    `json:"answer"`
	} `json:"recording"`
	Run struct {
		Calls    []checkedCall  `json:"calls"`
		Answer   string         `json:"answer"`
		Error    string         `json:"error,omitzero"`
		EndState jsontext.Value `json:"endState"`
	} `json:"run"`
}

type checkedCall struct {
	Tool   string         `json:"tool"`
	Args   jsontext.Value `json:"args"`
	Tier   world.Tier     `json:"tier,omitzero"`
	Result jsontext.Value `json:"result,omitzero"`
	Error  string         `json:"error,omitzero"`
	// isSource is false of a call that told the agent nothing from the world.
	isSource bool
}

func (r *caseRun) checkInput() checkInput {
	input := checkInput{Case: r.ref()}
	recorded, run := &input.Recording, &input.Run
	recorded.Messages, recorded.Context, recorded.Answer = r.recording.Messages, r.recording.Context, r.recording.Answer()
	for _, step := range r.world.RecordedCalls() {
		recorded.Calls = append(recorded.Calls, checkedCall{Tool: step.Tool, Args: step.Args, Result: unquoted(step.Result), Error: step.Error})
	}
	run.Calls, run.Answer = r.noted.calls, textOf(r.result.Output)
	if r.result.Error != nil {
		run.Error = r.result.Error.Error()
	}
	states := r.result.EndState
	if states == nil {
		states = r.result.Ledger
	}
	run.EndState = jsontext.Value(encodeStates(states))
	return input
}

// unquoted gives the object or the list that a tool message held as text.
func unquoted(result jsontext.Value) jsontext.Value {
	if inner := jsontext.Value(jsonvalue.Text(result)); (inner.Kind() == '{' || inner.Kind() == '[') && inner.IsValid() {
		return inner
	}
	return result
}

// notedCalls keeps a turn's calls with their results.
type notedCalls struct {
	worker.Tools
	calls []checkedCall
	live  map[int]int // a live call's place in calls
}

// noting keeps the results for the answer's sources and for the users' functions.
func (r *caseRun) noting(tools worker.Tools) worker.Tools {
	r.noted = notedCalls{Tools: tools, live: map[int]int{}}
	return &r.noted
}

func (n *notedCalls) Call(made world.Call) (world.Answer, error) {
	answer, err := n.Tools.Call(made)
	if err != nil {
		return answer, err
	}
	if answer.Tier == world.Live {
		n.live[answer.Index] = len(n.calls)
	}
	call := checkedCall{Tool: made.Tool, Args: made.Args, Tier: answer.Tier, isSource: !answer.Delegates && !answer.Withheld && answer.HandOffTo == ""}
	call.end(worker.Outcome{Value: answer.Result, Error: answer.Error})
	n.calls = append(n.calls, call)
	return answer, nil
}

func (n *notedCalls) Finish(call int, outcome worker.Outcome) bool {
	wasRunning := n.Tools.Finish(call, outcome)
	if wasRunning {
		n.calls[n.live[call]].end(outcome)
	}
	return wasRunning
}

func (c *checkedCall) end(outcome worker.Outcome) {
	if c.Result = unquoted(outcome.Value); outcome.Error != nil {
		c.Error = outcome.Error.Message
	}
}
