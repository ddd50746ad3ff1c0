//go:build unix

package seams

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

func TestGettingStarted(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithToolchains().WithModel().Copy("dev/e2e/seams/testdata/walk/service")
	r := &reader{Project: p, t: t, language: "typescript", replace: map[string]string{
		"benchcol run": "benchcol run --concurrency 1", "benchcol ci": "benchcol ci --concurrency 1",
	}}
	guide := page(t, "getting-started.md")
	toRed, rest, found := strings.Cut(guide, "The agent now opens a ticket")
	require.True(t, found)
	assert.Equal(t, 5, strings.Count(toRed, "\nbenchcol "))

	r.follow(toRed)
	assert.Contains(t, r.printed, "PASS: 2 passed")
	assert.Contains(t, guide, "```json\n"+p.Read("otis-benchmark.json")+"```")
	r.follow(rest)
	assert.NotContains(t, r.printed+p.Logs()+p.Read(".otis-bench/capture.json"), "Lovell")
	assert.NotContains(t, p.Logs(), "shop: ", "a real tool ran")
}

func TestThePageOnTraces(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"typescript", "python"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p := projecttest.New(t).WithToolchains().WithModel().Copy("dev/e2e/seams/testdata/walk/" + language)
			r := &reader{Project: p, t: t, language: language, replace: map[string]string{
				// Starting workers is most of this test's time.
				"benchcol run": "benchcol run --concurrency 1", "benchcol ci": "benchcol ci --concurrency 1",
			}}
			guide := page(t, "from-traces.md")
			collect, _, _ := strings.Cut(guide, "## 2.")
			first, refresh, found := strings.Cut(guide, "## 7.")
			require.True(t, found)

			r.follow(first)
			assert.Contains(t, r.printed, "All tools that the recordings show are held")
			if language == "typescript" {
				assert.Contains(t, guide, "```ts\n"+p.Read("bench.ts")+"```")
			}
			r.follow(collect)
			r.follow(refresh)
			assert.Contains(t, r.printed, "PASS: 3 passed")
			assert.NotContains(t, r.printed+p.Logs(), "ida.lovell")
			assert.NotContains(t, p.Logs(), "shop: ", "a real tool ran")

			// The two newest recordings are those of today's prompt.
			p.Benchcol(0, "suite", "create", "all")
			assert.Equal(t, "2 clean, 2 diverged", runSuite(p, 1).Summary)
			assert.NotContains(t, r.printed, "no call reached the seam")
		})
	}
}

func TestTheSuitesPage(t *testing.T) {
	t.Parallel()
	p := newPythonLoop(t)
	p.Write("rewrite.py", "from agent import run_turn")
	pinProduction(t, p, func() { p.Exec(0, "python", "-B", "main.py", "Hello") })

	r := &reader{Project: p, t: t, language: "python", replace: map[string]string{"RECORDING": p.Recordings()[0].ID}}
	r.follow(page(t, "suites.md"))
	assert.Contains(t, r.printed, "v4 against v5: 1 unchanged")
	assert.Regexp(t, `gpt-4.1-mini +the manifest's +clean +0 +1`, r.printed)
}
