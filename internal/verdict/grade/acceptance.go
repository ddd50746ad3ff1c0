package grade

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// accept puts an accepted change, if there is one, in the recording's place.
func (e *evidence) accept(accepted *benchmark.Acceptance) {
	if accepted != nil && accepted.Expect != nil {
		e.checks, e.accepted = *accepted.Expect, true
		e.allowSequels()
	}
}

// excuseUnanswered is for a run from before its change was accepted. Its new write
// missed, so what it did and said next shows how the agent takes an error.
func (e *evidence) excuseUnanswered(outcomes []Outcome) []Outcome {
	if !e.accepted {
		return outcomes
	}
	paired, ids := e.pair(e.checks.Writes, benchspan.WriteDigest), ordinals{}
	unanswered, excused := map[string]bool{}, map[string]bool{}
	for _, p := range paired.pairs {
		if p.likeness == same && p.Step == nil && missed(p.call) {
			unanswered[p.call.Str(benchspan.WriteDigest)], excused["no_new_write:"+p.Name] = true, true
		}
		excused[ids.next("write", p.Name)] = p.likeness == absent && p.Step != nil
	}
	if len(unanswered) == 0 {
		return outcomes
	}
	for _, call := range paired.extra {
		if !unanswered[call.Str(benchspan.WriteDigest)] {
			delete(excused, "no_new_write:"+call.Str(benchspan.Tool))
		}
	}
	for i, outcome := range outcomes {
		outcomes[i].Advisory = outcome.Advisory || outcome.Kind == Answer || excused[outcome.ID]
	}
	return outcomes
}

// acceptance gives the entry under which a case run would pass, and under which
// doing anything else would not. The caller adds the reason.
func (g *Grader) acceptance(run CaseRun) (*benchmark.Acceptance, error) {
	e, flaw := run.evidence()
	switch {
	case e == nil:
		return nil, fmt.Errorf("it cannot be graded: %s", flaw)
	case e.whyNotServed(Failed) != "":
		return nil, errors.New("its model provider failed; run it again")
	case e.root.Str(benchspan.Failure) != "":
		return nil, errors.New("its turn ended with an error, and that is never an intended change")
	}
	if mishap := resultOf(expectNoMishap(e)); mishap.Verdict == Failed {
		return nil, fmt.Errorf("this is never an intended change: %s", mishap.Detail)
	}
	accepted := &benchmark.Acceptance{}
	_, unanswered := e.writesAsExpected(false)
	for _, outcome := range resultOf(g.derive(e)).Unmet {
		if !outcome.Advisory && (outcome.Kind != Answer || !unanswered || len(accepted.Changes) == 0) && !slices.Contains(accepted.Changes, outcome.Detail) {
			accepted.Changes = append(accepted.Changes, outcome.Detail)
		}
	}
	if len(accepted.Changes) > 0 {
		accepted.Expect = e.asExpected()
	}
	for _, check := range g.checks {
		if !check.Selects(run.Case) || check.IsAdvisory() {
			continue
		}
		if found := check.run(e); found.verdict == Failed {
			accepted.Changes = append(accepted.Changes, check.Name+": "+found.detail)
			accepted.Waive = append(accepted.Waive, check.Name)
		}
	}
	return accepted, nil
}

// asExpected turns what the case run did into checks. What the recording left
// free stays free.
func (e *evidence) asExpected() *benchmark.Checks {
	checks := &benchmark.Checks{Version: benchmark.ChecksVersion, Reads: e.readsAsExpected(), Pauses: e.pausesAsExpected(), Route: e.routeAsExpected()}
	for _, call := range e.calls {
		if call.Str(benchspan.RefusalDigest) != "" {
			checks.Refused = append(checks.Refused, asMade(call, benchspan.RefusalDigest))
		}
	}
	// A refusal may end the turn.
	mayAbort := len(checks.Refused) > 0
	var unanswered bool
	checks.Writes, unanswered = e.writesAsExpected(mayAbort)
	// What follows a write that missed only shows how the agent takes an error.
	checks.Answer = (e.root.Bool(benchspan.Answered) || (unanswered && e.checks.Answer)) && !mayAbort
	if checks.Answer && !unanswered {
		checks.Said = e.answerAsExpected()
	}

	// Only the recording says which fields are the same in every correct run.
	actual := e.finalFields()
	for _, field := range e.checks.EndState {
		if digest, has := actual[fieldOf(field.Digest)]; has && (!unanswered || digest == field.Digest) {
			checks.EndState = append(checks.EndState, benchmark.Expectation{Name: field.Name, Digest: digest})
		}
	}
	return checks
}

func asMade(call benchspan.Facts, digestKey string) benchmark.Expectation {
	made := benchmark.Expectation{Name: call.Str(benchspan.Tool), Digest: call.Str(digestKey)}
	if twin, ok := call.Int(benchspan.Twin); ok {
		made.Step = &twin
	} else {
		made.Wording = call.Str(benchspan.WordingDigest)
	}
	return made
}

// writesAsExpected allows for a changed write that missed: the agent may have tried it
// again, and left out the recorded writes that would have followed its success.
func (e *evidence) writesAsExpected(mayAbort bool) (writes []benchmark.Expectation, unanswered bool) {
	paired, tried := e.pair(e.checks.Writes, benchspan.WriteDigest), map[string]bool{}
	add := func(call benchspan.Facts) {
		made := asMade(call, benchspan.WriteDigest)
		if key := identity(made); !missed(call) || !tried[key] {
			writes, tried[key], unanswered = append(writes, made), missed(call), unanswered || (missed(call) && made.Step == nil)
		}
	}
	stoppedAt := math.MaxInt
	for _, p := range paired.pairs {
		switch {
		case p.likeness == same, p.likeness == absent && p.Digest != "" && (p.Failed || (p.Optional && mayAbort)):
			p.Optional = p.Failed || (p.Optional && mayAbort)
			writes = append(writes, p.Expectation)
		case p.likeness != absent:
			if add(p.call); missed(p.call) {
				stoppedAt = min(stoppedAt, p.Batch)
			}
		case p.Batch > stoppedAt && p.Digest != "":
			writes = append(writes, p.Expectation)
		}
	}
	for _, call := range paired.extra {
		if !e.retriesFailure(call) {
			add(call)
		}
	}
	return writes, unanswered
}

// readsAsExpected requires the new reads, and frees those that were not made.
func (e *evidence) readsAsExpected() []benchmark.Expectation {
	unexpected := e.entitiesRead()
	reads := slices.DeleteFunc(slices.Clone(e.checks.Reads), func(read benchmark.Expectation) bool { return read.Digest == "" })
	for i, read := range reads {
		reads[i].Optional = read.Optional || !unexpected[read.Digest]
		delete(unexpected, read.Digest)
	}
	for _, digest := range sortedKeys(unexpected) {
		reads = append(reads, benchmark.Expectation{Name: "entity", Digest: digest})
	}
	return reads
}
