package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// openSuite is a suite whose corpus has been resolved.
type openSuite struct {
	SuiteOptions
	db          *store.Store
	recipe      suite.Definition
	corpus      []string
	done, total int
}

// open prepares a number of passes over the corpus. The caller closes the store.
func (o SuiteOptions) open(ctx context.Context, passes int) (*openSuite, error) {
	if o.Concurrency < 0 || o.Concurrency > maxConcurrency {
		return nil, fmt.Errorf("concurrency is %d, and must be from 1 to %d", o.Concurrency, maxConcurrency)
	}
	db, err := store.OpenExisting(ctx, o.sources().Store)
	if err != nil {
		return nil, err
	}
	s := &openSuite{SuiteOptions: o, db: db}
	if s.recipe, err = o.recipe(ctx, db); err == nil {
		s.corpus, err = corpusOf(ctx, db, s.recipe)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.total = passes * len(s.corpus)
	s.advance(0)
	return s, nil
}

func (o SuiteOptions) recipe(ctx context.Context, db *store.Store) (suite.Definition, error) {
	saved, err := db.Suite(ctx, o.Name)
	if err != nil {
		return suite.Definition{}, err
	}
	recipe := saved.Definition
	recipe.Entry, recipe.Intended = cmp.Or(o.Entry, recipe.Entry), slices.Concat(recipe.Intended, o.Intended)
	if o.MaxDivergence != nil {
		recipe.MaxDivergence = *o.MaxDivergence
	}
	return recipe, recipe.Validate()
}

// corpusOf lists a suite's recordings as they are now, each once. One that was
// erased is stood for by its successor.
func corpusOf(ctx context.Context, db *store.Store, definition suite.Definition) (ids []string, err error) {
	infos, err := db.Recordings(ctx, definition.Selector)
	if err != nil {
		return nil, err
	}
	isNew := make(map[string]bool, len(infos))
	for _, info := range infos {
		ids, isNew[info.ID] = append(ids, info.ID), true
	}
	if len(definition.Recordings) == 0 {
		return ids, nil
	}
	successors, err := db.Tombstones(ctx)
	if err != nil {
		return nil, err
	}
	ids = nil
	for _, named := range definition.Recordings {
		id := cmp.Or(successors[named], named)
		switch first, isStored := isNew[id]; {
		case !isStored:
			return nil, fmt.Errorf("suite %s: recording %q is not in the store; `benchcol recordings list` names them", definition.Name, named)
		case first:
			ids, isNew[id] = append(ids, id), false
		}
	}
	return ids, nil
}

func (s *openSuite) advance(by int) {
	if s.done += by; s.Progress != nil {
		s.Progress(s.done, s.total)
	}
}

// replay plays the corpus to one entry, and returns the cases in its order.
func (s *openSuite) replay(ctx context.Context, entry, runID string) (_ []suite.Case, err error) {
	settings, err := s.tapeSettings(entry)
	if err != nil || len(s.corpus) == 0 {
		return nil, err
	}
	settings.Tape.SurrogateKey = surrogateKey(ctx, s.db)
	// The spans are needed only to notice a bypass. They would repeat the
	// recordings, and must never be taken for a run's evidence.
	dir, err := os.MkdirTemp("", "benchcol-suite-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	settings.Store, settings.RunID = filepath.Join(dir, "spans.db"), runID
	spans, err := store.Open(ctx, settings.Store)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, spans.Close()) }()
	session, err := runner.Open(ctx, settings, spans)
	if err != nil {
		return nil, err
	}

	byID := make(map[string]suite.Case, len(s.corpus))
	err = session.Run(ctx, runner.Work{
		Count:       len(s.corpus),
		Concurrency: cmp.Or(s.Concurrency, defaultConcurrency),
		Load: func(ctx context.Context, i int) (*benchmark.Sealed, int, error) {
			recording, err := s.db.Recording(ctx, s.corpus[i])
			return recording, 0, err
		},
		Done: func(result *runner.Result) {
			result.Replay.Judge(s.recipe.Intended)
			byID[result.CaseRun.CaseID] = result.Replay.Case
			s.advance(1)
		},
	})
	if err := cmp.Or(err, session.Close(ctx)); err != nil {
		return nil, err
	}
	cases := make([]suite.Case, len(s.corpus))
	for i, id := range s.corpus {
		if cases[i] = byID[id]; cases[i].Outcome == "" {
			return nil, fmt.Errorf("no worker was left to replay %s", id)
		}
	}
	return cases, nil
}

// tapeSettings are those of a session on the tape, under an entry that replaces
// the manifest's. With such an entry there need be no manifest.
func (o Options) tapeSettings(entry string) (runner.Settings, error) {
	manifest, err := benchmark.LoadManifest(o.sources().Root)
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
	settings, err := o.settings(manifest)
	settings.Tape = &runner.Tape{}
	return settings, err
}

// surrogateKey is nil in a job that is not trusted with the key's secret. Prompts
// are then compared as they are.
func surrogateKey(ctx context.Context, db *store.Store) *surrogate.Key {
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
