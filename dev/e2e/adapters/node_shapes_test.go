package adapters

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
)

const nodeImage = "data:image/png;base64,iVBORw0KGgo="

// nodeReservation is a chat log whose one case reserves an item. Earlier messages end with a comma.
func nodeReservation(shape, earlier string) string {
	ask, _ := json.Marshal(shape + ": reserve T-7")
	return fmt.Sprintf(`{"messages": [%s {"role": "user", "content": %s},
		{"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": {"name": "reserve_item", "arguments": "{\"itemId\":\"T-7\"}"}}]},
		{"role": "tool", "tool_call_id": "c", "content": "reserved T-7"},
		{"role": "assistant", "content": "Here is what I found: reserved T-7"}]}`, earlier, ask)
}

const nodeEarlierTurn = `{"role": "user", "content": [{"type": "text", "text": "history: what is this?"}, {"type": "image_url", "image_url": {"url": "` + nodeImage + `"}}]},
	{"role": "assistant", "content": "I will look.", "tool_calls": [
		{"id": "a", "type": "function", "function": {"name": "lookup_order", "arguments": "{\"orderId\":\"A\"}"}},
		{"id": "b", "type": "function", "function": {"name": "lookup_order", "arguments": "{\"orderId\":\"Z\"}"}}]},
	{"role": "tool", "tool_call_id": "a", "content": "packed"}, {"role": "tool", "tool_call_id": "b", "content": "Error: no such order"},
	{"role": "assistant", "content": "A teapot."},`

// runNodeShapes runs the agents of testdata/node-shapes under plain Node. Each
// of held must get the recorded result, and each of refused must fail, and log why.
func runNodeShapes(t *testing.T, f nodeFramework, held []string, refused map[string]string) (requests []scripted.Request) {
	a := f.newApp(t)
	a.Copy("dev/e2e/adapters/testdata/node-shapes")
	a.vendor("node/benchcol-seam.mjs", "node/benchcol-"+f.name+".mjs")
	a.Write("agent.mjs", a.Read(f.name+".mjs"))
	logs := nodeReservation("history", nodeEarlierTurn)
	for _, shape := range slices.AppendSeq(slices.Clone(held), maps.Keys(refused)) {
		logs += "\n" + nodeReservation(shape, "")
	}
	a.Write("chats.json", logs)
	a.Pin("chats.json")

	r := a.run(1)
	assert.Equal(t, len(held)+1, r.Tiers["captured"])
	assert.Equal(t, len(held)+1, r.Passed, "all but the refused, and the first turn of the history: %s", r.details())
	for _, message := range refused {
		assert.Contains(t, a.Logs(), message)
	}
	requests = a.model.Drain()
	index := slices.IndexFunc(requests, func(r scripted.Request) bool { return r.User() == "history: reserve T-7" })
	require.GreaterOrEqual(t, index, 0)
	assert.Contains(t, string(requests[index].Body), `"user":"case 0"`, "the options reach the model")
	var seen []string
	for _, m := range requests[index].Messages {
		seen = append(seen, strings.Join(strings.Fields(fmt.Sprint(m.Role, " ", m.Name, " ", m.Text, " ", strings.Join(m.Images, " "))), " "))
	}
	assert.Equal(t, []string{
		"user history: what is this? " + nodeImage, "assistant I will look.", "call lookup_order", "call lookup_order",
		"tool lookup_order packed", "tool lookup_order Error: no such order", "assistant A teapot.", "user history: reserve T-7",
	}, seen)
	for _, request := range requests {
		assert.NotContains(t, request.Tools, "mcp")
	}
	return requests
}

func TestNodeShapesOfTheAISDK(t *testing.T) {
	t.Parallel()
	runNodeShapes(t, nodeAISDK,
		[]string{"telemetry off", "tools from prepareCall", "its own stream", "wrapped by hand", "a streaming sub-agent"},
		map[string]string{
			"a sub-agent without telemetry":           "isEnabled or recordInputs off",
			"a sub-agent without inputs":              "isEnabled or recordInputs off",
			"MCP in the provider's options":           "mcpServers cannot be held",
			"a streaming sub-agent without telemetry": "isEnabled or recordInputs off",
			"a frozen tool":                           "reserve_item cannot be held: it is frozen",
			"the provider's MCP":                      "stock cannot be held: the provider would call",
		})
}

func TestNodeShapesOfOpenAIAgents(t *testing.T) {
	t.Parallel()
	requests := runNodeShapes(t, nodeOpenAIAgents, []string{"an MCP server", "a connected MCP server", "a run inside a tool"}, map[string]string{
		"a guardrail":                       "the turn has no answer: Input guardrail triggered",
		"a shell after a hand-off":          "the tools of Admin cannot be held: shell acts on this machine",
		"the provider's MCP in a sub-agent": "the tools of Warehouse cannot be held: the provider would call the MCP server stock",
	})
	for _, request := range requests {
		assert.NotContains(t, request.User(), "a shell", "it is refused before any model call")
	}
}

func TestNodeShapesOfMastra(t *testing.T) {
	t.Parallel()
	runNodeShapes(t, nodeMastra, []string{"a toolset", "tools from a processor", "tools from prepareStep", "an agent inside a tool"},
		map[string]string{"the provider's MCP": "stock cannot be held: the provider would call"})
}
