package observe

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// node is one span or log record of the agent's. A log record is a child of
// the span that it belongs to.
type node struct {
	benchspan.Facts
	role   genai.Role
	parent *node
	logs   []*node

	root *node
	// above is the nearest ancestor that is a model call, a tool call or an agent.
	above *node
	// tool is the nearest ancestor that is a tool call.
	tool *node
	// agent is the name of the innermost agent at or above the node, and
	// isAgent marks the span that stands for it.
	agent   string
	isAgent bool
	// inAgent is false where a chain would be the outermost one: at the top,
	// and again below each tool call.
	inAgent     bool
	inRetriever bool
	inGuardrail bool
	// firstTool is when the first tool call directly below the node started.
	firstTool pcommon.Timestamp
}

// tree is one case run's facts, without resends and in an order that does not
// depend on the order of arrival. Parents come before their children.
type tree struct {
	nodes  []*node
	runner []benchspan.Facts
}

type spanKey struct {
	trace pcommon.TraceID
	span  pcommon.SpanID
}

func newTree(facts []benchspan.Facts) *tree {
	t := &tree{}
	var nodes []*node
	spans, seen := map[spanKey]*node{}, map[string]bool{}
	for _, f := range facts {
		identity := string(f.TraceID[:]) + string(f.SpanID[:])
		if f.IsLog || f.SpanID.IsEmpty() {
			identity += fmt.Sprint(uint64(f.Start), f.Attrs)
		}
		if seen[identity] {
			continue
		}
		seen[identity] = true
		if f.Str(benchspan.Kind) != "" {
			t.runner = append(t.runner, f)
			continue
		}
		n := &node{Facts: f, role: genai.Role(f.Str(benchspan.Role))}
		nodes = append(nodes, n)
		if !f.IsLog && !f.SpanID.IsEmpty() {
			spans[spanKey{f.TraceID, f.SpanID}] = n
		}
	}
	slices.SortFunc(nodes, compareNodes)
	for _, n := range nodes {
		if !n.IsLog {
			n.parent = spans[spanKey{n.TraceID, n.ParentID}]
		} else if n.parent = spans[spanKey{n.TraceID, n.SpanID}]; n.parent != nil {
			n.parent.logs = append(n.parent.logs, n)
		}
	}
	adoptRelayed(nodes)
	for _, n := range nodes {
		t.place(n)
	}
	return t
}

func compareNodes(a, b *node) int {
	order := cmp.Or(cmp.Compare(a.Start, b.Start), bytes.Compare(a.TraceID[:], b.TraceID[:]), bytes.Compare(a.SpanID[:], b.SpanID[:]))
	if order != 0 {
		return order
	}
	return cmp.Compare(fmt.Sprint(a.IsLog, a.Attrs), fmt.Sprint(b.IsLog, b.Attrs))
}

// place adds a node after those of its ancestors that are not yet placed. It
// uses no recursion, and cuts a cycle, since the ids are the sender's.
func (t *tree) place(n *node) {
	var path []*node
	visiting := &node{}
	for ; n != nil && n.root == nil; n = n.parent {
		n.root = visiting
		path = append(path, n)
	}
	if n != nil && n.root == visiting {
		path[len(path)-1].parent = nil
	}
	for _, n := range slices.Backward(path) {
		n.inherit()
		t.nodes = append(t.nodes, n)
	}
}

func (n *node) inherit() {
	n.root = n
	if p := n.parent; p != nil {
		n.root, n.above, n.tool, n.agent, n.inAgent = p.root, p.above, p.tool, p.agent, p.inAgent
		n.inRetriever = p.inRetriever || p.role == genai.RoleRetriever
		n.inGuardrail = p.inGuardrail || p.Str(benchspan.Guardrail) != ""
		if p.isAgent || p.role == genai.RoleModel || p.role == genai.RoleTool {
			n.above = p
		}
		if p.role == genai.RoleTool {
			n.tool, n.inAgent = p, false
		}
		if n.IsLog && n.role == p.role { // it only repeats its span
			n.role = ""
		}
	}
	if above := n.above; above != nil && n.role == genai.RoleTool && (above.firstTool == 0 || n.Start < above.firstTool) {
		above.firstTool = n.Start
	}
	name := n.Str(benchspan.AgentName)
	n.isAgent = n.role == genai.RoleAgent || (n.role == genai.RoleChain && !n.inAgent)
	switch {
	case n.isAgent:
		n.agent, n.inAgent = cmp.Or(name, n.agent), true
	case n.role == genai.RoleModel && name != "":
		n.agent = name
	}
}

// strs returns a fact from the span or, failing that, from its log records.
func (n *node) strs(key string) []string {
	if text := n.Str(key); text != "" {
		return []string{text}
	}
	var texts []string
	for _, log := range n.logs {
		if text := log.Str(key); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (n *node) duration() pcommon.Timestamp { return max(n.End, n.Start) - n.Start }

func overlap(a, b *node) bool {
	return (a.Start < b.End && b.Start < a.End) || (a.Start == b.Start && a.End == b.End)
}
