package tape

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

var responses = api{
	list: "input", calls: "output", usage: "usage",
	read: readResponses, callIn: responseCallIn, said: responseSaid, items: itemsOf, whole: response, stream: streamResponse, gather: gatherResponse,
	spellOut: (*memory).spellOutResponse, keep: (*memory).keepResponse,
}

// readResponses reads a request of OpenAI's Responses.
func readResponses(body object) (*Request, error) {
	items := body["input"].Array()
	if len(items) == 0 {
		return nil, errors.New(`"input" is missing`)
	}
	request := Request{System: body["instructions"].Str}
	for _, raw := range items {
		switch item := objectOf(raw); cmp.Or(item["type"].Str, "message") {
		case "message":
			request.add(item["role"].Str, readContent(item["content"])...)
		case functionCall.item, customCall.item:
			call, _ := responseCallIn(raw)
			request.add(benchmark.RoleAssistant, call)
		case "function_call_output", "custom_tool_call_output":
			request.add(benchmark.RoleTool, resultPart(item["call_id"].Str, item["output"]))
		}
	}
	return &request, nil
}

func responseCallIn(item gjson.Result) (benchmark.Part, bool) {
	kind, isCall := callKinds[item.Get("type").Str]
	return callPart(item.Get("call_id").Str, item.Get("name").Str, item.Get(kind.key)), isCall
}

func responseSaid(answer gjson.Result, request object) []gjson.Result {
	items := answer.Get("output").Array()
	isUnstored := func(item gjson.Result) bool {
		return item.Get("type").Str == "reasoning" && item.Get("encrypted_content").Str == ""
	}
	if request["store"].Type != gjson.False || !slices.ContainsFunc(items, isUnstored) {
		return items
	}
	// The provider has not kept this reasoning, and would look for it by the ids of what follows it.
	items = slices.DeleteFunc(items, isUnstored)
	for i, item := range items {
		if _, isCall := responseCallIn(item); isCall || item.Get("type").Str == "message" {
			items[i] = objectOf(item).without("id").value()
		}
	}
	return items
}

// itemsOf writes messages as the Responses API takes them.
func itemsOf(messages []benchmark.Message) (items []gjson.Result) {
	kinds := map[string]callKind{} // by the call's id
	for _, message := range messages {
		if text := message.Content.Text(); text != "" {
			items = append(items, parsed(fields{"type": "message", "role": message.Role, "content": text}))
		}
		for _, part := range message.Content {
			var item fields
			switch {
			case part.Type == benchmark.PartToolCall:
				kind := functionCall
				if isFreeText(part) {
					kind = customCall
				}
				kinds[part.ToolCallID] = kind
				item = fields{"type": kind.item, "call_id": part.ToolCallID, "name": part.ToolName, kind.key: argumentsOf(part)}
			case part.Output != nil:
				kind := cmp.Or(kinds[part.ToolCallID], functionCall)
				item = fields{"type": kind.item + "_output", "call_id": part.ToolCallID, "output": resultText(part)}
			case part.Type == benchmark.PartImage:
				item = fields{"role": message.Role, "content": []fields{{"type": "input_image", "image_url": part.Image}}}
			case part.Type == benchmark.PartFile:
				item = fields{"role": message.Role, "content": []fields{{"type": "input_file", "file_data": part.Data, "filename": part.Filename}}}
			default:
				continue
			}
			items = append(items, parsed(item))
		}
	}
	return items
}

func response(a *answer) any {
	return fields{
		"id": "resp_" + a.serial, "object": "response", "created_at": a.created, "status": "completed", "model": a.model(),
		"output": outputOf(a), "error": nil, "incomplete_details": nil, "instructions": nil, "metadata": fields{},
		"parallel_tool_calls": true, "tool_choice": "auto", "tools": []any{}, "temperature": nil, "top_p": nil,
		"usage": fields{
			"input_tokens": a.InputTokens, "output_tokens": a.OutputTokens, "total_tokens": a.InputTokens + a.OutputTokens,
			"input_tokens_details": fields{"cached_tokens": 0}, "output_tokens_details": fields{"reasoning_tokens": 0},
		},
	}
}

// outputOf gives the answer's items, which a later request may refer to.
func outputOf(a *answer) (items []fields) {
	if a.text != "" || len(a.calls) == 0 {
		items = append(items, fields{
			"type": "message", "id": "msg_" + a.serial, "status": "completed", "role": "assistant",
			"content": []fields{outputText(a.text)},
		})
	}
	for i, call := range a.calls {
		kind := kindOf(a, call)
		items = append(items, fields{
			"type": kind.item, "id": fmt.Sprintf("%s_%s_%d", kind.prefix, a.serial, i), "status": "completed",
			"call_id": call.ToolCallID, "name": call.ToolName, kind.key: argumentsOf(call),
		})
	}
	return items
}

// callKind is how a call is written: its item's type, the prefix of the item's id,
// and the member that holds what the model wrote.
type callKind struct{ item, prefix, key string }

var (
	functionCall = callKind{"function_call", "fc", "arguments"}
	customCall   = callKind{"custom_tool_call", "ctc", "input"}
	callKinds    = map[string]callKind{functionCall.item: functionCall, customCall.item: customCall}
)

func kindOf(a *answer, call benchmark.Part) callKind {
	if a.isCustom(call) {
		return customCall
	}
	return functionCall
}

func outputText(text string) fields {
	return fields{"type": "output_text", "text": text, "annotations": []any{}, "logprobs": []any{}}
}
