package suite

import (
	"cmp"
	"slices"
)

// Group is one kind of finding about one subject, over all the recordings that have it.
type Group struct {
	Kind       Kind
	Path       string
	Recordings int
	// Intended and Conditional hold if they do for each of the findings.
	Intended, Conditional bool
	// Variants are the different edits, the commonest first. Unkept counts the recordings whose diff is not there.
	Variants []Variant
	Unkept   int
}

// Variant is one edit, as one of the recordings that have it shows it.
type Variant struct {
	Diff
	Example    string
	Recordings int
}

type subject struct {
	kind Kind
	path string
}

// Groups gathers the findings of cases: first the proven ones, and last the intended.
func Groups(cases []*Case) []*Group {
	var groups []*Group
	bySubject, byEdit := map[subject]*Group{}, map[string]int{}
	for _, c := range cases {
		counted := map[subject]bool{}
		for _, finding := range c.Findings {
			key := subject{finding.Kind, finding.Subject()}
			g := bySubject[key]
			if g == nil {
				g = &Group{Kind: key.kind, Path: key.path, Intended: true, Conditional: true}
				groups, bySubject[key] = append(groups, g), g
			}
			g.Intended, g.Conditional = g.Intended && finding.Intended, g.Conditional && finding.Conditional
			if !counted[key] {
				counted[key] = true
				g.add(c, byEdit)
			}
		}
	}
	for _, g := range groups {
		slices.SortStableFunc(g.Variants, func(a, b Variant) int { return cmp.Compare(b.Recordings, a.Recordings) })
	}
	slices.SortStableFunc(groups, func(a, b *Group) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), cmp.Compare(b.Recordings, a.Recordings))
	})
	return groups
}

// add takes a recording in. byEdit has each edit's place among its group's variants.
func (g *Group) add(c *Case, byEdit map[string]int) {
	g.Recordings++
	isKept := g.Path == PathModelCalls || g.Path == PathApprovals // which have no text
	for _, d := range c.Diffs {
		if d.Kind != g.Kind || d.Path != g.Path {
			continue
		}
		at, isKnown := byEdit[d.Edit]
		if isKept = true; !isKnown {
			at, byEdit[d.Edit], g.Variants = len(g.Variants), len(g.Variants), append(g.Variants, Variant{})
		}
		variant := &g.Variants[at]
		if variant.Recordings++; !isKnown || (d.IsWhole() && !variant.IsWhole()) {
			variant.Diff, variant.Example = d, c.Recording
		}
	}
	if !isKept {
		g.Unkept++
	}
}

func (g *Group) rank() int {
	switch {
	case g.Intended:
		return 2
	case g.Conditional:
		return 1
	}
	return 0
}

// Only keeps the cases of one recording, or all of them if its id is empty.
func Only(recording string, cases []*Case) []*Case {
	return slices.DeleteFunc(slices.Clone(cases), func(c *Case) bool { return recording != "" && c.Recording != recording })
}
