package grade

import (
	"cmp"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
)

// Turn is the calls and the answer of a recording or a case run. It is case text.
type Turn struct {
	Calls  []Call `json:"calls"`
	Answer string `json:"answer"`
}

// Transcript is a case run as its redacted spans show it.
type Transcript struct {
	Turn
	Error    string `json:"error,omitzero"`
	Ledger   string `json:"ledger,omitzero"`
	EndState string `json:"endState,omitzero"`
	// Pauses are the calls that it asked a person to approve. A question has no Tool.
	Pauses []Call `json:"-"`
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
	// Span is empty for a recorded call.
	Span pcommon.SpanID `json:"-"`

	index int64
}

// RecordedCalls lists the calls to set beside those that were made. Of a sub-agent it has the call
// or the sub-agent's own, as they were held, and it leaves out what no run takes from the world.
func RecordedCalls(recording *benchmark.Recording, made []Call) (calls []Call) {
	steps, hidden := recording.AllSteps(), map[int]bool{}
	withheld, held := benchmark.Withheld(benchmark.PausesIn(steps)), map[string]bool{}
	for _, call := range made {
		held[call.Tool] = held[call.Tool] || call.Tier != string(world.Live)
	}
	for _, step := range steps {
		isOpen := step.Delegates() && !held[step.Tool]
		if hidden[step.Index] = hidden[step.Within] || !isOpen; hidden[step.Within] || step.Kind != benchmark.StepTool {
			continue
		}
		if _, isCalled := held[step.Tool]; isCalled || (!isOpen && !step.Retriever && !withheld[step.Index]) {
			calls = append(calls, Call{Tool: step.Tool, Args: string(step.Args), Step: &step.Index, Outcome: cmp.Or(jsonvalue.Text(step.Result), step.Error)})
		}
	}
	return calls
}

// ReadTranscript reads the runner's spans of one case run.
func ReadTranscript(traces ptrace.Traces) (run Transcript) {
	for span := range eachSpan(traces) {
		run.read(span.Span)
	}
	for _, calls := range [][]Call{run.Calls, run.Pauses} {
		slices.SortFunc(calls, func(a, b Call) int { return cmp.Compare(a.index, b.index) })
	}
	return run
}

func (r *Transcript) read(span ptrace.Span) {
	attrs := span.Attributes()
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
	case benchspan.KindPause:
		r.Pauses = append(r.Pauses, Call{Tool: text(benchspan.Tool), Args: text(benchspan.Args), Span: span.SpanID(), index: span.StartTimestamp().AsTime().UnixNano()})
	case benchspan.KindCall:
		call := Call{
			Tool: text(benchspan.Tool), Args: text(benchspan.Args), Tier: text(benchspan.Tier), Span: span.SpanID(),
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
