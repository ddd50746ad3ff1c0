package scaffold

import (
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/cases/capture"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

func initWith(t *testing.T, settings Settings, given files) (*project, error) {
	p := (&project{t: t, root: t.TempDir()}).write(given)
	settings.Root, settings.Seams = p.root, os.DirFS(repotest.Path("replay/seam"))
	if settings.Usage == nil {
		settings.Usage = usageOf(asking("lookupOrder"), call("lookupOrder", `{}`, "1"))
	}
	var err error
	p.Result, err = Init(settings)
	return p, err
}

func asking(tools ...string) benchmark.Step {
	step := benchmark.Step{Kind: benchmark.StepModel, Response: &benchmark.Message{}}
	for _, tool := range tools {
		step.Response.Content = append(step.Response.Content, benchmark.Part{Type: benchmark.PartToolCall, ToolName: tool})
	}
	return step
}

var (
	express  = files{"package.json": `{"scripts": {"start": "node server.js"}}`, "server.js": `app.post("/v1/chat/completions", lookupOrder)`}
	captured = capture.Notes{Command: []string{"mvn", "spring-boot:run"}, Service: &capture.Service{
		Entry:   benchmark.HTTPEntry{URL: ownPort + "/talk", Format: benchmark.FormatTemplate, Body: jsontext.Value(`{"q":"${MESSAGE}"}`), Answer: "a"},
		LeftOut: []string{"the header Authorization"},
	}}
)

func TestAServiceGetsOnlyAManifest(t *testing.T) {
	for name, c := range map[string]struct {
		settings      Settings
		files         files
		entry, advice string
		harness       []string
	}{
		"Express": {
			Settings{}, express, `{"start": ["npm", "start"], "url": "@/v1/chat/completions", "format": "openai"}`, "variable PORT", []string{"*.js", "package.json"},
		},
		"a .env file that wins": {
			Settings{}, files{"package.json": express["package.json"], "server.js": "dotenv.config({ override: true })\n" + express["server.js"]},
			`{"start": ["npm", "start"], "url": "@/v1/chat/completions", "format": "openai"}`, "take override out where server.js", []string{"*.js", "package.json"},
		},
		"Next": {
			Settings{}, files{
				"package.json": `{"scripts": {"start": "next start"}}`, "lib/ai/tools.ts": "lookupOrder", "README.md": "",
				"app/(shop)/api/chat/route.ts": "export async function POST() { return result.toUIMessageStreamResponse() }",
			},
			`{"start": ["npm", "start"], "url": "@/api/chat", "format": "ai-sdk"}`, "build before each run", []string{"app/**", "lib/**", "package.json"},
		},
		"FastAPI, beside a web page": {
			Settings{}, files{
				"main.py": "app=FastAPI()\n@app.post('/chat')\ndef chat(): lookupOrder()", "requirements.txt": "", "texts/a.md": prompt,
				"web/package.json": "{}", "web/page.ts": `axios.post("/ask")`,
			},
			`{"start": ["python3", "-m", "uvicorn", "main:app", "--port", "${PORT}"], "url": "@/chat", "format": "template", "body": {"message": "${MESSAGE}"}}`,
			"correct entry.http.body", []string{"*.py", "requirements.txt", "texts/**"},
		},
		"Java, as captured": {
			Settings{Captured: captured}, files{
				"pom.xml": "", "src/main/java/shop/Tools.java": "lookupOrder", "src/main/resources/system.st": prompt, "target/generated/A.java": "lookupOrder",
			},
			`{"start": ["mvn", "spring-boot:run"], "url": "@/talk", "format": "template", "body": {"q": "${MESSAGE}"}, "answer": "a"}`,
			"the header Authorization", []string{"pom.xml", "src/**"},
		},
		"Java, by flags": {
			Settings{Service: ServiceFlags{Start: "MODE=test java Shop.java", URL: "/shop", Format: "openai"}}, files{"Shop.java": "", "prompt.txt": ""},
			`{"start": ["sh", "-c", "MODE=test java Shop.java"], "url": "@/shop", "format": "openai"}`, "benchcol pin", []string{"*.java", "prompt.txt"},
		},
		"one that is running": {
			Settings{Service: ServiceFlags{URL: "http://127.0.0.1:8000/ask", Body: `{"q": "${MESSAGE}"}`, Answer: "a"}}, express,
			`{"url": "http://127.0.0.1:8000/ask", "format": "template", "body": {"q": "${MESSAGE}"}, "answer": "a"}`, "benchcol pin", []string{"*.js", "package.json"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, err := initWith(t, c.settings, c.files)
			require.NoError(t, err)
			assert.Equal(t, []string{benchmark.ManifestName, ".gitignore"}, p.Written)
			assert.Equal(t, benchmark.SeamModel, p.manifest().Seam)
			assert.JSONEq(t, strings.Replace(c.entry, "@", ownPort, 1), inline(p.manifest().Entry.HTTP))
			assert.Equal(t, c.harness, p.manifest().Harness)
			assert.Equal(t, []string{"lookupOrder"}, p.Holds.Held)
			assert.Contains(t, p.output(), c.advice)
			assert.Empty(t, p.init("", lookupUsage).Written, "a second run writes no seam")
		})
	}
}

func TestWhatKeepsAServiceOnASeam(t *testing.T) {
	for name, more := range map[string]files{
		"an entry":    {"bench.mjs": "export function runTurn() {}"},
		"an import":   {"tools.js": `import { wrap } from "./benchcol-seam.mjs"`},
		"the package": {"package.json": `{"scripts": {"start": "node server.js"}, "dependencies": {"benchcol": "1"}}`},
		"the proxy":   {"mcp.json": `{"command": "benchcol", "args": ["mcp", "--"]}`},
		"the flag":    nil,
	} {
		given, settings := maps.Clone(express), Settings{Captured: captured}
		if maps.Copy(given, more); more == nil {
			settings.Language = "node"
		}
		p, err := initWith(t, settings, given)
		require.NoError(t, err)
		assert.NotEmpty(t, p.manifest().Entry.Module, name)
		assert.NotContains(t, p.output(), "model-seam", name)
	}
}

func TestTheModelSeamForAnAgentThatIsNoService(t *testing.T) {
	p := initIn(t, "", lookupUsage, files{"app.py": pydanticAgent})
	assert.True(t, strings.HasPrefix(p.output(), modelOffer))
	assert.Equal(t, "./bench.py", p.manifest().Entry.Module)

	p = initIn(t, ModelSeam, lookupUsage, files{"bench.mjs": "export function runTurn() {}"})
	assert.Equal(t, []string{benchmark.ManifestName, ".gitignore"}, p.Written)
	assert.Equal(t, []any{benchmark.SeamModel, "./bench.mjs"}, []any{p.manifest().Seam, p.manifest().Entry.Module})
}

func TestWhatAServiceLacksIsNamed(t *testing.T) {
	for want, settings := range map[string]Settings{
		"give --url":           {Language: ModelSeam},
		"give --start":         {Service: ServiceFlags{URL: "/chat"}},
		"--body is not JSON":   {Service: ServiceFlags{Body: "{"}},
		"entry.http.format":    {Service: ServiceFlags{Start: "a", URL: "/chat", Format: "soap"}},
		"are for --seam model": {Language: "go", Service: ServiceFlags{URL: "/chat"}},
	} {
		p, err := initWith(t, settings, files{"app.py": pydanticAgent})
		assert.ErrorContains(t, err, want)
		assert.NotContains(t, p.Written, benchmark.ManifestName)
	}
}

func TestWhatTheModelSeamPassesOnAndCannotHold(t *testing.T) {
	offers := asking("lookupOrder")
	offers.Tools = []benchmark.ToolDefinition{
		{Name: "transfer_to_billing", Description: "Handoff to the Billing agent to handle the request."},
		{Name: "transfer_to_human", Description: "Handoff to the people at the desk."},
		{Name: "final_result"}, {Name: "OrderAnswer"}, {Name: "Ticket"}, {Name: "SendReply"},
	}
	answers := asking("Ticket")
	answers.Tools = offers.Tools
	usage := NewUsage()
	usage.add(&benchmark.Recording{Steps: []benchmark.Step{call("logVisit", `{}`, "1"), offers, call("lookupOrder", `{}`, "1")}})
	usage.add(&benchmark.Recording{Steps: []benchmark.Step{answers}, Output: jsontext.Value(`{}`)})
	p, err := initWith(t, Settings{Usage: usage}, express)
	require.NoError(t, err)
	assert.Equal(t, map[string]benchmark.Tool{
		"logVisit": {Kind: benchmark.Write}, "lookupOrder": {Kind: benchmark.Read},
		"transfer_to_billing": {Kind: benchmark.HandOff}, "OrderAnswer": {Kind: benchmark.Live}, "Ticket": {Kind: benchmark.Live},
	}, p.manifest().Tools)
	assert.Equal(t, Holds{Held: []string{"SendReply", "lookupOrder", "transfer_to_human"}, NotHeld: []string{"logVisit"}, Live: []string{"OrderAnswer", "Ticket"}}, p.Holds)
	assert.Contains(t, p.output(), "without the model asking: logVisit\n")
	assert.Contains(t, p.output(), "live, handoff or agent: OrderAnswer, Ticket, transfer_to_billing\n")
}
