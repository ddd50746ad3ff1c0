package grade

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func times(n int, pattern string) []string { return slices.Repeat([]string{pattern}, n) }

func TestTheIntervalsKnownValues(t *testing.T) {
	for _, test := range []struct {
		before, after    []string
		delta, low, high float64
		reading          Reading
	}{
		{times(10, "p"), times(10, "p"), 0, -0.2310, 0.2310, Inconclusive},
		{times(20, "p"), append(times(6, "f"), times(14, "p")...), -0.3, -0.4975, -0.0480, Worse},
		{append(times(6, "f"), times(14, "p")...), times(20, "p"), 0.3, 0.0480, 0.4975, Better},
		{append(times(4, "ppp"), "ppf"), []string{"fff", "ffp", "fpp", "ppp", "ppp"}, -1.0 / 3, -0.7444, 0.2682, Inconclusive},
	} {
		got := Compare(summaryOf(test.after...), summaryOf(test.before...)).Overall
		assert.InDeltaSlice(t, []float64{test.delta, test.low, test.high}, []float64{got.Delta, got.Low, got.High}, 0.00005)
		assert.Equal(t, test.reading, got.Reading)
	}
}

func TestTheCasesOfOneConversationAreOneUnit(t *testing.T) {
	run := summaryOf(append(times(9, "f"), "p")...)
	for i := range 9 {
		run.Cases[i].Conversation = "long"
	}
	got := Compare(run, summaryOf(times(10, "p")...)).Overall
	want := Compare(summaryOf("f", "p"), summaryOf("p", "p")).Overall
	assert.Equal(t, []int{10, 2}, []int{got.Cases, got.Conversations})
	assert.InDeltaSlice(t, []float64{want.Delta, want.Low, want.High}, []float64{got.Delta, got.Low, got.High}, 1e-12)
}

func TestWeightsMoveTheDeltaAndTheirScaleDoesNot(t *testing.T) {
	weighted := func(scale float64) Delta {
		run := summaryOf("f", "p")
		run.Cases[0].Weight, run.Cases[1].Weight = 3*scale, scale
		return Compare(run, summaryOf("p", "p")).Overall
	}
	assert.InDelta(t, -0.75, weighted(1).Delta, 1e-12)
	for _, scale := range []float64{1000, 1e-200, 1e200} {
		assert.InDelta(t, weighted(1).High, weighted(scale).High, 1e-12)
	}
}

func TestWhatLeavesTheDelta(t *testing.T) {
	run, baseline := summaryOf("p", "p", "u", "fu", "p", "p"), summaryOf("f", "f", "p", "p", "f")
	run.Cases[0].TextInHarness, baseline.Cases[1].TextInHarness = []string{"prompt.txt"}, []string{"prompt.txt"}
	run.Cases[3].Stratum = "refunds"
	deltas := Compare(run, baseline)
	assert.Equal(t, []string{"c0", "c1"}, deltas.LeftOut)
	assert.Equal(t, 2, deltas.Unpaired)
	assert.Equal(t, [][]string{{"c4"}, {"c3"}}, [][]string{deltas.Overall.Improved, deltas.Overall.Regressed})
	assert.Equal(t, []any{"all", 1.0, "refunds", -1.0}, []any{deltas.Strata[0].Stratum, deltas.Strata[0].Delta, deltas.Strata[1].Stratum, deltas.Strata[1].Delta})
	assert.Zero(t, Compare(run, nil).Overall.Cases)
}

func TestCostsArePairedByCase(t *testing.T) {
	run, baseline := summaryOf("pp", "p"), summaryOf("p", "p")
	run.Cases[0].Runs[0].Tokens, run.Cases[0].Runs[1].Tokens, baseline.Cases[0].Runs[0].Tokens = new(110), new(130), new(100)
	run.Cases[1].Runs[0].Tokens = new(5000)
	delta := Compare(run, baseline).Overall
	assert.Equal(t, &Cost{Cases: 1, Before: 100, After: 120}, delta.Tokens)
	assert.Nil(t, delta.LatencyMs)
}
