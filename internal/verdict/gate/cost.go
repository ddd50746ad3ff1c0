package gate

import (
	"slices"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// ruleOnCost holds the main run to its cost limits. A shard leaves that to the merge,
// since the limits are on a sum.
func (r *Result) ruleOnCost() {
	if !r.Main.Run.Completed || r.Main.isBypassed() || r.Shard.Count > 1 {
		return
	}
	gate := &r.Main.Gate
	gate.Costs = r.Main.Run.Costs(r.Baseline.Summary())
	if over := gate.CostThatIs(grade.Failed); over != "" && gate.Verdict != grade.Failed {
		gate.Verdict, gate.Reason = grade.Failed, over
	} else if unseen := gate.CostThatIs(grade.Unknown); unseen != "" && gate.Verdict == grade.Passed {
		gate.Verdict, gate.Reason = grade.Unknown, unseen
	}
}

// CostThatIs describes the first blocking cost limit with this verdict, or gives "".
func (g Ruling) CostThatIs(verdict grade.Verdict) string {
	at := slices.IndexFunc(g.Costs, func(cost grade.Outcome) bool { return cost.Verdict == verdict && !cost.Advisory })
	if at < 0 {
		return ""
	}
	return "cost limit: " + g.Costs[at].Detail
}
