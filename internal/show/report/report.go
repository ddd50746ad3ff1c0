// Package report shows a result as text, JSON or JUnit. It decides nothing.
package report

import (
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

// Report is a run's result. It holds no case text.
type Report struct {
	RunID      string          `json:"runId"`
	VersionID  string          `json:"versionId"`
	Status     store.RunStatus `json:"status"`
	DurationMs int64           `json:"durationMs"`

	grade.Counts
	// PassedAfterMiss are those of Passed in which a call went unanswered.
	PassedAfterMiss int `json:"passedAfterMiss"`
	// Gate is the verdict on the run's whole job, which may have had other Runs.
	Gate gate.Ruling `json:"gate"`
	Runs []JobRun    `json:"runs"`
	// Shard is set if the verdict is only on that part of its job.
	Shard gate.Shard `json:"shard,omitzero"`
	// Error is why the job did not complete.
	Error string `json:"error,omitzero"`
	// AtTheTime is absent if no verdict was kept with the run.
	AtTheTime *History `json:"atTheTime,omitzero"`
	// Failures lists the case runs that failed or are unknown, in the version's order.
	Failures []Failure `json:"failures"`
	// OtherFailures keep the job from passing, and are in its other runs.
	OtherFailures []Failure `json:"otherFailures"`
	// Causes groups the cases that failed, and Drift those that left the recorded path.
	Causes []grade.Cause `json:"causes"`
	Drift  []grade.Cause `json:"drift"`
	// Advice groups those that did not pass a check that is not blocking.
	Advice      []grade.Cause       `json:"advice,omitempty"`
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

	// mayHaveEscalated is set for a run from before escalations were linked.
	mayHaveEscalated bool
	command          func(args ...string) string
}

// Failure is a case run that did not pass.
type Failure struct {
	RunID   string         `json:"runId"`
	CaseID  string         `json:"caseId"`
	Repeat  int            `json:"repeat"`
	Stratum string         `json:"stratum"`
	Role    benchmark.Role `json:"role"`
	grade.Result
	Tier string `json:"tier,omitzero"`
	// Rerun is the command that runs this case again.
	Rerun string `json:"rerun"`

	standing gate.Standing
	// inspect is the command that shows its calls, if it is of another run.
	inspect string
}

// JobRun is one of a job's runs. Its shards count as one.
type JobRun struct {
	RunID   string        `json:"runId"`
	Purpose store.Purpose `json:"purpose"`
	grade.Counts
}

// History is the verdict that a run was given when it ended.
type History struct {
	gate.Ruling
	DecidedAt time.Time `json:"decidedAt"`
	// Differs means that the report's own verdict is another, or rests on other cases.
	Differs bool `json:"differs"`
	// Since names what has changed since then, where that is known.
	Since string `json:"since,omitzero"`
}

// Subject is what a report is made of.
type Subject struct {
	Run *store.Run
	// Summary is the run's own, and Result the verdict on its job.
	Summary *grade.Summary
	Result  *gate.Result
	// Then is the verdict of the time, or nil.
	Then *gate.Result
	// Command spells out a benchcol command on the run's store.
	Command func(args ...string) string
}

// Build lays out a run with its verdict.
func Build(of Subject) *Report {
	run, summary, result := of.Run, of.Summary, of.Result
	r := &Report{
		RunID: run.ID, VersionID: run.VersionID, Status: run.Status, DurationMs: run.EndedAt.Sub(run.StartedAt).Milliseconds(),
		Counts: summary.Counts(), Gate: result.Ruling(), Shard: result.Shard, Error: result.Error, Consistency: summary.Consistency(), Judges: summary.Judges,
		Frozen: world.Frozen(summary.Tiers), Tiers: summary.Tiers, Tools: summary.Tools, ToolShares: summary.Tools.Shares(),
		HarnessHash: run.Plan.Harness.Hash, TextInHarness: run.Plan.TextInHarness, Baseline: result.Baseline.RunID(),
		UnscoredRetrievalTools: summary.UnscoredRetrievalTools, BypassedTools: summary.BypassedTools, EndStateErrors: summary.EndStateErrors,
		WorkerWarnings: summary.WorkerWarnings, Retired: summary.Retired,
		PassedAfterMiss: summary.PassedAfterMiss(), Causes: summary.Causes(), Drift: summary.Drift(), Advice: summary.Advice(), command: of.Command,
	}
	for _, other := range result.Runs() {
		r.Runs = append(r.Runs, JobRun{other.RunID, other.Purpose, other.Counts()})
	}
	if of.Then != nil {
		r.AtTheTime = &History{Ruling: of.Then.Ruling(), DecidedAt: of.Then.DecidedAt, Differs: !result.Agrees(of.Then), Since: changedSince(of.Then, result)}
	}
	r.mayHaveEscalated = of.Then == nil && result.Error == "" && run.Plan.Baseline != ""
	r.addCases(of)
	r.UnknownSurfaces = r.Observed.Unknown()
	if baseline := result.Baseline.Summary(); baseline != nil {
		r.Deltas, r.Changes = new(grade.Compare(summary, baseline)), new(summary.Changes(baseline))
		r.Labels, r.UnknownSurfaces = r.Changes.Labels, r.Changes.Unknown
	}
	return r
}

func (r *Report) addCases(of Subject) {
	failure := func(f gate.Finding, run grade.RunSummary) Failure {
		return Failure{
			RunID: f.RunID, CaseID: f.Case.ID, Repeat: run.Repeat, Stratum: f.Case.Stratum, Role: f.Case.Role, Result: run.Result, Tier: run.Tier,
			Rerun: of.Command("run", "--case", f.Case.ID), standing: f.Standing,
		}
	}
	findings := map[string]gate.Finding{}
	for _, f := range of.Result.FindingsIn(of.Summary) {
		findings[f.Case.ID] = f
	}
	for _, c := range of.Summary.Cases {
		if r.Observed.Merge(c.Observed); c.Accepted {
			r.Accepted = append(r.Accepted, c.ID)
		}
		for _, run := range c.Runs {
			if run.Verdict != grade.Passed {
				r.Failures = append(r.Failures, failure(findings[c.ID], run))
			}
		}
	}
	for _, f := range of.Result.FindingsBeyond(of.Summary) {
		other := failure(f, *f.First)
		other.inspect = of.Command("report", f.RunID, "--case", f.Case.ID)
		r.OtherFailures = append(r.OtherFailures, other)
	}
}

func changedSince(then, now *gate.Result) string {
	switch {
	case then.Main == nil || now.Main == nil:
		return ""
	case then.Main.Run.ChecksDigest != now.Main.Run.ChecksDigest:
		return "the checks file has changed"
	case then.Main.Run.GraderVersion != now.Main.Run.GraderVersion:
		return "benchcol's grader has changed"
	case then.Baseline.RunID() != now.Baseline.RunID():
		return "another baseline was chosen"
	case then.Main.Run.Counts().Unknown < now.Main.Run.Counts().Unknown:
		return "some of its spans were erased or pruned"
	}
	return ""
}
