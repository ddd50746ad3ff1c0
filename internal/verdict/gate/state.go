// Package gate gives the verdict on a run or a CI job, and holds what a job and a
// team server agree on. Nothing in it holds case text.
package gate

import (
	"slices"

	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

// State is what a job starts from.
type State struct {
	// Baseline is the version's, or nil.
	Baseline  *Baseline `json:"baseline,omitzero"`
	Isolation Isolation `json:"isolation"`
}

// Key is all that a result depends on, apart from the model. A job whose key is
// its baseline's need not run.
type Key struct {
	VersionID      string `json:"versionId"`
	HarnessHash    string `json:"harnessHash"`
	ManifestDigest string `json:"manifestDigest"`
	ChecksDigest   string `json:"checksDigest"`
	// FunctionsDigest is of the files of the checks that are functions.
	FunctionsDigest string `json:"functionsDigest,omitzero"`
	Grader          int    `json:"grader"`
}

// Baseline is the default branch's last full result on a version, red or green.
type Baseline struct {
	Key    Key    `json:"key"`
	Commit string `json:"commit,omitzero"`
	Stage  Stage  `json:"stage"`
	// History counts this job's results, and those of the jobs before it with its key.
	History History `json:"history,omitempty"`
}

// Summary is the baseline's run, or nil if there is no baseline.
func (b *Baseline) Summary() *grade.Summary {
	if b == nil {
		return nil
	}
	return b.Stage.Run
}

// RunID is empty if there is no baseline.
func (b *Baseline) RunID() string {
	if b.Summary() == nil {
		return ""
	}
	return b.Summary().RunID
}

// BaselineOf makes a baseline of any run, or gives nil for nil.
func BaselineOf(run *grade.Summary) *Baseline {
	if run == nil {
		return nil
	}
	return &Baseline{Stage: Stage{Run: run}}
}

// Answers reports whether the baseline can stand in for a job, which then runs
// nothing. While a channel is open, every job owes a probe.
func (s State) Answers(job Job, key Key) bool {
	b := s.Baseline
	if b == nil || b.Key != key || !job.MayBeCached() || len(s.Isolation.Open) > 0 {
		return false
	}
	history, gate := b.history(), b.Stage.Gate
	if job.Trigger == Push && job.DefaultBranch && job.Kind == Full {
		// Such a push adds to the counts, and gives a red baseline another hearing.
		isRerun := job.Commit != "" && job.Commit == b.Commit
		return gate.Verdict != grade.Failed && (isRerun || history.Jobs() >= enoughJobs)
	}
	// A red may be chance, unless it is for a case that never passed with this key.
	return gate.Verdict != grade.Failed || slices.ContainsFunc(gate.Failed, func(id string) bool {
		counts := history.recordOf(id).all
		return counts.Failed == counts.Runs && !slices.Contains(gate.Worse, id)
	})
}

// Admission says whether a job became its version's baseline.
type Admission struct {
	Asked    bool   `json:"asked"`
	Admitted bool   `json:"admitted"`
	Reason   string `json:"reason,omitzero"`
}

// After is the state once a job has ended. It sets the result's Channels, Closed
// and Admission, with a server or without.
func (s State) After(result *Result) State {
	before := s.Isolation.Open
	s.Isolation = s.Isolation.After(result.Probe, result.Key)
	result.Channels, result.Closed = s.Isolation.Open, nil
	for _, channel := range before {
		if !slices.ContainsFunc(result.Channels, func(open Channel) bool { return open.Tool == channel.Tool }) {
			result.Closed = append(result.Closed, channel.Tool)
		}
	}

	result.Admission = Admission{Asked: result.Job.AsksToBeBaseline(), Reason: result.whyNotBaseline()}
	if result.Admission.Admitted = result.Admission.Reason == ""; result.Admission.Admitted {
		s.Baseline = result.AsBaseline()
	}
	return s
}

// AsBaseline is what an admitted result leaves for later jobs.
func (r *Result) AsBaseline() *Baseline {
	var history History
	if r.Baseline != nil && r.Baseline.Key == r.Key {
		history = r.Baseline.history()
	}
	return &Baseline{Key: r.Key, Commit: r.Job.Commit, Stage: *r.Main, History: history.with(r.Main)}
}

func (r *Result) whyNotBaseline() string {
	switch {
	case !r.Job.AsksToBeBaseline():
		return "only a push or a schedule asks to be"
	case !r.Job.DefaultBranch:
		return "it is not on the default branch"
	case r.Job.Kind != Full:
		return "it is not a full run"
	// Tracking cases prove nothing, and still need a baseline for their deltas.
	case r.Error != "" || (r.Verdict() == grade.Unknown && r.Ruling().Reason != noneBlocks) || len(r.Main.Gate.Unknown) > 0 || !r.Main.Run.Completed:
		return "not every blocking case was graded"
	case len(r.Channels) > 0:
		return "the world is not frozen, since an isolation channel is open"
	case !world.Frozen(r.Main.Run.Tiers):
		return "the world is not frozen, since the remote tier answered"
	}
	return ""
}
