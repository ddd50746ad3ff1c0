package grade

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// expectNoMishap is of what went wrong without ending the turn. No recording can
// have it as intended, so none of it can be accepted.
func expectNoMishap(e *evidence) (outcomes []Outcome) {
	if e.root.Str(benchspan.Failure) == "" && e.modelFailure() == blameAgent {
		outcomes = append(outcomes, fail("its last model call failed on the agent's own request or code").as(Effect, "no_error", "model_call"))
	}
	return slices.Concat(outcomes, expectLiveToolsWork(e), expectNoLateWrite(e))
}

func expectLiveToolsWork(e *evidence) (outcomes []Outcome) {
	type request struct {
		tool string
		twin int // -1 stands for any arguments
	}
	worked, threw, missedAt := map[request]bool{}, map[string]bool{}, benchspan.Facts{}
	for _, call := range slices.Backward(e.calls) {
		tool := call.Str(benchspan.Tool)
		twin, hasTwin := call.Int(benchspan.Twin)
		if !hasTwin {
			twin = -1
		}
		switch {
		case missed(call):
			missedAt = call
		case !call.Bool(benchspan.ShouldWork):
		case !call.Failed:
			worked[request{tool, twin}], worked[request{tool, -1}] = true, true
			fallthrough
		default:
			// A tool that calls others may only pass on the world's miss.
			isExcused := !call.Failed || worked[request{tool, twin}] || (missedAt.Start > 0 && missedAt.Start < call.End)
			threw[tool] = threw[tool] || !isExcused
		}
	}
	for _, tool := range sortedKeys(threw) {
		var found finding
		// A refusal's abort signal stops the tools that are running.
		if threw[tool] && !e.hasRefusal() {
			found = fail("the live tool %s threw, which it did not in the recording", tool)
			e.concerns(Subject{ID: "live:" + tool, Tool: tool})
		}
		outcomes = append(outcomes, found.as(Effect, "no_error", "live:"+tool))
	}
	return outcomes
}

func expectNoLateWrite(e *evidence) (outcomes []Outcome) {
	late := map[string]bool{}
	for _, fact := range e.facts {
		if fact.Str(benchspan.Kind) == benchspan.KindLateWrite {
			late[fact.Str(benchspan.Tool)] = true
		}
	}
	for _, tool := range sortedKeys(late) {
		found := fail("called %s after the turn had ended, so it was not run; the entry must wait for the work that it starts", tool)
		outcomes = append(outcomes, found.as(Effect, "writes", "no_late_write:"+tool))
	}
	return outcomes
}

// CanBeIntended reports whether failures for a cause may be accepted together.
func CanBeIntended(cause string) bool {
	cause, _, _ = strings.Cut(cause, ".") // it may be a key
	kind, _, _ := strings.Cut(cause, ":")
	return cause != "answer" && !slices.Contains([]string{NoError, "model_call", "live", "no_late_write"}, kind)
}
