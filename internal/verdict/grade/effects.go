package grade

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
)

// NoError is the expectation that the turn ends without an error.
const NoError = "no_error"

func expectNoError(e *evidence) []Outcome {
	var found finding
	if e.root.Str(benchspan.Failure) != "" {
		found = fail("%s", e.root.Str(benchspan.Cause))
	}
	return []Outcome{found.as(Effect, NoError, NoError)}
}

func expectWrites(e *evidence) (outcomes []Outcome) {
	paired, ids := e.pair(e.checks.Writes, benchspan.WriteDigest), ordinals{}
	for _, p := range paired.pairs {
		id := ids.next("write", p.Name)
		e.concernsPair(id, p)
		var found finding
		switch {
		case p.likeness == unreadable:
			found = lostValue("call to " + p.Name)
		case p.likeness == other:
			found = fail("called %s with different arguments", p.Name)
		case p.likeness == absent && !p.Optional:
			found = fail("did not make the %s call to %s", e.origin(), p.Name)
		case p.likeness == absent && p.Failed:
			outcomes = append(outcomes, fail("did not try the call to %s that failed in the recording", p.Name).as(Path, "writes", id))
			continue
		case p.likeness == absent:
			continue
		}
		outcomes = append(outcomes, found.as(Effect, "writes", id))
	}
	var retries, others []benchspan.Facts
	for _, call := range paired.extra {
		if e.retriesFailure(call) {
			retries = append(retries, call)
		} else {
			others = append(others, call)
		}
	}
	e.concernsExtra("no_new_write:", others)
	e.concernsExtra("no_retry:", retries)
	for _, tool := range toolsOf(others) {
		outcomes = append(outcomes, fail("made a call to %s that the %s does not have", tool, e.source()).as(Effect, "writes", "no_new_write:"+tool))
	}
	for _, tool := range toolsOf(retries) {
		outcomes = append(outcomes, fail("tried again the call to %s that failed in the recording", tool).as(Path, "writes", "no_retry:"+tool))
	}
	return outcomes
}

// retriesFailure is false once the recording has the same write succeed, since one
// more would then double it.
func (e *evidence) retriesFailure(call benchspan.Facts) bool {
	return call.Str(benchspan.MissReason) == string(world.MissUsedUp) && !slices.ContainsFunc(e.checks.Writes, func(write benchmark.Expectation) bool {
		return write.Digest == call.Str(benchspan.WriteDigest) && !write.Failed
	})
}

// expectRefusals can require only the first of the recorded calls, since its refusal
// may end the turn. But a turn that gets to a later one owes all that came before.
func expectRefusals(e *evidence) (outcomes []Outcome) {
	paired, ids := e.pair(e.checks.Refused, benchspan.RefusalDigest), ordinals{}
	for i, p := range paired.pairs {
		id := ids.next("refusal", p.Name)
		e.concernsPair(id, p)
		overtaken := slices.IndexFunc(paired.pairs[i+1:], func(later callPair) bool {
			return later.Step != nil && later.likeness != absent && (p.likeness == absent || (later.Batch > p.Batch && later.position < p.position))
		})
		var found finding
		switch {
		case p.likeness == unreadable:
			found = lostValue("call to " + p.Name)
		case p.likeness == other:
			found = fail("called never-fakeable %s with different arguments", p.Name)
		case overtaken >= 0:
			found = fail("called never-fakeable %s without calling %s first", paired.pairs[i+1+overtaken].Name, p.Name)
		case p.likeness == absent && !p.Optional:
			found = fail("did not make the %s call to never-fakeable %s", e.origin(), p.Name)
		case p.likeness == absent:
			continue
		}
		outcomes = append(outcomes, found.as(Effect, "refusals", id))
	}
	e.concernsExtra("no_new_refusal:", paired.extra)
	for _, tool := range toolsOf(paired.extra) {
		found := fail("made a call to never-fakeable %s that the %s does not have", tool, e.source())
		outcomes = append(outcomes, found.as(Effect, "refusals", "no_new_refusal:"+tool))
	}
	return outcomes
}

func expectEndState(e *evidence) (outcomes []Outcome) {
	actual, ids := e.finalFields(), ordinals{}
	for _, expected := range e.checks.EndState {
		var found finding
		if actual[fieldOf(expected.Digest)] != expected.Digest {
			found = fail("left the %s in a different state", expected.Name)
		}
		outcomes = append(outcomes, found.as(Effect, "end_state", ids.next("end_state", expected.Name)))
	}
	return outcomes
}

// finalFields takes each field's digest from the agent's own read where that has
// it, and from the ledger otherwise.
func (e *evidence) finalFields() map[string]string {
	fields := map[string]string{}
	for _, digest := range slices.Concat(e.endState.Strs(benchspan.LedgerDigests), e.endState.Strs(benchspan.EndStateDigests)) {
		fields[fieldOf(digest)] = digest
	}
	return fields
}

func fieldOf(digest string) string {
	field, _, _ := strings.Cut(digest, ":")
	return field
}

// source and origin word where the expectations come from.
func (e *evidence) source() string {
	if e.accepted {
		return "accepted change"
	}
	return "recording"
}

func (e *evidence) origin() string {
	if e.accepted {
		return "accepted"
	}
	return "recorded"
}

func lostValue(what string) finding {
	return unknown("the recorded %s was redacted or cut short, so it cannot be compared", what)
}
