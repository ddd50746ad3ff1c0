package seams

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// gateHosted is gateExample, and then checks that init drafts the example's manifest.
func gateHosted(t *testing.T, name, seam string, production ...string) *projecttest.Project {
	t.Parallel()
	p := projecttest.Example(t, name).WithToolchains().WithModel()
	p.Benchcol(0, "init", "--seam", seam)
	gateExample(t, p, func() {
		assert.Contains(t, p.Exec(0, append(production, questions...)...).Stderr, "shop: paid back 6450 cents")
	}, func(old, replacement string) { p.Edit("prompt.txt", old, replacement) })
	p.Edit("prompt.txt", "up to $20", "up to $200")

	written, err := benchmark.LoadManifest(p.Root)
	require.NoError(t, err)
	require.NoError(t, os.Remove(filepath.Join(p.Root, benchmark.ManifestName)))
	p.Benchcol(0, "init", "--seam", seam)
	drafted, err := benchmark.LoadManifest(p.Root)
	require.NoError(t, err)
	assert.Equal(t, written.Entry, drafted.Entry)
	assert.Equal(t, written.Tools, drafted.Tools)
	assert.ElementsMatch(t, written.Harness, drafted.Harness)
	return p
}

func assertStopsOnUnwrapped(t *testing.T, p *projecttest.Project, tool string) {
	assert.Contains(t, p.Benchcol(2, "run", "--concurrency", "1").Stderr, tool)
}

func TestTypeScriptExample(t *testing.T) {
	p := gateHosted(t, "typescript", "node", "node", "--import", "tsx", "src/main.ts")

	p.Edit("src/agent.ts", "{ generateText,", "{ streamText as generateText,")
	assert.Equal(t, map[string]int{"captured": 6, "refused": 1}, run(p, 0, "--concurrency", "1").Tiers)
	assertReplaysClean(t, p, len(questions))

	p.Edit("src/agent.ts", "openai.chat(", "openai.responses(")
	assertReplaysClean(t, p, len(questions))
	p.Edit("src/agent.ts", "openai.responses(", "openai.chat(")

	p.Edit("src/tools.ts", "wrap({", "({")
	assertStopsOnUnwrapped(t, p, "lookupOrder")
}

func TestPythonExample(t *testing.T) {
	p := gateHosted(t, "python", "python", "python", "-B", "agent.py")

	p.Edit("agent.py", "ChatOpenAI(", "ChatOpenAI(streaming=True, ")
	assertReplaysClean(t, p, len(questions))

	p.Edit("agent.py", "import tools_condition", "import ToolNode, tools_condition")
	p.Edit("agent.py", "benchcol_seam.tool_node(", "ToolNode(")
	assertStopsOnUnwrapped(t, p, "lookup_order")
}

func TestMCPExample(t *testing.T) {
	p := gateHosted(t, "mcp", "none", "node", "--import", "tsx", "main.ts")

	p.Edit("agent.ts", `command: "benchcol"`, `command: "env"`)
	p.Edit("agent.ts", `"mcp", "--", `, "")
	assertStopsOnUnwrapped(t, p, "lookupOrder")
}
