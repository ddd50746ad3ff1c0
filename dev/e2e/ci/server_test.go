package ci

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest/script"
	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
	"github.com/benchcol/benchcol/replay"
)

const gradesNothing = "extensions: {bench_server: {workers: 0}}"

var (
	fullPush         = []string{"--kind", "full", "--trigger", "push", "--repeats", "1"}
	smokePullRequest = []string{"--kind", "smoke", "--trigger", "pull_request"}
)

// withApp links the repository, and installs an App. The App has a GitHub of its
// own, which keeps its posts apart from the job's.
func (r *repo) withApp() (serveconfig.Settings, *githubtest.Server) {
	settings, app := r.link(), githubtest.Start(r.t)
	settings.AppID, settings.AppKey, settings.APIURL = githubtest.AppID, app.InstallApp(r.t), app.URL
	return settings, app
}

// awaitCheck waits for an App's nth check run, and gives its commit and conclusion.
func awaitCheck(t *testing.T, app *githubtest.Server, n int) []string {
	t.Helper()
	require.Eventually(t, func() bool { return len(app.State().CheckRuns) >= n }, time.Minute, 20*time.Millisecond)
	for _, text := range private {
		assert.NotContains(t, fmt.Sprint(app.State()), text)
	}
	check := app.State().CheckRuns[n-1]
	return []string{check.HeadSHA, check.Conclusion}
}

func TestAnotherCISystemUsesABenchKey(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	server := r.serve(serveconfig.Settings{})
	r.Setenv(api.URLVariable, "")
	r.Setenv(api.KeyVariable, server.Key(t, auth.RunsWrite, auth.CasesRead).Secret)
	untrusted := r.ci(0, elsewhere, append(fullPush, "--app-url", server.URL)...)
	assert.False(t, untrusted.Admitted)
	assert.Contains(t, untrusted.comment, "baselines:write")

	r.Setenv(api.URLVariable, server.URL)
	key := server.Key(t, auth.RunsWrite, auth.CasesRead, auth.BaselinesWrite)
	r.Setenv(api.KeyVariable, key.Secret)
	assert.True(t, r.ci(0, elsewhere, fullPush...).Admitted)
	assert.Equal(t, replay.CICached, r.ci(0, elsewhere, smokePullRequest...).Status)
	assert.Empty(t, r.Read(".otis-bench/baseline.json"))

	require.NoError(t, server.DB.RevokeCredential(t.Context(), key.ID))
	refused := r.ci(2, elsewhere, smokePullRequest...)
	assert.Zero(t, refused.turns)
	assert.Contains(t, refused.log, "revoked")
	assert.NotContains(t, refused.log+refused.comment, key.Secret)
}

func TestTheAppRepeatsEachVerdictAsACheckRun(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	settings, app := r.withApp()
	r.serve(settings)

	r.ci(0, pushToMain, "--repeats", "1")
	assert.Equal(t, []string{githubtest.MainSHA, "success"}, awaitCheck(t, app, 1))
	assert.True(t, r.ci(0, githubtest.PullRequest()).Cached)
	assert.Equal(t, []string{githubtest.HeadSHA, "success"}, awaitCheck(t, app, 2))
	r.Write("prompt.txt", "skip:A-7002")
	r.ci(1, githubtest.PullRequest(), "--no-escalate")
	assert.Equal(t, []string{githubtest.HeadSHA, "failure"}, awaitCheck(t, app, 3))
	assert.Empty(t, app.State().Comments, "the job has posted its own")
	assert.Empty(t, r.github.State().CheckRuns, "the App has posted them")
}

func TestAGradingThatOutlivesTheWaitIsHandedOff(t *testing.T) {
	for name, test := range map[string]struct{ prompt, conclusion, comment string }{
		"a pass":                 {"Refund what is broken.", "success", "Benchmark passed"},
		"an unconfirmed failure": {"skip:A-7002", "failure", "no fresh repeats"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			settings, app := r.withApp()
			stalled := settings
			stalled.Configs = []string{servertest.Config(t, gradesNothing)}
			r.serve(stalled)

			r.Write("prompt.txt", test.prompt)
			assert.Contains(t, r.ci(2, githubtest.PullRequest(), "--wait", "200ms", "--poll", "50ms").log, "is handed off")
			r.assertStatus(githubtest.HeadSHA, "error")

			r.serve(settings)
			assert.Equal(t, []string{githubtest.HeadSHA, test.conclusion}, awaitCheck(t, app, 1))
			require.Len(t, app.State().Comments, 1)
			assert.Contains(t, app.State().Comments[0].Body, test.comment)
		})
	}
}

func TestUnderAKeyNothingIsHandedOff(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	server := r.serve(serveconfig.Settings{Configs: []string{servertest.Config(t, gradesNothing)}})
	r.Setenv(api.KeyVariable, server.Key(t, auth.RunsWrite, auth.CasesRead).Secret)
	assert.Contains(t, r.ci(2, elsewhere, append(smokePullRequest, "--wait", "200ms")...).log, "a longer --wait")
}

func TestSpansAreRedactedBeforeTheyLeaveTheJob(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	settings := r.link()
	settings.Configs = []string{servertest.Config(t, "service: {pipelines: {traces: {processors: [bench_stamp]}}}")}
	server := r.serve(settings)
	r.WithRepeater("{}")
	r.Edit("otis-benchmark.json", `"tools"`, `"harness": ["prompt.txt"], "tools"`)
	turns := script.Script{}
	for _, id := range r.cases {
		turns[id] = &script.Turn{Answer: "Done.", Calls: []script.Call{{Tool: "lookupOrder", Args: []byte(`{"email": "ada.lovelace@fastmail.com"}`)}}}
	}
	r.WriteScript(turns)

	received := r.Benchcol(0, "export", r.ci(1, githubtest.PullRequest()).RunID, "--json", "--store", server.Settings.Store).Stdout
	assert.Contains(t, received, "[REDACTED:email]")
	assert.NotContains(t, received, "lovelace")
}

func TestAnAdminClosesAChannel(t *testing.T) {
	t.Parallel()
	r := newRepo(t, "--role", "tracking")
	server := r.serve(r.link())
	r.Write("prompt.txt", "notes")
	r.ci(2, pushToMain, "--repeats", "1")

	r.Setenv(api.KeyVariable, server.Key(t, auth.RunsRead).Secret)
	assert.Regexp(t, `listNotes +noteIds +saveNote`, r.Benchcol(0, "channels").Stdout)
	assert.Contains(t, r.Benchcol(2, "channels", "--close", "listNotes").Stderr, "lacks the scope admin")
	r.Setenv(api.KeyVariable, server.Key(t, auth.Admin).Secret)
	assert.JSONEq(t, `{"channels": []}`, r.Benchcol(0, "channels", "--close", "listNotes", "--json").Stdout)

	r.Setenv(api.KeyVariable, "")
	assert.Equal(t, []string{"listNotes"}, r.ci(2, pushToMain, "--repeats", "1").IsolationChannels, "it still leaks")
}
