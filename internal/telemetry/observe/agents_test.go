package observe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

func (r *run) asks(parent [8]byte, start int, tools ...any) {
	r.model(parent, start, start+5)
	r.with(benchspan.RequestedTools, tools)
}

func TestARouteLeavesOutWhatOnlyLooksLikeAHandOff(t *testing.T) {
	r := newRun()
	r.asks(r.agent(top, 0, 100, "Triage"), 10, "transfer_to_billing")
	billing := r.agent(top, 100, 900, "Billing")
	r.asks(billing, 110, "transfer_to_account")
	desk := r.tool(billing, 200, 500, "ask_desk")
	r.asks(r.agent(desk, 210, 300, "Desk"), 220, "transfer_to_clerk")
	r.asks(r.agent(desk, 300, 400, "Clerk"), 310)

	route := observe.ReadRoute(r.facts, nil, nil)
	assert.Equal(t, []string{"billing"}, route.HandOffs)
	assert.Equal(t, "Triage", route.First)
}

func TestAGuardrailsAgentIsNotOnTheRoute(t *testing.T) {
	r := newRun()
	triage := r.agent(top, 0, 100, "Triage")
	r.asks(r.agent(r.span(triage, 1, 20, attrs{benchspan.Guardrail: "true"}), 2, 19, "Relevance"), 5)
	r.asks(triage, 10)
	assert.Equal(t, "Triage", observe.ReadRoute(r.facts, nil, nil).First)
}

func TestAHandOffOfAnyNameIsNoUnseenTool(t *testing.T) {
	r := newRun()
	triage := r.agent(top, 0, 100, "Triage")
	r.asks(triage, 10, "send_to_sales")
	r.span(triage, 20, 21, attrs{benchspan.Role: "tool", benchspan.Executor: "framework", benchspan.HandOffTo: "Sales"})
	r.asks(r.agent(top, 100, 200, "Sales"), 110)
	assert.Empty(t, observe.Read(r.facts).UnseenTools)
	assert.Equal(t, []string{"Sales"}, observe.ReadRoute(r.facts, nil, nil).HandOffs)
}

func TestAPauseExcusesOnlyASpanThatWaited(t *testing.T) {
	r := newRun()
	r.span(top, 5, 6, attrs{benchspan.Kind: benchspan.KindPause, benchspan.Tool: "refund"})
	r.tool(top, 1, 2, "refund")
	r.with(benchspan.Waiting, "true")
	assert.Empty(t, observe.Bypassed(r.facts))

	r.tool(top, 20, 30, "refund")
	assert.Equal(t, []string{"refund"}, observe.Bypassed(r.facts))
	r.world("refund", "captured")
	assert.Empty(t, observe.Bypassed(r.facts))
}

func TestASubAgentThatWasLetRunExcusesNoneOfItsTools(t *testing.T) {
	r := newRun()
	r.world("ask_desk", "live")
	r.with(benchspan.Delegates, true)
	desk := r.tool(top, 5, 100, "ask_desk")
	r.tool(desk, 20, 30, "refund")
	assert.Equal(t, []string{"refund"}, observe.Bypassed(r.facts))
}

func TestALoopsTokensCountOnceWhereItsCallsHaveNone(t *testing.T) {
	r := newRun()
	loop := r.model(top, 0, 100)
	for _, start := range []int{10, 50} {
		r.span(loop, start, start+10, attrs{benchspan.Role: "model", benchspan.Reporter: "sdk"})
	}
	seen := observe.Read(r.facts)
	assert.Equal(t, []int{2, 100, 10, 0}, []int{seen.ModelCalls, seen.InputTokens, seen.OutputTokens, seen.CallsWithoutUsage})
}
