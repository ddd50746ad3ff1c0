package genai

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// ProviderCall is a tool that the provider ran for an answer. Its result is mostly hidden.
type ProviderCall struct {
	Tool, CallID string
	ToolCall
}

// longestProviderResult leaves out what is no use as text, such as encrypted pages or an image.
const longestProviderResult = 16 << 10

// isProviders recognises the use of a tool that the provider ran, and its result.
func isProviders(kind string) bool {
	return strings.HasPrefix(kind, "server_") || strings.HasPrefix(kind, "mcp_") || strings.HasSuffix(kind, "_tool_result") ||
		strings.HasSuffix(kind, "_call")
}

// isMarkedProviders recognises those that a framework gives in the form of the agent's own.
func isMarkedProviders(o object) bool { return o.get("providerExecuted", "builtin").Bool() }

// ProviderCalls returns the provider's own tool calls in the messages, in order.
func (m Messages) ProviderCalls() (calls []ProviderCall) {
	for _, message := range m.List {
		for _, part := range message.Parts {
			if part.Kind != PartOther {
				continue
			}
			o := parseObject(part.Value.Text)
			kind := o.str("type")
			isResult := strings.HasSuffix(kind, "result") || strings.HasSuffix(kind, "_response")
			switch at := slices.IndexFunc(calls, func(call ProviderCall) bool { return call.CallID == callID(o) }); {
			case !isProviders(kind) && !isMarkedProviders(o), strings.HasPrefix(kind, "mcp_list"), strings.HasPrefix(kind, "mcp_approval"):
			case isResult && at >= 0:
				calls[at].Result = providerResult(o.get("server_tool_call_response", "response", "result", "output", "content"))
			case !isResult:
				calls = append(calls, providerCall(o))
			}
		}
	}
	return calls
}

func providerCall(o object) ProviderCall {
	call := ProviderCall{Tool: strings.TrimSuffix(cmp.Or(o.str(nameKeys...), o.str("type")), "_call"), CallID: callID(o)}
	if inner := o.child("server_tool_call", "providerData"); inner != nil {
		o = inner
	}
	call.Args, call.Result = argumentsOf(o.get("action", "arguments", "input", "args")), providerResult(o.get("results", "outputs", "output"))
	for _, name := range []string{"queries", "code"} {
		if value := o.get(name); value.Exists() && call.Args.Visibility == Hidden {
			call.Args = textValue("{" + quote(name) + ":" + value.Raw + "}")
		}
	}
	return call
}

func providerResult(result gjson.Result) Value {
	if len(result.Raw) > longestProviderResult || strings.Contains(result.Raw, "encrypted_") {
		return Value{}
	}
	return valueOf(result)
}

// withProvidersApart finds the calls that the AI SDK lists as if they were the agent's. They are to
// a provider's tool, and the answer has their results or did not stop for them.
func (v *View) withProvidersApart(answer Messages) Messages {
	for _, message := range answer.List {
		isResult := func(part Part) bool { return part.Kind == PartResult }
		if message.Role != Assistant || !slices.ContainsFunc(message.Parts, isCall) || (message.FinishReason != "stop" && !slices.ContainsFunc(message.Parts, isResult)) {
			continue
		}
		providers := map[string]bool{}
		for _, tool := range items(gjson.Parse(v.Toolset().list)) {
			if o := membersOf(decoded(tool)); strings.HasPrefix(o.str("type"), "provider") {
				providers[o.str("name")] = true
			}
		}
		ids := map[string]bool{}
		for i, part := range message.Parts {
			switch {
			case isCall(part) && providers[part.Tool]:
				message.Parts[i], ids[part.CallID] = providerPart("server_tool_use", part, "input"), true
			case isResult(part) && ids[part.CallID]:
				message.Parts[i] = providerPart("server_tool_result", part, "result")
			}
		}
	}
	return answer
}

func providerPart(kind string, part Part, key string) Part {
	text := fmt.Sprintf(`{"type":%q,"id":%s,"name":%s,%q:%s}`, kind, quote(part.CallID), quote(part.Tool), key, quote(part.Value.Text))
	return Part{Kind: PartOther, Value: Value{Text: text, Visibility: Shown}}
}

// withGrounding adds Gemini's search, which its response notes beside the content.
func withGrounding(answer Messages, response string) Messages {
	if queries := gjson.Get(response, "grounding_metadata.web_search_queries"); len(answer.List) > 0 && len(items(queries)) > 0 {
		search := Part{Kind: PartOther, Value: Value{Text: `{"type":"google_search_call","queries":` + queries.Raw + "}", Visibility: Shown}}
		answer.List[0].Parts = append(answer.List[0].Parts, search)
	}
	return answer
}
