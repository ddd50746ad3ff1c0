package viewer

import (
	"html"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

var searched = callTo("search", `{"q":"policy"}`)

func (f *fixture) writeCaseChecks(checks string) {
	require.NoError(f.t, os.WriteFile(filepath.Join(f.Project.Root, benchmark.ChecksFileName), []byte(`{"checksVersion": 1`+checks+`}`), 0o600))
}

func (f *fixture) acceptPlayed(runID string, c benchmark.Case) {
	_, err := grade.Accept(f.t.Context(), f.db, grade.AcceptOptions{Root: f.Project.Root, RunID: runID, CaseIDs: []string{c.ID}, Reason: "Prices rose"})
	require.NoError(f.t, err)
}

func TestTheFrameIsOnWhatDecided(t *testing.T) {
	invented := callTo("tell_ada_byron", `{}`).with(benchspan.WriteDigest, "x").with(benchspan.Invented, true)
	for name, test := range map[string]struct {
		checks string
		played []runnerSpan
		want   string
	}{
		"drift alone":          {"", []runnerSpan{searched, asked, refunded}, `^$`},
		"a write after drift":  {"", []runnerSpan{searched, asked, refundOf(wrong)}, `^failed Called refund with different arguments Differs at amount [^|]* 20 [^|]* 99 [^|]*$`},
		"a write twice":        {"", []runnerSpan{looked, asked, refunded, refundOf(right)}, `^failed Made a call to refund that the recording does not have Recorded None This run refund miss[^|]*$`},
		"a write left out":     {"", []runnerSpan{searched, looked, asked}, `^failed Did not make the recorded call to refund Recorded refund [^|]* This run None$`},
		"an invented tool":     {"", append([]runnerSpan{invented}, asRecorded...), `^failed Made a call to ` + regexp.QuoteMeta(observe.UnknownTool) + `.* This run tell_ada_byron`},
		"a trespass":           {"", append([]runnerSpan{searched, callTo("peek", `{}`).with(benchspan.Unnamed, []any{"e"})}, asRecorded...), `^failed Peek read an entity [^|]* This run peek[^|]*$`},
		"no approval":          {"", []runnerSpan{looked, refunded}, `^failed Did not ask for the recorded approval of refund Recorded refund approved [^|]* This run None$`},
		"a new approval":       {"", append([]runnerSpan{{benchspan.Kind: benchspan.KindPause, benchspan.PauseDigest: "q"}}, asRecorded...), `^failed Stopped for a person .* This run A question$`},
		"a crash":              {"", []runnerSpan{{benchspan.Failure: "agent_error", benchspan.Cause: "it threw", benchspan.Error: "Boom"}}, `^failed It threw .* This run Boom$`},
		"no answer":            {"", append([]runnerSpan{{benchspan.Answered: false, benchspan.Output: ""}, searched}, asRecorded...), `^failed The turn ended without an answer Recorded I refunded .* This run None$`},
		"a banned tool":        {`"toolNotUsed": "refund"`, append([]runnerSpan{searched}, asRecorded...), `^failed Called refund Recorded refund \{[^|]*$`},
		"a tool out of turn":   {`"toolsInOrder": ["refund", "lookUp"]`, asRecorded, `^failed Called lookUp before refund Recorded lookUp[^|]*$`},
		"a condition":          {`"noSpan": "span.attributes[\"otis.bench.tool\"] == \"search\""`, append(slices.Clone(asRecorded), searched), `^drift .* failed The condition holds .* This run search[^|]*$`},
		"a budget, of no call": {`"budget": {"toolCalls": 1}`, asRecorded, `^failed check:own Tool calls: 2, over the budget of 1 This run 0 of 1 held$`},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			if test.checks != "" {
				f.writeCaseChecks(`, "checks": [{"name": "own", ` + test.checks + `}]`)
			}
			page := f.html(f.replay("run_1", f.recordRefund(), test.played))
			assert.Regexp(t, test.want, framed(page))
			assert.Equal(t, strings.Count(page, `href="#decided"`), strings.Count(page, `id="decided"`))
			assert.Equal(t, framed(page) != "", strings.Contains(page, `id="decided"`))
		})
	}
}

func TestAFrameOnALaterPageHasALinkThatKeepsTheView(t *testing.T) {
	f := newFixture(t)
	path := f.replay("run_1", f.recordRefund(), append(slices.Repeat([]runnerSpan{searched}, 60), asked, refundOf(wrong)))
	page := f.html(path + "?q=refund")
	assert.Empty(t, framed(page))
	assert.Contains(t, html.UnescapeString(page), `href="?calls=2&q=refund#decided"`)
	assert.Contains(t, framed(f.html(path+"?calls=2")), "different arguments")
}

func TestAnAcceptedCallIsWhatACaseIsComparedWith(t *testing.T) {
	f := newFixture(t)
	c, changed := f.recordRefund(), []runnerSpan{looked, asked, refundOf(wrong)}
	taken := f.replay("taken", c, changed)
	f.acceptPlayed("taken", c)
	assert.Regexp(t, `failed Called refund .* By today's checks: passed .* now graded on an accepted change`, f.text(taken))
	assert.NotRegexp(t, "framed|callout bad", f.html(taken))

	relapse := f.replay("relapse", c, asRecorded)
	page := f.html(relapse)
	assert.Regexp(t, `Expected refund accepted \{ "amount": 99 .* This run refund captured \{ "amount": 20 `, framed(page))
	assert.Equal(t, []string{"99", "20"}, highlighted(page))
	assert.Contains(t, textOf(page), "wants what was accepted")
	assert.Contains(t, page, `href="`+taken+`"`)

	f.writeAnUnrelatedCheck()
	assert.Equal(t, []string{"99", "20"}, highlighted(f.html(relapse)))

	_, err := f.db.Prune(t.Context(), store.Retention{Before: time.Now().Add(time.Hour), Keep: []string{"relapse"}})
	require.NoError(t, err)
	page = f.html(relapse)
	assert.Regexp(t, `accepted Its arguments cannot be shown.* This run refund`, framed(page))
	assert.NotContains(t, page, "/runs/taken")

	passing := f.html(f.replay("passing", c, changed))
	assert.NotRegexp(t, "framed|differs|Other arguments|Left out", passing)
	assert.Contains(t, textOf(passing), `refund accepted { "amount": 99`)
	assert.Equal(t, []string{"99", "20"}, highlighted(f.html(f.replay("again", c, asRecorded))), "any run that made the call shows it")

	f.writeCaseChecks("")
	page = f.html(relapse)
	assert.Contains(t, textOf(page), "an accepted change that has since been withdrawn")
	assert.Equal(t, 1, strings.Count(textOf(page[strings.Index(page, `id="calls"`):strings.Index(page, `id="answers"`)]), `"amount": 20`), "the recording is not what it failed against")
}

func (f *fixture) writeAnUnrelatedCheck() {
	file, err := benchmark.LoadChecksFile(f.Project.Root)
	require.NoError(f.t, err)
	file.Checks = append(file.Checks, benchmark.UserCheck{Name: "looks", ToolUsed: "lookUp"})
	require.NoError(f.t, file.Save(f.Project.Root))
}

func TestARunIsNotComparedWithAChangeThatWasAcceptedAfterIt(t *testing.T) {
	f := newFixture(t)
	c := f.recordRefund()
	f.replay("first", c, []runnerSpan{asked, refundOf(30)})
	f.acceptPlayed("first", c)
	between := f.replay("between", c, []runnerSpan{asked, refundOf(40)})
	f.replay("second", c, []runnerSpan{asked, refundOf(50)})
	f.acceptPlayed("second", c)
	assert.Contains(t, f.text(between), "has since been replaced")
	assert.NotContains(t, framed(f.html(between)), "50")
}

func TestAnAcceptedAnswerIsWhatAnAnswerIsComparedWith(t *testing.T) {
	f := newFixture(t)
	says := func(text, digest string) []runnerSpan {
		return append(slices.Clone(asRecorded), runnerSpan{
			benchspan.Output: text, benchspan.RecordedAnswerDigests: `{"fields": [{"name": "fee", "digest": "fee:0"}]}`,
			benchspan.AnswerDigests: `{"fields": [{"name": "fee", "digest": "fee:` + digest + `"}]}`,
		})
	}
	c := f.recordRefund()
	f.replay("taken", c, says(`{"fee": 5}`, "5"))
	f.acceptPlayed("taken", c)
	page := f.html(f.replay("later", c, says(`{"fee": 7}`, "7")))
	assert.Regexp(t, `Differs at fee Accepted accepted \{ "fee": 5 `, framed(page))
	assert.Equal(t, []string{"5", "7"}, highlighted(page))
}

func TestAnswersAreMarkedByTheirFigures(t *testing.T) {
	f := newFixture(t)
	output := `{"choices": [{"message": {"role": "assistant", "content": "Done: a-1 gets $2.00 back."}}]}`
	page := f.html(f.replay("run_1", f.recordRefund(), append([]runnerSpan{{benchspan.Output: output}}, asRecorded...)))
	assert.Equal(t, []string{"$20", "$2.00"}, highlighted(page))
	assert.Contains(t, textOf(page), "This run Done: a-1 gets")
}

func TestEachExpectationHasItsHistory(t *testing.T) {
	f := newFixture(t)
	c, broken := f.recordRefund(), []runnerSpan{asked, refundOf(wrong)}
	f.replay("old", c, broken)
	base := f.replay("base", c, asRecorded, asRecorded, []runnerSpan{looked, refunded})
	f.replayAs(store.Run{ID: "job", Purpose: store.MainRun}, c, broken, asRecorded, asRecorded)
	f.replayAs(store.Run{ID: "job_fresh", Purpose: store.ConfirmationRun, Follows: "job"}, c, broken, asRecorded)
	keepAgainst := func(baselineID string) {
		checks, err := f.checks()
		require.NoError(t, err)
		summary, err := checks.GradeRun(t.Context(), f.db, "base")
		require.NoError(t, err)
		summary.RunID = baselineID
		result := gate.Result{MainRuns: []string{"job"}, Baseline: gate.BaselineOf(summary)}
		require.NoError(t, result.Decide(t.Context(), gate.Evidence{Related: f.db.Related, Summarize: checks.Of(f.db)}, nil))
		require.NoError(t, result.Keep(t.Context(), f.db))
	}
	keepAgainst("base")
	path := casePath("job", c.ID)

	page := f.html(path + "?q=refund")
	assert.Regexp(t, `Did not hold .* failed write:refund#1 Called refund with different arguments This run 2 of 3 held Fresh repeats 1 of 2 held Baseline 3 of 3 held .*`+
		`Drift, which fails nothing .* drift read:lookUp#1 .* This run 2 of 3 held .*`+
		`Held here, and not always .* held approval:refund#1 This run 3 of 3 held Fresh repeats 2 of 2 held Baseline 2 of 3 held .*`+
		`3 held every time answer, no_error, no_trespass`, textOf(page))
	assert.Regexp(t, `write:refund#1(?s:.*?)earlier-run never"[^>]*></span><span class="earlier-run always"`, page)
	assert.Regexp(t, `Repeat 0 failed way A Repeat 1 passed way B Repeat 2 passed way B Not consistent: at most 2 of 3`, textOf(page))
	assert.Contains(t, html.UnescapeString(page), `href="`+path+`?q=refund&repeat=1"`)
	assert.Contains(t, page, `href="`+base+`"`)
	assert.Regexp(t, `write:refund#1 .*? Baseline 0 of 1 held`, f.text(path+"?baseline=old"))

	keepAgainst("base_elsewhere")
	_, err := f.db.Prune(t.Context(), store.Retention{Before: time.Now().Add(time.Hour), Keep: []string{"job"}})
	require.NoError(t, err)
	page = f.html(path + "?baseline=old")
	assert.NotRegexp(t, `href="/runs/(old|base)`, page)
	assert.Regexp(t, `base_elsewhere, which this store does not have.* Baseline 3 of 3 held`, textOf(page))
}

func TestExpectationsThatReadTheSameAreShownOnce(t *testing.T) {
	lost := func(id string, heldBefore int) expectationRow {
		return expectationRow{Outcome: grade.Outcome{ID: id, Verdict: grade.Failed, Detail: "left it different"}, Baseline: &tally{heldBefore, 2}}
	}
	rows := joinTwins([]expectationRow{lost("end_state:order#1", 2), lost("end_state:order#2", 2), lost("end_state:order#3", 1), lost("end_state:seat#1", 1)})
	require.Len(t, rows, 3, "another history or another entity is news")
	assert.Equal(t, []string{"end_state:order#2"}, rows[0].Twins)

	b := blame{unmet: []grade.Outcome{rows[0].Outcome, rows[1].Outcome, rows[2].Outcome}, deciding: rows[1].ID, Tone: "bad"}
	assert.Equal(t, remarks{[]grade.Outcome{rows[0].Outcome, rows[2].Outcome}, "bad", true}, b.on(func(grade.Outcome) bool { return true }))
}

func TestAJudgesReasonOutlivesItsWaiver(t *testing.T) {
	f := newFixture(t)
	f.writeCaseChecks(`, "judges": [{"name": "kind", "model": "m", "question": "Is it kind?", "blocking": true}]`)
	file, err := benchmark.LoadChecksFile(f.Project.Root)
	require.NoError(t, err)
	no := runnerSpan{benchspan.Kind: benchspan.KindCheck, benchspan.CheckDigest: file.Judges[0].Digest(), benchspan.Pass: false, benchspan.Reason: "It is <b>curt</b>."}
	c := f.recordRefund()
	path := f.replay("run_1", c, append([]runnerSpan{no}, asRecorded...))
	assert.Equal(t, "failed judge:kind It is <b>curt</b>.", framed(f.html(path)))
	assert.Contains(t, f.text(path), "It said: It is <b>curt</b>.")
	f.acceptPlayed("run_1", c)
	assert.Contains(t, f.text(path), "failed judge:kind It is <b>curt</b>.")
}

func TestHandOffsStandBesideTheExpectedOnes(t *testing.T) {
	f := newFixture(t)
	routed := runnerSpan{benchspan.Checks: `{"version": 1, "route": {"start": "triage", "via": ["billing"]}}`}
	page := f.html(f.replay("run_1", f.recordRefund(), []runnerSpan{routed}))
	assert.Regexp(t, `Hand-offs not proved No span shows which agent .* Expected triage billing This run No span shows it`, textOf(page))
	assert.Contains(t, page, `framed warn" id="decided"`)
}

func TestACaseWithoutItsRecordingHasNoLinkToIt(t *testing.T) {
	f := newFixture(t)
	page := f.html(f.replay("run_1", numbered(1).Cases[0], []runnerSpan{asked, refundOf(wrong)}))
	assert.NotContains(t, page, `href="/recordings/`)
	assert.Contains(t, textOf(page), "There is no recording to compare with")
	assert.Contains(t, framed(page), `"amount": 99`)
}

func TestACallThatWasAcceptedAwayIsNotSaidToBeUnrecorded(t *testing.T) {
	f := newFixture(t)
	c := f.recordRefund()
	f.replay("taken", c, []runnerSpan{looked, asked})
	f.acceptPlayed("taken", c)
	assert.Contains(t, framed(f.html(f.replay("relapse", c, asRecorded))), "Expected None This run refund")
}
