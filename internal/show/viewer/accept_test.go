package viewer

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// turn is what one case run did, of a case that expects one refund.
type turn struct {
	// writes are tools, each with its arguments' digest after a space.
	writes []string
	crash  string
	isLost bool
}

func wrote(writes ...string) turn { return turn{writes: writes} }

var faithful, withFee = wrote("refund full"), wrote("refund fee")

// played stores a run. Turns go repeat by repeat, and then case by case.
func (f *fixture) played(run store.Run, turns ...turn) {
	caseRuns := make([][]runnerSpan, len(turns))
	for i, played := range turns {
		if played.isLost {
			continue
		}
		root := runnerSpan{
			benchspan.Kind: benchspan.KindCase, benchspan.SpanCount: len(played.writes) + 1,
			benchspan.Checks: `{"version": 1, "writes": [{"name": "refund", "digest": "refund full"}]}`,
		}
		if played.crash != "" {
			root[benchspan.Failure], root[benchspan.Cause] = "crashed", played.crash
		}
		caseRuns[i] = append(caseRuns[i], root)
		for _, write := range played.writes {
			caseRuns[i] = append(caseRuns[i], runnerSpan{benchspan.Kind: benchspan.KindCall, benchspan.Tool: strings.Fields(write)[0], benchspan.WriteDigest: write})
		}
	}
	f.complete(run, caseRuns)
}

// play is played for run_1, with a new case for each turn.
func (f *fixture) play(turns ...turn) (cases []benchmark.Case) {
	for i := range turns {
		cases = append(cases, f.record(fmt.Sprint("Refund order ", i)))
	}
	f.played(store.Run{ID: "run_1", Plan: of(cases...)}, turns...)
	f.keepVerdict("run_1")
	return cases
}

var anchor = regexp.MustCompile(`(?s)<a\b[^>]*href="([^"]*)"[^>]*>(.*?)</a>`)

// links gives the addresses of those on a page whose text starts so.
func (f *fixture) links(path, text string) (found []string) {
	f.t.Helper()
	from, err := url.Parse(path)
	require.NoError(f.t, err)
	for _, each := range anchor.FindAllStringSubmatch(f.html(path), -1) {
		if to, err := from.Parse(html.UnescapeString(each[1])); err == nil && strings.HasPrefix(textOf(each[2]), text) {
			found = append(found, to.RequestURI())
		}
	}
	return found
}

func (f *fixture) link(path, text string) string {
	f.t.Helper()
	found := f.links(path, text)
	require.NotEmpty(f.t, found, "%s has no link %q", path, text)
	return found[0]
}

var (
	acceptAction = regexp.MustCompile(`action="([^"]*/accept\b[^"]*)"`)
	presetField  = regexp.MustCompile(`<input type="(hidden|checkbox)" name="([^"]*)" value="([^"]*)"([^>]*)>`)
)

func presetFields(markup string) url.Values {
	fields := url.Values{}
	for _, each := range presetField.FindAllStringSubmatch(markup, -1) {
		if each[1] == "hidden" || strings.Contains(each[4], "checked") {
			fields.Add(each[2], html.UnescapeString(each[3]))
		}
	}
	return fields
}

// acceptForm is a page's, as a browser would send it.
type acceptForm struct {
	*fixture
	action string
	fields url.Values
}

func (f *fixture) acceptForm(path, reason string) acceptForm {
	f.t.Helper()
	return f.acceptFormIn(f.html(path), reason)
}

func (f *fixture) acceptFormIn(page, reason string) acceptForm {
	f.t.Helper()
	action := acceptAction.FindStringSubmatch(page)
	require.NotNil(f.t, action, textOf(page))
	form := acceptForm{f, html.UnescapeString(action[1]), presetFields(page)}
	form.fields.Set("reason", reason)
	return form
}

// submit gives the address that it leads to.
func (form acceptForm) submit() string {
	form.t.Helper()
	response := form.send(http.MethodPost, form.action, form.fields)
	assert.Equal(form.t, http.StatusSeeOther, response.Code, textOf(response.Body.String()))
	return response.Header().Get("Location")
}

func (form acceptForm) refused(status int, headers ...string) string {
	form.t.Helper()
	before := form.checksText()
	response := form.send(http.MethodPost, form.action, form.fields, headers...)
	assert.Equal(form.t, status, response.Code, form.fields)
	assert.Equal(form.t, before, form.checksText())
	return textOf(response.Body.String())
}

func (f *fixture) checksPath() string { return filepath.Join(f.Project.Root, benchmark.ChecksFileName) }

func (f *fixture) checksText() string {
	text, _ := os.ReadFile(f.checksPath())
	return string(text)
}

// commandWrites is the file that `benchcol accept` makes in an empty project.
func (f *fixture) commandWrites(options grade.AcceptOptions) string {
	options.Root = f.t.TempDir()
	_, err := grade.Accept(f.t.Context(), f.db, options)
	require.NoError(f.t, err)
	text, err := os.ReadFile(filepath.Join(options.Root, benchmark.ChecksFileName))
	require.NoError(f.t, err)
	return string(text)
}

func TestAcceptingACaseWritesWhatTheCommandWrites(t *testing.T) {
	f := newFixture(t)
	cases, reason := f.play(withFee, withFee), "We keep a fee, für "+markup
	receipt := f.acceptForm(casePath("run_1", cases[0].ID)+"?q=refund", reason).submit()
	assert.Equal(t, f.commandWrites(grade.AcceptOptions{RunID: "run_1", CaseIDs: []string{cases[0].ID}, Reason: reason}), f.checksText())

	assert.Contains(t, f.text(receipt), "accepted 1 case: "+reason)
	assert.Regexp(t, "benchcol run --case "+cases[0].ID+" .* git -C .* add otis-benchmark.checks.json.* Refund order 0 Called refund with different arguments", f.text(receipt))
	assert.Equal(t, "/runs/run_1?q=refund", f.link(receipt, "Back to the run"))
	assert.Regexp(t, "different arguments 1 accepted .* accepted Refund order 0 .* failed Refund order 1", f.text("/runs/run_1"))
	assert.Contains(t, f.text("/runs/run_1?q=accepted"), "1 case matches")
	assert.NotRegexp(t, acceptAction, f.html(casePath("run_1", cases[0].ID)))
}

func TestAcceptingACauseTakesNoOtherFailureUnasked(t *testing.T) {
	f := newFixture(t)
	cases := f.play(withFee, withFee, wrote("refund fee", "closeAccount now"), wrote(), faithful)
	offered := f.link("/runs/run_1", "Accept")
	assert.Regexp(t, "Refund order 0 .* Refund order 1 .* Made a call to closeAccount .* more here than the one cause.* Refund order 2", f.text(offered))
	assert.NotContains(t, f.text(offered), "Refund order 3", "a refund that was not made is another cause")

	assert.Contains(t, f.text(f.acceptForm(offered, "A fee").submit()), "accepted 2 cases")
	assert.Equal(t, f.commandWrites(grade.AcceptOptions{RunID: "run_1", CaseIDs: []string{cases[0].ID, cases[1].ID}, Reason: "A fee"}), f.checksText())

	assert.Regexp(t, "Refund order 2 .* Settled .* Refund order 0 Accepted: A fee", f.text(offered))
	f.acceptForm(offered, "And the account is closed").submit()
	assert.Regexp(t, "different arguments accepted The writes check", f.text("/runs/run_1"))
	assert.Len(t, f.links("/runs/run_1", "Accept"), 1, "the refund that was not made is left")
}

func TestAChangeWithTwoSidesIsAcceptedAsOne(t *testing.T) {
	f := newFixture(t)
	ticket := wrote("createTicket refund")
	cases := f.play(ticket, wrote("createTicket refund", "closeAccount now"), ticket)
	assert.Equal(t, []string{cases[0].ID, cases[2].ID}, f.acceptForm(f.link("/runs/run_1", "Accept"), "").fields["case"])
}

func TestACauseIsAcceptedFromEachRunOfItsJob(t *testing.T) {
	f := newFixture(t)
	smoke, other := f.record("one"), f.record("two")
	f.played(store.Run{ID: "job", Purpose: store.MainRun, Plan: of(smoke)}, withFee)
	f.played(store.Run{ID: "wide", Purpose: store.EscalationRun, Follows: "job", Plan: of(smoke, other)}, withFee, withFee)
	for _, id := range []string{"job", "wide"} {
		plan := store.Plan{Cases: []benchmark.Case{smoke, other}, Repeats: 13}
		f.played(store.Run{ID: id + "_fresh", Purpose: store.ConfirmationRun, Follows: id, Plan: plan}, slices.Repeat([]turn{withFee}, 26)...)
	}
	f.keepVerdict("job")
	assert.Contains(t, f.text(f.acceptForm(f.link("/runs/job", "Accept"), "A fee").submit()), "accepted 2 cases")
	assert.Equal(t, f.commandWrites(grade.AcceptOptions{RunID: "job", OtherRuns: []string{"wide"}, Causes: []string{"write:refund"}, Reason: "A fee"}), f.checksText())
	assert.Regexp(t, "accepted one .* accepted two", f.text("/runs/job"))
}

func TestAcceptIsOfferedOnlyWhereItWouldSucceed(t *testing.T) {
	for advice, played := range map[string]turn{
		"never an intended change. Fix that, and run the case again": {crash: "the worker exited"},
		"not proved either way, so there is no change to accept":     {isLost: true},
	} {
		f := newFixture(t)
		page := casePath("run_1", f.play(played)[0].ID)
		assert.NotRegexp(t, acceptAction, f.html(page))
		assert.Contains(t, f.text(page), advice)
		assert.Contains(t, f.text("/runs/run_1"), advice)
		assert.Empty(t, f.links("/runs/run_1", "Accept"))
		acceptForm{f, page + "/accept", url.Values{"case": {filepath.Base(page)}, "reason": {"It is fine"}}}.refused(http.StatusConflict)
	}
}

func TestACaseThatWaversIsAcceptedOnlyByItself(t *testing.T) {
	f := newFixture(t)
	steady, wavering := f.record("steady"), f.record("wavering")
	f.played(store.Run{ID: "run_1", Plan: store.Plan{Cases: []benchmark.Case{steady, wavering}, Repeats: 3}}, withFee, withFee, wrote(), faithful, withFee, wrote("refund half"))
	f.keepVerdict("run_1")
	assert.Regexp(t, "steady .* 1 other repeat did something else.* Left out .* wavering It also passed", f.text(f.link("/runs/run_1", "Accept")))

	page := casePath("run_1", wavering.ID)
	assert.NotRegexp(t, acceptAction, f.html(page+"?repeat=0"))
	assert.Contains(t, f.text(page+"?repeat=2"), "It also passed")
	f.acceptForm(page+"?repeat=2", "Half it is").submit()
	assert.Equal(t, f.commandWrites(grade.AcceptOptions{RunID: "run_1", CaseIDs: []string{wavering.ID}, Repeat: new(2), Reason: "Half it is"}), f.checksText())
}

func TestAnAcceptedChangeIsWithdrawnOnceTheRecordingHoldsAgain(t *testing.T) {
	f := newFixture(t)
	c := f.play(withFee)[0]
	f.acceptForm(casePath("run_1", c.ID), "A fee").submit()
	f.played(store.Run{ID: "run_2", Plan: of(c)}, faithful)
	assert.Regexp(t, "its accepted change is withdrawn .* accepted as “A fee”", f.text(casePath("run_2", c.ID)))
	assert.Contains(t, f.text(f.acceptForm(casePath("run_2", c.ID), "No fee after all").submit()), "The entry of 1 case was removed")
	assert.NotContains(t, f.checksText(), c.ID)
}

func TestABadReasonComesBackToTheFormAsItWasLeft(t *testing.T) {
	f := newFixture(t)
	cases := f.play(withFee, withFee, wrote("refund fee", "closeAccount now"))
	for _, reason := range []string{"", "  ", "WHY", "Why this is right", "<reason>", "...", "x", "xxx", "123", "two\nlines", "\xff\xfe ok", strings.Repeat("long ", 101)} {
		assert.Contains(t, f.acceptForm(casePath("run_1", cases[0].ID), reason).refused(http.StatusBadRequest), "Nothing was accepted: the reason", reason)
	}
	form := f.acceptForm(f.link("/runs/run_1?q=order", "Accept"), `"TODO"`)
	form.fields["case"] = []string{cases[1].ID, cases[2].ID}
	back := f.send(http.MethodPost, form.action, form.fields).Body.String()
	assert.Contains(t, back, `name="reason" value="&#34;TODO&#34;"`)
	again := f.acceptFormIn(back, "涨价")
	assert.Equal(t, form.action, again.action)
	assert.Equal(t, form.fields["case"], again.fields["case"])
	assert.Contains(t, f.text(again.submit()), "accepted 2 cases")

	assert.Contains(t, f.commandWrites(grade.AcceptOptions{RunID: "run_1", CaseIDs: []string{cases[0].ID}, Reason: "WHY"}), "WHY", "a script's reason is its own affair")
}

func TestACausesOfferShowsTheValuesThatChanged(t *testing.T) {
	f := newFixture(t)
	c := f.recordRefund()
	offered := func(runID string, played ...runnerSpan) string {
		f.replay(runID, c, played)
		return f.text(f.link(RunPath(runID), "Accept"))
	}
	closed := callTo("closeAccount", `{"id":7}`).with(benchspan.WriteDigest, "x")
	assert.Contains(t, offered("both", searched, asked, refundOf(wrong), closed), `Refund me amount: 20 → 99 closeAccount: {"id":7} `+c.ID)
	assert.Contains(t, offered("answer", looked, asked, refunded, runnerSpan{
		benchspan.Output: "I refunded $25 for order A-1.", benchspan.RecordedAnswerDigests: `{"fields": [{"name": "fee", "digest": "fee:0"}]}`,
		benchspan.AnswerDigests: `{"fields": [{"name": "fee", "digest": "fee:5"}]}`,
	}), "answer: $20 → $25")
	f.acceptPlayed("both", c)
	assert.Contains(t, offered("later", asked, refundOf(50), closed), "Refund me amount: 99 → 50 This replaces")
}

func TestAcceptingLosesNoOtherWritersEntry(t *testing.T) {
	f := newFixture(t)
	cases := f.play(withFee, withFee, withFee)
	slow, err := grade.Load(f.Project.Root)
	require.NoError(t, err)
	adopt := func(c benchmark.Case) error {
		repeats, err := grade.LoadRepeats(t.Context(), f.db, "run_1", c.ID)
		require.NoError(t, err)
		proposal, err := slow.Propose("run_1", repeats, nil)
		require.NoError(t, err)
		return slow.Adopt(f.Project.Root, "Late", []grade.Proposal{proposal})
	}
	f.acceptPlayed("run_1", cases[0])
	require.NoError(t, adopt(cases[1]))
	require.ErrorIs(t, adopt(cases[0]), grade.ErrChecksChanged)
	assert.Equal(t, 2, strings.Count(f.checksText(), `"reason"`))
	assert.Equal(t, 1, strings.Count(f.checksText(), "Late"))

	require.NoError(t, os.WriteFile(f.checksPath(), []byte(noRefunds), 0o600))
	require.ErrorIs(t, adopt(cases[2]), grade.ErrChecksChanged)
}

func TestAnotherSiteAcceptsNothing(t *testing.T) {
	f := newFixture(t)
	c := f.play(withFee)[0]
	for _, page := range []string{casePath("run_1", c.ID), f.link("/runs/run_1", "Accept")} {
		form := f.acceptForm(page, "A fee")
		for _, header := range [][]string{{"Origin", "https://other.example"}, {"Sec-Fetch-Site", "cross-site"}, {"Host", "rebound.example"}} {
			form.refused(http.StatusForbidden, header...)
		}
		f.html(strings.Split(form.action, "?")[0] + "?" + form.fields.Encode())
	}
	assert.Empty(t, f.checksText())
}

func TestClicksAtOnceLoseNothingAndEndWell(t *testing.T) {
	for _, isVerdictKept := range []bool{true, false} {
		f := newFixture(t)
		cases := []benchmark.Case{f.record("one"), f.record("two"), f.record("three")}
		if f.played(store.Run{ID: "run_1", Plan: of(cases...)}, withFee, withFee, wrote()); isVerdictKept {
			f.keepVerdict("run_1")
		}
		cause, single := f.acceptForm(f.link("/runs/run_1", "Accept"), "A fee"), f.acceptForm(casePath("run_1", cases[2].ID), "No refund")
		var clicks sync.WaitGroup
		for _, form := range []acceptForm{cause, single, cause, single} {
			clicks.Go(func() { assert.Regexp(t, `accepted \d cases?: `+form.fields.Get("reason"), f.text(form.submit())) })
		}
		clicks.Wait()
		written := f.checksText()
		assert.Equal(t, 3, strings.Count(written, `"reason"`))

		cause.fields.Set("reason", "From an old tab")
		assert.Contains(t, f.text(cause.submit()), "Nothing was written")
		assert.Equal(t, written, f.checksText())
		assert.Contains(t, f.text(cause.action), "There is nothing to accept")
	}
}

func TestAFormThatIsOutOfDateWritesNothing(t *testing.T) {
	f := newFixture(t)
	c := f.play(withFee)[0]
	f.played(store.Run{ID: "run_2", Plan: of(c)}, wrote("refund half"))
	stale := f.acceptForm(casePath("run_1", c.ID), "A fee")
	f.acceptForm(casePath("run_2", c.ID), "Half").submit()
	assert.Contains(t, stale.refused(http.StatusConflict), "have changed since the form was shown")

	require.NoError(t, os.WriteFile(f.checksPath(), []byte(noRefunds), 0o600))
	stale.refused(http.StatusConflict)
	assert.Contains(t, f.text(casePath("run_1", c.ID)), "These checks of yours stop applying: no-refunds")

	stale.fields.Set("case", "rec_other")
	stale.refused(http.StatusBadRequest)
	stale.fields.Del("case")
	stale.refused(http.StatusBadRequest)
}

func TestTheTeamServerGivesACommandOnlyForARealReason(t *testing.T) {
	f := newFixture(t)
	cases := f.play(withFee, withFee, wrote("refund fee", "closeAccount now"), wrote())
	f.Project = nil
	offered := f.link("/runs/run_1?q=order", "Accept")
	for _, page := range []string{offered, offered + "&reason=WHY&case=" + cases[0].ID, offered + "&reason=A+fee", casePath("run_1", cases[0].ID)} {
		assert.NotContains(t, f.text(page), "benchcol accept")
	}
	assert.Contains(t, f.text(offered+"&reason=WHY"), "There is no command yet: the reason tells a reviewer nothing")
	form := f.acceptForm(offered, "It's a $5 fee")
	form.fields["case"] = []string{cases[1].ID}
	given := form.action + "?" + form.fields.Encode()
	assert.Equal(t, http.StatusNotFound, f.send(http.MethodPost, form.action, form.fields).Code)
	assert.Contains(t, f.text(given), "benchcol run --case "+cases[1].ID+" Accept")
	command := regexp.MustCompile("benchcol accept latest --case " + cases[1].ID + ` --cause (write:refund\.\w+) --reason 'It'\\''s a \$5 fee'`).FindStringSubmatch(f.text(given))
	require.NotNil(t, command, f.text(given))
	assert.Equal(t, form.fields["case"], f.acceptForm(given, "").fields["case"])
	assert.Equal(t, "/runs/run_1?q=order", f.link(given, "Back to the run"))
	form = f.acceptForm(casePath("run_1", cases[2].ID), "Both")
	assert.Regexp(t, `--cause no_new_write:closeAccount\.\w+ --cause `+command[1], f.text(form.action+"?"+form.fields.Encode()))

	// In the checkout, a case that fails in a way that was not shown is left out.
	accepted, err := grade.Accept(t.Context(), f.db, grade.AcceptOptions{
		Root: t.TempDir(), RunID: "run_1", CaseIDs: []string{cases[1].ID, cases[2].ID, cases[3].ID}, Causes: command[1:], Reason: "A fee",
	})
	require.NoError(t, err)
	require.Len(t, accepted.Cases, 1)
	assert.Equal(t, cases[1].ID, accepted.Cases[0].CaseID)
	assert.Equal(t, []grade.LeftOut{
		{CaseID: cases[2].ID, Why: "it also fails for no_new_write:closeAccount"}, {CaseID: cases[3].ID, Why: "it did not fail for that cause in run run_1"},
	}, accepted.LeftOut)
}

func TestACaseOfAnotherVersionIsAcceptedOnlyIfItIsStillPinned(t *testing.T) {
	f := newFixture(t)
	cases := f.play(withFee, withFee)
	assert.Contains(t, f.text(casePath("run_1", cases[0].ID)), "no lockfile that can be read")
	lockfile, err := benchmark.NewLockfile(cases[:1], "")
	require.NoError(t, err)
	encoded, err := lockfile.Encode()
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(f.Project.Root, benchmark.LockfileName), encoded, 0o600))
	assert.Regexp(t, "Refund order 0 .* of another version .* Left out .* Refund order 1 It is not pinned", f.text(f.link("/runs/run_1", "Accept")))
	assert.NotRegexp(t, acceptAction, f.html(casePath("run_1", cases[1].ID)))
}

func TestTheTeamServersCommandForSilenceTakesNothingElse(t *testing.T) {
	f := newFixture(t)
	c := f.recordRefund()
	page := f.replay("silent", c, append([]runnerSpan{{benchspan.Answered: false, benchspan.Output: ""}}, asRecorded...))
	f.replay("overpaid", c, []runnerSpan{asked, refundOf(wrong)})
	f.Project = nil
	form := f.acceptForm(page, "It hands over now")
	cause := regexp.MustCompile(`--cause (\S+)`).FindStringSubmatch(f.text(form.action + "?" + form.fields.Encode()))
	require.NotNil(t, cause)
	options := grade.AcceptOptions{Root: t.TempDir(), RunID: "overpaid", CaseIDs: []string{c.ID}, Causes: cause[1:], Reason: "It hands over now"}
	_, err := grade.Accept(t.Context(), f.db, options)
	require.ErrorContains(t, err, "did not fail for that cause")
	options.RunID = "silent"
	assert.Contains(t, f.commandWrites(options), "without an answer")
}
