package replay

import (
	"cmp"
	"context"
	"errors"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/replay/internal/offline"
	"github.com/benchcol/benchcol/replay/internal/project"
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
	return offline.Save(ctx, project.Options(options), definition, (*store.Store).AddSuite)
}

// ReplaceSuite saves a suite over any that has its name.
func ReplaceSuite(ctx context.Context, options Options, definition Suite) error {
	return offline.Save(ctx, project.Options(options), definition, (*store.Store).ReplaceSuite)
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

func (o SuiteOptions) request() offline.Request {
	return offline.Request{
		Options: project.Options(o.Options), Name: o.Name, Concurrency: o.Concurrency, Progress: o.Progress,
		Entry: o.Entry, Intended: o.Intended, MaxDivergence: o.MaxDivergence,
	}
}

// RunSuite replays a suite's corpus against today's code, with no model and no
// tool running, and stores the result. A gate that fails is no error.
func RunSuite(ctx context.Context, options SuiteOptions) (*SuiteGate, error) {
	return offline.Run(ctx, options.request())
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
func CompareSuite(ctx context.Context, options CompareOptions) (*SuiteComparison, error) {
	return offline.Compare(ctx, options.request(),
		suite.Side{Label: cmp.Or(options.LabelA, "A"), Entry: options.EntryA},
		suite.Side{Label: cmp.Or(options.LabelB, "B"), Entry: options.EntryB})
}
