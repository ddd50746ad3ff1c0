package grade

import (
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// ConfirmRepeats is how often a blocking case that failed is run afresh.
const ConfirmRepeats = 3

// Gate is the verdict on a run. Its lists hold case ids, in the run's order.
type Gate struct {
	Verdict Verdict `json:"verdict"`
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

// ToConfirm lists the cases whose failure would fail the gate. baseline may be nil.
func ToConfirm(run, baseline *Summary) []string {
	return Decide(run, baseline, nil).Failed
}

// Decide gives a run's verdict. baseline may be nil. confirmation holds fresh
// repeats of the cases from ToConfirm; if it is nil, every failure stands.
func Decide(run, baseline, confirmation *Summary) Gate {
	var gate Gate
	before, fresh := baseline.byID(), confirmation.byID()
	for _, c := range run.Cases {
		if c.Role != benchmark.Blocking {
			continue
		}
		if before[c.ID].isMixed() {
			gate.Mixed = append(gate.Mixed, c.ID)
			continue
		}
		gate.Blocking = append(gate.Blocking, c.ID)
		counts, confirmed := c.Counts(), Failed
		if confirmation != nil {
			confirmed = fresh[c.ID].majority()
		}
		switch {
		case counts.Failed > 0 && confirmed == Failed:
			gate.Failed = append(gate.Failed, c.ID)
		case counts.CaseRuns == 0 || counts.Unknown > 0 || (counts.Failed > 0 && confirmed == Unknown):
			gate.Unknown = append(gate.Unknown, c.ID)
		case counts.Failed > 0:
			gate.Cleared = append(gate.Cleared, c.ID)
		}
	}
	gate.Verdict, gate.Reason = gate.conclude(run, confirmation)
	return gate
}

func (g Gate) conclude(run, confirmation *Summary) (Verdict, string) {
	switch counts := run.Counts(); {
	case len(run.BypassedTools) > 0 || (confirmation != nil && len(confirmation.BypassedTools) > 0):
		return Unknown, "a tool bypassed the seam"
	case !run.Completed:
		return Unknown, "the run did not complete"
	case len(g.Failed) > 0:
		return Failed, terminal.Count(len(g.Failed), "blocking case") + " failed"
	case len(g.Unknown) > 0:
		return Unknown, terminal.Count(len(g.Unknown), "blocking case") + " could not be graded"
	case counts.Passed+counts.Failed == 0:
		return Unknown, "no case could be graded"
	}
	return Passed, ""
}

func (c *CaseSummary) isMixed() bool {
	if c == nil {
		return false
	}
	counts := c.Counts()
	return counts.Passed > 0 && counts.Failed > 0
}

// majority is the verdict of most of the fresh repeats that were due.
func (c *CaseSummary) majority() Verdict {
	if c == nil {
		return Unknown
	}
	counts := c.Counts()
	switch due := max(counts.CaseRuns, ConfirmRepeats); {
	case 2*counts.Failed > due:
		return Failed
	case 2*counts.Passed > due:
		return Passed
	}
	return Unknown
}

// Consistency is how far the repeats of one case agree. It never fails a gate.
type Consistency struct {
	CaseID  string `json:"caseId"`
	Stratum string `json:"stratum"`
	// Agreeing is the largest number of the graded Repeats that behaved alike
	// and got the same verdict.
	Repeats    int  `json:"repeats"`
	Agreeing   int  `json:"agreeing"`
	Consistent bool `json:"consistent"`
	// Audited is set once the checks file has a Label for the case. Until then,
	// nobody has said whether a difference is a fault.
	Audited bool            `json:"audited"`
	Label   benchmark.Label `json:"label,omitzero"`
}

// Consistency has a row for each case with two graded repeats or more.
func (s *Summary) Consistency() []Consistency {
	var rows []Consistency
	for _, c := range s.Cases {
		row := Consistency{CaseID: c.ID, Stratum: c.Stratum, Audited: c.Label != "", Label: c.Label}
		alike := map[[2]string]int{}
		for _, run := range c.Runs {
			if run.Verdict != Unknown {
				key := [2]string{run.Behaviour, string(run.Verdict)}
				alike[key]++
				row.Repeats, row.Agreeing = row.Repeats+1, max(row.Agreeing, alike[key])
			}
		}
		if row.Consistent = len(alike) == 1; row.Repeats > 1 {
			rows = append(rows, row)
		}
	}
	return rows
}
