package github_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/github"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
)

func readJob(env map[string]string) (*github.Job, error) {
	return github.ReadJob(func(name string) string { return env[name] })
}

func with(name, key string, value map[string]any) githubtest.Event {
	event := githubtest.OnBranch(name, "main")
	event.Payload[key] = value
	return event
}

func workflowRun(cause string, head any) githubtest.Event {
	return with("workflow_run", "workflow_run", map[string]any{
		"event": cause, "head_sha": githubtest.HeadSHA, "head_repository": map[string]any{"id": head},
	})
}

func TestJobs(t *testing.T) {
	const own, head, main = githubtest.RepositoryID, githubtest.HeadSHA, githubtest.MainSHA
	server := githubtest.Start(t)
	tag := githubtest.OnBranch("push", "main")
	tag.Ref = "refs/tags/main"
	for name, c := range map[string]struct {
		event               githubtest.Event
		outcome, sha        string
		proposed, onDefault bool
	}{
		"push to main":           {githubtest.OnBranch("push", "main"), "runs", main, false, true},
		"push to a branch":       {githubtest.OnBranch("push", "main-2"), "runs", main, false, false},
		"tag named main":         {tag, "runs", main, false, false},
		"bare schedule":          {githubtest.Event{Name: "schedule", SHA: main, Payload: map[string]any{}}, "runs", main, false, true},
		"merge queue":            {with("merge_group", "merge_group", map[string]any{"head_sha": head}), "runs", head, true, false},
		"own pull request":       {githubtest.PullRequest(), "runs", head, true, false},
		"fork":                   {githubtest.ForkPullRequest(), "skipped", head, true, false},
		"deleted fork":           {githubtest.PullRequestFrom(nil), "skipped", head, true, false},
		"own target":             {githubtest.PullRequest().AsTarget(), "runs", head, true, false},
		"fork on target":         {githubtest.ForkPullRequest().AsTarget(), "refused", head, true, false},
		"deleted fork on target": {githubtest.PullRequestFrom(nil).AsTarget(), "refused", head, true, false},
		"own workflow run":       {workflowRun("pull_request", own), "runs", head, true, false},
		"fork's workflow run":    {workflowRun("pull_request", own+1), "refused", head, true, false},
		"unknown workflow run":   {workflowRun("push", nil), "refused", head, false, false},
		"run after a comment":    {workflowRun("issue_comment", own), "refused", head, false, false},
		"run after a run":        {workflowRun("workflow_run", own), "refused", head, false, false},
		"comment":                {githubtest.OnBranch("issue_comment", "main"), "refused", main, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			job, err := readJob(server.Env(t, c.event))
			require.NoError(t, err)
			outcome := "runs"
			if job.IsHarmlessFork() {
				outcome = "skipped"
			} else if job.Refusal(true) != nil {
				outcome = "refused"
			}
			assert.Equal(t, []any{c.outcome, c.sha, c.proposed, c.onDefault}, []any{outcome, job.SHA, job.Proposed, job.OnDefaultBranch})
		})
	}
}

func TestPullRequestTargetNeedsItsFlag(t *testing.T) {
	job, err := readJob(githubtest.Start(t).Env(t, githubtest.PullRequest().AsTarget()))
	require.NoError(t, err)
	assert.ErrorContains(t, job.Refusal(false), "--allow-pull-request-target")
}

func TestAnEventThatCannotBeReadIsAnError(t *testing.T) {
	server := githubtest.Start(t)
	for _, event := range []githubtest.Event{githubtest.PullRequest(), githubtest.OnBranch("push", "main")} {
		env := server.Env(t, event)
		path := env["GITHUB_EVENT_PATH"]
		for _, text := range []string{`{"pull_request":`, "", "null", "[]", "<html>"} {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
			_, err := readJob(env)
			require.ErrorContains(t, err, "GITHUB_EVENT_PATH: "+path+" is not a GitHub event", text)
		}
		require.NoError(t, os.Remove(path))
		_, err := readJob(env)
		require.ErrorIs(t, err, os.ErrNotExist)

		delete(env, "GITHUB_EVENT_PATH")
		_, err = readJob(env)
		require.ErrorContains(t, err, "GITHUB_EVENT_PATH: it is not set")
	}

	_, err := readJob(server.Env(t, githubtest.OnBranch("pull_request", "main")))
	assert.ErrorContains(t, err, "the file has no pull request")
}
