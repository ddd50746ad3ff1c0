package viewer

import (
	"math"
	"slices"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// A chart has no viewBox: x is a share of the width and y is in pixels, so its
// text keeps its size in any window.
const (
	plotTop    = 8.0
	plotHeight = 96.0
	plotInset  = 0.03
)

// trend plots one measure over jobs, oldest first and evenly spaced.
type trend struct {
	Title    string
	Latest   point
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
	of     func(figures) mean
	format func(float64) string
	// axis gives the ends of an axis that holds the values.
	axis func(lowest, highest float64) (bottom, top float64)
}

var measures = []measure{
	{"Pass rate", func(f figures) mean { return f.PassRate }, percent, belowWhole},
	{"Tokens per case run", ofMost(func(f figures) mean { return f.Tokens }), number, aboveZero},
	{"Latency per case run", ofMost(func(f figures) mean { return f.LatencyMs }), milliseconds, aboveZero},
}

// ofMost drops a mean of the few case runs that an outage spared.
func ofMost(of func(figures) mean) func(figures) mean {
	return func(f figures) mean {
		if 2*f.Unknown > f.CaseRuns {
			return mean{}
		}
		return of(f)
	}
}

func aboveZero(_, highest float64) (bottom, top float64) { return 0, roundUp(max(highest, 1)) }

// belowWhole hangs from 100%, since a fall of a few points is what a reader looks for.
func belowWhole(lowest, _ float64) (bottom, top float64) { return 1 - roundUp(max(1-lowest, 0.1)), 1 }

// comparableJobs has one run for each job, oldest first, of runs that are newest
// first. It leaves out a run of chosen cases, known by having fewer than its
// version: as the lockfile says, which may be nil, or as another run shows.
func comparableJobs(runs []runLine, lockfile *benchmark.Lockfile) (jobs []runLine) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run runLine) bool { return run.Glance == nil || run.Glance.Whole == nil })
	pinned := map[string]int{}
	if lockfile != nil {
		pinned[lockfile.Benchmark.VersionID] = len(lockfile.Cases)
	}
	for _, run := range runs {
		whole := run.Glance.Whole
		pinned[whole.versionID] = max(pinned[whole.versionID], whole.cases)
	}
	seen := map[string]bool{}
	for _, run := range slices.Backward(runs) {
		whole := run.Glance.Whole
		isChosen := run.Glance.Job == nil && whole.versionID != "" && whole.cases < pinned[whole.versionID]
		if !isChosen && !seen[whole.firstRun] {
			jobs, seen[whole.firstRun] = append(jobs, run), true
		}
	}
	return jobs
}

func (m measure) plot(jobs []runLine) trend {
	t := trend{Title: m.title}
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job runLine) bool { return !m.of(job.Glance.Whole.figures).Known() })
	if len(jobs) == 0 {
		return t
	}
	values := make([]float64, len(jobs))
	for i, job := range jobs {
		values[i] = m.of(job.Glance.Whole.figures).Value()
	}
	bottom, top := m.axis(slices.Min(values), slices.Max(values))
	height := func(value float64) float64 { return math.Round(plotTop + plotHeight*(top-value)/(top-bottom)) }
	for _, value := range []float64{bottom, (bottom + top) / 2, top} {
		t.Grid = append(t.Grid, gridLine{height(value), m.format(value)})
	}
	for i, value := range values {
		p := point{X: 0.5, Y: height(value), Value: m.format(value), Run: jobs[i]}
		if len(jobs) > 1 {
			p.X = position(plotInset + (1-2*plotInset)*float64(i)/float64(len(jobs)-1))
		}
		if p.FromX, p.FromY = p.X, p.Y; i > 0 {
			p.FromX, p.FromY = t.Points[i-1].X, t.Points[i-1].Y
		}
		t.Points, t.Latest = append(t.Points, p), p
	}
	t.From, t.To = jobs[0].StartedAt, jobs[len(jobs)-1].StartedAt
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
