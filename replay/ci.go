package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

const defaultFullRepeats = 3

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
	return runJob(ctx, options, (*ciJob).run)
}

// MergeCI joins what the shards of a job left, and posts that as RunCI would.
// Each path is a shard's file or a folder to search, and the default is Out. It
// runs none of the agent's code.
func MergeCI(ctx context.Context, options CIOptions, paths ...string) (*CIResult, error) {
	return runJob(ctx, options, func(j *ciJob, ctx context.Context) error { return j.merge(ctx, paths) })
}

func runJob(ctx context.Context, options CIOptions, work func(*ciJob, context.Context) error) (*CIResult, error) {
	event, err := github.ReadJob(os.Getenv)
	if event != nil {
		if event.IsHarmlessFork() {
			return skipped("the pull request is from a fork, or does not say where it is from"), nil
		}
		if err = event.Refusal(options.AllowPullRequestTarget); err == nil {
			err = event.CheckCheckout(ctx, options.Root)
		}
	}
	var job *ciJob
	if err == nil {
		job, err = newCIJob(options, event)
	}
	if err != nil {
		return &CIResult{Status: CIError, Summary: err.Error(), Error: err.Error()}, err
	}

	if err = job.clearOutputs(); err == nil {
		err = work(job, ctx)
	}
	// A cancelled job still says so, or its last status would stand.
	ctx = context.WithoutCancel(ctx)
	err = job.conclude(ctx, err)
	if job.shard.IsPart() && job.result.Main == nil && err == nil {
		return skipped("this shard has no case"), nil
	}
	result := job.summary()
	switch {
	case result.Status == CIError:
		return result, cmp.Or(err, errors.New(result.Summary))
	case err != nil:
		result.Warnings = append(result.Warnings, err.Error())
	}
	return result, nil
}

func skipped(reason string) *CIResult {
	return &CIResult{Status: CISkipped, Summary: reason, Text: "SKIPPED: " + reason + "\n"}
}

func newCIJob(options CIOptions, event *github.Job) (*ciJob, error) {
	options.Root = cmp.Or(options.Root, ".")
	options.Out = cmp.Or(options.Out, filepath.Join(options.Root, store.DefaultDir))
	options.BaselineFile = cmp.Or(options.BaselineFile, filepath.Join(options.Root, store.DefaultDir, "baseline.json"))
	options.Repeats = cmp.Or(options.Repeats, defaultFullRepeats)
	if options.Wait < 0 || options.Poll < 0 {
		return nil, errors.New("a wait cannot be negative")
	}
	if err := (RunOptions{Repeats: options.Repeats, Concurrency: options.Concurrency}).checkLimits(); err != nil {
		return nil, err
	}
	if info, err := os.Stat(options.Root); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the root %s is not a folder", options.Root)
	}
	shard, err := gate.ParseShard(options.Shard)
	job := &ciJob{CIOptions: options, event: event, shard: shard}
	job.result.Flags = portableFlag("--root", options.Root, ".")
	job.result.Flags = append(job.result.Flags, portableFlag("--store", options.Store, store.DefaultPath(options.Root))...)
	return job, err
}

// portableFlag gives nothing for a folder of the runner's own, which means
// nothing on a laptop, or for a URL, which may hold a password.
func portableFlag(name, path, byDefault string) []string {
	if !filepath.IsLocal(path) || strings.Contains(path, ":") || filepath.Clean(path) == byDefault {
		return nil
	}
	return []string{name, filepath.ToSlash(filepath.Clean(path))}
}

func (j *ciJob) summary() *CIResult {
	r := &j.result
	summary := &CIResult{
		Status: CIStatus(r.Outcome()), Summary: r.Headline(), Error: r.Error, Cached: r.Cached,
		Kind: string(r.Job.Kind), Trigger: string(r.Job.Trigger), VersionID: r.Key.VersionID, HarnessHash: r.Key.HarnessHash,
		Admitted: r.Admission.Admitted, Reproduce: r.Reproduce(), Artifact: j.artifact, Warnings: j.warnings, Text: r.Text(),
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
	if r.Baseline != nil {
		summary.BaselineRunID = r.Baseline.Summary().RunID
	}
	for _, finding := range r.Failed() {
		summary.BlockingFailures = append(summary.BlockingFailures, finding.Case.ID)
	}
	for _, channel := range r.Channels {
		summary.IsolationChannels = append(summary.IsolationChannels, channel.Tool)
	}
	return summary
}
