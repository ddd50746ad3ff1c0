package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// files is a project, as the text of each path.
type files = map[string]string

// project is a folder that init has run in.
type project struct {
	t    *testing.T
	root string
	Result
}

var lookupUsage = usageOf(call("lookupOrder", `{"orderId":"A"}`, ""))

func initIn(t *testing.T, language string, usage *Usage, given files) *project {
	p := &project{t: t, root: t.TempDir()}
	return p.write(given).init(language, usage)
}

func (p *project) write(given files) *project {
	for name, text := range given {
		require.NoError(p.t, os.MkdirAll(filepath.Dir(filepath.Join(p.root, name)), 0o755))
		require.NoError(p.t, os.WriteFile(filepath.Join(p.root, name), []byte(text), 0o644))
	}
	return p
}

func (p *project) init(language string, usage *Usage) *project {
	var err error
	p.Result, err = Init(Settings{Root: p.root, Language: language, Seams: os.DirFS(repotest.Path("replay/seam")), Usage: usage})
	require.NoError(p.t, err)
	return p
}

func (p *project) read(name string) string {
	text, err := os.ReadFile(filepath.Join(p.root, name))
	require.NoError(p.t, err)
	return string(text)
}

func (p *project) manifest() *benchmark.Manifest {
	manifest, err := benchmark.LoadManifest(p.root)
	require.NoError(p.t, err)
	return manifest
}

func (p *project) output() string {
	var text strings.Builder
	require.NoError(p.t, p.Print(&text))
	return text.String()
}

func TestInitFindsTheEntryAndTheHarness(t *testing.T) {
	for name, c := range map[string]struct {
		files   map[string]string
		seam    string
		entry   benchmark.Function
		harness []string
	}{
		"TypeScript": {
			map[string]string{
				"src/agent/bench.ts": "export async function runTurn() {}", "src/agent/tools/order.ts": "lookupOrder",
				"app/[id]/route.ts": "lookupOrder", "prompts/support.md": prompt, "src/ui/page.ts": "", "README.md": "lookupOrder",
				"node_modules/x/index.js": "lookupOrder", "src/a.test.ts": "export function runTurn() {}",
			},
			"benchcol-seam.ts", benchmark.Function{Module: "./src/agent/bench.ts", Export: "runTurn"},
			[]string{`app/\[id\]/**`, "prompts/**", "src/agent/**"},
		},
		"CommonJS": {
			map[string]string{"bot.cjs": "module.exports = { tools, runTurn }", "tsconfig.json": "{}"},
			"benchcol-seam.mjs", benchmark.Function{Module: "./bot.cjs", Export: "runTurn"}, []string{"*.cjs"},
		},
		"Python with no entry yet": {
			map[string]string{"pyproject.toml": "", "prompt.txt": prompt},
			"benchcol_seam.py", benchmark.Function{Module: "./agent.py", Export: "run_turn"}, []string{"*.py", "prompt.txt"},
		},
		"Go": {
			map[string]string{"cmd/bot/main.go": "seam.Serve(ctx, w)", "package.json": "{}"},
			"seam/seam.go", benchmark.Function{Command: []string{"go", "run", "./cmd/bot"}}, []string{"cmd/bot/**"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := initIn(t, "", lookupUsage, c.files)
			assert.Equal(t, c.seam, p.Written[0])
			assert.FileExists(t, filepath.Join(p.root, p.Entry))
			assert.Equal(t, c.entry, p.manifest().Entry)
			assert.Equal(t, c.harness, p.manifest().Harness)
		})
	}
}

func TestInitNeverOverwrites(t *testing.T) {
	mine := files{"benchcol_seam.py": "mine", benchmark.ManifestName: "mine", ".gitignore": "a\r\nb"}
	p := initIn(t, "python", lookupUsage, mine)
	assert.Equal(t, []string{".gitignore"}, p.Written)
	assert.Contains(t, p.Next[0], "correct "+filepath.Join(p.root, benchmark.ManifestName))
	assert.Empty(t, p.init("python", NewUsage()).Written)
	mine[".gitignore"] += "\r\n.otis-bench/\r\n"
	for name, want := range mine {
		assert.Equal(t, want, p.read(name))
	}

	p = initIn(t, "", lookupUsage, files{"bench.py": "mine", "bench2/x.py": "", "app.py": pydanticAgent})
	assert.Equal(t, "bench3.py", p.Entry)
	assert.Equal(t, "mine", p.read("bench.py"))
}

const (
	pydanticAgent = "from pydantic_ai import Agent\nagent = Agent('openai:gpt')\n"
	openAIAgent   = `import { Agent } from "@openai/agents"; export const agent = new Agent({ name: "Shop" });`
)

func TestInitFindsTheLanguageAndTheFramework(t *testing.T) {
	for _, c := range []struct {
		language, framework string
		files               files
	}{
		{"typescript", "", files{"package.json": "{}", "src/bot.ts": "", "eslint.config.js": ""}},
		{"typescript", "ai-sdk", files{"package.json": `{"dependencies": {"ai": "^7"}}`, "tsconfig.json": "{}"}},
		{"javascript", "openai-agents", files{"tsconfig.json": "{}", "web/page.tsx": "", "bot.mjs": openAIAgent}},
		{"typescript", "mastra", files{"a.ts": `import { tool } from "ai"`, "b.ts": `import { Agent } from "@mastra/core/agent"`}},
		{"python", "adk", files{"pyproject.toml": "dependencies = [\n  \"Google_ADK[eval]>=1\",\n]"}},
		{"python", "langgraph", files{"requirements.txt": "# pydantic-ai\nlanggraph==1.2\r\n"}},
		{"python", "", files{"main.py": "from agents import helper", "agents/helper.py": ""}},
		{"python", "pydantic-ai", files{
			"package.json": `{"dependencies": {"ai": "^7"}}`, "web/chat.tsx": `import type { UIMessage } from "ai"; <p>It's lookupOrder</p>`,
			"pyproject.toml": "", "api/app.py": pydanticAgent,
		}},
		{"typescript", "openai-agents", files{"pyproject.toml": "", "etl.py": pydanticAgent, "package.json": "{}", "bot.ts": openAIAgent + "lookupOrder"}},
		{"go", "", files{"go.mod": "", "main.go": "lookupOrder", "package.json": "{}", "site.js": ""}},
	} {
		p := initIn(t, "", lookupUsage, c.files)
		assert.Equal(t, []string{c.language, c.framework}, []string{p.Language, p.Framework}, c.files)
		assert.FileExists(t, filepath.Join(p.root, p.Entry))
	}
	assert.Contains(t, initIn(t, "", lookupUsage, files{"bot.ts": openAIAgent}).output(),
		"Found a TypeScript project on the OpenAI Agents SDK\nFound its agent, agent in bot.ts\n")
}

func TestInitAsksWhenTwoLanguagesAreAsLikely(t *testing.T) {
	p := initIn(t, "", NewUsage(), files{"package.json": "{}", "pyproject.toml": ""})
	assert.Equal(t, []string{".gitignore"}, p.Written)
	assert.Contains(t, p.output(), "run `benchcol init --seam node` or `--seam python`")
	assert.Equal(t, "./agent.py", p.init("python", NewUsage()).manifest().Entry.Module)
}

func TestToolNamesCannotSteerTheTerminal(t *testing.T) {
	assert.NotContains(t, initIn(t, "node", usageOf(call("wipe\x1b[2J", `{}`, "")), nil).output(), "\x1b")
}

func TestInitGivesTheLinesThatAKeptManifestLacks(t *testing.T) {
	p := initIn(t, "node", usageOf(call("find", `{}`, ""), call("save", `{}`, ""), handOff("transfer_to_b", "B")), files{
		benchmark.ManifestName: `{"manifestVersion": 1, "entry": {"module": "./a.mjs"}, "tools": {"save": {"kind": "read"}, "transfer_to_b": {"kind": "never_fakeable"}}}`,
	})
	assert.Contains(t, p.output(), `otis-benchmark.json: "find": {"kind": "read"}, "transfer_to_b": {"kind": "handoff"}`+"\n")
}
