package viewer

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

type suiteStore interface {
	Suites(ctx context.Context) ([]suite.Listing, error)
	Suite(ctx context.Context, name string) (suite.Listing, error)
	SuiteResults(ctx context.Context, filter store.ResultFilter) ([]suite.Header, error)
	SuiteResult(ctx context.Context, id string) (suite.Result, error)
}

var suitesLink = link{sectionSuites, "/suites"}

type suitesView struct {
	Suites             paged[suite.Listing]
	Comparisons, Forks paged[suite.Header]
	// These make the first of each.
	Create        []string
	Compare, Fork string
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
	name := "nightly"
	if len(suites) > 0 {
		name = suites[0].Name
	}
	return page{template: "suites", Title: "Suites", Section: sectionSuites, Data: &suitesView{
		Suites: pageOf(r, "suites", suites), Comparisons: pageOf(r, "comparisons", comparisons), Forks: pageOf(r, "forks", forks),
		Create:  []string{v.command("suite", "create", name), v.command("suite", "run", name)},
		Compare: v.command("suite", "compare", name, "--entry-a", "MODULE:FUNCTION", "--entry-b", "MODULE:FUNCTION"),
		Fork:    v.command("fork", "RECORDING", "--at", "0"),
	}}, err
}

type suiteView struct {
	suite.Listing
	Results paged[suite.Header]
	Run     string
}

func (v *viewer) suitePage(r *http.Request) (page, error) {
	listing, err := v.db.Suite(r.Context(), r.PathValue("suite"))
	if err != nil {
		return page{}, err
	}
	results, err := v.db.SuiteResults(r.Context(), store.ResultFilter{Suite: listing.Name})
	view := &suiteView{listing, pageOf(r, "results", results), v.command("suite", "run", listing.Name)}
	return page{template: "suite", Title: "Suite " + listing.Name, Section: sectionSuites, Trail: []link{suitesLink}, Data: view}, err
}

type gateView struct {
	*suite.Gate
	Bar   []share
	Cases paged[suite.Case]
	// Confirm forks the first recording that diverged.
	Confirm string
}

type comparisonView struct {
	*suite.Comparison
	BarA, BarB []share
	Cases      paged[suite.Pair]
}

func (v *viewer) resultPage(r *http.Request) (page, error) {
	result, err := v.db.SuiteResult(r.Context(), r.PathValue("result"))
	if err != nil {
		return page{}, err
	}
	head := result.Head()
	p := page{template: string(head.Kind), Title: head.ID, Section: sectionSuites, Trail: []link{suitesLink}, Data: result}
	if head.Suite != "" {
		p.Trail = append(p.Trail, link{head.Suite, "/suites/" + url.PathEscape(head.Suite)})
	}
	switch result := result.(type) {
	case *suite.Gate:
		view := &gateView{Gate: result, Bar: sharesOf(suite.Outcomes, result.Outcomes)}
		if c := result.FirstDiverged(); c != nil {
			view.Confirm = v.command("fork", c.Recording, "--at", strconv.Itoa(c.FirstDivergence.Step))
		}
		sortBy(result.Cases, func(c suite.Case) suite.Outcome { return c.Outcome }, suite.Diverged, suite.Aborted, suite.Withheld, suite.Intended, suite.Clean)
		view.Cases, p.Data = pageOf(r, "recordings", result.Cases), view
	case *suite.Comparison:
		sortBy(result.Cases, func(p suite.Pair) suite.Change { return p.Change }, suite.Regressed, suite.Fixed, suite.Changed, suite.Unchanged)
		p.Data = &comparisonView{
			result, sharesOf(suite.Outcomes, result.A.Outcomes), sharesOf(suite.Outcomes, result.B.Outcomes), pageOf(r, "recordings", result.Cases),
		}
	}
	return p, nil
}

func sortBy[Row any, Key comparable](rows []Row, key func(Row) Key, order ...Key) {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(slices.Index(order, key(a)), slices.Index(order, key(b))) })
}

// firstFindings stops soon, but not before the one that decided the outcome.
func firstFindings(c suite.Case) []suite.Finding {
	shown := c.Findings[:min(len(c.Findings), 5)]
	if c.FirstDivergence != nil && !slices.Contains(shown, *c.FirstDivergence) {
		return append(slices.Clip(shown), *c.FirstDivergence)
	}
	return shown
}

// stepPath is the address of a step on its recording's page.
func stepPath(recording string, step int) string {
	return "/recordings/" + url.PathEscape(recording) + "?steps=" + strconv.Itoa(step/rowsPerPage+1) + "#step-" + strconv.Itoa(step)
}
