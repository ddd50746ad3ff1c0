package record

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// modelCall is one request to a model, however many spans report it. Its
// content is decoded when it is first asked for.
type modelCall struct {
	*node   // the innermost report
	trace   *trace
	reports []*node
	relayed genai.Messages
	// before and after are the tool and value spans next to it.
	before, after []*node

	// isLastOfStep says that no later call has the same parent.
	isLastOfStep bool

	request func() genai.Messages
	answer  func() genai.Messages
	prompt  func() (string, genai.Visibility)
	// shown gives the answers that the request repeats.
	shown func() []*round
	// isAside recognises a call that answers no user, such as for a chat's title.
	isAside func() bool
}

func newModelCall(t *trace, reports ...*node) *modelCall {
	c := &modelCall{node: reports[0], trace: t, reports: reports}
	c.forget()
	return c
}

// forget has the content read again, as is needed once there is another report.
func (c *modelCall) forget() {
	c.request, c.answer, c.prompt = sync.OnceValue(c.readRequest), sync.OnceValue(c.readAnswer), sync.OnceValues(c.readPrompt)
	c.isAside = sync.OnceValue(c.readIsAside)
	c.shown = sync.OnceValue(func() []*round { return roundsShownIn(c.request().List) })
}

// mostParallel bounds a search among neighbours, so that a flood of simultaneous spans stays linear.
const mostParallel = 16

// modelCalls returns the agent's own calls that were answered, in order.
func modelCalls(t *trace) []*modelCall {
	var calls []*modelCall
	for _, n := range t.nodes {
		if n.Role != genai.RoleModel || n.wraps || n.inTool || (n.Failed() && len(n.Output().List) == 0) {
			continue
		}
		reports := []*node{n}
		for outer := n.model; outer != nil && outer.modelsBelow == 1; outer = outer.model {
			reports = append(reports, outer)
		}
		call, recent := newModelCall(t, reports...), calls[max(0, len(calls)-mostParallel):]
		if i := slices.IndexFunc(recent, call.isAlsoReportedBy); i >= 0 {
			recent[i].reports = append(recent[i].reports, reports...)
		} else {
			calls = append(calls, call)
		}
	}
	// Where times are too coarse to order calls, a later request is a longer one.
	slices.SortStableFunc(calls, func(a, b *modelCall) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Compare(len(a.shown()), len(b.shown()))
	})
	steps := map[*node]bool{}
	for _, call := range slices.Backward(calls) {
		step := call.reports[len(call.reports)-1].parent
		call.isLastOfStep, steps[step] = !steps[step], true
		call.forget()
	}
	addRelayedAnswers(t.nodes, calls)
	if !slices.ContainsFunc(t.nodes, func(n *node) bool { return n.Role == genai.RoleModel }) {
		return agentRuns(t)
	}
	return calls
}

// agentRuns lets each agent's span stand for its model calls, where those have
// none. Without a sign of any tool call, there is no telling that none was made.
func agentRuns(t *trace) (calls []*modelCall) {
	hasTools := slices.ContainsFunc(t.nodes, func(n *node) bool { return n.Role == genai.RoleTool })
	for _, n := range t.nodes {
		if (n.Role != genai.RoleAgent && n.Role != genai.RoleChain) || n.inTool || (len(calls) > 0 && n.end <= calls[len(calls)-1].end) {
			continue
		}
		call := newModelCall(t, n)
		if userText(call.request().List) != "" && !call.request().Opaque && len(call.answer().List) > 0 && (hasTools || len(call.answer().Calls()) > 0) {
			calls = append(calls, call)
		}
	}
	return calls
}

func overlap(a, b *node) bool { return a.start <= b.end && b.start <= a.end }

// isAlsoReportedBy recognises the span that a second instrumentation makes of
// the same call, in another branch.
func (c *modelCall) isAlsoReportedBy(other *modelCall) bool {
	if !overlap(c.node, other.node) {
		return false
	}
	sameID := c.ResponseID != "" && c.ResponseID == other.ResponseID
	sameScope := slices.ContainsFunc(other.reports, func(report *node) bool { return report.scope == c.scope })
	if sameID && !sameScope {
		return true
	}
	own, others := c.answer(), other.answer()
	calls, otherCalls, text, otherText := own.Calls(), others.Calls(), textOf(own.List...), textOf(others.List...)
	bothCall := len(calls) > 0 && len(otherCalls) > 0
	switch {
	case bothCall && !sameCall(calls[0], otherCalls[0]), !strings.Contains(text, otherText) && !strings.Contains(otherText, text):
		return false
	case len(c.shown()) != len(other.shown()) && c.showsWholeRequest() && other.showsWholeRequest():
		return false
	case sameID || (bothCall && calls[0].CallID != "" && calls[0].CallID == otherCalls[0].CallID):
		return true
	case sameScope: // an export may have lost the scopes, but two calls of one program do not nest
		return c.scope == "" && c.span.Name() != other.span.Name() && c.end <= other.end && c.start < c.end && (bothCall || (text != "" && text == otherText))
	case c.ResponseID != "" && other.ResponseID != "":
		return false
	}
	return !c.InputTokens.Known || !other.InputTokens.Known || (c.InputTokens == other.InputTokens && c.OutputTokens == other.OutputTokens)
}

func (c *modelCall) showsWholeRequest() bool {
	return !c.request().Cut && userText(c.request().List) != ""
}

// addRelayedAnswers gives each call the answer that the step around it passed on.
func addRelayedAnswers(nodes []*node, calls []*modelCall) {
	for _, n := range nodes {
		id, answer := n.RelayedAnswer()
		if len(answer.List) == 0 {
			continue
		}
		// The call that the step wraps is the last to start before the step ends.
		i, _ := slices.BinarySearchFunc(calls, n, func(c *modelCall, n *node) int { return cmp.Compare(c.start, n.end) })
		if i > 0 && overlap(calls[i-1].node, n) && len(calls[i-1].relayed.List) == 0 && cmp.Or(calls[i-1].ResponseID, id) == id {
			calls[i-1].relayed = answer
		}
	}
}

// fullest returns the best of several copies: a whole one, with the most parts.
func fullest(copies []genai.Messages) genai.Messages {
	worth := func(m genai.Messages) (parts int) {
		for _, message := range m.List {
			parts++
			for _, part := range message.Parts {
				if part.Kind != genai.PartText || part.Value.Visibility != genai.Hidden {
					parts++
				}
			}
		}
		if parts > 0 && !m.Cut {
			parts += 1 << 30
		}
		return parts
	}
	return slices.MaxFunc(copies, func(a, b genai.Messages) int { return cmp.Compare(worth(a), worth(b)) })
}

func (c *modelCall) readRequest() genai.Messages {
	var copies []genai.Messages
	for _, report := range c.reports {
		copies = append(copies, report.Input())
	}
	request := fullest(copies)
	if c.Role == genai.RoleModel || (!request.Opaque && len(request.List) > 0) {
		return request
	}
	state := c.Output().List // an agent's output may be its whole conversation
	if _, end := lastPrompt(state); end > 0 {
		return genai.Messages{List: slices.DeleteFunc(state[:end], func(m genai.Message) bool { return m.Role == genai.System })}
	}
	return request.Opened()
}

func (c *modelCall) readAnswer() genai.Messages {
	var copies []genai.Messages
	for _, report := range c.reports {
		copies = append(copies, report.Output())
	}
	answer := fullest(append(copies, c.relayed))
	// Some frameworks put the answer on the step around the call.
	if step := c.reports[len(c.reports)-1].parent; len(answer.List) == 0 && step != nil && step.Role == "" && c.isLastOfStep {
		answer = fullest([]genai.Messages{answer, step.Output()})
	}
	if c.parent != nil && len(partsOf(answer.List, genai.Assistant)) == 0 {
		if streamed := c.streamedCalls(); streamed != nil {
			answer.List = streamed
		}
	}
	// A graph's output is its whole state.
	if _, end := lastRun(answer.List, genai.User); end > 0 {
		answer.List = answer.List[end:]
	}
	return answer
}

func (c *modelCall) streamedCalls() []genai.Message {
	var calls []genai.Part
	nodes := c.trace.nodes
	from := sort.Search(len(nodes), func(i int) bool { return nodes[i].start >= c.start })
	for _, n := range nodes[from:min(len(nodes), from+maxParallelCalls)] {
		if n.start > c.parent.end {
			break
		}
		if call, ok := n.StreamedCall(); ok && (n.parent == c.node || n.parent == c.parent) {
			calls = append(calls, call)
		}
	}
	if calls == nil {
		return nil
	}
	return []genai.Message{{Role: genai.Assistant, Parts: calls}}
}

func (c *modelCall) readPrompt() (string, genai.Visibility) {
	best := genai.Hidden
	for _, n := range c.withAgent() {
		text, visibility := n.Prompt().Text()
		if visibility == genai.Shown {
			return text, visibility
		}
		best = max(best, visibility)
	}
	return "", best
}

func (c *modelCall) system() string {
	text, _ := c.prompt()
	return text
}

func (c *modelCall) definitions() []genai.Definition {
	for _, n := range c.withAgent() {
		if definitions, visibility := n.Toolset().Definitions(); visibility == genai.Shown {
			return definitions
		}
	}
	return nil
}

// withAgent adds the agent's span, where some frameworks put the prompt.
func (c *modelCall) withAgent() []*node {
	if c.agent == nil {
		return c.reports
	}
	return append(slices.Clip(c.reports), c.agent)
}

// asksForTools reports whether the turn goes on after this call.
func (c *modelCall) asksForTools() bool {
	answer := c.answer()
	if _, end := lastRun(answer.List, genai.Tool); end > 0 { // the span holds a whole loop
		answer.List = answer.List[end:]
	}
	return len(answer.Calls()) > 0 || slices.ContainsFunc(answer.List, func(m genai.Message) bool {
		return slices.Contains([]string{"tool_call", "tool_calls", "tool-calls", "tool_use", "function_call"}, m.FinishReason)
	})
}

// isSilent reports whether the answer shows neither a word nor a call.
func (c *modelCall) isSilent() bool {
	return textOf(c.answer().List...) == "" && len(c.answer().Calls()) == 0
}

// writesCalls reports whether the answer's text is marked as a call.
func (c *modelCall) writesCalls() bool {
	_, marked := genai.WrittenCalls(partsOf(c.answer().List, genai.Assistant))
	return marked
}

// link says how the request refers to what the provider holds.
func (c *modelCall) link() (link genai.Link) {
	for _, report := range c.reports {
		link = cmp.Or(link, report.Link())
	}
	return link
}
