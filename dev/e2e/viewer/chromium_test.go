//go:build unix

package viewer_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// browser is one tab, which must ask for nothing but the viewer's own pages.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func needsChromium(t *testing.T) {
	if os.Getenv("BENCHCOL_TEST_CHROMIUM") == "" {
		t.Skip("needs Chromium: run .ci/viewer")
	}
}

func newBrowser(t *testing.T) *browser {
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(os.Getenv("BENCHCOL_TEST_CHROMIUM")), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2 * time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	})
	ctx, stopWaiting := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)

	var outside sync.Map
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopWaiting()
		for url := range outside.Range {
			t.Errorf("a page asked for %s", url)
		}
	})
	require.NoError(t, chromedp.Listen(ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok && !strings.HasPrefix(sent.Request.URL, "http://127.0.0.1:") {
			outside.Store(sent.Request.URL, true)
		}
	}))
	return &browser{t, ctx}
}

// load takes steps that end in a new page, and waits for it.
func (b *browser) load(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	_, err := chromedp.RunResponse(b.ctx, steps...)
	require.NoError(b.t, err)
}

func (b *browser) open(url string) {
	b.t.Helper()
	b.load(chromedp.Navigate(url))
}

func (b *browser) follow(selector string) {
	b.t.Helper()
	require.Positive(b.t, b.count(selector), selector)
	b.load(chromedp.Click(chromedp.CSS(selector)))
}

// tabTo presses Tab until the focus is on what the selector finds.
func (b *browser) tabTo(selector string) {
	b.t.Helper()
	for range 50 {
		require.NoError(b.t, chromedp.Do(b.ctx, chromedp.KeyEvent("\t")))
		if b.count(selector+":focus-visible") > 0 {
			return
		}
	}
	b.t.Fatalf("the keyboard does not reach %s", selector)
}

func evaluate[T any](b *browser, format string, args ...any) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	require.NoError(b.t, err)
	return value
}

func (b *browser) count(selector string) int {
	b.t.Helper()
	return evaluate[int](b, `document.querySelectorAll(%q).length`, selector)
}

func (b *browser) text(selector string) string {
	b.t.Helper()
	return evaluate[string](b, `document.querySelector(%q).innerText`, selector)
}

// inspect looks at the page in both themes and at three widths, and saves a picture
// of each if BENCHCOL_TEST_SCREENSHOTS names a folder.
func (b *browser) inspect(name string) {
	b.t.Helper()
	for _, look := range []struct {
		theme string
		width int64
	}{{"dark", 375}, {"light", 375}, {"dark", 880}, {"light", 1280}} {
		label := fmt.Sprintf("%s-%s-%d", name, look.theme, look.width)
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.theme}},
		})
		require.NoError(b.t, err)
		require.NoError(b.t, chromedp.Do(b.ctx, chromedp.EmulateViewport(look.width, 600)))

		assert.Empty(b.t, evaluate[[]string](b, `[...document.querySelectorAll("body *")]
			.filter(e => e.checkVisibility() && e.getBoundingClientRect().right > (e.parentElement.closest(".card") ?? document.body).getBoundingClientRect().right + 1)
			.map(e => e.outerHTML.slice(0, 80))`), "%s: these stick out", label)
		red := evaluate[int](b, `parseInt(getComputedStyle(document.body).backgroundColor.slice(4))`)
		assert.Equal(b.t, look.theme == "dark", red < 128, label)

		if folder := os.Getenv("BENCHCOL_TEST_SCREENSHOTS"); folder != "" {
			picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
			require.NoError(b.t, err)
			require.NoError(b.t, os.WriteFile(filepath.Join(folder, label+".png"), picture, 0o644))
		}
	}
}

// paste puts the clipboard into a field, and gives what the field then holds.
func (b *browser) paste(selector string) string {
	b.t.Helper()
	require.NoError(b.t, chromedp.Do(b.ctx, chromedp.Focus(chromedp.CSS(selector))))
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Commands: []string{"paste"}})
	require.NoError(b.t, err)
	return evaluate[string](b, `document.querySelector(%q).value`, selector)
}
