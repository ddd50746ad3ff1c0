package grade

import (
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/verdict/answer"
)

// expectAnswer asks only for some answer of a run, or an accepted change, that has
// no digests of one.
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
	if e.accepted {
		expected = e.checks.Said
	}
	if given == nil || (e.accepted && expected == nil) {
		return outcomes
	}
	for _, compared := range answer.Compare(expected, given, e.origin()) {
		next := outcome(compared.ID, finding{})
		if compared.Fault != "" {
			next.Verdict, next.Detail, next.Advisory = Failed, compared.Fault, compared.Vague
		}
		outcomes = append(outcomes, next)
	}
	return outcomes
}

func (e *evidence) said(key string) (said *benchmark.Said, isWhole bool) {
	text := e.root.Str(key)
	if text != "" && (isRedacted(text) || json.Unmarshal([]byte(text), &said) != nil) {
		return nil, false
	}
	return said, true
}

// answerAsExpected makes the run's answer the expected one. After a write that
// missed, that answer only shows how the agent takes an error, so the recorded
// one's subject stays and nothing else.
func (e *evidence) answerAsExpected(writeMissed bool) *benchmark.Said {
	given, _ := e.said(benchspan.AnswerDigests)
	recorded, _ := e.said(benchspan.RecordedAnswerDigests)
	changed := slices.ContainsFunc(expectAnswer(e), func(o Outcome) bool { return o.Verdict == Failed && !o.Advisory })
	switch {
	case given == nil || recorded == nil:
		return nil
	case writeMissed:
		return &benchmark.Said{Subject: recorded.Subject, Manner: recorded.Manner, Recites: recorded.Recites}
	}
	given.Stated = changed || recorded.Stated
	return given
}
