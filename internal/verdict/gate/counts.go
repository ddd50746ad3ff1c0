package gate

import (
	"slices"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	// keptJobs is how far back a baseline counts, so that it follows a model that drifts.
	keptJobs = 10
	// enoughJobs is where more counts are no longer worth a push's run.
	enoughJobs = 5
	// anyExpectation stands for those that a failure of grader 1 does not name.
	anyExpectation = "*"
)

// History has, by case id, what the last jobs with one key counted, the oldest first.
type History map[string][]Sample

// Sample is what one job counted of one case. Its fresh repeats are apart, because
// their number depends on how the others went.
type Sample struct {
	Planned Counts `json:"planned"`
	Fresh   Counts `json:"fresh,omitzero"`
}

// Counts are of graded case runs.
type Counts struct {
	Runs   int `json:"runs"`
	Failed int `json:"failed,omitzero"`
	// Broken counts failures by expectation id. In the other runs it held.
	Broken map[string]int `json:"broken,omitempty"`
}

func countsOf(c *grade.CaseSummary) (counts Counts) {
	if c == nil {
		return counts
	}
	for _, run := range c.Runs {
		if run.Verdict == grade.Unknown {
			continue
		}
		one := Counts{Runs: 1}
		for _, id := range brokenIn(run.Result) {
			if one.Failed == 0 {
				one.Failed, one.Broken = 1, map[string]int{}
			}
			one.Broken[id] = 1
		}
		counts.add(one)
	}
	return counts
}

// brokenIn lists the expectations that fail a case run.
func brokenIn(result grade.Result) (ids []string) {
	for _, outcome := range result.Unmet {
		if outcome.Verdict == grade.Failed && !outcome.Advisory {
			ids = append(ids, outcome.ID)
		}
	}
	// Grader 1 also failed a run for its reads, which are drift.
	if ids == nil && result.Verdict == grade.Failed && result.Check != "reads" {
		return []string{anyExpectation}
	}
	return ids
}

func (c *Counts) add(more Counts) {
	c.Runs, c.Failed = c.Runs+more.Runs, c.Failed+more.Failed
	for id, count := range more.Broken {
		if c.Broken == nil {
			c.Broken = map[string]int{}
		}
		c.Broken[id] += count
	}
}

func (c Counts) broken(id string) int {
	if id == anyExpectation {
		return c.Failed
	}
	return c.Broken[id] + c.Broken[anyExpectation]
}

// wavers reports an expectation that both held and broke.
func (c Counts) wavers(id string) bool { return 0 < c.broken(id) && c.broken(id) < c.Runs }

// record sums a case's samples: the planned repeats, and those with the fresh ones.
type record struct{ planned, all Counts }

func (h History) recordOf(caseID string) (sum record) {
	for _, sample := range h[caseID] {
		sum.planned.add(sample.Planned)
		sum.all.add(sample.Planned)
		sum.all.add(sample.Fresh)
	}
	return sum
}

// with gives the history after one more job.
func (h History) with(stage *Stage) History {
	next, fresh := History{}, stage.freshByID()
	for i, c := range stage.Run.Cases {
		kept := h[c.ID][max(0, len(h[c.ID])-keptJobs+1):]
		next[c.ID] = append(slices.Clip(kept), Sample{countsOf(&stage.Run.Cases[i]), countsOf(fresh[c.ID])})
	}
	return next
}

// Jobs is how many it counts.
func (h History) Jobs() (most int) {
	for _, samples := range h {
		most = max(most, len(samples))
	}
	return most
}

// Held says in how many graded runs of one of the baseline's cases an expectation held. The
// earlier jobs count only what blocks, so any other is counted in its own run alone.
func (b *Baseline) Held(c *grade.CaseSummary, expectation grade.Outcome) (held, runs int) {
	if !c.Had(expectation.ID) {
		return 0, 0
	}
	isCounted := !expectation.Advisory && b.History != nil
	for _, outcome := range c.Outcomes(expectation.ID) {
		switch outcome.Verdict {
		case grade.Passed:
			held, runs = held+1, runs+1
		case grade.Failed:
			runs, isCounted = runs+1, isCounted && !outcome.Advisory
		}
	}
	if all := b.History.recordOf(c.ID).all; isCounted {
		return all.Runs - all.broken(expectation.ID), all.Runs
	}
	return held, runs
}

// history counts the runs of a baseline that came without one.
func (b *Baseline) history() History {
	switch {
	case b.Summary() == nil:
		return nil
	case b.History == nil:
		return History{}.with(&b.Stage)
	}
	return b.History
}
