package viewer

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
)

// gate saves a suite, and gives the address of a gate of it.
func (f *fixture) gate(definition suite.Definition, cases ...suite.Case) string {
	definition.Name = "nightly"
	require.NoError(f.t, f.db.ReplaceSuite(f.t.Context(), definition))
	saved, err := f.db.Suite(f.t.Context(), definition.Name)
	require.NoError(f.t, err)
	header := suite.NewHeader(suite.KindGate)
	header.Revision = saved.Revision
	require.NoError(f.t, f.db.AddSuiteResult(f.t.Context(), suite.NewGate(header, definition, cases)))
	return resultPath(header.ID)
}

func replayed(recording string, step int, sent string) suite.Case {
	c := suite.Case{Recording: recording}
	if sent != "" {
		c.Findings = []suite.Finding{{Step: step, Kind: suite.ChangedRequest, Path: suite.PathSystem}}
		c.Diffs = []suite.Diff{suite.NewDiff(c.Findings[0], "Pay $200.", sent, false, nil)}
	}
	c.Judge(nil)
	return c
}

func comparePath(a, b string) string {
	return "/results/compare?a=" + strings.TrimPrefix(a, "/results/") + "&b=" + strings.TrimPrefix(b, "/results/")
}

func (f *fixture) eraseRecording(id string) {
	successor, err := f.db.Recording(f.t.Context(), id)
	require.NoError(f.t, err)
	successor.Unfinished = true
	successor, err = benchmark.Seal(*successor.Recording)
	require.NoError(f.t, err)
	_, err = f.db.Replace(f.t.Context(), map[string]*benchmark.Sealed{id: successor})
	require.NoError(f.t, err)
}

func TestAGateShowsEachChangeOnce(t *testing.T) {
	f := newFixture(t)
	a, b, c := f.record("a").ID, f.record("b").ID, f.record("c").ID
	path := f.gate(suite.Definition{}, replayed(a, 0, "Pay $20."), replayed(b, 0, "Pay $20."), replayed(c, 0, "Pay "+markup))
	assert.Regexp(t, `Changed request at system in 3 recordings .*\$200.*\$20 .*The same in 2 recordings`, f.text(path))
	assert.Equal(t, 1, strings.Count(f.html(path), ">$20<"))
	assert.NotContains(t, f.html(path), "<b>")
	assert.NotContains(t, f.html(path+"?recording="+c), ">$20<")
	assert.Equal(t, http.StatusNotFound, f.send(http.MethodGet, path+"?recording=none", nil).Code)

	f.eraseRecording(c)
	assert.NotContains(t, f.text(path), "bold")
	assert.Contains(t, f.text(path), "No text is kept for 1 recording")
}

func TestFindingsLinkOnlyToWhatIsThere(t *testing.T) {
	f := newFixture(t)
	extra, erased, inside := f.record("a").ID, f.record("b").ID, f.record("c").ID
	path := f.gate(suite.Definition{Entry: "agent:run"}, replayed(extra, 2, "x"), replayed(erased, 0, "x"), replayed(inside, 1, "x"))
	f.eraseRecording(erased)
	assert.Regexp(t, `At the recording's end: .*erased: its successor.* At step 1: `, f.text(path))
	assert.Contains(t, f.text(path), "benchcol fork "+extra+" --at 1 --entry agent:run")
	f.assertLinksLeadSomewhere(path)
	f.assertLinksLeadSomewhere(comparePath(path, f.gate(suite.Definition{}, replayed(erased, 0, ""))))
}

func TestAReplacedSuiteShowsNoOldPass(t *testing.T) {
	f := newFixture(t)
	old := f.gate(suite.Definition{}, replayed(f.record("a").ID, 0, ""))
	require.NoError(t, f.db.ReplaceSuite(t.Context(), suite.Definition{Name: "nightly", Selector: benchmark.Labels{Workflow: "shpo"}}))
	for _, path := range []string{"/suites", "/suites/nightly"} {
		assert.Contains(t, f.text(path), "not run since it was replaced")
		assert.NotContains(t, f.html(path), "verdict good")
	}
	assert.Contains(t, f.text(old), "The suite has been replaced since")
	assert.NotContains(t, f.text(old), "benchcol suite run")

	empty := f.gate(suite.Definition{Selector: benchmark.Labels{Workflow: "shpo"}})
	for _, path := range []string{"/suites/nightly", empty} {
		assert.Contains(t, f.text(path), "Nothing matches: no recording has workflow shpo. The store has: no labels (1 recording)")
	}
	assert.Regexp(t, "not proved The two gates ran different definitions of the suite, and have no recording in common", f.text(comparePath(old, empty)))
}

func TestTwoGatesShowBothSides(t *testing.T) {
	f := newFixture(t)
	mends, breaks := f.record("a").ID, f.record("b").ID
	a := f.gate(suite.Definition{}, replayed(mends, 1, "Pay $50."), replayed(breaks, 0, ""))
	b := f.gate(suite.Definition{}, replayed(mends, 0, ""), replayed(breaks, 0, "Pay $20."))
	assert.Regexp(t, `failed 1 recording regressed.*under A .*\$50.*under B .*\$20 .*regressed `+breaks+` A clean .* B diverged At step 0.* fixed `+mends+` A diverged At step 1`,
		f.text(comparePath(a, b)))
	f.assertLinksLeadSomewhere(comparePath(a, b))
	assert.Equal(t, http.StatusNotFound, f.send(http.MethodGet, comparePath(a, "none"), nil).Code)
	assert.Equal(t, http.StatusBadRequest, f.send(http.MethodGet, "/results/compare", nil).Code)
}

func TestAForkHasItsAnswersSideBySideAndAWayBack(t *testing.T) {
	f := newFixture(t)
	c, header := f.record("As recorded"), suite.NewHeader(suite.KindFork)
	header.Recording = c.ID
	kept, pruned := header.ID+"_1", header.ID+"_2"
	f.spans(kept, store.Plan{Cases: []benchmark.Case{c}, Repeats: 1}, right)
	require.NoError(t, f.db.AddSuiteResult(t.Context(), suite.NewFork(header, 1, []suite.Branch{
		{Model: "small", RunID: kept, Case: replayed(c.ID, 0, "")}, {Model: "large", RunID: pruned, Case: replayed(c.ID, 0, "")},
	})))
	path := resultPath(header.ID)
	assert.Regexp(t, `Recorded As recorded 1. small Done for .* 2. large Its spans were pruned`, f.text(path))
	assert.Contains(t, f.text(path), "benchcol fork "+c.ID+" --at 1 --model small --model large")
	f.assertLinksLeadSomewhere(path)
	for _, branchPage := range []string{RunPath(kept), casePath(kept, c.ID)} {
		assert.Contains(t, f.html(branchPage), `href="`+path+`"`)
	}
	f.eraseRecording(c.ID)
	f.assertLinksLeadSomewhere(path)
}

func TestTheEmptySuitesPageWarnsOfToolsThatAreNotHeld(t *testing.T) {
	assert.Contains(t, newFixture(t).text("/suites"), "a tool that benchcol does not hold runs for real")
}
