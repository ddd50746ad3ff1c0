//go:build unix

package viewer_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

func TestBrowserShowsASuitesDiffAndComparesTwoGates(t *testing.T) {
	onEachEngine(t, func(t *testing.T, store string) {
		const name = "every_refund_conversation_of_the_european_shop_since_the_migration"
		p := newShopIn(t, store)
		p.Benchcol(0, "suite", "create", name, "--workflow", "refunds")
		p.Benchcol(0, "suite", "run", name, "--concurrency", "1")
		lowerTheRefundLimit(p)
		p.Benchcol(1, "suite", "run", name, "--concurrency", "1")
		url, b := p.Serve("benchcol view"), newBrowser(t)
		inspect := b.inspect
		if store != "" { // a page looks the same on either engine
			inspect = func(string) {}
		}

		b.open(url + "suites")
		b.follow("#suites .tight a")
		assert.Equal(t, 2, b.count(".suite-diff .excerpt"), "all recordings share the two sides of one change")
		assert.Equal(t, "$200", b.text(".suite-diff .side .differs"))
		assert.Equal(t, "$20", b.text(".suite-diff .side + .side .differs"))
		inspect("gate-diff")
		b.follow(".own-changes")
		assert.Contains(t, b.text("#changes"), "Only the changes in rec_")

		b.follow(".trail a:last-child")
		inspect("suite-with-gates")
		b.tabTo("#compare button")
		b.load(chromedp.KeyEvent(enter))
		assert.Contains(t, b.text("h1"), "regressed under B")
		assert.Regexp(t, "clean|withheld", b.text(".replay-pair .side"))
		assert.Contains(t, b.text(".replay-pair .side + .side"), "changed request at system")
		assert.Equal(t, "$20", b.text(".suite-diff .side + .side .differs"))
		inspect("two-gates")
	})
}

func TestTheCommandsOfASuitesPagesGiveTheSameResult(t *testing.T) {
	t.Parallel()
	p := newShop(t)
	p.Benchcol(0, "suite", "create", "nightly", "--workflow", "refunds", "--entry", p.Looper("-drop", "refundOrder"))
	var gate, again suite.Gate
	p.Benchcol(1, "suite", "run", "nightly", "--intended", "tools", "--intended", "model", "--max-divergence", "0.01", "--case-timeout", "90s", "--json").JSON(&gate)
	url := p.Serve("benchcol view")
	_, page := projecttest.Get(t, url+"results/"+gate.ID, "")
	commands := commandsOn(page)
	require.Len(t, commands, 2)

	p.Exec(1, "sh", "-c", commands[0]+" --json").JSON(&again)
	again.ID, again.StartedAt = gate.ID, gate.StartedAt
	assert.Equal(t, gate, again)

	var fork, forkAgain suite.Fork
	p.Exec(0, "sh", "-c", commands[1]+" --json").JSON(&fork)
	assert.Equal(t, suite.Diverged, fork.Branches[0].Outcome, "the manifest's entry would be clean")
	_, page = projecttest.Get(t, url+"results/"+fork.ID, "")
	p.Exec(0, "sh", "-c", commandsOn(page)[0]+" --json").JSON(&forkAgain)
	assert.Equal(t, fork.Branches[0].Case, forkAgain.Branches[0].Case)
	assert.Equal(t, gate.WorkerFlags, forkAgain.WorkerFlags)
}

func TestTheTeamServersAdviceMakesASuiteThatItShows(t *testing.T) {
	t.Parallel()
	p, server := newShop(t), servertest.Start(t, serveconfig.Settings{})
	key := server.Key(t, auth.Admin).Secret
	p.Setenv("OTIS_APP_URL", server.URL)
	p.Setenv("OTIS_BENCH_KEY", key)
	p.Benchcol(0, "record", "orders.jsonl")
	_, page := projecttest.Get(t, server.URL+"/suites", key)
	script := strings.Join(commandsOn(page), "\n")

	assert.Contains(t, p.Exec(1, "bash", "-ec", "("+script+")").Stderr, "BENCHCOL_STORE", "it must not fall back on the checkout's store")
	p.Exec(0, "BENCHCOL_STORE="+server.Settings.Store, "sh", "-ec", script)
	_, page = projecttest.Get(t, server.URL+"/suites", key)
	assert.Regexp(t, `(?s)passed.*nightly.*\d+ clean`, page)
}
