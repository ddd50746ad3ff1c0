package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

const (
	defaultConcurrency = 4
	maxConcurrency     = 256
	maxRepeats         = 1000
)

// RunOptions choose what Run executes.
type RunOptions struct {
	Options
	// Cases limits the run to these ids. Empty means the whole version.
	Cases []string
	// Smoke limits the run to the smoke subset, unless Cases is set.
	Smoke bool
	// Repeats is how often each case runs. The default is 1.
	Repeats int
	// Concurrency is the number of workers. The default is 4, and a manifest
	// with stores always has one.
	Concurrency int
	// Baseline is the id of an earlier run in the store, which this one's report
	// is compared with.
	Baseline string
	// Remote is off by default.
	Remote RemoteOptions
	// Progress is called at the start and after each case run, never concurrently.
	Progress func(done, total int)
}

// Run executes the version that the lockfile in Root pins, and stores its spans
// for `benchcol report`. Failing cases are no error. A run that had begun when
// it was stopped returns its id as well as the error.
func Run(ctx context.Context, options RunOptions) (runID string, err error) {
	settings, err := options.settings(nil)
	if err != nil {
		return "", err
	}
	lockfile, err := benchmark.LoadLockfile(settings.Root)
	if err != nil {
		return "", err
	}
	settings.LockfileVersion = lockfile.Benchmark.VersionID
	plan, err := options.plan(lockfile)
	if err != nil {
		return "", err
	}
	// Every recording is verified before a store is made or a model call paid for.
	version, err := source.Load(ctx, options.sources(), lockfile, plan.Cases)
	if err != nil {
		return "", err
	}
	if plan.Cases = version.Cases; len(plan.Cases) == 0 {
		return "", errors.New("every case to run was erased after it was pinned; run `benchcol pin` again")
	}
	for _, retired := range version.Retired {
		plan.Retired = append(plan.Retired, retired.ID)
	}
	if err := readHarness(ctx, settings.Root, settings.Manifest, version, &plan); err != nil {
		return "", err
	}
	db, err := store.Open(ctx, settings.Store)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if plan.Baseline = options.Baseline; plan.Baseline != "" {
		if _, err := db.Run(ctx, plan.Baseline); err != nil {
			return "", fmt.Errorf("baseline: %w", err)
		}
	}

	settings.Fixtures = version.FixturesOf
	if settings.Remote, err = options.Remote.corpus(ctx, settings.Manifest, options.sources(), lockfile, db); err != nil {
		return "", err
	}
	return execute(ctx, settings, db, plan, options.work(version, plan))
}

// execute stores a run, does its work, and stores how it ended. The id is empty
// if the run never began.
func execute(ctx context.Context, settings runner.Settings, db *store.Store, plan store.Plan, work runner.Work) (runID string, _ error) {
	session, err := runner.Open(ctx, settings, db)
	if err != nil {
		return "", err
	}
	if err := db.StartRun(ctx, settings.RunID, settings.LockfileVersion, plan); err != nil {
		return "", errors.Join(err, session.Close(ctx))
	}
	err = session.Run(ctx, work)
	err = cmp.Or(err, session.Close(ctx))

	status := store.RunCompleted
	switch {
	case err != nil && ctx.Err() != nil:
		status, err = store.RunInterrupted, context.Cause(ctx)
	case err != nil:
		status = store.RunAborted
	}
	return settings.RunID, errors.Join(err, db.EndRun(context.WithoutCancel(ctx), settings.RunID, status))
}

func (o RunOptions) checkLimits() error {
	if o.Repeats < 0 || o.Repeats > maxRepeats {
		return fmt.Errorf("repeats is %d, and must be from 1 to %d", o.Repeats, maxRepeats)
	}
	if o.Concurrency < 0 || o.Concurrency > maxConcurrency {
		return fmt.Errorf("concurrency is %d, and must be from 1 to %d", o.Concurrency, maxConcurrency)
	}
	return nil
}

func (o RunOptions) plan(lockfile *benchmark.Lockfile) (store.Plan, error) {
	plan := store.Plan{Cases: lockfile.Cases, Repeats: cmp.Or(o.Repeats, 1)}
	if err := o.checkLimits(); err != nil {
		return plan, err
	}
	if len(o.Cases) == 0 {
		if o.Smoke {
			plan.Cases = lockfile.SmokeCases()
		}
		return plan, nil
	}
	wanted := map[string]bool{}
	for _, id := range o.Cases {
		wanted[id] = true
	}
	plan.Cases = slices.DeleteFunc(slices.Clone(plan.Cases), func(c benchmark.Case) bool {
		defer delete(wanted, c.ID)
		return !wanted[c.ID]
	})
	for _, id := range o.Cases {
		if wanted[id] {
			return plan, fmt.Errorf("case %q is not in %s", id, benchmark.LockfileName)
		}
	}
	return plan, nil
}

func (o RunOptions) work(version *source.Version, plan store.Plan) runner.Work {
	total, done := len(plan.Cases)*plan.Repeats, 0
	progress := func() {
		if o.Progress != nil {
			o.Progress(done, total)
		}
	}
	progress()
	return runner.Work{
		Count:       total,
		Concurrency: cmp.Or(o.Concurrency, defaultConcurrency),
		// Every case runs once before any runs twice.
		Load: func(_ context.Context, i int) (*benchmark.Sealed, int, error) {
			return version.Recordings.Open(plan.Cases[i%len(plan.Cases)].ID), i / len(plan.Cases), nil
		},
		Done: func(*runner.Result) {
			done++
			progress()
		},
	}
}
