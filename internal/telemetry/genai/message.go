package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// The roles of a message.
const (
	System    = "system"
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
)

// Messages is a conversation, or a model's answer.
type Messages struct {
	List []Message
	// Cut is set when messages are missing. Those in List can be trusted, but
	// for the parts that are themselves marked.
	Cut bool
}

// Message is one turn. One that holds only tool results has the role Tool,
// whichever role the provider files them under.
type Message struct {
	Role         string
	Parts        []Part
	FinishReason string
}

// Calls returns the tool calls in the messages, in order.
func (m Messages) Calls() []Part {
	var calls []Part
	for _, message := range m.List {
		for _, part := range message.Parts {
			if part.Kind == PartCall {
				calls = append(calls, part)
			}
		}
	}
	return calls
}

func (m *Messages) add(more Messages) {
	m.List = append(m.List, more.List...)
	m.Cut = m.Cut || more.Cut
}

// parseMessages reads a JSON list of messages in any provider's or framework's
// form. A message with no role of its own gets the one given.
func parseMessages(text, role string) Messages {
	if !opensJSON(text) {
		return Messages{}
	}
	return messagesOf(gjson.Parse(text), role, !whole(text))
}

func messagesOf(value gjson.Result, role string, cut bool) Messages {
	list := items(value)
	if len(list) == 1 && list[0].IsArray() { // LangChain's batch of one
		list = items(list[0])
	}
	messages := Messages{Cut: cut}
	for i, item := range list {
		switch {
		case cut && i == len(list)-1 && !whole(item.Raw):
		case item.Type == gjson.String && markedCut(item.Str):
			messages.Cut = true
		case item.Type == gjson.String:
			messages.List = append(messages.List, newMessage(role, partsOf(item)))
		case item.IsObject():
			messages.List = append(messages.List, messageOf(item, role))
		}
	}
	return messages
}

func messageOf(value gjson.Result, role string) Message {
	o := membersOf(value)
	finish := o.str("finish_reason", "stop_reason", "finishReason")
	if inner := o.child("message"); inner != nil { // a choice or a generation
		o = inner
	}
	role = cmp.Or(roleOf(o), role)
	if fields := o.child("kwargs", "data"); fields != nil { // a serialised LangChain message
		o = fields
	}
	content := o.get("parts", "content")
	var parts []Part
	switch {
	case isResponsesItem(o):
		parts = []Part{partOf(o, value.Raw)}
		if parts[0].Kind != PartResult {
			role = Assistant
		}
	case role == Tool && !hasResults(content):
		parts = []Part{{
			Kind:   PartResult,
			CallID: o.str("tool_call_id", "id"),
			Tool:   o.str("name"),
			Value:  resultOf(content),
			Failed: o.str("status") == "error",
		}}
	default:
		if !content.Exists() {
			content = o.get("text")
		}
		parts = withCalls(partsOf(content), o.get("tool_calls", "toolCalls", "function_call"))
	}
	message := newMessage(role, parts)
	message.FinishReason = finish
	return message
}

// withCalls adds the calls listed beside a message's content, unless they only
// repeat those within it.
func withCalls(parts []Part, calls gjson.Result) []Part {
	for _, part := range parts {
		if part.Kind == PartCall {
			return parts
		}
	}
	for _, call := range items(calls) {
		parts = append(parts, callOf(membersOf(call)))
	}
	return parts
}

func newMessage(role string, parts []Part) Message {
	results := 0
	for _, part := range parts {
		if part.Kind == PartResult {
			results++
		}
	}
	if results > 0 && results == len(parts) {
		role = Tool
	}
	return Message{Role: role, Parts: parts}
}

// isResponsesItem recognises the items of OpenAI's Responses API that are not
// messages: calls, their outputs, and reasoning.
func isResponsesItem(o object) bool {
	kind := o.str("type")
	return !o.get("role").Exists() &&
		(kind == "reasoning" || strings.HasSuffix(kind, "_call") || strings.Contains(kind, "_call_"))
}

func roleOf(o object) string {
	if role := o.str("role"); role != "" {
		return cmp.Or(knownRole(role), role)
	}
	if class := o.get("id"); class.IsArray() { // ["langchain_core", "messages", "AIMessage"]
		if path := class.Array(); len(path) > 0 {
			name, _, _ := strings.Cut(path[len(path)-1].Str, "Message")
			return knownRole(name)
		}
	}
	return knownRole(o.str("type"))
}

func knownRole(name string) string {
	switch strings.ToLower(name) {
	case "system", "developer":
		return System
	case "user", "human":
		return User
	case "assistant", "ai", "model":
		return Assistant
	case "tool", "function":
		return Tool
	}
	return ""
}
