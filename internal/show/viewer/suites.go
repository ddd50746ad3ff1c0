package viewer

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

type suiteStore interface {
	Suites(ctx context.Context) ([]suite.Listing, error)
	Suite(ctx context.Context, name string) (suite.Listing, error)
	Unmatched(ctx context.Context, definition suite.Definition) (*suite.NoMatch, error)
	SuiteResults(ctx context.Context, filter store.ResultFilter) ([]suite.Header, error)
	SuiteResult(ctx context.Context, id string) (suite.Result, error)
	CompareGates(ctx context.Context, a, b string) (*suite.Comparison, error)
	AttachDiffs(ctx context.Context, result suite.Result) error
	Heir(ctx context.Context, id string) (*benchmark.Sealed, error)
}

var suitesLink = link{sectionSuites, "/suites"}

func suitePath(name string) string { return "/suites/" + url.PathEscape(name) }

func resultPath(id string) string { return "/results/" + url.PathEscape(id) }

// suiteCommand is a command of the suite pages.
type suiteCommand struct {
	Line string
	// NeedsStore marks the team server's, which has to be told where the server's store is.
	NeedsStore bool
}

// suiteCommand gives none for no arguments. Suites do not go through the team server's
// API, and without its store a command would quietly use the checkout's own.
func (v *viewer) suiteCommand(args ...string) *suiteCommand {
	switch {
	case len(args) == 0:
		return nil
	case v.Project == nil:
		return &suiteCommand{v.command(args...) + ` --store "${BENCHCOL_STORE:?}"`, true}
	}
	return &suiteCommand{Line: v.command(args...)}
}

type suitesView struct {
	Suites             paged[suite.Listing]
	Comparisons, Forks paged[resultRow]
	// These make the first suite.
	Create, Run *suiteCommand
}

type resultRow struct {
	suite.Header
	// IsOutdated marks a result of a definition that has been replaced.
	IsOutdated bool
}

func resultRows(headers []suite.Header, suites ...suite.Listing) []resultRow {
	revisions, rows := map[string]int{}, make([]resultRow, len(headers))
	for _, listing := range suites {
		revisions[listing.Name] = listing.Revision
	}
	for i, header := range headers {
		rows[i] = resultRow{header, header.Revision < revisions[header.Suite]}
	}
	return rows
}

func (v *viewer) suitesPage(r *http.Request) (page, error) {
	ctx := r.Context()
	suites, err := v.db.Suites(ctx)
	if err != nil {
		return page{}, err
	}
	comparisons, err := v.db.SuiteResults(ctx, store.ResultFilter{Kind: suite.KindComparison})
	if err != nil {
		return page{}, err
	}
	forks, err := v.db.SuiteResults(ctx, store.ResultFilter{Kind: suite.KindFork})
	return page{template: "suites", Title: "Suites", Section: sectionSuites, Data: &suitesView{
		Suites: pageOf(r, "suites", suites), Comparisons: pageOf(r, "comparisons", resultRows(comparisons, suites...)), Forks: pageOf(r, "forks", resultRows(forks)),
		Create: v.suiteCommand("suite", "create", "nightly"), Run: v.suiteCommand("suite", "run", "nightly"),
	}}, err
}

type suiteView struct {
	suite.Listing
	Unmatched *suite.NoMatch
	Results   paged[resultRow]
	// Gates are those to choose two from, newest first.
	Gates []resultRow
	Run   *suiteCommand
}

func (v *viewer) suitePage(r *http.Request) (page, error) {
	ctx := r.Context()
	listing, err := v.db.Suite(ctx, r.PathValue("suite"))
	if err != nil {
		return page{}, err
	}
	results, err := v.db.SuiteResults(ctx, store.ResultFilter{Suite: listing.Name})
	if err != nil {
		return page{}, err
	}
	rows := resultRows(results, listing)
	view := &suiteView{Listing: listing, Results: pageOf(r, "results", rows), Run: v.suiteCommand("suite", "run", listing.Name)}
	view.Gates = slices.DeleteFunc(slices.Clone(rows), func(row resultRow) bool { return row.Kind != suite.KindGate })
	view.Unmatched, err = v.db.Unmatched(ctx, listing.Definition)
	return page{template: "suite", Title: "Suite " + listing.Name, Section: sectionSuites, Trail: []link{suitesLink}, Data: view}, err
}
