package viewer

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/benchcol/benchcol/internal/format/suite"
)

// resultView is what the pages of a gate, a comparison and a fork share.
type resultView struct {
	// IsOutdated marks a result of a definition that has been replaced.
	IsOutdated bool
	Diffs      changesView
	// Confirm forks a recording that diverged.
	Confirm *suiteCommand
}

type gateView struct {
	*suite.Gate
	resultView
	Bar       []share
	Cases     paged[replayRow]
	Unmatched *suite.NoMatch
	Rerun     *suiteCommand
}

type comparisonView struct {
	*suite.Comparison
	resultView
	BarA, BarB []share
	Cases      paged[pairRow]
}

// pairRow lacks the side of a gate that did not have the recording.
type pairRow struct {
	Recording recordingLink
	// Change is empty if a side is missing.
	Change           suite.Change
	HasOtherFindings bool
	A, B             *replayRow
}

func (v *viewer) resultPage(r *http.Request) (page, error) {
	result, err := v.db.SuiteResult(r.Context(), r.PathValue("result"))
	if err != nil {
		return page{}, err
	}
	return v.showResult(r, result)
}

func (v *viewer) pastGatesPage(r *http.Request) (page, error) {
	a, b := r.URL.Query().Get("a"), r.URL.Query().Get("b")
	if a == "" || b == "" {
		return page{}, refuse(http.StatusBadRequest, "Choose two gates on a suite's page.")
	}
	comparison, err := v.db.CompareGates(r.Context(), a, b)
	if err != nil {
		return page{}, err
	}
	return v.showResult(r, comparison)
}

func (v *viewer) showResult(r *http.Request, result suite.Result) (_ page, err error) {
	ctx, head := r.Context(), result.Head()
	p := page{template: string(head.Kind), Title: cmp.Or(head.ID, "Two gates of "+head.Suite), Section: sectionSuites, Trail: []link{suitesLink}}
	var saved suite.Listing
	if head.Suite != "" {
		if saved, err = v.db.Suite(ctx, head.Suite); err != nil {
			return page{}, err
		}
		p.Trail = append(p.Trail, link{head.Suite, suitePath(head.Suite)})
	}
	if err := v.db.AttachDiffs(ctx, result); err != nil {
		return page{}, err
	}
	links := v.newReplayLinks(r)
	shared := resultView{IsOutdated: head.Revision < saved.Revision}
	if shared.Diffs, err = links.changes(result); err != nil {
		return page{}, err
	}
	if lead := suite.LeadOf(result); lead != nil {
		if recording := links.recording(lead.Recording).heir; recording != nil {
			shared.Confirm = v.suiteCommand(lead.ForkArgs(recording)...)
		}
	}
	switch result := result.(type) {
	case *suite.Gate:
		view := &gateView{Gate: result, resultView: shared, Bar: sharesOf(suite.Outcomes, result.Outcomes), Cases: links.gateRows(result)}
		view.Rerun, p.Data = v.suiteCommand(result.RunArgs(saved)...), view
		if len(result.Cases) == 0 && !shared.IsOutdated {
			view.Unmatched, err = v.db.Unmatched(ctx, saved.Definition)
		}
	case *suite.Comparison:
		p.Data = &comparisonView{result, shared, sharesOf(suite.Outcomes, result.A.Outcomes), sharesOf(suite.Outcomes, result.B.Outcomes), links.pairRows(result)}
	case *suite.Fork:
		p.Trail = forkTrail(links.recording(result.Recording))
		p.Data, err = v.forkView(ctx, result, shared, links)
	}
	return p, errors.Join(err, links.err)
}

func (l *replayLinks) gateRows(gate *suite.Gate) paged[replayRow] {
	cases := gate.Sides()[0]
	sortBy(cases, func(c *suite.Case) suite.Outcome { return c.Outcome }, suite.Diverged, suite.Aborted, suite.Withheld, suite.Intended, suite.Clean)
	shown := pageOf(l.request, "recordings", cases)
	rows := paged[replayRow]{Pager: shown.Pager}
	for _, c := range shown.Rows {
		rows.Rows = append(rows.Rows, *l.row(c))
	}
	return rows
}

// pairRows puts what moved first, and then what only one side has.
func (l *replayLinks) pairRows(comparison *suite.Comparison) paged[pairRow] {
	pairs := slices.Clone(comparison.Cases)
	for _, c := range comparison.B.Unpaired {
		pairs = append(pairs, suite.Pair{Recording: c.Recording, B: c})
	}
	for _, c := range comparison.A.Unpaired {
		pairs = append(pairs, suite.Pair{Recording: c.Recording, A: c})
	}
	sortBy(pairs, func(p suite.Pair) suite.Change {
		if p.HasOtherFindings() {
			return suite.Changed
		}
		return p.Change
	}, suite.Regressed, suite.Fixed, suite.Changed, "", suite.Unchanged)
	shown := pageOf(l.request, "recordings", pairs)
	rows := paged[pairRow]{Pager: shown.Pager}
	for _, pair := range shown.Rows {
		rows.Rows = append(rows.Rows, pairRow{l.recording(pair.Recording), pair.Change, pair.HasOtherFindings(), l.row(&pair.A), l.row(&pair.B)})
	}
	return rows
}

func sortBy[Row any, Key comparable](rows []Row, key func(Row) Key, order ...Key) {
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(slices.Index(order, key(a)), slices.Index(order, key(b))) })
}
