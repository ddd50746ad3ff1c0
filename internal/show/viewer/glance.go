package viewer

import (
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// glance is a run in a few figures.
type glance struct {
	grade.Counts
	Status   store.RunStatus
	Verdict  grade.Verdict
	Headline string
	Job      *gate.Job
	// Confirms is the run whose failures this one repeats, and Escalates the smoke
	// run that it widens. Either way the verdict is the whole job's.
	Confirms, Escalates string
	// PassRate is of the graded case runs, and the others are means for one.
	PassRate, Tokens, LatencyMs mean
}

// mean is unknown until it has a sample.
type mean struct {
	sum     float64
	samples int
}

func (m *mean) add(sample *int) {
	if sample != nil {
		m.sum, m.samples = m.sum+float64(*sample), m.samples+1
	}
}

func (m mean) Known() bool    { return m.samples > 0 }
func (m mean) Value() float64 { return m.sum / float64(max(m.samples, 1)) }

func newGlance(run *gradedRun) *glance {
	g := &glance{
		Counts: run.summary.Counts(), Status: run.Status, Verdict: run.result.Verdict(), Headline: run.result.Headline(),
		Job: run.job,
	}
	switch run.Purpose {
	case store.ConfirmationRun:
		g.Confirms = run.Follows
	case store.EscalationRun:
		g.Escalates = run.Follows
	}
	g.PassRate = mean{float64(g.Passed), g.Passed + g.Failed}
	for _, c := range run.summary.Cases {
		for _, repeat := range c.Runs {
			if repeat.Verdict != grade.Unknown {
				g.Tokens.add(repeat.Tokens)
				g.LatencyMs.add(repeat.LatencyMs)
			}
		}
	}
	return g
}

// Bar divides the case runs by verdict.
func (g *glance) Bar() []share {
	return sharesOf([]grade.Verdict{grade.Passed, grade.Failed, grade.Unknown},
		map[grade.Verdict]int{grade.Passed: g.Passed, grade.Failed: g.Failed, grade.Unknown: g.Unknown})
}
