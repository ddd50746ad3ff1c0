package viewer

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const noRefunds = `{"checksVersion": 1, "checks": [{"name": "no-refunds", "toolNotUsed": "refund"}]}`

func TestEmptyPagesSayWhatToDoNext(t *testing.T) {
	f := newFixture(t)
	assert.Contains(t, f.text("/suites"), "benchcol suite create nightly")
	assert.Regexp(t, "benchcol pin .* benchcol ci --kind full --trigger push", f.text("/settings"))
	f.Project = nil
	assert.Contains(t, f.text("/"), "export OTIS_APP_URL=http://localhost:4380 ")
}

func TestARedRunLeadsToTheCallThatFailed(t *testing.T) {
	f := newFixture(t)
	fine, broken := f.record("Refund the lamp"), f.record("Refund the bowls, says Ada Byron", "Ada Byron")
	f.run("run_1", of(fine, broken), right)
	f.run("run_2", store.Plan{Cases: []benchmark.Case{fine, broken}, Baseline: "run_1"}, right, wrong)

	assert.Regexp(t, `failed 1 blocking case failed .* run_2 50% .* passed No blocking case failed.* run_1 100%`, f.text("/"))
	run := f.text("/runs/run_2")
	assert.Regexp(t, `What went wrong .* Called refund with different arguments .* failed Refund the bowls.* passed Refund the lamp`, run)
	assert.Regexp(t, `All cases 2 cases, 2 conversations −50.0 −\d+.\d to \+\d+.\d inconclusive`, run)
	assert.Regexp(t, `captured [^\d]+ 1 miss [^\d]+ 1 Tools .* refund 2 0%`, run)

	page := f.html(casePath("run_2", broken.ID))
	assert.Regexp(t, `failed Called refund with different arguments Differs at amount Recorded refund \{ "amount": 20 ,.* This run refund miss \{ "amount": 99 ,`, textOf(page))
	assert.Equal(t, 2, strings.Count(page, `class="differs"`), "only the amount differs, on each side")
	assert.Regexp(t, `<mark class="surrogate"[^>]*>Ada Byron</mark>`, page)
	assert.Regexp(t, `<mark class="redaction"[^>]*>\[REDACTED:email\]</mark>`, page)
	assert.Contains(t, textOf(page), "order A-1 refunded 99")
	assert.Contains(t, textOf(page), "benchcol run --case "+broken.ID)
	assert.Contains(t, textOf(page), "Accept the change")
	assert.NotRegexp(t, "what decided|Accept the change", f.text(casePath("run_2", fine.ID)))
}

func TestACaseOpensOnItsFailingRepeat(t *testing.T) {
	f := newFixture(t)
	c := f.record("Refund me")
	f.run("run_1", store.Plan{Cases: []benchmark.Case{c}, Repeats: 3}, right, wrong, right)
	assert.Contains(t, f.text(casePath("run_1", c.ID)), "As in repeat 1.")
	assert.Contains(t, f.text(casePath("run_1", c.ID)+"?repeat=2"), "Every check passed")
}

func TestAPageFollowsTheRunAndTheChecksAsTheyChange(t *testing.T) {
	f := newFixture(t)
	plan := of(f.record("Refund me"))
	require.NoError(t, f.db.StartRun(t.Context(), store.Run{ID: "run_1", VersionID: "ver_1", Plan: plan}))
	assert.Contains(t, f.text("/runs/run_1"), "It is still running")
	assert.NotContains(t, f.text(casePath("run_1", plan.Cases[0].ID)), "Left out", "a lost span is no difference")
	f.spans("run_1", plan, wrong)
	assert.Regexp(t, "not proved The run did not complete .* 0 passed, 1 failed", f.text("/runs/run_1"))
	require.NoError(t, f.db.EndRun(t.Context(), "run_1", store.RunCompleted))
	assert.Contains(t, f.text("/"), "1 blocking case failed")

	_, err := grade.Accept(t.Context(), f.db, grade.AcceptOptions{Root: f.Project.Root, RunID: "run_1", CaseIDs: []string{plan.Cases[0].ID}, Reason: "Prices rose"})
	require.NoError(t, err)
	assert.Contains(t, f.text("/"), "No blocking case failed")
	assert.Contains(t, f.text(casePath("run_1", plan.Cases[0].ID)), "Prices rose")

	require.NoError(t, os.WriteFile(filepath.Join(f.Project.Root, benchmark.ChecksFileName), []byte("{"), 0o600))
	response := f.send(http.MethodGet, "/runs/run_1", nil)
	assert.Equal(t, http.StatusConflict, response.Code)
	assert.Contains(t, response.Body.String(), benchmark.ChecksFileName)
}

func TestTheVerdictIsTheOneThatCIGave(t *testing.T) {
	f := newFixture(t)
	flaky, mixed := f.record("one"), f.record("two")
	f.run("base", store.Plan{Cases: []benchmark.Case{flaky, mixed}, Repeats: 2}, right, right, right, wrong)
	f.run("job", store.Plan{Cases: []benchmark.Case{flaky, mixed}, Baseline: "base"}, wrong)
	assert.Contains(t, f.text("/runs/job"), "failed 1 blocking case failed")

	f.runAs(store.Run{ID: "job_fresh", Purpose: store.ConfirmationRun, Follows: "job", Plan: store.Plan{Cases: []benchmark.Case{flaky}, Repeats: 3}}, right, wrong, right)
	assert.Regexp(t, "passed No blocking case failed.* passed another repeat .* mixed on the baseline", f.text("/runs/job"))
	assert.Contains(t, f.text("/"), "repeats Fresh repeats of another run's cases")
	assert.Contains(t, f.html("/"), "Pass rate over 2 jobs")
}

func TestASmokeRunLeadsToWhatFailedInItsEscalation(t *testing.T) {
	f := newFixture(t)
	smoke, other := f.record("one"), f.record("two")
	f.runAs(store.Run{ID: "job", Purpose: store.MainRun, Plan: of(smoke)}, right)
	f.runAs(store.Run{ID: "wide", Purpose: store.EscalationRun, Follows: "job", Plan: of(smoke, other)}, right, wrong)
	f.runAs(store.Run{ID: "wide_fresh", Purpose: store.ConfirmationRun, Follows: "wide", Plan: store.Plan{Cases: []benchmark.Case{other}, Repeats: 13}}, wrong)
	f.keepVerdict("job")
	for _, id := range []string{"job", "wide", "wide_fresh"} {
		assert.Contains(t, f.text("/runs/"+id), "failed 1 blocking case failed", id)
	}
	assert.Contains(t, f.html("/runs/job"), `href="`+casePath("wide", other.ID)+`?from=job"`)
	assert.Equal(t, http.StatusNotFound, f.send(http.MethodGet, casePath("job", other.ID), nil).Code)
	assert.Contains(t, f.html("/"), "Pass rate over 1 job,")
}

func TestAcceptingAChangeLeavesTheVerdictOfTheTime(t *testing.T) {
	f := newFixture(t)
	c := f.record("Refund me")
	f.run("run_1", of(c), wrong)
	f.keepVerdict("run_1")
	assert.NotContains(t, f.text("/runs/run_1"), "today's checks")

	_, err := grade.Accept(t.Context(), f.db, grade.AcceptOptions{Root: f.Project.Root, RunID: "run_1", CaseIDs: []string{c.ID}, Reason: "Prices rose"})
	require.NoError(t, err)
	assert.Contains(t, f.text("/"), "failed 1 blocking case failed")
	assert.Regexp(t, "failed 1 blocking case failed .* By today's checks: passed No blocking case failed", f.text("/runs/run_1"))
	page := f.text(casePath("run_1", c.ID))
	assert.Regexp(t, "failed Called refund with different arguments .* By today's checks: passed .* now graded on an accepted change.* Prices rose", page)
	assert.NotContains(t, page, "Accept the change")
}

func TestAHostedRunIsGradedByItsOwnChecks(t *testing.T) {
	f := newFixture(t)
	f.Project = nil
	plan := of(f.record("Refund me"))
	request, err := json.Marshal(api.Opening{Checks: noRefunds, Run: gate.Run{Job: gate.Job{Kind: gate.Smoke, PullRequest: 7}}})
	require.NoError(t, err)
	require.NoError(t, f.db.OpenHostedRun(t.Context(), store.Run{ID: "run_1", VersionID: "ver_1", Plan: plan}, "owner", request))
	f.spans("run_1", plan, right)
	require.NoError(t, f.db.EndRun(t.Context(), "run_1", store.RunCompleted))
	assert.Regexp(t, "1 blocking case failed .* smoke run, pull request #7", f.text("/"))
	assert.Regexp(t, "The no-refunds check is one of the project's own.* Get the command", f.text(casePath("run_1", plan.Cases[0].ID)))
}

func TestAReaderChoosesTheBaseline(t *testing.T) {
	f := newFixture(t)
	plan := numbered(6)
	plan.Harness = benchmark.Harness{Hash: "sha256:1", PathDigests: map[string]string{"prompt.txt": "1"}}
	f.run("before", plan, right)
	plan.Harness = benchmark.Harness{Hash: "sha256:2", PathDigests: map[string]string{"prompt.txt": "2"}}
	plan.TextInHarness, plan.Baseline = map[string][]string{"rec_00000": {"prompt.txt"}}, "pruned"
	f.run("after", plan, wrong)
	assert.Contains(t, f.text("/runs/after"), "Its baseline, pruned, is not in this store")
	compared := f.text("/runs/after?baseline=before")
	assert.Contains(t, compared, "Changed since the baseline: prompt.txt")
	assert.Contains(t, compared, "prompt.txt holds text of rec_00000")
	assert.Regexp(t, `All cases 5 cases.* worse .* stratum 0 1 case.* stratum 2 2 cases`, compared)
}

func TestCasesArePagedAndFiltered(t *testing.T) {
	f := newFixture(t)
	f.run("big", numbered(500), right, right, right, right, wrong)
	first := f.html("/runs/big")
	assert.Equal(t, casesPerPage, strings.Count(first, `class="row-link"`))
	assert.Equal(t, casesPerPage, strings.Count(first, `class="why bad"`), "failures come first")
	assert.Contains(t, textOf(first), "See 100 cases")
	assert.Contains(t, f.text("/runs/big?cases=99999999999"), "481–500 of 500")
	assert.Contains(t, f.text("/runs/big?cases=-1"), "1–20 of 500")
	assert.Contains(t, f.html("/runs/big?q=Different+ARG&cases=2"), `href="?cases=3&amp;q=Different&#43;ARG#cases"`)
	assert.Contains(t, f.text("/runs/big?q=nothing+like+it"), "No case matches")
	assert.Contains(t, f.text("/runs/big/cases/rec_00004"), "There is no recording to compare with")
}

func TestTheListGradesWithinItsBudgetAndKeepsTheResult(t *testing.T) {
	f := newFixture(t)
	f.listBudget = 0 // one run for each request
	for i := range runsPerPage + 2 {
		f.run(fmt.Sprintf("run_%02d", i), numbered(1), right)
	}
	page := f.html("/?page=2")
	assert.Contains(t, page, `http-equiv="refresh"`)
	assert.Regexp(t, "passed .* run_01 .* grading .* run_00 26–27 of 27", textOf(page))
	assert.NotContains(t, f.html("/?page=2"), `http-equiv="refresh"`)
}

func TestARunThatIsKnownOnlyByItsSpansIsListed(t *testing.T) {
	f := newFixture(t)
	f.spans("their/run?1", of(f.record("Refund me")), right)
	assert.Contains(t, f.html("/"), `href="/runs/their%2Frun%3F1"`)
	assert.Contains(t, f.text("/runs/their%2Frun%3F1"), "known only by its spans")
}
