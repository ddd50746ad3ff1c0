package server_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc/codes"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/authtest"
	"github.com/benchcol/benchcol/internal/testkit/githubtest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	postRuns    = "POST " + api.Prefix + "/runs"
	postResults = "POST " + api.Prefix + "/results"
	noWorkers   = "extensions: {bench_server: {workers: 0}}"
)

var pushToMain = gate.Job{Kind: gate.Full, Trigger: gate.Push, DefaultBranch: true}

func opening(t *testing.T, id string, lockfile *benchmark.Lockfile) api.Opening {
	t.Helper()
	grader, err := grade.Parse(nil)
	require.NoError(t, err)
	return api.Opening{Run: gate.Run{
		ID: id, Purpose: store.MainRun, Job: pushToMain, Plan: store.Plan{Cases: lockfile.Cases, Repeats: 1},
		Key: gate.Key{VersionID: lockfile.Benchmark.VersionID, ChecksDigest: grader.Digest(), Grader: grade.Version},
	}}
}

func openRun(t *testing.T, s *servertest.Server, secret, id string, lockfile *benchmark.Lockfile) gate.Run {
	t.Helper()
	request := opening(t, id, lockfile)
	send(t, s, postRuns, secret, encode(t, request)).decode(t, new(api.RunState))
	return request.Run
}

func closeRun(t *testing.T, s *servertest.Server, secret, id string) reply {
	t.Helper()
	return send(t, s, postRuns+"/"+id+"/close", secret, encode(t, api.Closing{Status: store.RunCompleted}))
}

func runState(t *testing.T, s *servertest.Server, secret, id string) (state api.RunState) {
	t.Helper()
	send(t, s, "GET "+api.Prefix+"/runs/"+id, secret, nil).decode(t, &state)
	return state
}

// passed is the result of a job that says that all went well on main.
func passed(run gate.Run) *gate.Result {
	summary := &grade.Summary{RunID: run.ID, Completed: true, Cases: []grade.CaseSummary{
		{Case: run.Plan.Cases[0], Runs: []grade.RunSummary{{Result: grade.Result{Verdict: grade.Passed}}}},
	}}
	return &gate.Result{Job: run.Job, Key: run.Key, Main: &gate.Stage{Run: summary, Gate: gate.Ruling{Verdict: grade.Passed}}}
}

func TestACredentialIsBoundToItsOwnOpenRuns(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	settings := servertest.Linked(issuer)
	settings.GRPCListen = porttest.Address(t)
	s := servertest.Start(t, settings)
	_, lockfile := pinOne(t, s)
	owner := runToken(t, s, issuer, authtest.Claims{"run_id": "1"})
	theirs := openRun(t, s, owner, "run_theirs", lockfile)
	require.Equal(t, http.StatusOK, send(t, s, "POST /v1/traces", s.Key(t, auth.SpansWrite).Secret, spansJSON(t, "run_external")).status)

	for own, secret := range map[string]string{
		"run_token": runToken(t, s, issuer, authtest.Claims{"run_id": "2"}),
		"run_key":   s.Key(t, auth.RunsWrite, auth.BaselinesWrite).Secret,
	} {
		mine := openRun(t, s, secret, own, lockfile)
		for name, got := range map[string]reply{
			"read":            send(t, s, "GET "+api.Prefix+"/runs/run_theirs", secret, nil),
			"list":            send(t, s, "GET "+api.Prefix+"/runs", secret, nil),
			"close":           closeRun(t, s, secret, "run_theirs"),
			"report":          send(t, s, postResults, secret, encode(t, api.Report{Result: passed(theirs)})),
			"hand off":        send(t, s, postResults, secret, encode(t, api.Report{Result: &gate.Result{Key: mine.Key}, HandOff: "run_theirs"})),
			"spans":           send(t, s, "POST /v1/traces", secret, spansJSON(t, own, "run_theirs")),
			"logs":            send(t, s, "POST /v1/logs", secret, logsJSON(t, "run_theirs")),
			"unstamped spans": send(t, s, "POST /v1/traces", secret, spansJSON(t, "")),
			"stamp in header": send(t, s, "POST /v1/traces", secret, spansJSON(t, ""), "otis-bench-run-id", "run_theirs"),
		} {
			assert.Equal(t, http.StatusForbidden, got.status, "%s: %s: %s", own, name, got.body)
		}
		assert.Equal(t, codes.PermissionDenied, exportGRPC(t, s, secret, ptraceotlp.NewExportRequestFromTraces(spansOf("run_theirs"))))
		for _, taken := range []string{"run_theirs", "run_external"} {
			assert.Equal(t, http.StatusConflict, send(t, s, postRuns, secret, encode(t, opening(t, taken, lockfile))).status)
		}

		assert.Equal(t, http.StatusOK, send(t, s, "POST /v1/traces", secret, spansJSON(t, own)).status)
		assert.Equal(t, http.StatusOK, send(t, s, "POST /v1/logs", secret, logsJSON(t, own)).status)
		assert.Equal(t, http.StatusOK, closeRun(t, s, secret, own).status)
		assert.Equal(t, http.StatusForbidden, send(t, s, "POST /v1/traces", secret, spansJSON(t, own)).status, "after its close")
	}
	caseRuns, err := s.DB.CaseRuns(t.Context(), "run_theirs")
	require.NoError(t, err)
	assert.Empty(t, caseRuns)
	assert.Equal(t, store.HostedOpen, runState(t, s, runToken(t, s, issuer, authtest.Claims{"run_id": "1"}), "run_theirs").State, "a renewed token")
}

func TestARunMustMatchItsVersionAndGrader(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{})
	_, lockfile := pinOne(t, s)
	key := s.Key(t, auth.RunsWrite).Secret
	for want, change := range map[string]func(*api.Opening){
		"run.id":       func(o *api.Opening) { o.Run.ID = "../run" },
		"run.purpose":  func(o *api.Opening) { o.Run.Purpose = "fun" },
		"case runs":    func(o *api.Opening) { o.Run.Plan.Repeats = 1 << 40 },
		"same release": func(o *api.Opening) { o.Run.Key.Grader++ },
		"checks:":      func(o *api.Opening) { o.Checks = "{" },
		"checksDigest": func(o *api.Opening) { o.Run.Key.ChecksDigest = "other" },
		"not found":    func(o *api.Opening) { o.Run.Key.VersionID = "ver_other" },
		"is not a case": func(o *api.Opening) {
			o.Run.Plan.Cases = []benchmark.Case{{ID: lockfile.Cases[0].ID, Role: benchmark.Tracking}}
		},
	} {
		request := opening(t, "run_1", lockfile)
		change(&request)
		got := send(t, s, postRuns, key, encode(t, request))
		assert.Equal(t, 4, got.status/100, want)
		assert.Contains(t, got.body, want)
	}
}

func TestABaselineIsAdmittedOnVerifiedClaims(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	s := servertest.Start(t, servertest.Linked(issuer))
	_, lockfile := pinOne(t, s)
	token := func(event, ref string) string {
		return runToken(t, s, issuer, authtest.Claims{"event_name": event, "ref": ref})
	}
	var baseline string
	for _, test := range []struct{ id, secret, refusal string }{
		{"pull_request", token("pull_request", "refs/pull/7/merge"), "does not vouch"},
		{"push", token("push", "refs/heads/main"), ""},
		{"pull_request_target", token("pull_request_target", "refs/heads/main"), "does not vouch"},
		{"workflow_run", token("workflow_run", "refs/heads/main"), "does not vouch"},
		{"dispatch", token("workflow_dispatch", "refs/heads/main"), "does not vouch"},
		{"branch", token("push", "refs/heads/main-2"), "does not vouch"},
		{"tag", token("push", "refs/tags/main"), "does not vouch"},
		{"schedule", token("schedule", "refs/heads/main"), ""},
		{"plain_key", s.Key(t, auth.RunsWrite).Secret, "baselines:write"},
		{"trusted_key", s.Key(t, auth.RunsWrite, auth.BaselinesWrite).Secret, ""},
	} {
		run := openRun(t, s, test.secret, test.id, lockfile)
		sendCaseRuns(t, s, test.secret, run, "p")
		report := encode(t, api.Report{Result: passed(run)})
		assert.Equal(t, http.StatusConflict, send(t, s, postResults, test.secret, report).status, "the run is still open")
		closeRun(t, s, test.secret, test.id)
		var receipt api.Receipt
		send(t, s, postResults, test.secret, report).decode(t, &receipt)
		assert.Equal(t, test.refusal == "", receipt.Admission.Admitted, test.id)
		assert.Contains(t, receipt.Admission.Reason, test.refusal, test.id)

		if test.refusal == "" {
			baseline = test.id
		}
		stored, err := s.DB.GateState(t.Context(), lockfile.Benchmark.VersionID)
		require.NoError(t, err)
		assert.Equal(t, baseline, stored.BaselineRun)
	}

	pruned, err := s.DB.Prune(t.Context(), store.Retention{Before: time.Now().Add(time.Hour)})
	require.NoError(t, err)
	assert.Equal(t, []string{baseline}, pruned.Kept)
}

func TestAChannelIsClosedByTheDefaultBranchOrAnAdmin(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{})
	_, lockfile := pinOne(t, s)
	branch, main := s.Key(t, auth.RunsWrite).Secret, s.Key(t, auth.RunsWrite, auth.BaselinesWrite).Secret
	admin := newClient(t, s, map[string]string{api.KeyVariable: s.Key(t, auth.Admin).Secret + "\r\n"})
	const tool = "notes/list all"
	key := opening(t, "", lockfile).Run.Key
	openAfter := func(secret string, probe gate.Probe) int {
		send(t, s, postResults, secret, encode(t, api.Report{Result: &gate.Result{Job: pushToMain, Key: key, Probe: &probe}})).decode(t, new(api.Receipt))
		list, err := admin.Channels(t.Context())
		require.NoError(t, err)
		return len(list.Channels)
	}
	leaks, clean := gate.Probe{Leaks: []gate.Channel{{Tool: tool}}}, gate.Probe{Clean: []string{tool}}
	assert.Equal(t, []int{1, 1, 0, 1}, []int{openAfter(branch, leaks), openAfter(branch, clean), openAfter(main, clean), openAfter(main, leaks)})

	left, err := admin.CloseChannel(t.Context(), tool)
	require.NoError(t, err)
	assert.Empty(t, left.Channels)
	_, err = admin.CloseChannel(t.Context(), tool)
	assert.ErrorContains(t, err, "no open channel")
}

func TestGradingThatOneReplicaDropsAnotherFinishes(t *testing.T) {
	first := servertest.Start(t, serveconfig.Settings{Configs: []string{servertest.Config(t, noWorkers)}})
	_, lockfile := pinOne(t, first)
	key := first.Key(t, auth.RunsWrite).Secret
	openRun(t, first, key, "run_1", lockfile)
	require.Equal(t, http.StatusOK, closeRun(t, first, key, "run_1").status)
	// This is all that a replica leaves behind when it is killed while grading.
	dropped, err := first.DB.Claim(t.Context(), "grade", time.Second)
	require.NoError(t, err)
	require.NotNil(t, dropped)
	assert.Equal(t, store.HostedClosed, runState(t, first, key, "run_1").State)
	first.Stop()

	second := servertest.Start(t, serveconfig.Settings{Store: first.Settings.Store})
	for runState(t, second, key, "run_1").State != store.HostedGraded {
		require.Less(t, time.Since(dropped.Due), time.Minute)
		time.Sleep(50 * time.Millisecond)
	}
	assert.Equal(t, 1, runState(t, second, key, "run_1").Summary.Counts().Unknown, "a case run without spans")
}

func TestTheAppPostsACheckForAJobThatDied(t *testing.T) {
	issuer, github := authtest.NewIssuer(t), githubtest.Start(t)
	settings := servertest.Linked(issuer)
	settings.AppID, settings.AppKey, settings.APIURL = githubtest.AppID, github.InstallApp(t), github.URL
	s := servertest.Start(t, settings)
	_, lockfile := pinOne(t, s)

	// Neither a key nor pull_request_target has a verified commit that it tested.
	for id, secret := range map[string]string{
		"run_key":    s.Key(t, auth.Admin).Secret,
		"run_target": runToken(t, s, issuer, authtest.Claims{"event_name": "pull_request_target", "run_id": "2"}),
	} {
		run := openRun(t, s, secret, id, lockfile)
		closeRun(t, s, secret, id)
		var receipt api.Receipt
		send(t, s, postResults, secret, encode(t, api.Report{Result: passed(run)})).decode(t, &receipt)
		assert.False(t, receipt.Posts, id)
	}

	token := runToken(t, s, issuer, authtest.Claims{"event_name": "pull_request", "ref": "refs/pull/7/merge", "sha": githubtest.MergeSHA})
	request := opening(t, "run_1", lockfile)
	request.Run.Job.Commit = githubtest.MainSHA // not this pull request's
	send(t, s, postRuns, token, encode(t, request)).decode(t, new(api.RunState))
	closeRun(t, s, token, "run_1")
	require.NoError(t, s.DB.Reschedule(t.Context(), "overdue", "github:41:1/"+lockfile.Benchmark.VersionID, time.Now()))

	require.Eventually(t, func() bool { return len(github.State().CheckRuns) > 0 }, time.Minute, 20*time.Millisecond)
	require.Len(t, github.State().CheckRuns, 1)
	check := github.State().CheckRuns[0]
	assert.Equal(t, []string{"Otis benchmark", githubtest.MergeSHA, "action_required"}, []string{check.Name, check.HeadSHA, check.Conclusion})
	assert.Empty(t, github.State().Comments)
}
