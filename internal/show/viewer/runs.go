package viewer

import (
	"context"
	"net/http"
	"time"

	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const runsPerPage = 25

type runsView struct {
	Runs   []runLine
	Pager  pager
	Trends []trend
	// Start is what makes a first run.
	Start  []string
	Hosted bool
}

// runLine has no Glance while it waits to be graded, or if it is Unreadable.
type runLine struct {
	store.RunInfo
	Glance     *glance
	Unreadable bool
}

func (v *viewer) runsPage(r *http.Request) (page, error) {
	ctx := r.Context()
	total, err := v.db.CountRuns(ctx)
	if err != nil {
		return page{}, err
	}
	view := &runsView{
		Pager: newPager(r, "page", total, runsPerPage), Hosted: v.Project == nil,
		Start: []string{v.command("record", "traces.jsonl"), v.command("init"), v.command("pin"), v.command("run")},
	}
	runs, err := v.db.Runs(ctx, view.Pager.First-1, runsPerPage)
	if err != nil {
		return page{}, err
	}
	checks, err := v.checks()
	if err != nil {
		return page{}, err
	}
	p := page{template: "runs", Title: "Runs", Section: sectionRuns, Data: view}
	budget := v.listBudget
	for _, run := range runs {
		line := runLine{RunInfo: run}
		line.Glance, err = v.glanceAt(ctx, checks, run.ID, &budget)
		// One run must not hide the others, and its own page gives the error.
		line.Unreadable = err != nil
		p.Reload = p.Reload || (line.Glance == nil && err == nil)
		view.Runs = append(view.Runs, line)
	}
	for _, m := range measures {
		view.Trends = append(view.Trends, m.plot(view.Runs))
	}
	return p, ctx.Err()
}

// glanceAt gives nil if the run needs grading and the budget is spent.
func (v *viewer) glanceAt(ctx context.Context, checks *grade.Grader, runID string, budget *time.Duration) (*glance, error) {
	key, err := v.runKey(ctx, checks, runID, "")
	if err != nil {
		return nil, err
	}
	if known, ok := v.grading.glances.Get(key); ok || *budget < 0 {
		return known, nil
	}
	start := time.Now()
	graded, err := v.graded(ctx, checks, key)
	if err != nil {
		return nil, err
	}
	// A run that is still growing is graded on every request. Were it charged for,
	// those after it might never get their turn.
	if graded.Status != store.RunUnfinished {
		*budget -= max(time.Since(start), 1)
	}
	return graded.glance, nil
}
