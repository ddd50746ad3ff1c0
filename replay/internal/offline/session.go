// Package offline replays recordings with the model on tape: suites, comparisons and forks.
package offline

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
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

// surrogateKey is nil in a job that is not trusted with the key's secret. Prompts
// are then compared as they are.
func surrogateKey(ctx context.Context, db record.Library) *surrogate.Key {
	key, err := record.KeyOf(ctx, db, os.Getenv(record.SecretVariable))
	if err != nil {
		return nil
	}
	return &key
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
