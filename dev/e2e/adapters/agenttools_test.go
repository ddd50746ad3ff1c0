package adapters

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// init drafts a write for an agent tool that has no tools and a name such as write_reply.
func TestAFrameworksOwnAgentToolOwesNoWrite(t *testing.T) {
	t.Parallel()
	check := func(t *testing.T, a *app) {
		a.adopt()
		a.Write(benchmark.ManifestName, strings.ReplaceAll(a.Read(benchmark.ManifestName), `"kind": "agent"`, `"kind": "write"`))
		assert.Regexp(t, `(?i)warehouse": \{"kind": "write"`, a.Read(benchmark.ManifestName))
		a.Benchcol(0, "pin")
		assert.Empty(t, a.run(0).details())
	}
	for _, f := range []nodeFramework{nodeOpenAIAgents, nodeMastra} {
		t.Run("node-"+f.name, func(t *testing.T) {
			t.Parallel()
			a := f.newApp(t)
			a.Edit("src/agents.ts", f.subAgentTools, f.noTools)
			a.produce("node", "--import", "tsx", "src/main.ts")
			check(t, a)
		})
	}
	for _, name := range []string{"python-openai_agents", "python-adk"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newPythonApp(t, pythonShop{}.answer, name)
			a.Edit("app.py", "tools=[reserve_item]", "tools=[]")
			a.produce("python3", "-B", "main.py")
			check(t, a)
		})
	}
}
