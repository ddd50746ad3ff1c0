package replay

import (
	"cmp"
	"context"
	"errors"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// PostRunOptions name two runs in one store.
type PostRunOptions struct {
	// Store defaults to .otis-bench/bench.db in the current folder.
	Store    string
	Run      StoredRun
	Baseline StoredRun
}

// StoredRun is a run's id, and the harness that it ran on.
type StoredRun struct {
	ID string
	// PreRun defaults to what Run stored. RunCase and other SDKs store none, and
	// without it there are no labels.
	PreRun *PreRun
}

// PostRun is what changed since the baseline: the paths and packages of the
// harness, the surfaces that moved or are unknown, the provider's changes, and
// the labels that follow from them.
type PostRun = observe.Changes

// The kinds of label. Neither is a failure.
const (
	// IncompleteManifest means that a surface moved while the harness hash held.
	IncompleteManifest = observe.IncompleteManifest
	// ChangedNotExercised means that the harness hash moved while no surface did.
	ChangedNotExercised = observe.ChangedNotExercised
)

// PostRunRead compares the stored spans of a run with its baseline's, case by case.
func PostRunRead(ctx context.Context, options PostRunOptions) (_ *PostRun, err error) {
	db, err := store.OpenExisting(ctx, cmp.Or(options.Store, store.DefaultPath(".")))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	run, err := options.Run.read(ctx, db)
	if err != nil {
		return nil, err
	}
	baseline, err := options.Baseline.read(ctx, db)
	if err != nil {
		return nil, err
	}
	return new(run.ChangesFrom(baseline)), nil
}

func (s StoredRun) read(ctx context.Context, db grade.Store) (observe.Run, error) {
	run, err := grade.Observe(ctx, db, s.ID)
	if p := s.PreRun; p != nil {
		run.Harness = benchmark.Harness{Hash: p.HarnessHash, PathDigests: p.PathDigests, Packages: p.Packages, Agents: p.Agents, LFDigests: p.LFDigests}
	}
	return run, err
}
