package gate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// summaryOf has a blocking case for each pattern, in which p, f and u stand for
// the verdicts of its repeats. The cases are c0, c1 and so on.
func summaryOf(patterns ...string) *grade.Summary {
	verdicts := map[rune]grade.Verdict{'p': grade.Passed, 'f': grade.Failed, 'u': grade.Unknown}
	s := &grade.Summary{Completed: true, Tiers: map[string]int{}}
	for i, pattern := range patterns {
		c := grade.CaseSummary{Case: benchmark.Case{ID: fmt.Sprint("c", i), Stratum: "all", Role: benchmark.Blocking, Weight: 1}}
		for repeat, letter := range pattern {
			c.Runs = append(c.Runs, grade.RunSummary{Repeat: repeat, Result: grade.Result{Verdict: verdicts[letter]}})
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

func TestTheGateOnOneCase(t *testing.T) {
	optional := func(pattern string) *grade.Summary {
		if pattern == "" {
			return nil
		}
		return summaryOf(pattern)
	}
	for _, test := range []struct {
		run, baseline, fresh string
		want                 grade.Verdict
	}{
		{"ppp", "", "", grade.Passed},
		{"ppf", "", "", grade.Failed},
		{"ppu", "", "", grade.Unknown},
		{"fu", "", "", grade.Failed},
		{"f", "ppp", "ffp", grade.Failed},
		{"f", "fff", "fff", grade.Failed},
		{"f", "ppu", "ffu", grade.Failed},
		{"f", "ppf", "", grade.Passed},
		{"f", "", "ppf", grade.Passed},
		{"f", "", "ppu", grade.Passed},
		{"f", "", "pfu", grade.Unknown},
		{"f", "", "p", grade.Unknown},
		{"fu", "", "ppp", grade.Unknown},
		{"u", "ppf", "", grade.Unknown},
	} {
		assert.Equal(t, test.want, rule(summaryOf(test.run), optional(test.baseline), optional(test.fresh), grade.Failed).Verdict, "%+v", test)
	}
}

func TestTheGateNamesItsCases(t *testing.T) {
	run, baseline := summaryOf("f", "f", "f", "u", "f", "p"), summaryOf("pp", "pp", "pf")
	run.Cases[4].Role = benchmark.Tracking
	assert.Equal(t, Ruling{
		Verdict: grade.Failed, Reason: "1 blocking case failed", Blocking: []string{"c0", "c1", "c3", "c5"},
		Mixed: []string{"c2"}, Failed: []string{"c0"}, Cleared: []string{"c1"}, Unknown: []string{"c3"},
	}, rule(run, baseline, summaryOf("fff", "ppp"), grade.Failed))
}

func TestAStoppedOrBypassedRunProvesNothing(t *testing.T) {
	stopped, bypassed := summaryOf("p"), summaryOf("ppp")
	stopped.Completed, bypassed.BypassedTools = false, []string{"refund"}
	assert.Equal(t, grade.Unknown, rule(stopped, nil, nil, grade.Failed).Verdict)
	assert.Equal(t, grade.Unknown, rule(bypassed, nil, nil, grade.Failed).Verdict)
	assert.Equal(t, grade.Unknown, rule(summaryOf("f"), nil, bypassed, grade.Failed).Verdict)
	assert.Equal(t, grade.Unknown, rule(summaryOf("f"), nil, summaryOf(), grade.Unknown).Verdict)
	assert.Equal(t, grade.Unknown, rule(summaryOf(), nil, nil, grade.Failed).Verdict)
}

// It prints the figures in docs/grading.md when run with -v.
func TestSimulatedGate(t *testing.T) {
	const cases, runs = 20, 10_000
	emptyRun := func(repeats int) *grade.Summary { return summaryOf(slices.Repeat([]string{"uuu"[:repeats]}, cases)...) }
	steady := slices.Repeat([]float64{0.98}, cases)
	broken := append([]float64{0}, steady[1:]...)
	for _, repeats := range []int{1, 3} {
		dice := rand.New(rand.NewPCG(1, 2))
		play := func(s *grade.Summary, passRates []float64) *grade.Summary {
			for i, c := range s.Cases {
				for repeat := range c.Runs {
					if c.Runs[repeat].Verdict = grade.Failed; dice.Float64() < passRates[i] {
						c.Runs[repeat].Verdict = grade.Passed
					}
				}
			}
			return s
		}
		run, baseline, fresh := emptyRun(repeats), emptyRun(3), emptyRun(ConfirmRepeats)
		var unconfirmed, red, caught, caughtOrNamed, named int
		for range runs {
			if len(rule(play(run, steady), nil, nil, grade.Failed).Failed) > 0 {
				unconfirmed++
			}
			if rule(run, nil, play(fresh, steady), grade.Failed).Verdict != grade.Passed {
				red++
			}
			if slices.Contains(rule(play(run, broken), nil, play(fresh, broken), grade.Failed).Failed, "c0") {
				caught++
			}
			gate := rule(run, play(baseline, steady), fresh, grade.Failed)
			if slices.Contains(gate.Mixed, "c0") {
				named++
			}
			if slices.Contains(append(gate.Failed, gate.Mixed...), "c0") {
				caughtOrNamed++
			}
		}
		t.Logf("%d repeats, of %d runs: %d red unconfirmed, %d red confirmed, %d caught, %d mixed on the baseline",
			repeats, runs, unconfirmed, red, caught, named)
		assert.LessOrEqual(t, red, runs/100)
		assert.Equal(t, runs, caught)
		assert.Equal(t, runs, caughtOrNamed)
	}
}
