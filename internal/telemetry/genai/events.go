package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// event is a span event or a log record, which the conventions use alike.
type event struct {
	name  string
	attrs pcommon.Map
	body  pcommon.Value
	isLog bool
}

const choiceEvent = "gen_ai.choice"

func spanEvents(span ptrace.Span) []event {
	if span.Events().Len() == 0 {
		return nil
	}
	events := make([]event, 0, span.Events().Len())
	for _, e := range span.Events().All() {
		events = append(events, event{name: e.Name(), attrs: e.Attributes()})
	}
	return events
}

func logEvent(record plog.LogRecord) event {
	e := event{name: record.EventName(), attrs: record.Attributes(), body: record.Body(), isLog: true}
	if name, ok := e.attrs.Get("event.name"); ok && e.name == "" {
		e.name = name.Str()
	}
	return e
}

func (e event) get(key string) (pcommon.Value, bool) {
	value, ok := e.attrs.Get(key)
	if !ok && e.isLog && e.body.Type() == pcommon.ValueTypeMap {
		return e.body.Map().Get(key)
	}
	return value, ok
}

func (e event) text(key string) string {
	if value, ok := e.get(key); ok {
		return valueText(value)
	}
	return ""
}

// content finds an attribute on the span, or else on each of its events.
func (v *View) content(key string) []pcommon.Value {
	if value, ok := v.attrs.Get(key); ok {
		return []pcommon.Value{value}
	}
	var values []pcommon.Value
	for _, e := range v.events {
		if value, ok := e.get(key); ok {
			values = append(values, value)
		}
	}
	return values
}

// firstContent is the first of content's values, found with no allocation.
func (v *View) firstContent(key string) (pcommon.Value, bool) {
	value, ok := v.attrs.Get(key)
	for i := 0; !ok && i < len(v.events); i++ {
		value, ok = v.events[i].get(key)
	}
	return value, ok
}

// messageRole returns the role in the name of an event that holds one message
// of the input, such as gen_ai.user.message.
func messageRole(eventName string) string {
	name, isGenAI := strings.CutPrefix(eventName, "gen_ai.")
	name, isMessage := strings.CutSuffix(name, ".message")
	if !isGenAI || !isMessage {
		return ""
	}
	return knownRole(name)
}

// message decodes the one message of an event: a log record's body, or the
// attributes that stand in for it on a span event.
func (e event) message(role string) Messages {
	body := e.text("gen_ai.event.content")
	if e.isLog {
		body = cmp.Or(valueText(e.body), body)
	}
	if opensJSON(body) {
		return parseMessages(body, role)
	}
	text := cmp.Or(body, e.text("content"), e.text("message"))
	content := textOrJSON(text)
	if !content.IsArray() {
		if opensJSON(text) && text[0] == '[' {
			return Messages{Cut: true}
		}
		content = gjson.Result{Type: gjson.String, Str: text}
	}
	parts := withCalls(partsOf(content), gjson.Parse(e.text("tool_calls")))
	if role == Tool && !hasResults(content) {
		parts = []Part{{Kind: PartResult, CallID: e.text("id"), Value: resultOf(content)}}
	}
	if len(parts) == 1 && !content.IsArray() && atLimit(e.attrs, text) {
		parts[0].Value.Visibility = CutShort
	}
	message := newMessage(role, parts)
	message.FinishReason = e.text("finish_reason")
	return Messages{List: []Message{message}}
}

func eventPrompt(v *View) Prompt {
	var opening Messages
	for _, e := range v.events {
		role := messageRole(e.name)
		if role == System {
			opening.add(e.message(System))
		} else if role != "" {
			break
		}
	}
	return decodedPrompt(opening)
}

func eventInput(v *View) Messages {
	var input Messages
	for _, e := range v.events {
		if role := messageRole(e.name); role != "" {
			input.add(e.message(role))
		}
	}
	return input
}

func eventOutput(v *View) Messages {
	var output Messages
	for _, e := range v.events {
		if e.name == choiceEvent {
			output.add(e.message(Assistant))
		}
	}
	return output
}
