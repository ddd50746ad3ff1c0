package observe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

func TestBypassed(t *testing.T) {
	for name, test := range map[string]struct {
		build func(*run)
		want  []string
	}{
		"a tool off the seam": {func(r *run) {
			r.tool(top, 1, 2, "lookup")
			r.world("lookup", "captured")
			r.tool(top, 3, 4, "charge")
		}, []string{"charge"}},
		"one of two calls off the seam": {func(r *run) {
			r.tool(top, 1, 2, "charge")
			r.tool(top, 3, 4, "charge")
			r.world("charge", "captured")
		}, []string{"charge"}},
		"a tool off the seam that threw": {func(r *run) {
			r.tool(top, 1, 2, "charge")
			r.fail()
		}, []string{"charge"}},
		"a name that only ends like another's": {func(r *run) {
			r.tool(top, 1, 2, "order")
			r.world("order", "captured")
			r.tool(top, 3, 4, "cancel_order")
		}, []string{"cancel_order"}},
		"a transfer to something that is no agent": {func(r *run) {
			r.tool(r.agent(top, 0, 9, "support"), 1, 2, "transfer_to_account")
		}, []string{"transfer_to_account"}},
		"spans that all share their times": {func(r *run) {
			agent := r.agent(top, 1, 2, "support")
			r.model(agent, 1, 2)
			r.tool(agent, 1, 2, "charge")
		}, []string{"charge"}},
		"a nested agent's own tool": {func(r *run) {
			r.tool(r.agent(r.tool(top, 1, 9, "ask_billing"), 2, 8, "billing"), 3, 4, "charge")
		}, []string{"charge"}},
		"a slow tool beside a nested agent": {func(r *run) {
			main := r.agent(top, 0, 99, "support")
			r.tool(main, 1, 90, "charge")
			r.tool(main, 1, 50, "ask_billing")
			r.agent(top, 2, 49, "billing")
		}, []string{"charge"}},
		"a span with no name": {func(r *run) { r.tool(top, 1, 2, "") }, []string{"(unnamed tool)"}},

		"a span with no name, and a call with no span": {build: func(r *run) {
			r.tool(top, 1, 2, "")
			r.world("lookup", "captured")
		}},
		"a tool that asks a model": {build: func(r *run) { r.model(r.tool(top, 1, 9, "summarise"), 2, 8) }},
		"a hand-off": {build: func(r *run) {
			r.tool(top, 1, 2, "transfer_to_billing_agent")
			r.agent(top, 3, 9, "Billing agent")
		}},
		"the provider's tool": {build: func(r *run) {
			r.tool(top, 1, 2, "web_search")
			r.with(benchspan.Executor, "provider")
		}},
		"prefixed and respelt names": {build: func(r *run) {
			r.tool(top, 1, 2, "mcp__shop__lookupOrder")
			r.world("lookup_order", "captured")
			r.tool(top, 3, 4, "refund")
			r.world("shop.refund", "captured")
		}},
		"framework, MCP client and server, nested": {build: func(r *run) {
			r.tool(r.tool(r.tool(top, 1, 9, "shop_lookup"), 2, 8, "lookup"), 3, 7, "lookup")
			r.world("lookup", "captured")
		}},
		"two instrumentations, side by side": {build: func(r *run) {
			r.tool(top, 1, 9, "shop_lookup")
			r.tool(top, 2, 8, "lookup")
			r.with(benchspan.Reporter, "mcp")
			r.world("shop_lookup", "captured")
		}},
		"a live tool's inner call": {build: func(r *run) {
			r.tool(r.tool(top, 1, 9, "search"), 2, 8, "query_index")
			r.world("search", "live")
		}},
		"bad arguments, then good ones": {build: func(r *run) {
			r.tool(top, 1, 2, "lookup")
			r.fail()
			r.tool(top, 3, 4, "lookup")
			r.world("lookup", "captured")
		}},
		"a call aborted by a refusal": {build: func(r *run) {
			r.world("charge", "refused")
			r.with(benchspan.Refusal, "new")
			r.tool(top, 9, 12, "lookup")
			r.fail()
		}},
	} {
		r := newRun()
		test.build(r)
		assert.Equal(t, test.want, observe.Bypassed(r.facts), name)
	}
}

func TestNothingIsBypassedWithoutARunner(t *testing.T) {
	var r run
	r.tool(top, 1, 2, "charge")
	assert.Empty(t, observe.Bypassed(r.facts))
}

func TestShares(t *testing.T) {
	first, second, foreign := newRun(), newRun(), &run{}
	first.world("search", "live")
	first.tool(top, 1, 2, "search")
	first.world("lookup", "captured")
	second.world("search", "miss")
	second.tool(top, 1, 2, "unwrapped")
	foreign.tool(top, 1, 2, "refund")
	foreign.tool(top, 3, 4, "refund")
	foreign.with(benchspan.Tier, "ledger")

	var use observe.ToolUse
	for _, r := range []*run{first, second, foreign} {
		use.Merge(observe.Tools(r.facts))
	}
	assert.Equal(t, map[string]float64{"search": 0.5, "lookup": 0, "unwrapped": 1, "refund": 0.5}, use.Shares())
}
