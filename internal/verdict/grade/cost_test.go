package grade

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Stand-ins for a count of tokens.
const (
	noModel = -1
	noUsage = -2
)

// spent has a case for each list of tokens, with a repeat for each of those.
func spent(cases ...[]int) *Summary {
	var patterns []string
	for _, repeats := range cases {
		patterns = append(patterns, strings.Repeat("p", len(repeats)))
	}
	s := summaryOf(patterns...)
	for i, repeats := range cases {
		for repeat, tokens := range repeats {
			if run := &s.Cases[i].Runs[repeat]; tokens != noModel {
				if run.ModelCalls = new(1); tokens != noUsage {
					run.Tokens = &tokens
				}
			}
		}
	}
	return s
}

func TestACostLimit(t *testing.T) {
	type each = []int
	steady := spent(each{100, 100, 100}, each{400, 400, 400}, each{noModel})
	for _, c := range []struct {
		name          string
		baseline, run *Summary
		members, want string
	}{
		{"at the limit", steady, spent(each{120}, each{480}, each{noModel}), "", "passed: 1.20 times the baseline's tokens on 2 cases, within the limit of 1.2"},
		{"over it", steady, spent(each{120}, each{481}), "", "failed: 1.21 times the baseline's tokens on 2 cases, over the limit of 1.2"},
		{"over it with no repeats", spent(each{100}, each{400}), spent(each{200}, each{790}), "", "failed: 1.98 times"},
		{"one case in every repeat", steady, spent(each{900, 900}, each{400, 400}), "", "failed: 2.60 times"},
		{"one long turn", steady, spent(each{900}, each{400}), "", "advisory unknown: 2.60 times"},
		{"one long repeat", steady, spent(each{100, 900, 100}, each{400, 400, 400}), "", "advisory unknown: 1.54 times"},
		{"a new case", steady, spent(each{100}, each{400}, each{noModel}, each{9000}), "", "passed: 1.00 times"},
		{"not blocking", steady, spent(each{200}, each{800}), `, "blocking": false`, "advisory failed: 2.00 times"},
		{"other cases", steady, spent(each{200}, each{800}), `, "strata": ["other"]`, "advisory unknown: tokens were not compared"},
		{"no baseline", nil, steady, "", "advisory unknown: tokens were not compared, since there is no baseline"},
		{"no spans", nil, spent(each{noModel}), "", "unknown: the agent's spans do not show the tokens of 1 case"},
		{"lost spans", steady, spent(each{100}, each{noModel}), "", "unknown: the agent's spans do not show the tokens of 1 case"},
		{"no usage in a repeat", steady, spent(each{100, noUsage}, each{400, 400}), "", "unknown: the agent's spans do not show the tokens of 1 case"},
	} {
		run := *c.run
		run.CostLimits = newTestGrader(t, `, "checks": [{"name": "cost", "costLimit": {"tokens": 1.2}`+c.members+`}]`).costLimits
		outcomes := run.Costs(c.baseline)
		require.Len(t, outcomes, 1, c.name)
		got := fmt.Sprintf("%s: %s", outcomes[0].Verdict, outcomes[0].Detail)
		if outcomes[0].Advisory {
			got = "advisory " + got
		}
		assert.True(t, strings.HasPrefix(got, c.want), "%s: %s", c.name, got)
	}
}

// TestSimulatedCostLimit gives the figures of docs/checks.md.
func TestSimulatedCostLimit(t *testing.T) {
	const draws = 1000
	random := rand.New(rand.NewPCG(1, 2))
	limits := newTestGrader(t, `, "checks": [{"name": "cost", "costLimit": {"tokens": 1.2}}]`).costLimits
	redRate := func(cases, repeats int, factor float64) (rate float64) {
		for range draws {
			var before, after [][]int
			for range cases {
				size := 2000 * math.Exp(0.5*random.NormFloat64())
				draw := func(repeats int, size float64) (tokens []int) {
					for range repeats {
						cost := size * math.Exp(0.15*random.NormFloat64())
						if random.Float64() < 0.02 {
							cost *= 5
						}
						tokens = append(tokens, int(cost))
					}
					return tokens
				}
				before, after = append(before, draw(3, size)), append(after, draw(repeats, size*factor))
			}
			run := spent(after...)
			if run.CostLimits = limits; run.Costs(spent(before...))[0].Verdict == Failed {
				rate += 100.0 / draws
			}
		}
		return rate
	}
	manual, err := os.ReadFile("../../../docs/checks.md")
	require.NoError(t, err)
	for _, cases := range []int{3, 10, 30} {
		for _, repeats := range []int{1, 3} {
			row := fmt.Sprintf("| %d | %d | %.1f%% | %.0f%% | %.0f%% |", cases, repeats, redRate(cases, repeats, 1), redRate(cases, repeats, 1.5), redRate(cases, repeats, 2))
			assert.True(t, strings.Contains(string(manual), row), "the manual lacks %s", row)
		}
	}
}
