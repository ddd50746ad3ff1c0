package gate

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// mostLost is how many fresh repeats of a case may be unknown and be made up for.
const mostLost = 2

// series is a blocking case's graded results in one stage, in the order that they were
// due. Every rule reads a series from its start. So it does not matter which round or
// shard made a repeat, and further repeats cannot undo what the first ones show.
type series struct {
	id, shard string
	place     int // in the run
	past      record
	results   []grade.Result
	// planned repeats are the run's own, and the first gapless results follow no unknown.
	planned, gapless int
	// ungraded is set if a planned repeat is unknown, and lost counts the fresh ones.
	ungraded bool
	lost     int
}

// seriesOf lists the stage's blocking cases, in the order of their ids.
func seriesOf(stage *Stage, history History) (all []*series) {
	fresh := stage.freshByID()
	for place, c := range stage.Run.Cases {
		if c.Role != benchmark.Blocking {
			continue
		}
		s := &series{id: c.ID, shard: c.Shard, place: place, past: history.recordOf(c.ID), planned: len(c.Runs)}
		s.add(c.Runs)
		s.ungraded, s.lost = s.lost > 0 || s.planned == 0, 0
		if more := fresh[c.ID]; more != nil {
			for i := 0; i < len(more.Runs) && s.lost <= mostLost; i++ {
				s.add(more.Runs[i : i+1])
			}
		}
		all = append(all, s)
	}
	slices.SortFunc(all, func(a, b *series) int { return cmp.Compare(a.id, b.id) })
	return all
}

func (s *series) add(runs []grade.RunSummary) {
	for _, run := range runs {
		if run.Verdict == grade.Unknown {
			s.lost++
			continue
		}
		if s.results = append(s.results, run.Result); s.lost == 0 && !s.ungraded {
			s.gapless++
		}
	}
}

// failures counts those among the first repeats.
func (s *series) failures(repeats int) (count int) {
	for _, result := range s.results[:min(repeats, len(s.results))] {
		if result.Verdict == grade.Failed {
			count++
		}
	}
	return count
}

// neverPassed is false for a case with no result.
func (s *series) neverPassed() bool {
	return len(s.results) > 0 && s.failures(len(s.results)) == len(s.results)
}

// toConfirm is the length at which the series shows that the case, or one of its
// expectations, always fails. It is zero once a pass has ruled that out.
func (s *series) toConfirm(risk float64) (length int) {
	if s.failures(1) == 0 {
		return 0
	}
	for _, id := range append(brokenIn(s.results[0]), anyExpectation) {
		needed := s.past.streak(id, risk)
		held := slices.ContainsFunc(s.results[:min(needed, len(s.results))], func(result grade.Result) bool {
			return result.Verdict == grade.Passed || (id != anyExpectation && !slices.Contains(brokenIn(result), id))
		})
		if !held && (length == 0 || needed < length) {
			length = needed
		}
	}
	return length
}

// brokeFirm reports a failure of an expectation that does not waver on the baseline.
func (s *series) brokeFirm() bool {
	return slices.ContainsFunc(s.results, func(result grade.Result) bool {
		return slices.ContainsFunc(brokenIn(result), func(id string) bool { return !s.past.all.wavers(id) })
	})
}

// oneCause names what the first case runs all failed for, if they are too many for
// chance. Each case has its first repeat before any has its second.
func oneCause(cases []*series, risk float64) (cause string, open bool) {
	if len(cases) < 2 {
		return "", false
	}
	for i, chance := 0, 1.0; chance > risk; i++ {
		s, repeat := cases[i%len(cases)], i/len(cases)
		if repeat >= s.gapless {
			return "", true
		}
		result := s.results[repeat]
		if cause = cmp.Or(cause, result.Cause()); result.Verdict != grade.Failed || result.Cause() != cause {
			return "", false
		}
		chance *= s.past.slip(anyExpectation)
	}
	return cause, false
}
