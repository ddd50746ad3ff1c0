package adapters

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
)

const pythonShopTurns = 7

// pythonFramework is the shop of testdata/python-NAME.
type pythonFramework struct {
	name string
	// approval is the setting that makes update_address wait, and asking the code that makes cancel_order wait.
	approval, asking string
	// search lets the provider search.
	search   string
	handsOff bool
}

// gate goes from traces to green with the entry that init drafts, and then catches regressions.
func (f pythonFramework) gate(t *testing.T) {
	a := newPythonApp(t, pythonShop{}.answer, "python-"+f.name)
	var production []scripted.Request
	a.model.Follow(func(r scripted.Request) scripted.Answer {
		production = append(production, r)
		return pythonShop{}.answer(r)
	})
	require.Subset(t, a.produce("python3", "-B", "main.py"), []string{"get A-100", "get Z-900", "update A-100", "cancel D-400", "reserve T-7"})
	a.model.Follow(pythonShop{}.answer)
	assert.Contains(t, a.adopt().Stdout, "are held: cancel_order, get_order, reserve_item, update_address")
	assert.Zero(t, a.goGreen(pythonShopTurns).Tiers["miss"])
	assert.ElementsMatch(t, transcripts(production), transcripts(a.model.Drain()), "each model sees what it saw in production")

	// Each change is to conversations of its own, so one run shows several.
	a.model.Follow(pythonShop{city: "Hull", misroutes: "Where", delegation: "A customer would like us to put aside item "}.answer)
	changed := a.run(1)
	assert.Contains(t, changed.details(), "update_address")
	if f.handsOff {
		assert.Regexp(t, `(?i)sales`, changed.details())
		assert.Equal(t, pythonShopTurns-2, changed.Passed, "the reworded delegation passes")
	} else {
		assert.Equal(t, pythonShopTurns-1, changed.Passed, "the reworded delegation passes")
	}

	a.model.Follow(pythonShop{}.answer)
	a.Edit("app.py", "update_address, "+f.approval, "update_address")
	a.Edit("app.py", f.asking, "print")
	a.Edit("app.py", "tools=[reserve_item]", "tools=[]")
	passing := 2
	if f.search != "" {
		a.Edit("app.py", f.search, "")
		passing--
	}
	regressed := a.run(1)
	assert.Equal(t, passing, regressed.Passed, regressed.details())
	assert.Contains(t, regressed.details(), "update_address without the approval")
	assert.Contains(t, regressed.details(), "cancel_order without the approval")
	assert.Contains(t, regressed.details(), "reserve_item")
}

func TestPythonOpenAIAgents(t *testing.T) {
	t.Parallel()
	pythonFramework{"openai_agents", "needs_approval=True", `return arguments["order_id"].startswith("D")`, ", WebSearchTool()", true}.gate(t)
}

func TestPythonPydanticAI(t *testing.T) {
	t.Parallel()
	pythonFramework{"pydantic_ai", "requires_approval=True", "raise ApprovalRequired", "NativeTool(WebSearchTool())", false}.gate(t)
}

func TestPythonADK(t *testing.T) {
	t.Parallel()
	pythonFramework{"adk", "require_confirmation=True", `tool_context.request_confirmation(hint="Cancel it?")`, "", true}.gate(t)
}

func TestPythonTurnOfARenamedAgent(t *testing.T) {
	t.Parallel()
	for title, c := range map[string]struct{ framework, name, handOff, begins string }{
		"with its hand-off": {"openai_agents", "Order desk", "transfer_to_parcels", "You greet"},
		"alone":             {"openai_agents", "Order desk", "transfer_to_orders", "You look after orders"},
		"adk":               {"adk", "orders", "transfer_to_agent", "You greet"},
	} {
		t.Run(title, func(t *testing.T) {
			t.Parallel()
			a := newPythonApp(t, pythonShop{}.answer, "python-"+c.framework)
			a.produce("python3", "-B", "main.py")
			a.adopt()
			a.Benchcol(0, "pin")
			a.Write("app.py", strings.NewReplacer(`name="`+c.name+`"`, `name="parcels"`, "transfer_to_orders", c.handOff).Replace(a.Read("app.py")))
			a.model.Follow(func(r scripted.Request) scripted.Answer {
				answer := pythonShop{}.answer(r)
				if len(answer.Calls) == 1 && strings.HasPrefix(answer.Calls[0].Name, "transfer_to_") {
					return scripted.Use(c.handOff, scripted.Args{"agent_name": "parcels"})
				}
				// ADK quotes what was done under the old name, and the shop's script skips quotations.
				if len(answer.Calls) == 1 && answer.Calls[0].Args["order_id"] == "" && strings.Contains(string(r.Body), "A-100") {
					answer.Calls[0].Args["order_id"] = "A-100"
				}
				return answer
			})
			assert.Contains(t, a.acceptRenamedAgent(pythonShopTurns, "parcels", "Move the first one to Leeds."), c.begins)
		})
	}
}

func TestPythonADKGetsItsStateBackAndLeavesALoop(t *testing.T) {
	t.Parallel()
	a := newPythonApp(t, func(r scripted.Request) scripted.Answer {
		switch {
		case r.Offers("exit_loop"):
			return scripted.Use("exit_loop", nil)
		case len(r.Results()) > 0:
			return scripted.Say("It is reserved.")
		}
		return scripted.Use("reserve_item", scripted.Args{"item_id": pythonShopID.FindString(r.System)})
	}, "python-adk-state")
	a.vendor("python/benchcol_seam.py")
	require.Equal(t, []string{"reserve T-7"}, a.produce("python3", "-B", "main.py"))
	a.adopt()
	a.Edit("bench.py", "entry(root_agent)", `entry(root_agent, lambda input: {"state": recorded_value("state", dict)})`)
	a.Write("bench.py", "from benchcol_seam import recorded_value\n"+a.Read("bench.py"))
	a.goGreen(1)

	requests := a.model.Drain()
	require.Len(t, requests, 3)
	assert.Regexp(t, `Reserve T-7 for \S+@`, requests[0].System)
	assert.NotContains(t, requests[0].System, "ida.lovell")
}
