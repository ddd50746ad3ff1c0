package record

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/world"
)

// A turn's answer is mostly its last model call's text. This file finds it where it is not.

// answerIndex returns the call that gave the turn's answer. Those after it are asides.
func (t *turnCalls) answerIndex() int {
	last := len(t.calls) - 1
	for last > 0 && t.calls[last].isAside() && !t.reachedUser(t.calls[last]) {
		last--
	}
	for i := last - 1; i >= max(0, last-mostParallel) && (!t.calls[i+1].asksForTools() || t.calls[i+1].answersThroughTool()); i-- {
		call, text := t.calls[i], textOf(t.calls[i].answer().List...)
		if call.system() == t.calls[last].system() || len(t.calls[i+1].after) > 0 {
			break
		}
		if call.asksForTools() || text == "" || len(t.calls[i+1].before) > 0 {
			continue
		}
		given := t.givenAnswer(call)
		// What follows the agent's work with its tools, and is told nothing of it, cannot be the answer.
		isUntold := len(call.shown()) > 0 && len(call.shown()[len(call.shown())-1].replies) == 0 &&
			!t.calls[last].drawsOn(call) && len(resultsIn(t.calls[last].request().List)) == 0
		switch {
		case given != "" && given == textOf(t.calls[last].answer().List...):
			return last
		case given == text || isUntold:
			return i
		}
	}
	return last
}

func (t *turnCalls) reachedUser(call *modelCall) bool {
	given := t.givenAnswer(call)
	return given != "" && given == textOf(call.answer().List...)
}

// givenAnswer returns the answer that reached the user, as the next turn or the outermost span shows it.
func (t *turnCalls) givenAnswer(call *modelCall) (text string) {
	if t.next != nil {
		if shown := t.shownBy(t.next); len(shown) > 0 {
			return textOf(genai.Message{Parts: shown[len(shown)-1].answer})
		}
	}
	for n := call.parent; n != nil; n = n.parent {
		if n.end < t.calls[len(t.calls)-1].end && n.parent != nil {
			continue // it speaks for one step only
		}
		if output := n.Output().List; len(output) > 0 {
			text = textOf(output[len(output)-1])
		}
	}
	return text
}

// drawsOn reports whether a request holds an earlier call's answer.
func (c *modelCall) drawsOn(earlier *modelCall) bool {
	text := textOf(earlier.answer().List...)
	return text != "" && c.wasSent(text)
}

func (c *modelCall) wasSent(text string) bool {
	return strings.Contains(c.system()+textOf(c.request().List...), text)
}

// answersThroughTool reports whether all that the call asks for is to give a structured answer.
func (c *modelCall) answersThroughTool() bool {
	calls := c.answer().Calls()
	return len(calls) == 1 && c.isAnswerCall(calls[0])
}

func (c *modelCall) isAnswerCall(call genai.Part) bool {
	return genai.IsAnswerTool(call.Tool) || slices.ContainsFunc(c.reports, func(n *node) bool { return n.OffersAsAnswer(call.Tool) })
}

// forcesAnswer reports whether the request takes a tool for the answer's, and its name does not say that it acts.
func (c *modelCall) forcesAnswer(tool string) bool {
	return c.MayAnswerThrough(tool) && !slices.ContainsFunc(world.Words(tool), func(word string) bool {
		return world.IsVerb(word) && world.KindOf(word, &benchmark.Manifest{}) == benchmark.Write
	})
}

// answeredThrough reports whether a logged request shows that an earlier answer was taken through this tool.
func (c *modelCall) answeredThrough(tool string) bool {
	return c.IsLogged() && slices.ContainsFunc(c.shown(), func(r *round) bool {
		return len(r.calls()) == 1 && r.asksFor(tool) && len(r.results) == 1 && genai.ConfirmsAnswer(r.results[0].Value.Text)
	})
}

// findOutput marks the calls that carry a structured answer and run no tool. It returns the answer that ends the turn, if any.
func findOutput(rounds []*round) (output jsontext.Value) {
	for i, r := range rounds {
		isLast := i == len(rounds)-1
		for _, use := range r.uses {
			if use.isAnswer = r.carriesAnswer(use, isLast); use.isAnswer && isLast && use.asked.Value.Visibility == genai.Shown {
				output = argsJSON(use.asked.Value)
			}
		}
	}
	return namedAnswer(output)
}

// namedAnswer opens the object around an answer that is none, since a tool's arguments must be one.
func namedAnswer(output jsontext.Value) jsontext.Value {
	if members := gjson.ParseBytes(output).Map(); len(members) == 1 {
		for _, name := range []string{"answer", "response"} {
			if value, ok := members[name]; ok {
				return jsontext.Value(value.Raw)
			}
		}
	}
	return output
}

func (r *round) carriesAnswer(use *toolUse, isLast bool) bool {
	ran := use.span != nil && !use.span.Failed && use.span.Executor() == ""
	switch {
	case use.result != nil && genai.ConfirmsAnswer(use.result.Value.Text):
		return true
	case use.span != nil && (use.span.OffersAsAnswer(use.asked.Tool) || genai.ConfirmsAnswer(use.span.Result.Text)):
		return true
	case r.call == nil:
		return genai.IsAnswerTool(use.asked.Tool) && !ran
	case r.call.isAnswerCall(use.asked):
		return isLast || !ran
	case use.span != nil || use.result != nil:
		return false
	}
	if isLast && (genai.IsNamedLikeAnswer(use.asked.Tool) || r.call.forcesAnswer(use.asked.Tool) || r.call.answeredThrough(use.asked.Tool)) {
		return true
	}
	// A tool of any name is that one, if a step around the call gave its arguments as its own output.
	for n := r.call.parent; n != nil; n = n.parent {
		if n.Returns(use.asked.Value.Text) {
			return true
		}
	}
	return false
}

// completeFromAgent takes a final answer that the model's span lost from the agent's.
func (r *round) completeFromAgent() {
	for agent := r.call.agent; agent != nil && len(r.answer) == 0 && len(r.spans) == 0; agent = agent.agent {
		if output := agent.Output(); !output.Cut && len(output.List) > 0 && len(output.Calls()) == 0 {
			r.answer = partsOf(output.List[len(output.List)-1:], genai.Assistant)
			r.lossy = len(r.answer) == 0
		}
	}
}

// wasTripped reports whether a guardrail kept the call's answer from the user.
func (c *modelCall) wasTripped() bool {
	for n := c.parent; n != nil; n = n.parent {
		if n.TrippedGuardrail() {
			return true
		}
	}
	return false
}

// outerAnswer returns the answer that the outermost span gave, if the recording's last step would not show it.
func outerAnswer(last *round) string {
	root := last.call.root()
	if root == last.call.node || root.Role == genai.RoleModel {
		return ""
	}
	output := root.Output().Opened()
	if output.Cut || output.Opaque || len(output.List) == 0 {
		return ""
	}
	final := output.List[len(output.List)-1]
	if final.Role != genai.Assistant || slices.ContainsFunc(final.Parts, func(part genai.Part) bool { return part.Kind != genai.PartText || isIncomplete(part) }) {
		return ""
	}
	given, said := textOf(final), textOf(genai.Message{Parts: last.answer})
	isModels := said != "" && (strings.Contains(given, said) || strings.Contains(said, given))
	// With a call after it, nothing else would show that the model's text was the answer.
	if genai.MayHoldCall(given) || (isModels && (len(last.uses) == 0 || last.call.asksForTools())) {
		return ""
	}
	return given
}

// keepReply takes what a service made of the model's answer, since that is what a run gets.
func (d *draft) keepReply(t *turnCalls) {
	if reply := t.calls[len(t.calls)-1].Reply(); reply != "" && !d.Unfinished {
		d.Output, d.rewordsText = jsonvalue.Quote(reply), d.Output == nil
	}
}

// endWith takes the agent's own answer where its work went on after the last model call.
func (d *draft) endWith(last *round) {
	if calls := last.call.trace.calls; last.call != calls[len(calls)-1] {
		return
	}
	hasUntyped := len(last.uses) == 0 && slices.ContainsFunc(last.call.trace.nodes, func(n *node) bool { return n.isUntypedAfter(last.call) })
	if len(last.uses) == 0 && !hasUntyped {
		return
	}
	if given := outerAnswer(last); given != "" {
		if d.Output = jsonvalue.Quote(given); hasUntyped {
			d.Incomplete = append(d.Incomplete, "the agent's answer is not the model's, and a span between them has no type; if that is a tool's, mark it as one")
		}
	}
}
