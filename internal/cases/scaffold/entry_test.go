package scaffold

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestInitWritesAnEntryForTheAgent(t *testing.T) {
	for name, c := range map[string]struct {
		files      files
		path, want string
	}{
		"hand-offs in a circle": {files{
			"src/telemetry.ts": "new OpenAIAgentsInstrumentation().manuallyInstrument(agents);",
			"src/main.ts":      `import "./telemetry"; import { faq } from "./team"; await main();`,
			"src/team.ts": `import { Agent } from '@openai/agents'
// export const old = new Agent({})
export const faq = new Agent<Shop, "text">({ name: 'FAQ', instructions: ` + "`Say ${say(`}`)} it's so`" + ` })
const triage = Agent.create({ name: 'Triage', handoffs: [faq] }), pattern = /[(']/
faq.handoffs.push(triage)
export { triage as front }`,
		}, "bench.ts", `import "./src/telemetry";
import { entry } from "./benchcol-openai-agents";
import { front } from "./src/team";

export const runTurn = entry(front);
`},
		"a monorepo": {files{
			"package.json": `{"workspaces": ["apps/*"]}`, "apps/web/package.json": "{}", "apps/web/instrumentation.ts": "registerOTel()",
			"apps/bot/package.json": `{"type": "module"}`, "apps/bot/src/tracing.ts": "export async function startTracing() { registerTelemetry(x) }",
			"apps/bot/src/agent.ts": `import * as ai from "ai"; import "./tracing.js"; export default new ai.ToolLoopAgent({})`,
		}, "apps/bot/bench.ts", `import { startTracing } from "./src/tracing.js";
import { entry } from "./benchcol-ai-sdk.js";
import agent from "./src/agent.js";

const started = startTracing();
export const runTurn = entry(() => started.then(() => agent));
`},
		"a function that calls the AI SDK": {files{
			"chat.js": `const { streamText } = require("ai");
const reply = (messages, abortSignal) => streamText({ model, messages, tools, abortSignal });
module.exports = { reply };`,
		}, "bench.mjs", `import { entry } from "./benchcol-ai-sdk.mjs";
import { reply } from "./chat.js";

export const runTurn = entry((input, { signal }) => reply(input.messages, signal));
`},
		"a Mastra instance": {files{
			"src/mastra/index.ts":        "import { Mastra } from '@mastra/core/mastra';\nimport * as all from './agents';\nexport const mastra = new Mastra({\n  agents: { ...all },\n});",
			"src/mastra/agents/index.ts": "export { helper } from './team';\nexport { boss as lead } from './team';",
			"src/mastra/agents/team.ts":  "import { Agent } from '@mastra/core/agent';\nexport const helper = new Agent({});\nexport const boss = new Agent({ agents: { helper } });",
		}, "bench.ts", `import { entry } from "./benchcol-mastra";
import { mastra } from "./src/mastra/index";

export const runTurn = entry(mastra.getAgent("lead"));
`},
		"langgraph.json": {files{
			"langgraph.json": `{"graphs": {"bot": "./graph.ts:builder"}}`,
			"graph.ts":       `import { createAgent } from "langchain"; export const other = createAgent({}); export const builder = new StateGraph(State);`,
		}, "bench.ts", `import { entry } from "./benchcol-langgraph.js";
import { builder } from "./graph.js";

export const runTurn = entry(builder.compile());
`},
		"a chain over several lines": {files{
			"graph.ts": "import { StateGraph } from '@langchain/langgraph';\nconst builder = new StateGraph(S);\nexport const graph = builder\n  .compile()\n  .withConfig({});",
		}, "bench.ts", `import { entry } from "./benchcol-langgraph.js";
import { graph } from "./graph.js";

export const runTurn = entry(graph);
`},
		"a src layout": {files{
			"pyproject.toml": "", "src/desk/__init__.py": "",
			"src/desk/tracing.py": "def _hook():\n    LangChainInstrumentor().instrument()\n\n\ndef setup_tracing(url: str = ''):\n    _hook()\n",
			"src/desk/refunds.py": "from langchain.agents import create_agent\nrefunds = create_agent('m')",
			"src/desk/graph.py": `"""graph = builder.compile()"""
import re
from langgraph.graph import (
    START,
    StateGraph,
)
from desk import refunds

WORD = re.compile(r"\w'")
builder = StateGraph(State)
builder.add_node("refunds", refunds.refunds)
app: Graph = builder.compile().with_config(run_name="desk")
`,
		}, "src/bench.py", `from desk.tracing import setup_tracing
from benchcol_langgraph import entry
from desk.graph import app

setup_tracing()
run_turn = entry(app)
`},
		"an async factory": {files{
			"langgraph.json": `{"graphs": {"bot": {"path": "bot:make"}}}`,
			"bot.py":         "import langgraph.graph as g\n\nasync def make(config):\n    b = g.StateGraph(S)\n    graph = b.compile()\n    return graph\n",
		}, "bench.py", `from benchcol_langgraph import entry
from bot import make


async def for_turn(_input):
    return await make({"configurable": {}})


run_turn = entry(for_turn)
`},
		"an agents.py beside the SDK's": {files{
			"package.json": "{}", "backend/requirements.txt": "fastapi", "backend/otel.py": "logfire.instrument_openai_agents()",
			"backend/air/agents.py": "from agents import Agent\nfrom .tools import seat\nfaq = Agent(name='FAQ')\nback = Agent(name='Seats')\ntriage = Agent(name='Triage')\ntriage.handoffs = [faq, back]\n",
			"backend/air/tools.py":  "from agents import function_tool",
		}, "backend/bench.py", `import otel  # noqa: F401
from benchcol_openai_agents import entry
from air.agents import triage

run_turn = entry(triage)
`},
		"root_agent, with the seam in a folder of its own": {files{
			"vendor/benchcol_seam.py": seamText(t, "python/benchcol_seam.py"), "shop/__init__.py": "from . import agent",
			"shop/agent.py": "from google.adk import agents\nclass Mine(agents.BaseAgent): ...\nother = agents.LlmAgent(name='o')\nroot_agent = Mine(name='m')",
		}, "bench.py", `import sys
from pathlib import Path

sys.path.insert(1, str(Path(__file__).parent / "vendor"))
from benchcol_adk import entry
from shop.agent import root_agent

run_turn = entry(root_agent)
`},
		"tools that register themselves": {files{
			"core.py": pydanticAgent, "tools.py": "from core import agent\n@agent.tool_plain\ndef find(): ...", "main.py": "from core import agent\nagent.run_sync('hi')",
		}, "bench.py", `from benchcol_pydantic_ai import entry
from core import agent
import tools  # noqa: F401

run_turn = entry(agent)
`},
		"a factory, beside an application's own run_turn": {files{
			"app.py": "from pydantic_ai import Agent\ndef build(model='m'):\n    return Agent(model)\ndef run_turn(question: str): ...",
		}, "bench.py", `from benchcol_pydantic_ai import entry
from app import build

run_turn = entry(lambda _input: build())
`},
	} {
		t.Run(name, func(t *testing.T) {
			p := initIn(t, "", NewUsage(), c.files)
			require.Equal(t, "./"+c.path, p.manifest().Entry.Module)
			assert.Equal(t, c.want, p.read(c.path))
			assert.True(t, p.EntryReady)
			assert.NotContains(t, p.output(), "could also be")

			require.NoError(t, os.Remove(filepath.Join(p.root, benchmark.ManifestName)))
			assert.Equal(t, []string{benchmark.ManifestName}, p.init("", lookupUsage).Written, "the second time")
			assert.Equal(t, c.path, p.Entry)
		})
	}
}

func TestTheRecordingsChooseAmongAgents(t *testing.T) {
	team := files{"team.py": `from agents import Agent
sales = Agent(name="Sales")
desk = Agent(name="Front Desk")
sales.handoffs = [desk]
desk.handoffs = [sales]
shop = Agent(name="Shop", tools=[lookupOrder])
`}
	begun := NewUsage()
	begun.add(&benchmark.Recording{Turn: 1, Agent: "front_desk", Steps: []benchmark.Step{handOff("transfer_to_sales", "Sales")}})
	begun.add(&benchmark.Recording{Turn: 2, Agent: "Sales"})
	assert.Equal(t, "team.py:desk", initIn(t, "", begun, team).Agent)
	assert.Equal(t, "team.py:shop", initIn(t, "", lookupUsage, team).Agent)
	assert.Contains(t, initIn(t, "", NewUsage(), team).output(), "check that bench.py runs the right agent. It could also be desk in team.py, or shop in team.py")
}

func TestAnEntryThatCannotBeWholeSaysWhatToFillIn(t *testing.T) {
	for want, given := range map[string]files{
		"export agent from bot.ts":                  {"bot.ts": `import { Agent } from "@openai/agents"; const agent = new Agent({});`},
		"call build from app.py with its arguments": {"app.py": "from pydantic_ai import Agent\ndef build(db):\n    return Agent('m')"},
		"the agent is made inside Bot in app.py":    {"app.py": "from pydantic_ai import Agent\nclass Bot:\n    def __init__(self):\n        self.a = Agent('m')"},
		"give my-bot.py a name that Python can":     {"my-bot.py": pydanticAgent},
		"move the model's call out of POST":         {"route.ts": `import { streamText } from "ai"; export async function POST(r: Request) { return streamText({ tools }) }`},
		"make runTurn call your agent":              {"package.json": `{"dependencies": {"ai": "^5.0.1"}}`, "a.ts": `import { Experimental_Agent as A } from "ai"; export const a = new A({})`},
		"make run_turn call your agent":             {"chat.py": "import openai"},
		"call seam.Serve with your agent":           {"go.mod": ""},
	} {
		p := initIn(t, "", lookupUsage, given)
		assert.False(t, p.EntryReady)
		assert.Regexp(t, `(?m)^(throw new Error|raise NotImplementedError|\tlog.Fatal)\("Fill in this entry: `+want, p.read(p.Entry))
		assert.Contains(t, p.output(), "fill in "+p.Entry+": "+want)
		assert.Equal(t, []string{"lookupOrder"}, p.Holds.NotHeld)
		assert.Contains(t, p.init("", lookupUsage).output(), "fill in "+p.Entry, "the second time")
	}
}

func TestInitSaysWhatElseTheEntryNeeds(t *testing.T) {
	for want, given := range map[string]files{
		"`npm install --save-dev tsx` in bot":             {"bot/package.json": "{}", "bot/a.ts": openAIAgent},
		"the option `deps`":                               {"app.py": "from pydantic_ai import Agent\nagent = Agent('m', deps_type=Deps)"},
		"keep app.py from starting its work":              {"app.py": pydanticAgent + "print(agent.run_sync('hi'))"},
		"it is set up in main.py":                         {"app.py": pydanticAgent, "main.py": "from app import agent\nAgent.instrument_all()"},
		"import your instrumentation in bench.py":         {"app.py": pydanticAgent},
		"write ./gone.py, the entry that otis-benchmark.": {benchmark.ManifestName: `{"manifestVersion": 1, "entry": {"module": "./gone.py"}}`},
	} {
		assert.Contains(t, initIn(t, "", lookupUsage, given).output(), want)
	}
	complete := initIn(t, "", lookupUsage, files{"package.json": `{"devDependencies": {"tsx": "4"}}`, "a.ts": openAIAgent + "registerInstrumentations({});"})
	assert.Len(t, complete.Next, 2, complete.Next)
	guarded := initIn(t, "", lookupUsage, files{"app.py": pydanticAgent + "if __name__ == '__main__':\n    agent.run_sync('hi')"})
	assert.NotContains(t, guarded.output(), "starting its work")
}
