package grade

import (
	"cmp"
	"slices"
)

// Direction is the way in which a case moved between two runs.
type Direction string

// The directions, worst first.
const (
	Regressed   Direction = "regressed"
	LostProof   Direction = "no longer proved"
	Improved    Direction = "improved"
	GainedProof Direction = "proved now"
)

var directions = []Direction{Regressed, LostProof, Improved, GainedProof}

// Move is a case that two runs both have, and on which they disagree.
type Move struct {
	Direction     Direction
	Before, After *CaseSummary
}

// Moves lists them by direction, with those that Compare leaves out of its deltas.
func Moves(run, baseline *Summary) (moves []Move) {
	before := baseline.ByID()
	for i := range run.Cases {
		p := pair{before[run.Cases[i].ID], &run.Cases[i]}
		if direction := p.direction(); direction != "" {
			moves = append(moves, Move{direction, p.before, p.after})
		}
	}
	slices.SortStableFunc(moves, func(a, b Move) int {
		return cmp.Compare(slices.Index(directions, a.Direction), slices.Index(directions, b.Direction))
	})
	return moves
}

func (p pair) direction() Direction {
	switch was, is := p.before.isGraded(), p.after.isGraded(); {
	case p.before == nil, !was && !is:
	case !is:
		return LostProof
	case !was:
		return GainedProof
	case p.difference() < 0:
		return Regressed
	case p.difference() > 0:
		return Improved
	}
	return ""
}
