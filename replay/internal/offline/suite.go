package offline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/project"
	"github.com/benchcol/benchcol/replay/internal/runner"
)

// Request names a saved suite. Its fields are as in replay.SuiteOptions.
type Request struct {
	project.Options
	Name, Entry   string
	Intended      []string
	MaxDivergence *float64
	Concurrency   int
	Progress      func(done, total int)
}

// library holds suites and their recordings.
type library interface {
	Suite(ctx context.Context, name string) (suite.Listing, error)
	Recordings(ctx context.Context, selector benchmark.Labels) ([]store.RecordingInfo, error)
	Tombstones(ctx context.Context) (map[string]string, error)
}

// Save checks a suite against the store, and has save put it there.
func Save(ctx context.Context, o project.Options, definition suite.Definition, save func(*store.Store, context.Context, suite.Definition) error) (err error) {
	if err := definition.Validate(); err != nil {
		return err
	}
	db, err := store.Open(ctx, o.Sources().Store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if _, err := corpusOf(ctx, db, definition); err != nil {
		return err
	}
	return save(db, ctx, definition)
}

// Run replays a suite, and stores its gate.
func Run(ctx context.Context, options Request) (_ *suite.Gate, err error) {
	header := suite.NewHeader(suite.KindGate)
	s, err := options.open(ctx, 1)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.db.Close()) }()
	cases, err := s.replay(ctx, s.recipe.Entry, header.ID)
	if err != nil {
		return nil, err
	}
	gate := suite.NewGate(s.stamp(header), s.recipe.Definition, cases)
	return gate, keep(ctx, s.db, gate)
}

// Compare replays a suite under two entries, and stores the result.
func Compare(ctx context.Context, options Request, a, b suite.Side) (_ *suite.Comparison, err error) {
	header := suite.NewHeader(suite.KindComparison)
	s, err := options.open(ctx, 2)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.db.Close()) }()
	if len(s.corpus) == 0 {
		return nil, fmt.Errorf("suite %s: no recording has its labels, so there is nothing to compare", options.Name)
	}
	a.Entry, b.Entry = cmp.Or(a.Entry, s.recipe.Entry), cmp.Or(b.Entry, s.recipe.Entry)
	// A mistake in the second entry is not worth the wait for the first.
	if _, err := tapeSettings(options.Options, b.Entry); err != nil {
		return nil, fmt.Errorf("%s: %w", b.Label, err)
	}
	underA, err := s.replay(ctx, a.Entry, header.ID+"_a")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.Label, err)
	}
	underB, err := s.replay(ctx, b.Entry, header.ID+"_b")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.Label, err)
	}
	comparison := suite.NewComparison(s.stamp(header), a, b, underA, underB)
	return comparison, keep(ctx, s.db, comparison)
}

// openSuite is a suite whose corpus has been resolved.
type openSuite struct {
	Request
	db          *store.Store
	recipe      suite.Listing
	corpus      []string
	done, total int
}

// open prepares a number of passes over the corpus. The caller closes the store.
func (o Request) open(ctx context.Context, passes int) (*openSuite, error) {
	if err := project.CheckLimits(0, o.Concurrency); err != nil {
		return nil, err
	}
	db, err := store.OpenExisting(ctx, o.Sources().Store)
	if err != nil {
		return nil, err
	}
	s := &openSuite{Request: o, db: db}
	if s.recipe, err = o.recipe(ctx, db); err == nil {
		s.corpus, err = corpusOf(ctx, db, s.recipe.Definition)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s.total = passes * len(s.corpus)
	s.advance(0)
	return s, nil
}

func (o Request) recipe(ctx context.Context, db library) (suite.Listing, error) {
	recipe, err := db.Suite(ctx, o.Name)
	if err != nil {
		return suite.Listing{}, err
	}
	recipe.Entry, recipe.Intended = cmp.Or(o.Entry, recipe.Entry), slices.Concat(recipe.Intended, o.Intended)
	if o.MaxDivergence != nil {
		recipe.MaxDivergence = *o.MaxDivergence
	}
	return recipe, recipe.Validate()
}

// stamp says in a result's header what it was made with.
func (s *openSuite) stamp(header suite.Header) suite.Header {
	header.Suite, header.Revision = s.Name, s.recipe.Revision
	header.Overrides, header.WorkerFlags = suite.RecipeFlags(s.Entry, s.Intended, s.MaxDivergence), workerFlags(s.Options)
	return header
}

// corpusOf lists a suite's recordings as they are now, each once. One that was
// erased is stood for by its successor.
func corpusOf(ctx context.Context, db library, definition suite.Definition) (ids []string, err error) {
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
	settings, err := tapeSettings(s.Options, entry)
	if err != nil || len(s.corpus) == 0 {
		return nil, err
	}
	if err := readKeys(ctx, s.db, settings.Tape); err != nil {
		return nil, err
	}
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
	var budget suite.DiffBudget
	err = session.Run(ctx, runner.Work{
		Count:       len(s.corpus),
		Concurrency: project.Workers(s.Concurrency),
		Load: func(ctx context.Context, i int) (*benchmark.Sealed, int, error) {
			recording, err := s.db.Recording(ctx, s.corpus[i])
			return recording, 0, err
		},
		Done: func(result *runner.Result) {
			result.Replay.Judge(s.recipe.Intended)
			budget.Trim(&result.Replay.Case)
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
