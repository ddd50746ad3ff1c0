package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// The menu has runsInMenu of the latest runsForMenu, and no fresh repeats. A page of its own has them all.
const (
	runsInMenu  = 12
	runsForMenu = 100
)

// runComparison sets a run against its baseline, or the run that the reader chose.
type runComparison struct {
	// Baseline is nil if that run is not in the store.
	BaselineID string
	Baseline   *runLine
	Menu       []runLine
	Deltas     *intervals
	Unpaired   int
	Changes    *observe.Changes
	// Directions count all of Moved.
	Directions []direction
	Moved      paged[movedRow]
}

type direction struct {
	grade.Direction
	Cases int
}

type movedRow struct {
	caseRow
	grade.Move
	// BeforeURL is empty if the baseline's case run is not stored.
	BeforeURL string
}

// Tone is the class that colours the move.
func (m movedRow) Tone() string {
	return map[grade.Direction]string{grade.Regressed: "bad", grade.LostProof: "warn", grade.Improved: "good", grade.GainedProof: "info"}[m.Direction]
}

// Label tells a run from the others in one line.
func (l runLine) Label() string {
	if l.Glance == nil {
		return moment(l.StartedAt) + " · " + l.ID
	}
	return strings.Join([]string{moment(l.StartedAt), l.Origin(), verdictWords(l.Glance.Verdict), fmt.Sprintf("%d of %d", l.Glance.Passed, l.Glance.CaseRuns)}, " · ")
}

// Origin says whose code a graded run had, and what kind of run it was.
func (l runLine) Origin() string {
	job := l.Glance.Job
	if job == nil {
		return "outside CI"
	}
	code, kind := string(job.Trigger), string(job.Kind)
	switch {
	case job.PullRequest > 0:
		code = fmt.Sprint("pull request #", job.PullRequest)
	case job.Trigger == gate.PullRequest:
		code = "pull request"
	case job.DefaultBranch:
		code = "default branch"
	}
	if job.Commit != "" {
		code += fmt.Sprintf(" at %.7s", job.Commit)
	}
	switch {
	case l.Glance.Confirms != "":
		kind = "fresh repeats"
	case l.Glance.Escalates != "":
		kind = "escalation"
	}
	return code + " · " + kind
}

func (v *viewer) compare(r *http.Request, run *gradedRun) (*runComparison, error) {
	c := &runComparison{BaselineID: run.baseline, Changes: run.changes}
	if err := v.addMenu(r.Context(), c, run.ID); err != nil || run.deltas == nil {
		return c, err
	}
	var strata []grade.Delta
	if len(run.deltas.Strata) > 1 {
		strata = run.deltas.Strata
	}
	c.Deltas, c.Unpaired = drawIntervals(run.deltas.Overall, pageOf(r, "strata", strata)), run.deltas.Unpaired
	return c, v.addMoves(r, c, run)
}

func (v *viewer) addMenu(ctx context.Context, c *runComparison, ownID string) error {
	runs, err := v.db.Runs(ctx, 0, runsForMenu)
	if err != nil {
		return err
	}
	runs = slices.DeleteFunc(runs, func(run store.RunInfo) bool { return run.ID == ownID || run.Purpose == store.ConfirmationRun })
	runs = runs[:min(len(runs), runsInMenu)]
	isBaseline := func(run store.RunInfo) bool { return run.ID == c.BaselineID }
	if c.BaselineID != "" {
		switch baseline, err := v.db.Run(ctx, c.BaselineID); {
		case err == nil:
			runs = slices.Insert(slices.DeleteFunc(runs, isBaseline), 0, store.RunInfo{ID: baseline.ID, StartedAt: baseline.StartedAt})
		case !errors.Is(err, store.ErrNotFound):
			return err
		}
	}
	if c.Menu, err = v.candidates(ctx, runs, v.listBudget/2); len(c.Menu) > 0 && isBaseline(c.Menu[0].RunInfo) {
		c.Baseline = new(c.Menu[0])
	}
	slices.SortStableFunc(c.Menu, func(a, b runLine) int { return b.StartedAt.Compare(a.StartedAt) })
	return err
}

func (v *viewer) candidates(ctx context.Context, runs []store.RunInfo, budget time.Duration) ([]runLine, error) {
	checks, err := v.checks()
	if err != nil {
		return nil, err
	}
	return v.runLines(ctx, checks, runs, budget), ctx.Err()
}

func (v *viewer) addMoves(r *http.Request, c *runComparison, run *gradedRun) error {
	for _, move := range run.moves {
		if len(c.Directions) == 0 || c.Directions[len(c.Directions)-1].Direction != move.Direction {
			c.Directions = append(c.Directions, direction{Direction: move.Direction})
		}
		c.Directions[len(c.Directions)-1].Cases++
	}
	c.Moved.Pager = newPager(r, "moved", len(run.moves), casesPerPage)
	plans := map[string]map[string]bool{}
	for _, move := range run.moves[c.Moved.Pager.First-1 : c.Moved.Pager.Last] {
		row := movedRow{caseRow: v.caseRow(r, caseLine{CaseSummary: move.After, RunID: run.ID}), Move: move}
		earlier := cmp.Or(move.Before.Shard, run.baseline)
		if plans[earlier] == nil {
			var err error
			if plans[earlier], err = v.plannedCases(r.Context(), earlier); err != nil {
				return err
			}
		}
		if plans[earlier][move.Before.ID] {
			row.BeforeURL = placeOf(r).Case(earlier, move.Before.ID)
		}
		c.Moved.Rows = append(c.Moved.Rows, row)
	}
	return nil
}

// plannedCases is empty for a run that the store does not have.
func (v *viewer) plannedCases(ctx context.Context, runID string) (map[string]bool, error) {
	planned := map[string]bool{}
	run, err := v.db.Run(ctx, runID)
	if errors.Is(err, store.ErrNotFound) {
		return planned, nil
	} else if err != nil {
		return nil, err
	}
	for _, c := range run.Plan.Cases {
		planned[c.ID] = true
	}
	return planned, nil
}

type candidatesView struct {
	RunID string
	At    place
	Runs  paged[runLine]
}

// candidatesPage lists every run, to choose a baseline from.
func (v *viewer) candidatesPage(r *http.Request) (page, error) {
	ctx := r.Context()
	own, err := v.db.Run(ctx, r.PathValue("run"))
	if err != nil {
		return page{}, err
	}
	total, err := v.db.CountRuns(ctx)
	if err != nil {
		return page{}, err
	}
	view := &candidatesView{RunID: own.ID, At: placeOf(r), Runs: paged[runLine]{Pager: newPager(r, "page", total, runsPerPage)}}
	runs, err := v.db.Runs(ctx, view.Runs.Pager.First-1, runsPerPage)
	if err != nil {
		return page{}, err
	}
	view.Runs.Rows, err = v.candidates(ctx, runs, v.listBudget)
	return page{
		template: "candidates", Title: "Choose a run to compare with", Section: sectionRuns, Trail: view.At.trail(), Data: view,
		Reload: slices.ContainsFunc(view.Runs.Rows, runLine.Waiting),
	}, err
}
