package gate

import (
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// ConfirmRepeats is how often a blocking case that failed is run afresh.
const ConfirmRepeats = 3

// Ruling is a verdict with the cases behind it. Its lists hold case ids, in the
// order of the runs.
type Ruling struct {
	Verdict grade.Verdict `json:"verdict"`
	// Reason is a sentence for a verdict other than Passed.
	Reason string `json:"reason,omitzero"`
	// Blocking is the blocking set. Mixed are the blocking cases that are out of
	// it, because they both passed and failed on the baseline.
	Blocking []string `json:"blocking"`
	Mixed    []string `json:"mixed"`
	// Failed, Cleared and Unknown are of the blocking set. A cleared case failed,
	// and then passed most of its fresh repeats.
	Failed  []string `json:"failed"`
	Cleared []string `json:"cleared"`
	Unknown []string `json:"unknown"`
}

// rule decides one stage. baseline and confirmation may be nil, and unrepeated is
// what a failure counts as that has no fresh repeats.
func rule(run, baseline, confirmation *grade.Summary, unrepeated grade.Verdict) Ruling {
	var gate Ruling
	before, fresh := baseline.ByID(), confirmation.ByID()
	for _, c := range run.Cases {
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
	gate.Verdict, gate.Reason = gate.conclude(run, confirmation)
	return gate
}

func (g Ruling) conclude(run, confirmation *grade.Summary) (grade.Verdict, string) {
	switch counts := run.Counts(); {
	case len(run.BypassedTools) > 0 || (confirmation != nil && len(confirmation.BypassedTools) > 0):
		return grade.Unknown, "a tool bypassed the seam"
	case !run.Completed:
		return grade.Unknown, didNotComplete
	case len(g.Failed) > 0:
		return grade.Failed, blockingFailed(g.Failed)
	case len(g.Unknown) > 0:
		return grade.Unknown, terminal.Count(len(g.Unknown), "blocking case") + " could not be graded"
	case counts.Passed+counts.Failed == 0:
		return grade.Unknown, "no case could be graded"
	}
	return grade.Passed, ""
}

const didNotComplete = "the run did not complete"

func blockingFailed(ids []string) string {
	return terminal.Count(len(ids), "blocking case") + " failed"
}

func isMixed(c *grade.CaseSummary) bool {
	if c == nil {
		return false
	}
	counts := c.Counts()
	return counts.Passed > 0 && counts.Failed > 0
}

// majority is the verdict of most of the fresh repeats that were due.
func majority(c *grade.CaseSummary) grade.Verdict {
	counts := c.Counts()
	switch due := max(counts.CaseRuns, ConfirmRepeats); {
	case 2*counts.Failed > due:
		return grade.Failed
	case 2*counts.Passed > due:
		return grade.Passed
	}
	return grade.Unknown
}
