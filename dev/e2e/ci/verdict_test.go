package ci

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
)

type ruling struct {
	Verdict                string
	Failed, Cleared, Mixed []string
}

type runReport struct {
	Gate      ruling
	Runs      []struct{ RunID string }
	AtTheTime struct {
		ruling
		Differs bool
	}
}

func reportOf(p *projecttest.Project, args ...string) (report runReport) {
	p.Benchcol(0, append([]string{"report", "--json"}, args...)...).JSON(&report)
	return report
}

var heading = regexp.MustCompile(`<h1><span[^>]*>(?:<[^>]*>)*([a-z ]+)<`)

func verdictOnPage(t *testing.T, url, key string) string {
	t.Helper()
	_, page := projecttest.Get(t, url, key)
	found := heading.FindStringSubmatch(page)
	require.NotNil(t, found, page)
	return found[1]
}

// assertShownEverywhere looks for a job's verdict wherever one is shown.
func (r *repo) assertShownEverywhere(done job, want ruling, runs int) {
	t := r.t
	t.Helper()
	assert.ElementsMatch(t, want.Failed, done.BlockingFailures)
	assert.Contains(t, done.comment, "## Benchmark "+want.Verdict)
	assert.Equal(t, want.Verdict == "passed", !strings.Contains(r.Read(".otis-bench/junit.xml"), "<failure"))

	checkout := projecttest.New(t)
	checkout.Setenv("BENCHCOL_BUNDLE_KEY", bundleKey)
	checkout.Write("run.age", r.Read(done.Artifact))
	reports := []runReport{reportOf(r.Project, "latest"), reportOf(checkout, "run.age")}
	unpacked := checkout.Serve("benchcol view run.age")
	assert.Equal(t, want.Verdict, verdictOnPage(t, unpacked, ""))
	_, page := projecttest.Get(t, unpacked, "")
	assert.Contains(t, page, "since <code>"+done.BaselineRunID, "the baseline's run is not there to link to")

	viewer := r.Serve("benchcol view")
	require.Len(t, reports[0].Runs, runs)
	for _, run := range reports[0].Runs {
		reports = append(reports, reportOf(r.Project, run.RunID))
		assert.Equal(t, want.Verdict, verdictOnPage(t, viewer+"runs/"+run.RunID, ""))
		if r.server != nil {
			reports = append(reports, reportOf(r.Project, run.RunID, "--store", r.server.Settings.Store))
			assert.Equal(t, want.Verdict, verdictOnPage(t, r.server.URL+"/runs/"+run.RunID, r.server.Key(t, auth.CasesRead).Secret))
		}
	}
	for _, report := range reports {
		assert.Equal(t, []any{want, want, false}, []any{report.Gate, report.AtTheTime.ruling, report.AtTheTime.Differs})
	}
}

func TestEveryReaderGetsTheJobsVerdict(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		smoke, others := r.smokeOrders()
		none, flaky, mixed, broken := []string{}, []string{r.cases[smoke[0]]}, []string{r.cases[smoke[1]]}, []string{r.cases[others[0]]}
		// The baseline's run is on another machine, as it is for a real pull request.
		r.Write("prompt.txt", "waver:"+smoke[1])
		r.ci(0, pushToMain, "--store", "../main.db")

		r.Write("prompt.txt", "once:"+smoke[0])
		r.assertShownEverywhere(r.ci(0, githubtest.PullRequest(), "--no-escalate"), ruling{"passed", none, flaky, mixed}, 2)

		r.Write("prompt.txt", "skip:"+smoke[1])
		r.assertShownEverywhere(r.ci(1, githubtest.PullRequest(), "--no-escalate"), ruling{"failed", mixed, none, none}, 4)

		r.Write("prompt.txt", "once:"+smoke[0]+" once:"+smoke[1]+" skip:"+others[0])
		escalated := r.ci(1, githubtest.PullRequest())
		r.assertShownEverywhere(escalated, ruling{"failed", broken, slices.Sorted(slices.Values(append(flaky, mixed...))), none}, 5)
		text := r.Benchcol(0, "report", escalated.RunID).Stdout
		assert.Contains(t, text, "benchcol report "+escalated.EscalationRunID+" --case "+broken[0])
		assert.Contains(t, text, "FAIL: 1 blocking case failed; this run had 0 passed, 2 failed")
	}, "--smoke", "2")
}

func TestAShardSaysThatItIsOneUntilItIsMerged(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.Write("prompt.txt", "skip:A-7002")
		first := r.ci(0, githubtest.PullRequest(), "--shard", "1/2")
		assert.Contains(t, r.Benchcol(0, "report", first.RunID).Stdout, "This is shard 1/2 alone")
		second := r.ci(1, githubtest.PullRequest(), "--shard", "2/2")
		r.ci(1, githubtest.PullRequest(), "merge")
		viewer := r.Serve("benchcol view")
		for _, id := range []string{first.RunID, second.RunID} {
			report := reportOf(r.Project, id)
			assert.Equal(t, []any{[]string{r.cases["A-7002"]}, false}, []any{report.Gate.Failed, report.AtTheTime.Differs})
			assert.Equal(t, "failed", verdictOnPage(t, viewer+"runs/"+id, ""))
		}
	})
}

func TestANewCheckCanFailAJobThatPassed(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("prompt.txt", "once:A-7001")
	done := r.ci(0, githubtest.PullRequest())
	r.Write("otis-benchmark.checks.json", `{"checksVersion": 1, "checks": [{"name": "no refund", "toolNotUsed": "refundOrder"}]}`)
	report := reportOf(r.Project, done.RunID)
	assert.Equal(t, []any{"failed", 4, "passed"}, []any{report.Gate.Verdict, len(report.Gate.Failed), report.AtTheTime.Verdict})
}

func TestACancelledJobReadsAsItEnded(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("prompt.txt", "skip:A-7001 stall")
	cancelled := r.Command("benchcol", "ci", "--kind", "smoke", "--trigger", "pull_request", "--concurrency", "1")
	require.NoError(t, cancelled.Start())
	require.Eventually(t, func() bool { return r.Read("stalled.txt") != "" }, time.Minute, 10*time.Millisecond)
	require.NoError(t, cancelled.Process.Signal(os.Interrupt))
	require.EqualError(t, cancelled.Wait(), "exit status 2")
	for _, name := range []string{"latest", ".otis-bench/run.age"} {
		report := reportOf(r.Project, name)
		assert.Equal(t, []any{"unknown", false}, []any{report.Gate.Verdict, report.AtTheTime.Differs}, name)
	}
}

func TestNeitherAcceptNorEraseRewritesAVerdict(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	require.NoError(t, os.Rename(filepath.Join(r.Root, "../laptop.db"), filepath.Join(r.Root, "cases.db")))
	r.Setenv("BENCHCOL_STORE", "cases.db")
	var green struct{ RunID string }
	r.Benchcol(0, "run", "--json").JSON(&green)
	r.Write("prompt.txt", "skip:A-7001")
	red := r.ci(1, githubtest.PullRequest())
	viewer := r.Serve("benchcol view")
	assertVerdicts := func(runID, then, now, since string) {
		t.Helper()
		report := reportOf(r.Project, runID)
		assert.Equal(t, []any{then, now, true}, []any{report.AtTheTime.Verdict, report.Gate.Verdict, report.AtTheTime.Differs})
		assert.Regexp(t, "differs from the verdict at the time.*"+since, r.Benchcol(0, "report", runID).Stdout)
		assert.Equal(t, then, verdictOnPage(t, viewer+"runs/"+runID, ""))
	}

	r.Benchcol(0, "accept", red.RunID, "--case", r.cases["A-7001"], "--reason", "intended")
	assertVerdicts(red.RunID, "failed", "passed", "the checks file has changed")

	require.NoError(t, os.Remove(filepath.Join(r.Root, "otis-benchmark.checks.json")))
	r.Benchcol(0, "recordings", "erase", "marguerite@example.org")
	assertVerdicts(red.RunID, "failed", "unknown", "erased")
	assertVerdicts(green.RunID, "passed", "unknown", "erased")
}
