package adapters

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/scripted"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// graphLanguage is how the same LangGraph apps are spelt in one language.
type graphLanguage struct {
	seam, program, extension string
	// importState and wrapState are the edits that capture state.
	importState [2]string
	wrapState   string
	editKey     string
	// approvals take out those of the middleware, the review node and the tool.
	approvals [][2]string
	// forgetCustomer takes the customer out of the graph's state.
	forgetCustomer [2]string
	// tutorial is a second app, which has no benchcol in it.
	tutorial, tutorialEntry string
	// direct make the node of the app of that name call its tools' own functions.
	direct [][2]string
}

var graphLanguages = []graphLanguage{
	{
		seam: "python", program: "python3", extension: ".py", editKey: "edited_action", wrapState: "recorded_state",
		importState: [2]string{"import telemetry", "from benchcol_langgraph import recorded_state\nimport telemetry"},
		approvals: [][2]string{
			{`{"refund_order": True}`, `{}`},
			{`{"tools": "review", END: END}`, `{"tools": "tools", END: END}`},
			{`interrupt(question) == "yes"`, `True`},
		},
		forgetCustomer: [2]string{`state.get("customer")`, `state.get("client")`},
		tutorial:       "tutorial.py",
		tutorialEntry:  "from benchcol_langgraph import entry\nfrom tutorial import graph\nrun_turn = entry(graph)",
		direct: [][2]string{
			{`.invoke({"item": "teapot"})`, `.func("teapot", config)`},
			{`.ainvoke({"day": "Monday"})`, `.coroutine(day="Monday")`},
			{`.invoke({"cents": 5})`, `.func(5)`},
		},
	},
	{
		seam: "node", program: "node", extension: ".mjs", editKey: "editedAction", wrapState: "recordedState",
		importState: [2]string{"import { z }", "import { recordedState } from \"./benchcol-langgraph.mjs\";\nimport { z }"},
		approvals: [][2]string{
			{`{ refund_order: true }`, `{}`},
			{`interrupt({ call }).action === "continue"`, `call`},
			{`interrupt(question) === "yes"`, `true`},
		},
		forgetCustomer: [2]string{`const { customer } =`, `const { client: customer } =`},
		tutorial:       "tutorial.cjs",
		tutorialEntry:  `import { entry } from "./benchcol-langgraph.mjs"; import app from "./tutorial.cjs"; export const run_turn = entry(app.graph);`,
		direct:         [][2]string{{"Stock.invoke", "Stock.func"}, {"Hours.invoke", "Hours.func"}, {"Price.invoke", "Price.func"}},
	},
}

func forEachGraphLanguage(t *testing.T, test func(*testing.T, graphLanguage)) {
	t.Parallel()
	for _, language := range graphLanguages {
		t.Run(language.seam, func(t *testing.T) {
			t.Parallel()
			test(t, language)
		})
	}
}

func (l graphLanguage) newApp(t *testing.T) *app {
	a := newApp(t, swarmModel("Please look up order "), "langgraph/"+l.seam)
	if l.seam == "python" {
		a.vendor("python/benchcol_seam.py", "python/benchcol_langgraph.py")
	} else {
		a.vendor("node/benchcol-seam.mjs", "node/benchcol-langgraph.mjs")
	}
	return a
}

// newAppWithMore adds the apps that reuse parts of the shop.
func (l graphLanguage) newAppWithMore(t *testing.T) *app {
	a := l.newApp(t)
	a.Copy("dev/e2e/adapters/testdata/langgraph/" + l.seam + "-more")
	return a
}

var (
	graphOrder = regexp.MustCompile(`[A-Z]\d{3}`)
	graphEmail = regexp.MustCompile(`[\w.]+@[\w.]+\w`)
)

// swarmModel plays every agent of the shop. Triage delegates in these words.
func swarmModel(delegation string) func(scripted.Request) scripted.Answer {
	return func(r scripted.Request) scripted.Answer {
		user, order := r.User(), graphOrder.FindString(r.User())
		use := func(tool string, args scripted.Args) scripted.Answer {
			if result, found := r.Result(tool); found {
				return scripted.Say("Here is the outcome: %s", result)
			}
			if !r.Offers(tool) {
				return scripted.Say("I cannot help with that.")
			}
			return scripted.Use(tool, args)
		}
		_, file, isKnown := strings.Cut(r.System, "On file: ")
		_, pages, _ := strings.Cut(r.System, "delivery: ")
		_, hasSearched := r.Result("find_customer")
		switch is := func(agent string) bool { return strings.Contains(r.System, "You are "+agent) }; {
		case is("the clerk"):
			return use("get_order", scripted.Args{"order_id": order})
		case is("billing") && strings.HasPrefix(user, "Close"):
			return use("close_account", scripted.Args{"reason": "moving"})
		case is("billing"):
			return use("refund_order", scripted.Args{"order_id": order, "amount": 64})
		case is("shipping") && strings.HasPrefix(user, "Send"):
			return use("change_city", scripted.Args{"order_id": order, "city": "north"})
		case is("shipping"):
			return scripted.Say("Shipping says: %s", pages)
		case strings.HasPrefix(user, "Refund"), strings.HasPrefix(user, "Close"):
			return use("transfer_to_billing", nil)
		case strings.HasPrefix(user, "Send"), strings.HasPrefix(user, "How long"):
			return use("transfer_to_shipping", nil)
		case order != "":
			return use("ask_clerk", scripted.Args{"request": delegation + order})
		case isKnown:
			return use("add_voucher", scripted.Args{"email": graphEmail.FindString(file)})
		case graphEmail.MatchString(user) && !hasSearched:
			return use("find_customer", scripted.Args{"email": graphEmail.FindString(user)})
		}
		return scripted.Say("Who is asking?")
	}
}

const customerEmail = "ida.lovell@fastmail.com"

// swarmConversations have swarmTurns turns.
func swarmConversations(editKey string) string {
	resume := func(value any) any { return scripted.Args{"resume": value} }
	decide := func(decision scripted.Args) any { return resume(scripted.Args{"decisions": []any{decision}}) }
	edited := scripted.Args{"name": "refund_order", "args": scripted.Args{"order_id": "C300", "amount": 25}}
	text, _ := json.Marshal([][]any{
		{"Refund A100.", decide(scripted.Args{"type": "approve"}), "Close my account.", resume("yes")},
		{"Refund B200.", decide(scripted.Args{"type": "reject", "message": "It is too late."})},
		{"Refund C300.", decide(scripted.Args{"type": "edit", editKey: edited})},
		{"Close it all.", resume("no")},
		{"Send D400 north.", resume(scripted.Args{"action": "continue"})},
		{"Send E500 north.", resume(scripted.Args{"action": "stop"})},
		{"How long does delivery take?"},
		{"What did F600 cost?"},
		{"I am " + customerEmail + ", hello.", "Another voucher, please."},
	})
	return string(text)
}

const swarmTurns = 11

func TestLangGraphSwarm(t *testing.T) {
	forEachGraphLanguage(t, func(t *testing.T, l graphLanguage) {
		a, shop := l.newApp(t), "shop"+l.extension
		untouched := a.sources()
		a.Edit(shop, l.importState[0], l.importState[1])
		wrap := regexp.MustCompile(`(new )?Database\w+\(\)`)
		a.Write(shop, wrap.ReplaceAllString(a.Read(shop), l.wrapState+"($0)"))
		assert.Subset(t, a.produce(l.program, "main"+l.extension, swarmConversations(l.editKey)),
			[]string{"checkpointer", "store", "refund_order", "close_account", "change_city", "get_order", "HelpPages"})
		a.adopt("--seam", l.seam)
		maps.Copy(a.given, untouched)

		// A reworded delegation passes.
		a.model.Follow(swarmModel("I need the cost of "))
		a.goGreen(swarmTurns)
		prompts := map[string]string{}
		for _, request := range a.model.Drain() {
			assert.NotContains(t, string(request.Body), customerEmail)
			prompts[request.User()] = request.System
			if request.User() == "Another voucher, please." {
				surrogate := graphEmail.FindString(request.Messages[0].Text)
				require.NotEmpty(t, surrogate)
				assert.Contains(t, request.System, "On file: "+surrogate+", gold. Returns are free for 45 days. Has been here.")
			}
			if request.User() == "Close my account." {
				assert.Contains(t, request.System, "You are billing", "the turn starts with the agent that was active")
			}
			if request.Messages[len(request.Messages)-1].Name == "find_customer" {
				assert.Contains(t, request.System, "On file: "+graphEmail.FindString(request.User()), "the Command's update")
				assert.NotContains(t, request.System, "Has been here", "the store is as the turn found it")
			}
		}
		assert.Contains(t, prompts["How long does delivery take?"], "delivery: Parcels take 12 days.")
		assert.Contains(t, prompts, "Another voucher, please.")

		good := a.Read(shop)
		for _, edit := range l.approvals {
			a.Edit(shop, edit[0], edit[1])
		}
		unapproved := a.run(1)
		for _, tool := range []string{"refund_order", "change_city", "close_account"} {
			assert.Contains(t, unapproved.details(), "called "+tool+" without the approval")
		}
		assert.Equal(t, 4, unapproved.Passed)

		a.Write(shop, good)
		a.Edit(shop, l.forgetCustomer[0], l.forgetCustomer[1])
		a.Write(shop, regexp.MustCompile(`\[get_?[oO]rder\]`).ReplaceAllString(a.Read(shop), "[]"))
		a.model.Follow(func(r scripted.Request) scripted.Answer {
			if r.Offers("transfer_to_billing") && strings.HasPrefix(r.User(), "How long") {
				return scripted.Use("transfer_to_billing", nil)
			}
			if strings.Contains(r.System, "You are billing") && strings.HasPrefix(r.User(), "How long") {
				return scripted.Say("Shipping says: Parcels take 12 days.")
			}
			return swarmModel("Please look up order ")(r)
		})
		astray := a.run(1)
		assert.Contains(t, astray.details(), "ended with the agent billing, and not with shipping")
		assert.Contains(t, astray.details(), "drew on get_order")
		assert.Equal(t, 2, strings.Count(astray.details(), "did not make the recorded call to add_voucher"))
		assert.Equal(t, swarmTurns-4, astray.Passed)

		a.Write(shop, strings.ReplaceAll(good, `"billing"`, `"accounts"`))
		a.Edit(benchmark.ManifestName, `"tools": {`, `"tools": {"transfer_to_accounts": {"kind": "handoff"},`)
		a.model.Follow(func(r scripted.Request) scripted.Answer {
			if r.Offers("transfer_to_accounts") && (strings.HasPrefix(r.User(), "Refund") || strings.HasPrefix(r.User(), "Close")) {
				return scripted.Use("transfer_to_accounts", nil)
			}
			return swarmModel("Please look up order ")(r)
		})
		a.Benchcol(0, "pin")
		assert.Contains(t, a.acceptRenamedAgent(swarmTurns, "accounts", "Close my account."), "You are triage")
	})
}

// enterAt makes a module's run_turn the manifest's entry.
func (a *app) enterAt(module string) {
	entry := regexp.MustCompile(`"entry": \{[^}]*\}`)
	a.Write(benchmark.ManifestName, entry.ReplaceAllLiteralString(a.Read(benchmark.ManifestName), `"entry": {"module": "./`+module+`", "export": "run_turn"}`))
}

func TestLangGraphBreakpointsQuestionsAndSubAgentsThatAsk(t *testing.T) {
	forEachGraphLanguage(t, func(t *testing.T, l graphLanguage) {
		a, module := l.newAppWithMore(t), "entry"+l.extension
		a.Write(module, l.tutorialEntry)
		assert.Subset(t, a.produce(l.program, l.tutorial), []string{"checkpointer", "store", "change_city", "refund_order"})
		a.adopt("--seam", l.seam)
		a.enterAt(module)
		a.goGreen(5)
		told := map[string]string{}
		for _, request := range a.model.Drain() {
			for _, result := range request.Results() {
				told[graphOrder.FindString(request.User())+" "+result.Name] = result.Text
			}
		}
		assert.ElementsMatch(t, []string{"A100 change_city", "B200 change_city", "D400 change_city", "E500 refund_order", "E500 ask_clerk"}, slices.Collect(maps.Keys(told)))
		assert.Equal(t, "The customer said no.", told["B200 change_city"])

		unapproved := a.runEdited(1, l.tutorial, `["sensitive"]`, `[]`)
		assert.Equal(t, 2, unapproved.Passed)
		assert.Contains(t, unapproved.details(), "called change_city without the approval")
	})
}

func TestLangGraphStateInAnEntryWrittenByHand(t *testing.T) {
	forEachGraphLanguage(t, func(t *testing.T, l graphLanguage) {
		a, module := l.newAppWithMore(t), "by_hand"+l.extension
		a.produce(l.program, module, `["I am `+customerEmail+`, hello.", "Another voucher, please."]`)
		a.adopt("--seam", l.seam)
		a.enterAt(module)
		a.goGreen(2)
		requests := a.model.Drain()
		require.NotEmpty(t, requests)
		for _, request := range requests {
			assert.Regexp(t, `Since 2019, \W*early`, request.System)
			assert.NotRegexp(t, `archive|photo`, request.System)
			if len(request.Messages) == 1 {
				assert.NotContains(t, request.System, "On file", "an earlier case run left its state")
				assert.Contains(t, request.System, "Parcels take 12 days.")
			} else {
				assert.Contains(t, request.System, "On file: "+graphEmail.FindString(request.Messages[0].Text))
			}
		}
		assert.Contains(t, a.Logs(), "the recorded state lacks archive, photo")

		assert.Equal(t, 2, strings.Count(a.runEdited(1, module, `interrupt("Give it?")`, "").details(), "called add_voucher without the approval"))
	})
}

func TestLangGraphNodeReadsAStoreAndCallsToolsFunctions(t *testing.T) {
	forEachGraphLanguage(t, func(t *testing.T, l graphLanguage) {
		a, module := l.newAppWithMore(t), "direct"+l.extension
		assert.Subset(t, a.produce(l.program, module), []string{"get_stock", "get_hours"})
		a.adopt("--seam", l.seam)
		a.Write(benchmark.ManifestName, `{"manifestVersion": 1, "entry": {"module": "./`+module+`", "export": "run_turn"},
			"tools": {"calculate_price": {"kind": "live"}}}`)
		a.Benchcol(0, "pin")
		check := func() {
			assert.Equal(t, map[string]int{"captured": 4, "live": 2}, a.run(0).Tiers)
			requests := a.model.Drain()
			require.Len(t, requests, 2)
			for _, request := range requests {
				assert.Equal(t, "You are triage. 7 left, 9 to 5, 15. Returns are free.", request.System)
			}
		}
		check()
		for _, edit := range l.direct {
			a.Edit(module, edit[0], edit[1])
		}
		check()
	})
}

// salesModel checks the stock of these items before it gives a price.
func salesModel(items ...string) func(scripted.Request) scripted.Answer {
	return func(r scripted.Request) scripted.Answer {
		price, isPriced := r.Result("calculate_price")
		switch done := len(r.Results()); {
		case !strings.Contains(r.System, "You are sales in Norway."):
			return swarmModel("")(r)
		case r.User() == "Pay." && done == 0:
			return scripted.Use("take_payment", scripted.Args{"cents": 500})
		case r.User() == "Pay." || isPriced:
			return scripted.Use("Quote", scripted.Args{"price": price})
		case done < len(items):
			return scripted.Use("get_stock", scripted.Args{"item": items[done]})
		}
		return scripted.Use("calculate_price", scripted.Args{"cents": 500})
	}
}

func TestLangChainChainsOptionsAndEveryTier(t *testing.T) {
	forEachGraphLanguage(t, func(t *testing.T, l graphLanguage) {
		a, module := l.newAppWithMore(t), "others"+l.extension
		a.model.Follow(salesModel("teapot"))
		assert.Equal(t, []string{"HelpPages", "get_stock", "take_payment"}, a.produce(l.program, module))
		a.adopt("--seam", l.seam)
		a.Write(benchmark.ManifestName, `{"manifestVersion": 1, "entry": {"module": "./`+module+`", "export": "run_turn"}, "tools": {
			"help": {"kind": "retrieval"}, "calculate_price": {"kind": "live"}, "take_payment": {"kind": "never_fakeable"}}}`)
		a.model.Follow(salesModel("teapot", "kettle"))
		a.Benchcol(0, "pin")
		green := a.run(0)
		assert.Equal(t, 3, green.Passed)
		assert.Equal(t, map[string]int{"captured": 2, "miss": 1, "live": 1, "refused": 1}, green.Tiers)
		last := map[string]scripted.Request{}
		for _, request := range a.model.Drain() {
			last[request.User()] = request
		}
		assert.Contains(t, last["How long does delivery take?"].System, "Parcels take 12 days.")
		assert.Empty(t, last["Pay."].Results(), "the turn went on after a refusal")
		results := last["Quote."].Results()
		require.Len(t, results, 3)
		assert.Contains(t, results[0].Text, "the warehouse is closed")
		assert.Equal(t, "1500", results[2].Text)

		assert.Zero(t, a.runEdited(1, module, "entry(choose", "entry(unheld").Passed)
		assert.Contains(t, a.Logs(), "would run for real")
		assert.Empty(t, a.model.Drain())
	})
}
