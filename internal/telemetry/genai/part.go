package genai

import (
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
}

// Value is content with the dialect's wrappers taken off: JSON text where it
// was structured, and otherwise the text itself.
type Value struct {
	Text       string
	Visibility Visibility
}

func textValue(text string) Value {
	switch {
	case isPlaceholder(text):
		return Value{}
	case markedCut(text):
		return Value{Text: text, Visibility: CutShort}
	}
	return Value{Text: text, Visibility: Shown}
}

func valueOf(value gjson.Result) Value {
	switch {
	case value.Type == gjson.String:
		return textValue(value.Str)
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
		if part.Kind != PartText || part.Value != (Value{Visibility: Shown}) {
			parts = append(parts, part)
		}
	}
	return parts
}

func partOf(o object, raw string) Part {
	// Bedrock and Gemini name a part's kind by its only member.
	if call := o.child("toolUse", "function_call", "functionCall"); call != nil {
		return callOf(call)
	}
	if result := o.child("toolResult", "function_response", "functionResponse"); result != nil {
		return resultPart(result)
	}
	switch kind := o.str("type"); {
	case isResultKind(kind):
		return resultPart(o)
	case isCallKind(kind) && !o.get("providerExecuted").Bool():
		return callOf(o)
	case kind == "reasoning" || kind == "thinking" || o.get("thought").Bool():
		return Part{Kind: PartReasoning, Value: valueOf(o.get("content", "text", "thinking", "summary"))}
	case strings.HasSuffix(kind, "text") || kind == "textBlock" || kind == "refusal" || (kind == "" && o.get("text").Exists()):
		return Part{Kind: PartText, Value: valueOf(o.get("content", "text", "refusal"))}
	}
	return Part{Kind: PartOther, Value: Value{Text: raw, Visibility: Shown}}
}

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
		"function_call_output", "function_call_result", "custom_tool_call_output":
		return true
	}
	return false
}

func hasResults(content gjson.Result) bool {
	if !content.IsArray() {
		return false
	}
	first := membersOf(content.Get("0"))
	return isResultKind(first.str("type")) || first.get("toolResult", "function_response", "functionResponse").Exists()
}

// callID prefers the id that results refer to over the id of the item itself.
func callID(o object) string {
	return o.str("call_id", "callId", "toolCallId", "toolUseId", "tool_use_id", "tool_call_id", "id")
}

func callOf(o object) Part {
	part := Part{Kind: PartCall, CallID: callID(o)}
	if function := o.child("function", "custom"); function != nil {
		o = function
	}
	part.Tool = o.str("name", "toolName")
	part.Value = valueOf(o.get("arguments", "input", "args"))
	return part
}

func resultPart(o object) Part {
	result := o.get("response", "result", "output", "content")
	return Part{
		Kind:   PartResult,
		CallID: callID(o),
		Tool:   o.str("name", "toolName"),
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
