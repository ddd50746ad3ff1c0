package viewer

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// A case's history has up to earlierRuns, of the searchedRuns before its own. It skips
// one of more than maxEarlierCaseRuns, which would be slow to read.
const (
	earlierRuns        = 5
	searchedRuns       = 20
	maxEarlierCaseRuns = 1000
	// maxListedRuns is how far down the list of runs a run's own place is looked for.
	maxListedRuns = 500
)

// history is a case in other runs than the one on the page.
type history struct {
	// Fresh has the repeats that the job made to settle a doubt.
	Fresh    *grade.CaseSummary
	Baseline *pastRun
	// Earlier is the oldest first.
	Earlier  []pastRun
	baseline *gate.Baseline
}

type pastRun struct {
	ID string
	// URL is empty if the store no longer has the run.
	URL string
	c   *grade.CaseSummary
}

func caseIn(summary *grade.Summary, caseID string) *grade.CaseSummary {
	if summary == nil {
		return nil
	}
	at := slices.IndexFunc(summary.Cases, func(c grade.CaseSummary) bool { return c.ID == caseID && len(c.Runs) > 0 })
	if at < 0 {
		return nil
	}
	return &summary.Cases[at]
}

func (v *viewer) historyOf(r *http.Request, run *gradedRun, caseID string) (h history, err error) {
	ctx := r.Context()
	inJob := map[string]bool{run.ID: true}
	for _, other := range run.result.Runs() {
		c := caseIn(other.Summary, caseID)
		if c == nil {
			continue
		}
		id := cmp.Or(c.Shard, other.RunID)
		if inJob[id] = true; other.Purpose == store.ConfirmationRun && id != run.ID {
			h.Fresh = cmp.Or(h.Fresh, &grade.CaseSummary{})
			h.Fresh.Runs = append(h.Fresh.Runs, c.Runs...)
		}
	}
	h.baseline = run.result.Baseline
	if chosen := r.URL.Query().Get("baseline"); chosen != "" {
		if summary := v.readableSummary(ctx, chosen); summary != nil {
			h.baseline = gate.BaselineOf(summary)
		}
	}
	if c := caseIn(h.baseline.Summary(), caseID); c != nil {
		h.Baseline = &pastRun{ID: cmp.Or(c.Shard, h.baseline.RunID()), c: c}
		if h.Baseline.URL, err = v.caseLink(ctx, h.Baseline.ID, caseID); err != nil {
			return h, err
		}
	}
	h.Earlier, err = v.earlierRuns(ctx, run.ID, caseID, inJob)
	if len(h.Earlier) == 1 && h.Baseline != nil && h.Earlier[0].ID == h.Baseline.ID {
		h.Earlier = nil // it would say the same twice
	}
	return h, err
}

func (v *viewer) earlierRuns(ctx context.Context, runID, caseID string, inJob map[string]bool) (earlier []pastRun, _ error) {
	listed, err := v.db.Runs(ctx, 0, maxListedRuns)
	own := slices.IndexFunc(listed, func(each store.RunInfo) bool { return each.ID == runID })
	if own < 0 {
		return nil, err
	}
	listed = slices.DeleteFunc(listed[own+1:], func(each store.RunInfo) bool { return inJob[each.ID] || each.Purpose == store.ConfirmationRun })
	for _, each := range listed[:min(len(listed), searchedRuns)] {
		run, err := v.db.Run(ctx, each.ID)
		if err != nil || len(run.Plan.Cases)*run.Plan.Repeats > maxEarlierCaseRuns || !plans(run, caseID) {
			continue
		}
		if c := caseIn(v.readableSummary(ctx, each.ID), caseID); c != nil {
			if earlier = append(earlier, pastRun{each.ID, casePath(each.ID, caseID), c}); len(earlier) == earlierRuns {
				break
			}
		}
	}
	slices.Reverse(earlier)
	return earlier, ctx.Err()
}

// readableSummary is nil for a run that cannot be read. Its own page says why.
func (v *viewer) readableSummary(ctx context.Context, runID string) *grade.Summary {
	checks, err := v.checks()
	if err != nil {
		return nil
	}
	release, err := v.grading.takeTurn(ctx)
	if err != nil {
		return nil
	}
	defer release()
	if run, err := v.summarize(ctx, checks, runID); err == nil {
		return run.summary
	}
	return nil
}

func plans(run *store.Run, caseID string) bool {
	return slices.ContainsFunc(run.Plan.Cases, func(c benchmark.Case) bool { return c.ID == caseID })
}

// caseLink is empty if the store has no such case in that run.
func (v *viewer) caseLink(ctx context.Context, runID, caseID string) (string, error) {
	planned, err := v.plannedCases(ctx, runID)
	if !planned[caseID] {
		return "", err
	}
	return casePath(runID, caseID), nil
}

// runIDs lists the other runs that have the case, the newest first.
func (h history) runIDs() (ids []string) {
	if h.Baseline != nil {
		ids = append(ids, h.Baseline.ID)
	}
	for _, run := range slices.Backward(h.Earlier) {
		ids = append(ids, run.ID)
	}
	return ids
}

// repeats is how far the case runs of one case agree.
type repeats struct {
	*grade.Consistency
	Links []repeatLink
}

type repeatLink struct {
	grade.RunSummary
	URL string
	// Way is the same letter for those that behaved alike, if not all did.
	Way string
}

func repeatsOf(r *http.Request, line caseLine) (all repeats) {
	if rows := (&grade.Summary{Cases: []grade.CaseSummary{*line.CaseSummary}}).Consistency(); len(rows) > 0 {
		all.Consistency = &rows[0]
	}
	ways := map[[2]string]int{}
	for _, run := range line.Runs {
		link := repeatLink{RunSummary: run, URL: placeOf(r).With("repeat", strconv.Itoa(run.Repeat)).Case(line.RunID, line.ID)}
		if key := [2]string{run.Behaviour, string(run.Verdict)}; all.Consistency != nil && !all.Consistent && run.Verdict != grade.Unknown {
			ways[key] = cmp.Or(ways[key], len(ways)+1)
			link.Way = strconv.Itoa(ways[key])
			if ways[key] <= 'Z'-'A'+1 {
				link.Way = string(rune('A' + ways[key] - 1))
			}
		}
		all.Links = append(all.Links, link)
	}
	return all
}
