package observe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

func (r *run) relayed(start, end int) {
	r.span(top, start, end, attrs{benchspan.Role: "model", benchspan.Relayed: true, benchspan.Reporter: "runner", benchspan.InputTokens: 7.0, benchspan.OutputTokens: 1.0})
}

func TestRelayedCallsCountOnceUnderTheirAgents(t *testing.T) {
	r := newRun()
	triage, billing := r.agent(top, 0, 100, "triage"), r.agent(top, 100, 200, "billing")
	r.model(r.model(triage, 1, 99), 2, 98)
	r.model(top, 1, 99)
	r.with(benchspan.Reporter, "client")
	r.relayed(10, 40)
	r.relayed(50, 97)
	r.model(billing, 101, 104)
	r.relayed(101, 102)
	r.model(billing, 150, 160) // to a provider of its own

	observed := observe.Read(r.facts)
	assert.Equal(t, []int{4, 3*7 + 100}, []int{observed.ModelCalls, observed.InputTokens})
	assert.Equal(t, []int{2, 2}, []int{observed.Agents["triage"].ModelCalls, observed.Agents["billing"].ModelCalls})
}

func TestARelayedCallExcusesNoTool(t *testing.T) {
	r := newRun()
	r.tool(top, 10, 90, "refund")
	r.relayed(20, 30)
	assert.Equal(t, []string{"refund"}, observe.Bypassed(r.facts))
}
