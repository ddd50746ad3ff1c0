package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// RunStore keeps runs, and reads their spans back.
type RunStore interface {
	grade.Store
	StartRun(ctx context.Context, run store.Run) error
	EndRun(ctx context.Context, id string, status store.RunStatus) error
}

// Execute stores a run, does its work, asks the judges, and stores how it ended.
func Execute(ctx context.Context, settings runner.Settings, db RunStore, run store.Run, work runner.Work) (began bool, _ error) {
	settings.RunID = run.ID
	session, err := runner.Open(ctx, settings, db)
	if err != nil {
		return false, err
	}
	if err := db.StartRun(ctx, run); err != nil {
		return false, errors.Join(err, session.Close(ctx))
	}
	err = session.Run(ctx, work)
	err = cmp.Or(err, session.Close(ctx))
	if err == nil {
		err = runner.Judge(ctx, settings, db)
	}

	status := store.RunCompleted
	switch {
	case err != nil && ctx.Err() != nil:
		status, err = store.RunInterrupted, context.Cause(ctx)
	case err != nil:
		status = store.RunAborted
	}
	return true, errors.Join(err, db.EndRun(context.WithoutCancel(ctx), run.ID, status))
}

// RunOne runs a single recording, under a run that is known only by its spans.
func RunOne(ctx context.Context, settings runner.Settings, spans runner.Spans, recording *benchmark.Sealed, repeat int) (result *runner.Result, _ error) {
	session, err := runner.Open(ctx, settings, spans)
	if err != nil {
		return nil, err
	}
	err = session.Run(ctx, runner.Work{
		Count:       1,
		Concurrency: 1,
		Load:        func(context.Context, int) (*benchmark.Sealed, int, error) { return recording, repeat, nil },
		Done:        func(done *runner.Result) { result = done },
	})
	return result, cmp.Or(err, session.Close(ctx))
}

// Request is a run outside any job. Its fields are as in replay.RunOptions.
type Request struct {
	Cases                []string
	Smoke                bool
	Repeats, Concurrency int
	Baseline             string
	Remote               Remote
	Progress             func(done, total int)
	Warn                 func(text string)
}

// Run makes a run and keeps its verdict. The id is empty if the run never began.
func Run(ctx context.Context, options Options, request Request) (runID string, err error) {
	p, err := Read(options)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	p.Settings.Warn = request.Warn
	cases, err := request.choose(p.Lockfile)
	if err != nil {
		return "", err
	}
	// The run needs no checks. With a faulty file it has no verdict until that is mended.
	grader, _ := grade.Load(p.Settings.Root)
	if err := p.Load(ctx, cases, request.Remote); err != nil {
		return "", err
	}
	if request.Baseline != "" {
		if _, err := p.Store.Run(ctx, request.Baseline); err != nil {
			return "", fmt.Errorf("baseline: %w", err)
		}
	}

	run := store.Run{ID: runner.NewRunID(), VersionID: p.Settings.LockfileVersion, Plan: p.Plan(p.Version.Cases, cmp.Or(request.Repeats, 1), request.Baseline)}
	began, err := Execute(ctx, p.Settings, p.Store, run, p.Work(run.Plan, request.Concurrency, request.counter(run.Plan)))
	if !began {
		return "", err
	}
	if grader != nil {
		// What ran before an interruption is still worth reading.
		err = errors.Join(err, p.keepVerdict(context.WithoutCancel(ctx), run.ID, grader))
	}
	return run.ID, err
}

func (p *Project) keepVerdict(ctx context.Context, runID string, grader *grade.Grader) error {
	result, err := gate.Review{Store: p.Store, Summarize: grader.Of(p.Store)}.Decide(ctx, runID, nil)
	if err == nil {
		err = result.Keep(ctx, p.Store)
	}
	if err != nil {
		return fmt.Errorf("keep the verdict: %w", err)
	}
	return nil
}

func (r Request) choose(lockfile *benchmark.Lockfile) ([]benchmark.Case, error) {
	if err := CheckLimits(r.Repeats, r.Concurrency); err != nil {
		return nil, err
	}
	if len(r.Cases) == 0 && r.Smoke {
		return slices.Concat(lockfile.SmokeCases(), lockfile.SmokeGap()), nil
	}
	if len(r.Cases) == 0 {
		return lockfile.Cases, nil
	}
	wanted := map[string]bool{}
	for _, id := range r.Cases {
		wanted[id] = true
	}
	cases := slices.DeleteFunc(slices.Clone(lockfile.Cases), func(c benchmark.Case) bool {
		defer delete(wanted, c.ID)
		return !wanted[c.ID]
	})
	for _, id := range r.Cases {
		if wanted[id] {
			return nil, fmt.Errorf("case %q is not in %s", id, benchmark.LockfileName)
		}
	}
	return cases, nil
}

// counter reports that nothing is done yet, and then each case run.
func (r Request) counter(plan store.Plan) func(*runner.Result) {
	if r.Progress == nil {
		return func(*runner.Result) {}
	}
	done, total := 0, len(plan.Cases)*plan.Repeats
	r.Progress(done, total)
	return func(*runner.Result) {
		done++
		r.Progress(done, total)
	}
}
