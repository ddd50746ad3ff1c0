package record

import (
	"cmp"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// deepestSubAgent bounds the nesting, since each level reads the spans below it again.
const deepestSubAgent = 8

// subAgentOf records the work of a model inside a call as a turn of its own, or gives nil.
// A call that paused has several spans, and each holds a stretch of that turn.
func (d *draft) subAgentOf(use *toolUse) *benchmark.SubAgent {
	var traces []*trace
	var calls []*modelCall
	for _, span := range use.spans() {
		if inner := traceWithin(span); inner != nil && d.depth < deepestSubAgent {
			traces, calls = append(traces, inner), append(calls, inner.calls...)
		}
	}
	if len(calls) == 0 || len(calls) > maxModelCalls {
		return nil
	}
	for _, inner := range traces {
		placeAmongRuns(inner, [][]*modelCall{inner.calls})
	}
	t, sub, main := &turnCalls{calls: calls}, &draft{depth: d.depth + 1}, mainCall(calls)
	_ = sub.open(t, main) // its task may be in its system prompt alone
	name := use.asked.Tool
	if main.agent != nil && main.GraphNode() == "" {
		name = cmp.Or(main.agent.Agent, name)
	}
	if err := sub.addSteps(t); err != nil {
		return &benchmark.SubAgent{Name: name, Incomplete: []string{err.Error()}}
	}
	return &benchmark.SubAgent{Name: name, Messages: sub.messages, Steps: sub.Steps, Incomplete: sub.Gaps()}
}

// spans lists a call's, in order.
func (u *toolUse) spans() []*node {
	if u.span == nil {
		return u.waits
	}
	return append(slices.Clip(u.waits), u.span.node)
}

func (n *node) hasModelInside() bool {
	return slices.ContainsFunc(n.owned, func(inner *node) bool { return inner.Role == genai.RoleModel })
}

// traceWithin gives the spans inside a tool's as if they were all there is, or nil if no model is among them.
func traceWithin(tool *node) *trace {
	if !tool.hasModelInside() {
		return nil
	}
	t, copies := &trace{}, map[*node]*node{}
	for _, n := range tool.owned {
		copies[n] = &node{View: n.View, span: n.span, scope: n.scope, resource: n.resource, start: n.start, end: n.end}
		t.nodes = append(t.nodes, copies[n])
	}
	// A tool at the top would pass for another program's call to the agent.
	top := &node{View: blankView(), span: ptrace.NewSpan(), start: tool.start, end: tool.end}
	for _, n := range tool.owned {
		if copies[n].parent = copies[n.parent]; copies[n].parent == nil && n.Role == genai.RoleTool && n.Tool != tool.Tool {
			copies[n].parent = top
		}
	}
	t.arrange()
	return t
}

func blankView() *genai.View { return genai.ReadSpan("", ptrace.NewSpan()) }
