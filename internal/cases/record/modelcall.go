package record

import (
	"cmp"
	"slices"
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

	request func() genai.Messages
	answer  func() genai.Messages
	prompt  func() (string, genai.Visibility)
}

// mostParallel bounds a search among neighbours, so that a flood of simultaneous spans stays linear.
const mostParallel = 16

// modelCalls returns the agent's own calls that were answered, in order.
func modelCalls(t *trace) []*modelCall {
	var calls []*modelCall
	for _, n := range t.nodes {
		if n.Role != genai.RoleModel || n.modelsBelow > 0 || n.inTool || (n.Failed() && len(n.Output().List) == 0) {
			continue
		}
		reports := []*node{n}
		for outer := n.model; outer != nil && outer.modelsBelow == 1; outer = outer.model {
			reports = append(reports, outer)
		}
		recent := calls[max(0, len(calls)-mostParallel):]
		if i := slices.IndexFunc(recent, func(c *modelCall) bool { return c.isAlsoReportedBy(n) }); i >= 0 {
			recent[i].reports = append(recent[i].reports, reports...)
			continue
		}
		c := &modelCall{node: n, trace: t, reports: reports}
		c.request, c.answer, c.prompt = sync.OnceValue(c.readRequest), sync.OnceValue(c.readAnswer), sync.OnceValues(c.readPrompt)
		calls = append(calls, c)
	}
	addRelayedAnswers(t.nodes, calls)
	return calls
}

func overlap(a, b *node) bool { return a.start <= b.end && b.start <= a.end }

// isAlsoReportedBy recognises the span that a second instrumentation makes of
// the same call, in another branch.
func (c *modelCall) isAlsoReportedBy(n *node) bool {
	if !overlap(c.node, n) || slices.ContainsFunc(c.reports, func(report *node) bool { return report.scope == n.scope }) {
		return false
	}
	if c.ResponseID != "" && n.ResponseID != "" {
		return c.ResponseID == n.ResponseID
	}
	return !c.InputTokens.Known || !n.InputTokens.Known || (c.InputTokens == n.InputTokens && c.OutputTokens == n.OutputTokens)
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
			parts += 1 + len(message.Parts)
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
	return fullest(copies)
}

func (c *modelCall) readAnswer() genai.Messages {
	var copies []genai.Messages
	for _, report := range c.reports {
		copies = append(copies, report.Output())
	}
	answer := fullest(append(copies, c.relayed))
	// Some frameworks put the answer on the step around the call.
	if step := c.reports[len(c.reports)-1].parent; len(answer.List) == 0 && step != nil && step.Role == "" {
		return fullest([]genai.Messages{answer, step.Output()})
	}
	return answer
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
	return len(answer.Calls()) > 0 || slices.ContainsFunc(answer.List, func(m genai.Message) bool {
		return slices.Contains([]string{"tool_call", "tool_calls", "tool-calls", "tool_use", "function_call"}, m.FinishReason)
	})
}
