package viewer

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

const markup = `"'><b>bold</b><script>alert(1)</script>`

func (f *fixture) openChannel(tool string) {
	kept, err := f.keeper(f.t.Context(), nil)
	require.NoError(f.t, err)
	require.NoError(f.t, kept.Update(f.t.Context(), gate.NoVersion, func(state *gate.State) {
		state.Isolation.VersionID = "ver_1"
		state.Isolation.Open = append(state.Isolation.Open, gate.Channel{Tool: tool, Writers: []string{"addNote"}, CaseID: "rec_1"})
	}))
}

func TestMarkupStaysTextOnEveryPage(t *testing.T) {
	f := newFixture(t)
	c := f.record(markup, "<b>")
	c.Stratum = markup
	f.run(markup, store.Plan{Cases: []benchmark.Case{c}, TextInHarness: map[string][]string{c.ID: {markup}}}, wrong)
	f.openChannel(markup)
	definition := suite.Definition{Name: "nightly", Description: markup, Entry: markup}
	require.NoError(t, f.db.AddSuite(t.Context(), definition))
	diverged := suite.Case{Recording: c.ID, Findings: []suite.Finding{{Kind: suite.NewCall, Path: markup}}}
	diverged.Judge(nil)
	cases := []suite.Case{diverged}
	paths := []string{"/", RunPath(markup), RunPath(markup) + "?q=" + url.QueryEscape(markup), casePath(markup, c.ID), "/recordings/" + c.ID, "/suites", "/suites/nightly", "/settings"}
	for _, result := range []suite.Result{
		suite.NewGate(suite.NewHeader(suite.KindGate), definition, cases),
		suite.NewComparison(suite.NewHeader(suite.KindComparison), suite.Side{Label: markup}, suite.Side{Label: markup}, cases, cases),
		suite.NewFork(suite.NewHeader(suite.KindFork), 0, []suite.Branch{{Model: markup, Case: diverged}}),
	} {
		require.NoError(t, f.db.AddSuiteResult(t.Context(), result))
		paths = append(paths, "/results/"+result.Head().ID)
	}

	address := regexp.MustCompile(`(?:href|src|action)="([^"]*)"`)
	for _, path := range paths {
		page := f.html(path)
		assert.Contains(t, textOf(page), markup, path)
		assert.NotRegexp(t, `<b>|<script>|<style| style=|ZgotmplZ`, page, path)
		for _, found := range address.FindAllStringSubmatch(page, -1) {
			assert.Regexp(t, `^(/$|/[^/]|[?#])`, found[1], "%s points outside", path)
		}
	}
}

func TestEveryAnswerCarriesThePolicy(t *testing.T) {
	f := newFixture(t)
	c := f.record("Refund me")
	f.run("run_1", of(c), right)
	for path, status := range map[string]int{
		"/": 200, "/static/base.css": 200, "/static/": 404, "/nowhere": 404, "/runs/none": 404, "/runs/run_1?baseline=none": 404, "/runs/%ff%00": 404,
		"/runs/run_1/cases/none": 404, casePath("run_1", c.ID) + "?repeat=x": 404, "/recordings/none": 404, "/suites/none": 404,
		"/results/none": 404, "/settings?version=none": 404, "/runs/" + url.PathEscape(markup): 404,
	} {
		response := f.send(http.MethodGet, path, nil)
		assert.Equal(t, status, response.Code, path)
		assert.Contains(t, response.Header().Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';", path)
		assert.NotContains(t, response.Body.String(), "<script>", path)
	}
}

func TestLocallyOnlyThisMachinesOwnPagesAreAnswered(t *testing.T) {
	f := newFixture(t)
	f.openChannel("listNotes")
	for _, header := range [][]string{
		{"Host", "rebound.example:4380"}, {"Host", "localhost.example"}, {"Origin", "https://other.example"}, {"Origin", "http://localhost:3000"}, {"Origin", "null"},
	} {
		assert.Equal(t, http.StatusForbidden, f.send(http.MethodGet, "/", nil, header...).Code, header)
		assert.Equal(t, http.StatusForbidden, f.send(http.MethodPost, "/settings/close-channel", url.Values{"tool": {"listNotes"}}, header...).Code, header)
	}
	assert.Equal(t, http.StatusForbidden, f.send(http.MethodPost, "/settings/close-channel", url.Values{"tool": {"listNotes"}}, "Sec-Fetch-Site", "same-site").Code)
	assert.Contains(t, f.text("/settings"), "listNotes")
	for _, host := range []string{"localhost", "127.0.0.1:9", "[::1]:9"} {
		assert.Equal(t, http.StatusOK, f.send(http.MethodGet, "/", nil, "Host", host).Code, host)
	}
}

func TestAnAdminClosesAChannel(t *testing.T) {
	for _, where := range []string{"in the baseline file", "in the store"} {
		t.Run(where, func(t *testing.T) {
			f := newFixture(t)
			if where == "in the store" {
				f.Project = nil
			}
			f.openChannel("listNotes")
			f.openChannel("listDrafts")
			closeNotes := func() int {
				return f.send(http.MethodPost, "/settings/close-channel", url.Values{"tool": {"listNotes"}}, "Origin", "http://localhost:4380").Code
			}

			f.pages = f.handler()
			assert.NotContains(t, f.html("/settings"), "<button")
			assert.Equal(t, http.StatusForbidden, closeNotes())

			f.pages = Local(f.handler())
			assert.Equal(t, http.StatusSeeOther, closeNotes())
			assert.Equal(t, http.StatusSeeOther, closeNotes(), "a double click")
			state, err := f.loadState(t.Context(), gate.NoVersion)
			require.NoError(t, err)
			require.Len(t, state.Isolation.Open, 1)
			assert.Equal(t, "listDrafts", state.Isolation.Open[0].Tool)
			assert.Empty(t, state.Isolation.VersionID, "the next job probes again")
		})
	}
}

func TestTheTeamServerKeepsItsErrorsInItsLog(t *testing.T) {
	f := newFixture(t)
	var logged error
	f.Project, f.Failed = nil, func(err error) { logged = err }
	require.NoError(t, f.db.Close())
	response := f.send(http.MethodGet, "/", nil)
	assert.Equal(t, http.StatusInternalServerError, response.Code)
	require.Error(t, logged)
	assert.NotContains(t, response.Body.String(), logged.Error())
}
