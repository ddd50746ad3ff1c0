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
	Grader         int    `json:"grader"`
}

// Baseline is the default branch's last full result on a version, red or green.
type Baseline struct {
	Key    Key    `json:"key"`
	Commit string `json:"commit,omitzero"`
	Stage  Stage  `json:"stage"`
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
	return s.Baseline != nil && s.Baseline.Key == key && job.MayBeCached() && len(s.Isolation.Open) == 0 && !s.Baseline.spared()
}

// spared reports a green baseline with a case that never passed, and was let off
// as mixed on the baseline before. A job that ran now would not let it off.
func (b *Baseline) spared() bool {
	gate := b.Stage.Gate
	return gate.Verdict == grade.Passed && slices.ContainsFunc(b.Stage.Run.Cases, func(c grade.CaseSummary) bool {
		return c.Counts().Passed == 0 && slices.Contains(gate.Mixed, c.ID)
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
	return &Baseline{Key: r.Key, Commit: r.Job.Commit, Stage: *r.Main}
}

func (r *Result) whyNotBaseline() string {
	switch {
	case !r.Job.AsksToBeBaseline():
		return "only a push or a schedule asks to be"
	case !r.Job.DefaultBranch:
		return "it is not on the default branch"
	case r.Job.Kind != Full:
		return "it is not a full run"
	case r.Error != "" || r.Verdict() == grade.Unknown || len(r.Main.Gate.Unknown) > 0:
		return "not every blocking case was graded"
	case len(r.Channels) > 0:
		return "the world is not frozen, since an isolation channel is open"
	case !world.Frozen(r.Main.Run.Tiers):
		return "the world is not frozen, since the remote tier answered"
	}
	return ""
}
