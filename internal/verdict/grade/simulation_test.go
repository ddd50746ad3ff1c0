package grade

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

// These tests print the figures in docs/grading.md when run with -v.

type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(1, 2))} }

// play runs the cases of a summary again, each passing at its own rate.
func (d dice) play(s *Summary, passRates []float64) {
	for i, c := range s.Cases {
		for repeat := range c.Runs {
			if c.Runs[repeat].Verdict = Failed; d.Float64() < passRates[i] {
				c.Runs[repeat].Verdict = Passed
			}
		}
	}
}

func emptyRun(cases, repeats int) *Summary {
	return summaryOf(times(cases, "uuuuu"[:repeats])...)
}

// scenario draws the pass rates of a conversation's cases, before and after a change.
type scenario struct {
	name  string
	truth float64
	draw  func(d dice) (before, after float64)
	// weighted draws weights from 1 to 10; turns is the cases in a conversation.
	weighted bool
	turns    int
}

func breaking(share, rate float64) func(dice) (float64, float64) {
	return func(d dice) (float64, float64) {
		if d.Float64() < share {
			return rate, 0
		}
		return rate, rate
	}
}

var scenarios = []scenario{
	{"steady", 0, breaking(0, 0.98), false, 1},
	{"coin flips", 0, breaking(0, 0.5), false, 1},
	{"5% break", -0.05 * 0.98, breaking(0.05, 0.98), false, 1},
	{"30% break", -0.3 * 0.98, breaking(0.3, 0.98), false, 1},
	{"all slip", -0.2, func(dice) (float64, float64) { return 0.9, 0.7 }, false, 1},
	{"30% break, weighted", -0.3 * 0.98, breaking(0.3, 0.98), true, 1},
	{"30% break, by conversation", -0.3 * 0.98, breaking(0.3, 0.98), false, 5},
}

// coverage is how often the interval holds the truth, and how often it reads worse.
func (s scenario) coverage(cases, repeats, draws int) (covered, worse float64) {
	d := newDice()
	run, baseline := emptyRun(cases, repeats), emptyRun(cases, repeats)
	before, after := make([]float64, cases), make([]float64, cases)
	for i := range run.Cases {
		run.Cases[i].Conversation = fmt.Sprint(i / s.turns)
	}
	pairs := make([]pair, cases)
	for i := range pairs {
		pairs[i] = pair{&baseline.Cases[i], &run.Cases[i]}
	}
	for range draws {
		for i := range cases {
			if first := i - i%s.turns; i == first {
				before[i], after[i] = s.draw(d)
			} else {
				before[i], after[i] = before[first], after[first]
			}
			if s.weighted {
				run.Cases[i].Weight = float64(1 + d.IntN(10))
			}
		}
		d.play(baseline, before)
		d.play(run, after)
		_, low, high := estimate(cluster(pairs))
		if low <= s.truth && s.truth <= high {
			covered++
		}
		if high < 0 {
			worse++
		}
	}
	return covered / float64(draws), worse / float64(draws)
}

func TestSimulatedIntervals(t *testing.T) {
	const draws = 4000
	for _, cases := range []int{5, 10, 20, 50, 100, 200} {
		lowest, lowestIn, falseAlarms := 1.0, "", 0.0
		for _, s := range scenarios {
			for _, repeats := range []int{1, 3} {
				covered, worse := s.coverage(cases, repeats, draws)
				if covered < lowest {
					lowest, lowestIn = covered, s.name
				}
				if s.truth == 0 {
					falseAlarms = max(falseAlarms, worse)
				}
			}
		}
		_, power := scenarios[3].coverage(cases, 3, draws)
		t.Logf("%3d cases: coverage %.1f%% (%s), false worse %.1f%%, power %.0f%%", cases, 100*lowest, lowestIn, 100*falseAlarms, 100*power)
		assert.GreaterOrEqual(t, lowest, 0.94, "%d cases, %s", cases, lowestIn)
	}
}
