package observe

import (
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

const tierLive = "live"

// ToolUse counts calls by tool.
type ToolUse map[string]ToolCount

// ToolCount is a tool's calls, and how many of them the user's own function ran.
type ToolCount struct {
	Calls    int `json:"calls"`
	Executed int `json:"executed"`
}

// Tools counts one case run's tool calls. Where the runner took part, its calls
// to the world are the record. Otherwise the agent's tool spans are, and one
// counts as executed unless its otis.bench.tier names another source.
func Tools(facts []benchspan.Facts) ToolUse {
	t := newTree(facts)
	use := ToolUse{}
	if len(t.runner) == 0 {
		for name, spans := range t.toolSpans() {
			for _, n := range spans {
				tier := n.Str(benchspan.Tier)
				use.add(orUnnamed(name), n.Str(benchspan.Executor) == "" && (tier == "" || tier == tierLive))
			}
		}
		return use
	}
	for _, f := range t.runner {
		if f.Str(benchspan.Kind) == benchspan.KindCall {
			use.add(f.Str(benchspan.Tool), f.Str(benchspan.Tier) == tierLive)
		}
	}
	for name, calls := range t.bypasses() {
		for range calls {
			use.add(name, true)
		}
	}
	return use
}

func (u ToolUse) add(tool string, executed bool) {
	count := u[tool]
	count.Calls++
	if executed {
		count.Executed++
	}
	u[tool] = count
}

// Merge adds another case run's counts.
func (u *ToolUse) Merge(other ToolUse) {
	if *u == nil {
		*u = ToolUse{}
	}
	for tool, count := range other {
		sum := (*u)[tool]
		(*u)[tool] = ToolCount{Calls: sum.Calls + count.Calls, Executed: sum.Executed + count.Executed}
	}
}

// Shares returns the share of each tool's calls that the user's own function ran.
func (u ToolUse) Shares() map[string]float64 {
	shares := make(map[string]float64, len(u))
	for tool, count := range u {
		shares[tool] = float64(count.Executed) / float64(max(1, count.Calls))
	}
	return shares
}

// toolSpans returns one span for each tool call, by the tool's name. Where
// several instrumentations report a tool, it takes the one that saw most calls.
func (t *tree) toolSpans() map[string][]*node {
	type source struct{ tool, reporter string }
	var sources []source
	reports := map[source][]*node{}
	names := toolNames{}
	for _, n := range t.nodes {
		if n.role != genai.RoleTool || repeatsOuterTool(n) {
			continue
		}
		from := source{names.resolve(n.Str(benchspan.ToolName), n.Str(benchspan.Reporter)), n.Str(benchspan.Reporter)}
		if reports[from] == nil {
			sources = append(sources, from)
		}
		reports[from] = append(reports[from], n)
	}
	spans := map[string][]*node{}
	for _, from := range sources {
		if len(reports[from]) > len(spans[from.tool]) {
			spans[from.tool] = reports[from]
		}
	}
	return spans
}

// repeatsOuterTool recognises the span of an MCP client or of a second
// instrumentation, directly inside the framework's span of the same call.
func repeatsOuterTool(n *node) bool {
	if n.above == nil || n.above.role != genai.RoleTool {
		return false
	}
	inner, outer := n.Str(benchspan.ToolName), n.above.Str(benchspan.ToolName)
	return inner == "" || SameTool(inner, outer)
}

// countToolCalls takes the larger count, since either source can have gaps: an
// unwrapped tool has no span, and some model spans leave out the calls.
func (t *tree) countToolCalls(calls []*modelCall) int {
	requested, spanned := 0, 0
	for _, call := range calls {
		requested += len(call.list(benchspan.RequestedTools))
	}
	for _, spans := range t.toolSpans() {
		spanned += len(spans)
	}
	return max(requested, spanned)
}
