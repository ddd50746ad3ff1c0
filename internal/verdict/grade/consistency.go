package grade

import (
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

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
