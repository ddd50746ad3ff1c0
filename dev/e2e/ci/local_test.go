package ci

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
	"github.com/benchcol/benchcol/replay"
)

var elsewhere githubtest.Event

func TestAnotherCISystemCachesOneFile(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	refused := r.ci(2, elsewhere, "--kind", "full").log
	assert.Contains(t, refused, "pass both --kind")
	assert.NotContains(t, refused, "had no baseline")
	assert.True(t, r.ci(0, elsewhere, "--kind", "full", "--trigger", "push", "--baseline", "../cache/b.json").Admitted)
	require.NoError(t, os.RemoveAll(filepath.Join(r.Root, ".otis-bench")))
	pullRequest := []string{"--kind", "smoke", "--trigger", "pull_request", "--baseline", "../cache/b.json"}
	assert.Equal(t, replay.CICached, r.ci(0, elsewhere, pullRequest...).Status)

	r.Write("../cache/b.json", r.Read("../cache/b.json")[:200])
	done := r.ci(0, elsewhere, pullRequest...)
	assert.Equal(t, replay.CISuccess, done.Status)
	assert.Contains(t, done.log, "b.json is damaged")
	assert.Zero(t, r.github.State().Requests)
}

func TestAnEditedBaselineIsNotBelieved(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("prompt.txt", "skip:A-7001")
	r.ci(1, pushToMain, "--repeats", "1")
	const baseline = ".otis-bench/baseline.json"
	r.Write(baseline, strings.ReplaceAll(r.Read(baseline), `"verdict": "failed"`, `"verdict": "passed"`))
	done := r.ci(1, githubtest.PullRequest())
	assert.False(t, done.Cached)
	assert.Contains(t, done.log, "was edited")
}

func TestTheBaseBranchIsNotTestedInAPullRequestsName(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Exec(0, "git", "init", "--quiet")
	commit := func() string {
		r.Exec(0, "git", "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false", "commit", "--allow-empty", "-m", "a commit")
		return strings.TrimSpace(r.Exec(0, "git", "rev-parse", "HEAD").Stdout)
	}
	event := githubtest.PullRequest().AsTarget()
	event.SHA = commit()
	assert.Contains(t, r.ci(2, event, "--allow-pull-request-target").Error, "the checkout is the base branch's")
	assert.Zero(t, r.github.State().Requests)
	commit()
	r.ci(0, event, "--allow-pull-request-target")
}

func TestAToolNameThatAModelMadeOfCaseTextIsWithheld(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("prompt.txt", "stray")
	for tool, shown := range map[string]string{`sendMail({"item":"teapot"})`: "an unknown tool", "send_A-7001": "an unknown tool", "sendMail_v2": "sendMail_v2"} {
		r.Setenv("STRAY_TOOL", tool)
		assert.Contains(t, r.ci(1, githubtest.OnBranch("schedule", "main"), "--repeats", "1").log, shown)
	}
}

func TestAKilledJobLeavesNoEarlierResult(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.ci(0, githubtest.PullRequest(), "--shard", "1/1")
	r.ci(0, githubtest.PullRequest(), "merge")
	r.Write("prompt.txt", "hang")
	r.Write("turns.txt", "")
	killed := r.Command("benchcol", "ci", "--shard", "1/1")
	require.NoError(t, killed.Start())
	assert.Eventually(t, func() bool { return r.Read("turns.txt") != "" }, time.Minute, 10*time.Millisecond)
	require.NoError(t, killed.Process.Kill())
	require.Error(t, killed.Wait())
	for _, name := range []string{"comment.md", "junit.xml", "shard-1-of-1.json"} {
		assert.NoFileExists(t, filepath.Join(r.Root, ".otis-bench", name))
	}
}

func TestShardsOfAnEarlierJobAreNotMerged(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.ci(0, elsewhere, "--shard", "1/1", "--kind", "full", "--trigger", "push", "--repeats", "1")
	assert.Contains(t, r.ci(2, elsewhere, "merge", "--trigger", "pull_request").Error, "--trigger push")
	r.Write("prompt.txt", "throw")
	assert.Contains(t, r.ci(2, elsewhere, "merge").Error, "this checkout's prompt.txt")
	r.Write(benchmark.ChecksFileName, `{"checksVersion": 1, "checks": [{"name": "n", "toolUsed": "other"}]}`)
	assert.Contains(t, r.ci(2, elsewhere, "merge").Error, "checks file")
	assert.NoFileExists(t, filepath.Join(r.Root, ".otis-bench/baseline.json"))
}

func TestARedRunIsDebuggedOnALaptop(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("prompt.txt", "skip:A-7003")
	red := r.ci(1, githubtest.PullRequest())
	assert.Equal(t, "failure", r.github.State().CheckRuns[0].Conclusion)
	assert.Equal(t, githubtest.HeadSHA, r.github.State().CheckRuns[0].HeadSHA)
	r.Write("../run.age", r.Read(red.Artifact))
	require.NoError(t, os.RemoveAll(filepath.Join(r.Root, ".otis-bench")))

	var opened replay.CIResult
	r.Benchcol(0, "report", "../run.age", "--json").JSON(&opened)
	assert.Equal(t, []any{red.RunID, 3, 1}, []any{opened.RunID, opened.Passed, opened.Failed})
	assert.Regexp(t, `- refundOrder +not called .*A-7003`, r.Benchcol(0, "report", "../run.age", "--case", r.cases["A-7003"]).Stdout)
	assert.Contains(t, red.log, red.Reproduce)
	assert.Contains(t, r.Exec(1, "sh", "-c", red.Reproduce).Stdout, "0 passed, 3 failed")

	r.Benchcol(0, "accept", "../run.age", "--case", r.cases["A-7003"], "--reason", "intended")
	assert.Empty(t, r.ci(0, githubtest.PullRequest()).Artifact)

	r.Setenv("BENCHCOL_BUNDLE_KEY", "some other secret of a team")
	assert.Contains(t, r.Benchcol(2, "report", "../run.age").Stderr, "is not the key")
}

func TestAJobTakesItsCasesFromAStore(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Setenv("BENCHCOL_BUNDLE_KEY", "")
	require.NoError(t, os.Rename(filepath.Join(r.Root, "../laptop.db"), filepath.Join(r.Root, "our cases.db")))
	r.Write("prompt.txt", "skip:A-7003")
	r.github.Fail(githubtest.Fault{Status: http.StatusForbidden})
	red := r.ci(1, githubtest.PullRequest(), "--store", "our cases.db")
	assert.Contains(t, red.log, "`statuses: write`")
	assert.Empty(t, red.Artifact)
	assert.Contains(t, r.Exec(1, "sh", "-c", red.Reproduce).Stdout, "0 passed, 3 failed")
}

func TestShardsMergeIntoOneResult(t *testing.T) { onEachBackend(t, mergeShards) }

func mergeShards(t *testing.T, r *repo) {
	runShards := func(event githubtest.Event, exits ...int) (turns int) {
		for i, shard := range []string{"1/3", "2/3", "3/3"} {
			turns += r.ci(exits[i], event, "--shard", shard).turns
		}
		return turns
	}
	assert.Equal(t, probeTurns+4*3, runShards(pushToMain, 0, 0, 0))
	assert.Zero(t, r.github.State().Requests)
	assert.Contains(t, r.ci(2, githubtest.PullRequest(), "merge").log, "the shards ran on commit")
	main := r.ci(0, pushToMain, "merge")
	assert.Equal(t, []any{true, 4 * 3, 0}, []any{main.Admitted, main.Passed, main.turns})

	assert.Zero(t, runShards(githubtest.PullRequest(), 0, 0, 0))
	assert.Equal(t, replay.CICached, r.ci(0, githubtest.PullRequest(), "merge").Status)

	r.Write("prompt.txt", "throw")
	r.ci(1, githubtest.PullRequest(), "--shard", "2/3")
	assert.Contains(t, r.ci(2, githubtest.PullRequest(), "merge").log, "differ in their version, harness")
	runShards(githubtest.PullRequest(), 1, 1, 1)
	assert.Len(t, r.ci(1, githubtest.PullRequest(), "merge").BlockingFailures, 4)
	r.assertStatus(githubtest.HeadSHA, "failure")

	first, last := ".otis-bench/shard-1-of-3.json", ".otis-bench/shard-3-of-3.json"
	assert.Contains(t, r.ci(2, githubtest.PullRequest(), "merge", first, last).log, "shard 2/3 is missing")
	r.assertStatus(githubtest.HeadSHA, "error")
	assert.Contains(t, r.ci(2, githubtest.PullRequest(), "merge", ".otis-bench", last).log, "shard 3/3 is given twice")
	assert.Equal(t, replay.CISkipped, r.ci(0, githubtest.PullRequest(), "--shard", "5/5").Status)
}
