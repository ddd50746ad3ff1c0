package adapters

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const pythonImage = "data:image/png;base64,iVBORw0KGgo="

const pythonEarlierTurn = `{"role": "user", "content": [{"type": "text", "text": "history: what is this?"}, {"type": "image_url", "image_url": {"url": "` + pythonImage + `"}}]},
	{"role": "assistant", "content": "I will look.", "tool_calls": [
		{"id": "a", "type": "function", "function": {"name": "get_order", "arguments": "{\"order_id\":\"A\"}"}},
		{"id": "b", "type": "function", "function": {"name": "get_order", "arguments": "{\"order_id\":\"Z\"}"}}]},
	{"role": "tool", "tool_call_id": "a", "content": "packed"}, {"role": "tool", "tool_call_id": "b", "content": "Error: no such order"},
	{"role": "assistant", "content": "A teapot."},`

// pythonChat is a chat log whose last turn calls one tool. Earlier messages end with a comma.
func pythonChat(shape, tool, earlier string) string {
	return fmt.Sprintf(`{"messages": [%s {"role": "user", "content": "%s: T-7, please"},
		{"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": {"name": %q, "arguments": "{\"item_id\":\"T-7\"}"}}]},
		{"role": "tool", "tool_call_id": "c", "content": "reserved T-7"}, {"role": "assistant", "content": "Done: T-7."}]}`+"\n", earlier, shape, tool)
}

func useTheOnlyTool(r scripted.Request) scripted.Answer {
	switch {
	case strings.Contains(r.User(), "what is this"):
		return scripted.Say("A teapot.")
	case len(r.Results()) > 0:
		return scripted.Say("Done: T-7.")
	}
	return scripted.Use(cmp.Or(r.Tools...), scripted.Args{"item_id": "T-7"})
}

// runPythonShapes runs the agents of testdata/python-shapes. Each of held must get the
// recorded result, and each of refused must end with its error before any model call.
func runPythonShapes(t *testing.T, framework string, held []string, refused map[string]string, otherChats string) {
	a := newPythonApp(t, useTheOnlyTool, "python-shapes")
	a.vendor("python/benchcol_seam.py", "python/benchcol_"+framework+".py")
	a.Write(benchmark.ManifestName, `{"manifestVersion": 1, "entry": {"module": "./shapes_`+framework+`.py"},
		"tools": {"add": {"kind": "live"}, "wipe": {"kind": "never_fakeable"}}}`)
	held = append(held, "wrapped by hand", "a tool of its own class", "an MCP server")
	logs := otherChats + pythonChat("history", "reserve_item", pythonEarlierTurn) + pythonChat("live", "add", "") + pythonChat("never fakeable", "wipe", "")
	for _, shape := range slices.AppendSeq(slices.Clone(held), maps.Keys(refused)) {
		logs += pythonChat(shape, "reserve_item", "")
	}
	a.Write("chats.json", logs)
	a.Pin("chats.json")

	r := a.run(1)
	assert.Equal(t, map[string]int{"captured": len(held) + 1, "live": 1, "refused": 1}, r.Tiers, "each call is held once")
	assert.Equal(t, r.CaseRuns-len(refused), r.Passed, r.details())
	assert.Equal(t, 1, strings.Count(a.Logs(), "the live tool ran"))

	asked := map[string][]scripted.Request{}
	for _, request := range a.model.Drain() {
		shape, _, _ := strings.Cut(request.User(), ":")
		assert.Contains(t, request.System, "Serve "+shape+".", "the options reach the agent")
		asked[shape] = append(asked[shape], request)
	}
	for _, shape := range held {
		require.Len(t, asked[shape], 2, shape)
		assert.Contains(t, asked[shape][1].Results()[0].Text, "reserved T-7", shape)
	}
	for shape, message := range refused {
		assert.Contains(t, a.Logs(), message)
		assert.Empty(t, asked[shape], shape)
	}
	assert.Len(t, asked["never fakeable"], 1, "a refusal ends the turn")
	assert.Regexp(t, `(?m)^user history: what is this\? `+pythonImage+`\nassistant I will look.\ncall get_order\ncall get_order
tool get_order .*packed.*\ntool get_order .*no such order.*\nassistant A teapot.\nuser history: T-7, please$`, strings.Join(transcripts(asked["history"]), "\n"))
}

func TestPythonShapesOfOpenAIAgents(t *testing.T) {
	t.Parallel()
	runPythonShapes(t, "openai_agents", nil, map[string]string{
		"a shell after a hand-off":  "the LocalShellTool of Admin cannot be held",
		"hosted MCP in a sub-agent": "the HostedMCPTool of Stock cannot be held",
		"a stored session":          "leave out the option conversation_id",
	}, "")
}

func TestPythonShapesOfPydanticAI(t *testing.T) {
	t.Parallel()
	runPythonShapes(t, "pydantic_ai", []string{"a prefix", "an external tool"}, map[string]string{"hosted MCP": "the MCPServerTool stock cannot be held"},
		`{"messages": [{"role": "user", "content": "an output function: T-7, please"}, {"role": "assistant", "content": "{\"item_id\":\"T-7\"}"}]}`+"\n")
}

func TestPythonShapesOfADK(t *testing.T) {
	t.Parallel()
	runPythonShapes(t, "adk", []string{"a runner"}, map[string]string{
		"code after a transfer": "the UnsafeLocalCodeExecutor of admin cannot be held",
		"a stored session":      "session_service is not an option",
	}, "")
}
