package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

// Suites and their results encode to what the commands print with --json.
type (
	// Suite pins a corpus of recordings and a recipe, and leaves the code to change.
	Suite = suite.Definition
	// Selector chooses the recordings that have every label which it sets.
	Selector = benchmark.Labels
	// SavedSuite is a suite with a summary of its last gate.
	SavedSuite = suite.Listing
	// SuiteGate is the verdict of a suite, with each recording's outcome.
	SuiteGate = suite.Gate
	// SuiteCase is the replay of one recording.
	SuiteCase = suite.Case
	// SuiteComparison sets two entries against each other.
	SuiteComparison = suite.Comparison
)

// ErrSuiteExists is CreateSuite's error for a name that another suite has.
var ErrSuiteExists = store.ErrSuiteExists

// CreateSuite saves a suite in the store. To save the same one again is no error.
func CreateSuite(ctx context.Context, options Options, definition Suite) error {
	return options.saveSuite(ctx, definition, (*store.Store).AddSuite)
}

// ReplaceSuite saves a suite over any that has its name.
func ReplaceSuite(ctx context.Context, options Options, definition Suite) error {
	return options.saveSuite(ctx, definition, (*store.Store).ReplaceSuite)
}

func (o Options) saveSuite(ctx context.Context, definition Suite, save func(*store.Store, context.Context, Suite) error) (err error) {
	if err := definition.Validate(); err != nil {
		return err
	}
	db, err := store.Open(ctx, o.sources().Store)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	if _, err := corpusOf(ctx, db, definition); err != nil {
		return err
	}
	return save(db, ctx, definition)
}

// ListSuites returns the store's suites, by name.
func ListSuites(ctx context.Context, options Options) (_ []SavedSuite, err error) {
	db, err := store.OpenExisting(ctx, options.sources().Store)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	return db.Suites(ctx)
}

// SuiteOptions name a saved suite.
type SuiteOptions struct {
	Options
	Name string
	// Concurrency is the number of workers, as in RunOptions.
	Concurrency int
	// Progress is called at the start and after each recording, never concurrently.
	Progress func(done, total int)

	// These change the recipe for this call only. Entry and MaxDivergence replace
	// the suite's, and Intended adds to its list.
	Entry         string
	Intended      []string
	MaxDivergence *float64
}

// RunSuite replays a suite's corpus against today's code, with no model and no
// tool running, and stores the result. A gate that fails is no error.
func RunSuite(ctx context.Context, options SuiteOptions) (_ *SuiteGate, err error) {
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
	gate := suite.NewGate(header, s.recipe, cases)
	return gate, s.db.AddSuiteResult(ctx, gate)
}

// CompareOptions name two entries, each in the form of Suite.Entry. An empty one
// is the suite's own.
type CompareOptions struct {
	SuiteOptions
	EntryA, EntryB string
	// The labels default to A and B.
	LabelA, LabelB string
}

// CompareSuite replays a suite's corpus under two entries, and stores the
// result. A regression is no error.
func CompareSuite(ctx context.Context, options CompareOptions) (_ *SuiteComparison, err error) {
	header := suite.NewHeader(suite.KindComparison)
	header.Suite = options.Name
	s, err := options.open(ctx, 2)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, s.db.Close()) }()
	if len(s.corpus) == 0 {
		return nil, fmt.Errorf("suite %s: no recording has its labels, so there is nothing to compare", options.Name)
	}
	a := suite.Side{Label: cmp.Or(options.LabelA, "A"), Entry: cmp.Or(options.EntryA, s.recipe.Entry)}
	b := suite.Side{Label: cmp.Or(options.LabelB, "B"), Entry: cmp.Or(options.EntryB, s.recipe.Entry)}
	// A mistake in the second entry is not worth the wait for the first.
	if _, err := options.tapeSettings(b.Entry); err != nil {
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
	comparison := suite.NewComparison(header, a, b, underA, underB)
	return comparison, s.db.AddSuiteResult(ctx, comparison)
}
