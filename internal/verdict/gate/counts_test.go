package gate

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

func TestABaselineSaysHowOftenAnExpectationHeld(t *testing.T) {
	drift := grade.Outcome{ID: "read:a#1", Verdict: grade.Failed, Advisory: true}
	c := &grade.CaseSummary{Case: benchmark.Case{ID: "c"}, Expectations: []string{"evidence", "read:a#1", "write:b#1"}, Runs: []grade.RunSummary{
		{Result: grade.Result{Verdict: grade.Passed}},
		{Result: grade.Result{Verdict: grade.Passed, Unmet: []grade.Outcome{drift}}},
		{Result: grade.Result{Verdict: grade.Unknown, Unmet: []grade.Outcome{{ID: "evidence", Verdict: grade.Unknown}}}},
	}}
	earlier := Sample{Planned: Counts{Runs: 3, Failed: 1, Broken: map[string]int{"write:b#1": 1}}, Fresh: Counts{Runs: 2}}
	baseline := &Baseline{History: History{"c": {earlier, {Planned: Counts{Runs: 2}}}}}
	for expectation, want := range map[grade.Outcome][2]int{{ID: "write:b#1"}: {6, 7}, {ID: "no_new_write:b"}: {7, 7}, drift: {1, 2}, {ID: "check:new"}: {0, 0}} {
		held, runs := baseline.Held(c, expectation)
		assert.Equal(t, want, [2]int{held, runs}, expectation.ID)
	}
}
