package adapters

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// assertEachCaseHasItsOwnContext expects a first agent that takes a note out of its context.
func (a *app) assertEachCaseHasItsOwnContext(t *testing.T) {
	a.Benchcol(0, "pin")
	a.model.Drain()
	a.Benchcol(0, "run", "--concurrency", "1")
	var noted int
	for _, request := range a.model.Drain() {
		if strings.HasSuffix(request.System, " Be brief.") {
			noted++
		}
	}
	assert.Greater(t, noted, 1)
}

func TestPythonCasesShareNoContext(t *testing.T) {
	t.Parallel()
	a := newPythonApp(t, pythonShop{}.answer, "python-openai_agents")
	a.produce("python3", "-B", "main.py")
	a.adopt()
	a.Edit("app.py", `"You greet customers."`, `lambda run, _: "You greet customers." + run.context.pop("note", "")`)
	a.Edit("bench.py", "entry(triage", `entry(triage, {"context": {"note": " Be brief."}}`)
	a.assertEachCaseHasItsOwnContext(t)
}

func TestNodeCasesShareNoContext(t *testing.T) {
	t.Parallel()
	a := nodeOpenAIAgents.newApp(t)
	a.produce("node", "--import", "tsx", "src/main.ts")
	a.adopt()
	a.Edit("src/agents.ts", `"You route."`, `({ context }) => { const { note = "" } = context; delete context.note; return "You route." + note; }`)
	a.Edit("bench.ts", "entry(triage", `entry(triage, { context: { note: " Be brief." } }`)
	a.assertEachCaseHasItsOwnContext(t)
}
