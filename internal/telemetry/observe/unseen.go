package observe

import (
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// unseenTools names the tools that the model asked for and the agent went on
// from, with neither a span nor a call to the world. That is all that shows of
// an unwrapped tool under a client's instrumentation, but a call that the agent
// declined looks the same, so it stops no run.
func (t *tree) unseenTools(calls []*modelCall) (unseen []string) {
	if len(t.runner) == 0 || len(calls) == 0 {
		return nil
	}
	world, spans, agents := t.worldCalls(), t.toolSpans(), t.agentNames()
	handOffs := slices.DeleteFunc(slices.Clone(t.nodes), func(n *node) bool { return n.Str(benchspan.HandOffTo) == "" })
	var toolless []string
	for _, f := range t.runner {
		toolless = append(toolless, f.Strs(benchspan.Toolless)...)
	}
	for i, call := range calls[:len(calls)-1] {
		if call.reports[0].isRelayed() { // the runner chose which of its calls the agent got
			continue
		}
		// A hand-off's span does not bear the name that the model knows it by.
		if len(call.list(benchspan.RequestedTools)) == 1 && slices.ContainsFunc(handOffs, func(n *node) bool {
			return call.reports[0].Start <= n.Start && n.Start <= calls[i+1].reports[0].Start
		}) {
			continue
		}
		for _, name := range call.list(benchspan.RequestedTools) {
			if !world.knows(name) && spans[name] == nil && world.pauses[genai.PlainName(name)] == 0 && !isHandOff(name, agents) && !slices.Contains(toolless, name) {
				if LooksInvented(name, nil) {
					name = UnknownTool
				}
				unseen = union(unseen, []string{name})
			}
		}
	}
	return unseen
}
