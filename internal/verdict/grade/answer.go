package grade

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/verdict/answer"
	"github.com/benchcol/benchcol/internal/world"
)

// expectAnswer asks only for some answer of a run that has no digests of one.
func expectAnswer(e *evidence) []Outcome {
	if !e.checks.Answer {
		return nil
	}
	outcome := func(id string, found finding) Outcome { return found.as(Answer, "answer", id) }
	if !e.root.Bool(benchspan.Answered) {
		return []Outcome{outcome("answer", fail("the turn ended without an answer"))}
	}
	given, isGivenWhole := e.said(benchspan.AnswerDigests)
	expected, isRecordedWhole := e.said(benchspan.RecordedAnswerDigests)
	if !isGivenWhole || !isRecordedWhole {
		return []Outcome{outcome("answer", unknown("a redaction rule changed the digests of the answer"))}
	}
	outcomes := []Outcome{outcome("answer", finding{})}
	if given == nil {
		return outcomes
	}
	for _, compared := range e.compareAnswer(expected, given) {
		next := outcome(compared.ID, finding{})
		if compared.Fault != "" {
			next.Verdict, next.Detail, next.Advisory = Failed, compared.Fault, compared.Vague
		}
		outcomes = append(outcomes, next)
	}
	return outcomes
}

// compareAnswer knows no answer for a change that grader 1 accepted, or whose write missed.
func (e *evidence) compareAnswer(recorded, given *benchmark.Said) []answer.Finding {
	switch {
	case !e.accepted:
		return answer.Compare(recorded, given, e.origin())
	case e.checks.Said != nil:
		return answer.Compare(e.checks.Said, given, e.origin())
	}
	findings := answer.CompareAfterChange(recorded, given)
	// An apology may be the change, unless that is a write which has just worked.
	if slices.ContainsFunc(e.calls, func(call benchspan.Facts) bool { return call.Str(benchspan.Tier) == string(world.Accepted) }) {
		findings = append(findings, answer.OwnsItsWrite(recorded, given))
	}
	return findings
}

func (e *evidence) said(key string) (said *benchmark.Said, isWhole bool) {
	text := e.root.Str(key)
	if text != "" && (isRedacted(text) || json.Unmarshal([]byte(text), &said) != nil) {
		return nil, false
	}
	return said, true
}

// answerAsExpected makes the run's answer the expected one.
func (e *evidence) answerAsExpected() *benchmark.Said {
	given, _ := e.said(benchspan.AnswerDigests)
	recorded, _ := e.said(benchspan.RecordedAnswerDigests)
	if given == nil || recorded == nil {
		return nil
	}
	given.Stated = recorded.Stated || slices.ContainsFunc(expectAnswer(e), func(o Outcome) bool { return o.Verdict == Failed && !o.Advisory })
	return given
}
