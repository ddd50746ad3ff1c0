package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// maxModelCalls bounds a turn. Each request repeats those before it.
const maxModelCalls = 1000

// TriggerAttribute holds the input of a run that no user started.
const TriggerAttribute = "benchcol.trigger"

// assemble drafts the recording of one turn. Before is the turn before it, if known.
func assemble(t *turnCalls, before *draft, options Options) (*draft, error) {
	if len(t.calls) > maxModelCalls {
		return nil, fmt.Errorf("the turn has %d model calls, and the limit is %d", len(t.calls), maxModelCalls)
	}
	first := t.calls[0]
	d := &draft{source: first.trace.fragments[0]}
	d.Context = map[string]jsontext.Value{}
	if first.start > 0 {
		d.Context["recordedAt"] = jsonvalue.Quote(first.start.AsTime().Format(time.RFC3339))
	}
	for name, key := range options.Context {
		if value, ok := first.trace.attribute(key); ok {
			d.Context[name] = attributeJSON(value)
		}
	}
	if value, ok := first.trace.attribute(cmp.Or(options.Trigger, TriggerAttribute)); ok {
		d.Trigger = attributeJSON(value)
	}
	main := mainCall(t.calls)
	if err := d.open(t, main); err != nil {
		return nil, err
	}
	d.resume(before, main)
	d.lastTrace = t.calls[len(t.calls)-1].trace
	if err := d.addSteps(t); err != nil {
		return nil, err
	}
	d.reopen(main)
	d.keepOwnWords(t)
	d.keepReply(t)
	d.noteAgent(t, main, before)
	if !slices.ContainsFunc(d.Steps, func(step benchmark.Step) bool { return step.Response != nil || step.Kind == benchmark.StepTool }) {
		return nil, noContent(first, "answers", first.answer())
	}
	return d, nil
}

func attributeJSON(value pcommon.Value) jsontext.Value {
	if value.Type() != pcommon.ValueTypeStr {
		if raw, err := json.Marshal(value.AsRaw(), json.Deterministic(true), jsonvalue.Lenient); err == nil {
			return raw
		}
	}
	return valueJSON(value.AsString())
}

// addSteps accounts for all that the turn's calls and spans show.
func (d *draft) addSteps(t *turnCalls) error {
	end := t.answerIndex() + 1
	asides := t.calls[end:]
	t.calls, d.lastResponse = t.calls[:end], t.calls[end-1].ResponseID
	for _, aside := range asides { // what the agent did meanwhile is still its own
		t.calls[end-1].after = slices.Concat(t.calls[end-1].after, aside.before, aside.after)
	}
	rounds := append([]*round{{}}, t.rounds()...)
	assignSpans(rounds)
	if slices.ContainsFunc(rounds, func(r *round) bool { return max(len(r.answer), len(r.spans), len(r.results)) > maxParallelCalls }) {
		return fmt.Errorf("one answer has more than the limit of %d tool calls", maxParallelCalls)
	}
	last := rounds[len(rounds)-1]
	if last.call != nil {
		last.completeFromAgent()
	}
	pairCalls(rounds)
	findHandOffs(rounds)
	findStops(rounds)
	d.Output = findOutput(rounds)
	for _, r := range rounds {
		if r.isMadeUp() {
			continue
		}
		if err := d.addRound(r); err != nil {
			return err
		}
	}
	for _, aside := range asides {
		var calls benchmark.Content
		for i, call := range aside.answer().Calls() {
			calls = append(calls, callPart(call, inventedCallID(len(d.Steps), i)))
		}
		step := d.modelStep(&round{call: aside, answer: partsOf(aside.answer().List, genai.Assistant)}, calls)
		step.Kind = benchmark.StepAside
		d.Steps = append(d.Steps, step)
	}
	d.Unfinished = d.Output == nil && !last.isWaiting() && (last.call == nil || last.call.asksForTools() || len(last.calls()) > 0 || ((last.lossy || last.call.isSilent()) && len(last.uses) > 0))
	if last.call != nil && last.call.wasTripped() {
		d.Output, d.Unfinished = nil, true
	} else if d.Output == nil && len(asides) == 0 && !last.isWaiting() {
		d.endWith(&round{call: t.calls[end-1], answer: last.answer, uses: last.uses})
	}
	d.Incomplete = slices.Concat(d.Incomplete, t.audit(rounds), auditText(d.Steps))
	return nil
}

// mainCall returns the call whose request holds the user's message. A guard
// rail, a router or a title may come first, with a prompt of its own.
func mainCall(calls []*modelCall) *modelCall {
	at := slices.IndexFunc(calls, func(c *modelCall) bool { return c.asksForTools() && !c.answersThroughTool() && !c.isAside() })
	if at < 0 {
		at = max(0, slices.IndexFunc(calls, func(c *modelCall) bool { return !c.isAside() }))
	}
	// An agent that another's output function runs is asked by that, and not by the user.
	if inner := calls[at].agent; inner != nil && inner.parent != nil && inner.parent.Role == genai.RoleTool && inner.parent.parent != nil {
		at = max(0, slices.IndexFunc(calls, func(c *modelCall) bool { return !c.isAside() }))
	}
	main := calls[at]
	at = slices.IndexFunc(calls, func(c *modelCall) bool { return c == main || (c.system() == main.system() && !c.isAside()) })
	// In a pipeline, a later stage's prompt is made from an earlier stage's answer.
	for i := at - 1; i >= 0; i-- {
		prompt, answer := userText(calls[at].request().List), textOf(calls[i].answer().List...)
		if answer != "" && strings.Contains(prompt, answer) && userText(calls[i].request().List) != "" && !strings.Contains(textOf(calls[i].request().List...), prompt) {
			at = i
		}
	}
	return calls[at]
}
