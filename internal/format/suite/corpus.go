package suite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const shownLabels = 12

// Labelled is the number of a store's recordings that have one set of labels.
type Labelled struct {
	benchmark.Labels
	Recordings int
}

func (l Labelled) String() string {
	return cmp.Or(spellLabels(l.Labels), "no labels") + " (" + terminal.Count(l.Recordings, "recording") + ")"
}

// NoMatch explains a selector that takes none of a store's recordings.
type NoMatch struct {
	Problem string
	// Labels are the commonest that the store has, and More counts the rest.
	Labels []Labelled
	More   int
}

// Unmatched is nil if the suite has a recording among those that are stored.
func (d *Definition) Unmatched(stored []Labelled) *NoMatch {
	allows := func(wanted, found string) bool { return wanted == "" || wanted == found }
	isTaken := func(l Labelled) bool {
		return allows(d.Selector.Workflow, l.Workflow) && allows(d.Selector.Version, l.Version) && allows(d.Selector.Environment, l.Environment)
	}
	switch shown := min(len(stored), shownLabels); {
	case len(d.Recordings) > 0 || slices.ContainsFunc(stored, isTaken):
		return nil
	case shown == 0:
		return &NoMatch{Problem: "Nothing matches: the store has no recordings yet."}
	default:
		return &NoMatch{"Nothing matches: no recording has " + spellLabels(d.Selector) + ". The store has:", stored[:shown], len(stored) - shown}
	}
}

// Write prints nothing for a nil one.
func (n *NoMatch) Write(out *terminal.Table) {
	if n == nil {
		return
	}
	out.Line("%s", n.Problem)
	for _, labels := range n.Labels {
		out.Line("  %s", terminal.Shorten(labels.String()))
	}
	if n.More > 0 {
		out.Line("  and %d more", n.More)
	}
}

func spellLabels(l benchmark.Labels) string {
	var labels []string
	for _, label := range [][2]string{{"workflow", l.Workflow}, {"version", l.Version}, {"environment", l.Environment}} {
		if label[1] != "" {
			labels = append(labels, label[0]+" "+label[1])
		}
	}
	return strings.Join(labels, ", ")
}
