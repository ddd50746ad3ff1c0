package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/export"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// ResolveOptions say where a version's cases are, and where their files go.
type ResolveOptions struct {
	// Root is the repository root. The default is the current folder.
	Root string
	// Store defaults to Root/.otis-bench/bench.db. It need not exist if Root has
	// a bundle, and BENCHCOL_BUNDLE_KEY is set.
	Store string
	// AppURL is the team server, which is asked first. The default is OTIS_APP_URL.
	AppURL string
	// Out is the folder to write under. The default is Root/.otis-bench.
	Out string
	// Lockfile and Manifest default to those in Root. With no manifest at all, a
	// record's assertions go by the tools' names.
	Lockfile *Lockfile
	Manifest *Manifest
	// ReplayVersion is the version in a vitest-evals suite's toolReplay, if it
	// sets one. It is part of each replay file's name.
	ReplayVersion string
}

// Resolved is the outcome of ResolveLockfile. Only Cases holds case text.
type Resolved struct {
	// OK is whether Errors is empty.
	OK        bool
	Errors    []string
	VersionID string
	// Out is the folder that the files are under.
	Out string
	// Cases are the live ones, in the lockfile's order. Each brings its fixtures
	// to RunCase.
	Cases []*Recording
	// Retired are the ids of the cases that were erased since they were pinned.
	// Each has a record, and no other file.
	Retired []string
	// Warnings name the calls that no replay file answers as they were recorded.
	Warnings []string
}

// ResolveLockfile writes a version's cases under Out:
//
//	cases/<id>.record.json           stratum, role, weight and assertions; no text
//	recordings/<id>.json             the recording's exact bytes
//	replay/<id>/<tool>/<key>.json    a vitest-evals replay file for each distinct call
//
// It verifies every recording against the lockfile before it writes anything,
// and removes the files of cases that the version no longer has. It never prints.
func ResolveLockfile(ctx context.Context, options ResolveOptions) *Resolved {
	resolved := &Resolved{Out: cmp.Or(options.Out, filepath.Join(options.Root, store.DefaultDir))}
	if err := options.resolve(ctx, resolved); err != nil {
		return &Resolved{Errors: strings.Split(err.Error(), "\n"), VersionID: resolved.VersionID, Out: resolved.Out}
	}
	resolved.OK = true
	return resolved
}

func (o ResolveOptions) resolve(ctx context.Context, resolved *Resolved) (err error) {
	sources := Options{Root: o.Root, Store: o.Store, AppURL: o.AppURL}.sources()
	lockfile, manifest := cmp.Or(o.Lockfile, &Lockfile{}).lockfile, cmp.Or(o.Manifest, &Manifest{}).manifest
	if lockfile == nil {
		if lockfile, err = benchmark.LoadLockfile(sources.Root); err != nil {
			return err
		}
	}
	resolved.VersionID = lockfile.Benchmark.VersionID
	if manifest == nil {
		if manifest, err = benchmark.LoadManifest(sources.Root); errors.Is(err, fs.ErrNotExist) {
			manifest = &benchmark.Manifest{}
		} else if err != nil {
			return err
		}
	}
	version, err := source.Load(ctx, sources, lockfile, lockfile.Cases)
	if err != nil {
		return err
	}

	files := export.Set{VersionID: resolved.VersionID, Manifest: manifest, ReplayVersion: o.ReplayVersion}
	for _, pinned := range version.Cases {
		recording := version.Recordings.Open(pinned.ID)
		if err := cmp.Or(ctx.Err(), files.Add(pinned, recording)); err != nil {
			return fmt.Errorf("case %s: %w", pinned.ID, err)
		}
		resolved.Cases = append(resolved.Cases, &Recording{sealed: recording, fixtures: version.FixturesOf(pinned.ID)})
	}
	for _, pinned := range version.Retired {
		if err := files.AddRetired(pinned); err != nil {
			return err
		}
		resolved.Retired = append(resolved.Retired, pinned.ID)
	}
	resolved.Warnings = files.Warnings
	return files.Write(resolved.Out)
}
