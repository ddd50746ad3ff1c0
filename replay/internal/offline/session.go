// Package offline replays recordings with the model on tape: suites, comparisons and forks.
package offline

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/project"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// tapeSettings are those of a session on the tape, under an entry that replaces
// the manifest's. With such an entry there need be no manifest.
func tapeSettings(o project.Options, entry string) (runner.Settings, error) {
	manifest, err := benchmark.LoadManifest(o.Sources().Root)
	if entry != "" && errors.Is(err, fs.ErrNotExist) {
		manifest, err = &benchmark.Manifest{}, nil
	}
	if err != nil {
		return runner.Settings{}, err
	}
	manifest.EndState = nil // nothing here grades it
	if entry != "" {
		function, err := suite.ParseEntry(entry)
		if err != nil {
			return runner.Settings{}, err
		}
		replaceEntry(manifest, function)
	}
	settings, err := o.Settings(manifest)
	settings.Tape = &runner.Tape{}
	return settings, err
}

// readKeys sets nothing in a job that is not trusted with the key's secret. Prompts
// are then compared as they are.
func readKeys(ctx context.Context, db record.Library, tape *runner.Tape) error {
	digests, err := db.ErasedValues(ctx)
	if err != nil {
		return err
	}
	if key, keyErr := record.KeyOf(ctx, db, os.Getenv(record.SecretVariable)); keyErr == nil {
		tape.SurrogateKey = &key
		tape.Erased, err = surrogate.NewErased(key, digests)
	}
	return err
}

// workerFlags spells the options that a command needs to give the same result again.
func workerFlags(o project.Options) (flags []string) {
	if o.CollectorConfig != "" {
		flags = append(flags, "--collector-config", o.CollectorConfig)
	}
	if o.CaseTimeout != 0 {
		flags = append(flags, "--case-timeout", o.CaseTimeout.String())
	}
	if o.StartTimeout != 0 {
		flags = append(flags, "--start-timeout", o.StartTimeout.String())
	}
	return flags
}

// keep stores a result, and then takes its diffs away, so that a caller prints no case text unawares.
func keep(ctx context.Context, db *store.Store, result suite.Result) error {
	err := db.AddSuiteResult(ctx, result)
	for _, c := range slices.Concat(result.Sides()...) {
		c.Diffs = nil
	}
	return err
}

// replaceEntry leaves each reset with the code that the manifest meant.
func replaceEntry(manifest *benchmark.Manifest, entry benchmark.Function) {
	old := manifest.Entry
	for _, declared := range manifest.Stores {
		switch reset := declared.Reset; {
		case reset.Command != nil:
		case old.Command == nil:
			reset.Module = cmp.Or(reset.Module, old.Module)
		case entry.Command == nil:
			reset.Command = old.Command
		}
	}
	if entry.Command == nil {
		entry.NodeArgs = old.NodeArgs
	}
	manifest.Entry = entry
}
