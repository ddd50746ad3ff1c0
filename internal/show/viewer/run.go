package viewer

import (
	"cmp"
	"context"
	"errors"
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

const casesPerPage = 20

// tierOrder starts with the tier that is closest to production.
var tierOrder = []string{"captured", "ledger", "live", "authored", "refused", "approximate", "remote", "miss"}

type runView struct {
	*store.Run
	At     place
	Glance *glance
	Took   time.Duration
	// Followed is the run that this one confirms or escalates, if it is stored.
	Followed string
	// FreshRun is the first round of this run's fresh repeats, if it had any.
	FreshRun string
	// Escalation is the run that followed this smoke run, if one did.
	Escalation string
	// Stopped is why the job did not complete.
	Stopped string
	// Today is the verdict by the checks as they are now, if that is another.
	Today *gate.Result
	// Accepted has the cases that failed, and pass by a change that was accepted since.
	Accepted map[string]bool

	Causes paged[causeRow]
	// Query and Cause narrow Cases. Cause has no cases if the run has no such cause.
	Query string
	Cause *cause
	Cases paged[caseRow]
	// Hints are for a query that finds nothing.
	Hints []hint

	Comparison *runComparison
	Notes      []note
	Tiers      []share
	Tools      paged[toolRow]
}

// caseRow is a case with what its user said, which tells more than its id.
type caseRow struct {
	caseLine
	Asked text
	// URL is empty if the case's run is not stored.
	URL string
}

type toolRow struct {
	Name string
	observe.ToolCount
	// Width is the tool's calls against those of the busiest.
	Width   position
	OwnCode float64
}

func (v *viewer) runPage(r *http.Request) (page, error) {
	ctx := r.Context()
	run, err := v.gradeRun(ctx, r.PathValue("run"), r.URL.Query().Get("baseline"))
	if err != nil {
		return page{}, err
	}
	view := &runView{
		Run: run.Run, At: placeOf(r), Glance: run.glance, Took: run.EndedAt.Sub(run.StartedAt), Stopped: run.result.Error,
		Notes: run.notes[:min(len(run.notes), rowsPerPage)], Tiers: sharesOf(tierOrder, run.summary.Tiers), Tools: pageOf(r, "tools", toolRows(run.summary.Tools)),
	}
	if err := errors.Join(v.addJob(ctx, view), v.addToday(ctx, view, run)); err != nil {
		return page{}, err
	}
	if view.Causes, err = v.causeRows(r, run, view.Accepted); err != nil {
		return page{}, err
	}
	if err := v.addCases(r, view, run); err != nil {
		return page{}, err
	}
	view.Comparison, err = v.compare(r, run)
	return page{template: "run", Title: "Run " + run.ID, Section: sectionRuns, Trail: []link{{sectionRuns, "/"}}, Data: view}, err
}

func (v *viewer) addJob(ctx context.Context, view *runView) error {
	related, err := v.db.Related(ctx, view.ID)
	for _, other := range related {
		switch {
		case other.RunID == view.Follows:
			view.Followed = other.RunID
		case other.Follows != view.ID:
		case other.Purpose == store.ConfirmationRun:
			view.FreshRun = cmp.Or(view.FreshRun, other.RunID)
		case other.Purpose == store.EscalationRun:
			view.Escalation = other.RunID
		}
	}
	return err
}

func (v *viewer) addToday(ctx context.Context, view *runView, run *gradedRun) error {
	today, err := v.decideToday(ctx, run)
	if today == nil {
		return err
	}
	if !today.Agrees(run.result) {
		view.Today = today
	}
	view.Accepted = map[string]bool{}
	regraded := map[string]map[string]*grade.CaseSummary{}
	for _, line := range run.cases {
		if regraded[line.RunID] == nil {
			regraded[line.RunID] = today.SummaryOf(line.RunID).ByID()
		}
		now := regraded[line.RunID][line.ID]
		if line.Finding != nil && now != nil && now.Accepted && slices.ContainsFunc(now.Runs, func(repeat grade.RunSummary) bool {
			return repeat.Repeat == line.Shown.Repeat && repeat.Verdict == grade.Passed
		}) {
			view.Accepted[line.ID] = true
		}
	}
	return nil
}

func (v *viewer) addCases(r *http.Request, view *runView, run *gradedRun) error {
	lines, query := run.cases, r.URL.Query()
	if key := query.Get("cause"); key != "" {
		c, _ := run.cause(key)
		view.Cause, lines = &c, c.Cases
	}
	if view.Query = strings.TrimSpace(query.Get("q")); view.Query != "" && len(lines) > 0 {
		index, err := v.indexOf(r.Context(), run)
		if err != nil {
			return err
		}
		if lines = index.search(lines, view.Query, view.Accepted); len(lines) == 0 {
			view.Hints = index.hints(run.cases)
		}
	}
	view.Cases.Pager = newPager(r, "cases", len(lines), casesPerPage)
	for _, line := range lines[view.Cases.Pager.First-1 : view.Cases.Pager.Last] {
		view.Cases.Rows = append(view.Cases.Rows, v.caseRow(r, line))
	}
	return nil
}

func (v *viewer) caseRow(r *http.Request, line caseLine) caseRow {
	row, isStored := caseRow{caseLine: line}, line.RunID == r.PathValue("run")
	if !isStored {
		isStored, _ = v.hasRun(r.Context(), line.RunID) // no link is better than no page
	}
	if isStored {
		row.URL = placeOf(r).Case(line.RunID, line.ID)
	}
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
