package ci

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/testkit/githubtest"
)

func TestAJobObeysItsCap(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.Write("prompt.txt", "skip:A-7001")
	refused := r.ci(2, githubtest.PullRequest(), "--max-case-runs", "5")
	assert.Equal(t, []any{0, "--max-case-runs is 5, and this job needs 6 even if every case passes"}, []any{refused.turns, refused.Error})

	capped := r.ci(2, githubtest.PullRequest(), "--max-case-runs", "8")
	assert.Equal(t, []any{8, 8, "too few fresh repeats ran to settle 1 blocking case"}, []any{capped.turns, capped.SpentCaseRuns, capped.Summary})
	assert.Regexp(t, "^this job plans 6 case runs, and spends at most 8 ", capped.log)
	assert.Contains(t, capped.comment, "--max-case-runs")
}

func TestAJobStopsWhenEverythingFailsForOneCause(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.Write("prompt.txt", "throw")
		red := r.ci(1, pushToMain, "--repeats", "50", "--concurrency", "1")
		assert.Equal(t, []any{probeTurns + streak, "no_error", "", false}, []any{red.turns, red.Cause, red.Error, red.Admitted})
		assert.Contains(t, red.comment, "all failed for `no_error`")
		report := reportOf(r.Project, "latest")
		assert.Equal(t, []any{"failed", false}, []any{report.Gate.Verdict, report.AtTheTime.Differs})

		r.Write("prompt.txt", "outage")
		outage := r.ci(2, pushToMain, "--repeats", "50", "--concurrency", "1")
		assert.Less(t, outage.turns, 30)
		assert.Contains(t, outage.Error, "the model provider failed")
	})
}

func TestPushesAddToTheBaseline(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.ci(0, elsewhere, fullPush...)
	assert.True(t, r.ci(0, elsewhere, fullPush...).Admitted)
	cached := r.ci(0, elsewhere, smokePullRequest...)
	assert.Zero(t, cached.turns)
	assert.Contains(t, cached.log, "It counts the results of 2 jobs.")
}
