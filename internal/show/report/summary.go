package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Summarize grades every case run that a stored run owes.
func Summarize(ctx context.Context, db *store.Store, runID string, grader *grade.Grader) (*grade.Summary, error) {
	run, err := db.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	return summarize(ctx, db, run, grader)
}

func summarize(ctx context.Context, db *store.Store, run *store.Run, grader *grade.Grader) (*grade.Summary, error) {
	planned := make(map[string]benchmark.Case, len(run.Plan.Cases))
	for _, c := range run.Plan.Cases {
		planned[c.ID] = c
	}
	summarizer := grader.Summarize(run.Plan.Cases)
	// The store takes one read at a time, so case runs that need spans wait.
	var waiting []benchspan.CaseRun
	err := db.EachCaseRun(ctx, run.ID, func(id benchspan.CaseRun, facts []benchspan.Facts) error {
		if caseRun := (grade.CaseRun{Case: planned[id.CaseID], Repeat: id.Repeat, Facts: facts}); grader.NeedsSpans(caseRun) {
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
		caseRun, err := loadCaseRun(ctx, db, id, planned[id.CaseID])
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

func loadCaseRun(ctx context.Context, db *store.Store, id benchspan.CaseRun, c benchmark.Case) (grade.CaseRun, error) {
	facts, err := db.Facts(ctx, id)
	if err != nil {
		return grade.CaseRun{}, err
	}
	telemetry, err := db.Telemetry(ctx, id)
	return grade.CaseRun{Case: c, Repeat: id.Repeat, Facts: facts, Traces: &telemetry.Traces}, err
}

// loadRepeats reads every repeat of one case of a run.
func loadRepeats(ctx context.Context, db *store.Store, runID, caseID string) ([]grade.CaseRun, error) {
	run, err := db.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(run.Plan.Cases, func(c benchmark.Case) bool { return c.ID == caseID })
	if at < 0 {
		return nil, fmt.Errorf("run %s has no case %q", runID, caseID)
	}
	repeats := make([]grade.CaseRun, run.Plan.Repeats)
	for i := range repeats {
		if repeats[i], err = loadCaseRun(ctx, db, benchspan.CaseRun{RunID: runID, CaseID: caseID, Repeat: i}, run.Plan.Cases[at]); err != nil {
			return nil, err
		}
	}
	return repeats, nil
}
