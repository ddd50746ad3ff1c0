package viewer

import (
	"math"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// share is one part of a stacked bar.
type share struct {
	Name     string
	Count    int
	X, Width position
}

func sharesOf[Name ~string](order []Name, counts map[Name]int) (shares []share) {
	var total, before int
	for _, name := range order {
		total += counts[name]
	}
	for _, name := range order {
		if n := counts[name]; n > 0 {
			shares = append(shares, share{string(name), n, position(before) / position(total), position(n) / position(total)})
			before += n
		}
	}
	return shares
}

// intervals draws deltas on one axis, with no change in the middle.
type intervals struct {
	Overall interval
	Strata  paged[interval]
}

type interval struct {
	grade.Delta
	LowX, X, HighX position
}

func drawIntervals(overall grade.Delta, strata paged[grade.Delta]) *intervals {
	widest := 0.01
	for _, delta := range append([]grade.Delta{overall}, strata.Rows...) {
		widest = max(widest, -delta.Low, delta.High, math.Abs(delta.Delta))
	}
	drawn := &intervals{Strata: paged[interval]{Pager: strata.Pager}}
	at := func(change float64) position { return position(0.5 + (0.5-plotInset)*change/widest) }
	draw := func(d grade.Delta) interval { return interval{d, at(d.Low), at(d.Delta), at(d.High)} }
	drawn.Overall = draw(overall)
	for _, delta := range strata.Rows {
		drawn.Strata.Rows = append(drawn.Strata.Rows, draw(delta))
	}
	return drawn
}
