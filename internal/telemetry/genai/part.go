package genai

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// PartKind says what a part of a message is.
type PartKind string

// The kinds of part.
const (
	PartText      PartKind = "text"
	PartReasoning PartKind = "reasoning"
	PartCall      PartKind = "tool-call"
	PartResult    PartKind = "tool-result"
	// PartApproval is the AI SDK's request for a person's approval of the call with its CallID, or the reply.
	PartApproval PartKind = "approval"
	// PartOther is an image, a file or the provider's own tool use. Its value
	// is the part's JSON as it arrived.
	PartOther PartKind = "other"
)

// Part is one piece of a message.
type Part struct {
	Kind PartKind
	// Value is the text, a call's arguments or a result.
	Value Value
	// CallID and Tool are empty where the dialect leaves them out.
	CallID string
	Tool   string
	Failed bool
	// isGeminis marks a result in Gemini's form, which must be an object.
	isGeminis bool
}

// Value is content with the dialect's wrappers taken off: JSON text where it
// was structured, and otherwise the text itself.
type Value struct {
	Text       string
	Visibility Visibility

	// isFirstBlock says that it is an MCP result's first content block, which others may have followed.
	isFirstBlock bool
}

func textValue(text string) Value {
	switch {
	case isPlaceholder(text):
		return Value{}
	case markedCut(text) || holdsPlaceholder(text):
		return Value{Text: text, Visibility: CutShort}
	}
	return Value{Text: text, Visibility: Shown}
}

func valueOf(value gjson.Result) Value {
	switch {
	case value.Type == gjson.String:
		return textValue(value.Str)
	case value.Exists() && holdsPlaceholder(value.Raw):
		return Value{Text: value.Raw, Visibility: CutShort}
	case value.Exists():
		return Value{Text: value.Raw, Visibility: Shown}
	}
	return Value{}
}

func partsOf(content gjson.Result) []Part {
	var parts []Part
	for _, item := range items(content) {
		part := Part{Kind: PartText, Value: valueOf(item)}
		if item.IsObject() {
			part = partOf(membersOf(item), item.Raw)
		}
		if !isEmptyText(part) {
			parts = append(parts, part)
		}
	}
	return parts
}

func isEmptyText(part Part) bool {
	return part.Kind == PartText && part.Value == Value{Visibility: Shown}
}

func partOf(o object, raw string) Part {
	// Bedrock and Gemini name a part's kind by its only member.
	if call := o.child("toolUse", "function_call", "functionCall"); call != nil {
		return callOf(call)
	}
	if result := o.child("toolResult", "function_response", "functionResponse"); result != nil {
		part := resultPart(result)
		part.isGeminis = !o.get("toolResult").Exists()
		return part
	}
	switch kind := o.str("type", "block_type"); {
	case isApprovalKind(kind):
		return Part{Kind: PartApproval, CallID: o.str(answeredKeys...), Value: Value{Text: raw, Visibility: Shown}}
	case isMarkedProviders(o):
	case isResultKind(kind):
		return resultPart(o)
	case slices.Contains(clientTools, strings.TrimSuffix(kind, "_call_output")) && strings.HasSuffix(kind, "_output"):
		return resultPart(o)
	case slices.Contains(clientTools, strings.TrimSuffix(kind, "_call")) && o.get("call_id").Exists():
		return Part{Kind: PartCall, CallID: callID(o), Tool: strings.TrimSuffix(kind, "_call"), Value: valueOf(o.get("action", "actions", "operation"))}
	case isCallKind(kind):
		return callOf(o)
	case kind == "reasoning" || strings.HasSuffix(kind, "thinking") || o.get("thought").Bool() || o.get("reasoningContent").Exists():
		return Part{Kind: PartReasoning, Value: valueOf(o.get("content", "text", "thinking", "summary"))}
	case strings.HasSuffix(kind, "text") || kind == "textBlock" || kind == "refusal" || (kind == "" && o.get("text").Exists()):
		return Part{Kind: PartText, Value: valueOf(o.get("content", "text", "refusal"))}
	case isProviders(kind):
	// A kind that has no name here must not lose a call.
	case o.child("function").get("name").Exists(), o.get(nameKeys...).Exists() && o.get(argumentKeys...).Exists():
		return callOf(o)
	case o.get(answeredKeys...).Exists() && o.get(resultKeys...).Exists():
		return resultPart(o)
	}
	return Part{Kind: PartOther, Value: Value{Text: raw, Visibility: Shown}}
}

var (
	nameKeys     = []string{"name", "toolName", "tool_name", "tool.name"}
	argumentKeys = []string{"arguments", "input", "args", "tool_kwargs", "parameters", "tool.args"}
	resultKeys   = []string{"response", "result", "output", "content"}
	// A result refers to a call by one of these, and an item's own id comes last.
	answeredKeys = []string{"call_id", "callId", "toolCallId", "toolUseId", "tool_use_id", "tool_call_id"}
)

// clientTools are the built-in tools of OpenAI's Responses API that the application runs.
var clientTools = []string{"shell", "local_shell", "apply_patch", "computer"}

func isCallKind(kind string) bool {
	switch kind {
	case "tool_call", "tool-call", "tool_use", "toolUse", "toolUseBlock", "function_call", "custom_tool_call":
		return true
	}
	return false
}

func isResultKind(kind string) bool {
	switch kind {
	case "tool_call_response", "tool-result", "tool_result", "toolResult", "toolResultBlock",
		"function_call_output", "function_call_result", "custom_tool_call_output", "function_result":
		return true
	}
	return false
}

func isApprovalKind(kind string) bool {
	return strings.HasPrefix(kind, "tool_approval_") || strings.HasPrefix(kind, "tool-approval-")
}

func hasResults(content gjson.Result) bool {
	if !content.IsArray() {
		return false
	}
	first := membersOf(content.Get("0"))
	return isResultKind(first.str("type")) || isApprovalKind(first.str("type")) || first.get("toolResult", "function_response", "functionResponse").Exists()
}

func callID(o object) string { return cmp.Or(o.str(answeredKeys...), o.str("id")) }

func callOf(o object) Part {
	part := Part{Kind: PartCall, CallID: callID(o)}
	if function := o.child("function", "custom"); function != nil {
		o = function
	}
	part.Tool, part.Value = o.str(nameKeys...), argumentsOf(o.get(argumentKeys...))
	if streamed := o.str("partial_json"); part.Value.Text == "{}" && whole(streamed) {
		part.Value = textValue(streamed)
	}
	return part
}

// argumentsOf also reads a dict as Python prints it.
func argumentsOf(value gjson.Result) Value {
	if value.Type == gjson.String && strings.HasPrefix(value.Str, "{") {
		return textValue(asJSON(value.Str))
	}
	return valueOf(value)
}

func resultPart(o object) Part {
	result := o.get(resultKeys...)
	if !result.Exists() && o.get("tool_use_id").Exists() { // Anthropic's API lets an empty one be left out
		result = gjson.Result{Type: gjson.String}
	}
	return Part{
		Kind:   PartResult,
		CallID: callID(o),
		Tool:   o.str(nameKeys...),
		Value:  resultOf(result),
		Failed: o.str("status") == "error" || o.get("is_error", "isError").Bool() ||
			strings.HasPrefix(membersOf(result).str("type"), "error-"),
	}
}

// resultOf takes a tool's result out of the content blocks that providers and
// frameworks put it in. Anything that is not exactly such a block is the
// tool's own data, and stays.
func resultOf(result gjson.Result) Value {
	if result.IsObject() {
		if inner, ok := blockContent(result); ok && result.Get("type").Exists() {
			return valueOf(inner)
		}
		return valueOf(result)
	}
	blocks := items(result)
	if !result.IsArray() || len(blocks) == 0 {
		return valueOf(result)
	}
	texts := make([]string, len(blocks))
	for i, block := range blocks {
		inner, ok := blockContent(block)
		if !ok {
			return valueOf(result)
		}
		texts[i] = valueOf(inner).Text
	}
	return textValue(strings.Join(texts, "\n"))
}

func blockContent(block gjson.Result) (gjson.Result, bool) {
	o := membersOf(block)
	var content gjson.Result
	switch kind := o.str("type"); {
	case kind == "" && len(o) == 1:
		content = o.get("json", "text")
	case len(o) != 2:
	case kind == "json" || kind == "error-json" || kind == "error-text":
		content = o.get("value", "json")
	case kind == "text" || kind == "input_text" || kind == "output_text":
		content = o.get("text", "content", "value")
	}
	return content, content.Exists()
}
