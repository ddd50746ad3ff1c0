package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/project"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// confirmationSuffix follows a run's id in the id of its fresh repeats.
const confirmationSuffix = "_fresh"

func (j *job) runStages(ctx context.Context, due []benchmark.Case) error {
	repeats := j.Repeats
	if j.result.Job.Kind == gate.Smoke {
		repeats = 1
	}
	mainID := runner.NewRunID()
	if err := j.runStage(ctx, gate.Run{ID: mainID, Purpose: store.MainRun}, due, repeats); err != nil {
		return err
	}
	db := j.project.Store
	grade.Judge(ctx, db, j.graded[mainID], grade.Judging{
		Judges: j.grader.File().Judges, Manifest: j.project.Settings.Manifest, Recordings: source.Find(ctx, db.Recording, j.Sources()),
	})
	strata := j.result.ToEscalate()
	if len(strata) == 0 {
		return nil
	}
	cases := j.casesWhere(strata, func(c benchmark.Case) string { return c.Stratum })
	return j.runStage(ctx, gate.Run{ID: runner.NewRunID(), Purpose: store.EscalationRun, Follows: mainID}, cases, j.Repeats)
}

func (j *job) casesWhere(values []string, field func(benchmark.Case) string) []benchmark.Case {
	values = slices.Sorted(slices.Values(values))
	return slices.DeleteFunc(slices.Clone(j.project.Version.Cases), func(c benchmark.Case) bool {
		_, found := slices.BinarySearch(values, field(c))
		return !found
	})
}

// runStage runs cases, and then afresh those that would fail the gate.
func (j *job) runStage(ctx context.Context, run gate.Run, cases []benchmark.Case, repeats int) error {
	if err := j.runCases(ctx, run, cases, repeats); err != nil {
		return err
	}
	suspects := j.casesWhere(j.result.ToConfirm(), func(c benchmark.Case) string { return c.ID })
	if len(suspects) == 0 {
		return nil
	}
	return j.runCases(ctx, gate.Run{ID: run.ID + confirmationSuffix, Purpose: store.ConfirmationRun, Follows: run.ID}, suspects, gate.ConfirmRepeats)
}

// runCases brings the result up to date with one more run, also one that was stopped.
func (j *job) runCases(ctx context.Context, run gate.Run, cases []benchmark.Case, repeats int) error {
	p := j.project
	run.Job, run.Key, run.Plan = j.result.Job, j.result.Key, p.Plan(cases, repeats, j.result.Baseline.RunID())
	j.log("%s run %s: %s, %s", run.Purpose, run.ID, terminal.Count(len(cases), "case"), terminal.Count(repeats, "repeat"))
	if err := j.backend.Open(ctx, run); err != nil {
		return err
	}
	began, runErr := project.Execute(ctx, p.Settings, p.Store, run.Stored(), p.Work(run.Plan, j.Concurrency, func(*runner.Result) {}))
	if began {
		if j.runIDs = append(j.runIDs, run.ID); run.Purpose == store.MainRun {
			j.result.MainRuns = []string{run.ID}
		}
	}
	if !began || ctx.Err() != nil {
		return cmp.Or(runErr, context.Cause(ctx))
	}
	if runErr != nil {
		runErr = fmt.Errorf("the run stopped: %w", runErr)
	}
	summary, err := j.backend.Grade(ctx, run.ID)
	if err == nil {
		j.graded[run.ID] = summary
		err = j.decide(ctx)
	}
	return errors.Join(runErr, err)
}

// decide leaves the result as it was if the store fails, since a confirmed failure stands.
func (j *job) decide(ctx context.Context) error {
	decided := j.result
	err := decided.Decide(context.WithoutCancel(ctx), gate.Evidence{
		Related:   j.project.Store.Related,
		Summarize: func(_ context.Context, runID string) (*grade.Summary, error) { return j.graded[runID], nil },
	}, nil)
	if err == nil {
		j.result = decided
	}
	return err
}
