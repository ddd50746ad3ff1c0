//go:build unix

package viewer_test

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

const ticketReason = "Refunds over $20 go to a colleague's queue"

func (b *browser) enter(selector, text string) {
	b.t.Helper()
	b.load(chromedp.SendKeys(chromedp.CSS(selector), text+enter))
}

// pinMoreRefunds gives the lower refund limit three cases to break.
func pinMoreRefunds(p *projecttest.Project) {
	p.Exec(0, "sh", "-c", "for thing in plates mugs; do grep bowls refunds.jsonl | sed s/bowls/$thing/g; done > more.jsonl")
	p.Benchcol(0, "record", "--workflow", "refunds-of-kitchenware-that-arrived-cracked-or-broken-in-the-european-union", "more.jsonl")
	p.Benchcol(0, "pin")
}

func TestBrowserReviewsARunAndAcceptsItsChange(t *testing.T) {
	onEachEngine(t, func(t *testing.T, store string) {
		p := newShopIn(t, store)
		pinMoreRefunds(p)
		p.Benchcol(0, "run")
		lowerTheRefundLimit(p)
		p.Benchcol(1, "run")
		b := newBrowser(t)
		inspect := b.inspect
		if store != "" { // the pages look the same on each engine
			inspect = func(string) {}
		}
		b.open(p.Serve("benchcol view latest"))

		b.enter("#cases [name=q]", "workflow=refnuds")
		inspect("review-mistyped")
		b.follow("#narrowed a")
		b.enter("#cases [name=q]", "mugs createTicket")
		b.follow(".baselines button")
		assert.Equal(t, 1, b.count("#cases .row-link"))
		assert.Contains(t, b.text("#moved header"), "3 regressed")
		inspect("review-run")

		b.follow("#cases .row-link")
		inspect("review-case")
		b.enter("#reason", "Mugs go to a colleague")
		assert.Contains(t, b.text("h1"), "1 case")
		b.follow(".trail a:last-child")
		assert.Equal(t, 1, b.count("#cases .row-link"), "the filter is kept")
		assert.Contains(t, b.text("#cases tbody td"), "accepted")

		b.follow("#causes .accept")
		assert.Regexp(t, `(?s)refundOrder.*createTicket`, b.text("#accept .differences"))
		assert.Equal(t, 2, b.count("#accept :checked"))
		inspect("review-cause")
		b.enter("#reason", ticketReason)
		assert.Contains(t, b.text("h1"), "2 cases")
		inspect("review-accepted")
		assert.Contains(t, p.Read(benchmark.ChecksFileName), ticketReason)

		p.Exec(0, "git", "init", "--quiet")
		p.Exec(0, "sh", "-ec", b.text("#commands li:first-child code")+"\n"+b.text("#commands li + li .command code"))
		b.follow(".trail a:last-child")
		assert.Contains(t, b.text("#today"), "passed")
		b.follow(".baselines a")
		inspect("review-candidates")
	})
}

func TestBrowserGetsACommandThatAcceptsInACheckout(t *testing.T) {
	needsChromium(t)
	p, server := newShop(t), servertest.Start(t, serveconfig.Settings{})
	p.Setenv("OTIS_APP_URL", server.URL)
	p.Setenv("OTIS_BENCH_KEY", server.Key(t, auth.Admin).Secret)
	p.Benchcol(0, "record", "--workflow", "refunds", "refunds.jsonl")
	pinMoreRefunds(p)
	lowerTheRefundLimit(p)
	var job struct{ RunID string }
	p.Benchcol(1, "ci", "--kind", "full", "--trigger", "pull_request", "--repeats", "1", "--poll", "0.05", "--json").JSON(&job)
	p.Exec(0, "rm", "-r", ".otis-bench")

	b := newBrowser(t)
	b.open(server.URL + "/runs/" + job.RunID)
	b.signIn(server.Key(t, auth.CasesRead).Secret)
	b.follow("#causes .accept")
	assert.Zero(t, b.count(".command"), "there is nothing to paste before there is a reason")
	b.enter("#reason", ticketReason)
	b.inspect("review-command")

	p.Exec(1, "sh", "-c", b.text("#commands li:first-child .command code"))
	p.Exec(0, "sh", "-c", b.text("#commands li + li .command code"))
	assert.Contains(t, p.Read(benchmark.ChecksFileName), ticketReason)
	p.Benchcol(0, "run")
}
