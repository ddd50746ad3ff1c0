package suite

import (
	"fmt"
	"slices"
	"strings"
)

// Gate is the result of running a suite.
type Gate struct {
	Header
	// Entry, Intended and MaxDivergence are the recipe as it ran.
	Entry         string   `json:"entry,omitzero"`
	Intended      []string `json:"intended"`
	MaxDivergence float64  `json:"maxDivergence"`
	// Clean is true only if every recording was.
	Clean    bool            `json:"clean"`
	Outcomes map[Outcome]int `json:"outcomes"`
	// Comparable counts the recordings that were not withheld, and DivergenceRate
	// is the share of them that diverged or aborted.
	Comparable     int     `json:"comparable"`
	DivergenceRate float64 `json:"divergenceRate"`
	Cases          []Case  `json:"cases"`
	Caveat         string  `json:"caveat"`
}

// NewGate gives the verdict on cases that have been judged.
func NewGate(header Header, recipe Definition, cases []Case) *Gate {
	g := &Gate{
		Header: header, Entry: recipe.Entry, Intended: recipe.Intended, MaxDivergence: recipe.MaxDivergence,
		Outcomes: countOutcomes(cases), Cases: cases, Caveat: Caveat,
	}
	g.Suite = recipe.Name
	if g.Comparable = len(cases) - g.Outcomes[Withheld]; g.Comparable > 0 {
		g.DivergenceRate = float64(g.Outcomes[Diverged]+g.Outcomes[Aborted]) / float64(g.Comparable)
		g.Passed = g.DivergenceRate <= g.MaxDivergence && g.Outcomes[Aborted] < g.Comparable
		g.Clean = g.Outcomes[Clean] == len(cases)
	}
	g.Summary = describeCounts(Outcomes, g.Outcomes)
	return g
}

// Sides implements Result.
func (g *Gate) Sides() [][]*Case {
	cases := make([]*Case, len(g.Cases))
	for i := range g.Cases {
		cases[i] = &g.Cases[i]
	}
	return [][]*Case{cases}
}

// FirstDiverged returns the first case that diverged, or nil.
func (g *Gate) FirstDiverged() *Case {
	if i := slices.IndexFunc(g.Cases, func(c Case) bool { return c.Outcome == Diverged }); i >= 0 {
		return &g.Cases[i]
	}
	return nil
}

// Verdict says in a sentence why the gate passed or failed.
func (g *Gate) Verdict() string {
	limit := "over"
	switch {
	case len(g.Cases) == 0:
		return "no recording has the suite's labels, so nothing was proved"
	case g.Comparable == 0:
		return "nothing is comparable, so nothing was proved"
	case g.Passed:
		limit = "within"
	case g.DivergenceRate <= g.MaxDivergence:
		return "every comparable recording aborted, so nothing was proved"
	}
	return fmt.Sprintf("%d of %d comparable diverged or aborted (%.4g%%), %s the limit of %.4g%%",
		g.Outcomes[Diverged]+g.Outcomes[Aborted], g.Comparable, 100*g.DivergenceRate, limit, 100*g.MaxDivergence)
}

func countOutcomes(cases []Case) map[Outcome]int {
	counts := zeroCounts(Outcomes)
	for _, c := range cases {
		counts[c.Outcome]++
	}
	return counts
}

func zeroCounts[Key comparable](keys []Key) map[Key]int {
	counts := make(map[Key]int, len(keys))
	for _, key := range keys {
		counts[key] = 0
	}
	return counts
}

func describeCounts[Key ~string](keys []Key, counts map[Key]int) string {
	var parts []string
	for _, key := range keys {
		if counts[key] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
		}
	}
	if len(parts) == 0 {
		return "no recordings"
	}
	return strings.Join(parts, ", ")
}
