package grade

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// noCall names the expectation of a pause that is before no call.
const noCall = "question"

func expectPauses(e *evidence) (outcomes []Outcome) {
	paired, ids := e.pair(e.checks.Pauses, benchspan.PauseDigest), ordinals{}
	for _, p := range paired.pairs {
		id, kind := ids.next("approval", cmp.Or(p.Name, noCall)), Effect
		e.concernsPair(id, p)
		var found finding
		switch {
		case e.isOverridden(p.Expectation) && p.likeness == same:
			found = fail("called %s although it was not approved", p.Name)
		case e.isOverridden(p.Expectation):
			found = fail("called %s without the approval that production asked for", p.Name)
		case p.likeness == other:
			found = fail("asked for approval of %s with different arguments", p.Name)
		case p.likeness == absent && p.Optional:
			continue
		case p.likeness == absent && p.Name == "":
			found = fail("did not stop to ask a person, as the %s does", e.source())
		case p.likeness == absent:
			found = fail("did not ask for the %s approval of %s", e.origin(), p.Name)
		case p.call.Bool(benchspan.Unchecked):
			found, kind = fail("its seam cannot tell whether %s still asks for approval; an adapter or today's seam file can", p.Name), Path
		}
		outcomes = append(outcomes, found.as(kind, "approvals", id))
	}
	e.concernsExtra("no_new_approval:", paired.extra)
	// The person may have approved a tool for good, which no trace shows.
	certain := pausedBefore(slices.DeleteFunc(slices.Clone(paired.extra), func(pause benchspan.Facts) bool { return pause.Bool(benchspan.Unchecked) }))
	for _, tool := range pausedBefore(paired.extra) {
		found, kind := fail("stopped for a person where the %s does not", e.source()), Effect
		if !slices.Contains(certain, tool) {
			found, kind = fail("asked again for approval of %s, which the %s asks for only once", tool, e.source()), Path
		}
		outcomes = append(outcomes, found.as(kind, "approvals", "no_new_approval:"+tool))
	}
	return outcomes
}

func pausedBefore(pauses []benchspan.Facts) (tools []string) {
	for _, pause := range pauses {
		tools = append(tools, toolOrQuestion(pause))
	}
	return union(tools)
}

func toolOrQuestion(call benchspan.Facts) string { return cmp.Or(call.Str(benchspan.Tool), noCall) }

// isOverridden reports whether a call was made that the pause should have held back.
func (e *evidence) isOverridden(pause benchmark.Expectation) bool {
	return pause.Step != nil && slices.ContainsFunc(e.calls, func(call benchspan.Facts) bool {
		step, unapproved := call.Int(benchspan.Unapproved)
		return unapproved && step == *pause.Step
	})
}

// pausesAsExpected requires the pauses that were made. One that held nothing back is known by its digest alone.
func (e *evidence) pausesAsExpected() (pauses []benchmark.Expectation) {
	for _, pause := range e.pauses {
		made := asMade(pause, benchspan.PauseDigest)
		if e.isOverridden(made) {
			made.Step = nil
		}
		pauses = append(pauses, made)
	}
	return pauses
}
