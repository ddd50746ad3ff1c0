package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Evidence is where a job's runs are read from.
type Evidence struct {
	// Related is as the store's.
	Related func(ctx context.Context, runID string) ([]store.Link, error)
	// Summarize gives a run as it was graded from its spans, or nil if it was not.
	Summarize grade.Summaries
}

// ErrNotOneJob marks main runs that cannot be the shards of one job.
var ErrNotOneJob = errors.New("these are not the runs of one job")

// Decide gives the verdict on r.MainRuns and the runs that follow them, against
// r.Baseline, in place of any stages that r had. A case of due that no main run
// has is unknown.
func (r *Result) Decide(ctx context.Context, from Evidence, due []benchmark.Case) (err error) {
	r.Main, r.Escalation = nil, nil
	d := decision{Result: r, from: from}
	var mains []store.Link
	for _, id := range r.MainRuns {
		related, err := from.Related(ctx, id)
		if err != nil {
			return err
		}
		mains, d.links = append(mains, related[0]), append(d.links, related...)
	}
	if r.Main, err = d.stage(ctx, mains, due); err != nil || r.Main == nil {
		return err
	}
	r.ruleOnCost()
	r.Escalation, err = d.stage(ctx, d.following(mains, store.EscalationRun, 0), nil)
	return err
}

type decision struct {
	*Result
	from  Evidence
	links []store.Link
}

// following gives the nth follower of each run that has so many. Only the first
// escalation counts, since a job that could try again would clear any failure in the end.
func (d decision) following(runs []store.Link, purpose store.Purpose, n int) (followers []store.Link) {
	for _, run := range runs {
		var own []store.Link
		for _, link := range d.links {
			isListed := func(other store.Link) bool { return other.RunID == link.RunID }
			if link.Follows == run.RunID && link.Purpose == purpose && !slices.ContainsFunc(own, isListed) {
				own = append(own, link)
			}
		}
		if n < len(own) {
			followers = append(followers, own[n])
		}
	}
	return followers
}

func (d decision) stage(ctx context.Context, runs []store.Link, due []benchmark.Case) (*Stage, error) {
	run, err := d.summarize(ctx, runs)
	if run == nil {
		return nil, err
	}
	stage := &Stage{Run: run.Owing(due)}
	for n := 0; ; n++ {
		round, err := d.summarize(ctx, d.following(runs, store.ConfirmationRun, n))
		if err != nil {
			return nil, err
		}
		if round == nil {
			break
		}
		if n == 0 {
			stage.Confirmation = round
		} else {
			stage.Later = append(stage.Later, round)
		}
	}

	h := d.hearingOf(stage)
	switch {
	case runs[0].Purpose == "":
		h.repeats, h.compares = neverRepeats, false
	case d.Abandoned || d.hadConfirmed:
		h.repeats = doneRepeating
	}
	// A store of the first release does not say which runs are a job's.
	if d.Key.Grader == FirstGrader || (h.repeats == neverRepeats && stage.Confirmation != nil) {
		h.ruleByMajority(stage, d.Baseline.Summary())
	} else {
		h.rule(stage)
	}
	return stage, nil
}

// hearingOf takes a stage for the escalation if the result has its main one.
func (r *Result) hearingOf(stage *Stage) hearing {
	h := hearing{cases: seriesOf(stage, r.Baseline.history()), compares: r.Main == nil, isShard: r.Shard.Count > 1, hasBaseline: r.Baseline != nil}
	if h.jobCases = len(h.cases); h.isShard {
		h.jobCases = max(h.jobCases, r.Scope.Blocking)
	}
	if r.Main != nil {
		h.settled = r.Main.Gate.Failed
	}
	return h
}

// summarize joins runs into one. It gives nil if none was graded.
func (d decision) summarize(ctx context.Context, runs []store.Link) (*grade.Summary, error) {
	var graded []*grade.Summary
	for _, run := range runs {
		switch summary, err := d.from.Summarize(ctx, run.RunID); {
		case err != nil:
			return nil, err
		case summary == nil:
			d.Error = cmp.Or(d.Error, fmt.Sprintf("run %s was not graded", run.RunID))
		default:
			graded = append(graded, summary)
		}
	}
	if len(graded) == 0 {
		return nil, nil
	}
	merged, err := grade.Merge(graded...)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotOneJob, err)
	}
	return merged, nil
}
