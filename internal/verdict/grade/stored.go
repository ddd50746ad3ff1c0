package grade

import (
	"context"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

// Store is what grading reads. A run that it does not have is store.ErrNotFound.
type Store interface {
	Run(ctx context.Context, id string) (*store.Run, error)
	EachCaseRun(ctx context.Context, runID string, visit func(benchspan.CaseRun, []benchspan.Facts) error) error
	Facts(ctx context.Context, id benchspan.CaseRun) ([]benchspan.Facts, error)
	Telemetry(ctx context.Context, id benchspan.CaseRun) (store.Telemetry, error)
}

// Summaries gives a stored run, graded.
type Summaries func(ctx context.Context, runID string) (*Summary, error)

// Of is GradeRun on one store, which grades each run once. It is for one goroutine.
func (g *Grader) Of(db Store) Summaries {
	graded := map[string]*Summary{}
	return func(ctx context.Context, runID string) (_ *Summary, err error) {
		if graded[runID] == nil {
			graded[runID], err = g.GradeRun(ctx, db, runID)
		}
		return graded[runID], err
	}
}

// GradeRun grades every case run that a stored run owes.
func (g *Grader) GradeRun(ctx context.Context, db Store, runID string) (*Summary, error) {
	run, err := db.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	if g, err = g.knowing(ctx, db, run); err != nil {
		return nil, err
	}
	planned := make(map[string]benchmark.Case, len(run.Plan.Cases))
	for _, c := range run.Plan.Cases {
		planned[c.ID] = c
	}
	summarizer := g.Summarize(run.Plan.Cases)
	// The store takes one read at a time, so case runs that need spans wait.
	var waiting []benchspan.CaseRun
	err = db.EachCaseRun(ctx, run.ID, func(id benchspan.CaseRun, facts []benchspan.Facts) error {
		if caseRun := (CaseRun{Case: planned[id.CaseID], Repeat: id.Repeat, Facts: facts}); g.NeedsSpans(caseRun) {
			waiting = append(waiting, id)
		} else {
			summarizer.Add(caseRun)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, id := range waiting {
		caseRun, err := LoadCaseRun(ctx, db, id, planned[id.CaseID])
		if err != nil {
			return nil, err
		}
		summarizer.Add(caseRun)
	}

	owed := run.Plan.Repeats
	if run.Status == store.RunExternal {
		owed = 0 // nothing says which repeats were meant
	}
	summary := summarizer.Finish(owed)
	summary.RunID, summary.VersionID, summary.Harness = run.ID, run.VersionID, run.Plan.Harness
	summary.Completed, summary.Retired = run.Status == store.RunCompleted, run.Plan.Retired
	for i := range summary.Cases {
		summary.Cases[i].TextInHarness = run.Plan.TextInHarness[summary.Cases[i].ID]
	}
	return summary, nil
}

// LoadCaseRun reads all that is stored of one case run.
func LoadCaseRun(ctx context.Context, db Store, id benchspan.CaseRun, c benchmark.Case) (CaseRun, error) {
	facts, err := db.Facts(ctx, id)
	if err != nil {
		return CaseRun{}, err
	}
	telemetry, err := db.Telemetry(ctx, id)
	return CaseRun{Case: c, Repeat: id.Repeat, Facts: facts, Traces: &telemetry.Traces}, err
}

// LoadRepeats reads every repeat of one case of a run.
func LoadRepeats(ctx context.Context, db Store, runID, caseID string) ([]CaseRun, error) {
	run, err := db.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(run.Plan.Cases, func(c benchmark.Case) bool { return c.ID == caseID })
	if at < 0 {
		return nil, fmt.Errorf("run %s has no case %q", runID, caseID)
	}
	repeats := make([]CaseRun, run.Plan.Repeats)
	for i := range repeats {
		if repeats[i], err = LoadCaseRun(ctx, db, benchspan.CaseRun{RunID: runID, CaseID: caseID, Repeat: i}, run.Plan.Cases[at]); err != nil {
			return nil, err
		}
	}
	return repeats, nil
}

// Observe reads one side of a comparison from the store.
func Observe(ctx context.Context, db Store, runID string) (observe.Run, error) {
	stored, err := db.Run(ctx, runID)
	if err != nil {
		return observe.Run{}, err
	}
	run := observe.Run{Harness: stored.Plan.Harness}
	err = db.EachCaseRun(ctx, runID, func(caseRun benchspan.CaseRun, facts []benchspan.Facts) error {
		run.Add(caseRun.CaseID, observe.Read(facts), observe.Tools(facts))
		return nil
	})
	return run, err
}
