package worker

import (
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/world"
)

// Kinds of Job.
const (
	KindTurn     = "turn"
	KindReset    = "reset"
	KindEndState = "endState"
	KindCheck    = "check"
)

// Job is one piece of work, as /v1/next hands it out.
type Job struct {
	ID          string `json:"id"` // set by Run
	Kind        string `json:"kind"`
	Traceparent string `json:"traceparent"`
	Module      string `json:"module,omitzero"`
	Export      string `json:"export,omitzero"`
	Input       any    `json:"input"`

	// Tools answers the job's calls. Only a turn has any.
	Tools Tools `json:"-"`
	// Late hears of the turn's calls once it is over, one at a time.
	Late LateCall `json:"-"`
	// Interrupt, if set, makes a call to Tools that is under way return.
	Interrupt func() `json:"-"`
}

// Tools is the world as a worker reaches it. Its methods are called one at a
// time, and never after Run has returned.
type Tools interface {
	Call(call world.Call) (world.Answer, error)
	// Pause gives the decision on calls that wait for a person, or nil.
	Pause(calls []world.Call) (*world.Decision, error)
	// TrustAgent names a tool that a framework made of an agent.
	TrustAgent(tool string)
	// Finish takes a live call's outcome, and reports whether it was running.
	Finish(call int, outcome Outcome) bool
	Value(name string) jsontext.Value
}

// Outcome is what a worker's own function returned or threw.
type Outcome struct {
	Value jsontext.Value // never nil without an Error
	Error *world.Error   // its Kind may be empty
	// Cause is the runner's own account of an Error, where it has one. It holds no case text.
	Cause string
	// Warnings come with a job's end, and are keys of benchspan.WarningTexts.
	Warnings []string
}

// posted is the body of /done and of /calls/{N}.
type posted struct {
	Output jsontext.Value `json:"output"`
	Result jsontext.Value `json:"result"`
	Error  jsontext.Value `json:"error"`

	Warnings []string `json:"warnings"`
}

func (p posted) outcome(value jsontext.Value) Outcome {
	switch string(p.Error) {
	case "", "null", "false":
		if value == nil {
			value = jsontext.Value("null")
		}
		return Outcome{Value: value}
	}
	var failure world.Error
	if json.Unmarshal(p.Error, &failure, jsonvalue.Lenient) != nil || failure.Message == "" {
		failure.Message = jsonvalue.Text(p.Error)
	}
	return Outcome{Error: &failure}
}

// FailureKind is how a worker let a job down.
type FailureKind string

// The kinds of failure.
const (
	Crashed     FailureKind = "crashed"
	TimedOut    FailureKind = "timed_out"
	Flooded     FailureKind = "flooded"
	NeverBegan  FailureKind = "never_started"
	ResetFailed FailureKind = "reset_failed"
)

// Failure is an error of the worker's making. Its text holds no case text.
type Failure struct {
	Kind  FailureKind
	Cause string
}

func (f *Failure) Error() string { return f.Cause }

// activeJob is a job between its hand-out and its end.
type activeJob struct {
	Job
	encoded []byte
	done    chan Outcome // holds one

	mu    sync.Mutex
	over  bool
	calls int
}

func (j *activeJob) end() {
	if j.Interrupt != nil {
		j.Interrupt()
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.over = true
}
