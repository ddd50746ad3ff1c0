package grade

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
)

func checkNoError(e *evidence) finding {
	if e.root.Str(benchspan.Failure) != "" {
		return fail("%s", e.root.Str(benchspan.Cause))
	}
	return finding{}
}

func checkAnswer(e *evidence) finding {
	if e.checks.Answer && !e.root.Bool(benchspan.Answered) {
		return fail("the turn ended without an answer")
	}
	return finding{}
}

func checkRefusals(e *evidence) finding {
	if e.accepted {
		return e.compareCalls(e.checks.Refused, benchspan.RefusalDigest)
	}
	var reached bool
	var undecided finding
	for _, call := range e.calls {
		tool := call.Str(benchspan.Tool)
		switch class := world.Refusal(call.Str(benchspan.Refusal)); {
		case class == "":
			continue
		case class == world.RefusalNew:
			return fail("made a call to never-fakeable %s that the recording does not have", tool)
		case class == world.RefusalDifferent && call.Str(benchspan.MissReason) == string(world.MissValueLost):
			undecided = lostValue("call to " + tool)
		case class == world.RefusalDifferent:
			return fail("called never-fakeable %s with different arguments", tool)
		}
		reached = true
	}
	if e.checks.Refusal != "" && !reached {
		return fail("did not make the recorded call to never-fakeable %s", e.checks.Refusal)
	}
	return undecided
}

func lostValue(what string) finding {
	return unknown("the recorded %s was redacted or cut short, so it cannot be compared", what)
}

func checkWrites(e *evidence) finding {
	return e.compareCalls(e.checks.Writes, benchspan.WriteDigest)
}

// compareCalls compares the calls that have a digest as a multiset: their order
// is free, and a second refund is not the first one again.
func (e *evidence) compareCalls(expectations []benchmark.Expectation, digestKey string) finding {
	made := map[string]int{}
	for _, call := range e.calls {
		made[call.Str(digestKey)]++
	}
	var missing []string
	lost := map[string]int{}
	for _, expected := range expectations {
		switch {
		case expected.Digest == "":
			lost[expected.Name]++
		case made[expected.Digest] > 0:
			made[expected.Digest]--
		case !expected.Optional:
			missing = append(missing, expected.Name)
		}
	}

	var undecided finding
	for _, call := range e.calls {
		digest, tool := call.Str(digestKey), call.Str(benchspan.Tool)
		switch {
		case digest == "" || made[digest] == 0:
			continue
		case lost[tool] > 0:
			lost[tool]--
			made[digest]--
			undecided = lostValue("call to " + tool)
		case slices.Contains(missing, tool):
			return fail("called %s with different arguments", tool)
		default:
			return fail("made a call to %s that the %s does not have", tool, e.source())
		}
	}
	for _, expected := range expectations {
		if !expected.Optional && lost[expected.Name] > 0 {
			missing = append(missing, expected.Name)
		}
	}
	if len(missing) > 0 {
		return fail("did not make the %s call to %s", e.origin(), missing[0])
	}
	return undecided
}

func checkReads(e *evidence) finding {
	known := map[string]bool{}
	for _, expected := range e.checks.Reads {
		known[expected.Digest] = true
	}
	anyLost := known[""]
	read := map[string]bool{}
	for _, call := range e.calls {
		for _, digest := range call.Strs(benchspan.ReadDigests) {
			if read[digest] = true; !known[digest] && !anyLost {
				return fail("%s read an entity that the %s does not name", call.Str(benchspan.Tool), e.source())
			}
		}
	}
	var undecided finding
	for _, expected := range e.checks.Reads {
		switch {
		case expected.Digest == "":
			undecided = lostValue(expected.Name + " id")
		case !expected.Optional && !read[expected.Digest]:
			return fail("did not read the %s %s", e.origin(), expected.Name)
		}
	}
	return undecided
}

func checkEndState(e *evidence) finding {
	actual := e.finalFields()
	for _, expected := range e.checks.EndState {
		if actual[fieldOf(expected.Digest)] != expected.Digest {
			return fail("left the %s in a different state", expected.Name)
		}
	}
	return finding{}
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
