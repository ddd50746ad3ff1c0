package pin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// markSmoke chooses the smoke subset. Where its size covers the version it
// marks none, which means the same.
func (b *builder) markSmoke() {
	last := cmp.Or(b.Last, &benchmark.Lockfile{})
	subset := &smokeSubset{size: b.smokeSize(), before: byID(last.Cases), chosen: map[string]bool{}, covered: map[[2]string]bool{}}
	switch {
	case subset.size >= len(b.cases):
	case subset.size == len(last.SmokeCases()) && len(last.SmokeGap()) == 0 && len(last.Cases) == len(b.cases) && !slices.ContainsFunc(b.cases, subset.isMoved):
		// What was new a pin ago keeps its place, or pinning twice would make two versions.
		subset.take(b.cases, subset.size, subset.wasSmoke)
	default:
		subset.tools = make(map[string][]string, len(b.cases))
		for _, c := range b.cases {
			subset.tools[c.ID] = b.Recordings.Open(c.ID).ToolsCalled()
		}
		for _, role := range []benchmark.Role{benchmark.Blocking, benchmark.Tracking} {
			subset.fill(slices.DeleteFunc(slices.Clone(b.cases), func(c benchmark.Case) bool { return c.Role != role }))
		}
	}
	for i := range b.cases {
		b.cases[i].Smoke = subset.chosen[b.cases[i].ID]
	}
}

// smokeSize stays what it was when a version is edited. One that was all smoke
// shows only that its size was no less than its own.
func (b *builder) smokeSize() int {
	if b.Smoke > 0 || !b.Edits() {
		return cmp.Or(b.Smoke, DefaultSmoke)
	}
	size := len(b.Last.SmokeCases())
	if size == len(b.Last.Cases) {
		return max(size, DefaultSmoke)
	}
	return size
}

type smokeSubset struct {
	size   int
	before map[string]benchmark.Case // the last version's cases
	tools  map[string][]string

	chosen  map[string]bool
	covered map[[2]string]bool // strata and tools
}

// fill gives the free places to the cases that would notice the most. New ones
// get only half at first, so that a large addition leaves room for the cover.
func (s *smokeSubset) fill(cases []benchmark.Case) {
	seen := map[[2]string]int{}
	cases = drawOrder(cases, 0, func(c benchmark.Case) []int {
		path := [2]string{c.Stratum, strings.Join(s.tools[c.ID], "\x00")}
		seen[path]++
		return []int{lateUnless(s.isNew(c)), lateUnless(s.wasSmoke(c)), seen[path]}
	})
	s.take(cases, (len(s.chosen)+s.size+1)/2, s.isNew)
	s.take(cases, s.size, func(c benchmark.Case) bool { return !s.covered[[2]string{"stratum", c.Stratum}] })
	s.take(cases, s.size, func(c benchmark.Case) bool {
		return slices.ContainsFunc(s.tools[c.ID], func(tool string) bool { return !s.covered[[2]string{"tool", tool}] })
	})
	s.take(cases, s.size, s.isNew)
	s.take(cases, s.size, func(benchmark.Case) bool { return true })
}

// take chooses the wanted cases in order, until the subset has size of them.
func (s *smokeSubset) take(cases []benchmark.Case, size int, wanted func(benchmark.Case) bool) {
	for _, c := range cases {
		if len(s.chosen) >= size || !wanted(c) {
			continue
		}
		s.chosen[c.ID], s.covered[[2]string{"stratum", c.Stratum}] = true, true
		for _, tool := range s.tools[c.ID] {
			s.covered[[2]string{"tool", tool}] = true
		}
	}
}

// isNew reports a case that the last version lacked, or had in another role.
func (s *smokeSubset) isNew(c benchmark.Case) bool {
	return len(s.before) > 0 && s.before[c.ID].Role != c.Role
}

func (s *smokeSubset) isMoved(c benchmark.Case) bool {
	return s.isNew(c) || s.before[c.ID].Stratum != c.Stratum
}

func (s *smokeSubset) wasSmoke(c benchmark.Case) bool { return s.before[c.ID].Smoke }

func lateUnless(early bool) int {
	if early {
		return 0
	}
	return 1
}
