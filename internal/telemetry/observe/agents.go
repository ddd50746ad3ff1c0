package observe

import (
	"cmp"
	"maps"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Route is the way of a case run from agent to agent. It leaves out what sub-agents did.
type Route struct {
	// HandOffs are the agents that were handed off to, in order.
	HandOffs []string
	// Agents has the plain names of all agents and graph nodes that have a span.
	Agents map[string]bool
	// First made the first model call, and Last the last one, if that asked for no tool.
	First, Last string
	// IsShown is false if nothing could have shown a hand-off.
	IsShown bool
}

// ReadRoute goes by the surest sign that there is: a hand-off's span, its call to the world, or the
// model's request. A request counts if it is for an agent that has a span, or for one of known,
// or if by has the agent that its tool leads to.
func ReadRoute(facts []benchspan.Facts, known []string, by map[string]string) (route Route) {
	t := newTree(facts)
	route.Agents = t.agentNames()
	agents := maps.Clone(route.Agents)
	for _, name := range known {
		agents[genai.PlainName(name)] = true
	}
	var spanned, called, requested []string
	for _, n := range t.byStart() {
		if target := n.Str(benchspan.HandOffTo); target != "" && !n.inSubAgent() && agents[genai.PlainName(target)] {
			spanned = append(spanned, target)
		}
	}
	for _, f := range slices.SortedFunc(slices.Values(t.runner), func(a, b benchspan.Facts) int { return cmp.Compare(a.Start, b.Start) }) {
		if target := f.Str(benchspan.HandOffTo); target != "" {
			called = append(called, target)
		}
	}
	for _, call := range t.modelCalls() {
		if route.IsShown = true; call.reports[0].inSubAgent() || call.reports[0].inGuardrail {
			continue
		}
		for _, tool := range call.list(benchspan.RequestedTools) {
			if by[tool] != "" {
				requested = append(requested, by[tool])
			} else if isHandOff(tool, agents) {
				requested = append(requested, genai.HandOffTarget(tool))
			}
		}
		if route.First, route.Last = cmp.Or(route.First, call.agent()), ""; len(call.list(benchspan.RequestedTools)) == 0 {
			route.Last = call.agent()
		}
	}
	for _, targets := range [][]string{requested, called, spanned} {
		if len(targets) > 0 {
			route.HandOffs, route.IsShown = slices.Compact(targets), true
		}
	}
	return route
}

func (t *tree) byStart() []*node { return slices.SortedFunc(slices.Values(t.nodes), compareNodes) }

// inSubAgent is false below a hand-off's span, where some frameworks run the next agent.
func (n *node) inSubAgent() bool {
	for tool := n.tool; tool != nil; tool = tool.tool {
		if tool.Str(benchspan.Executor) != string(genai.ExecutorFramework) {
			return true
		}
	}
	return false
}

// Delegating names the tools whose spans show a model or other tools at work inside.
func Delegating(facts []benchspan.Facts) (tools []string) {
	for n := range newTree(facts).delegatingTools() {
		tools = union(tools, []string{n.Str(benchspan.ToolName)})
	}
	return tools
}

// Use is one call of a tool.
type Use struct {
	Tool  string
	Start pcommon.Timestamp
}

// Unheld lists, in order, the calls that rightly did not ask the world: those that the provider or the
// framework ran, sub-agents, and retrievers that are not wrapped.
func Unheld(facts []benchspan.Facts) (uses []Use) {
	t := newTree(facts)
	world, delegating, agents := t.worldCalls(), t.delegatingTools(), t.agentNames()
	spanned := map[string]bool{}
	for name, spans := range t.toolSpans() {
		for _, n := range spans {
			executor := genai.Executor(n.Str(benchspan.Executor))
			if executor != genai.ExecutorNone && (executor != "" || delegating[n] || isHandOff(name, agents)) && !world.knows(name) {
				uses, spanned[name] = append(uses, Use{name, n.Start}), true
			}
		}
	}
	for _, call := range t.modelCalls() {
		for _, tool := range call.list(benchspan.ProviderTools) {
			if !spanned[tool] {
				uses = append(uses, Use{tool, call.reports[0].Start})
			}
		}
	}
	uses = append(uses, t.realRetrievals()...)
	slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Tool, b.Tool)) })
	return uses
}

// realRetrievals lists the retrievers' spans that no call to the world accounts for.
func (t *tree) realRetrievals() (uses []Use) {
	var world *worldCalls
	for _, n := range t.nodes {
		if n.role != genai.RoleRetriever || n.inRetriever {
			continue
		}
		if world == nil {
			world = t.worldCalls()
		}
		name := n.Str(benchspan.ToolName)
		if !world.knows(name) && !world.ranLive(n.tool) {
			uses = append(uses, Use{orUnnamed(name), n.Start})
		}
	}
	return uses
}

func (t *tree) realRetrievers() (names []string) {
	if len(t.runner) == 0 {
		return nil
	}
	for _, use := range t.realRetrievals() {
		names = union(names, []string{use.Tool})
	}
	return names
}

// isHandOff goes by the agent that took over, since transfer_to_account moves
// money and transfer_to_human_agents opens a ticket.
func isHandOff(tool string, agents map[string]bool) bool {
	target := genai.HandOffTarget(tool)
	return target != "" && agents[genai.PlainName(target)]
}
