//go:build unix

package viewer_test

import (
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

const enter = "\r"

func TestBrowserGoesFromTheRunListToTheFailingCallByKeyboard(t *testing.T) {
	onEachEngine(t, goToTheFailingCall)
}

func goToTheFailingCall(t *testing.T, store string) {
	p := newShopIn(t, store)
	p.Benchcol(0, "run")
	lowerTheRefundLimit(p)
	p.Benchcol(1, "run", "--baseline", "latest")
	url, b := p.Serve("benchcol view"), newBrowser(t)

	b.open(url)
	b.tabTo(".row-link")
	b.load(chromedp.KeyEvent(enter))
	assert.Contains(t, b.text("h1"), "1 blocking case failed")
	assert.Contains(t, b.text("#causes"), "prompt.txt")
	assert.Equal(t, 3, b.count(".interval .range"), "one interval for all cases, and one for each stratum")
	assert.Contains(t, b.text("#cases tbody tr"), "<img src=x")

	b.tabTo("#cases .row-link")
	b.load(chromedp.KeyEvent(enter))
	assert.Regexp(t, `(?s)refundOrder.*5400`, b.text("#decided .recorded"))
	assert.Regexp(t, `(?s)createTicket.*miss`, b.text("#decided .actual"))
	assert.Contains(t, b.text("#conversation"), markup)
	assert.Zero(t, b.count("main img, main b, body script"))
	assert.NotEqual(t, "ran", evaluate[string](b, `document.title`))
	assert.Contains(t, b.text(".message .surrogate"), "@")
	assert.Contains(t, b.text(".message .redaction"), "[REDACTED")
	assert.NotRegexp(t, "ada.byron|hunter2", evaluate[string](b, `document.body.textContent`))

	b.tabTo(".span summary")
	require.NoError(t, chromedp.Do(b.ctx, chromedp.KeyEvent(enter)))
	assert.Contains(t, b.text(".span[open]"), "otis.bench.output")

	// The page's own command works as it stands.
	p.Exec(1, "sh", "-c", b.text("#commands .command code"))
}

func TestBrowserFitsEveryPageInEachThemeAndWidth(t *testing.T) {
	needsChromium(t)
	b := newBrowser(t)
	empty := projecttest.New(t).Serve("benchcol view")
	for name, path := range map[string]string{"no-runs": "", "no-suites": "suites", "no-settings": "settings", "not-found": "runs/none"} {
		b.open(empty + path)
		b.inspect(name)
	}

	p := newBusyShop(t)
	url := p.Serve("benchcol view")
	b.open(url)
	require.NoError(t, chromedp.Do(b.ctx, chromedp.WaitNotPresent(chromedp.CSS("[role=status]"))))
	b.inspect("runs")
	b.follow("tr:has(.verdict.bad) .row-link")
	b.inspect("run")
	b.follow("#causes .button")
	b.inspect("case-failed")
	b.follow("#conversation header a")
	b.inspect("recording")
	b.open(url)
	b.follow("tr:has(.verdict.good) .row-link")
	assert.Contains(t, b.text("#labels"), "Changed and not exercised: prompt.txt")
	b.inspect("run-labelled")
	b.follow("#cases tr:has(.surrogate) .row-link")
	b.inspect("case-passed")

	b.open(url + "suites")
	b.inspect("suites")
	b.follow("#suites .row-link")
	b.inspect("suite")
	for name, link := range map[string]string{"gate": "#suites .tight a", "comparison": "#comparisons .row-link", "fork": "#forks .row-link"} {
		b.open(url + "suites")
		b.follow(link)
		b.inspect(name)
		b.follow(".findings a")
		assert.Equal(t, 1, b.count(".step:target"), "a finding leads to its step")
	}
	b.open(url + "suites")
	b.follow("#forks .row-link")
	b.follow(".branch .notice a")
	assert.Contains(t, b.text("#decided"), "createTicket")

	b.open(url + "settings")
	b.inspect("settings")
	b.follow("#channels button")
	assert.Contains(t, b.text("#channels"), "None is open")
}

// newBusyShop has something for every page.
func newBusyShop(t *testing.T) *projecttest.Project {
	p := newShop(t)
	p.Benchcol(0, "run")
	p.Benchcol(0, "ci", "--kind", "full", "--trigger", "push", "--repeats", "2")
	p.Benchcol(0, "suite", "create", "nightly", "--description", "Every recorded support conversation")
	p.Benchcol(0, "suite", "create", "refunds", "--workflow", "refunds")
	p.Edit("prompt.txt", "homeware", "furniture")
	p.Benchcol(0, "run", "--baseline", "latest", "--repeats", "2")
	lowerTheRefundLimit(p)
	var job struct{ BlockingFailures []string }
	p.Benchcol(1, "ci", "--kind", "full", "--trigger", "pull_request", "--repeats", "2", "--json").JSON(&job)

	p.Benchcol(1, "suite", "run", "nightly")
	p.Benchcol(1, "suite", "compare", "nightly", "--entry-a", p.Entry("dev/examples/support"), "--entry-b", `["./agent"]`, "--label-a", "main", "--label-b", "lower-limit")
	p.Benchcol(0, "fork", job.BlockingFailures[0], "--at", "0", "--model", "gpt-4.1", "--model", "gpt-4.1-mini")

	file := gate.Local{Path: filepath.Join(p.Root, ".otis-bench/baseline.json")}
	require.NoError(t, file.Update(t.Context(), gate.NoVersion, func(state *gate.State) {
		state.Isolation.Open = []gate.Channel{{Tool: "listTickets", Fields: []string{"ticketId"}, Writers: []string{"createTicket"}, CaseID: job.BlockingFailures[0]}}
	}))
	return p
}
