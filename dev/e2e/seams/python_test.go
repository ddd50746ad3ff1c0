package seams

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
)

func TestPythonSeamConforms(t *testing.T) {
	named := func(export string) string { return fmt.Sprintf(`{"module": "./agent.py", "export": %q}`, export) }
	for _, entry := range []string{"run_turn", "run_turn_async"} {
		t.Run(entry, func(t *testing.T) {
			conform(t, functions{named(entry), named("read_end_state"), named("reset_memory")}, func(t *testing.T) *projecttest.Project {
				p := projecttest.New(t).WithToolchains().Copy("dev/e2e/seams/testdata/conformance/python")
				p.Benchcol(0, "init", "--seam", "python")
				return p
			})
		})
	}
}

const (
	defineLookup = `import os, benchcol_seam
@benchcol_seam.tool
def lookupOrder(id, verbose=False): os._exit(3)
`
	pythonAgent = defineLookup + "def run_turn(input, context): return lookupOrder('A')\n"
	pythonEntry = `{"module": "./agent.py"}`
)

func TestPythonHostLoads(t *testing.T) {
	for name, c := range map[string]struct {
		entry string
		files map[string]string
	}{
		"a package under src": {`{"module": "src/bot/bench.py"}`, map[string]string{
			"src/bot/__init__.py": "", "src/bot/core.py": pythonAgent, "src/bot/bench.py": "import bot.core\nfrom .core import run_turn",
		}},
		"a dotted name, with no __init__.py": {`{"module": "bot.bench"}`, map[string]string{
			"bot/core.py": pythonAgent, "bot/bench.py": "from .core import run_turn",
		}},
		"a script that imports its neighbour": {`{"module": "my agent/run.v2.py"}`, map[string]string{
			"my agent/core.py": pythonAgent, "my agent/run.v2.py": "from core import run_turn",
		}},
		"a name that the standard library has": {`{"module": "select.py"}`, map[string]string{"select.py": pythonAgent}},
		"a generator, whose tools run as it is read": {pythonEntry, map[string]string{
			"agent.py": defineLookup + "async def run_turn(input): yield lookupOrder('A')['id']",
		}},
		"a method with an injected argument and a typed result": {pythonEntry, map[string]string{"agent.py": `
from __future__ import annotations
import datetime, pydantic, benchcol_seam
class Order(pydantic.BaseModel):
    at: datetime.datetime
class Shop:
    @benchcol_seam.tool(name="lookupOrder", ignore=["db"])
    def find(self, db: object, id: str) -> Order: raise SystemExit
def run_turn(input, context): return f"in {Shop().find(object(), 'A').at.year}"
`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := hosted(t, "python", c.entry, c.files)
			assert.Equal(t, 1, run(p, 0).Tiers["captured"])
			assert.NoDirExists(t, filepath.Join(p.Root, "__pycache__"))
		})
	}
}

func TestPythonHostUsesTheProjectsVirtualEnvironment(t *testing.T) {
	t.Parallel()
	p := hosted(t, "python", pythonEntry, map[string]string{"agent.py": "from only_here import run_turn"})
	assertOneError(t, p, "No module named 'only_here'")

	p.Exec(0, "python", "-m", "venv", "--without-pip", ".venv")
	packages := p.Exec(0, ".venv/bin/python", "-c", "import os, site; print(os.path.relpath(site.getsitepackages()[0]))")
	p.Write(strings.TrimSpace(packages.Stdout)+"/only_here.py", pythonAgent)
	assert.Equal(t, 1, run(p, 0).Passed)
}

func TestPythonHostNamesAMissingFunction(t *testing.T) {
	t.Parallel()
	p := hosted(t, "python", pythonEntry, map[string]string{"agent.py": "def answer(): pass"})
	assertOneError(t, p, `./agent.py has no function "run_turn" (it has answer)`)
}

func TestPythonHostKeepsSpansFromTheApplicationsBackend(t *testing.T) {
	for name, tracer := range map[string]string{
		"registered": "trace.set_tracer_provider(TracerProvider()); trace.get_tracer_provider().add_span_processor(own); tracer = trace.get_tracer('app')",
		"private":    "provider = TracerProvider(); provider.add_span_processor(own); tracer = provider.get_tracer('app')",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := hosted(t, "python", pythonEntry, map[string]string{"agent.py": defineLookup + `
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
own = SimpleSpanProcessor(OTLPSpanExporter(os.environ["BACKEND"]))
` + tracer + `
def run_turn():
    tracer.start_span("chat", attributes={"gen_ai.operation.name": "chat", "gen_ai.system_instructions": "Be brief."}).end()
    return lookupOrder("A")
if __name__ == "__main__": run_turn()
`})
			assertSpansAreTakenOver(t, p, "python", "agent.py")
		})
	}
}

func TestPythonHostWordsTheContentSwitchForTheInstalledLibrary(t *testing.T) {
	for _, c := range []struct{ version, optIn, want string }{
		{"1.3b0", "", "SPAN_ONLY"}, {"0.2b0", "", "true"}, {"0.2b0", "gen_ai_latest_experimental", "SPAN_ONLY"},
	} {
		t.Run(c.version+c.optIn, func(t *testing.T) {
			t.Parallel()
			p := hosted(t, "python", pythonEntry, map[string]string{
				"agent.py": pythonAgent + fmt.Sprintf("assert os.environ['OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT'] == %q", c.want),
				"site/opentelemetry_util_genai-" + c.version + ".dist-info/METADATA": "Name: opentelemetry-util-genai\nVersion: " + c.version,
			})
			p.Setenv("PYTHONPATH", filepath.Join(p.Root, "site"))
			p.Setenv("OTEL_SEMCONV_STABILITY_OPT_IN", c.optIn)
			assert.Equal(t, 1, run(p, 0).Passed)
		})
	}
}

func TestConvertersSuitTheRealClients(t *testing.T) {
	t.Parallel()
	p := projecttest.New(t).WithToolchains().Copy("dev/e2e/seams/testdata/converters")
	p.Benchcol(0, "init", "--seam", "python")
	p.Benchcol(0, "init", "--seam", "node")
	assert.Contains(t, p.Exec(0, "python", "-m", "unittest").Stderr, "Ran 4 tests")
}

func TestAnUnwrappedToolWithNoSpanIsNamed(t *testing.T) {
	t.Parallel()
	p := newPythonLoop(t)
	pinProduction(t, p, func() { p.Exec(0, "python", "-B", "main.py", "Where is A-1002?") })
	assert.Contains(t, p.Benchcol(2, "run").Stderr, noSeam, "importing the seam declares nothing")

	p.Edit("tools.py", "def refund_order", "import benchcol_seam\n@benchcol_seam.tool\ndef refund_order")
	assert.Contains(t, p.Benchcol(0, "run").Stdout, "the model asked for lookup_order, and no call reached the seam")
}

// newPythonLoop is the agent of the page on traces with an entry, and with no tool wrapped.
func newPythonLoop(t *testing.T) *projecttest.Project {
	p := projecttest.New(t).WithToolchains().WithModel().Copy("dev/e2e/seams/testdata/walk/python")
	p.Write("agent.py", "import benchcol_seam, chat\ndef run_turn(input): return chat.reply(benchcol_seam.to_openai(input['messages']))")
	p.Benchcol(0, "init")
	return p
}

func TestLangGraphAdapter(t *testing.T) {
	t.Parallel()
	p := hosted(t, "python", pythonEntry, nil).Copy("dev/e2e/seams/testdata/langgraph")
	for _, mode := range []string{"invoke", "ainvoke"} {
		p.Setenv("MODE", mode)
		assert.Equal(t, map[string]int{"captured": 1, "miss": 1, "live": 1}, run(p, 0).Tiers, mode)
	}
}
