package scaffold

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const prompt = "You are the support agent of an online shop.\nBe brief."

// usageOf is that of one turn, which starts with a model call.
func usageOf(steps ...benchmark.Step) *Usage {
	usage := NewUsage()
	usage.add(&benchmark.Recording{Turn: 1, Steps: append([]benchmark.Step{{Kind: benchmark.StepModel, System: prompt}}, steps...)})
	return usage
}

func call(tool, args, result string) benchmark.Step {
	step := benchmark.Step{Kind: benchmark.StepTool, Tool: tool, CallID: "call-" + tool, Args: jsontext.Value(args)}
	if result != "" {
		step.Result = jsontext.Value(result)
	}
	return step
}

func offer(tool, schema string) benchmark.Step {
	return benchmark.Step{Kind: benchmark.StepModel, Tools: []benchmark.ToolDefinition{{Name: tool, Schema: jsontext.Value(schema)}}}
}

func handOff(tool, to string) benchmark.Step {
	return benchmark.Step{Kind: benchmark.StepHandOff, Tool: tool, To: to}
}

// delegation is a call whose sub-agent took these steps and then answered.
func delegation(tool, result, answer string, steps ...benchmark.Step) benchmark.Step {
	step := call(tool, `{"orderId":"A-1001"}`, result)
	answered := benchmark.Step{Kind: benchmark.StepModel, Response: &benchmark.Message{Content: benchmark.Content{{Type: "text", Text: answer}}}}
	step.SubAgent = &benchmark.SubAgent{Name: tool, Steps: append(steps, answered)}
	return step
}

func kinds(usage *Usage) map[string]benchmark.ToolKind {
	byName := map[string]benchmark.ToolKind{}
	for name, tool := range usage.draftTools() {
		byName[name] = tool.Kind
	}
	return byName
}

func TestWhatSendsOrChargesIsDraftedNeverFakeable(t *testing.T) {
	for kind, names := range map[benchmark.ToolKind]string{
		benchmark.NeverFakeable: `sendEmail chargeCard send_certificate create_payment processPayments mcp__slack__post_message
			gmail_send email_customer notifyUser payInvoice transfer_funds refund_and_notify stripe.create_charge sendSMS`,
		benchmark.Write: `refundOrder update_email cancel_transfer createTicket set_payment_method frobnicate`,
		benchmark.Read:  `getEmail list_charges search_messages lookupOrder`,
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, kind, kinds(usageOf(call(name, `{}`, "")))[name], name)
		}
	}
}

func TestHandOffsAreToldFromToolsThatLookAlike(t *testing.T) {
	usage := usageOf(
		handOff("transfer_to_Seats", "Seats"), handOff("escalate", "Savings"), handOff("", "Account"), handOff("", "Human Agents"), handOff("", "Loans"),
		offer("transfer_to_front_desk", `{}`), offer("transfer_back_to_front_desk", `{"properties":{"reason":{}}}`),
		offer("transfer_to_agent", `{"properties":{"agent_name":{}}}`),
		offer("transfer_to_stranger", `{}`), offer("transfer_to_savings", `{"properties":{"amount":{}}}`), offer("transfer_to_human_agents", `{}`),
		call("transfer_to_account", `{}`, `"done"`),
		handOff("close_case", "Loans"), call("close_case", `{}`, `"closed"`),
	)
	usage.add(&benchmark.Recording{Agent: "Front Desk"})
	assert.Equal(t, map[string]benchmark.ToolKind{
		"transfer_to_Seats": benchmark.HandOff, "escalate": benchmark.HandOff, "transfer_to_agent": benchmark.HandOff,
		"transfer_to_front_desk": benchmark.HandOff, "transfer_back_to_front_desk": benchmark.HandOff,
		"transfer_to_account": benchmark.NeverFakeable, "close_case": benchmark.Write,
	}, kinds(usage))
}

func TestOnlyAToolThatJustDelegatesIsASubAgent(t *testing.T) {
	inner := call("cancel_order", `{"orderId":"A-1001"}`, `"ok"`)
	for want, steps := range map[benchmark.ToolKind][]benchmark.Step{
		benchmark.Agent: {
			delegation("cancellations_desk", `"It is off."`, "It is off.", inner),
			delegation("email_agent", `{"text":"Said \"hi\"."}`, `Said "hi".`),
			delegation("ask_triage", `{"urgent":true}`, `{ "urgent": true }`),
			delegation("find_flights", `"None."`, "None.", call("search", `{}`, `[]`)),
		},
		benchmark.NeverFakeable: {delegation("send_email", `"Sent: Dear Ida"`, "Dear Ida")},
		benchmark.Write:         {delegation("refund_order", `"Refunded."`, "Refunded.", inner), delegation("warehouse", `"Shipped."`, "Ship it.")},
		benchmark.Read:          {delegation("fetch_page", `"A summary."`, "A summary."), delegation("summarizeTicket", `"Late."`, "Late.")},
	} {
		for _, step := range steps {
			assert.Equal(t, want, kinds(usageOf(step))[step.Tool], step.Tool)
		}
	}
	assert.Equal(t, map[string]benchmark.Tool{
		"desk":         {Kind: benchmark.Agent},
		"cancel_order": {Kind: benchmark.Write, Entities: []benchmark.EntityArg{{Type: "order", IDArg: "orderId"}}},
	}, usageOf(delegation("desk", `"Done."`, "Done.", inner)).draftTools())
	assert.Equal(t, benchmark.Write, kinds(usageOf(delegation("desk", `"Done."`, "Done."), call("desk", `{}`, `"No model this time."`)))["desk"])
}

func TestRetrieversPausesAndProviderTools(t *testing.T) {
	retrieved := call("Docs", `{"query":"A-1001"}`, `[]`)
	retrieved.Retriever = true
	asked := benchmark.Step{Kind: benchmark.StepModel, Response: &benchmark.Message{Content: benchmark.Content{
		{Type: "tool-call", ToolCallID: "undecided", ToolName: "delete_user", Input: jsontext.Value(`{"userId":"u"}`)},
	}}}
	assert.Equal(t, map[string]benchmark.Tool{
		"Docs":        {Kind: benchmark.Retrieval},
		"wipe":        {Kind: benchmark.Write, Agency: "confirm"},
		"save":        {Kind: benchmark.Write},
		"delete_user": {Kind: benchmark.Write, Agency: "confirm", Entities: []benchmark.EntityArg{{Type: "user", IDArg: "userId"}}},
	}, usageOf(
		retrieved, benchmark.Step{Kind: benchmark.StepProvider, Tool: "web_search"},
		benchmark.Step{Kind: benchmark.StepPause, CallID: "call-wipe"}, benchmark.Step{Kind: benchmark.StepDecision}, call("wipe", `{}`, `1`), call("save", `{}`, `1`),
		benchmark.Step{Kind: benchmark.StepPause}, benchmark.Step{Kind: benchmark.StepDecision},
		asked, benchmark.Step{Kind: benchmark.StepPause, CallID: "undecided"},
	).draftTools())
}
