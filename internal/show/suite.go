package show

import (
	"context"
	"errors"
	"io"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/cases"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

// Printable is a result that is shown as text, or else encoded as JSON.
type Printable interface{ WriteText(io.Writer) error }

// Suites is a store's suites, each with its last gate.
type Suites struct {
	Suites []suite.Listing `json:"suites"`
}

// WriteText prints a row for each.
func (s Suites) WriteText(w io.Writer) error { return suite.WriteListings(w, s.Suites) }

// Suite finds a gate, comparison or fork by its id, or else a suite by its name.
func Suite(ctx context.Context, project cases.Project, name string) (Printable, error) {
	db, err := project.OpenStore(ctx)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if result, err := db.SuiteResult(ctx, name); !errors.Is(err, store.ErrNotFound) {
		return result, err
	}
	listing, err := db.Suite(ctx, name)
	if err != nil {
		return nil, err
	}
	results, err := db.SuiteResults(ctx, store.ResultFilter{Suite: listing.Name})
	if err != nil {
		return nil, err
	}
	unmatched, err := db.Unmatched(ctx, listing.Definition)
	return suiteHistory{listing, results, unmatched}, err
}

type suiteHistory struct {
	suite.Listing
	Results   []suite.Header `json:"results"`
	unmatched *suite.NoMatch
}

func (h suiteHistory) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	err := h.Listing.WriteText(w, h.Results)
	h.unmatched.Write(out)
	return errors.Join(err, out.Flush())
}
