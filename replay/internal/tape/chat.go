package tape

import (
	"errors"
	"maps"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

var chat = api{
	list: "messages", calls: "choices.0.message.tool_calls", usage: "usage",
	read: readChat, callIn: chatCallIn, said: chatSaid, items: chatItems, whole: chatCompletion, stream: streamChat, gather: gatherChat,
}

// readChat reads a request of OpenAI's Chat Completions.
func readChat(body object) (*Request, error) {
	if !body["messages"].IsArray() {
		return nil, errors.New(`"messages" must be an array`)
	}
	var request Request
	for _, item := range body["messages"].Array() {
		message := objectOf(item)
		role := message["role"].Str
		if role == "tool" {
			request.add(benchmark.RoleTool, resultPart(message["tool_call_id"].Str, message["content"]))
			continue
		}
		content := append(readContent(message["content"]), readContent(message["refusal"])...)
		for _, call := range message["tool_calls"].Array() {
			part, _ := chatCallIn(call)
			content = append(content, part)
		}
		request.add(role, content...)
	}
	return &request, nil
}

func chatCallIn(call gjson.Result) (benchmark.Part, bool) {
	kind := chatKindOf(call)
	return callPart(call.Get("id").Str, call.Get(kind.member+".name").Str, call.Get(kind.member+"."+kind.key)), true
}

// chatKind is a call's type, which is also the member with its details, and the key of what the model wrote.
type chatKind struct{ member, key string }

var (
	chatFunction = chatKind{"function", "arguments"}
	chatCustom   = chatKind{"custom", "input"}
)

func chatKindOf(call gjson.Result) chatKind {
	if call.Get("type").Str == chatCustom.member {
		return chatCustom
	}
	return chatFunction
}

func chatSaid(answer gjson.Result, _ object) []gjson.Result {
	message := objectOf(answer.Get("choices.0.message"))
	// Some servers refuse these members of their own answers.
	maps.DeleteFunc(message, func(name string, value gjson.Result) bool {
		return name == "annotations" || (value.Type == gjson.Null && name != "content")
	})
	message["role"] = parsed(benchmark.RoleAssistant)
	return []gjson.Result{message.value()}
}

// ChatMessages gives a conversation as Chat Completions takes it.
func ChatMessages(messages []benchmark.Message) jsontext.Value {
	return jsontext.Value(listOf(chatItems(messages)).Raw)
}

func chatItems(messages []benchmark.Message) (items []gjson.Result) {
	for _, message := range messages {
		var calls, attached []fields
		for _, part := range message.Content {
			switch {
			case part.Type == benchmark.PartToolCall:
				calls = append(calls, chatCall(part, isFreeText(part)))
			case part.Output != nil:
				items = append(items, parsed(fields{"role": "tool", "tool_call_id": part.ToolCallID, "content": resultText(part)}))
			case part.Type == benchmark.PartImage:
				attached = append(attached, fields{"type": "image_url", "image_url": fields{"url": part.Image}})
			case part.Type == benchmark.PartFile:
				attached = append(attached, fields{"type": "file", "file": fields{"file_data": part.Data, "filename": part.Filename}})
			}
		}
		text := message.Content.Text()
		item := fields{"role": message.Role, "content": text}
		switch {
		case calls != nil:
			item["tool_calls"] = calls
		case attached != nil:
			item["content"] = append([]fields{{"type": "text", "text": text}}, attached...)
		case text == "":
			continue
		}
		items = append(items, parsed(item))
	}
	return items
}

func chatCompletion(a *answer) any {
	message, reason := fields{"role": "assistant", "content": a.text, "refusal": nil}, "stop"
	if len(a.calls) > 0 {
		calls := make([]fields, len(a.calls))
		for i, call := range a.calls {
			calls[i] = chatCall(call, a.isCustom(call))
		}
		if message["tool_calls"], reason = calls, "tool_calls"; a.text == "" {
			message["content"] = nil
		}
	}
	return fields{
		"id": "chatcmpl-" + a.serial, "object": "chat.completion", "created": a.created, "model": a.model(),
		"choices": []fields{{"index": 0, "message": message, "logprobs": nil, "finish_reason": reason}},
		"usage":   fields{"prompt_tokens": a.InputTokens, "completion_tokens": a.OutputTokens, "total_tokens": a.InputTokens + a.OutputTokens},
	}
}

func chatCall(call benchmark.Part, isCustom bool) fields {
	kind := chatFunction
	if isCustom {
		kind = chatCustom
	}
	return fields{"id": call.ToolCallID, "type": kind.member, kind.member: fields{"name": call.ToolName, kind.key: argumentsOf(call)}}
}
