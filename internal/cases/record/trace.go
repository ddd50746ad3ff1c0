package record

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// node is one span, with the content of its log records.
type node struct {
	*genai.View
	span       ptrace.Span
	scope      string
	resource   pcommon.Map
	start, end pcommon.Timestamp

	parent *node
	// model and agent are the nearest ancestors with those roles.
	model, agent *node
	// inTool marks what a tool did inside itself, which a replay does not run.
	inTool bool
	// inGuardrail marks the work of a check, which answers no user.
	inGuardrail bool
	placed      bool
	// modelsBelow counts the model spans directly inside this one.
	modelsBelow int
	// outerModel is the nearest model span above, be there an agent between. One that has such a span inside wraps.
	outerModel *node
	wraps      bool
	// tool is the nearest tool span above, unless an agent is between, and inner lists the spans whose tool this is.
	tool  *node
	inner []*node
	// owner is the outermost tool or retriever that an inTool span is in, and owned lists the spans whose owner this is.
	owner *node
	owned []*node
	// run is the outermost agent or chain at or above the span. It ends when the agent returns or pauses.
	run *node
}

func (n *node) root() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// trace is the spans of one trace, by start time and without resends.
type trace struct {
	fragments []fragment
	nodes     []*node
	calls     []*modelCall
	// continuesThread says that the first request goes on with a thread, though its span does not say which.
	continuesThread bool
}

func (t *trace) id() pcommon.TraceID { return t.fragments[0].trace }

func (in *intake) load(fragments []fragment) (*trace, error) {
	t, byID := &trace{fragments: fragments}, map[pcommon.SpanID]*node{}
	var logs logSet
	for _, f := range fragments {
		data, err := in.spool.get(f.extent)
		switch {
		case err != nil:
		case f.isLogs:
			err = logs.add(data)
		default:
			err = t.addSpans(data, byID)
		}
		if err != nil {
			return nil, fmt.Errorf("read a temporary file: %w", err)
		}
	}
	for _, n := range t.nodes {
		n.View, n.start, n.end = genai.ReadSpan(n.scope, n.span), n.span.StartTimestamp(), max(n.span.StartTimestamp(), n.span.EndTimestamp())
	}
	for _, record := range logs.inOrder() {
		if n := byID[record.SpanID()]; n != nil {
			n.Attach(record)
		}
	}
	slices.SortFunc(t.nodes, func(a, b *node) int {
		aID, bID := a.span.SpanID(), b.span.SpanID()
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), bytes.Compare(aID[:], bID[:]))
	})
	for _, n := range t.nodes {
		if parent := n.span.ParentSpanID(); !parent.IsEmpty() {
			n.parent = byID[parent]
		}
	}
	adoptAgents(t.nodes)
	t.arrange()
	return t, nil
}

// arrange reads the tree of nodes that know their parents.
func (t *trace) arrange() {
	for _, n := range t.nodes {
		place(n)
	}
	for _, n := range t.nodes {
		if n.owner != nil {
			n.owner.owned = append(n.owner.owned, n)
		}
	}
	t.calls = modelCalls(t)
}

func (t *trace) addSpans(data []byte, byID map[pcommon.SpanID]*node) error {
	traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(data)
	if err != nil {
		return err
	}
	resource := traces.ResourceSpans().At(0)
	scope := resource.ScopeSpans().At(0)
	for _, span := range scope.Spans().All() {
		if known := byID[span.SpanID()]; known != nil && !span.SpanID().IsEmpty() {
			complete(known.span, span)
			continue
		}
		n := &node{span: span, scope: scope.Scope().Name(), resource: resource.Resource().Attributes()}
		t.nodes, byID[span.SpanID()] = append(t.nodes, n), n
	}
	return nil
}

// complete adds what another piece of a span has, as when one is sent at its start and one at its end.
func complete(span, piece ptrace.Span) {
	for key, value := range piece.Attributes().All() {
		if _, has := span.Attributes().Get(key); !has {
			value.CopyTo(span.Attributes().PutEmpty(key))
		}
	}
	span.SetName(cmp.Or(span.Name(), piece.Name()))
	span.SetParentSpanID(cmp.Or(span.ParentSpanID(), piece.ParentSpanID()))
	span.SetStartTimestamp(cmp.Or(span.StartTimestamp(), piece.StartTimestamp()))
	span.SetEndTimestamp(max(span.EndTimestamp(), piece.EndTimestamp()))
	if piece.Status().Code() == ptrace.StatusCodeError {
		piece.Status().CopyTo(span.Status())
	}
	if span.Events().Len() == 0 {
		piece.Events().MoveAndAppendTo(span.Events())
	}
}

// adoptAgents puts an agent that was run as a tool under that tool's span, where
// some instrumentations leave it beside. The two last almost equally long, or have one name.
func adoptAgents(nodes []*node) {
	for i, agent := range nodes {
		if agent.Role != genai.RoleAgent || agent.parent == nil || agent.start == agent.end {
			continue
		}
		for _, tool := range nodes[max(0, i-mostParallel):min(len(nodes), i+mostParallel)] {
			if tool.Role == genai.RoleTool && tool.parent != agent && tool.start <= agent.start && agent.end <= tool.end &&
				(agent.end-agent.start >= (tool.end-tool.start)/10*9 || (tool.Tool == agent.Agent && tool.Tool != "")) {
				agent.parent = tool
			}
		}
	}
}

// place tells a node and its ancestors what is above them. It does not recurse,
// and it cuts a cycle, since the ids are the sender's.
func place(n *node) {
	var path []*node
	for ; n != nil && !n.placed; n = n.parent {
		n.placed, path = true, append(path, n)
	}
	if slices.Contains(path, n) {
		path[len(path)-1].parent = nil
	}
	for _, n := range slices.Backward(path) {
		if n.Role == genai.RoleAgent || n.Role == genai.RoleChain {
			n.run = n
		}
		p := n.parent
		if p == nil {
			continue
		}
		n.model, n.outerModel, n.agent, n.tool, n.inTool = p.model, p.outerModel, p.agent, p.tool, p.inTool
		n.inGuardrail = p.inGuardrail || p.IsGuardrail()
		if n.owner = p.owner; p.run != nil && !n.beginsRun() {
			n.run = p.run
		}
		switch p.Role {
		case genai.RoleModel:
			n.model, n.outerModel = p, p
		case genai.RoleAgent:
			n.model, n.tool, n.agent = nil, nil, p
		case genai.RoleTool:
			// A tool at the top is another program's way to call this agent.
			n.model, n.outerModel, n.tool, n.inTool = nil, nil, p, p.inTool || (p.parent != nil && isUsers(p))
		case genai.RoleRetriever:
			n.model, n.outerModel, n.tool, n.inTool = nil, nil, nil, true
		}
		if n.inTool && n.owner == nil {
			n.owner = p
		}
		if n.Role == genai.RoleModel && n.model != nil {
			n.model.modelsBelow++
		}
		if n.Role == genai.RoleModel && n.outerModel != nil {
			n.outerModel.wraps = true
		}
		if n.Role == genai.RoleTool && n.tool != nil && n.inTool {
			n.tool.inner = append(n.tool.inner, n)
		}
	}
}

const tick = pcommon.Timestamp(time.Millisecond)

// latestStart allows for JavaScript's SDK, which rounds a span's start down to the millisecond.
// A run that resumes at once then seems to begin before the one that paused has ended.
func (n *node) latestStart() pcommon.Timestamp {
	if n.start%tick == 0 {
		return n.start + tick - 1
	}
	return n.start
}

// follows reports whether the span began after another had ended.
func (n *node) follows(other *node) bool {
	return n.start >= other.end || (n.run != other.run && n.latestStart() >= other.end)
}

// beginsRun recognises a run under another's span. One trace of the Agents SDK may hold
// several, and Mastra puts a run that goes on after a pause under the one that paused.
func (n *node) beginsRun() bool {
	p := n.parent
	return n.Role == genai.RoleAgent && (n.IsAgentsSDK() || (p == p.run && n.latestStart() >= p.end && n.end > p.end && p.start < p.end))
}

// isUsers reports whether a tool's span is of the user's own tool, whether or not that ran to its end.
func isUsers(n *node) bool {
	executor := n.Executor()
	return executor == "" || executor == genai.ExecutorNone
}

// attribute returns the first value of a key on the spans, or else on their resources.
func (t *trace) attribute(key string) (pcommon.Value, bool) {
	for _, n := range t.nodes {
		if value, ok := n.span.Attributes().Get(key); ok {
			return value, true
		}
	}
	for _, n := range t.nodes {
		if value, ok := n.resource.Get(key); ok {
			return value, true
		}
	}
	return pcommon.Value{}, false
}

func (t *trace) session(key string) string {
	if value, ok := t.attribute(key); ok && key != "" {
		return value.AsString()
	}
	for _, n := range t.nodes {
		if id := n.Session(); id != "" && !n.inTool {
			return id
		}
	}
	return ""
}

// logSet gathers log records without their resends. Two equal records in one
// batch are two messages, such as a repeated "yes".
type logSet struct {
	records []plog.LogRecord
	counts  map[string]int
}

func (s *logSet) add(data []byte) error {
	logs, err := (&plog.ProtoUnmarshaler{}).UnmarshalLogs(data)
	if err != nil {
		return err
	}
	if s.counts == nil {
		s.counts = map[string]int{}
	}
	inBatch := map[string]int{}
	for _, record := range logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().All() {
		identity := fmt.Sprint(record.SpanID(), uint64(record.Timestamp()), uint64(record.ObservedTimestamp()),
			record.EventName(), record.Body().AsString(), record.Attributes().AsRaw())
		if inBatch[identity]++; inBatch[identity] > s.counts[identity] {
			s.counts[identity]++
			s.records = append(s.records, record)
		}
	}
	return nil
}

func (s *logSet) inOrder() []plog.LogRecord {
	slices.SortStableFunc(s.records, func(a, b plog.LogRecord) int {
		return cmp.Or(cmp.Compare(a.Timestamp(), b.Timestamp()), cmp.Compare(a.ObservedTimestamp(), b.ObservedTimestamp()))
	})
	return s.records
}
