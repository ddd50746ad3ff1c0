package seams

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

var questions = []string{
	"Any news on A-1001 and A-1002?",
	"The teapot in A-1002 arrived broken. Please refund it.",
	"Can I have the receipt for A-1001?",
	"Where is Z-9999?",
}

// pinProduction pins the spans that produce exports, and returns their backend.
func pinProduction(t *testing.T, p *projecttest.Project, produce func()) *projecttest.Backend {
	backend := projecttest.NewBackend(t)
	p.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", backend.URL)
	produce()
	p.Write("traces.jsonl", backend.Drain())
	p.Pin("--workflow", "shop", "traces.jsonl")
	return backend
}

func runSuite(p *projecttest.Project, status int) (gate suite.Gate) {
	p.Benchcol(status, "suite", "run", "all", "--json", "--concurrency", "1").JSON(&gate)
	return gate
}

// assertReplaysClean runs the suite "all" in an environment whose provider would note any request.
func assertReplaysClean(t *testing.T, p *projecttest.Project, recordings int) {
	t.Helper()
	provider := projecttest.NewBackend(t)
	var gate suite.Gate
	p.Exec(0, "OPENAI_BASE_URL="+provider.URL, "benchcol", "suite", "run", "all", "--json", "--concurrency", "1").JSON(&gate)
	assert.Equal(t, fmt.Sprint(recordings, " clean"), gate.Summary)
	assert.Empty(t, provider.Drain())
}

// gateExample takes an example from its production spans to a caught regression.
// produce runs it in production, and edit changes its prompt.
func gateExample(t *testing.T, p *projecttest.Project, produce func(), edit func(old, replacement string)) {
	backend := pinProduction(t, p, produce)
	p.Setenv("LANGSMITH_ENDPOINT", backend.URL)
	p.Setenv("LANGSMITH_TRACING", "true")

	before := run(p, 0, "--concurrency", "1")
	assert.Equal(t, len(questions), before.Passed)
	assert.Equal(t, map[string]int{"captured": 6, "refused": 1}, before.Tiers)
	require.Len(t, before.Observed.PromptHashes, 1)
	require.Len(t, before.Observed.ToolHashes, 1)

	p.Benchcol(0, "suite", "create", "all")
	assertReplaysClean(t, p, len(questions))

	edit("up to $200", "up to $20")
	gate := runSuite(p, 1)
	assert.Equal(t, len(questions), gate.Outcomes[suite.Diverged])
	assert.Equal(t, &suite.Finding{Kind: suite.ChangedRequest, Path: suite.PathSystem}, gate.Cases[0].FirstDivergence)
	after := run(p, 1, "--concurrency", "1")
	assert.Equal(t, len(questions)-1, after.Passed)
	require.Len(t, after.Observed.PromptHashes, 1)
	assert.NotEqual(t, before.Observed.PromptHashes, after.Observed.PromptHashes)
	assert.Equal(t, before.Observed.ToolHashes, after.Observed.ToolHashes)

	assert.NotContains(t, p.Logs(), "shop: ", "a real tool ran")
	assert.Empty(t, backend.Drain(), "a run's spans reached production")
}

func TestGoExample(t *testing.T) {
	t.Parallel()
	p := projecttest.Example(t, "support").WithModel()
	p.Edit(benchmark.ManifestName, `"go", "run", "."`, `"./agent"`)
	// An overlay gives the checkout's agent this project's prompt.
	p.Write("overlay.json", fmt.Sprintf(`{"Replace": {%q: %q}}`, repotest.Path("dev/examples/support/prompt.txt"), p.Root+"/prompt.txt"))
	build := func() {
		p.Exec(0, "go", "build", "-C", repotest.Path("dev/examples/support"), "-overlay", p.Root+"/overlay.json", "-o", p.Root+"/agent")
	}
	build()
	gateExample(t, p, func() {
		for _, question := range questions {
			p.Exec(0, "./agent", question)
		}
	}, func(old, replacement string) {
		p.Edit("prompt.txt", old, replacement)
		build()
	})
}

func TestInitWritesAGoSeamThatBuildsAlone(t *testing.T) {
	p := projecttest.New(t)
	p.Write("go.mod", "module example.com/agent\n\ngo 1.21\n")
	assert.Contains(t, p.Benchcol(0, "init").Stdout, "seam/seam.go")
	p.Exec(0, "go", "vet", "./...")
}
