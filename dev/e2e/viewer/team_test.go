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
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

func (b *browser) signIn(key string) {
	b.t.Helper()
	b.load(chromedp.SendKeys(chromedp.CSS("#key"), key+enter))
}

func TestBrowserSignsInAndOut(t *testing.T) {
	onEachEngine(t, func(t *testing.T, store string) {
		server, b := servertest.Start(t, serveconfig.Settings{Store: store}), newBrowser(t)
		key, err := auth.CreateKey(t.Context(), server.DB, "The support team's shared key for reading runs and recordings", []string{"cases:read"}, 0)
		require.NoError(t, err)

		b.open(server.URL + "/settings")
		b.signIn(server.Key(t, auth.RunsWrite).Secret)
		assert.Contains(t, b.text("[role=alert]"), "lacks the scope cases:read")
		b.inspect("sign-in")
		b.signIn(key.Secret)
		assert.Equal(t, "Settings", b.text("h1"))
		assert.Contains(t, b.text(".reader"), key.Name)
		assert.Empty(t, evaluate[string](b, `document.cookie`))
		b.inspect("team-settings")

		b.follow(".reader button")
		b.open(server.URL)
		assert.Equal(t, "Sign in", b.text("h1"))
		b.signIn(key.Secret)
		b.inspect("team-no-runs")
		require.NoError(t, server.DB.RevokeCredential(t.Context(), key.ID))
		b.load(chromedp.Reload())
		assert.Contains(t, b.text("[role=alert]"), "revoked")

		// The keyboard reaches a command, and copies all of it and nothing else.
		b.tabTo(".command")
		b.tabTo(".command .copy")
		require.NoError(t, chromedp.Do(b.ctx, chromedp.KeyEvent(enter), chromedp.WaitReady(chromedp.CSS(`.copy[data-says="Copied"]`))))
		assert.Equal(t, "benchcol keys create NAME --scope cases:read", b.paste("#key"))
	})
}

func TestTheTeamServersFirstStepsWork(t *testing.T) {
	t.Parallel()
	p, server := newShop(t), servertest.Start(t, serveconfig.Settings{})
	p.Exec(0, "sh", "-c", "rm -r .otis-bench otis-benchmark.lock.json && cp refunds.jsonl traces.jsonl")
	key := server.Key(t, auth.CasesRead).Secret
	_, page := projecttest.Get(t, server.URL, key)
	steps := commandsOn(page)
	require.Len(t, steps, 7)
	makeKey, connect, record, pin, run := steps[0], steps[1], steps[2], steps[5], steps[6]

	p.Exec(0, "env", "BENCHCOL_STORE="+server.Settings.Store, "sh", "-c", makeKey)
	p.Exec(0, "sh", "-ec", strings.Join([]string{connect, record, pin, run + " --repeats 1 --poll 0.05"}, "\n"))
	_, page = projecttest.Get(t, server.URL, key)
	assert.Contains(t, page, "No blocking case failed")
	_, page = projecttest.Get(t, server.URL+"/settings", key)
	assert.Regexp(t, `(?s)id="baseline".*href="/runs/run_`, page)
}
