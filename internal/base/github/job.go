// Package github reads the job that GitHub Actions is running, and posts a
// result to GitHub.
package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/textfile"
)

// Job is what GitHub Actions says of the running job.
type Job struct {
	Event      string
	Repository string // owner/name
	// SHA is the commit that results belong on. For a pull request that is its
	// head, since nobody sees a status on the temporary merge commit.
	SHA string
	// PullRequest is the number of the pull request to comment on, or 0.
	PullRequest int
	Labels      []string
	// Proposed is set for code that is yet to be merged.
	Proposed bool
	// OnDefaultBranch is set if the code under test is the default branch's.
	OnDefaultBranch bool

	APIURL      string
	RunURL      string
	SummaryPath string

	// foreign is set if the code may be a fork's.
	foreign bool
	// workflowSHA is the default branch's commit, on the events that run from there
	// whatever they are about.
	workflowSHA string
}

type repository struct {
	ID            int64  `json:"id"`
	DefaultBranch string `json:"default_branch"`
}

type branch struct {
	SHA  string     `json:"sha"`
	Repo repository `json:"repo"`
}

type pullRequest struct {
	Number int    `json:"number"`
	Head   branch `json:"head"`
	Base   branch `json:"base"`
	Labels []struct {
		Name string `json:"name"`
	} `json:"labels"`
}

type payload struct {
	Ref         string      `json:"ref"`
	Number      int         `json:"number"`
	Repository  repository  `json:"repository"`
	PullRequest pullRequest `json:"pull_request"`
	MergeGroup  struct {
		HeadSHA string `json:"head_sha"`
	} `json:"merge_group"`
	WorkflowRun struct {
		Event          string        `json:"event"`
		HeadSHA        string        `json:"head_sha"`
		HeadRepository repository    `json:"head_repository"`
		PullRequests   []pullRequest `json:"pull_requests"`
	} `json:"workflow_run"`
}

// On these events GitHub gives a fork's job no secrets and a read-only token.
var unprivileged = []string{"pull_request", "pull_request_review", "pull_request_review_comment"}

// ReadJob reads the environment. Outside GitHub Actions it returns nil.
func ReadJob(getenv func(string) string) (*Job, error) {
	job := &Job{
		Event:       getenv("GITHUB_EVENT_NAME"),
		Repository:  getenv("GITHUB_REPOSITORY"),
		SHA:         getenv("GITHUB_SHA"),
		APIURL:      getenv("GITHUB_API_URL"),
		SummaryPath: getenv("GITHUB_STEP_SUMMARY"),
	}
	if job.Event == "" {
		if getenv("GITHUB_ACTIONS") == "true" {
			return nil, errors.New("GITHUB_ACTIONS is set and GITHUB_EVENT_NAME is not, so the job may be a fork's")
		}
		return nil, nil
	}
	if server, run := getenv("GITHUB_SERVER_URL"), getenv("GITHUB_RUN_ID"); server != "" && run != "" {
		job.RunURL = fmt.Sprintf("%s/%s/actions/runs/%s", server, job.Repository, run)
	}
	event, err := readPayload(getenv("GITHUB_EVENT_PATH"))
	if err == nil && slices.Contains(unprivileged, job.Event) && event.PullRequest.Head == (branch{}) {
		err = fmt.Errorf("the event is %s, and the file has no pull request", job.Event)
	}
	if err != nil {
		return nil, fmt.Errorf("GITHUB_EVENT_PATH: %w; the job needs its event to know what to test, so in a container mount that file and pass the variable", err)
	}
	job.read(event, cmp.Or(getenv("GITHUB_REF"), event.Ref))
	return job, nil
}

// readPayload refuses what is no event, which would pass for a fork's and be skipped.
func readPayload(path string) (event payload, err error) {
	if path == "" {
		return event, errors.New("it is not set")
	}
	data, err := textfile.Read(path)
	if err == nil && (jsontext.Value(data).Kind() != '{' || json.Unmarshal(data, &event, jsonvalue.Lenient) != nil) {
		err = fmt.Errorf("%s is not a GitHub event", path)
	}
	return event, err
}

func (j *Job) read(event payload, ref string) {
	defaultBranch := event.Repository.DefaultBranch
	onDefault := defaultBranch != "" && ref == "refs/heads/"+defaultBranch
	if j.Event == "pull_request_target" || j.Event == "workflow_run" {
		j.workflowSHA = j.SHA
	}
	switch {
	case j.Event == "pull_request_target" || slices.Contains(unprivileged, j.Event):
		pull := event.PullRequest
		j.Proposed, j.SHA, j.PullRequest = true, pull.Head.SHA, cmp.Or(pull.Number, event.Number)
		j.foreign = !isSame(pull.Head.Repo, cmp.Or(pull.Base.Repo, event.Repository))
		for _, label := range pull.Labels {
			j.Labels = append(j.Labels, label.Name)
		}
	case j.Event == "workflow_run":
		run := event.WorkflowRun
		j.SHA, j.foreign = run.HeadSHA, !isSame(run.HeadRepository, event.Repository)
		j.Proposed = slices.Contains(unprivileged, run.Event) || run.Event == "merge_group"
		// A run that a fork set off from the default branch names this repository.
		j.foreign = j.foreign || slices.Contains([]string{"pull_request_target", "issue_comment", "workflow_run"}, run.Event)
		if j.Proposed && len(run.PullRequests) > 0 {
			j.PullRequest = run.PullRequests[0].Number
		}
	case j.Event == "issue_comment":
		j.foreign = true // the event does not say whose code the job checked out
	case j.Event == "merge_group":
		j.Proposed, j.SHA = true, cmp.Or(event.MergeGroup.HeadSHA, j.SHA)
	case j.Event == "schedule":
		j.OnDefaultBranch = onDefault || defaultBranch == "" // schedules run nowhere else
	case j.Event == "push" || j.Event == "workflow_dispatch":
		j.OnDefaultBranch = onDefault
	}
}

// isSame compares ids, since the fork flag is also set on a branch of a
// repository that is itself a fork. A missing id matches nothing.
func isSame(a, b repository) bool {
	return a.ID != 0 && a.ID == b.ID
}

// IsHarmlessFork reports a fork's pull request on an event that has no secrets.
// There is nothing to run it with, and nothing to post with.
func (j *Job) IsHarmlessFork() bool {
	return j.foreign && slices.Contains(unprivileged, j.Event)
}

// Refusal says why this job's code must not be run with its credentials, or is nil.
func (j *Job) Refusal(allowPullRequestTarget bool) error {
	switch {
	case j.foreign:
		return fmt.Errorf("refused: %s holds this repository's secrets, and the code is a fork's or of unknown origin; use the pull_request event", j.Event)
	case j.Event == "pull_request_target" && !allowPullRequestTarget:
		return errors.New("refused: pull_request_target needs --allow-pull-request-target, even for a branch of this repository")
	}
	return nil
}

// CheckCheckout refuses a job that would test the default branch, and post the
// result on another commit. That is what a plain checkout does on
// pull_request_target and workflow_run. A root that git cannot read is let by.
func (j *Job) CheckCheckout(ctx context.Context, root string) error {
	if j.workflowSHA == "" || j.workflowSHA == j.SHA {
		return nil
	}
	head, _ := exec.CommandContext(ctx, "git", "-C", root, "rev-parse", "HEAD").Output()
	if strings.TrimSpace(string(head)) == j.workflowSHA {
		return fmt.Errorf("refused: the checkout is the base branch's commit %s, and this %s is about %s; give that as the checkout's ref", j.workflowSHA, j.Event, j.SHA)
	}
	return nil
}
