package gate

import (
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// FirstGrader is that of the first release. Its jobs make one round of three fresh
// repeats, and none for a case that is mixed on the baseline, so they have their own rule.
const FirstGrader = 1

const firstGraderRepeats = 3

func (h hearing) ruleByMajority(stage *Stage, baseline *grade.Summary) {
	stage.Later = nil
	stage.Gate = byMajority(stage, baseline, grade.Failed)
	isNew := func(id string) bool { return !slices.Contains(h.settled, id) }
	if h.repeats != mayRepeat || !stage.Run.Completed || !slices.ContainsFunc(stage.Gate.Failed, isNew) {
		return
	}
	if stage.Confirmation == nil {
		for _, id := range stage.Gate.Failed {
			stage.owed = append(stage.owed, debt{&series{id: id}, firstGraderRepeats})
		}
	}
	stage.Gate = byMajority(stage, baseline, grade.Unknown)
}

// byMajority takes what a failure counts as that has no fresh repeats.
func byMajority(stage *Stage, baseline *grade.Summary, unrepeated grade.Verdict) (gate Ruling) {
	before, fresh := baseline.ByID(), stage.Confirmation.ByID()
	for _, c := range stage.Run.Cases {
		if c.Role != benchmark.Blocking {
			continue
		}
		if isMixed(before[c.ID]) {
			gate.Mixed = append(gate.Mixed, c.ID)
			continue
		}
		gate.Blocking = append(gate.Blocking, c.ID)
		counts, confirmed := c.Counts(), unrepeated
		if fresh[c.ID] != nil {
			confirmed = majority(fresh[c.ID])
		}
		switch {
		case counts.Failed > 0 && confirmed == grade.Failed:
			gate.Failed = append(gate.Failed, c.ID)
		case counts.CaseRuns == 0 || counts.Unknown > 0 || (counts.Failed > 0 && confirmed == grade.Unknown):
			gate.Unknown = append(gate.Unknown, c.ID)
		case counts.Failed > 0:
			gate.Cleared = append(gate.Cleared, c.ID)
		}
	}
	if gate.Verdict, gate.Reason = gate.conclude(stage); gate.Verdict == grade.Passed && len(gate.Blocking)+stage.Run.Counts().Passed == 0 {
		gate.Verdict, gate.Reason = grade.Unknown, "no case passed"
	}
	return gate
}

func isMixed(c *grade.CaseSummary) bool {
	return c != nil && c.Counts().Passed > 0 && c.Counts().Failed > 0
}

// majority is the verdict of most of the fresh repeats that were due.
func majority(c *grade.CaseSummary) grade.Verdict {
	counts := c.Counts()
	switch due := max(counts.CaseRuns, firstGraderRepeats); {
	case 2*counts.Failed > due:
		return grade.Failed
	case 2*counts.Passed > due:
		return grade.Passed
	}
	return grade.Unknown
}
