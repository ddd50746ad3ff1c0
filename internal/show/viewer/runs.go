package viewer

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const runsPerPage = 25

type runsView struct {
	Runs   []runLine
	Pager  pager
	Trends []trend
	// Start is set if there is no run.
	Start *start
	// Fault is that of the checks file.
	Fault string
}

// runLine has no Glance while it waits to be graded, or if it is Unreadable.
type runLine struct {
	store.RunInfo
	Glance     *glance
	Unreadable bool
}

// Waiting reports whether a reload may bring the run's Glance.
func (l runLine) Waiting() bool { return l.Glance == nil && !l.Unreadable }

func (v *viewer) runsPage(r *http.Request) (page, error) {
	ctx := r.Context()
	total, err := v.db.CountRuns(ctx)
	if err != nil {
		return page{}, err
	}
	view := &runsView{Pager: newPager(r, "page", total, runsPerPage)}
	p := page{template: "runs", Title: "Runs", Section: sectionRuns, Data: view}
	if total == 0 {
		view.Start, err = v.start(r)
		return p, err
	}
	runs, err := v.db.Runs(ctx, view.Pager.First-1, runsPerPage)
	if err != nil {
		return page{}, err
	}
	checks, err := v.checks()
	if err != nil {
		view.Fault = err.Error()
		checks, _ = grade.Parse(nil) // no text, no fault
	}
	view.Runs = v.runLines(ctx, checks, runs, v.listBudget)
	for i, run := range runs {
		if view.Fault != "" && !v.hasVerdict(ctx, run.ID) {
			view.Runs[i] = runLine{RunInfo: run, Unreadable: true}
		}
	}
	p.Reload = slices.ContainsFunc(view.Runs, runLine.Waiting)
	var lockfile *benchmark.Lockfile
	if v.Project != nil {
		lockfile, _ = benchmark.LoadLockfile(v.Project.Root) // Settings shows its fault
	}
	if jobs := comparableJobs(view.Runs, lockfile); len(jobs) > 0 {
		for _, m := range measures {
			view.Trends = append(view.Trends, m.plot(jobs))
		}
	}
	return p, ctx.Err()
}

func (v *viewer) runLines(ctx context.Context, checks *grade.Grader, runs []store.RunInfo, budget time.Duration) (lines []runLine) {
	for _, run := range runs {
		// One run must not hide the others, and its own page gives the error.
		known, err := v.glanceAt(ctx, checks, run.ID, &budget)
		lines = append(lines, runLine{run, known, err != nil})
	}
	return lines
}

// hasVerdict reports whether a run can be shown without the project's checks.
func (v *viewer) hasVerdict(ctx context.Context, runID string) bool {
	related, err := v.db.Related(ctx, runID)
	return err == nil && !related[0].DecidedAt.IsZero()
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
