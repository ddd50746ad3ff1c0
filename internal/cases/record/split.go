package record

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// splitTurns divides a conversation's model calls into the agent's turns.
func splitTurns(traces []*trace) [][]*modelCall {
	var turns [][]*modelCall
	for _, t := range traces {
		runs, prompts := untangle(t.calls), 0
		placeAmongRuns(t, runs)
		for _, call := range slices.Concat(runs...) {
			last := len(turns) - 1
			// Where one trace holds several prompts, each run of an agent has its own.
			if last >= 0 && continuesTurn(turns[last], call) && (prompts < 2 || !startsAnotherRun(turns[last], call)) {
				turns[last] = append(turns[last], call)
			} else {
				turns, prompts = append(turns, []*modelCall{call}), prompts+1
			}
		}
	}
	return turns
}

// untangle parts the runs that one agent made at the same time, for different prompts. Mostly it gives the calls as one run.
func untangle(calls []*modelCall) (runs [][]*modelCall) {
	waiting, isTangled := map[string]int{}, false
	for _, call := range calls {
		request, at := call.request().List, len(runs)-1
		isFirstAgents, prompt := sameSystem(call, calls[0]) && call.showsWholeRequest(), userText(request)
		switch earlier, isWaiting := waiting[prompt]; {
		case at < 0 || (isFirstAgents && isPrompt(request, len(request)-1)):
			runs, at = append(runs, nil), at+1
		case isFirstAgents && isWaiting && earlier != at:
			at, isTangled = earlier, true
		}
		if runs[at] = append(runs[at], call); isFirstAgents {
			waiting[prompt] = at
		}
	}
	if !isTangled {
		return [][]*modelCall{calls}
	}
	return runs
}

// sameSystem disregards digits, since a prompt may tell the time.
func sameSystem(a, b *modelCall) bool {
	return a.system() == b.system() || slices.Equal(strings.FieldsFunc(a.system(), unicode.IsDigit), strings.FieldsFunc(b.system(), unicode.IsDigit))
}

func continuesTurn(turn []*modelCall, call *modelCall) bool {
	first, previous, request := turn[0], turn[len(turn)-1], call.request().List
	for i := len(turn) - 2; i >= 0 && previous.isAside(); i-- {
		previous = turn[i]
	}
	endsWithPrompt := len(request) > 0 && (isPrompt(request, len(request)-1) || hasLaterPrompt(request, previous))
	if previous.trace != call.trace {
		endsWithResult := len(request) > 0 && !endsWithPrompt && request[len(request)-1].Role != genai.Assistant
		return endsWithResult && (previous.asksForTools() || previous.isSilent() || previous.writesCalls() || userText(request) == userText(previous.request().List))
	}
	if first.isAside() && len(turn) > 1 {
		first = turn[1]
	}
	awaitsResults := (previous.asksForTools() && !previous.answersThroughTool()) || previous.writesCalls()
	if awaitsResults && (!endsWithPrompt || len(call.shown()) <= len(previous.shown())+1) {
		return true
	}
	if call.request().Cut || !endsWithPrompt || (call.request().Opaque && (!first.request().Opaque || call.sharesInputWith(first))) || call.isAside() || previous.isAside() {
		return true
	}
	followsUp := resumedAt(request).loose == previous.leavesAt().loose || (previous.asksForTools() && repeatsPrompt(request, previous))
	anotherTask := sameSystem(call, first) && userText(request) != userText(first.request().List)
	if graph := call.graphRun(); !followsUp && graph != nil && graph == first.graphRun() {
		return true // a loop of the graph's own, as when it rewrites a query
	}
	if call.Role == genai.RoleModel && call.agent != nil && previous.agent != nil && (call.agent == previous.agent || call.agent.agent != nil) {
		isRerun := sameSystem(call, first) && (followsUp || (anotherTask && call.agent != previous.agent))
		return !isRerun || isFrameworksPrompt(call, previous)
	}
	return !followsUp && !anotherTask && call.link().Previous == ""
}

// graphRun is the span of the outermost LangGraph graph around a call, or nil.
func (c *modelCall) graphRun() (graph *node) {
	if c.GraphNode() == "" {
		return nil
	}
	for n := c.node; n != nil; n = n.parent {
		if n.GraphNode() != "" {
			graph = n.parent
		}
	}
	return graph
}

// sharesInputWith reports whether one span, with an input of its own, is around both calls.
func (c *modelCall) sharesInputWith(other *modelCall) bool {
	root := c.root()
	return root == other.root() && root != c.node && len(root.Input().List) > 0
}

var retryWords = regexp.MustCompile(`(?i)try again|retry|fix the|validation|invalid|feedback|final answer|tool result|^\W*(continue|error)`)

// isFrameworksPrompt reports whether a further user message within an agent's span is no user's, such as a retry.
func isFrameworksPrompt(call, previous *modelCall) bool {
	for agent := call.agent; agent != nil; agent = agent.agent {
		// A span that shows its input stands for one turn.
		if agent.start <= previous.start && len(agent.Input().List) > 0 {
			return true
		}
	}
	return previous.asksForTools() || retryWords.MatchString(userText(call.request().List)) || (!sameSystem(call, previous) && call.drawsOn(previous))
}

// repeatsPrompt reports whether a request has an earlier call's prompt just before its own.
func repeatsPrompt(request []genai.Message, earlier *modelCall) bool {
	start, _ := lastPrompt(request)
	return start > 0 && userText(request[:start]) == userText(earlier.request().List)
}

// hasLaterPrompt recognises a request from the middle of a turn whose first call has no span.
func hasLaterPrompt(request []genai.Message, earlier *modelCall) bool {
	start, _ := lastPrompt(request)
	return start >= len(earlier.request().List) && earlier.showsWholeRequest() && repeatsPrompt(request, earlier)
}

func startsAnotherRun(turn []*modelCall, call *modelCall) bool {
	previous, request := turn[len(turn)-1], call.request().List
	return call.agent != nil && call.agent.agent == nil && call.agent != previous.agent && !previous.asksForTools() && !call.isAside() &&
		len(request) > 0 && isPrompt(request, len(request)-1) && userText(request) != userText(turn[0].request().List)
}

// isPrompt reports whether a message is the user's own, and no result that was sent in the user's role.
func isPrompt(messages []genai.Message, at int) bool {
	if messages[at].Role != genai.User || len(genai.Observations(messages[at])) == 0 {
		return messages[at].Role == genai.User
	}
	start, end := lastRun(messages[:at], genai.Assistant)
	answer := round{answer: partsOf(messages[start:end], genai.Assistant)}
	written, _ := genai.WrittenCalls(answer.answer)
	return len(answer.calls())+len(written) == 0 || slices.ContainsFunc(messages[end:at], func(m genai.Message) bool { return m.Role == genai.Tool })
}

// lastPrompt returns where the last run of the user's own messages starts and ends.
func lastPrompt(messages []genai.Message) (start, end int) {
	end = len(messages)
	for end > 0 && !isPrompt(messages, end-1) {
		end--
	}
	for start = end; start > 0 && isPrompt(messages, start-1); {
		start--
	}
	return start, end
}

func userText(messages []genai.Message) string {
	start, end := lastPrompt(messages)
	return textOf(messages[start:end]...)
}
