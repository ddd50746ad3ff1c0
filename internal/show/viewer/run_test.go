package viewer

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

func TestTheFilterFindsWhatAReaderKnowsOfACase(t *testing.T) {
	f := newFixture(t)
	lamp, bowls, vase := f.record(strings.Repeat("Hello. ", 40)+"My  LAMP\nflickers"), f.record("Die Schüssel ist kaputt"), f.record("A vase")
	vase.Stratum = "gifts"
	f.played(store.Run{ID: "run_1", Plan: of(lamp, bowls, vase)}, faithful, wrote("refund fee", "closeAccount now"), turn{isLost: true})
	for query, want := range map[string][]benchmark.Case{
		"my lamp flickers": {lamp}, "flickers lamp": {lamp}, "SCHÜSSEL": {bowls}, "closeaccount": {bowls}, "Not proved": {vase}, `"not proved"`: {vase},
		"could not be graded": {vase}, "gifts": {vase}, "passed": {lamp}, "failed": {bowls}, "Called refund with different arguments": {bowls},
		"write:refund": {bowls}, "kaputt closeAccount": {bowls}, vase.ID: {vase}, "lamp vase": nil,
	} {
		page := f.html("/runs/run_1?q=" + url.QueryEscape(query))
		for _, c := range []benchmark.Case{lamp, bowls, vase} {
			assert.Equal(t, slices.Contains(want, c), strings.Contains(page, "<code>"+c.ID), "%s and %s", query, c.ID)
		}
	}
	const mistyped = "/runs/run_1?q=gfits"
	assert.Regexp(t, "No case matches gfits .* Results failed, not proved, passed Strata gifts, refunds Tools closeAccount, refund", f.text(mistyped))
	assert.Contains(t, f.text(f.link(mistyped, "gifts")), "1 case matches")
	assert.Contains(t, f.text("/runs/run_1?cause=gone"), "No case of this run fails for the cause in this address. Show them all")
}

func TestEveryCauseHasItsButtons(t *testing.T) {
	f := newFixture(t)
	var turns []turn
	for i := range causesPerPage + 3 {
		extra := wrote("refund full", fmt.Sprintf("tool%d x", i))
		turns = append(turns, extra, extra)
	}
	f.play(turns...)
	second := f.link("/runs/run_1", "Next")
	for page, want := range map[string]int{"/runs/run_1": causesPerPage, second: 3} {
		assert.Len(t, f.links(page, "See 2 cases"), want)
		assert.Len(t, f.links(page, "Accept"), want)
	}
	assert.Contains(t, f.text(f.links("/runs/run_1", "See 2 cases")[1]), "2 cases of the cause Made a call to tool1 that")
}

func TestOneCrashIsOneCauseWhereverItIsShown(t *testing.T) {
	f := newFixture(t)
	crash := func(cause, log string) turn { return turn{crash: cause + benchspan.CauseLog + log} }
	f.play(
		crash("the worker exited (exit status 3)", "/My Work/worker-1.log"), crash("the worker exited (exit status 3)", `C:\logs\worker-12.log`),
		crash("the worker exited (exit status 3)", "w.log"), crash("the worker exited (exit status 137)", "w.log"),
		crash("no reply from 127.0.0.1:4100 to req_a81f09 after 1.5s", "1.log"), crash("no reply from 127.0.0.1:52 to req_77c2e0 after 2m3s", "2.log"),
	)
	page := f.text("/runs/run_1")
	assert.Regexp(t, `status 3\) The no_error .* See 3 cases No reply .* See 2 cases .* status 137\) .* See the case`, page)
	assert.NotContains(t, page, ".log")

	run, err := f.gradeRun(t.Context(), "run_1", "")
	require.NoError(t, err)
	reported := grade.EachWay(run.summary.Causes())
	require.Len(t, reported, len(run.causes))
	for i, c := range run.causes {
		assert.Len(t, reported[i].Cases, len(c.Cases))
		assert.Equal(t, c.Key, reported[i].Cause)
		assert.False(t, grade.CanBeIntended(c.Key))
	}
	assert.Len(t, run.summary.Causes(), 1, "a report's JSON has each id once")
}

// formQuery is what the form that has a field would send, with that field filled in.
func (f *fixture) formQuery(path, name, value string) string {
	for _, form := range strings.Split(f.html(path), "<form")[1:] {
		if form, _, _ = strings.Cut(form, "</form>"); regexp.MustCompile(`(search"|select) name="` + name + `"`).MatchString(form) {
			fields := presetFields(form)
			fields.Add(name, value)
			return fields.Encode()
		}
	}
	return ""
}

func TestNoLinkOrFormDropsPartOfTheView(t *testing.T) {
	f := newFixture(t)
	f.run("before", numbered(45), right)
	f.run("after", numbered(45), wrong)
	cause := strings.TrimPrefix(f.link("/runs/after", "See 45 cases"), "/runs/after?")
	view := "/runs/after?baseline=before&cases=2&" + cause + "&q=refund"

	assert.Equal(t, view, f.link(f.link(view, "rec_00020"), "after"), "the breadcrumb")
	assert.Equal(t, view, f.link(f.link(view, "1 of 1"), "after"), "the breadcrumb of the baseline's case")
	assert.Equal(t, view, f.link(f.link(view, "All runs"), "after"))
	assert.Equal(t, "/runs/after?baseline=before", f.link(view, "Show them all"))
	assert.Equal(t, strings.Replace(view, "cases=2", "cases=3", 1), f.link(view, "Next"))
	assert.Equal(t, "baseline=other&cases=2&"+cause+"&q=refund", f.formQuery(view, "baseline", "other"))
	assert.Equal(t, "baseline=before&"+cause+"&q=lamp", f.formQuery(view, "q", "lamp"))
}

func TestAComparisonListsTheCasesThatMoved(t *testing.T) {
	f := newFixture(t)
	plan, lost := of(f.record("same"), f.record("fixed"), f.record("broken"), f.record("lost"), f.record("found")), turn{isLost: true}
	f.played(store.Run{ID: "before", Plan: plan}, withFee, withFee, faithful, faithful, lost)
	f.played(store.Run{ID: "after", Plan: plan}, withFee, faithful, withFee, lost, faithful)
	const compared = "/runs/after?baseline=before"
	_, moved, _ := strings.Cut(f.text(compared), "Cases that moved")
	assert.Regexp(t, "^ 1 regressed, 1 no longer proved, 1 improved, 1 proved now.* regressed broken .* 1 of 1 0 of 1 no longer proved lost .* "+
		"improved fixed Then: called refund with different arguments refunds 0 of 1 1 of 1 proved now found", moved)
	assert.NotContains(t, moved, "same")
	for _, to := range f.links(compared, "") {
		if strings.HasPrefix(to, "/runs/") {
			f.html(to)
		}
	}
	assert.Contains(t, f.text("/runs/after?baseline=after"), "Each case that both runs have did the same in both")
}

func TestABaselineThatIsGoneIsNotLinked(t *testing.T) {
	f := newFixture(t)
	plan := of(f.record("Refund me"))
	f.played(store.Run{ID: "after", Plan: plan}, withFee)
	elsewhere := newFixture(t)
	elsewhere.played(store.Run{ID: "before", Plan: plan}, faithful)
	checks, err := f.checks()
	require.NoError(t, err)
	before, err := checks.GradeRun(t.Context(), elsewhere.db, "before")
	require.NoError(t, err)
	result := gate.Result{MainRuns: []string{"after"}, Baseline: gate.BaselineOf(before), Job: gate.Job{Kind: gate.Smoke}}
	require.NoError(t, result.Decide(t.Context(), gate.Evidence{Related: f.db.Related, Summarize: checks.Of(f.db)}, nil))
	require.NoError(t, result.Keep(t.Context(), f.db))

	assert.Regexp(t, "since before, which is not in this store.* regressed Refund me", f.text("/runs/after"))
	assert.NotContains(t, f.html("/runs/after"), "/runs/before")
}

func TestAnyRunCanBeChosenByWhatItWas(t *testing.T) {
	f := newFixture(t)
	for i := range 2*runsPerPage + 5 {
		f.run(fmt.Sprintf("run_%02d", i), numbered(1), right)
	}
	assert.Regexp(t, `value="run_53">\d+ \w+ \d+, [\d:]+ UTC · outside CI · passed · 1 of 1<`, f.html("/runs/run_54"))
	page := f.link("/runs/run_54?q=refund", "All runs")
	page = f.link(f.link(page, "Next"), "Next")
	assert.Contains(t, f.links(page, ""), "/runs/run_54?baseline=run_00&q=refund")
	assert.Contains(t, f.html("/runs/run_54?baseline=run_00"), `<option selected value="run_00">`)

	for want, known := range map[string]glance{
		"pull request #7 at 0123456 · smoke": {Job: &gate.Job{Kind: gate.Smoke, Trigger: gate.PullRequest, PullRequest: 7, Commit: "0123456789"}},
		"default branch · full":              {Job: &gate.Job{Kind: gate.Full, Trigger: gate.Push, DefaultBranch: true}},
		"manual · fresh repeats":             {Job: &gate.Job{Kind: gate.Full, Trigger: gate.Manual}, Confirms: "run_1"},
	} {
		assert.Equal(t, want, runLine{Glance: &known}.Origin())
	}
}

func TestTheMenuOfBaselinesHasNoFreshRepeats(t *testing.T) {
	f := newFixture(t)
	f.run("before", numbered(1), right)
	f.runAs(store.Run{ID: "job", Purpose: store.MainRun, Plan: numbered(1)}, wrong)
	for i := range runsInMenu {
		f.runAs(store.Run{ID: fmt.Sprint("fresh", i), Purpose: store.ConfirmationRun, Follows: "job", Plan: numbered(1)}, wrong)
	}
	assert.Equal(t, []string{`<option value="before"`}, regexp.MustCompile(`<option[^>]*`).FindAllString(f.html("/runs/job"), -1))
}

func TestTheFilterForgetsAnErasedRecording(t *testing.T) {
	for _, played := range []turn{withFee, {isLost: true}} {
		f := newFixture(t)
		c := f.play(played)[0]
		assert.Contains(t, f.text("/runs/run_1?q=refund+order+0"), "1 case matches")
		f.eraseRecording(c.ID)
		assert.Contains(t, f.text("/runs/run_1?q=refund+order+0"), "No case matches")
		assert.Empty(t, f.links("/runs/run_1", "Accept"))
	}
}
