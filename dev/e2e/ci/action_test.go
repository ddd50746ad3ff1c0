package ci

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/githubtest"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

func TestTheActionPassesOnTheVerdict(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Setenv("RUNNER_TEMP", filepath.Join(r.Root, "runner"))
	r.Setenv("GITHUB_OUTPUT", filepath.Join(r.Root, "outputs"))
	r.Setenv("ROOT", ".")
	r.Setenv("ARGS", "--repeats 1\n--no-escalate")
	step := func(exit int, event githubtest.Event, shard string) string {
		for name, value := range r.github.Env(t, event) {
			r.Setenv(name, value)
		}
		r.Setenv("SHARD", shard)
		r.Write("outputs", "")
		r.Exec(exit, repotest.Path("action/run.sh"), "gate")
		return r.Read("outputs")
	}
	assert.Equal(t, "status=skipped\n", step(0, githubtest.ForkPullRequest(), "merge"))
	assert.Equal(t, "status=success\nstate=true\n", step(0, pushToMain, ""))
	assert.Contains(t, step(0, githubtest.PullRequest(), ""), "status=cached")

	r.Write("prompt.txt", "skip:A-7001")
	assert.Contains(t, step(1, githubtest.PullRequest(), "1/1"), "status=failure")
	assert.Contains(t, step(2, githubtest.PullRequest(), "merge"), "status=error", "no shard was downloaded")
	step(1, githubtest.PullRequest(), "1/1")
	r.Write("runner/benchcol/shards/part/shard-1-of-1.json", r.Read("runner/benchcol/out/shard-1-of-1.json"))
	assert.Contains(t, step(1, githubtest.PullRequest(), "merge"), "status=failure")
	r.assertStatus(githubtest.HeadSHA, "failure")

	r.Setenv("MAX_CASE_RUNS", "1")
	assert.Contains(t, step(2, githubtest.PullRequest(), ""), "status=error")

	r.Setenv("ARGS", "--no-such-flag")
	assert.Contains(t, step(2, pushToMain, ""), "status=error")
}

func TestTheManualsCommandsRun(t *testing.T) {
	t.Parallel()
	blocks := repotest.Blocks(t, "docs/ci.md", "sh")
	require.Len(t, blocks, 2)
	anotherSystem, debugging := blocks[0], blocks[1]

	r := newRepo(t)
	r.Setenv("GITHUB_ACTIONS", "")
	r.Setenv("GITHUB_EVENT_NAME", "")
	assert.Contains(t, r.Exec(0, "sh", "-ec", anotherSystem).Stdout, "PASS: cached")
	r.Write("prompt.txt", "skip:A-7001")
	r.Write("run.age", r.Read(r.ci(1, githubtest.PullRequest(), "--no-escalate").Artifact))
	r.Exec(0, "sh", "-ec", strings.ReplaceAll(debugging, " ID", " "+r.cases["A-7001"]))
	r.ci(0, githubtest.PullRequest())
}
