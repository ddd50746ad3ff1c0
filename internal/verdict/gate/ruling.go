package gate

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Ruling is a verdict with the cases behind it. Its lists hold case ids.
type Ruling struct {
	Verdict grade.Verdict `json:"verdict"`
	// Reason is a sentence for a verdict other than Passed.
	Reason string `json:"reason,omitzero"`
	// Blocking is the blocking set.
	Blocking []string `json:"blocking"`
	// A case of that set is in at most one of these. A cleared one failed and also
	// passed, and a mixed one is in no other list and did both on the baseline.
	Mixed   []string `json:"mixed"`
	Failed  []string `json:"failed"`
	Cleared []string `json:"cleared"`
	Unknown []string `json:"unknown"`
	// Worse are those of Failed that together fail more often than on the baseline.
	Worse []string `json:"worse,omitempty"`
	// Cause is what the first case runs all failed for, if the job stopped at that.
	Cause string `json:"cause,omitzero"`
	// Costs has an outcome for each limit of each costLimit check.
	Costs []grade.Outcome `json:"costs,omitempty"`
}

const (
	didNotComplete = "the run did not complete"
	noneBlocks     = "no case is blocking"
)

// rule sets a stage's ruling, and what it is still owed.
func (h hearing) rule(stage *Stage) {
	found := h.hear()
	gate := Ruling{Cause: found.cause}
	inDoubt, passed := 0, 0
	for _, s := range slices.SortedFunc(slices.Values(h.cases), func(a, b *series) int { return a.place - b.place }) {
		failures := s.failures(len(s.results))
		gate.Blocking, passed = append(gate.Blocking, s.id), passed+len(s.results)-failures
		if found.worse[s.id] {
			gate.Worse = append(gate.Worse, s.id)
		}
		switch {
		case found.failed[s.id]:
			gate.Failed = append(gate.Failed, s.id)
		case s.ungraded:
			gate.Unknown = append(gate.Unknown, s.id)
		case found.inDoubt[s.id]:
			gate.Unknown, inDoubt = append(gate.Unknown, s.id), inDoubt+1
		case failures > 0 && !s.neverPassed() && h.repeats != neverRepeats:
			gate.Cleared = append(gate.Cleared, s.id)
		case s.past.all.wavers(anyExpectation) || failures > 0:
			gate.Mixed = append(gate.Mixed, s.id)
		}
	}
	gate.Verdict, gate.Reason = gate.conclude(stage)
	if len(gate.Unknown) == inDoubt && gate.Reason == couldNotGrade(gate.Unknown) {
		gate.Reason = "too few fresh repeats ran to settle " + terminal.Count(inDoubt, "blocking case")
	}
	if reason := h.whyNothingIsProved(stage.Run.Counts(), passed); gate.Verdict == grade.Passed && reason != "" {
		gate.Verdict, gate.Reason = grade.Unknown, reason
	}
	stage.Gate, stage.owed = gate, nil
	if stage.Run.Completed && !stage.isBypassed() {
		stage.owed = found.owed
	}
}

// whyNothingIsProved finds a stage in which no failure could have blocked.
func (h hearing) whyNothingIsProved(counts grade.Counts, blockingPasses int) string {
	switch {
	case len(h.cases) > 0 && blockingPasses == 0:
		return "no blocking case passed"
	case h.jobCases == 0 && (h.compares || (h.repeats == neverRepeats && counts.Passed < counts.CaseRuns)):
		return noneBlocks
	}
	return ""
}

func (g Ruling) conclude(stage *Stage) (grade.Verdict, string) {
	switch counts := stage.Run.Counts(); {
	case stage.isBypassed():
		return grade.Unknown, "a tool bypassed the seam"
	case !stage.Run.Completed && g.Cause == "":
		return grade.Unknown, didNotComplete
	case len(g.Failed) > 0:
		return grade.Failed, g.whyFailed()
	case len(g.Unknown) > 0:
		return grade.Unknown, couldNotGrade(g.Unknown)
	case counts.Passed+counts.Failed == 0:
		return grade.Unknown, "no case could be graded"
	}
	return grade.Passed, ""
}

func (g Ruling) whyFailed() string {
	cases := terminal.Count(len(g.Failed), "blocking case")
	switch {
	case len(g.Failed) == 0:
		return g.CostThatIs(grade.Failed)
	case g.Cause != "":
		return cases + " failed, the first ones all for one cause"
	case len(g.Worse) == len(g.Failed):
		return cases + " failed too often for chance"
	}
	return cases + " failed"
}

func couldNotGrade(ids []string) string {
	return terminal.Count(len(ids), "blocking case") + " could not be graded"
}

// Ruling joins those of the stages. A case is listed under the worst that it got.
func (r *Result) Ruling() Ruling {
	gather := func(listed map[string]bool, list func(Ruling) []string) (ids []string) {
		for _, stage := range r.Stages() {
			for _, id := range list(stage.Gate) {
				if !listed[id] {
					ids, listed[id] = append(ids, id), true
				}
			}
		}
		return ids
	}
	whole, placed := Ruling{Verdict: r.Verdict()}, map[string]bool{}
	whole.Blocking = gather(map[string]bool{}, func(g Ruling) []string { return g.Blocking })
	whole.Failed = gather(placed, func(g Ruling) []string { return g.Failed })
	whole.Unknown = gather(placed, func(g Ruling) []string { return g.Unknown })
	whole.Cleared = gather(placed, func(g Ruling) []string { return g.Cleared })
	whole.Mixed = gather(placed, func(g Ruling) []string { return g.Mixed })
	for _, stage := range r.Stages() {
		whole.Worse, whole.Cause = slices.Concat(whole.Worse, stage.Gate.Worse), cmp.Or(whole.Cause, stage.Gate.Cause)
		whole.Costs = append(whole.Costs, stage.Gate.Costs...)
	}
	switch whole.Verdict {
	case grade.Failed:
		whole.Reason = whole.whyFailed()
	case grade.Unknown:
		whole.Reason = didNotComplete
		for _, stage := range r.Stages() {
			if r.Error == "" && stage.Gate.Reason != "" {
				whole.Reason = stage.Gate.Reason
			}
		}
	}
	return whole
}
