//go:build unix

package viewer_test

import (
	"regexp"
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

func TestBrowserChoosesTurnsAndPinsThem(t *testing.T) {
	onEachEngine(t, chooseAndPin)
}

func TestTheTeamServersPinCommandWorksAsItStands(t *testing.T) {
	t.Parallel()
	p, server := projecttest.New(t).Copy("dev/examples/support"), servertest.Start(t, serveconfig.Settings{})
	key := server.Key(t, auth.Admin).Secret
	p.Setenv("OTIS_APP_URL", server.URL)
	p.Setenv("OTIS_BENCH_KEY", key)
	var recorded struct{ Recordings []string }
	p.Benchcol(0, "record", "conversations.jsonl", "--json").JSON(&recorded)

	for i, id := range recorded.Recordings[:2] {
		_, page := projecttest.Get(t, server.URL+"/recordings?pin=proposed&case="+id, key)
		p.Exec(0, "sh", "-c", regexp.MustCompile(`benchcol pin [^<]*`).FindString(page))
		_, page = projecttest.Get(t, server.URL+"/recordings", key)
		assert.Equal(t, i+1, strings.Count(page, ">pinned<"))
	}
}

func chooseAndPin(t *testing.T, store string) {
	p := projecttest.New(t).Copy("dev/examples/support")
	p.Setenv("BENCHCOL_STORE", store)
	p.Setenv("BENCHCOL_BUNDLE_KEY", "the key of this test's bundle")
	p.Edit("conversations.jsonl", `"It is B-2057."`, `"It is B-2057, says kestrel_77. <b>bold</b>"`)
	p.Benchcol(0, "record", "--workflow", "support-of-the-homeware-shop", "--version", strings.Repeat("0123abcd", 8), "conversations.jsonl")
	url, b := p.Serve("benchcol view"), newBrowser(t)
	click := func(selector string) { require.NoError(t, chromedp.Do(b.ctx, chromedp.Click(chromedp.CSS(selector)))) }
	inspect := func(name string) {
		if store == "" { // the pages look the same on both engines
			b.inspect(name)
		}
	}

	b.open(url)
	b.follow("nav a[href='/recordings']")
	assert.Contains(t, b.text("#uncovered"), "refundOrder")
	b.tabTo("[name=q]")
	b.load(chromedp.KeyEvent("b-2057" + enter))
	require.Equal(t, 1, b.count(".turn"))
	assert.Regexp(t, `(?s)<b>bold</b>.*refundOrder.*support-of`, b.text(".turn"))

	b.follow(".turn .row-link")
	inspect("recording-turn")
	b.follow("[rel=prev]")
	assert.Contains(t, b.text(".messages"), "I would like a refund")
	b.follow(".trail a")
	click(".turn input")
	b.follow(".pin-controls button")
	assert.Regexp(t, `(?s)Pinned 1 new case.*otis-benchmark.bundle.age`, b.text("#outcome"))
	assert.Contains(t, b.text(".turn"), "pinned")
	assert.Zero(t, b.count("#uncovered a[href$='tool=refundOrder']"))
	inspect("recordings-pinned")

	b.open(url + "recordings?group=path")
	inspect("recordings-grouped")
	click("[data-selects]")
	added := evaluate[[]string](b, `[...document.querySelectorAll(".turn :checked")].map(box => box.value)`)
	require.NotEmpty(t, added)
	before := p.Read("otis-benchmark.lock.json")
	b.follow(".pin-controls button")
	assert.Contains(t, b.text("#outcome"), "It keeps every earlier one")
	assert.Contains(t, b.text("#uncovered"), "Every series is covered")
	b.follow("#personal")
	assert.Contains(t, b.text("#handle"), "kestrel_77")
	inspect("personal")
	erase := b.text(".command")

	// The command makes the same version, and finds the bundle as it would have written it.
	lockfile, bundle := p.Read("otis-benchmark.lock.json"), p.Read("otis-benchmark.bundle.age")
	p.Write("otis-benchmark.lock.json", before)
	p.Benchcol(0, "pin", "--add", "--case", strings.Join(added, ","))
	assert.Equal(t, lockfile, p.Read("otis-benchmark.lock.json"))
	assert.Equal(t, bundle, p.Read("otis-benchmark.bundle.age"))

	assert.Contains(t, p.Exec(0, "sh", "-c", "! ("+erase+")").Stderr, "VALUE", "pasted as it stands, it erases nothing")
	p.Exec(0, "env", "VALUE=kestrel_77", "sh", "-c", erase)
	b.load(chromedp.Reload())
	assert.NotContains(t, b.text("main"), "kestrel_77")
}
