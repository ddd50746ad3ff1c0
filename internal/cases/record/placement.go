package record

import (
	"slices"
	"sort"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// assignSpans gives each tool span and recorded value to the round it belongs to.
func assignSpans(rounds []*round) {
	byCallID := map[string][]*round{}
	for _, r := range rounds {
		for _, part := range r.answer {
			if part.Kind == genai.PartCall && part.CallID != "" {
				byCallID[part.CallID] = append(byCallID[part.CallID], r)
			}
		}
	}
	assign := func(nodes []*node, byTime *round) {
		for _, n := range nodes {
			// An id is surer than a clock, unless it repeats.
			if owners := byCallID[n.CallID]; len(owners) == 1 {
				owners[0].add(n)
			} else {
				byTime.add(n)
			}
		}
	}
	previous := rounds[0]
	for _, r := range rounds {
		if r.call != nil {
			assign(r.call.before, previous)
			assign(r.call.after, r)
			previous = r
		}
	}
}

func (r *round) add(n *node) {
	switch {
	case n.Paused():
		r.paused = append(r.paused, n)
		return
	case n.Role == genai.RoleRetriever && r.asksFor(n.Tool): // a tool that was traced as what it does
	case n.Role != genai.RoleTool:
		r.values = append(r.values, n)
		return
	case n.Executor() == genai.ExecutorProvider && !r.asksFor(n.Tool):
		r.provided = append(r.provided, n)
		return
	case n.HandOffTo() != "" && !r.asksFor(n.Tool):
		r.handOffs = append(r.handOffs, n)
		return
	}
	span := &toolSpan{node: n, ToolCall: n.ToolCall()}
	for _, inner := range n.inner {
		if len(n.inner) == 1 && inner.Tool == n.Tool { // a second instrumentation, inside the first
			span.fillFrom(inner.ToolCall())
		}
	}
	reportsSameCall := func(s *toolSpan) bool { // as a second instrumentation does
		return s.scope != n.scope && s.Tool == n.Tool && overlap(s.node, n) && (s.CallID == "" || n.CallID == "" || s.CallID == n.CallID) &&
			(min(s.Args.Visibility, span.Args.Visibility) != genai.Shown || byArguments(&toolUse{asked: genai.Part{Tool: s.Tool, Value: s.Args}}, span) ||
				byArguments(&toolUse{asked: genai.Part{Tool: s.Tool, Value: span.Args}}, s))
	}
	if len(r.spans) > maxParallelCalls || !slices.ContainsFunc(r.spans, reportsSameCall) {
		r.spans = append(r.spans, span)
	}
}

func (n *node) isValue() bool { return n.span.Name() == benchspan.ValueSpan }

// placeAmongRuns notes, on each model call, the spans of tools, values and pauses that followed it.
func placeAmongRuns(t *trace, runs [][]*modelCall) {
	// Between runs that overlap, a span goes by the call that it answers.
	askedIn := map[string][]*modelCall{}
	keyOf := func(tool string, args genai.Value) string {
		value, _ := jsonvalue.Parse(argsJSON(args))
		return tool + "\x00" + jsonvalue.Canonical(value)
	}
	if len(runs) > 1 {
		for _, run := range runs {
			for _, call := range run {
				for _, asked := range call.answer().Calls() {
					askedIn[asked.CallID], askedIn[keyOf(asked.Tool, asked.Value)] = run, run
				}
			}
		}
	}
	callsFor := func(n *node) []*modelCall {
		if len(askedIn) == 0 {
			return t.calls
		}
		if run := askedIn[n.CallID]; n.CallID != "" && run != nil {
			return run
		}
		if run := askedIn[keyOf(n.Tool, n.ToolCall().Args)]; run != nil {
			return run
		}
		return t.calls
	}
	for _, n := range t.nodes {
		if n.inTool || len(t.calls) == 0 || (n.Role != genai.RoleTool && n.Role != genai.RoleRetriever && !n.isValue() && !n.Paused()) {
			continue
		}
		if n.Role == genai.RoleTool && n.parent == nil && n.start <= t.calls[0].start && n.end >= t.calls[0].end {
			continue // the call that started the agent
		}
		// A step that paused may have begun before its last model call.
		if n.Role != genai.RoleTool && n.Paused() {
			at := sort.Search(len(t.calls), func(i int) bool {
				return t.calls[i].start > n.end || (t.calls[i].run != n.run && t.calls[i].follows(n))
			})
			if at == 0 {
				t.calls[0].before = append(t.calls[0].before, n)
			} else {
				t.calls[at-1].after = append(t.calls[at-1].after, n)
			}
			continue
		}
		placeAmong(callsFor(n), n)
	}
}

func placeAmong(calls []*modelCall, n *node) {
	// Start times may tie to the millisecond, and then the ends decide.
	next := sort.Search(len(calls), func(i int) bool {
		c := calls[i]
		return c.start > n.start || (c.start == n.start && c.end > n.end && n.model != c.node)
	})
	asker := next - 1
	for asker > 0 && calls[asker].isAside() {
		asker--
	}
	switch {
	case asker < next-1 && n.Role == genai.RoleTool && calls[asker].asksForTools(): // a guardrail ran beside it
		calls[asker].after = append(calls[asker].after, n)
	case next == 0:
		calls[0].before = append(calls[0].before, n)
	case next < len(calls) && !calls[next-1].asksForTools(): // it prepares the next call, which may open a turn
		calls[next].before = append(calls[next].before, n)
	default:
		calls[next-1].after = append(calls[next-1].after, n)
	}
}
