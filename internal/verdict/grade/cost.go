package grade

import (
	"fmt"
	"math"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// measure is what a cost limit counts.
type measure struct {
	key, words string
	limit      func(*benchmark.CostLimit) *float64
	spent      func(RunSummary) *int
}

var measures = []measure{
	{"tokens", "tokens", func(l *benchmark.CostLimit) *float64 { return l.Tokens }, func(r RunSummary) *int { return r.Tokens }},
	{"modelCalls", "model calls", func(l *benchmark.CostLimit) *float64 { return l.ModelCalls }, func(r RunSummary) *int { return r.ModelCalls }},
}

// Costs holds the run to each of its cost limits. Every outcome has a detail, and one
// with nothing to compare with is unknown and advisory. The baseline may be nil.
func (s *Summary) Costs(baseline *Summary) (outcomes []Outcome) {
	before := baseline.ByID()
	for _, check := range s.CostLimits {
		for _, m := range measures {
			limit := m.limit(check.CostLimit)
			if limit == nil {
				continue
			}
			spent := m.read(s.Cases, before, check)
			found, blocks := spent.against(*limit, m.words, baseline != nil)
			outcome := found.as(Own, check.Name, "cost:"+check.Name+":"+m.key)
			outcome.Advisory = check.IsAdvisory() || !blocks
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes
}

// spending is one measure of the cases that a limit selects.
type spending struct {
	pairs []costPair
	// unseen counts the cases whose spans should show their cost, and do not.
	unseen int
}

// costPair is what each graded repeat of a case spent.
type costPair struct{ before, after []float64 }

func (m measure) read(cases []CaseSummary, baseline map[string]*CaseSummary, check benchmark.UserCheck) (spent spending) {
	graded, shown := 0, 0
	for i, c := range cases {
		if !check.Selects(c.Case) || !c.isGraded() {
			continue
		}
		before, _ := m.of(baseline[c.ID])
		after, isPartial := m.of(&cases[i])
		// A case may need no model, but then it needed none on the baseline.
		if isPartial || (len(after) == 0 && len(before) > 0) {
			spent.unseen++
		}
		if len(after) > 0 && len(before) > 0 {
			spent.pairs = append(spent.pairs, costPair{before, after})
		}
		graded, shown = graded+1, shown+len(after)
	}
	if shown == 0 {
		spent.unseen = graded
	}
	return spent
}

// of also reports a repeat that called a model, and does not show what that cost.
func (m measure) of(c *CaseSummary) (values []float64, isPartial bool) {
	if c == nil {
		return nil, false
	}
	for _, run := range c.Runs {
		switch value := m.spent(run); {
		case run.Verdict == Unknown:
		case value != nil && *value > 0:
			values = append(values, float64(*value))
		case run.ModelCalls != nil:
			isPartial = true
		}
	}
	return values, isPartial
}

func (s spending) against(limit float64, words string, hasBaseline bool) (_ finding, blocks bool) {
	var before, after float64
	for _, p := range s.pairs {
		before, after = before+mean(p.before), after+mean(p.after)
	}
	// Rounded up, so that a limit of the figure shown lets the run through.
	const rounding = 1e-9
	ratio := after / before
	said := fmt.Sprintf("%.2f times the baseline's %s on %s", math.Ceil(ratio*100-rounding)/100, words, terminal.Count(len(s.pairs), "case"))
	isOver := ratio > limit+rounding
	switch {
	case isOver && roseBeyondNoise(s.pairs):
		return fail("%s, over the limit of %v", said, limit), true
	case s.unseen > 0:
		return unknown("the agent's spans do not show the %s of %s", words, terminal.Count(s.unseen, "case")), true
	case !hasBaseline:
		return unknown("%s were not compared, since there is no baseline", words), false
	case len(s.pairs) == 0:
		return unknown("%s were not compared, since the baseline has no count for a case that it selects", words), false
	case isOver:
		return unknown("%s, over the limit of %v, but too few case runs show it to rule out chance", said, limit), false
	}
	return finding{detail: fmt.Sprintf("%s, within the limit of %v", said, limit)}, true
}

const (
	standardErrors = 3
	// Of the cases that ran once, one in so many may have been a stray long turn.
	strayEvery = 8
)

// roseBeyondNoise works on logarithms, since a case's cost varies in proportion to its size.
func roseBeyondNoise(pairs []costPair) bool {
	var rises, single []float64
	var squares, freedom, weight float64
	for _, p := range pairs {
		before, after := logs(p.before), logs(p.after)
		squares, freedom = squares+scatter(before)+scatter(after), freedom+float64(len(before)+len(after)-2)
		weight += 1/float64(len(before)) + 1/float64(len(after))
		if rises = append(rises, mean(after)-mean(before)); len(after) == 1 {
			single = append(single, rises[len(rises)-1])
		}
	}
	// With no repeats on either side, only the cases' disagreement shows the noise.
	if freedom == 0 {
		squares, freedom = scatter(rises)/2, max(float64(len(rises)-1), 1)
	}
	rise := sum(rises)
	if len(rises) > 1 {
		slices.Sort(single)
		rise -= max(sum(single[len(single)-(len(single)+strayEvery-1)/strayEvery:]), 0)
	}
	const rounding = 1e-9
	return rise > standardErrors*math.Sqrt(squares/freedom*weight)+rounding
}

func logs(values []float64) (logged []float64) {
	for _, value := range values {
		logged = append(logged, math.Log(value))
	}
	return logged
}

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}

func mean(values []float64) float64 { return sum(values) / float64(len(values)) }

// scatter is the sum of squares about the mean.
func scatter(values []float64) (squares float64) {
	center := mean(values)
	for _, value := range values {
		squares += (value - center) * (value - center)
	}
	return squares
}
