// Package report reads a run back from the store.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

// Report is a run's result. It holds no case text.
type Report struct {
	RunID      string          `json:"runId"`
	VersionID  string          `json:"versionId"`
	Status     store.RunStatus `json:"status"`
	DurationMs int64           `json:"durationMs"`

	grade.Counts `json:",inline"`
	Gate         grade.Gate `json:"gate"`
	// Failures lists the case runs that failed or are unknown, in the version's order.
	Failures    []Failure           `json:"failures"`
	Consistency []grade.Consistency `json:"consistency"`
	// Accepted lists the cases that are graded on an accepted change.
	Accepted []string          `json:"accepted"`
	Judges   []grade.Judgement `json:"judges,omitempty"`

	// Frozen is false if any call had a remote answer.
	Frozen     bool               `json:"frozen"`
	Tiers      map[string]int     `json:"tiers"`
	ToolShares map[string]float64 `json:"toolShares"`
	Tools      observe.ToolUse    `json:"tools"`
	Observed   observe.Observed   `json:"observed"`
	// UnknownSurfaces could not be read, in this run or its baseline.
	UnknownSurfaces []observe.Unknown `json:"unknownSurfaces"`

	HarnessHash string `json:"harnessHash,omitzero"`
	// TextInHarness lists, by case id, the harness files that hold the case's text.
	TextInHarness map[string][]string `json:"textInHarness"`
	// Baseline is the run that Deltas, Changes and Labels compare with.
	Baseline string           `json:"baseline,omitzero"`
	Deltas   *grade.Deltas    `json:"deltas,omitzero"`
	Changes  *observe.Changes `json:"changes,omitzero"`
	Labels   []observe.Label  `json:"labels"`

	UnscoredRetrievalTools []string `json:"unscoredRetrievalTools"`
	// BypassedTools ran without asking the world.
	BypassedTools []string `json:"bypassedTools"`
	// EndStateErrors counts the case runs that were graded on the ledger because
	// their end-state read failed, by cause.
	EndStateErrors map[string]int `json:"endStateErrors"`
	// WorkerWarnings say what the workers could not do about telemetry.
	WorkerWarnings []string `json:"workerWarnings"`
	// Retired are the cases that were left out, since their recording was erased.
	Retired []string `json:"retired"`
}

// Failure is a case run that did not pass.
type Failure struct {
	CaseID       string         `json:"caseId"`
	Repeat       int            `json:"repeat"`
	Stratum      string         `json:"stratum"`
	Role         benchmark.Role `json:"role"`
	grade.Result `json:",inline"`
	Tier         string `json:"tier,omitzero"`
	// Rerun is the command that runs this case again.
	Rerun string `json:"rerun"`
}

// Options say how a run is reported.
type Options struct {
	Grader *grade.Grader
	// Baseline is a run to compare with. The default is the run's own, if it has one.
	Baseline string
	// Judging has the model judges asked, if it is set.
	Judging *Judging
	// Rerun gives the command that runs a case again.
	Rerun func(caseID string) string
}

// Build grades a run, and its baseline by the same checks.
func Build(ctx context.Context, db *store.Store, runID string, options Options) (*Report, error) {
	run, err := db.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	summary, err := summarize(ctx, db, run, options.Grader)
	if err != nil {
		return nil, err
	}
	if options.Judging != nil && summary.Completed {
		Judge(ctx, db, summary, *options.Judging)
	}
	r := &Report{
		RunID: run.ID, VersionID: run.VersionID, Status: run.Status, DurationMs: run.EndedAt.Sub(run.StartedAt).Milliseconds(),
		Counts: summary.Counts(), Consistency: summary.Consistency(), Judges: summary.Judges,
		Frozen: world.Frozen(summary.Tiers), Tiers: summary.Tiers, Tools: summary.Tools, ToolShares: summary.Tools.Shares(),
		HarnessHash: run.Plan.Harness.Hash, TextInHarness: run.Plan.TextInHarness, Baseline: cmp.Or(options.Baseline, run.Plan.Baseline),
		UnscoredRetrievalTools: summary.UnscoredRetrievalTools, BypassedTools: summary.BypassedTools, EndStateErrors: summary.EndStateErrors,
		WorkerWarnings: summary.WorkerWarnings, Retired: summary.Retired,
	}
	for _, c := range summary.Cases {
		r.addCase(c, options.Rerun)
	}
	// A run that is kept as a baseline may have outlived its own.
	if options.Baseline == "" && r.Baseline != "" {
		if _, err := db.Run(ctx, r.Baseline); errors.Is(err, store.ErrNotFound) {
			r.Baseline = ""
		}
	}
	if r.Baseline == "" {
		r.Gate, r.UnknownSurfaces = grade.Decide(summary, nil, nil), r.Observed.Unknown()
		return r, nil
	}
	baseline, err := Summarize(ctx, db, r.Baseline, options.Grader)
	if err != nil {
		return nil, fmt.Errorf("baseline: %w", err)
	}
	r.Gate, r.Deltas, r.Changes = grade.Decide(summary, baseline, nil), new(grade.Compare(summary, baseline)), new(summary.Changes(baseline))
	r.Labels, r.UnknownSurfaces = r.Changes.Labels, r.Changes.Unknown
	return r, nil
}

func (r *Report) addCase(c grade.CaseSummary, rerun func(caseID string) string) {
	r.Observed.Merge(c.Observed)
	if c.Accepted {
		r.Accepted = append(r.Accepted, c.ID)
	}
	for _, run := range c.Runs {
		if run.Verdict != grade.Passed {
			r.Failures = append(r.Failures, Failure{
				CaseID: c.ID, Repeat: run.Repeat, Stratum: c.Stratum, Role: c.Role, Result: run.Result, Tier: run.Tier, Rerun: rerun(c.ID),
			})
		}
	}
}
