package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
)

// Change is how a recording's outcome moved from one entry to another.
type Change string

// The changes.
const (
	Regressed Change = "regressed" // it counts against the gate under B only
	Fixed     Change = "fixed"     // it counts against the gate under A only
	Changed   Change = "changed"   // another outcome, on the same side of the gate
	Unchanged Change = "unchanged"
)

var changes = []Change{Regressed, Fixed, Changed, Unchanged}

func changeOf(a, b Outcome) Change {
	switch {
	case a == b:
		return Unchanged
	case a.Fails() == b.Fails():
		return Changed
	case b.Fails():
		return Regressed
	}
	return Fixed
}

// Comparison is the result of running two entries on one corpus, or sets two past
// gates side by side. It has passed if nothing regressed, and B replayed some recording
// to its end: two entries that always fail are no different, and that proves nothing.
type Comparison struct {
	Header
	A       Side           `json:"a"`
	B       Side           `json:"b"`
	Changes map[Change]int `json:"changes"`
	Cases   []Pair         `json:"cases"`
	// Mismatch says why two gates cannot stand for each other, and fails the comparison.
	Mismatch string `json:"mismatch,omitzero"`
	Caveat   string `json:"caveat"`
}

// Side is one of the two entries or gates.
type Side struct {
	Label    string          `json:"label"`
	Entry    string          `json:"entry,omitzero"`
	Outcomes map[Outcome]int `json:"outcomes"`
	// Gate is the id of a past gate, and Unpaired has its cases that the other lacks.
	Gate     string `json:"gate,omitzero"`
	Unpaired []Case `json:"unpaired,omitempty"`
}

// Pair is one recording under both entries.
type Pair struct {
	Recording string `json:"recording"`
	Change    Change `json:"change"`
	A         Case   `json:"a"`
	B         Case   `json:"b"`
}

// NewComparison pairs two replays of the same recordings, in the same order.
func NewComparison(header Header, a, b Side, underA, underB []Case) *Comparison {
	a.Outcomes, b.Outcomes = countOutcomes(underA), countOutcomes(underB)
	c := &Comparison{Header: header, A: a, B: b, Changes: zeroCounts(changes), Caveat: Caveat}
	for i, before := range underA {
		change := changeOf(before.Outcome, underB[i].Outcome)
		c.Changes[change]++
		c.Cases = append(c.Cases, Pair{Recording: underB[i].Recording, Change: change, A: before, B: underB[i]})
	}
	c.Passed = c.Changes[Regressed] == 0 && b.Outcomes[Clean]+b.Outcomes[Intended] > 0
	c.Summary = a.Label + " against " + b.Label + ": " + describeCounts(changes, c.Changes)
	return c
}

// CompareGates pairs the recordings that two past gates share, and one that was erased
// with its successor. Nothing is replayed, and the result has no id.
func CompareGates(a, b *Gate, successors map[string]string) *Comparison {
	sideA, sideB := Side{Label: "A", Entry: a.Entry, Gate: a.ID}, Side{Label: "B", Entry: b.Entry, Gate: b.ID}
	heirOf := func(c Case) string { return cmp.Or(successors[c.Recording], c.Recording) }
	waiting, paired := map[string][]Case{}, map[string]bool{}
	for _, c := range b.Cases {
		waiting[heirOf(c)] = append(waiting[heirOf(c)], c)
	}
	var underA, underB []Case
	for _, c := range a.Cases {
		if others := waiting[heirOf(c)]; len(others) > 0 {
			underA, underB = append(underA, c), append(underB, others[0])
			waiting[heirOf(c)], paired[others[0].Recording] = others[1:], true
		} else {
			sideA.Unpaired = append(sideA.Unpaired, c)
		}
	}
	for _, c := range b.Cases {
		if !paired[c.Recording] {
			sideB.Unpaired = append(sideB.Unpaired, c)
		}
	}
	header := Header{FormatVersion: FormatVersion, Kind: KindComparison, Suite: b.Suite, Revision: b.Revision, WorkerFlags: b.WorkerFlags, StartedAt: b.StartedAt}
	c := NewComparison(header, sideA, sideB, underA, underB)
	if c.Mismatch = mismatch(a, b, len(underA)); c.Mismatch != "" {
		c.Passed = false
	}
	return c
}

// mismatch allows for another entry, which is what a comparison is for, and for another limit, which moves no outcome.
func mismatch(a, b *Gate, shared int) string {
	var reasons []string
	switch {
	case a.ID == b.ID:
		reasons = append(reasons, "are one and the same")
	case a.Suite != b.Suite:
		reasons = append(reasons, fmt.Sprintf("are of different suites (%s and %s)", a.Suite, b.Suite))
	case a.Revision != b.Revision:
		reasons = append(reasons, "ran different definitions of the suite")
	case !sameSet(a.Intended, b.Intended):
		list := func(g *Gate) string { return cmp.Or(strings.Join(g.Intended, ", "), "nothing") }
		reasons = append(reasons, fmt.Sprintf("intended different changes (A: %s; B: %s)", list(a), list(b)))
	}
	if shared == 0 {
		reasons = append(reasons, "have no recording in common")
	}
	if len(reasons) == 0 {
		return ""
	}
	return "the two gates " + strings.Join(reasons, ", and ")
}

// Sides implements Result.
func (c *Comparison) Sides() [][]*Case {
	sides := make([][]*Case, 2)
	for i := range c.Cases {
		sides[0], sides[1] = append(sides[0], &c.Cases[i].A), append(sides[1], &c.Cases[i].B)
	}
	for side, unpaired := range [][]Case{c.A.Unpaired, c.B.Unpaired} {
		for i := range unpaired {
			sides[side] = append(sides[side], &unpaired[i])
		}
	}
	return sides
}

// Verdict says in a sentence why the comparison passed or failed.
func (c *Comparison) Verdict() string {
	switch {
	case c.Mismatch != "":
		return c.Mismatch + ", so nothing was proved"
	case c.Passed:
		return "nothing regressed under " + c.B.Label
	case c.Changes[Regressed] > 0:
		return terminal.Count(c.Changes[Regressed], "recording") + " regressed under " + c.B.Label
	}
	return "no recording is clean or intended under " + c.B.Label + ", so nothing was proved"
}

// HasMoved reports whether the outcome or the findings are not the same on both sides.
func (p Pair) HasMoved() bool { return p.Change != Unchanged || p.HasOtherFindings() }

// HasOtherFindings reports whether a recording came to the same outcome in another way.
func (p Pair) HasOtherFindings() bool {
	sameEdit := func(a, b Diff) bool { return a.Edit == b.Edit }
	bothKept := len(p.A.Diffs) > 0 && len(p.B.Diffs) > 0
	return p.Change == Unchanged && (!slices.Equal(p.A.Findings, p.B.Findings) || (bothKept && !slices.EqualFunc(p.A.Diffs, p.B.Diffs, sameEdit)))
}
