package grade

import (
	"cmp"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// asCheck lets a judge select cases and be waived as a check is.
func asCheck(judge benchmark.Judge) userCheck {
	return userCheck{
		UserCheck: benchmark.UserCheck{Name: judge.Name, Cases: judge.Cases, Strata: judge.Strata, Blocking: &judge.Blocking},
		digest:    judge.Digest(), isJudge: true,
	}
}

// opinionIn finds the span that a function or a judge left. Of several it takes
// the last, since a judge may be asked again.
func (c userCheck) opinionIn(facts []benchspan.Facts) (last benchspan.Facts, found bool) {
	for _, fact := range facts {
		if fact.Str(benchspan.Kind) == benchspan.KindCheck && fact.Str(benchspan.CheckDigest) == c.digest && fact.End >= last.End {
			last, found = fact, true
		}
	}
	return last, found
}

func (c userCheck) checkOpinion(facts []benchspan.Facts) finding {
	opinion, found := c.opinionIn(facts)
	pass, decided := opinion.Attrs[benchspan.Pass].(bool)
	switch {
	case !found && c.isJudge:
		return unknown("the judge was not asked about this case run; report --judge asks it")
	case !found:
		return unknown("the function did not run on this case run")
	case !decided:
		return unknown("%s", opinion.Str(benchspan.Cause))
	case pass:
		return finding{}
	case c.isJudge:
		return fail("the judge said no")
	}
	return fail("the function returned false")
}

// Opinion is what a function or a judge said of a case run. Its reason is case text.
type Opinion struct {
	Outcome
	Reason string `json:"reason,omitzero"`
}

// Opinions lists those that a case run's spans hold, of the checks that apply to it.
func (g *Grader) Opinions(run CaseRun) (opinions []Opinion) {
	reasons := map[pcommon.SpanID]string{}
	for span := range eachSpan(*run.Traces) {
		if reason, ok := span.Attributes().Get(benchspan.Reason); ok {
			reasons[span.SpanID()] = reason.AsString()
		}
	}
	for _, check := range g.checksOf(run.Case) {
		if span, found := check.opinionIn(run.Facts); found {
			opinions = append(opinions, Opinion{check.outcome(check.checkOpinion(run.Facts)), reasons[span.SpanID]})
		}
	}
	return opinions
}

// countJudges counts the case runs that each judge was asked about.
func (s *Summarizer) countJudges(run CaseRun) {
	for _, check := range s.grader.checksOf(run.Case) {
		if _, found := check.opinionIn(run.Facts); !found || !check.isJudge {
			continue
		}
		one, said := Judgement{Name: check.Name}, check.checkOpinion(run.Facts)
		one.Add(cmp.Or(said.verdict, Passed))
		switch said.verdict {
		case Failed:
			one.FailedCases = []string{run.Case.ID}
		case Unknown:
			one.Problem = said.detail
		}
		s.summary.addJudgement(one)
	}
}

// addJudgement gives the same, whatever the order of the case runs and the shards.
func (s *Summary) addJudgement(more Judgement) {
	at, found := slices.BinarySearchFunc(s.Judges, more.Name, func(j Judgement, name string) int { return cmp.Compare(j.Name, name) })
	if !found {
		s.Judges = slices.Insert(s.Judges, at, Judgement{Name: more.Name})
	}
	j := &s.Judges[at]
	j.Counts = Counts{j.CaseRuns + more.CaseRuns, j.Passed + more.Passed, j.Failed + more.Failed, j.Unknown + more.Unknown}
	if j.Problem = max(j.Problem, more.Problem); len(more.FailedCases) > 0 {
		j.FailedCases = union(j.FailedCases, more.FailedCases...)
	}
}
