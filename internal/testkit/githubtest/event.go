package githubtest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// The commits of the events.
const (
	MainSHA  = "1111111111111111111111111111111111111111"
	HeadSHA  = "2222222222222222222222222222222222222222"
	MergeSHA = "3333333333333333333333333333333333333333"
)

// Event is what starts a job.
type Event struct {
	Name, Ref, SHA string
	Payload        map[string]any
}

func ownRepository() map[string]any {
	return map[string]any{"id": RepositoryID, "full_name": Repository, "default_branch": "main", "fork": true}
}

// OnBranch is an event such as push, schedule or workflow_dispatch.
func OnBranch(name, branch string) Event {
	return Event{name, "refs/heads/" + branch, MainSHA, map[string]any{"repository": ownRepository()}}
}

// PullRequest is pull request 7, from a branch of the repository.
func PullRequest(labels ...string) Event {
	return PullRequestFrom(ownRepository(), labels...)
}

// ForkPullRequest is pull request 7, from a fork.
func ForkPullRequest() Event {
	return PullRequestFrom(map[string]any{"id": RepositoryID + 1, "full_name": "other/shop"})
}

// PullRequestFrom is pull request 7, with the given head repository.
func PullRequestFrom(head map[string]any, labels ...string) Event {
	var named []any
	for _, label := range labels {
		named = append(named, map[string]any{"name": label})
	}
	return Event{"pull_request", "refs/pull/7/merge", MergeSHA, map[string]any{
		"repository": ownRepository(),
		"pull_request": map[string]any{
			"number": 7, "labels": named,
			"head": map[string]any{"sha": HeadSHA, "repo": head},
			"base": map[string]any{"sha": MainSHA, "repo": ownRepository()},
		},
	}}
}

// AsTarget is the same pull request as pull_request_target, which runs from main.
func (e Event) AsTarget() Event {
	return Event{"pull_request_target", "refs/heads/main", MainSHA, e.Payload}
}

// Env is the environment of a job that the event started.
func (s *Server) Env(t testing.TB, event Event) map[string]string {
	dir := t.TempDir()
	payload, err := json.Marshal(event.Payload)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "event.json"), payload, 0o600))
	return map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_API_URL": s.URL, "GITHUB_TOKEN": Token, "GITHUB_REPOSITORY": Repository,
		"GITHUB_SERVER_URL": s.URL, "GITHUB_RUN_ID": "900",
		"GITHUB_EVENT_NAME": event.Name, "GITHUB_REF": event.Ref, "GITHUB_SHA": event.SHA,
		"GITHUB_EVENT_PATH": filepath.Join(dir, "event.json"), "GITHUB_STEP_SUMMARY": filepath.Join(dir, "summary.md"),
	}
}
