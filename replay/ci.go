package replay

import (
	"context"
	"time"

	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/replay/internal/ci"
	"github.com/benchcol/benchcol/replay/internal/project"
)

// CIOptions are the flags of `benchcol ci`. On GitHub Actions the zero value
// does what the event implies.
type CIOptions struct {
	Options
	// Kind is smoke or full, and Trigger is pull_request, push, schedule or
	// manual. They override the event, and without one both are needed.
	Kind    string
	Trigger string
	// Repeats is how often a full run or an escalation runs each case. The default is 3.
	Repeats int
	// Concurrency is as in RunOptions.
	Concurrency int
	// MaxCaseRuns caps those of the job, with all its shards. A job that needs more
	// to settle a doubt ends as CIError. The default is no cap.
	MaxCaseRuns int
	// Remote is off by default.
	Remote RemoteOptions
	// BaselineFile is what the CI system caches when there is no server. The
	// default is Root/.otis-bench/baseline.json.
	BaselineFile string
	// Shard is "i/n". A shard posts nothing, and leaves a file in Out for MergeCI.
	Shard string
	// Wait limits a server's grading, which is asked for every Poll. The defaults
	// are 20 minutes and 15 seconds.
	Wait time.Duration
	Poll time.Duration

	NoEscalate bool
	NoComment  bool
	// NoStatus leaves out the commit status and the check run.
	NoStatus bool
	// AllowPullRequestTarget runs a branch of this repository on that event. A
	// fork is refused regardless.
	AllowPullRequestTarget bool

	// Log is told of each step, in a line that holds no case text.
	Log func(line string)
}

// CIStatus is how a job ended.
type CIStatus string

// The statuses. A red baseline that is repeated from the cache is CIFailure.
const (
	CISuccess CIStatus = "success"
	CIFailure CIStatus = "failure"
	CIError   CIStatus = "error"
	CICached  CIStatus = "cached"
	CISkipped CIStatus = "skipped"
)

// CIResult sums up a job. It holds no case text.
type CIResult struct {
	Status  CIStatus `json:"status"`
	Summary string   `json:"summary"`
	// Error is why the job did not complete.
	Error string `json:"error,omitzero"`
	// Cached means that nothing ran, and the run and counts are the baseline's.
	Cached      bool   `json:"cached"`
	Kind        string `json:"kind,omitzero"`
	Trigger     string `json:"trigger,omitzero"`
	VersionID   string `json:"versionId,omitzero"`
	HarnessHash string `json:"harnessHash,omitzero"`

	RunID           string `json:"runId,omitzero"`
	EscalationRunID string `json:"escalationRunId,omitzero"`
	BaselineRunID   string `json:"baselineRunId,omitzero"`
	// Admitted means that the run is now its version's baseline.
	Admitted bool `json:"admitted"`

	// The counts are of RunID alone.
	CaseRuns int `json:"caseRuns"`
	Passed   int `json:"passed"`
	Failed   int `json:"failed"`
	Unknown  int `json:"unknown"`
	// SpentCaseRuns are those of the whole job, and MaxCaseRuns is what it said beforehand.
	SpentCaseRuns int `json:"spentCaseRuns"`
	MaxCaseRuns   int `json:"maxCaseRuns"`
	// Cause is what the first case runs all failed for, if the job stopped at that.
	Cause string `json:"cause,omitzero"`
	// BlockingFailures are the cases that fail the gate.
	BlockingFailures []string `json:"blockingFailures"`
	// IsolationChannels are the tools that carry one case run's work into the next.
	IsolationChannels []string `json:"isolationChannels"`

	// Reproduce is the command that runs the worst cases again, and Artifact the
	// encrypted file that `benchcol report` opens.
	Reproduce string `json:"reproduce,omitzero"`
	Artifact  string `json:"artifact,omitzero"`
	// Warnings say what could not be posted or written. They change no status.
	Warnings []string `json:"warnings"`
	// Text is the whole result, for the job's log.
	Text string `json:"-"`
}

// RunCI is a CI job's whole loop: it runs the cases that are due, grades them
// against the baseline, and posts the result. It always returns a result, and an
// error too when the status is CIError.
func RunCI(ctx context.Context, options CIOptions) (*CIResult, error) {
	return sumUp(ci.Run(ctx, options.settings()))
}

// MergeCI joins what the shards of a job left, and posts that as RunCI would.
// Each path is a shard's file or a folder to search, and the default is Out. It
// runs none of the agent's code.
func MergeCI(ctx context.Context, options CIOptions, paths ...string) (*CIResult, error) {
	return sumUp(ci.Merge(ctx, options.settings(), paths))
}

func (o CIOptions) settings() ci.Settings {
	return ci.Settings{
		Options: project.Options(o.Options), Kind: gate.Kind(o.Kind), Trigger: gate.Trigger(o.Trigger),
		Repeats: o.Repeats, Concurrency: o.Concurrency, MaxCaseRuns: o.MaxCaseRuns, Remote: project.Remote(o.Remote),
		BaselineFile: o.BaselineFile, Shard: o.Shard, Wait: o.Wait, Poll: o.Poll,
		NoEscalate: o.NoEscalate, NoComment: o.NoComment, NoStatus: o.NoStatus, AllowPullRequestTarget: o.AllowPullRequestTarget, Log: o.Log,
	}
}

var ciStatuses = map[grade.Verdict]CIStatus{grade.Passed: CISuccess, grade.Failed: CIFailure, grade.Unknown: CIError}

func sumUp(ended ci.Ending, err error) (*CIResult, error) {
	r := ended.Result
	switch {
	case ended.Skipped != "":
		return &CIResult{Status: CISkipped, Summary: ended.Skipped, Text: "SKIPPED: " + ended.Skipped + "\n"}, nil
	case r == nil:
		return &CIResult{Status: CIError, Summary: err.Error(), Error: err.Error()}, err
	}
	summary := &CIResult{
		Status: ciStatuses[r.Verdict()], Summary: r.Headline(), Error: r.Error, Cached: r.Cached,
		Kind: string(r.Job.Kind), Trigger: string(r.Job.Trigger), VersionID: r.Key.VersionID, HarnessHash: r.Key.HarnessHash,
		BaselineRunID: r.Baseline.RunID(), Admitted: r.Admission.Admitted, Reproduce: r.Reproduce(),
		SpentCaseRuns: r.Spending.Spent, MaxCaseRuns: r.Spending.Most, Cause: r.Ruling().Cause,
		Artifact: ended.Artifact, Warnings: ended.Warnings, Text: report.JobLog(r),
	}
	if r.Cached && summary.Status == CISuccess {
		summary.Status = CICached
	}
	if r.Main != nil {
		counts := r.Main.Run.Counts()
		summary.RunID = r.Main.Run.RunID
		summary.CaseRuns, summary.Passed, summary.Failed, summary.Unknown = counts.CaseRuns, counts.Passed, counts.Failed, counts.Unknown
	}
	if r.Escalation != nil {
		summary.EscalationRunID = r.Escalation.Run.RunID
	}
	for _, finding := range r.Failed() {
		summary.BlockingFailures = append(summary.BlockingFailures, finding.Case.ID)
	}
	for _, channel := range r.Channels {
		summary.IsolationChannels = append(summary.IsolationChannels, channel.Tool)
	}
	return summary, err
}
