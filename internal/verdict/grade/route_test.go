package grade

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func TestTheAgentThatEndsTheTurn(t *testing.T) {
	const odd = "Seats & Bags"
	answeredBy := func(name string) []span {
		name = benchspan.Identifier(name)
		return []span{{benchspan.Role: "agent", benchspan.AgentName: name}, model(1, 1).with(benchspan.AgentName, name)}
	}
	handOff := func(to string) []span {
		return append(append(answeredBy("Triage"), span{benchspan.Role: "tool", benchspan.Executor: "framework", benchspan.HandOffTo: benchspan.Identifier(to)}), answeredBy(to)...)
	}
	stays, handsOff := benchmark.Route{Start: odd}, benchmark.Route{Start: "Triage", Via: []string{odd}}
	returns := benchmark.Route{Start: "Triage", Via: []string{"Billing"}, Returns: true}
	asksInVain := slices.Concat([]span{model(1, 1).with(benchspan.AgentName, "Triage").with(benchspan.RequestedTools, []any{"transfer_to_billing"})}, answeredBy("Triage"))
	for name, c := range map[string]struct {
		route benchmark.Route
		spans []span
		want  string
	}{
		"the same hand-off":              {handsOff, handOff(odd), "passed"},
		"no hand-off":                    {handsOff, answeredBy("Triage"), "failed route: did not hand off to Seats & Bags"},
		"the active agent stays":         {stays, answeredBy(odd), "passed"},
		"the entry begins at the top":    {stays, handOff(odd), "passed"},
		"the top answers by itself":      {stays, answeredBy("Triage"), "failed route: the turn ended with the agent Triage, and not with Seats & Bags"},
		"a hand-off that breaks":         {benchmark.Route{Start: "Triage", Via: []string{"Billing"}}, asksInVain, "failed route: did not hand off to Billing"},
		"a supervisor has the last word": {returns, slices.Concat(handOff("Billing"), answeredBy("Triage")), "passed"},
		"a worker has the last word":     {returns, handOff("Billing"), "failed route: the turn ended with the agent Billing, and not with Triage"},
		"a tool that is a schema":        {benchmark.Route{Via: []string{"flights"}, By: map[string]string{"ToFlights": "flights"}}, []span{model(1, 1).with(benchspan.RequestedTools, []any{"ToFlights"})}, "passed"},
		"a new hand-off":                 {benchmark.Route{Start: "Triage"}, handOff("Sales"), "failed route: the turn ended with the agent Sales, and not with Triage"},
	} {
		run := stored(t, benchmark.Checks{Route: &c.route}, c.spans...)
		assert.Equal(t, c.want, describe(newTestGrader(t, "").Grade(run)), name)
	}
}
