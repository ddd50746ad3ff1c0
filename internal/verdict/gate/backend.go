// Package gate is what a CI job and a team server agree on: what a job runs,
// what it ends in, and how that is shown. Nothing in it holds case text.
package gate

import (
	"context"
	"slices"

	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Backend keeps what outlives a job, and grades its runs. The job itself always
// runs the cases, into its own store.
type Backend interface {
	// State gives what earlier jobs left for a version. Nothing is no error.
	State(ctx context.Context, versionID string) (State, error)
	// Open announces a run before its first case.
	Open(ctx context.Context, run Run) error
	// Grade closes a run that the job's store has ended, whether or not it
	// completed, and waits for its summary.
	Grade(ctx context.Context, runID string) (*grade.Summary, error)
	// Finish takes the result of a job that was not cached, also one that ended
	// in an error. It keeps the probe's findings, decides on the baseline, and
	// sets the result's Channels and Admission. Of a sharded job, only the merged
	// result is finished.
	Finish(ctx context.Context, result *Result) error
}

// State is what a job starts from.
type State struct {
	// Baseline is the version's, or nil.
	Baseline  *Baseline `json:"baseline,omitzero"`
	Isolation Isolation `json:"isolation"`
}

// Purpose says why a job makes a run.
type Purpose string

// The purposes of a run. The isolation probe is no run: it is never graded.
const (
	Main         Purpose = "main"
	Confirmation Purpose = "confirmation"
	Escalation   Purpose = "escalation"
)

// ConfirmationSuffix follows a run's id in the id of its fresh repeats, so that
// whoever reads a store finds the one from the other.
const ConfirmationSuffix = "_fresh"

// Run is one of a job's runs, as it starts.
type Run struct {
	ID      string     `json:"id"`
	Purpose Purpose    `json:"purpose"`
	Job     Job        `json:"job"`
	Key     Key        `json:"key"`
	Plan    store.Plan `json:"plan"`
	// Follows is the run that this one confirms or escalates.
	Follows string `json:"follows,omitzero"`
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
