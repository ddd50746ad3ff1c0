package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// Kind is how much a job runs.
type Kind string

// Smoke is the smoke subset once, and Full every case at the full repeats.
const (
	Smoke Kind = "smoke"
	Full  Kind = "full"
)

// Trigger is why a job runs.
type Trigger string

// The triggers. A merge queue counts as a pull request.
const (
	PullRequest Trigger = "pull_request"
	Push        Trigger = "push"
	Schedule    Trigger = "schedule"
	Manual      Trigger = "manual"
)

// FullLabel on a pull request asks for a full run.
const FullLabel = "otis-bench:full"

// Job is what one `benchcol ci` is asked to do.
type Job struct {
	Kind    Kind    `json:"kind"`
	Trigger Trigger `json:"trigger"`
	// DefaultBranch is set if the code is the default branch's. Outside GitHub
	// Actions, the trigger is taken at its word.
	DefaultBranch bool   `json:"defaultBranch"`
	Commit        string `json:"commit,omitzero"`
	PullRequest   int    `json:"pullRequest,omitzero"`
	// NoEscalation is set if the user said so, and for a shard, which sees too
	// little of a stratum to say that it got worse.
	NoEscalation bool `json:"noEscalation,omitzero"`
}

// NewJob reads the event, which is nil outside GitHub Actions. A kind or a
// trigger that is not empty overrides what the event implies.
func NewJob(event *github.Job, kind Kind, trigger Trigger) (Job, error) {
	switch {
	case !slices.Contains([]Kind{"", Smoke, Full}, kind):
		return Job{}, fmt.Errorf("--kind is %q, and must be smoke or full", kind)
	case !slices.Contains([]Trigger{"", PullRequest, Push, Schedule, Manual}, trigger):
		return Job{}, fmt.Errorf("--trigger is %q, and must be pull_request, push, schedule or manual", trigger)
	case event == nil && (kind == "" || trigger == ""):
		return Job{}, errors.New("outside GitHub Actions, pass both --kind (smoke or full) and --trigger (pull_request, push, schedule or manual)")
	case event == nil:
		return Job{Kind: kind, Trigger: trigger, DefaultBranch: trigger == Push || trigger == Schedule}, nil
	}
	job := Job{
		Kind: Full, Trigger: cmp.Or(trigger, triggerOf(event)),
		DefaultBranch: event.OnDefaultBranch, Commit: event.SHA, PullRequest: event.PullRequest,
	}
	if job.Trigger == PullRequest && !slices.Contains(event.Labels, FullLabel) {
		job.Kind = Smoke
	}
	job.Kind = cmp.Or(kind, job.Kind)
	return job, nil
}

func triggerOf(event *github.Job) Trigger {
	switch {
	case event.Proposed:
		return PullRequest
	case event.Event == "push":
		return Push
	case event.Event == "schedule":
		return Schedule
	}
	return Manual
}

// AsksToBeBaseline reports whether the job offers its result as the baseline.
func (j Job) AsksToBeBaseline() bool {
	return j.Trigger == Push || j.Trigger == Schedule
}

// MayBeCached is false where the point of the job is to ask the model again.
func (j Job) MayBeCached() bool {
	return j.Trigger == PullRequest || j.Trigger == Push
}

// Due lists the cases that the job runs.
func (j Job) Due(lockfile *benchmark.Lockfile) []benchmark.Case {
	if j.Kind == Smoke {
		return lockfile.SmokeCases()
	}
	return lockfile.Cases
}

// Run is one of a job's runs, as it starts.
type Run struct {
	ID      string        `json:"id"`
	Purpose store.Purpose `json:"purpose"`
	Job     Job           `json:"job"`
	Key     Key           `json:"key"`
	Plan    store.Plan    `json:"plan"`
	// Follows is the run that this one confirms or escalates.
	Follows string `json:"follows,omitzero"`
}

// Stored is the run as a store keeps it. A main run that names no kind of job
// stands alone, as that of `benchcol run` does.
func (r Run) Stored() store.Run {
	stored := store.Run{ID: r.ID, VersionID: r.Key.VersionID, Plan: r.Plan, Purpose: r.Purpose, Follows: r.Follows}
	if r.Purpose == store.MainRun && r.Job.Kind == "" {
		stored.Purpose = ""
	}
	return stored
}
