package genai

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// mended undoes what an instrumentation did to calls and results on their way
// into a span: it wrote them as JSON inside the content, or gave a result its
// tool's name as a role.
func (m Messages) mended() Messages {
	var asked []Part
	m.List = withTasksApart(m.List)
	for i := range m.List {
		message := &m.List[i]
		if message.Role == User {
			*message = unquoted(*message)
		}
		switch {
		case message.Role == Assistant:
			if !slices.ContainsFunc(message.Parts, isCall) {
				message.Parts = withEncoded(message.Parts, PartCall)
			}
			if i == 0 || m.List[i-1].Role != Assistant {
				asked = nil
			}
			asked = append(asked, message.Parts...)
		case !slices.ContainsFunc(asked, isCall):
		case message.Role == User:
			*message = newMessage(User, withEncoded(message.Parts, PartResult))
		case slices.ContainsFunc(asked, func(call Part) bool { return isCall(call) && call.Tool == message.Role }):
			*message = Message{Role: Tool, Parts: []Part{{Kind: PartResult, Tool: message.Role, Value: joinedValue(message.Parts)}}}
		}
	}
	return m
}

// withEncoded replaces a lone text by the parts that it encodes, if one is of this kind.
func withEncoded(parts []Part, kind PartKind) []Part {
	if len(parts) != 1 || parts[0].Kind != PartText || !mentionsTool(parts[0].Value.Text) {
		return parts
	}
	value := decoded(gjson.Result{Type: gjson.String, Str: parts[0].Value.Text})
	var inner []Part
	for _, item := range items(value) {
		switch o := membersOf(item); {
		case o == nil:
			return parts
		case o.get("role", "tool_calls", "toolCalls").Exists():
			inner = append(inner, messageOf(o, item.Raw, Assistant).Parts...)
		default:
			part := partOf(o, item.Raw)
			// A bare name with arguments is what a model writes by itself, and is its text.
			if part.Kind == kind && part.CallID == "" && !o.get("type", "function_call", "functionCall", "function_response", "functionResponse").Exists() {
				return parts
			}
			inner = append(inner, part)
		}
	}
	if !slices.ContainsFunc(inner, func(part Part) bool { return part.Kind == kind && (kind != PartCall || part.Tool != "") }) {
		return parts
	}
	return inner
}

// mentionsTool spares ordinary text the cost of decoding.
func mentionsTool(text string) bool {
	opening := text[:min(len(text), 64)]
	return strings.ContainsAny(opening, "{[(") && (strings.Contains(text, "ool") || strings.Contains(text, "unction"))
}

// joinedValue gives the content of a message as one value.
func joinedValue(parts []Part) Value {
	joined := Value{Visibility: Shown}
	var texts []string
	for _, part := range parts {
		texts, joined.Visibility = append(texts, part.Value.Text), min(joined.Visibility, part.Value.Visibility)
	}
	joined.Text = strings.Join(texts, "\n")
	return joined
}
