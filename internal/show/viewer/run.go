package viewer

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	shownCauses  = 5
	casesPerPage = 20
)

// tierOrder starts with the tier that is closest to production.
var tierOrder = []string{"captured", "ledger", "live", "authored", "refused", "approximate", "remote", "miss"}

type runView struct {
	*store.Run
	Glance *glance
	Took   time.Duration
	// FreshRun is the first round of this run's fresh repeats, if it had any.
	FreshRun string
	// Escalation is the run that followed this smoke run, if one did.
	Escalation string
	// Stopped is why the job did not complete.
	Stopped string
	// Today is the verdict by the checks as they are now, if that is another.
	Today *gate.Result

	Causes     []cause
	MoreCauses int
	Query      string
	Cases      paged[caseRow]

	// Baseline is the run that Deltas and Changes compare with, and Chosen is set
	// if the reader picked it from Others.
	Baseline       string
	BaselineStored bool
	Chosen         string
	Others         []store.RunInfo
	Deltas         *intervals
	Unpaired       int
	Changes        *observe.Changes

	Notes []note
	Tiers []share
	Tools paged[toolRow]
}

// caseRow is a case with what its user said, which tells more than its id.
type caseRow struct {
	caseLine
	Asked text
	URL   string
}

type toolRow struct {
	Name string
	observe.ToolCount
	// Width is the tool's calls against those of the busiest.
	Width   position
	OwnCode float64
}

func (v *viewer) runPage(r *http.Request) (page, error) {
	ctx, query := r.Context(), r.URL.Query()
	run, err := v.gradeRun(ctx, r.PathValue("run"), query.Get("baseline"))
	if err != nil {
		return page{}, err
	}
	causes := run.causes[:min(len(run.causes), shownCauses)]
	view := &runView{
		Run: run.Run, Glance: run.glance, Took: run.EndedAt.Sub(run.StartedAt),
		Causes: causes, MoreCauses: len(run.causes) - len(causes), Query: strings.TrimSpace(query.Get("q")),
		Chosen: query.Get("baseline"), Changes: run.changes, Notes: run.notes[:min(len(run.notes), rowsPerPage)],
		Tiers: sharesOf(tierOrder, run.summary.Tiers), Tools: pageOf(r, "tools", toolRows(run.summary.Tools)),
	}
	if err := v.addJob(ctx, view, run); err != nil {
		return page{}, err
	}
	if run.deltas != nil {
		view.Baseline, view.Unpaired = run.baseline, run.deltas.Unpaired
		var strata []grade.Delta
		if len(run.deltas.Strata) > 1 {
			strata = run.deltas.Strata
		}
		view.Deltas = drawIntervals(run.deltas.Overall, pageOf(r, "strata", strata))
	}
	if view.BaselineStored, err = v.hasRun(ctx, view.Baseline); err != nil {
		return page{}, err
	}
	if view.Others, err = v.db.Runs(ctx, 0, rowsPerPage); err != nil {
		return page{}, err
	}
	view.Others = slices.DeleteFunc(view.Others, func(other store.RunInfo) bool { return other.ID == run.ID })
	view.Cases = v.caseRows(r, search(run.cases, view.Query))
	return page{template: "run", Title: "Run " + run.ID, Section: sectionRuns, Trail: []link{{sectionRuns, "/"}}, Data: view}, nil
}

func (v *viewer) addJob(ctx context.Context, view *runView, run *gradedRun) error {
	related, err := v.db.Related(ctx, run.ID)
	if err != nil {
		return err
	}
	for _, other := range related {
		switch {
		case other.Follows != run.ID:
		case other.Purpose == store.ConfirmationRun:
			view.FreshRun = cmp.Or(view.FreshRun, other.RunID)
		case other.Purpose == store.EscalationRun:
			view.Escalation = other.RunID
		}
	}
	view.Stopped = run.result.Error
	view.Today, err = v.decideToday(ctx, run)
	return err
}

func search(cases []caseLine, query string) []caseLine {
	if query = strings.ToLower(query); query == "" {
		return cases
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c caseLine) bool { return !c.matches(query) })
}

func (v *viewer) caseRows(r *http.Request, cases []caseLine) paged[caseRow] {
	rows := paged[caseRow]{Pager: newPager(r, "cases", len(cases), casesPerPage)}
	for _, line := range cases[rows.Pager.First-1 : rows.Pager.Last] {
		rows.Rows = append(rows.Rows, v.caseRow(r, line))
	}
	return rows
}

func (v *viewer) caseRow(r *http.Request, line caseLine) caseRow {
	row := caseRow{caseLine: line, URL: placeOf(r).Case(line.RunID, line.ID)}
	// The case's own page says why a recording cannot be read.
	if recording, err := v.recordings()(r.Context(), line.ID); err == nil {
		row.Asked = lastAsked(recording)
	}
	return row
}

func toolRows(tools observe.ToolUse) (rows []toolRow) {
	shares := tools.Shares()
	names := slices.SortedFunc(maps.Keys(tools), func(a, b string) int { return cmp.Or(tools[b].Calls-tools[a].Calls, cmp.Compare(a, b)) })
	for _, name := range names {
		rows = append(rows, toolRow{name, tools[name], position(tools[name].Calls) / position(tools[names[0]].Calls), shares[name]})
	}
	return rows
}
