package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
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

// splitTurns divides a conversation's model calls into the agent's turns.
func splitTurns(traces []*trace) [][]*modelCall {
	var turns [][]*modelCall
	for _, t := range traces {
		placeAmongCalls(t)
		for _, call := range t.calls {
			if last := len(turns) - 1; last >= 0 && continuesTurn(turns[last], call) {
				turns[last] = append(turns[last], call)
			} else {
				turns = append(turns, []*modelCall{call})
			}
		}
	}
	return turns
}

func continuesTurn(turn []*modelCall, call *modelCall) bool {
	previous, request := turn[len(turn)-1], call.request().List
	endsWithResult := len(request) > 0 && request[len(request)-1].Role == genai.Tool
	if previous.trace != call.trace {
		return endsWithResult && previous.asksForTools()
	}
	if previous.asksForTools() || call.request().Cut || len(request) == 0 || request[len(request)-1].Role != genai.User {
		return true
	}
	// Within one agent's span, a further user message is the framework's own, such as a retry.
	if call.agent != nil && previous.agent != nil && (call.agent == previous.agent || call.agent.agent != nil) {
		return true
	}
	followsUp := resumedAt(request).loose == previous.leavesAt().loose
	anotherTask := call.system() == turn[0].system() && userText(request) != userText(turn[0].request().List)
	return !followsUp && !anotherTask
}

func userText(messages []genai.Message) string {
	start, end := lastRun(messages, genai.User)
	return textOf(messages[start:end]...)
}

// assemble drafts the recording of one turn. Before is the turn before it, if known.
func assemble(calls []*modelCall, before *draft, options Options) (*draft, error) {
	if len(calls) > maxModelCalls {
		return nil, fmt.Errorf("the turn has %d model calls, and the limit is %d", len(calls), maxModelCalls)
	}
	first := calls[0]
	d := &draft{order: first.trace.fragments[0].offset}
	d.Context = map[string]jsontext.Value{"recordedAt": jsonvalue.Quote(first.start.AsTime().Format(time.RFC3339))}
	for name, key := range options.Context {
		if value, ok := first.trace.attribute(key); ok {
			d.Context[name] = attributeJSON(value)
		}
	}
	if value, ok := first.trace.attribute(cmp.Or(options.Trigger, TriggerAttribute)); ok {
		d.Trigger = attributeJSON(value)
	}
	missed, err := d.open(calls)
	if err != nil {
		return nil, err
	}
	if before != nil && d.Trigger == nil && (before.lastTrace != first.trace || len(d.messages) > 1) {
		d.inheritHistory(before)
	}
	d.lastTrace = calls[len(calls)-1].trace

	opening, rounds := &round{}, make([]*round, len(calls))
	for i, call := range calls {
		rounds[i] = roundOf(call, calls[i+1:])
	}
	assignSpans(opening, rounds)
	if len(missed) > 0 { // the spans before the first call belong to the rounds that it shows
		missed[len(missed)-1].spans, opening.spans = opening.spans, nil
	}
	last := rounds[len(rounds)-1]
	last.completeFromAgent()
	for _, r := range slices.Concat([]*round{opening}, missed, rounds) {
		if err := d.addRound(r); err != nil {
			return nil, err
		}
	}
	d.Unfinished = last.call.asksForTools() || (last.lossy && len(last.uses) > 0)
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

// open sets the messages that the turn began with. If the first call's span is
// missing, it returns the rounds that a later request shows.
func (d *draft) open(calls []*modelCall) (missed []*round, err error) {
	// A guard rail or a router may come first, with a prompt of its own.
	main := calls[max(0, slices.IndexFunc(calls, (*modelCall).asksForTools))]
	main = calls[slices.IndexFunc(calls, func(c *modelCall) bool { return c.system() == main.system() })]
	request := main.request()
	if (request.Cut || len(request.List) == 0) && main.agent != nil {
		request = fullest([]genai.Messages{request, main.agent.Input()})
	}
	start, end := lastRun(request.List, genai.User)
	switch {
	case request.Cut || slices.ContainsFunc(partsOf(request.List[start:end], genai.User), isIncomplete):
		return nil, noContent(main, "messages", genai.Messages{Cut: request.Cut || textOf(request.List[start:end]...) != ""})
	case end == 0 && d.Trigger != nil:
		d.messages = []benchmark.Message{{Role: benchmark.RoleUser, Content: textContent(jsonvalue.Text(d.Trigger))}}
	case end == 0 && len(request.List) == 0 && main.system() == "":
		return nil, noContent(main, "messages", request)
	case end == 0:
		return nil, errors.New("it has no user message; for a run that no user starts, put its input in the attribute " +
			TriggerAttribute + ", or name another with --trigger")
	default:
		d.messages, d.LossyMessages = convert(request.List[:end])
	}
	if len(d.messages) == 0 || d.messages[len(d.messages)-1].Role != benchmark.RoleUser {
		return nil, noContent(main, "user message", genai.Messages{})
	}
	if after := request.List[end:]; main == calls[0] && len(resultsIn(after)) > 0 {
		missed = roundsShownIn(after)
	}
	return missed, nil
}

func isIncomplete(part genai.Part) bool { return part.Value.Visibility != genai.Shown }

// noContent explains content that is missing or cut, and names the setting to change.
func noContent(call *modelCall, what string, shown genai.Messages) error {
	switch {
	case call.LostAttributes():
		return fmt.Errorf("the SDK dropped the model call's %s at its limit of attributes; raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT", what)
	case shown.Cut:
		return fmt.Errorf("the model call's %s were cut short; %s", what, genai.HowToShowWhole(call.Dialect))
	}
	return fmt.Errorf("the model call does not show its %s; %s. If the content is in log records, give record their file too",
		what, genai.HowToShowPrompt(call.Dialect))
}

// inheritHistory takes the prefix from the turn before, where the request shows
// none, as when the provider keeps it, or shows it with parts left out.
func (d *draft) inheritHistory(before *draft) {
	own := len(d.messages)
	for own > 0 && d.messages[own-1].Role == benchmark.RoleUser {
		own--
	}
	history := slices.Concat(before.messages, benchmark.Transcript(before.Steps))
	if !before.Unfinished && (own == 0 || (d.LossyMessages && userMessages(d.messages[:own]) == userMessages(history))) {
		d.messages, d.LossyMessages = append(history, d.messages[own:]...), before.LossyMessages
	}
}

func userMessages(messages []benchmark.Message) (count int) {
	for _, message := range messages {
		if message.Role == benchmark.RoleUser {
			count++
		}
	}
	return count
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
