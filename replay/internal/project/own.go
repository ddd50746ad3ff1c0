package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/harness"
	"github.com/benchcol/benchcol/replay/internal/host"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// loadOwnChecks gives the runs the checks file's functions, judges and accepted changes.
func (p *Project) loadOwnChecks(file *benchmark.ChecksFile) (err error) {
	settings := &p.Settings
	settings.Notes, settings.Cases = file.Cases, map[string]benchmark.Case{}
	for _, c := range p.Version.Cases {
		settings.Cases[c.ID] = c
	}
	if settings.Functions, err = host.Checks(settings.Root, settings.Manifest.Entry, file.Checks); err != nil {
		return err
	}
	settings.Judging = grade.Judging{
		Judges: file.Judges, Manifest: settings.Manifest,
		Recordings: func(_ context.Context, id string) (*benchmark.Sealed, error) {
			return p.Version.Recordings.Open(id), nil
		},
	}
	return settings.Judging.Ready(p.Version.Cases)
}

// FunctionsDigest identifies the code of the checks that are functions. It is empty
// if none has a file of its own.
func (p *Project) FunctionsDigest(ctx context.Context, file *benchmark.ChecksFile) (string, error) {
	checks, err := host.Checks(p.Settings.Root, p.Settings.Manifest.Entry, file.Checks)
	if err != nil {
		return "", err
	}
	var digests []map[string]string
	seen := map[string]bool{}
	for _, check := range checks {
		for _, path := range check.Paths {
			if seen[path] {
				continue
			}
			seen[path] = true
			code, err := harness.ReadFiles(ctx, filepath.Dir(path), &benchmark.Manifest{Harness: []string{filepath.Base(path)}})
			if err == nil {
				digests = append(digests, code.PathDigests)
			} else if !errors.Is(err, harness.ErrEmpty) {
				return "", fmt.Errorf("check %q: %w", check.Name, err)
			}
		}
	}
	if digests == nil {
		return "", nil
	}
	return benchmark.Hash(fmt.Append(nil, digests)), nil // maps print in the order of their keys
}

// Judge asks the checks file's judges again about a run that completed.
func Judge(ctx context.Context, options Options, runID string) (err error) {
	sources := options.Sources()
	file, err := benchmark.LoadChecksFile(sources.Root)
	if err != nil || len(file.Judges) == 0 {
		return err
	}
	settings, err := options.Settings(nil)
	if err != nil {
		return err
	}
	db, err := store.OpenExisting(ctx, settings.Store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	run, err := db.Run(ctx, runID)
	if err != nil || run.Status != store.RunCompleted {
		return err
	}
	settings.RunID, settings.LockfileVersion = run.ID, run.VersionID
	settings.Judging = grade.Judging{Judges: file.Judges, Manifest: settings.Manifest, Recordings: source.Find(ctx, db.Recording, sources)}
	if err := settings.Judging.Ready(run.Plan.Cases); err != nil {
		return err
	}
	return runner.Judge(ctx, settings, db)
}
