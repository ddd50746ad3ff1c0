package viewer

import (
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// glance is a run in a few figures.
type glance struct {
	figures
	Status   store.RunStatus
	Verdict  grade.Verdict
	Headline string
	Job      *gate.Job
	// Confirms is the run whose failures this one repeats, and Escalates the smoke
	// run that it widens. Either way the verdict is the whole job's.
	Confirms, Escalates string
	// Whole is nil unless the run is a main one, and all of its job's shards are in.
	Whole *wholeJob
}

// wholeJob is the main runs of a job as one.
type wholeJob struct {
	figures
	firstRun, versionID string
	// cases counts the erased ones too, as the version does.
	cases int
}

type figures struct {
	grade.Counts
	// PassRate is of all case runs, since what is not proved is no pass. The
	// others are means for one that was graded.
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
		figures: figuresOf(run.summary), Status: run.Status, Verdict: run.result.Verdict(), Headline: run.result.Headline(),
		Job: run.job,
	}
	switch run.Purpose {
	case store.ConfirmationRun:
		g.Confirms = run.Follows
	case store.EscalationRun:
		g.Escalates = run.Follows
	default:
		if main := run.result.Main; main != nil && run.result.Shard.Count <= 1 {
			g.Whole = &wholeJob{figuresOf(main.Run), run.result.MainRuns[0], run.VersionID, len(main.Run.Cases) + len(run.Plan.Retired)}
		}
	}
	return g
}

func figuresOf(run *grade.Summary) figures {
	f := figures{Counts: run.Counts()}
	f.PassRate = mean{float64(f.Passed), f.CaseRuns}
	for _, c := range run.Cases {
		for _, repeat := range c.Runs {
			if repeat.Verdict != grade.Unknown {
				f.Tokens.add(repeat.Tokens)
				f.LatencyMs.add(repeat.LatencyMs)
			}
		}
	}
	return f
}

// Bar divides the case runs by verdict.
func (g *glance) Bar() []share {
	return sharesOf([]grade.Verdict{grade.Passed, grade.Failed, grade.Unknown},
		map[grade.Verdict]int{grade.Passed: g.Passed, grade.Failed: g.Failed, grade.Unknown: g.Unknown})
}
