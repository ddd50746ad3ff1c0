package adapters

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const shopConversation = `{"messages": [
	{"role": "user", "content": "Look them up."},
	{"role": "assistant", "tool_calls": [
		{"id": "1", "type": "function", "function": {"name": "get_object", "arguments": "{}"}},
		{"id": "2", "type": "function", "function": {"name": "get_array", "arguments": "{}"}}]},
	{"role": "tool", "tool_call_id": "1", "content": "{\"id\":\"A\",\"cents\":5}"},
	{"role": "tool", "tool_call_id": "2", "content": "[{\"id\":\"A\"}]"},
	{"role": "assistant", "content": "Done."}]}`

// Each client, in an older protocol and in the newest, reaches each server by its URL and through a bridge on stdio.
func TestEachSDKsClientGetsWhatEachServerOnHTTPSends(t *testing.T) {
	t.Parallel()
	const sessions = 2 * 2 * 2
	a := newApp(t, tryEveryTool, "mcp")
	for name, command := range map[string][]string{"PYTHON": {"python", "-B", "server.py", "http"}, "NODE": {"node", "server.mjs", "http"}} {
		url := a.Background(command...)
		a.Setenv(name+"_URL", url)
		a.Setenv(name+"_FOR_BRIDGE", url)
	}
	a.Write("conversation.json", shopConversation)
	a.Pin("conversation.json")
	results := func() string {
		defer a.Write("../results", "")
		return a.Read("../results")
	}

	for _, client := range []struct{ program, module, export string }{{"python", "clients.py", "run_turn"}, {"node", "clients.mjs", "runTurn"}} {
		a.Exec(0, client.program, client.module, "production")
		require.Len(t, a.DrainRealCalls(), 2*sessions)
		produced := results()
		assert.Equal(t, 2, strings.Count(produced, "2026-07-28"), "only Python's server speaks it")

		a.Write(benchmark.ManifestName, fmt.Sprintf(`{"manifestVersion": 1, "entry": {"module": %q, "export": %q},
			"mcpServers": [{"urlVariable": "PYTHON_URL"}, {"urlVariable": "NODE_URL"}], "tools": {"get_prose": {"kind": "live"}}}`, client.module, client.export))
		var replayed report
		a.Benchcol(0, "run", "--json").JSON(&replayed)
		assert.Equal(t, sessions, replayed.Tiers["live"])
		assert.Equal(t, slices.Repeat([]string{"get_prose"}, sessions), a.DrainRealCalls())
		assert.Equal(t, produced, results())
		assert.NotContains(t, a.Logs(), "benchcol mcp:")
	}
}
