package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// open sets the messages that the turn began with.
func (d *draft) open(t *turnCalls, main *modelCall) error {
	request := main.request()
	for _, outer := range []*node{main.agent, main.root()} {
		// Of several prompts in a trace, the outermost span shows the first.
		if (request.Cut || len(request.List) == 0) && outer != nil && (outer == main.agent || (!request.Cut && t.calls[0] == main.trace.calls[0])) {
			if input := outer.Input().Opened(); !input.Opaque {
				request = fullest([]genai.Messages{request, input})
			}
		}
	}
	start, end := lastPrompt(request.List)
	t.prompt, t.promptEnd = textOf(request.List[start:end]...), end
	if question := t.unsentQuestion(request); len(question.List) > 0 {
		request, start, end = question, 0, 1
	}
	switch {
	case request.Cut || slices.ContainsFunc(partsOf(request.List[start:end], genai.User), isIncomplete):
		return noContent(main, "messages", genai.Messages{Cut: request.Cut || textOf(request.List[start:end]...) != ""})
	case end == 0 && d.Trigger != nil:
		d.messages = []benchmark.Message{{Role: benchmark.RoleUser, Content: textContent(jsonvalue.Text(d.Trigger))}}
	case end == 0 && len(request.List) == 0 && main.system() == "":
		return noContent(main, "messages", request)
	case end == 0 && len(resultsIn(request.List)) > 0:
		return errors.New("it goes on from a request that the provider holds and the input lacks; export the conversation's earlier traces too")
	case end == 0:
		return errors.New("it has no user message; for a run that no user starts, put its input in the attribute " +
			TriggerAttribute + ", or name another with --trigger")
	default:
		d.messages, d.LossyMessages = convert(withoutWrappers(request.List[:end]))
	}
	if len(d.messages) == 0 || d.messages[len(d.messages)-1].Role != benchmark.RoleUser {
		return noContent(main, "user message", genai.Messages{})
	}
	return nil
}

// unsentQuestion returns the user's message as the outermost span has it, where the
// model got a prompt that the application made in its place.
func (t *turnCalls) unsentQuestion(request genai.Messages) genai.Messages {
	first := t.calls[0]
	root := first.root()
	if len(request.List) != 1 || request.Cut || root.Role == genai.RoleModel || first != first.trace.calls[0] {
		return genai.Messages{}
	}
	question := root.Input().Opened()
	if question.Cut || question.Opaque || len(question.List) != 1 || question.List[0].Role != genai.User {
		return genai.Messages{}
	}
	text := textOf(question.List...)
	isSent := func(c *modelCall) bool { return c.wasSent(text) }
	if request.Opaque || (strings.Contains(text, " ") && !genai.MayHoldCall(text) && !slices.ContainsFunc(t.calls, isSent)) {
		return question
	}
	return genai.Messages{}
}

// reopen takes out of the user's message what the turn's own steps put there, since a run puts it there again.
func (d *draft) reopen(main *modelCall) {
	for _, step := range d.Steps {
		last := len(d.messages) - 1
		said := d.messages[last].Content.Text()
		switch {
		case step.Kind == benchmark.StepDecision && last > 0 && said == jsonvalue.Text(step.Value):
			d.retell(d.messages[:last])
		case step.Retriever && len(d.messages[last].Content) == 1 && quotesDocument(said, step.Result):
			question := gjson.GetBytes(step.Args, "query").Str
			if outer := main.root().Input().Opened(); !outer.Cut && !outer.Opaque && userText(outer.List) != "" && !quotesDocument(userText(outer.List), step.Result) {
				question = userText(outer.List)
			}
			if question != "" && strings.Contains(said, question) {
				d.retell(append(slices.Clip(d.messages[:last]), benchmark.Message{Role: benchmark.RoleUser, Content: textContent(question)}))
			}
		}
	}
}

// keepOwnWords takes off what a service put around the user's message, since a run puts it there again.
func (d *draft) keepOwnWords(t *turnCalls) {
	said, _ := t.calls[len(t.calls)-1].Delivery()
	last := len(d.messages) - 1
	if sent := d.messages[last].Content; said != "" && len(sent) == 1 && strings.TrimSpace(sent.Text()) != said && strings.Contains(sent.Text(), said) {
		d.retell(append(slices.Clip(d.messages[:last]), benchmark.Message{Role: benchmark.RoleUser, Content: textContent(said)}))
	}
}

// retell changes the last of the messages, and keeps what each model step was sent.
func (d *draft) retell(messages []benchmark.Message) {
	if messages[len(messages)-1].Role != benchmark.RoleUser {
		return
	}
	shared := len(d.messages) - 1
	for i, step := range d.Steps {
		if step.Kind == benchmark.StepModel && !step.LossyInput && (step.Input == nil || step.Input.Shared > shared) {
			sent := step.Sent(slices.Concat(d.messages, benchmark.Transcript(d.Steps[:i])))
			d.Steps[i].Input = &benchmark.ModelInput{Shared: shared, Messages: sent[shared:]}
		}
	}
	d.messages = messages
}

func quotesDocument(text string, documents jsontext.Value) (found bool) {
	const shortest = 12
	for _, document := range gjson.ParseBytes(documents).Array() {
		document.ForEach(func(_, field gjson.Result) bool {
			found = found || (len(field.Str) >= shortest && strings.Contains(text, strings.TrimSpace(field.Str)))
			return !found
		})
	}
	return found
}

func withoutWrappers(messages []genai.Message) []genai.Message {
	messages = slices.Clone(messages)
	for i, message := range messages {
		if message.Role == genai.User && len(message.Parts) == 1 {
			messages[i].Parts = slices.Clone(message.Parts)
			messages[i].Parts[0].Value.Text = genai.WithoutWrapper(message.Parts[0].Value.Text)
		}
	}
	return messages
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
