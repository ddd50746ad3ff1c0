package record

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// plot tells all steps but the model's.
func plot(steps []benchmark.Step) string {
	var told []string
	for _, step := range steps {
		switch {
		case step.Kind == benchmark.StepHandOff:
			told = append(told, step.Tool+" to "+step.To)
		case step.Kind == benchmark.StepPause && step.InTool:
			told = append(told, "asks within "+step.Tool)
		case step.Kind == benchmark.StepPause:
			told = append(told, strings.TrimSpace("asks "+step.Tool))
		case step.Kind == benchmark.StepDecision:
			told = append(told, map[bool]string{false: "yes", true: "no"}[step.Denied])
		case step.SubAgent != nil:
			told = append(told, fmt.Sprintf("%s(%s: %s)", step.Tool, step.SubAgent.Name, plot(step.SubAgent.Steps)))
		case step.Kind == benchmark.StepProvider:
			told = append(told, "provider's "+step.Tool)
		case step.Retriever:
			told = append(told, "retriever "+step.Tool)
		case step.Kind == benchmark.StepTool:
			told = append(told, step.Tool)
		case step.Kind == benchmark.StepValue:
			told = append(told, step.Name+"="+string(step.Value))
		}
	}
	return strings.Join(told, ", ")
}

func agentsCapture(t *testing.T, name string) string {
	return contentOf(t, filepath.Join("testdata/agents", name+".jsonl.gz"))
}

// Each capture is of the real framework, against a scripted model. A turn is its first agent and its plot.
var agentPlots = map[string][]string{
	"openai-agents-js-shop": {
		"Triage: transfer_to_Order_desk to Order desk, lookup_order, lookup_order",
		"Order desk: asks cancel_order, yes, cancel_order",
		"Triage: transfer_to_Order_desk to Order desk, asks cancel_order, no, cancel_order",
		"Triage: send_to_sales to Sales, ask_warehouse(Warehouse: reserve_item)",
	},
	"langgraph-py-routing-schemas": {
		"fetch_user_flight_information",
		"primary_assistant: fetch_user_flight_information, ToFlightBookingAssistant to update_flight, search_flights",
		"update_flight: fetch_user_flight_information, asks update_ticket_to_new_flight, yes, update_ticket_to_new_flight",
		"update_flight: fetch_user_flight_information, asks cancel_ticket, no, cancel_ticket, fetch_user_flight_information",
		"update_flight: fetch_user_flight_information, CompleteOrEscalate to primary_assistant, lookup_policy",
	},
	"adk-py-single-turn":                       {"helper(helper: reserve_item)", "helper(helper: reserve_item)"},
	"openai-agents-py-genai-handoff":           {"Triage Agent: transfer_to_billing_agent to Billing Agent, get_order", "Billing Agent: refund"},
	"openai-agents-py-genai-rejected-reason":   {"get_order, asks refund, no, refund"},
	"openai-agents-py-openinference-undecided": {"get_order, asks refund, refund"},
	"openai-agents-py-openinference-websearch": {"provider's web_search"},
	"openai-agents-py-genai-websearch":         {"provider's web_search"},
	"openai-agents-py-one-trace": {
		"asks update_address, yes, update_address, update_address", "asks update_address, yes, update_address, update_address",
		"sub(s: asks update_address, yes, update_address)", "sub(s: asks update_address, yes, update_address)",
	},

	"ai-sdk-js-shop":                     {"lookup_order, lookup_order", "asks cancel_order, yes, cancel_order", "asks cancel_order, no, cancel_order", "ask_warehouse(ask_warehouse: reserve_item)"},
	"ai-sdk-js-parallel-approval-legacy": {"asks cancel_order, yes, lookup_order, cancel_order", "asks cancel_order, no, lookup_order, cancel_order"},
	"ai-sdk-js-websearch":                {"provider's web_search"},
	"ai-sdk-js-websearch-legacy":         {"provider's web_search"},

	"mastra-js-shop":                   {"lookup_order, lookup_order", "asks cancel_order, yes, cancel_order", "asks cancel_order, no, cancel_order", "agent-warehouse(Warehouse: reserve_item)"},
	"mastra-js-shop-exporter":          {"lookup_order, lookup_order", "asks cancel_order, yes, cancel_order", "asks cancel_order, no, cancel_order", "agent-warehouse(Warehouse: reserve_item)"},
	"mastra-js-parallel-two-approvals": {"asks cancel_order, yes, asks cancel_order, no, lookup_order, cancel_order, cancel_order"},
	"mastra-js-suspend":                {"asks within cancel_order, yes, cancel_order", "asks within cancel_order, no, cancel_order"},
	"mastra-js-nested-approval":        {"agent-warehouse(Warehouse: asks reserve_item, yes, reserve_item)"},
	"mastra-js-websearch":              {"provider's web_search"},

	"pydantic-ai-py-native-edited":        {"get_order, asks refund, yes, refund"},
	"pydantic-ai-py-native-inside-denied": {"get_order, asks within refund, no, refund"},
	"pydantic-ai-py-inline":               {"asks update_address, no, update_address", "asks update_address, no, update_address"},
	"pydantic-ai-py-native-undecided":     {"get_order, asks refund, refund"},
	"pydantic-ai-py-native-delegation":    {"research_order(researcher: get_order)"},
	"pydantic-ai-py-native-websearch":     {"provider's web_search"},

	"adk-py-nativelatest-transfer":         {"triage: transfer_to_agent to billing, get_order", "billing: refund"},
	"adk-py-nativelatest-rejected":         {"get_order, asks refund, no, refund"},
	"adk-py-nativelatest-inside-confirmed": {"get_order, asks within refund, yes, refund"},
	"adk-py-nativelatest-agenttool":        {"researcher(researcher: get_order)"},

	"langgraph-js-openinference-swarm":              {"triage: transfer_to_billing to billing, get_order", "billing: refund_order"},
	"langgraph-py-openinference-supervisor":         {"supervisor: transfer_to_billing to billing, get_order", "supervisor: transfer_to_billing to billing, refund_order"},
	"langgraph-js-openinference-middleware-two":     {"get_order, asks refund_order, yes, asks refund_order, no, refund_order, refund_order"},
	"langgraph-py-openinference-middleware-percall": {"get_order, asks refund_order, yes, asks refund_order, no, refund_order, refund_order"},
	"langgraph-js-openinference-subgraph-review": {
		"triage: transfer_to_shipping to shipping, retriever HelpPages, asks change_city, yes, change_city",
		"triage: transfer_to_shipping to shipping, retriever HelpPages, asks change_city, no, change_city",
	},
	"langgraph-js-class-tool": {
		"supervisor: transfer_to_billing to billing, asks within refund_order, yes, refund_order",
		"supervisor: transfer_to_billing to billing, asks within close_account, yes, close_account",
		"supervisor: transfer_to_shipping to shipping, change_city",
	},
	"langgraph-js-openinference-question":              {"asks, yes, get_order"},
	"langgraph-py-openinference-review-node-denied":    {"get_order, asks refund_order, no, refund_order"},
	"langgraph-py-openinference-static-denied":         {"get_order, asks refund_order, no, refund_order"},
	"langgraph-js-openinference-tool-interrupt-denied": {"get_order, asks within refund_order, no, refund_order"},
	"langgraph-py-openllmetry-tool-interrupt-approved": {"get_order, asks within refund_order, yes, refund_order"},
	"langgraph-py-openllmetry-subagent-paused":         {"ask_billing(ask_billing: get_order, asks refund_order, yes, refund_order)"},
	"langgraph-py-openinference-command-update":        {"identify", "get_perks"},
	"langgraph-js-openinference-retriever":             {"retriever HelpRetriever"},
	"langgraph-py-openllmetry-retriever":               {"retriever HelpRetriever"},
	"langgraph-py-openinference-retriever-tool":        {"search_help"},
}

func plots(recordings []*benchmark.Sealed) (told []string) {
	for _, recording := range recordings {
		told = append(told, strings.TrimPrefix(recording.Agent+": "+plot(recording.Steps), ": "))
	}
	return told
}

func TestHandOffsSubAgentsPausesAndSearchesAreEachRecordedOnce(t *testing.T) {
	for name, want := range agentPlots {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, recordings := newLibrary(t).record(synthetic, agentsCapture(t, name))
			assert.Equal(t, want, plots(recordings))
			assert.Empty(t, result.Incomplete)
			assert.Zero(t, result.Unfinished)

			shuffled := evidenceOf(t, filepath.Join("testdata/agents", name+".jsonl.gz"))
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(shuffled.spans), func(i, j int) { shuffled.spans[i], shuffled.spans[j] = shuffled.spans[j], shuffled.spans[i] })
			_, again := shuffled.record(t)
			assert.ElementsMatch(t, want, plots(again))
		})
	}
}

func recordAgents(t *testing.T, options Options, name string) []*benchmark.Sealed {
	_, recordings := newLibrary(t).record(options, agentsCapture(t, name))
	return recordings
}

func TestAnEditedCallKeepsWhatWasAskedAndWhatRan(t *testing.T) {
	recording := recordAgents(t, synthetic, "pydantic-ai-py-native-edited")[0]
	assert.JSONEq(t, `{"order_id": "A-100", "amount": 40}`, string(stepsOf(recording, benchmark.StepPause)[0].Args))
	assert.JSONEq(t, `{"order_id": "A-100", "amount": 25}`, string(stepsOf(recording, benchmark.StepTool)[1].Args))
}

func TestAnEditOfAToolsOneArgumentKeepsItsName(t *testing.T) {
	var edits int
	for _, recording := range recordAgents(t, synthetic, "langgraph-js-edit-one-argument") {
		for _, step := range stepsOf(recording, benchmark.StepTool) {
			assert.Equal(t, "{", step.Args.Kind().String(), step.Tool)
			if asks := stepsOf(recording, benchmark.StepPause); len(asks) > 0 && string(asks[0].Args) != string(step.Args) {
				edits++
			}
		}
	}
	assert.Equal(t, 1, edits)
}

func TestAHandOffBesideAGuardrailIsRecordedOnce(t *testing.T) {
	assert.Equal(t, "Triage Agent: transfer_to_seat_agent to Seat Agent", plots(recordAgents(t, synthetic, "openai-agents-py-parallel-guardrail"))[0])
}

func TestAGraphsOwnLoopIsOneTurn(t *testing.T) {
	recordings := recordAgents(t, synthetic, "langgraph-py-rewrite-loop")
	require.Len(t, recordings, 2)
	assert.Equal(t, []string{"How long can I send things back?"}, textsOf(recordings[1]))
	assert.Len(t, stepsOf(recordings[1], benchmark.StepTool), 2)
}

func TestTheReplyToAQuestionIsADecisionAndNoMessage(t *testing.T) {
	recording := recordAgents(t, synthetic, "langgraph-js-openinference-question")[0]
	assert.JSONEq(t, `[{"role": "user", "content": "Is my order paid?"}]`, string(recording.Messages))
	assert.JSONEq(t, `"Order A100"`, string(stepsOf(recording, benchmark.StepDecision)[0].Value))
	sent := must(recording.Request(2))
	assert.Equal(t, "Order A100", sent[len(sent)-1].Content.Text())
}

func TestAnAnswerThatAGuardrailStoppedIsNone(t *testing.T) {
	recording := recordAgents(t, synthetic, "openai-agents-py-guardrail")[0]
	assert.Len(t, stepsOf(recording, benchmark.StepAside), 1)
	assert.Empty(t, recording.Answer())
}

func TestAnAgentThatAnOutputFunctionRunsIsNotAskedByTheUser(t *testing.T) {
	assert.Contains(t, story(recordAgents(t, synthetic, "pydantic-ai-py-output-function")[0]), "outroute: please")
}

func TestACommandsUpdateHasSurrogates(t *testing.T) {
	recording := recordAgents(t, Options{}, "langgraph-py-openinference-command-update")[0]
	require.Len(t, recording.Redaction.Surrogates, 1)
	step := stepsOf(recording, benchmark.StepTool)[0]
	assert.JSONEq(t, fmt.Sprintf(`{"update": {"customer": {"email": %q, "tier": "gold"}}}`, recording.Redaction.Surrogates[0]), string(step.Command))
	assert.JSONEq(t, `"Found the customer."`, string(step.Result))
	assert.NotContains(t, string(recording.Bytes), "ana@example.com")
}

func unpacked(t *testing.T, name string) string {
	var text strings.Builder
	for _, traces := range evidenceOf(t, filepath.Join("testdata/agents", name+".jsonl.gz")).spans {
		text.WriteString(tracesJSON(t, traces))
	}
	return text.String()
}

func TestASubAgentsStepsHaveSurrogates(t *testing.T) {
	const address = "mireille.okonkwo@fastmail.fm"
	recording := recordOne(t, Options{}, strings.ReplaceAll(unpacked(t, "pydantic-ai-py-native-delegation"), "delivered", "signed for by "+address))
	assert.NotContains(t, string(recording.Bytes), address)
	inner := stepsOf(recording, benchmark.StepTool)[0].SubAgent.Steps[1]
	assert.Contains(t, string(inner.Result), recording.Redaction.Surrogates[0])
}

func TestAnAgentThatIsNamedForACustomerHasSurrogates(t *testing.T) {
	const address = "ida.lovell@mail.example"
	traces := strings.NewReplacer("Triage", "Desk of "+address, "Warehouse", "Store of "+address).Replace(unpacked(t, "openai-agents-js-shop"))
	_, recordings := newLibrary(t).record(Options{}, traces)
	require.Contains(t, recordings[0].Agent, "Desk of ")
	for _, recording := range recordings {
		assert.NotContains(t, string(recording.Bytes), address)
	}
}

func TestDocumentsInThePromptAreNoPartOfTheUsersMessage(t *testing.T) {
	traces := unpacked(t, "langgraph-js-openinference-retriever")
	recording := recordOne(t, synthetic, traces)
	step := stepsOf(recording, benchmark.StepTool)[0]
	assert.JSONEq(t, `{"query": "How long do I have to return?"}`, string(step.Args))
	assert.Contains(t, string(step.Result), `[{"pageContent":"Returns are free for 30 days."`)

	const template = "Context: Returns are free for 30 days. Question: How long do I have to return?"
	d := &draft{messages: []benchmark.Message{{Role: benchmark.RoleUser, Content: textContent(template)}}}
	d.Steps = []benchmark.Step{step, {Kind: benchmark.StepModel}}
	d.reopen(&modelCall{node: &node{View: blankView()}})
	assert.Equal(t, "How long do I have to return?", d.messages[0].Content.Text())
	assert.Equal(t, template, d.Steps[1].Sent(d.messages)[0].Content.Text())
}

func TestAValueInATraceOfItsOwnJoinsItsSessionsNextTurn(t *testing.T) {
	const name = "langgraph-py-openinference-command-update"
	var session string
	var starts []pcommon.Timestamp
	for _, traces := range evidenceOf(t, filepath.Join("testdata/agents", name+".jsonl.gz")).spans {
		if span := traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0); span.ParentSpanID().IsEmpty() {
			id, _ := span.Attributes().Get("session.id")
			session, starts = id.Str(), append(starts, span.StartTimestamp())
		}
	}
	slices.Sort(starts)
	value := func(id byte, session string, at pcommon.Timestamp) string {
		traces := ptrace.NewTraces()
		span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
		span.SetTraceID(pcommon.TraceID{id})
		span.SetSpanID(pcommon.SpanID{id})
		span.SetName(benchspan.ValueSpan)
		span.SetStartTimestamp(at)
		require.NoError(t, span.Attributes().FromRaw(map[string]any{benchspan.ValueName: "memory", benchspan.ValueJSON: fmt.Sprint(id), "session.id": session}))
		return tracesJSON(t, traces)
	}
	result, recordings := newLibrary(t).record(synthetic, agentsCapture(t, name), value(2, session, starts[1])+value(1, session, starts[0])+value(3, "another", starts[0]))
	assert.Equal(t, []string{"memory=1, identify", "memory=2, get_perks"}, plots(recordings))
	require.Len(t, result.Skipped, 1)
	assert.Contains(t, result.Skipped[0], "it only records a value")
}

func TestOnlyTheFrameworksWordMakesAHandOffInAChatLog(t *testing.T) {
	recording := recordOne(t, synthetic, chat(user("Move my savings."),
		asks("a", "transfer_to_billing", "{}"), answers("a", `{"assistant": "Billing"}`),
		asks("b", "transfer_to_account", `{"id": "X1"}`), answers("b", "Transfer successful"),
		asks("c", "transfer_to_savings", `{"amount": 50}`), answers("c", "Successfully transferred to savings"),
		asks("d", "transfer_to_sales", `{"task_description": "Upsell."}`), answers("d", "Successfully transferred to sales"), assistant("Done.")))
	assert.Equal(t, "transfer_to_billing to Billing, transfer_to_account, transfer_to_savings, transfer_to_sales to sales", plot(recording.Steps))
}

func TestATurnThatWasStoredWithoutItsHandOffIsNotStoredTwice(t *testing.T) {
	traces := agentsCapture(t, "openai-agents-py-genai-handoff")
	_, recordings := newLibrary(t).record(synthetic, traces)
	l := newLibrary(t)
	var older []*benchmark.Sealed
	for _, recording := range recordings {
		plain := *recording.Recording
		plain.Agent, plain.Steps = "", slices.DeleteFunc(slices.Clone(plain.Steps), func(step benchmark.Step) bool { return step.Kind == benchmark.StepHandOff })
		older = append(older, must(benchmark.Seal(plain)))
	}
	must(l.AddRecordings(t.Context(), older))

	result, kept := l.record(synthetic, traces)
	assert.Equal(t, older[0].ID, kept[0].ID)
	assert.Zero(t, result.Added)
	assert.Contains(t, strings.Join(result.Notes, "\n"), "without their hand-offs, sub-agents, approvals or searches: 2; --replace")

	_, replaced := l.record(Options{Synthetic: true, Replace: true}, traces)
	assert.Equal(t, plots(recordings), plots(replaced))
}
