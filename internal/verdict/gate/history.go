package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const verdictVersion = 1

type storedVerdict struct {
	VerdictVersion int     `json:"verdictVersion"`
	Result         *Result `json:"result"`
}

// VerdictKeeper stores verdicts.
type VerdictKeeper interface {
	KeepVerdict(ctx context.Context, mainRuns []string, verdict store.Verdict) error
}

// Keep stores the result with its runs, as the verdict of the time.
func (r *Result) Keep(ctx context.Context, db VerdictKeeper) error {
	if len(r.MainRuns) == 0 {
		return nil
	}
	bare := *r
	bare.Baseline = nil
	body, err := json.Marshal(storedVerdict{verdictVersion, &bare}, jsonvalue.Lenient)
	if err != nil {
		return err
	}
	baseline, err := json.Marshal(r.Baseline, json.Deterministic(true), jsonvalue.Lenient)
	if err != nil {
		return err
	}
	return db.KeepVerdict(ctx, r.MainRuns, store.Verdict{Body: body, Baseline: baseline, DecidedAt: time.Now()})
}

// Archive is a store of runs that have been made.
type Archive interface {
	Run(ctx context.Context, id string) (*store.Run, error)
	Related(ctx context.Context, runID string) ([]store.Link, error)
	Verdict(ctx context.Context, mainRun string) (store.Verdict, error)
}

// AtTheTime reads the verdict that was kept for the job of any of its runs. It
// gives nil if there is none.
func AtTheTime(ctx context.Context, db Archive, runID string) (*Result, error) {
	related, err := db.Related(ctx, runID)
	if err != nil || related[0].DecidedAt.IsZero() {
		return nil, err
	}
	kept, err := db.Verdict(ctx, related[0].RunID)
	if err != nil {
		return nil, err
	}
	var stored storedVerdict
	if json.Unmarshal(kept.Body, &stored) != nil || stored.VerdictVersion != verdictVersion || json.Unmarshal(kept.Baseline, &stored.Result.Baseline) != nil {
		return nil, fmt.Errorf("the verdict of run %s is not of version %d: upgrade benchcol", runID, verdictVersion)
	}
	stored.Result.DecidedAt = kept.DecidedAt
	return stored.Result, nil
}

// Review decides on a stored run from its spans.
type Review struct {
	Store Archive
	// Summarize grades a run, or gives store.ErrNotFound.
	Summarize grade.Summaries
	// State finds the baseline of a job that kept no verdict. It may be nil.
	State func(ctx context.Context, versionID string) (State, error)
	// Baseline is a run to take in place of the one that was used.
	Baseline string
}

// Decide gives the verdict that the run's job gets now. then is AtTheTime's.
func (v Review) Decide(ctx context.Context, runID string, then *Result) (*Result, error) {
	related, err := v.Store.Related(ctx, runID)
	if err != nil {
		return nil, err
	}
	main, err := v.Store.Run(ctx, related[0].RunID)
	if err != nil {
		return nil, err
	}
	now := Result{MainRuns: []string{main.ID}}
	var due []benchmark.Case
	from := Evidence{v.Store.Related, v.unlessPruned}
	switch {
	case then != nil:
		now, due = *then, then.due()
		now.DecidedAt, now.hadConfirmed = time.Time{}, then.Error == "" && len(then.Ruling().Unknown) == 0
		// A run that was cut off before it was graded had no say, and gets none now.
		from.Summarize = func(ctx context.Context, runID string) (*grade.Summary, error) {
			if then.Error != "" && then.SummaryOf(runID) == nil {
				return nil, nil
			}
			return v.unlessPruned(ctx, runID)
		}
	case main.Purpose != "":
		now.Error = "the job has given no verdict: it is still running, or was killed"
	}
	if now.Baseline, err = v.baseline(ctx, main, then); err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	return &now, now.Decide(ctx, from, due)
}

func (r *Result) due() (cases []benchmark.Case) {
	if r.Main != nil {
		for _, c := range r.Main.Run.Cases {
			cases = append(cases, c.Case)
		}
	}
	return cases
}

func (v Review) unlessPruned(ctx context.Context, runID string) (*grade.Summary, error) {
	summary, err := v.Summarize(ctx, runID)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return summary, err
}

// baseline keeps a job's as it was, since it may be of many shards or of another
// machine. That of a plain run is graded like the run, while the store has it.
func (v Review) baseline(ctx context.Context, main *store.Run, then *Result) (*Baseline, error) {
	switch {
	case v.Baseline != "":
		chosen, err := v.Summarize(ctx, v.Baseline)
		return BaselineOf(chosen), err
	case then != nil && main.Purpose != "":
		return then.Baseline, nil
	case main.Plan.Baseline == "":
		return nil, nil
	case then == nil && v.State != nil:
		if state, err := v.State(ctx, main.VersionID); err != nil || state.Baseline.RunID() == main.Plan.Baseline {
			return state.Baseline, err
		}
	}
	summary, err := v.unlessPruned(ctx, main.Plan.Baseline)
	if summary == nil && then != nil {
		return then.Baseline, err
	}
	return BaselineOf(summary), err
}
