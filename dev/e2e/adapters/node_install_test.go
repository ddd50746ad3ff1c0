package adapters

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

// newNodeReserver has one case, and the sources of an agent that passes it.
func newNodeReserver(t *testing.T, entry string) *app {
	a := nodeOpenAIAgents.newApp(t)
	a.Write("package.json", `{"private": true}`)
	a.Write(benchmark.ManifestName, `{"manifestVersion": 1, "entry": {"module": "./`+entry+`", "export": "runTurn"}, "tools": {"reserve_item": {"kind": "write"}}}`)
	a.Write("chats.json", nodeReservation("Please", ""))
	a.Pin("chats.json")
	return a
}

const nodeReserver = `
	const execute = () => process.exit(3);
	const tools = [agents.tool({ name: "reserve_item", description: "Reserve", parameters: z.object({ itemId: z.string() }), execute })];
	agents.setTraceProcessors([]);
	const runTurn = entry(new agents.Agent({ name: "Shop", model: "gpt-4.1-mini", tools }));
`

func nodeReserverModule(adapter string) string {
	return `import * as agents from "@openai/agents"; import { z } from "zod"; import { entry } from "` + adapter + `";` + nodeReserver + "export { runTurn };"
}

// nodeCheckout is a git repository with the files that the package is made of, and one that it is not.
func nodeCheckout(a *app) string {
	checkout := filepath.Join(a.t.TempDir(), "benchcol")
	require.NoError(a.t, os.MkdirAll(checkout+"/replay/seam", 0o755))
	a.Exec(0, "sh", "-c", `cd "$0" && cp package.json LICENSE NOTICE README.md go.mod "$1" && cp -R replay/seam/node "$1/replay/seam" &&
		cd "$1" && git init -q && git add . && git -c user.name=test -c user.email=test@localhost -c commit.gpgsign=false commit -qm copy`, repotest.Path("."), checkout)
	return checkout
}

func npmInstall(a *app, source string) {
	a.Exec(0, "npm", "install", "--save-dev", "--offline", "--no-audit", "--no-fund", "--cache", a.t.TempDir(), source)
}

func installedFiles(a *app) []string {
	return strings.Fields(a.Exec(0, "sh", "-c", "cd node_modules/benchcol && find . -type f | sort").Stdout)
}

func TestNodePackageInstalls(t *testing.T) {
	t.Parallel()
	a := newNodeReserver(t, "agent.mjs")
	a.Write("agent.mjs", nodeReserverModule("benchcol/openai-agents"))
	checkout, dist := nodeCheckout(a), t.TempDir()

	t.Log("from a path, which npm links, so that the package cannot see the project's frameworks")
	npmInstall(a, checkout)
	assert.Equal(t, 1, a.run(0).Tiers["captured"])

	t.Log("from a git URL, in CommonJS")
	npmInstall(a, "git+file://"+checkout)
	packedByNpm := installedFiles(a)
	assert.NotContains(t, packedByNpm, "./go.mod")
	a.Write("agent.cjs", `const agents = require("@openai/agents"), { z } = require("zod"), { entry } = require("benchcol/openai-agents");`+nodeReserver+"module.exports = { runTurn };")
	assert.Equal(t, 1, a.runEdited(0, benchmark.ManifestName, "agent.mjs", "agent.cjs").Tiers["captured"])

	t.Log("from the tarball, with types")
	a.Exec(0, "sh", repotest.Path("scripts/npm.sh"), dist)
	tarballs, err := filepath.Glob(dist + "/benchcol-*.tgz")
	require.NoError(t, err)
	require.Len(t, tarballs, 1)
	npmInstall(a, tarballs[0])
	assert.Equal(t, packedByNpm, installedFiles(a))
	a.Write("typed.mts", `import { wrap } from "benchcol";
		import { entry as aiSdk } from "benchcol/ai-sdk";
		import { entry as mastra } from "benchcol/mastra";
		import { entry as agents } from "benchcol/openai-agents";
		import { Agent } from "@openai/agents";
		const count: () => Promise<number> = wrap({ count: async () => 1 }).count;
		const outside = await agents(new Agent({ name: "Shop" }))({ messages: [], context: {}, case: { id: "", repeat: 0 } }, new AbortController()).catch(String);
		console.log(await count(), outside);
		// @ts-expect-error
		agents("Shop");
		// @ts-expect-error
		aiSdk("Shop");
		// @ts-expect-error
		mastra("Shop");`)
	a.Exec(0, "tsc", "--ignoreConfig", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node", "typed.mts")
	assert.Equal(t, "1 Error: benchcol: entry() was not run: no case is running\n", a.Exec(0, "node", "typed.mjs").Stdout)
}

func TestNodeRunsAVendoredTypeScriptAdapter(t *testing.T) {
	t.Parallel()
	a := newNodeReserver(t, "agent.ts")
	a.vendor("node/benchcol-seam.ts", "node/benchcol-openai-agents.ts")
	a.Write("agent.ts", nodeReserverModule("./benchcol-openai-agents.js"))
	assert.Equal(t, 1, a.run(0).Tiers["captured"], "as CommonJS, with tsx")

	modules := filepath.Join(a.Root, "../node_modules")
	require.NoError(t, os.Remove(modules))
	require.NoError(t, os.Mkdir(modules, 0o755))
	for _, name := range []string{"@openai", "zod"} {
		require.NoError(t, os.Symlink(filepath.Join(os.Getenv("BENCHCOL_TEST_FRAMEWORKS"), name), filepath.Join(modules, name)))
	}
	a.Write("package.json", `{"type": "module"}`)
	assert.Equal(t, 1, a.run(0).Tiers["captured"], "with Node's own stripping of types")
}

// The host replays the AI SDK's approvals for an entry that knows nothing of them.
func TestNodeSeamOfTheFirstReleaseReplaysApprovals(t *testing.T) {
	t.Parallel()
	a := nodeAISDK.newApp(t)
	a.Copy("dev/e2e/adapters/testdata/node-released")
	a.produce("node", "--import", "tsx", "src/main.ts")
	a.adopt("--seam", "node")
	a.Write("benchcol-seam.ts", a.Read("seam.ts.txt"))
	a.Write("benchcol-seam.mjs", a.Read("seam.mjs.txt"))
	a.Write("bench.ts", `import { generateText, streamText } from "ai";
		import { wrap } from "./benchcol-seam.js";
		import { support } from "./src/agents.js";
		export const runTurn = ({ messages }) => generateText({ ...support.settings, stopWhen: () => false, tools: wrap(support.tools), messages });`)
	a.goGreen(nodeShopTurns)

	a.Edit("bench.ts", "benchcol-seam.js", "benchcol-seam.mjs")
	a.model.Drain()
	assert.Equal(t, nodeShopTurns, a.runEdited(0, "bench.ts", "=> generateText", "=> streamText").Passed)
	assert.Contains(t, resultsOf(a.model.Drain(), "cancel_order"), "It has left the warehouse.")
	assert.Equal(t, nodeShopTurns-2, a.runEdited(1, "src/agents.ts", "needsApproval: true,", "").Passed)
}
