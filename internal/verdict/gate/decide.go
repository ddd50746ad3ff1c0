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
	r.Escalation, err = d.stage(ctx, d.following(mains, store.EscalationRun), nil)
	return err
}

type decision struct {
	*Result
	from  Evidence
	links []store.Link
}

// following takes the first of each run's followers, since a job that could try
// again would clear any failure in the end.
func (d decision) following(runs []store.Link, purpose store.Purpose) (followers []store.Link) {
	for _, run := range runs {
		if at := slices.IndexFunc(d.links, func(link store.Link) bool { return link.Follows == run.RunID && link.Purpose == purpose }); at >= 0 {
			followers = append(followers, d.links[at])
		}
	}
	return followers
}

func (d decision) stage(ctx context.Context, runs []store.Link, due []benchmark.Case) (*Stage, error) {
	run, err := d.summarize(ctx, runs)
	if run == nil {
		return nil, err
	}
	confirmation, err := d.summarize(ctx, d.following(runs, store.ConfirmationRun))
	if err != nil {
		return nil, err
	}
	stage := &Stage{Run: run.Owing(due), Confirmation: confirmation}
	stage.Gate = rule(stage.Run, d.Baseline.Summary(), confirmation, grade.Failed)
	// Outside a job nothing is confirmed, and an escalation need not pay again for
	// what the smoke run has confirmed.
	isNew := func(id string) bool { return d.Main == nil || !slices.Contains(d.Main.Gate.Failed, id) }
	if runs[0].Purpose == "" || d.Abandoned || d.hadConfirmed || !run.Completed || !slices.ContainsFunc(stage.Gate.Failed, isNew) {
		return stage, nil
	}
	if confirmation == nil {
		stage.unconfirmed = stage.Gate.Failed
	}
	stage.Gate = rule(stage.Run, d.Baseline.Summary(), confirmation, grade.Unknown)
	return stage, nil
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

// ToConfirm names the cases whose failures still need fresh repeats, as Decide found.
func (r *Result) ToConfirm() (cases []string) {
	for _, stage := range r.Stages() {
		cases = append(cases, stage.unconfirmed...)
	}
	return cases
}

// ToEscalate names the strata that a smoke run found worse than the baseline, and
// that the job has yet to run in full.
func (r *Result) ToEscalate() (strata []string) {
	if r.Job.Kind != Smoke || r.Job.NoEscalation || r.Baseline == nil || r.Escalation != nil || r.Verdict() == grade.Unknown {
		return nil
	}
	for _, delta := range grade.Compare(r.Main.Run, r.Baseline.Summary()).Strata {
		if delta.Delta < 0 {
			strata = append(strata, delta.Stratum)
		}
	}
	return strata
}
