package genai

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/pyvalue"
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
	// Opaque is set when the input was no list of messages, and List holds it as one.
	Opaque bool
	// printed is set when they were read from Python's repr, which may lack the roles.
	printed bool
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

// isBare reports whether no message has anything in it that could be read.
func (m Messages) isBare() bool {
	return !slices.ContainsFunc(m.List, func(message Message) bool {
		return slices.ContainsFunc(message.Parts, func(part Part) bool { return part.Kind != PartOther })
	})
}

func isCall(part Part) bool { return part.Kind == PartCall }

func (m *Messages) add(more Messages) {
	m.List = append(m.List, more.List...)
	m.Cut, m.printed = m.Cut || more.Cut, m.printed || more.printed
}

// parseMessages reads a JSON list of messages in any provider's or framework's
// form. A message with no role of its own gets the one given.
func parseMessages(text, role string) Messages {
	if list, ok := usualList(text, usualMessage); ok {
		return Messages{List: list}
	}
	return anyMessages(text, role)
}

func anyMessages(text, role string) Messages {
	if text = asJSON(text); !opensJSON(text) {
		return Messages{}
	}
	return messagesOf(gjson.Parse(text), role, !whole(text))
}

func messagesOf(value gjson.Result, role string, cut bool) Messages {
	if value.Type == gjson.String { // a list that was encoded twice
		if list := gjson.Parse(asJSON(value.Str)); list.IsArray() && IsMessage(list.Get("0")) {
			value, cut = list, cut || !whole(list.Raw)
		}
	}
	list := items(value)
	if len(list) == 1 && list[0].IsArray() && !isRoleAndText(list[0]) { // LangChain's batch of one
		list = items(list[0])
	}
	messages := Messages{Cut: cut}
	for i, item := range list {
		if item.Type == gjson.String {
			if message := gjson.Parse(asJSON(item.Str)); isPrintedMessage(message) && whole(message.Raw) {
				item, messages.printed = message, true
			}
		}
		switch {
		case cut && i == len(list)-1 && !whole(item.Raw):
		case item.Type == gjson.String && markedCut(item.Str):
			messages.Cut = true
		case item.Type == gjson.String && value.IsArray() && printedRole.MatchString(list[0].Str):
			messages.List = append(messages.List, printedMessage(item.Str, role))
		case item.Type == gjson.String:
			messages.List = append(messages.List, newMessage(role, partsOf(item)))
		case item.IsObject():
			messages.List = appendMessages(messages.List, item, role)
		case isRoleAndText(item):
			messages.List = append(messages.List, newMessage(knownRole(item.Get("0").Str), partsOf(item.Get("1"))))
		}
	}
	return messages
}

var printedRole = regexp.MustCompile(`^(system|user|assistant|tool|MessageRole\.[A-Z]+): `)

// printedMessage reads a message as LlamaIndex prints it, with its role in front.
func printedMessage(text, role string) Message {
	if match := printedRole.FindStringSubmatch(text); match != nil {
		role, text = cmp.Or(knownRole(match[1]), role), text[len(match[0]):]
	}
	return newMessage(role, partsOf(gjson.Result{Type: gjson.String, Str: text}))
}

func isRoleAndText(item gjson.Result) bool {
	return item.IsArray() && knownRole(item.Get("0").Str) != "" && item.Get("#").Int() == 2
}

// IsMessage reports whether a JSON value is one message, in any known form.
func IsMessage(value gjson.Result) bool {
	o := membersOf(value)
	if inner := o.child("message"); inner.get("role").Exists() {
		o = inner
	}
	hasBody := slices.ContainsFunc(o, func(m member) bool {
		return slices.Contains([]string{"content", "parts", "kwargs", "data", "tool_calls", "toolCalls", "function_call"}, m.name)
	})
	return (hasBody && roleOf(o) != "") || isResponsesItem(o)
}

// IsAnswer reports whether a JSON value is a message of the model's.
func IsAnswer(value gjson.Result) bool { return roleOf(membersOf(value)) == Assistant }

func isPrintedMessage(value gjson.Result) bool {
	return value.IsObject() && (IsMessage(value) || value.Get("additional_kwargs").Exists())
}

// appendMessages adds one item of a list, which some frameworks fill with several messages.
func appendMessages(list []Message, value gjson.Result, role string) []Message {
	o := membersOf(value)
	switch {
	case o.get("kind").Exists() && o.get("parts").Get("0.part_kind").Exists():
		return append(list, pydanticMessages(o)...)
	case isUIMessage(o):
		return append(list, uiMessages(o)...)
	}
	return append(list, messageOf(o, value.Raw, role))
}

func messageOf(o object, raw, role string) Message {
	finish := o.str("finish_reason", "stop_reason", "finishReason")
	if inner := o.child("message"); inner != nil { // a choice or a generation
		o = inner
	} else if inner := o.get("content"); inner.IsObject() && inner.Get("parts").IsArray() { // Gemini's candidate
		o = membersOf(inner)
	}
	role = cmp.Or(roleOf(o), role)
	if fields := o.child("kwargs", "data"); fields != nil { // a serialised LangChain message
		o, role = fields, cmp.Or(knownRole(fields.str("role")), role)
	}
	extra := o.child("additional_kwargs")
	answers := cmp.Or(o.str("tool_call_id", "toolCallId"), extra.str("tool_call_id"))
	content := o.get("parts", "content", "contents", "blocks")
	var parts []Part
	switch {
	case isResponsesItem(o):
		parts = []Part{partOf(o, raw)}
		if parts[0].Kind != PartResult {
			role = Assistant
		}
	case (role == Tool || (answers != "" && role != Assistant)) && !hasResults(content):
		parts = []Part{{
			Kind:   PartResult,
			CallID: cmp.Or(answers, o.str("id")),
			Tool:   o.str("name", "toolName", "tool_name"),
			Value:  resultOf(content),
			Failed: o.str("status") == "error",
		}}
	default:
		if !content.Exists() {
			content = o.get("text", "refusal")
		}
		parts = withCalls(partsOf(content), o.get("tool_calls", "toolCalls", "function_call"))
		parts = withCalls(parts, o.get("invalid_tool_calls"))
		parts = withCalls(parts, extra.get("tool_calls", "function_call"))
	}
	message := newMessage(role, parts)
	message.FinishReason = finish
	return message
}

// withCalls adds the calls listed beside a message's content, unless they only
// repeat those within it.
func withCalls(parts []Part, calls gjson.Result) []Part {
	repeats := slices.ContainsFunc(parts, isCall)
	isUnfilled := func(part Part) bool { return isCall(part) && (part.Value.Text == "{}" || part.Value.Text == "") }
	if repeats && !slices.ContainsFunc(parts, isUnfilled) {
		return parts
	}
	for _, item := range items(decoded(calls)) {
		call := callOf(membersOf(decoded(item)))
		if isMarkedProviders(membersOf(item)) {
			parts = append(parts, Part{Kind: PartOther, Value: Value{Text: item.Raw, Visibility: Shown}})
		} else if !repeats {
			parts = append(parts, call)
		} else if at := slices.IndexFunc(parts, func(part Part) bool { return part.CallID == call.CallID && part.Tool == call.Tool && isUnfilled(part) }); at >= 0 {
			parts[at] = call // a streamed block opens without its arguments
		}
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
	if results > 0 && results < len(parts) { // what a framework adds to a result is no user's message
		parts = slices.DeleteFunc(parts, func(part Part) bool {
			return part.Kind == PartText && strings.HasPrefix(part.Value.Text, "<system-reminder>")
		})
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
	class := o.str(pyvalue.Class, "type")
	if path := o.get("id").Array(); len(path) > 1 { // ["langchain_core", "messages", "AIMessage"]
		class = path[len(path)-1].Str
	}
	if class == "" && o.get("parts").IsArray() {
		return map[string]string{"request": User, "response": Assistant}[o.str("kind")]
	}
	name, _, _ := strings.Cut(class, "Message")
	return knownRole(name)
}

func knownRole(name string) string {
	switch strings.ToLower(strings.TrimPrefix(name, "MessageRole.")) {
	case "system", "developer":
		return System
	case "user", "human":
		return User
	case "assistant", "ai", "model", "chatbot", "tool-call", "tool_call":
		return Assistant
	case "tool", "function", "tool-response", "tool_response", "tool_result", "toolresult", "observation", "ipython":
		return Tool
	}
	return ""
}
