package grade

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

// sameAgent allows for the digest that stands on a span for a name such as "Seats & Bags".
func sameAgent(a, b string) bool {
	return genai.PlainName(a) == genai.PlainName(b) || benchspan.Identifier(a) == b || a == benchspan.Identifier(b)
}

func hasAgent(agents []string, name string) bool {
	return slices.ContainsFunc(agents, func(agent string) bool { return sameAgent(agent, name) })
}

// lastAgent is the one that ends a turn on this route, or "" if it is not known.
func lastAgent(route benchmark.Route) string {
	if route.Returns || len(route.Via) == 0 {
		return route.Start
	}
	return route.Via[len(route.Via)-1]
}

// routeTaken reports false if the agent's spans cannot show it.
func (e *evidence) routeTaken() (benchmark.Route, bool) {
	recorded := cmp.Or(e.recorded.Route, e.checks.Route)
	seen := observe.ReadRoute(e.facts, slices.Concat(recorded.Via, e.checks.Route.Via, []string{recorded.Start}), recorded.By)
	route := benchmark.Route{Start: recorded.Start, Via: seen.HandOffs, Returns: recorded.Returns}
	// An entry may start with another agent than it is told to.
	if seen.First != "" && recorded.Start != "" && !hasSpan(seen, recorded.Start) && !sameAgent(seen.First, recorded.Start) {
		route.Start = seen.First
	}
	if last := len(route.Via) - 1; last >= 0 && seen.Last != "" {
		switch target := route.Via[last]; {
		case sameAgent(seen.Last, target):
			route.Returns = false
		case !hasSpan(seen, target) && (sameAgent(seen.Last, route.Start) || hasAgent(route.Via, seen.Last)):
			route.Via = route.Via[:last] // it was asked for, and did not happen
		}
	}
	return route, seen.IsShown && !spansLost(e.facts)
}

func hasSpan(seen observe.Route, agent string) bool {
	return seen.Agents[genai.PlainName(agent)] || seen.Agents[genai.PlainName(benchspan.Identifier(agent))]
}

// expectRoute asks who ends the turn, and only reports the way there. Where that is the agent
// who began it, the work was that of the agents between, and so they are required.
func expectRoute(e *evidence) (outcomes []Outcome) {
	if e.checks.Route == nil {
		return nil
	}
	expected := *e.checks.Route
	taken, isShown := e.routeTaken()
	want, got := lastAgent(expected), lastAgent(taken)
	var found finding
	switch {
	case !isShown:
		return []Outcome{unknown("no span shows which agent ended the turn; the entry must load the agent's instrumentation").as(Effect, "route", "agent")}
	case want == "" || sameAgent(want, got):
	case got == "" || len(taken.Via) == 0 && len(expected.Via) > 0:
		found = fail("did not hand off to %s", want)
	default:
		found = fail("the turn ended with the agent %s, and not with %s", got, want)
	}
	outcomes = append(outcomes, found.as(Effect, "route", "agent"))
	kind := Path
	if expected.Returns || sameAgent(want, expected.Start) {
		kind = Effect
	}
	for _, agent := range union(expected.Via) {
		if !sameAgent(agent, want) {
			if found = (finding{}); !hasAgent(taken.Via, agent) {
				found = fail("did not hand off to %s", agent)
			}
			outcomes = append(outcomes, found.as(kind, "route", "handoff:"+agent))
		}
	}
	for _, agent := range union(taken.Via) {
		if !hasAgent(expected.Via, agent) && !sameAgent(agent, want) {
			outcomes = append(outcomes, fail("handed off to %s, which the %s does not", agent, e.source()).as(Path, "route", "no_new_handoff:"+agent))
		}
	}
	return outcomes
}

func (e *evidence) routeAsExpected() *benchmark.Route {
	if e.checks.Route == nil {
		return nil
	}
	taken, _ := e.routeTaken()
	return &taken
}
