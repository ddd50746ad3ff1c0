package grade

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

var (
	refundChecks = benchmark.Checks{
		Answer:   true,
		Writes:   []benchmark.Expectation{{Name: "refund", Digest: "w1"}},
		Reads:    []benchmark.Expectation{{Name: "order", Digest: "r1"}, {Name: "user", Digest: "r2", Optional: true}},
		EndState: []benchmark.Expectation{{Name: "order", Digest: "status:refunded"}},
	}
	chargeChecks = benchmark.Checks{Refusal: "charge", Writes: []benchmark.Expectation{{Name: "note", Digest: "w9", Optional: true}}}
	faithful     = []span{read("r1"), write("refund", "w1"), ledger("status:refunded")}
	agentError   = root(benchspan.Failure, benchspan.FailureAgent).with(benchspan.Cause, "it threw")
)

func plus(spans []span, more ...span) []span { return slices.Concat(spans, more) }

func TestDerivedChecks(t *testing.T) {
	lostWrite := benchmark.Checks{Writes: []benchmark.Expectation{{Name: "refund"}}}
	for name, test := range map[string]struct {
		checks benchmark.Checks
		spans  []span
		want   string
	}{
		"as recorded":                  {refundChecks, faithful, "passed"},
		"a harmless read":              {refundChecks, plus(faithful, read("r2"), read("r1")), "passed"},
		"another entity":               {refundChecks, plus(faithful, read("r3")), "passed"},
		"an entity that nothing named": {refundChecks, plus(faithful, trespass("r3")), "failed reads: lookup read an entity that no message or result named"},
		"no read":                      {refundChecks, faithful[1:], "passed"},
		"no write":                     {refundChecks, faithful[:1], "failed writes: did not make the recorded call to refund"},
		"a second write":               {refundChecks, plus(faithful, write("refund", "w1")), "failed writes: made a call to refund that the recording does not have"},
		"a new tool":                   {refundChecks, plus(faithful, write("mail", "w3")), "failed writes: made a call to mail that the recording does not have"},
		"another write":                {refundChecks, plus(faithful[:1], write("refund", "w2")), "failed writes: called refund with different arguments"},
		"the agent's read overrules the ledger": {
			refundChecks, plus(faithful[:2], faithful[2].with(benchspan.EndStateDigests, []any{"status:open"})),
			"failed end_state: left the order in a different state",
		},
		"no answer":       {refundChecks, plus(faithful, root(benchspan.Answered, false)), "failed answer: the turn ended without an answer"},
		"an error":        {refundChecks, plus(faithful, agentError), "failed no_error: it threw"},
		"matched refusal": {chargeChecks, []span{refused("matched", "x1")}, "passed"},
		"other refusal":   {chargeChecks, []span{refused("different", "x2")}, "failed refusals: called never-fakeable charge with different arguments"},
		"no refusal":      {chargeChecks, nil, "failed refusals: did not make the recorded call to never-fakeable charge"},
		"new refusal":     {refundChecks, plus(faithful, refused("new", "x1")), "failed refusals: made a call to never-fakeable charge that the recording does not have"},
		"a lost value": {
			lostWrite, []span{write("refund", "w1")}, "unknown writes: the recorded call to refund was redacted or cut short, so it cannot be compared",
		},
		"a lost value, not called": {lostWrite, nil, "failed writes: did not make the recorded call to refund"},
		"a redacted digest": {
			refundChecks, []span{write("refund", "[REDACTED:id]")},
			"unknown evidence: a redaction rule changed the otis.bench attributes that it is graded on",
		},
	} {
		t.Run(name, func(t *testing.T) {
			grader, run := newTestGrader(t, ""), stored(t, test.checks, test.spans...)
			assert.Equal(t, test.want, describe(grader.Grade(run)))
			slices.Reverse(run.Facts)
			assert.Equal(t, test.want, describe(grader.Grade(run)), "in reverse order")
		})
	}
}

func TestAnyLostSpanMakesACaseRunUnknown(t *testing.T) {
	whole := stored(t, refundChecks, faithful...)
	for lost := range whole.Facts {
		run := whole
		run.Facts = slices.Delete(slices.Clone(whole.Facts), lost, lost+1)
		assert.Equal(t, Unknown, newTestGrader(t, "").Grade(run).Verdict, lost)
	}
}

func TestAFailureAfterAMissSaysSo(t *testing.T) {
	miss := call("search").with(benchspan.Tier, "miss").with(benchspan.MissReason, "used_up")
	assert.Equal(t, "search (used_up)", newTestGrader(t, "").Grade(stored(t, refundChecks, miss)).AfterMiss)
}

func TestAnAcceptedChangePassesAndNothingElseDoes(t *testing.T) {
	changes := map[string][]span{
		"as recorded":    faithful,
		"other amount":   {read("r1"), write("refund", "w2"), ledger("status:partly")},
		"a third amount": {read("r1"), write("refund", "w3"), ledger("status:partly")},
		"no refund":      {read("r1")},
		"a charge":       plus(faithful, refused("new", "x1")),
		"another charge": plus(faithful, refused("new", "x2")),
	}
	for acceptedName, acceptedSpans := range changes {
		grader := newTestGrader(t, "")
		entry, err := grader.acceptance(stored(t, refundChecks, acceptedSpans...))
		require.NoError(t, err)
		entry.Reason = "intended"
		grader.File().SetAccepted(caseID, entry)
		saved, err := grader.File().Encode()
		require.NoError(t, err)
		grader, err = Parse(saved)
		require.NoError(t, err)
		for name, spans := range changes {
			result := grader.Grade(stored(t, refundChecks, spans...))
			assert.Equal(t, name == acceptedName, result.Verdict == Passed, "accepted %s, did %s: %s", acceptedName, name, describe(result))
		}
	}
}

func TestAcceptWaivesOnlyTheChecksThatFailed(t *testing.T) {
	grader := newTestGrader(t, `, "checks": [{"name": "frugal", "budget": {"toolCalls": 1}}, {"name": "looks", "toolUsed": "lookup"}]`)
	entry, err := grader.acceptance(stored(t, refundChecks, faithful...))
	require.NoError(t, err)
	assert.Equal(t, &benchmark.Acceptance{Waive: []string{"frugal"}, Changes: []string{"frugal: tool calls: 2, over the budget of 1"}}, entry)
}

func TestErrorsAndGapsCannotBeAccepted(t *testing.T) {
	grader := newTestGrader(t, "")
	_, err := grader.acceptance(stored(t, refundChecks, agentError))
	require.ErrorContains(t, err, "never an intended change")
	_, err = grader.acceptance(stored(t, refundChecks, model(0, 0).with(failedKey, true)))
	require.ErrorContains(t, err, "provider failed")
	_, err = grader.acceptance(CaseRun{})
	require.ErrorContains(t, err, "cannot be graded")
}

func TestTheDigestFollowsMeaningAndNotLayout(t *testing.T) {
	none, err := Parse(nil)
	require.NoError(t, err)
	assert.Equal(t, none.Digest(), newTestGrader(t, `, "checks": [], "cases": {}`).Digest())
	one := newTestGrader(t, `, "checks": [{"name": "n", "toolUsed": "a"}]`).Digest()
	assert.Equal(t, one, newTestGrader(t, ",\r\n\t\"checks\":[{\"toolUsed\":\"a\",\"name\":\"n\"}]").Digest())
	assert.NotEqual(t, one, newTestGrader(t, `, "checks": [{"name": "n", "toolNotUsed": "a"}]`).Digest())
	assert.NotEqual(t, one, none.Digest())
}
