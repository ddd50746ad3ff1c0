package scaffold

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

func TestAToolIsCalledHeldOnlyWhereTheSourceShowsIt(t *testing.T) {
	const (
		seam    = `import { wrap, tracedTool } from "./benchcol-seam"; const find = tool({}), pay = tool({});` + "\n"
		run     = "\nexport const runTurn = () => generateText({ tools });"
		python  = "import benchcol_seam\nfrom langchain.tools import tool\n"
		both    = "@tool\ndef find(): ...\n@tool('pay')\ndef pay_now(): ...\nTOOLS = [find] + [pay_now]\n"
		turn    = "\ndef run_turn(input): return graph.invoke(input)"
		graph   = "from benchcol_langgraph import entry\nrun_turn = entry(graph)\n"
		server  = `const server = new McpServer({}); server.tool("find"); server.tool("pay");`
		proxied = `const tools = connect({ command: "benchcol", args: ["mcp", "--", "node", "server.js"] });`
	)
	usage := usageOf(call("find", `{}`, ""), offer("pay", `{}`))
	for name, c := range map[string]struct {
		files     files
		find, pay certainty
	}{
		"nothing":           {files{"a.ts": seam + "const tools = { find, pay }; // wrap({ find, pay })" + run}, notHeld, notHeld},
		"wrap":              {files{"a.ts": seam + "const tools = wrap({ find, 'pay': pay });" + run}, held, held},
		"wrap of some":      {files{"a.ts": seam + "const tools = { ...wrap({ find }), pay };" + run}, held, notHeld},
		"wrap of a name":    {files{"a.ts": seam + "const more = { pay };\nconst raw = { find, ...more } as const;\nconst tools = wrap(raw);\ntype T = typeof raw;" + run}, held, held},
		"wrap of a module":  {files{"t.ts": "export const find = 1, pay = 2", "a.ts": `import { wrap } from "benchcol"; import * as all from "./t"; const tools = wrap({ ...all });` + run}, held, held},
		"wrap passed on":    {files{"s.ts": `export { wrap } from "./benchcol-seam"`, "a.ts": `import { wrap as w } from "./s"; const tools = w({ find });` + run}, held, notHeld},
		"wrap of a call":    {files{"a.ts": seam + "const tools = wrap({ find, ...(await client.tools()) });" + run}, held, unsure},
		"wrap dropped":      {files{"a.ts": seam + "const tools = { find, pay };\nwrap(tools);" + run}, notHeld, notHeld},
		"wrap unused":       {files{"a.ts": seam + "const tools = { find, pay };\nexport const held = wrap(tools);" + run}, unsure, unsure},
		"wrap overridden":   {files{"a.ts": seam + "const tools = { ...wrap({ find, pay }), pay };" + run}, held, unsure},
		"wrap not imported": {files{"old.ts": seam + "export const tools = wrap({ find, pay });", "a.ts": run}, notHeld, notHeld},
		"another's wrap":    {files{"a.ts": `import { wrap } from "lodash"; const tools = wrap({ find, pay });` + run}, notHeld, notHeld},
		"tracedTool":        {files{"a.ts": seam + "const tools = [tracedTool('find', find), pay];" + run}, held, notHeld},
		"tracedTool's twin": {files{"a.ts": seam + "const f = tracedTool('find', find), one = tool({ name: 'find', execute: f }), p = tracedTool('pay', pay);\n" +
			"const two = tool({ name: 'pay', execute: charge });\nconst tools = [one, two, p];" + run}, held, unsure},
		"tracedTool in loop": {files{"a.ts": seam + "const tools = all.map((t) => tracedTool(t.name, t.run));" + run}, unsure, unsure},

		"decorator":       {files{"a.py": python + "@tool\n@benchcol_seam.tool\ndef find(): ...\n@tool\ndef pay(): ...\ngraph = make(find, pay)" + turn}, held, notHeld},
		"named decorator": {files{"a.py": "from benchcol_seam import tool\nclass Shop:\n    @tool(name='pay')\n    async def find(self): ...\ngraph = Shop()" + turn}, notHeld, held},
		"decorator above": {files{"a.py": python + "@benchcol_seam.tool\n@graph.tool_plain\ndef find(): ...\ngraph = make(find)" + turn}, notHeld, notHeld},
		"a bare twin":     {files{"b.py": "def find(): ...", "a.py": python + "import b\n@benchcol_seam.tool\ndef find(): ...\ngraph = make(find, b.find)" + turn}, unsure, notHeld},
		"tool_node":       {files{"a.py": python + both + "graph = make(model.bind_tools(TOOLS), benchcol_seam.tool_node(TOOLS))" + turn}, held, held},
		"and a ToolNode":  {files{"a.py": python + both + "graph = make(ToolNode([pay_now]), benchcol_seam.tool_node(TOOLS))" + turn}, held, unsure},

		"adapter":               {files{"a.py": python + both + "graph = make(TOOLS)\n" + graph}, held, held},
		"adapter by hand":       {files{"a.py": python + both + "import benchcol_langgraph as b\nb.hold_tools()\ngraph = make(TOOLS)" + turn}, held, held},
		"adapter not the entry": {files{"a.py": python + both + "from benchcol_langgraph import entry\ngraph = make(TOOLS)\nother = entry(graph)" + turn}, notHeld, notHeld},
		"a node's own loop":     {files{"a.py": python + "@tool\ndef find(): ...\ndef pay(): ...\ngraph = make(find, pay)\n" + graph}, held, unsure},
		"another framework's": {files{
			"b.py": "from pydantic_ai import Agent\ninner = Agent()\n@inner.tool\ndef pay(): ...",
			"a.py": python + "from b import inner\n@tool\ndef find(): inner.run()\ngraph = create_agent([find])\n" + graph,
		}, held, unsure},

		"seam.Tool":      {files{"main.go": "seam.Serve(w)\nvar f = seam.Tool(\"find\", find)\n// seam.Tool(\"pay\", pay)\nseam.Tool(\"pay\", pay)\n"}, held, notHeld},
		"seam.Tool(any)": {files{"main.go": "seam.Serve(w)\nfn = seam.Tool(name, fn)"}, unsure, unsure},

		"benchcol mcp":      {files{"a.js": proxied + run, "server.js": server}, held, held},
		"another's server":  {files{"a.js": proxied + run}, unsure, unsure},
		"started twice":     {files{"a.js": proxied + `connect({ command: "node", args: ["server.js"] });` + run, "server.js": server}, unsure, unsure},
		"proxy commented":   {files{"a.js": "// " + proxied + run, "server.js": server, "README.md": "benchcol mcp -- node server.js"}, notHeld, notHeld},
		"proxy not started": {files{"old.js": proxied, "a.js": `connect({ command: "node", args: ["server.js"] });` + run, "server.js": server}, unsure, unsure},
	} {
		t.Run(name, func(t *testing.T) {
			want := map[certainty][]string{}
			want[c.find] = append(want[c.find], "find")
			want[c.pay] = append(want[c.pay], "pay")
			p := initIn(t, "", usage, c.files)
			assert.Equal(t, Holds{Held: want[held], NotHeld: want[notHeld], Unsure: want[unsure]}, p.Holds)
			first := p.Holds
			assert.Equal(t, first, p.init("", usage).Holds, "with the manifest kept")
		})
	}
}

func TestInitSaysWhatWouldRunUntilAllAreHeld(t *testing.T) {
	agent := func(tools string) files {
		return files{"a.mjs": `import { wrap } from "./benchcol-seam.mjs"; export const runTurn = () => run(` + tools + `);`}
	}
	usage := usageOf(call("find", `{}`, ""), offer("pay", `{}`), offer("web_search", ""), offer("final_result", `{"properties":{}}`), handOff("transfer_to_b", "B"))
	p := initIn(t, "", usage, agent("{ find, pay }"))
	assert.Contains(t, p.output(), "Not held yet, so they WOULD RUN FOR REAL in `benchcol run`: find, pay\n")

	p.write(agent("wrap({ find, pay })")).init("", usage)
	assert.Contains(t, p.output(), "All tools that the recordings show are held: find, pay\n")
	assert.NotContains(t, p.output(), "REAL")

	p.write(agent("wrap({ locate, pay })")).write(files{benchmark.ManifestName: `{"manifestVersion": 1, "entry": {"module": "./a.mjs", "export": "runTurn"},
		"tools": {"locate": {"renamedFrom": "find"}, "pay": {"kind": "live"}}}`}).init("", usage)
	assert.Equal(t, Holds{Held: []string{"locate"}, Live: []string{"pay"}}, p.Holds)
	assert.NotContains(t, p.output(), "All tools")
}

func TestASubAgentsToolsAreHeldWithIt(t *testing.T) {
	usage := usageOf(delegation("desk", `"Done."`, "Done.", call("cancel", `{}`, `1`)))
	const head = `import { wrap } from "./benchcol-seam"; import { entry } from "./benchcol-ai-sdk"; export const runTurn = `
	assert.Equal(t, Holds{Held: []string{"cancel", "desk"}}, initIn(t, "", usage, files{"a.ts": head + "() => run(wrap({ desk }))"}).Holds)
	assert.Equal(t, Holds{Held: []string{"cancel"}, SubAgents: []string{"desk"}}, initIn(t, "", usage, files{"a.ts": head + "() => run(wrap({ cancel }))"}).Holds)
	assert.Equal(t, Holds{NotHeld: []string{"cancel", "desk"}}, initIn(t, "", usage, files{"a.ts": head + "() => run()"}).Holds)
	assert.Equal(t, Holds{Held: []string{"cancel"}, SubAgents: []string{"desk"}}, initIn(t, "", usage, files{"a.ts": head + "entry(agent)"}).Holds)
	ownLoop := "entry(agent(desk));\nfunction cancel() {}\nfunction desk() { client.chat.completions.create({ tools }); cancel() }"
	assert.Equal(t, Holds{Unsure: []string{"cancel", "desk"}}, initIn(t, "", usage, files{"a.ts": head + ownLoop}).Holds)
}

func TestARetrieverIsHeldByItsWrappingOrByLangGraphsAdapter(t *testing.T) {
	retrieved := call("Docs", `{"query":"q"}`, `[]`)
	retrieved.Retriever = true
	for text, want := range map[string]Holds{
		"run_turn = lambda input: Docs()":                                {NotHeld: []string{"Docs"}},
		"run_turn = lambda input: b.wrap_retriever(Docs())":              {Held: []string{"Docs"}},
		"run_turn = lambda input: b.wrap_retriever(make())":              {Unsure: []string{"Docs"}},
		"run_turn = lambda input: b.wrap_retriever(make(), name='Docs')": {Held: []string{"Docs"}},
		"run_turn = b.entry(Docs())":                                     {Held: []string{"Docs"}},
	} {
		p := initIn(t, "", usageOf(retrieved), files{"a.py": "import benchcol_langgraph as b\nclass Docs(BaseRetriever): ...\n" + text})
		assert.Equal(t, want, p.Holds, text)
	}
}
