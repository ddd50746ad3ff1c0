package record

import (
	"slices"
	"sort"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// assignSpans gives each tool span and recorded value to the round it belongs to.
func assignSpans(opening *round, rounds []*round) {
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
	previous := opening
	for _, r := range rounds {
		assign(r.call.before, previous)
		assign(r.call.after, r)
		previous = r
	}
}

func (r *round) add(n *node) {
	reportsSameCall := func(s *toolSpan) bool { // as a second instrumentation does
		return s.scope != n.scope && s.Tool == n.Tool && overlap(s.node, n) && (s.CallID == "" || n.CallID == "" || s.CallID == n.CallID)
	}
	switch {
	case n.Role != genai.RoleTool:
		r.values = append(r.values, n)
	case len(r.spans) > maxParallelCalls || !slices.ContainsFunc(r.spans, reportsSameCall):
		r.spans = append(r.spans, &toolSpan{node: n, ToolCall: n.ToolCall()})
	}
}

// placeAmongCalls notes, on each model call, the tool and value spans that followed it.
func placeAmongCalls(t *trace) {
	for _, n := range t.nodes {
		if n.inTool || len(t.calls) == 0 || (n.Role != genai.RoleTool && n.span.Name() != benchspan.ValueSpan) {
			continue
		}
		if n.Role == genai.RoleTool && n.parent == nil && n.start <= t.calls[0].start && n.end >= t.calls[0].end {
			continue // the call that started the agent
		}
		// Start times may tie to the millisecond, and then the ends decide.
		next := sort.Search(len(t.calls), func(i int) bool {
			c := t.calls[i]
			return c.start > n.start || (c.start == n.start && c.end > n.end && n.model != c.node)
		})
		switch {
		case next == 0:
			t.calls[0].before = append(t.calls[0].before, n)
		case next < len(t.calls) && !t.calls[next-1].asksForTools(): // it prepares the next call, which may open a turn
			t.calls[next].before = append(t.calls[next].before, n)
		default:
			t.calls[next-1].after = append(t.calls[next-1].after, n)
		}
	}
}
