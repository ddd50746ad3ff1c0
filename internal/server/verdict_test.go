package server_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// sendCaseRuns sends the spans of each case of a run. In pattern, p and f stand
// for the repeats that pass and fail.
func sendCaseRuns(t *testing.T, s *servertest.Server, secret string, run gate.Run, pattern string) {
	t.Helper()
	traces := ptrace.NewTraces()
	for _, c := range run.Plan.Cases {
		for repeat, letter := range pattern {
			one := spansOf(run.ID)
			require.NoError(t, one.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0).Attributes().FromRaw(map[string]any{
				benchspan.RunID: run.ID, benchspan.CaseID: c.ID, benchspan.Repeat: repeat, benchspan.Kind: benchspan.KindCase, benchspan.SpanCount: 1,
				benchspan.Checks: `{"version": 1, "answer": true}`, benchspan.Answered: letter == 'p',
			}))
			one.ResourceSpans().MoveAndAppendTo(traces.ResourceSpans())
		}
	}
	body, err := (&ptrace.JSONMarshaler{}).MarshalTraces(traces)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, send(t, s, "POST /v1/traces", secret, body).status)
}

// client is a program that makes its own runs, and may say anything of them.
type client struct {
	t        *testing.T
	server   *servertest.Server
	secret   string
	lockfile *benchmark.Lockfile
}

func newRunClient(t *testing.T, cases int) client {
	s := servertest.Start(t, serveconfig.Settings{})
	var pinned []benchmark.Case
	for i := range cases {
		hash := benchmark.Hash([]byte{byte(i)})
		pinned = append(pinned, benchmark.Case{ID: benchmark.ShortID("rec", hash), Hash: hash, Stratum: "default", Role: benchmark.Blocking, Weight: 1})
	}
	lockfile, err := benchmark.NewLockfile(pinned, "")
	require.NoError(t, err)
	require.NoError(t, s.DB.AddVersion(t.Context(), lockfile))
	return client{t, s, s.Key(t, auth.RunsWrite, auth.BaselinesWrite).Secret, lockfile}
}

func (c client) run(id, pattern string, changes ...func(*gate.Run)) gate.Run {
	c.t.Helper()
	request := opening(c.t, id, c.lockfile)
	request.Run.Plan.Repeats = len(pattern)
	for _, change := range changes {
		change(&request.Run)
	}
	send(c.t, c.server, postRuns, c.secret, encode(c.t, request)).decode(c.t, new(api.RunState))
	sendCaseRuns(c.t, c.server, c.secret, request.Run, pattern)
	require.Equal(c.t, http.StatusOK, closeRun(c.t, c.server, c.secret, id).status)
	return request.Run
}

// report gives the server's verdict, which must be the one that it keeps.
func (c client) report(result *gate.Result) *gate.Result {
	c.t.Helper()
	var receipt api.Receipt
	send(c.t, c.server, postResults, c.secret, encode(c.t, api.Report{Result: result})).decode(c.t, &receipt)
	for _, id := range receipt.Result.MainRuns {
		kept, err := gate.AtTheTime(c.t.Context(), c.server.DB, id)
		require.NoError(c.t, err)
		assert.Equal(c.t, receipt.Result.Ruling(), kept.Ruling())
	}
	return receipt.Result
}

func following(purpose store.Purpose, id string) func(*gate.Run) {
	return func(run *gate.Run) { run.Purpose, run.Follows = purpose, id }
}

func against(baseline string) func(*gate.Run) {
	return func(run *gate.Run) { run.Plan.Baseline = baseline }
}

func only(index int) func(*gate.Run) {
	return func(run *gate.Run) { run.Plan.Cases = run.Plan.Cases[index : index+1] }
}

func ofGrader1(run *gate.Run) { run.Key.Grader = gate.FirstGrader }

// streak is enough fresh failures to confirm one in a job of two cases.
var streak = strings.Repeat("f", 13)

func TestAClaimedPassIsNotBelieved(t *testing.T) {
	c := newRunClient(t, 2)
	failing := c.run("failing", "f")
	assert.Equal(t, grade.Unknown, c.report(passed(failing)).Verdict(), "it was never confirmed")
	c.run("repeats", "fff", following(store.ConfirmationRun, "failing"))
	assert.Equal(t, grade.Unknown, c.report(passed(failing)).Verdict(), "it stopped too soon")
	c.run("repeats2", streak, following(store.ConfirmationRun, "failing"))
	c.run("repeats3", "p", following(store.ConfirmationRun, "failing"))
	assert.Equal(t, grade.Failed, c.report(passed(failing)).Verdict(), "the pass came too late")

	smoke := c.run("smoke", "p")
	c.run("wide", "f", following(store.EscalationRun, "smoke"))
	c.run("wide_repeats", streak, following(store.ConfirmationRun, "wide"))
	assert.Equal(t, grade.Failed, c.report(passed(smoke)).Verdict(), "the report leaves out its escalation")

	partial := c.report(passed(c.run("partial", "p", only(0))))
	assert.Equal(t, []any{grade.Unknown, false}, []any{partial.Verdict(), partial.Admission.Admitted}, "a case was left out")
}

func TestAJobOfGrader1ConfirmsWithThreeRepeats(t *testing.T) {
	c := newRunClient(t, 1)
	for fresh, want := range map[string]grade.Verdict{"fpf": grade.Failed, "fpp": grade.Passed} {
		main := c.run(fresh, "f", ofGrader1)
		c.run(fresh+"_fresh", fresh, ofGrader1, following(store.ConfirmationRun, main.ID))
		assert.Equal(t, want, c.report(passed(main)).Verdict())
	}
}

func TestOnlyABaselineThatWasAdmittedSparesACase(t *testing.T) {
	c := newRunClient(t, 1)
	mixed := c.run("mixed", "pf", ofGrader1)
	c.run("mixed_repeats", "ppp", ofGrader1, following(store.ConfirmationRun, "mixed"))
	unadmitted := passed(mixed)
	unadmitted.Job.Trigger = gate.Manual
	claim := passed(c.run("early", "fp", ofGrader1, against("mixed")))
	claim.Baseline = c.report(unadmitted).AsBaseline()
	assert.Equal(t, grade.Unknown, c.report(claim).Verdict())

	require.True(t, c.report(passed(mixed)).Admission.Admitted)
	slow := c.run("slow", "fp", ofGrader1, against("mixed"))
	require.True(t, c.report(passed(c.run("steady", "pp", ofGrader1, against("mixed")))).Admission.Admitted)
	for range 2 { // a request may be repeated
		result := c.report(passed(slow))
		assert.Equal(t, []any{grade.Passed, "mixed"}, []any{result.Verdict(), result.Baseline.RunID()}, "it started before the baseline moved")
	}
}

func TestARepeatedReportIsCountedOnce(t *testing.T) {
	c := newRunClient(t, 1)
	c.report(passed(c.run("first", "pf")))
	second := c.run("second", "pp", against("first"))
	c.report(passed(second))
	c.report(passed(second))
	state, err := gate.Stored{DB: c.server.DB}.State(t.Context(), second.Key.VersionID)
	require.NoError(t, err)
	assert.Equal(t, 2, state.Baseline.History.Jobs())
}

func TestShardsAreGradedAsOneJob(t *testing.T) {
	c := newRunClient(t, 2)
	first := c.run("first", "p", only(0))
	c.run("red", "f", only(1))
	c.run("red_repeats", streak, only(1), following(store.ConfirmationRun, "red"))
	named := passed(first)
	named.MainRuns = []string{"first", "red"}
	assert.Equal(t, grade.Failed, c.report(named).Verdict())

	c.run("again", "p", only(1))
	unnamed := passed(first)
	unnamed.Main.Run.Cases = append(unnamed.Main.Run.Cases, grade.CaseSummary{Case: c.lockfile.Cases[1]})
	merged := c.report(unnamed)
	assert.Equal(t, []any{grade.Passed, []string{"first", "again"}}, []any{merged.Verdict(), merged.MainRuns})
	replaced, err := gate.AtTheTime(t.Context(), c.server.DB, "red")
	require.NoError(t, err)
	assert.Equal(t, grade.Failed, replaced.Verdict())

	named.MainRuns = []string{"first", "red", "again"}
	assert.Equal(t, http.StatusConflict, send(t, c.server, postResults, c.secret, encode(t, api.Report{Result: named})).status)
}

func TestARunFollowsOnlyItsOwnJob(t *testing.T) {
	c := newRunClient(t, 1)
	c.run("main", "f")
	c.run("repeats", "fff", following(store.ConfirmationRun, "main"))
	open := func(secret, follows string) int {
		request := opening(t, "next", c.lockfile)
		following(store.ConfirmationRun, follows)(&request.Run)
		return send(t, c.server, postRuns, secret, encode(t, request)).status
	}
	assert.Equal(t, http.StatusForbidden, open(c.server.Key(t, auth.RunsWrite).Secret, "main"))
	assert.Equal(t, http.StatusNotFound, open(c.secret, "absent"))
	assert.Equal(t, http.StatusConflict, open(c.secret, "repeats"))
}

func TestABaselineWithNoVerdictOutlivesItsReplacement(t *testing.T) {
	c := newRunClient(t, 1)
	old := passed(c.run("old", "pf"))
	old.Main.Run.Cases[0].Runs = append(old.Main.Run.Cases[0].Runs, grade.RunSummary{Repeat: 1, Result: grade.Result{Verdict: grade.Failed}})
	require.NoError(t, gate.Stored{DB: c.server.DB}.Update(t.Context(), old.Key.VersionID, func(state *gate.State) { state.Baseline = old.AsBaseline() }))

	slow := c.run("slow", "fp", ofGrader1, against("old"))
	require.True(t, c.report(passed(c.run("new", "pp", against("old")))).Admission.Admitted)
	assert.Equal(t, grade.Passed, c.report(passed(slow)).Verdict())
	assert.Contains(t, c.report(passed(c.run("lost", "f", against("never")))).Error, "does not have the baseline")
}
