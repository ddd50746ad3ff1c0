package grade

import (
	"cmp"
	"slices"
)

// Deltas is how a run stands to its baseline, over the cases that both graded.
type Deltas struct {
	// Overall has no stratum, and no cases if none could be paired.
	Overall Delta   `json:"overall"`
	Strata  []Delta `json:"strata"`
	// LeftOut are the cases whose text is in the harness of either run.
	LeftOut []string `json:"leftOut"`
	// Unpaired counts the other cases that either run lacks or could not grade.
	Unpaired int `json:"unpaired"`
	// ChecksChanged means that the baseline was graded by other rules.
	ChecksChanged bool `json:"checksChanged"`
}

// Reading says on which side of zero an interval lies.
type Reading string

// The readings of an interval.
const (
	Better       Reading = "better"
	Worse        Reading = "worse"
	Inconclusive Reading = "inconclusive"
)

// Delta is a change in pass rate, from -1 to 1, with its 95% interval.
type Delta struct {
	Stratum string `json:"stratum,omitzero"`
	Cases   int    `json:"cases"`
	// Conversations is the number of independent units behind the interval.
	Conversations int     `json:"conversations"`
	Delta         float64 `json:"delta"`
	Low           float64 `json:"low"`
	High          float64 `json:"high"`
	Reading       Reading `json:"reading"`
	// Improved and Regressed are the cases whose pass rate moved.
	Improved  []string `json:"improved"`
	Regressed []string `json:"regressed"`
	// Tokens and LatencyMs are absent if no case shows them in both runs.
	Tokens    *Cost `json:"tokens,omitzero"`
	LatencyMs *Cost `json:"latencyMs,omitzero"`
}

// Cost is the weighted mean for one case run, over the cases that show it twice.
type Cost struct {
	Cases  int     `json:"cases"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

type pair struct{ before, after *CaseSummary }

// Compare pairs a run with its baseline by case. Strata come sorted by name.
func Compare(run, baseline *Summary) Deltas {
	deltas := Deltas{ChecksChanged: baseline != nil && (run.ChecksDigest != baseline.ChecksDigest || run.GraderVersion != baseline.GraderVersion)}
	before := baseline.ByID()
	var all []pair
	strata := map[string][]pair{}
	for i := range run.Cases {
		switch p := (pair{before[run.Cases[i].ID], &run.Cases[i]}); {
		case len(p.after.TextInHarness) > 0 || (p.before != nil && len(p.before.TextInHarness) > 0):
			deltas.LeftOut = append(deltas.LeftOut, p.after.ID)
		case !p.before.isGraded() || !p.after.isGraded():
			deltas.Unpaired++
		case p.after.Weight > 0:
			all, strata[p.after.Stratum] = append(all, p), append(strata[p.after.Stratum], p)
		}
	}
	deltas.Overall = deltaOf("", all)
	for _, stratum := range sortedKeys(strata) {
		deltas.Strata = append(deltas.Strata, deltaOf(stratum, strata[stratum]))
	}
	return deltas
}

func deltaOf(stratum string, pairs []pair) Delta {
	delta := Delta{Stratum: stratum, Cases: len(pairs), Low: -1, High: 1, Reading: Inconclusive}
	if len(pairs) == 0 {
		return delta
	}
	for _, p := range pairs {
		if difference := p.difference(); difference > 0 {
			delta.Improved = append(delta.Improved, p.after.ID)
		} else if difference < 0 {
			delta.Regressed = append(delta.Regressed, p.after.ID)
		}
	}
	units := cluster(pairs)
	delta.Conversations = len(units)
	switch delta.Delta, delta.Low, delta.High = estimate(units); {
	case delta.Low > 0:
		delta.Reading = Better
	case delta.High < 0:
		delta.Reading = Worse
	}
	delta.Tokens = costOf(pairs, func(run RunSummary) *int { return run.Tokens })
	delta.LatencyMs = costOf(pairs, func(run RunSummary) *int { return run.LatencyMs })
	return delta
}

// cluster averages the cases of one conversation, and their weights, into one unit.
func cluster(pairs []pair) []unit {
	type conversation struct{ cases, weight, weighted float64 }
	places := make(map[string]int, len(pairs))
	conversations := make([]conversation, 0, len(pairs))
	for _, p := range pairs {
		key := cmp.Or(p.after.Conversation, p.after.ID)
		at, seen := places[key]
		if !seen {
			at, places[key] = len(conversations), len(conversations)
			conversations = append(conversations, conversation{})
		}
		c := &conversations[at]
		c.cases, c.weight, c.weighted = c.cases+1, c.weight+p.after.Weight, c.weighted+p.after.Weight*p.difference()
	}
	units := make([]unit, len(conversations))
	for i, c := range conversations {
		units[i] = unit{difference: c.weighted / c.weight, weight: c.weight / c.cases}
	}
	return units
}

func (p pair) difference() float64 { return p.after.passRate() - p.before.passRate() }

func (c *CaseSummary) isGraded() bool {
	return c != nil && slices.ContainsFunc(c.Runs, func(run RunSummary) bool { return run.Verdict != Unknown })
}

func (c *CaseSummary) passRate() float64 {
	counts := c.Counts()
	return float64(counts.Passed) / float64(counts.Passed+counts.Failed)
}

func costOf(pairs []pair, measure func(RunSummary) *int) *Cost {
	var cost Cost
	var weight float64
	for _, p := range pairs {
		before, knownBefore := p.before.mean(measure)
		after, knownAfter := p.after.mean(measure)
		if knownBefore && knownAfter {
			cost = Cost{cost.Cases + 1, cost.Before + p.after.Weight*before, cost.After + p.after.Weight*after}
			weight += p.after.Weight
		}
	}
	if cost.Cases == 0 {
		return nil
	}
	return &Cost{cost.Cases, cost.Before / weight, cost.After / weight}
}

func (c *CaseSummary) mean(measure func(RunSummary) *int) (mean float64, known bool) {
	var sum, count float64
	for _, run := range c.Runs {
		if value := measure(run); value != nil && run.Verdict != Unknown {
			sum, count = sum+float64(*value), count+1
		}
	}
	return sum / max(count, 1), count > 0
}
