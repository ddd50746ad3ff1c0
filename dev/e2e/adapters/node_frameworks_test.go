package adapters

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
)

// nodeFramework is the shop of testdata/node-NAME.
type nodeFramework struct {
	name string
	// approval is the setting that makes cancel_order wait, and subAgentTools the warehouse's tools.
	approval, subAgentTools, noTools string
}

var (
	nodeAISDK        = nodeFramework{"ai-sdk", "needsApproval: true", "tools: { reserve_item }", "tools: {}"}
	nodeOpenAIAgents = nodeFramework{"openai-agents", "needsApproval: true", "tools: [reserve]", "tools: []"}
	nodeMastra       = nodeFramework{"mastra", "requireApproval: true", "tools: { reserve_item }", "tools: {}"}
)

const nodeShopTurns = 5

func (f nodeFramework) newApp(t *testing.T) *app {
	t.Helper()
	a := newApp(t, nodeShop{}.answer, "node-shop", "node-"+f.name)
	a.Setenv("MASTRA_TELEMETRY_DISABLED", "1")
	a.Setenv("MASTRA_OFFLINE", "1")
	return a
}

// gate goes from traces to green, and catches the regressions that every framework can have.
func (f nodeFramework) gate(t *testing.T) *app {
	a := f.newApp(t)
	realCalls := a.produce("node", "--import", "tsx", "src/main.ts")
	require.ElementsMatch(t, []string{"lookup A-1001", "lookup Z-9999", "cancel A-1001", "reserve T-7", "reserve T-8"}, realCalls)
	assert.Contains(t, a.adopt().Stdout, "All tools that the recordings show are held")
	assert.Zero(t, a.goGreen(nodeShopTurns).Tiers["miss"])
	assert.Contains(t, resultsOf(a.model.Drain(), "cancel_order"), "It has left the warehouse.", "the model is told why it was denied")
	a.Exec(0, "tsc")
	a.Exec(0, "tsc", "--module", "preserve", "--moduleResolution", "bundler")

	// Each change is to conversations of its own, so one run shows them all.
	a.model.Follow(nodeShop{cancels: "C-3003", delegation: "A customer would like us to put aside item "}.answer)
	changed := a.run(1)
	assert.Equal(t, nodeShopTurns-2, changed.Passed, "both cancellations fail, and the reworded delegations pass")
	assert.Contains(t, changed.details(), "cancel_order with different arguments")
	a.model.Follow(nodeShop{}.answer)

	agents := a.Read("src/agents.ts")
	a.Edit("src/agents.ts", f.approval+",", "")
	regressed := a.runEdited(1, "src/agents.ts", f.subAgentTools, f.noTools)
	a.Write("src/agents.ts", agents)
	assert.Equal(t, 1, regressed.Passed)
	assert.Contains(t, regressed.details(), "approval")
	assert.Contains(t, regressed.details(), "reserve_item")
	return a
}

// resultsOf joins all that the model was told of a tool's calls.
func resultsOf(requests []scripted.Request, tool string) (told string) {
	for _, request := range requests {
		text, _ := request.Result(tool)
		told += text
	}
	return told
}

func TestNodeAISDK(t *testing.T) {
	t.Parallel()
	nodeAISDK.gate(t)
}

func TestNodeOpenAIAgents(t *testing.T) {
	t.Parallel()
	a := nodeOpenAIAgents.gate(t)
	a.model.Follow(nodeShop{misroutes: true}.answer)
	misrouted := a.run(1)
	assert.Equal(t, 3, misrouted.Passed, "the second turn begins at the order desk, and the teapots belong with sales")
	assert.Contains(t, misrouted.details(), "Order desk")

	a.model.Follow(nodeShop{}.answer)
	a.Edit("src/agents.ts", `name: "Order desk"`, `name: "Parcels"`)
	a.Edit("src/agents.ts", "[orders, ", `[handoff(orders, { toolNameOverride: "transfer_to_Order_desk" }), `)
	assert.Equal(t, "You help with orders.", a.acceptRenamedAgent(nodeShopTurns, "Parcels", "Please cancel the first one."))
}

func TestNodeMastra(t *testing.T) {
	t.Parallel()
	nodeMastra.gate(t)
}
