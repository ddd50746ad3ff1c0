package viewer

import (
	"math"
	"slices"
	"time"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// A chart has no viewBox: x is a share of the width and y is in pixels, so its
// text keeps its size in any window.
const (
	plotTop    = 8.0
	plotHeight = 96.0
	plotInset  = 0.03
)

// trend plots one measure over runs, oldest first and evenly spaced.
type trend struct {
	Title    string
	Latest   string
	From, To time.Time
	Grid     []gridLine
	Points   []point
}

type gridLine struct {
	Y     float64
	Label string
}

type point struct {
	X, FromX position
	Y, FromY float64
	Value    string
	Run      runLine
}

// measure is what a trend plots.
type measure struct {
	title  string
	of     func(*glance) mean
	format func(float64) string
	// axis gives the ends of an axis that holds the values.
	axis func(lowest, highest float64) (bottom, top float64)
}

var measures = []measure{
	{"Pass rate", func(g *glance) mean { return g.PassRate }, percent, belowWhole},
	{"Tokens per case run", func(g *glance) mean { return g.Tokens }, number, aboveZero},
	{"Latency per case run", func(g *glance) mean { return g.LatencyMs }, milliseconds, aboveZero},
}

func aboveZero(_, highest float64) (bottom, top float64) { return 0, roundUp(max(highest, 1)) }

// belowWhole hangs from 100%, since a fall of a few points is what a reader looks for.
func belowWhole(lowest, _ float64) (bottom, top float64) { return 1 - roundUp(max(1-lowest, 0.1)), 1 }

// plot takes runs newest first. It leaves out fresh repeats and escalations,
// which are of the cases that did worst.
func (m measure) plot(runs []runLine) trend {
	t := trend{Title: m.title}
	runs = slices.DeleteFunc(slices.Clone(runs), func(run runLine) bool {
		return run.Glance == nil || run.Glance.Confirms+run.Glance.Escalates != "" || !m.of(run.Glance).Known()
	})
	if len(runs) == 0 {
		return t
	}
	slices.Reverse(runs)
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = m.of(run.Glance).Value()
	}
	bottom, top := m.axis(slices.Min(values), slices.Max(values))
	height := func(value float64) float64 { return math.Round(plotTop + plotHeight*(top-value)/(top-bottom)) }
	for _, value := range []float64{bottom, (bottom + top) / 2, top} {
		t.Grid = append(t.Grid, gridLine{height(value), m.format(value)})
	}
	for i, value := range values {
		p := point{X: 0.5, Y: height(value), Value: m.format(value), Run: runs[i]}
		if len(runs) > 1 {
			p.X = position(plotInset + (1-2*plotInset)*float64(i)/float64(len(runs)-1))
		}
		if p.FromX, p.FromY = p.X, p.Y; i > 0 {
			p.FromX, p.FromY = t.Points[i-1].X, t.Points[i-1].Y
		}
		t.Points, t.Latest = append(t.Points, p), p.Value
	}
	t.From, t.To = runs[0].StartedAt, runs[len(runs)-1].StartedAt
	return t
}

// roundUp gives the least round number that is not below a positive value, and
// whose half is round too.
func roundUp(value float64) float64 {
	magnitude := math.Pow(10, math.Floor(math.Log10(value)))
	for _, factor := range []float64{1, 2, 4, 6, 8} {
		if factor*magnitude >= value {
			return factor * magnitude
		}
	}
	return 10 * magnitude
}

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
