// Package project turns a repository's pinned cases into stored runs.
package project

import (
	"cmp"
	"context"
	"errors"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/harness"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// Project is a repository whose pinned cases are to be run.
type Project struct {
	Settings runner.Settings
	Lockfile *benchmark.Lockfile
	// Version and Store are set by Load.
	Version *source.Version
	Store   *store.Store

	sources source.Settings
	// shared holds what the plans of all its runs have in common.
	shared store.Plan
}

// Read takes the manifest and the lockfile. It needs no secret, and starts none of
// the agent's code.
func Read(options Options) (_ *Project, err error) {
	p := &Project{sources: options.Sources()}
	if p.Settings, err = options.Settings(nil); err != nil {
		return nil, err
	}
	if p.Lockfile, err = benchmark.LoadLockfile(p.Settings.Root); err != nil {
		return nil, err
	}
	p.Settings.LockfileVersion = p.Lockfile.Benchmark.VersionID
	p.Settings.Linger, err = runner.LingerFromEnv()
	return p, err
}

// ErrAllErased means that nothing is left to run.
var ErrAllErased = errors.New("every case to run was erased after it was pinned; run `benchcol pin` again")

// Load verifies the recordings of cases before it makes a store, or a model call is
// paid for. The caller must Close the project, also after an error.
func (p *Project) Load(ctx context.Context, cases []benchmark.Case, remote Remote) (err error) {
	if p.Version, err = source.Load(ctx, p.sources, p.Lockfile, cases); err != nil {
		return err
	}
	if len(p.Version.Cases) == 0 {
		return ErrAllErased
	}
	for _, retired := range p.Version.Retired {
		p.shared.Retired = append(p.shared.Retired, retired.ID)
	}
	if err := readHarness(ctx, p.Settings.Root, p.Settings.Manifest, p.Version, &p.shared); err != nil {
		return err
	}
	// A faulty file counts as empty here, and whoever grades says what is wrong with it.
	checks, _ := benchmark.LoadChecksFile(p.Settings.Root)
	checks = cmp.Or(checks, benchmark.NewChecksFile())
	if err := p.loadTools(ctx, checks); err != nil {
		return err
	}
	if err := p.loadOwnChecks(checks); err != nil {
		return err
	}
	if p.Store, err = store.Open(ctx, p.Settings.Store); err != nil {
		return err
	}
	p.Settings.Fixtures = p.Version.FixturesOf
	p.Settings.Remote, err = remote.corpus(ctx, p.Settings.Manifest, p.sources, p.Lockfile, p.Store)
	return err
}

// Close releases the store, if Load got that far.
func (p *Project) Close() error {
	if p.Store == nil {
		return nil
	}
	return p.Store.Close()
}

// Plan is that of a run of loaded cases.
func (p *Project) Plan(cases []benchmark.Case, repeats int, baseline string) store.Plan {
	plan := p.shared
	plan.Cases, plan.Repeats, plan.Baseline = cases, repeats, baseline
	return plan
}

// Work runs every case of a plan once before it runs any twice.
func (p *Project) Work(plan store.Plan, concurrency int, done func(*runner.Result)) runner.Work {
	return runner.Work{
		Count:       len(plan.Cases) * plan.Repeats,
		Concurrency: Workers(concurrency),
		Load: func(_ context.Context, i int) (*benchmark.Sealed, int, error) {
			return p.Version.Recordings.Open(plan.Cases[i%len(plan.Cases)].ID), i / len(plan.Cases), nil
		},
		Done: done,
	}
}

// readHarness adds the harness to a run's plan, with the cases whose text it
// holds. A manifest that names none can still be run, and only its comparisons
// go without labels.
func readHarness(ctx context.Context, root string, manifest *benchmark.Manifest, version *source.Version, plan *store.Plan) error {
	h, err := harness.Read(ctx, root, manifest)
	if errors.Is(err, harness.ErrEmpty) && len(manifest.Harness)+len(manifest.Agents) == 0 {
		return nil
	}
	if err != nil {
		return err
	}
	search, err := h.NewSearch(ctx, harness.DefaultWindow)
	if err != nil {
		return err
	}
	for _, c := range version.Cases {
		if err := cmp.Or(ctx.Err(), search.Add(c.ID, version.Recordings.Open(c.ID).Recording)); err != nil {
			return err
		}
	}
	plan.Harness, plan.TextInHarness = h.Harness, map[string][]string{}
	for _, match := range search.Finish() {
		plan.TextInHarness[match.CaseID] = match.Paths
	}
	return nil
}
