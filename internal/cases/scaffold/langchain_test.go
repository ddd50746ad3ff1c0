package scaffold

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	pythonGraph = "from langgraph.graph import StateGraph\nbuilder = StateGraph(State)\n"
	nodeGraph   = "import { StateGraph } from \"@langchain/langgraph\";\nconst builder = new StateGraph(State);\n"
)

func TestInitSuggestsRecordingTheStateThatAGraphKeeps(t *testing.T) {
	withState := usageOf(benchmark.Step{Kind: benchmark.StepValue, Name: "langgraph.state"})
	for name, c := range map[string]struct {
		files files
		usage *Usage
		want  string
	}{
		"checkpointer": {files{"a.py": pythonGraph + "graph = builder.compile(checkpointer=saver)"}, lookupUsage, "recorded_state()"},
		"store":        {files{"a.py": pythonGraph + "graph = builder.compile(checkpointer=None, store=Store())"}, lookupUsage, "recorded_state()"},
		"shorthand":    {files{"a.ts": nodeGraph + "export const graph = builder.compile({ checkpointer });"}, lookupUsage, "recordedState()"},
		"neither":      {files{"a.py": pythonGraph + "docs = Docs(store=vectors)\ngraph = builder.compile(checkpointer=None)"}, lookupUsage, ""},
		"wrapped":      {files{"a.py": pythonGraph + "graph = builder.compile(checkpointer=recorded_state(saver))"}, lookupUsage, ""},
		"recorded":     {files{"a.py": pythonGraph + "graph = builder.compile(checkpointer=saver)"}, withState, ""},
	} {
		t.Run(name, func(t *testing.T) {
			output := initIn(t, "", c.usage, c.files).output()
			assert.Equal(t, c.want != "", strings.Contains(output, "the recordings hold no state"), output)
			assert.Contains(t, output, c.want)
		})
	}
}

func TestASchemaIsNoToolToWrap(t *testing.T) {
	const (
		class = "class Grade(BaseModel):\n    score: str\n"
		graph = "graph = builder.compile()"
	)
	for name, c := range map[string]struct {
		files    files
		isListed bool
	}{
		"class":             {files{"a.py": pythonGraph + class + graph}, false},
		"structured output": {files{"a.ts": nodeGraph + "const grader = model.withStructuredOutput(schema, { name: 'Grade' });\nexport const " + graph}, false},
		"a tool's schema":   {files{"a.py": pythonGraph + class + "@tool('Grade', args_schema=Grade)\ndef grade(): ...\n" + graph}, true},
		"a tool's class":    {files{"a.py": pythonGraph + "class Grade(BaseTool): ...\n" + graph}, true},
		"a loop's own":      {files{"a.py": class + "def run_turn(input): return loop(Grade)"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			for _, usage := range []*Usage{usageOf(offer("Grade", `{}`)), usageOf(call("Grade", `{}`, `1`))} {
				output := initIn(t, "", usage, c.files).output()
				assert.Equal(t, c.isListed, strings.Contains(output, "Grade"), output)
			}
		})
	}
}
