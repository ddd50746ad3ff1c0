package suite

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompareEveryPairOfOutcomes(t *testing.T) {
	// A row is the outcome under A, and the columns are B's, in the order of Outcomes.
	want := map[Outcome][]Change{
		Clean:    {Unchanged, Changed, Regressed, Changed, Regressed},
		Intended: {Changed, Unchanged, Regressed, Changed, Regressed},
		Diverged: {Fixed, Fixed, Unchanged, Fixed, Changed},
		Withheld: {Changed, Changed, Regressed, Unchanged, Regressed},
		Aborted:  {Fixed, Fixed, Changed, Fixed, Unchanged},
	}
	for _, a := range Outcomes {
		for i, b := range Outcomes {
			comparison := NewComparison(Header{}, Side{}, Side{}, []Case{{Outcome: a}, {Outcome: Clean}}, []Case{{Outcome: b}, {Outcome: Clean}})
			assert.Equal(t, want[a][i], comparison.Cases[0].Change, "%s to %s", a, b)
			assert.Equal(t, want[a][i] != Regressed, comparison.Passed, "%s to %s", a, b)

			alone := NewComparison(Header{}, Side{}, Side{}, []Case{{Outcome: a}}, []Case{{Outcome: b}})
			assert.Equal(t, b == Clean || b == Intended, alone.Passed, "%s to %s, and no other recording", a, b)
		}
	}
}

func TestJudge(t *testing.T) {
	prompt := Finding{Step: 0, Kind: ChangedRequest, Path: "system"}
	amount := Finding{Step: 1, Kind: FlippedDecision, Path: "calls.refund.args.cents"}
	for name, c := range map[string]struct {
		replayed Case
		intended []string
		want     Outcome
	}{
		"nothing found":                    {Case{}, nil, Clean},
		"one of two changes is listed":     {Case{Findings: []Finding{prompt, amount}}, []string{"system"}, Diverged},
		"both are listed":                  {Case{Findings: []Finding{prompt, amount}}, []string{"system", "calls.*.args"}, Intended},
		"a path covers whole segments":     {Case{Findings: []Finding{amount}}, []string{"calls.ref"}, Diverged},
		"a longer path covers nothing":     {Case{Findings: []Finding{prompt}}, []string{"system.tone"}, Diverged},
		"a loss hides no divergence":       {Case{Findings: []Finding{prompt}, Withheld: &Loss{Step: 1}}, nil, Diverged},
		"a failure after a loss":           {Case{Withheld: &Loss{Step: 1}, Failure: "it threw"}, nil, Withheld},
		"a failure after a listed change":  {Case{Findings: []Finding{prompt}, Failure: "it threw"}, []string{"system"}, Aborted},
		"a failure after any other change": {Case{Findings: []Finding{prompt}, Failure: "it threw"}, nil, Diverged},
	} {
		c.replayed.Judge(c.intended)
		assert.Equal(t, c.want, c.replayed.Outcome, name)
	}
}

func TestTheRateIsOverComparableRecordings(t *testing.T) {
	cases := []Case{{Outcome: Withheld}, {Outcome: Withheld}, {Outcome: Aborted}, {Outcome: Intended}}
	gate := NewGate(Header{}, Definition{MaxDivergence: 0.25}, cases)
	assert.Equal(t, 0.5, gate.DivergenceRate)
	assert.False(t, gate.Passed)
	assert.False(t, NewGate(Header{}, Definition{MaxDivergence: 1}, cases[:2]).Passed)
	assert.False(t, NewGate(Header{}, Definition{MaxDivergence: 1}, cases[:3]).Passed, "no limit passes an agent that always aborts")
	assert.True(t, NewGate(Header{}, Definition{MaxDivergence: 1}, cases).Passed)
}
