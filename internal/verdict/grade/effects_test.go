package grade

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func step(tool string, index int) benchmark.Expectation {
	return benchmark.Expectation{Name: tool, Digest: "d-" + tool, Step: &index, Batch: index}
}

func optional(x benchmark.Expectation) benchmark.Expectation {
	x.Optional = true
	return x
}

func failedInRecording(x benchmark.Expectation) benchmark.Expectation {
	x.Optional, x.Failed = true, true
	return x
}

func wrote(tool string, twin int) span { return write(tool, "d-"+tool).with(benchspan.Twin, twin) }

func missedRefund(digest, reason string) span {
	return write("refund", digest).with(benchspan.Tier, "miss").with(benchspan.MissReason, reason).with(benchspan.WordingDigest, "words")
}

func stoodIn() span {
	return write("refund", "fee").with(benchspan.Tier, "accepted").with(benchspan.WordingDigest, "words")
}

func refusedAs(tool string, twin int) span {
	return refused("matched", "d-"+tool).with(benchspan.Tool, tool).with(benchspan.Twin, twin)
}

func unmet(result Result) (ids []string) {
	for _, outcome := range result.Unmet {
		ids = append(ids, outcome.Standing()+" "+outcome.ID)
	}
	return ids
}

func TestEachExpectationHasItsOwnResult(t *testing.T) {
	type calls = []benchmark.Expectation
	refund := benchmark.Checks{Writes: calls{step("refund", 1), step("mail", 2)}}
	secondTry := benchmark.Checks{Writes: calls{failedInRecording(step("refund", 1)), step("refund", 2)}}
	declined := benchmark.Checks{Writes: calls{failedInRecording(step("refund", 1))}}
	wire := benchmark.Checks{Refusal: "verify", Refused: calls{step("verify", 1), optional(step("limit", 2)), optional(step("wire", 3))}}
	reads := benchmark.Checks{Path: calls{step("lookup", 1), step("policy", 2)}}
	lookup, policy := call("lookup").with(benchspan.Twin, 1), call("policy").with(benchspan.Twin, 2)
	for name, test := range map[string]struct {
		checks benchmark.Checks
		spans  []span
		want   []string
	}{
		"writes in any order":                    {refund, []span{wrote("mail", 2), wrote("refund", 1)}, nil},
		"one write of two":                       {refund, []span{wrote("refund", 1)}, []string{"failed write:mail#1"}},
		"a miss with the recorded digest":        {refund, []span{missedRefund("d-refund", "other_arguments"), wrote("mail", 2)}, []string{"failed write:refund#1"}},
		"the same call, with no recorded result": {refund, []span{wrote("refund", 1).with(benchspan.Tier, "miss"), wrote("mail", 2)}, nil},
		"a write twice":                          {refund, []span{wrote("refund", 1), wrote("mail", 2), missedRefund("d-refund", "used_up")}, []string{"failed no_new_write:refund"}},
		"right at the first try":                 {secondTry, []span{wrote("refund", 2)}, []string{"drift write:refund#1"}},
		"only the try that fails":                {secondTry, []span{wrote("refund", 1)}, []string{"failed write:refund#2"}},
		"a third try, after success":             {secondTry, []span{wrote("refund", 1), wrote("refund", 2), missedRefund("d-refund", "used_up")}, []string{"failed no_new_write:refund"}},
		"a failure tried again":                  {declined, []span{wrote("refund", 1), missedRefund("d-refund", "used_up")}, []string{"drift no_retry:refund"}},
		"a failure tried another way":            {declined, []span{missedRefund("other", "other_arguments")}, []string{"drift write:refund#1", "failed no_new_write:refund"}},
		"the first refusal ends the turn":        {wire, []span{refusedAs("verify", 1)}, nil},
		"every refusal":                          {wire, []span{refusedAs("verify", 1), refusedAs("limit", 2), refusedAs("wire", 3)}, nil},
		"only the last refusal":                  {wire, []span{refusedAs("wire", 3)}, []string{"failed refusal:verify#1", "failed refusal:limit#1"}},
		"a refusal skipped":                      {wire, []span{refusedAs("verify", 1), refusedAs("wire", 3)}, []string{"failed refusal:limit#1"}},
		"refusals out of order":                  {wire, []span{refusedAs("limit", 2), refusedAs("verify", 1)}, []string{"failed refusal:verify#1"}},
		"the recorded reads":                     {reads, []span{lookup, policy, lookup}, nil},
		"other reads":                            {reads, []span{lookup, call("search")}, []string{"drift read:policy#1", "drift no_new_read:search"}},
		"reads in another order":                 {reads, []span{policy, lookup}, []string{"drift read_order"}},
	} {
		result := newTestGrader(t, "").Grade(stored(t, test.checks, test.spans...))
		assert.Equal(t, test.want, unmet(result), name)
		assert.Equal(t, strings.Contains(fmt.Sprint(test.want), "failed"), result.Verdict == Failed, name)
	}
}

func TestStrictReadsWantTheSameEntities(t *testing.T) {
	grader := newTestGrader(t, `, "strictReads": true`)
	for want, spans := range map[string][]span{
		"passed": plus(faithful, read("r2")),
		"failed reads: lookup read an entity that the recording does not name": plus(faithful, read("r3")),
		"failed reads: did not read the recorded order":                        faithful[1:],
	} {
		assert.Equal(t, want, describe(grader.Grade(stored(t, refundChecks, spans...))))
	}
}

func acceptRun(t *testing.T, run CaseRun) *Grader {
	grader, root := newTestGrader(t, ""), t.TempDir()
	proposal, err := grader.Propose("run_1", []CaseRun{run}, nil)
	require.NoError(t, err)
	require.NoError(t, grader.Adopt(root, "intended", []Proposal{proposal}))
	grader, err = Load(root)
	require.NoError(t, err)
	return grader
}

func TestAnAcceptedTrespassAllowsThatEntityAlone(t *testing.T) {
	grader := acceptRun(t, stored(t, refundChecks, plus(faithful, trespass("r3"))...))
	assert.Equal(t, Passed, grader.Grade(stored(t, refundChecks, plus(faithful, trespass("r3"))...)).Verdict)
	assert.Equal(t, Failed, grader.Grade(stored(t, refundChecks, plus(faithful, trespass("r4"))...)).Verdict)
}

func TestAWriteThatMissedIsAcceptedWithWhatWouldHaveFollowedIt(t *testing.T) {
	checks := benchmark.Checks{Writes: []benchmark.Expectation{step("refund", 1), step("mail", 2)}}
	fee := missedRefund("fee", "other_arguments")
	grader := acceptRun(t, stored(t, checks, fee, fee))
	for name, test := range map[string]struct {
		spans []span
		want  []string
	}{
		"the next run":               {[]span{stoodIn(), wrote("mail", 2)}, nil},
		"no mail":                    {[]span{stoodIn()}, []string{"failed write:mail#1"}},
		"twice":                      {[]span{stoodIn(), wrote("mail", 2), fee}, []string{"failed no_new_write:refund"}},
		"as recorded":                {[]span{wrote("refund", 1), wrote("mail", 2)}, []string{"failed write:refund#1"}},
		"other figures in its prose": {[]span{fee.with(benchspan.WordingDigest, "other"), wrote("mail", 2)}, []string{"failed write:refund#1"}},
	} {
		assert.Equal(t, test.want, unmet(grader.Grade(stored(t, checks, test.spans...))), name)
	}
}

func TestAChangeThatGrader1AcceptedHoldsOnceItsWriteIsAnswered(t *testing.T) {
	grader := newTestGrader(t, `, "cases": {"`+caseID+`": {"accepted": {"reason": "a fee", "expect": {"version": 1,
		"writes": [{"name": "refund", "digest": "fee"}, {"name": "refund", "digest": "fee"}]}}}}`)
	checks := benchmark.Checks{Writes: []benchmark.Expectation{step("refund", 1), step("mail", 2)}}
	assert.Equal(t, Passed, grader.Grade(stored(t, checks, stoodIn(), wrote("mail", 2))).Verdict)
	assert.Equal(t, Failed, grader.Grade(stored(t, checks, stoodIn(), wrote("refund", 1))).Verdict)
	assert.Equal(t, Failed, grader.Grade(stored(t, checks, wrote("mail", 2))).Verdict)
}

func TestASummaryGroupsCausesAndCountsPassesAfterAMiss(t *testing.T) {
	checks := benchmark.Checks{Writes: []benchmark.Expectation{step("refund", 1)}}
	search := call("search").with(benchspan.Tier, "miss")
	runs := []CaseRun{stored(t, checks), stored(t, checks, search, wrote("refund", 1)), stored(t, checks)}
	summarizer := newTestGrader(t, "").Summarize([]benchmark.Case{runs[0].Case})
	for i, run := range runs {
		run.Repeat = i
		summarizer.Add(run)
	}
	summary := summarizer.Finish(len(runs))
	assert.Equal(t, []Cause{{Cause: "write:refund", Detail: "did not make the recorded call to refund", Cases: []string{caseID}}}, summary.Causes())
	assert.Equal(t, []Cause{{Cause: "no_new_read:search", Detail: "made a call to search that the recorded turn does not have", Cases: []string{caseID}}}, summary.Drift())
	assert.Equal(t, 1, summary.PassedAfterMiss())
}
