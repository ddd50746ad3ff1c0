package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/project"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// confirmationSuffix follows a run's id in the ids of its rounds of fresh repeats.
const confirmationSuffix = "_fresh"

func (j *job) runStages(ctx context.Context, due []benchmark.Case) error {
	mainID := runner.NewRunID()
	if err := j.runStage(ctx, gate.Run{ID: mainID, Purpose: store.MainRun}, due, j.plannedRepeats()); err != nil {
		return err
	}
	strata := j.result.ToEscalate()
	if len(strata) == 0 {
		return nil
	}
	cases := j.casesWhere(strata, func(c benchmark.Case) string { return c.Stratum })
	if needed := len(cases) * j.Repeats; needed > j.caseRunsLeft() {
		j.result.Spending.Capped = true
		return fmt.Errorf("the escalation needs %d case runs, and --max-case-runs leaves %d", needed, j.caseRunsLeft())
	}
	return j.runStage(ctx, gate.Run{ID: runner.NewRunID(), Purpose: store.EscalationRun, Follows: mainID}, cases, j.Repeats)
}

func (j *job) casesWhere(values []string, field func(benchmark.Case) string) []benchmark.Case {
	values = slices.Sorted(slices.Values(values))
	return slices.DeleteFunc(slices.Clone(j.project.Version.Cases), func(c benchmark.Case) bool {
		_, found := slices.BinarySearch(values, field(c))
		return !found
	})
}

// runStage runs cases, and then rounds of fresh repeats while the gate is in doubt.
func (j *job) runStage(ctx context.Context, run gate.Run, cases []benchmark.Case, repeats int) error {
	err := j.runCases(ctx, run, cases, repeats)
	for number := 1; err == nil; number++ {
		owed := j.result.NextRound()
		round := owed.Within(j.caseRunsLeft())
		if len(round.Cases) == 0 {
			j.result.Spending.Capped = j.result.Spending.Capped || len(owed.Cases) > 0
			return nil
		}
		fresh := gate.Run{ID: run.ID + confirmationSuffix, Purpose: store.ConfirmationRun, Follows: run.ID}
		if number > 1 {
			fresh.ID += strconv.Itoa(number)
		}
		err = j.runCases(ctx, fresh, j.casesWhere(round.Cases, func(c benchmark.Case) string { return c.ID }), round.Repeats)
	}
	return err
}

// work runs the cases in the order in which the gate reads them, and counts each that starts.
func (j *job) work(run gate.Run, started *atomic.Int64) runner.Work {
	plan := run.Plan
	plan.Cases = slices.SortedFunc(slices.Values(plan.Cases), func(a, b benchmark.Case) int { return cmp.Compare(a.ID, b.ID) })
	work := j.project.Work(plan, j.Concurrency, func(*runner.Result) {})
	work.Begin = func() { started.Add(1) }
	work.Check = j.newLookout(run).check
	return work
}

// runCases brings the result up to date with one more run, also one that was stopped.
func (j *job) runCases(ctx context.Context, run gate.Run, cases []benchmark.Case, repeats int) error {
	p := j.project
	run.Job, run.Key, run.Plan = j.result.Job, j.result.Key, p.Plan(cases, repeats, j.result.Baseline.RunID())
	j.log("%s run %s: %s, %s", run.Purpose, run.ID, terminal.Count(len(cases), "case"), terminal.Count(repeats, "repeat"))
	if err := j.backend.Open(ctx, run); err != nil {
		return err
	}
	var started atomic.Int64
	began, runErr := project.Execute(ctx, p.Settings, p.Store, run.Stored(), j.work(run, &started))
	j.result.Spending.Spent += int(started.Load())
	if began {
		if j.runIDs = append(j.runIDs, run.ID); run.Purpose == store.MainRun {
			j.result.MainRuns = []string{run.ID}
		}
	}
	if !began || ctx.Err() != nil {
		return cmp.Or(runErr, context.Cause(ctx))
	}
	// Calls that never came to the runner would be graded as not made.
	if _, isUnproven := errors.AsType[*runner.UnprovenError](runErr); isUnproven {
		return fmt.Errorf("the run stopped: %w", runErr)
	}
	summary, err := j.backend.Grade(ctx, run.ID)
	if err == nil {
		j.graded[run.ID] = summary
		err = j.decide(ctx)
	}
	if runErr == nil || (errors.Is(runErr, errOneCause) && j.result.Ruling().Cause != "") {
		return err
	}
	return errors.Join(fmt.Errorf("the run stopped: %w", runErr), err)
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
