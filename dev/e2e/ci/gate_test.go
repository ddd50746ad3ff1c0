package ci

import (
	"database/sql"
	"net/http"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
	"github.com/benchcol/benchcol/replay"
)

// A case of a small job that always fails runs steadyStreak times in all if it passed
// its baseline, and else streak times.
const probeTurns, steadyStreak, streak = 2, 12, 15

func TestTheLifeOfAPullRequest(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		main := r.ci(0, pushToMain)
		assert.True(t, main.Admitted)
		assert.Equal(t, probeTurns+4*3, main.turns)
		assert.Equal(t, 4*3, main.Passed, "the probe is not graded")
		r.assertStatus(githubtest.MainSHA, "success")

		unchanged := r.ci(0, githubtest.PullRequest())
		assert.Equal(t, replay.CICached, unchanged.Status)
		assert.Zero(t, unchanged.turns)
		r.assertStatus(githubtest.HeadSHA, "success")
		assert.Empty(t, r.github.State().Comments)

		r.Write("prompt.txt", "skip:A-7002")
		broken := r.cases["A-7002"]
		red := r.ci(1, githubtest.PullRequest(), "--no-escalate")
		assert.Equal(t, []string{broken}, red.BlockingFailures)
		assert.Equal(t, main.RunID, red.BaselineRunID)
		assert.Equal(t, 3+steadyStreak, red.turns)
		assert.Equal(t, red.turns, red.SpentCaseRuns)
		assert.Contains(t, red.comment, "| -25.0 points | smoke |")
		assert.Equal(t, red.comment, red.summary)
		assert.Contains(t, r.Read(".otis-bench/junit.xml"), `tests="4" failures="1" errors="0"`)
		r.assertStatus(githubtest.HeadSHA, "failure")
		require.Len(t, r.github.State().Comments, 1)
		assert.Contains(t, r.github.State().Comments[0].Body, red.comment)

		r.Benchcol(0, "accept", red.RunID, "--case", broken, "--reason", "a colleague refunds these now")
		accepted := r.ci(0, githubtest.PullRequest())
		assert.Equal(t, replay.CISuccess, accepted.Status)
		assert.False(t, accepted.Admitted)
		r.assertStatus(githubtest.HeadSHA, "success")
		require.Len(t, r.github.State().Comments, 1)
		assert.Contains(t, r.github.State().Comments[0].Body, "Benchmark passed")
	})
}

func TestWhatRunsWhen(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		mergeQueue := githubtest.OnBranch("merge_group", "gh-readonly-queue/main/pr-7")
		for _, c := range []struct {
			event    githubtest.Event
			flags    []string
			caseRuns int
			admitted bool
		}{
			{githubtest.PullRequest("bug"), nil, 2, false},
			{githubtest.PullRequest("otis-bench:full"), nil, 12, false},
			{githubtest.PullRequest(), []string{"--trigger", "push"}, 12, false},
			{githubtest.PullRequest().AsTarget(), []string{"--allow-pull-request-target", "--trigger", "push"}, 12, false},
			{mergeQueue, nil, 2, false},
			{githubtest.OnBranch("push", "topic"), nil, 12, false},
			{pushToMain, []string{"--kind", "smoke"}, 2, false},
			{githubtest.OnBranch("schedule", "main"), nil, 12, true},
			{githubtest.OnBranch("schedule", "main"), []string{"--repeats", "2"}, 8, true},
			{githubtest.OnBranch("workflow_dispatch", "main"), nil, 12, false},
		} {
			done := r.ci(0, c.event, c.flags...)
			assert.Equal(t, []any{replay.CISuccess, c.caseRuns, c.admitted}, []any{done.Status, done.CaseRuns, done.Admitted}, "%s %s", c.event.Name, c.flags)
		}
		assert.Equal(t, replay.CICached, r.ci(0, pushToMain).Status)

		r.Edit(benchmark.ManifestName, `"saveNote": {"kind": "live"}`, `"saveNote": {"kind": "write"}`)
		assert.Equal(t, replay.CISuccess, r.ci(0, githubtest.PullRequest()).Status, "the manifest is in the key")
	}, "--smoke", "2")
}

func TestARedBaselineIsRepeatedFromTheCache(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.Write("prompt.txt", "skip:A-7001")
		assert.True(t, r.ci(1, pushToMain).Admitted)
		cached := r.ci(1, githubtest.PullRequest())
		assert.Equal(t, []any{replay.CIFailure, true, 0}, []any{cached.Status, cached.Cached, cached.turns})
		r.assertStatus(githubtest.HeadSHA, "failure")
	})
}

func TestFlakesDoNotFailTheGate(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.Write("prompt.txt", "waver:A-7001")
		assert.Contains(t, r.ci(0, pushToMain).comment, "| 2 of 3 | unaudited |")

		r.Write("prompt.txt", "skip:A-7001")
		assert.Equal(t, 3+streak, r.ci(1, githubtest.PullRequest(), "--no-escalate").turns, "it went from sometimes to never")

		r.Write("prompt.txt", "once:A-7001 once:A-7002")
		done := r.ci(0, githubtest.PullRequest())
		assert.Equal(t, []int{2, 4 + 2}, []int{done.Failed, done.turns})
		assert.Regexp(t, "passed another repeat: .*"+r.cases["A-7002"], done.comment)
		assert.Contains(t, r.Read(".otis-bench/junit.xml"), `failures="0" errors="0" skipped="2"`)
	})
}

func TestOneEscalationReplacesTheSmokeRowsAndCanFailTheGate(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.ci(0, pushToMain)
		smoke, others := r.smokeOrders()
		r.Write("prompt.txt", "once:"+smoke[0]+" skip:"+others[0])
		done := r.ci(1, githubtest.PullRequest())
		assert.Equal(t, 2+1+3*3+steadyStreak, done.turns)
		assert.Equal(t, []string{r.cases[others[0]]}, done.BlockingFailures)
		assert.Contains(t, done.comment, "(escalation) | 4 cases in 4 conversations |")
		assert.NotContains(t, done.comment, "| smoke |")

		r.Write("prompt.txt", "skip:"+smoke[0])
		assert.Equal(t, 1+steadyStreak-1+4*3, r.ci(1, githubtest.PullRequest()).turns, "a failure is confirmed once")
	}, "--smoke", "2")
}

func TestForksRunNoCodeAndPostNothing(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.Edit(benchmark.ManifestName, `"command": [`, `"command": ["touch", "ran", `)
		for _, event := range []githubtest.Event{githubtest.ForkPullRequest(), githubtest.PullRequestFrom(nil)} {
			assert.Equal(t, replay.CISkipped, r.ci(0, event, "--kind", "full", "--trigger", "push").Status)
			assert.Contains(t, r.ci(2, event.AsTarget(), "--allow-pull-request-target").log, "refused")
		}
		assert.Contains(t, r.ci(2, githubtest.PullRequest().AsTarget()).log, "--allow-pull-request-target")
		assert.NoFileExists(t, filepath.Join(r.Root, "ran"))
		assert.Zero(t, r.github.State().Requests)
	})
}

func TestWhatProvesNothingIsAnError(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		assertError := func(want string) {
			t.Helper()
			done := r.ci(2, pushToMain)
			assert.Equal(t, []any{replay.CIError, false}, []any{done.Status, done.Admitted})
			assert.Contains(t, done.comment, want)
			assert.NotContains(t, r.Read(".otis-bench/junit.xml"), `errors="0"`)
			r.assertStatus(githubtest.MainSHA, "error")
		}
		r.Setenv("FAULTS", "outage")
		assertError("`provider`")

		r.Setenv("FAULTS", "")
		db, err := sql.Open("sqlite", filepath.Join(r.Root, ".otis-bench/bench.db"))
		require.NoError(t, err)
		_, err = db.Exec(`CREATE TRIGGER lose BEFORE INSERT ON facts WHEN NEW.repeat = 1 AND NEW.attrs LIKE '%"otis.bench.tool":"lookupOrder"%'
			BEGIN SELECT RAISE(IGNORE); END`)
		require.NoError(t, err)
		require.NoError(t, db.Close())
		assertError("spans are stored")

		r.Edit(benchmark.ManifestName, "prompt.txt", "absent.txt")
		assertError("harness")
	})
}

func TestAFailureToPostChangesNoVerdict(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.github.Fail(slices.Repeat([]githubtest.Fault{{Status: http.StatusUnauthorized}}, 100)...)
		assert.Len(t, r.ci(0, githubtest.PullRequest()).Warnings, 3)
		r.Write("prompt.txt", "throw")
		assert.Len(t, r.ci(1, githubtest.PullRequest()).Warnings, 3)

		requests := r.github.State().Requests
		r.ci(1, githubtest.PullRequest(), "--no-comment", "--no-status")
		assert.Equal(t, requests, r.github.State().Requests)
	})
}

func TestALeakingStoreIsAChannelUntilItHasAReset(t *testing.T) {
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.Write("prompt.txt", "notes")
		for range 2 {
			leaking := r.ci(2, pushToMain, "--repeats", "1")
			assert.Equal(t, []string{"listNotes"}, leaking.IsolationChannels)
			assert.Equal(t, probeTurns+4, leaking.turns)
			assert.False(t, leaking.Admitted)
			assert.Contains(t, leaking.comment, "`listNotes` returned an id (field `noteIds`) that `saveNote` created")
			assert.NotContains(t, leaking.comment+leaking.log, "note_")
		}

		r.Edit(benchmark.ManifestName, `"tools"`, `"stores": [{"name": "notes", "reset": {}}], "tools"`)
		clean := r.ci(2, pushToMain, "--repeats", "1")
		assert.Empty(t, clean.IsolationChannels)
		assert.Equal(t, []any{"no case is blocking", true}, []any{clean.Summary, clean.Admitted})
		assert.Contains(t, clean.comment, "now clean: `listNotes`")
		assert.Equal(t, 4, r.ci(2, githubtest.OnBranch("schedule", "main"), "--repeats", "1").turns, "no probe is owed")
	}, "--role", "tracking")
}

func TestHostileNamesStayText(t *testing.T) {
	const hostile = "x | <img src=x> `@everyone` [a](b) ]]> ##[error]"
	onEachBackend(t, func(t *testing.T, r *repo) {
		r.ci(0, pushToMain)
		r.Write("prompt.txt", "stray, with: The teapot in order A-7001 arrived with a cracked lid, so please refund it")
		r.Setenv("FAULTS", "stray")
		r.Setenv("STRAY_TOOL", "send\n::error::"+hostile)
		done := r.ci(1, githubtest.PullRequest())
		assert.Contains(t, done.comment, "`prompt.txt` holds text of `"+r.cases["A-7001"])
		for _, markup := range []string{"<img", "@everyone", "](", "x |", "\n::"} {
			assert.NotContains(t, done.comment, markup)
		}
		assert.Contains(t, done.log, "<img")
		assert.NotContains(t, done.log, "\n::")
		assert.NotContains(t, done.log, "##[")
		assert.NotContains(t, r.Read(".otis-bench/junit.xml"), "<img")
	}, "--stratum", hostile)
}
