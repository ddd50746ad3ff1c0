package scaffold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

func seamText(t *testing.T, name string) string {
	text, err := os.ReadFile(repotest.Path("replay/seam/" + name))
	require.NoError(t, err)
	return string(text)
}

func TestEveryAdapterIsVendoredWhereItIsImported(t *testing.T) {
	for _, framework := range codebase.Frameworks {
		for _, extension := range map[string][]string{codebase.Node: {".ts", ".mjs"}, codebase.Python: {".py"}}[framework.Language] {
			adapter, text := fileOf(framework.ID, extension), `import { entry } from "./lib/`+fileOf(framework.ID, extension)+`"; export const runTurn = entry(a);`
			if extension == ".py" {
				text = "from lib." + strings.TrimSuffix(adapter, ".py") + " import entry\nrun_turn = entry(a)"
			}
			p := initIn(t, "", lookupUsage, files{"mine" + extension: text})
			assert.Equal(t, []string{"lib/" + fileOf(seamPart, extension), "lib/" + adapter, benchmark.ManifestName, ".gitignore"}, p.Written)
			assert.Equal(t, seamText(t, framework.Language+"/"+adapter), p.read("lib/"+adapter))
		}
	}
}

func TestTheAdapterGoesBesideTheSeamWhereverThatIs(t *testing.T) {
	for _, dir := range []string{"src/lib", "vendor", "tests/support", ".benchcol"} {
		p := initIn(t, "", lookupUsage, files{"bot.ts": openAIAgent, dir + "/benchcol-seam.mjs": seamText(t, "node/benchcol-seam.mjs")})
		assert.Equal(t, []string{dir + "/benchcol-openai-agents.mjs", "bench.ts", benchmark.ManifestName, ".gitignore"}, p.Written)
		assert.Contains(t, p.read("bench.ts"), `"./`+dir+`/benchcol-openai-agents.mjs"`)
		assert.Equal(t, []string{"lookupOrder"}, p.Holds.Held)
	}
}

func TestAnotherPackagesSeamCannotServeTheAdapter(t *testing.T) {
	p := initIn(t, "", lookupUsage, files{
		"bot/package.json": `{"dependencies": {"@openai/agents": "*"}}`, "bot/a.ts": openAIAgent,
		"other/package.json": "{}", "other/benchcol-seam.ts": seamText(t, "node/benchcol-seam.ts"),
	})
	assert.Equal(t, []string{"bot/benchcol-seam.ts", "bot/benchcol-openai-agents.ts", "bot/bench.ts"}, p.Written[:3])
}

func TestAnOlderSeamIsNotGivenAnAdapter(t *testing.T) {
	for seam, given := range map[string]files{
		"benchcol-seam.ts": {"bot.ts": openAIAgent, "benchcol-seam.ts": "// as `benchcol init --seam node` writes it\nexport function wrap() {}"},
		"benchcol_seam.py": {"app.py": pydanticAgent, "benchcol_seam.py": "'''as `benchcol init --seam python` writes it'''\ndef tool(fn): ..."},
	} {
		p := initIn(t, "", lookupUsage, given)
		assert.Equal(t, []string{".gitignore"}, p.Written)
		assert.Regexp(t, "update "+seam+": it is an older seam without .*decision.* Delete it and run `benchcol init` again", p.output())

		require.NoError(t, os.Remove(filepath.Join(p.root, seam)))
		assert.True(t, p.init("", lookupUsage).EntryReady)
	}
}

func TestAProjectWithThePackageVendorsNothing(t *testing.T) {
	npm := gjson.Get(seamText(t, "../../package.json"), "name").Str
	p := initIn(t, "", lookupUsage, files{"package.json": `{"devDependencies": {"` + npm + `": "file:../x.tgz"}}`, "bot.ts": openAIAgent})
	assert.Equal(t, []string{"bench.ts", benchmark.ManifestName, ".gitignore"}, p.Written)
	assert.Contains(t, p.read("bench.ts"), `import { entry } from "`+npm+`/openai-agents";`)
	assert.Equal(t, []string{"lookupOrder"}, p.Holds.Held)

	assert.Contains(t, seamText(t, "python/pyproject.toml"), `name = "benchcol-seam"`)
	for _, requirement := range []string{
		"benchcol-seam @ file:///wheels/x.whl", "benchcol_seam-0.1.0-py3-none-any.whl", "./wheels/benchcol_seam-0.1.0-py3-none-any.whl",
		"git+https://example.com/benchcol#subdirectory=replay/seam/python",
	} {
		p := initIn(t, "", lookupUsage, files{"requirements-dev.txt": requirement, "app.py": pydanticAgent})
		assert.Equal(t, []string{"bench.py", benchmark.ManifestName, ".gitignore"}, p.Written, requirement)
		assert.Equal(t, "from benchcol_pydantic_ai import entry\nfrom app import agent\n\nrun_turn = entry(agent)\n", p.read("bench.py"))
	}
}

func TestAnEntryThatHoldsItsToolsGetsNoAdapter(t *testing.T) {
	p := initIn(t, "", lookupUsage, files{"a.ts": `import { generateText } from "ai"; import { wrap } from "./benchcol-seam";
export const runTurn = () => generateText({ tools: wrap({ lookupOrder }) });`})
	assert.Equal(t, []string{"benchcol-seam.ts", benchmark.ManifestName, ".gitignore"}, p.Written)
}
