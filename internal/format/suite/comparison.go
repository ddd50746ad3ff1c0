package suite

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

// Comparison is the result of running two entries on one corpus. It has passed
// if nothing regressed, and B replayed some recording to its end: two entries that
// always fail are no different, and that proves nothing.
type Comparison struct {
	Header
	A       Side           `json:"a"`
	B       Side           `json:"b"`
	Changes map[Change]int `json:"changes"`
	Cases   []Pair         `json:"cases"`
	Caveat  string         `json:"caveat"`
}

// Side is one of the two entries.
type Side struct {
	Label    string          `json:"label"`
	Entry    string          `json:"entry,omitzero"`
	Outcomes map[Outcome]int `json:"outcomes"`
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
		c.Cases = append(c.Cases, Pair{Recording: before.Recording, Change: change, A: before, B: underB[i]})
	}
	c.Passed = c.Changes[Regressed] == 0 && b.Outcomes[Clean]+b.Outcomes[Intended] > 0
	c.Summary = a.Label + " against " + b.Label + ": " + describeCounts(changes, c.Changes)
	return c
}
