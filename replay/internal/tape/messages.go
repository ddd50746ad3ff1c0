package tape

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

var anthropicMessages = api{
	list: "messages", calls: "content", usage: "usage", results: "content",
	read: readMessages, callIn: toolUseIn, said: messageSaid, items: messageItems, whole: message, stream: streamMessage, gather: gatherMessage,
	spellOut: (*memory).spellOutThread, keep: (*memory).keepMessage,
}

// readMessages reads a request of Anthropic's Messages.
func readMessages(body object) (*Request, error) {
	if !body["messages"].IsArray() {
		return nil, errors.New(`"messages" must be an array`)
	}
	request := Request{System: readContent(body["system"]).Text()}
	for _, item := range body["messages"].Array() {
		message := objectOf(item)
		request.add(message["role"].Str, readContent(message["content"])...)
	}
	return &request, nil
}

func toolUseIn(block gjson.Result) (benchmark.Part, bool) {
	return callPart(block.Get("id").Str, block.Get("name").Str, block.Get("input")), block.Get("type").Str == "tool_use"
}

func messageSaid(answer gjson.Result, _ object) []gjson.Result {
	// An answer may have an empty text, which a request may not.
	blocks := slices.DeleteFunc(answer.Get("content").Array(), func(block gjson.Result) bool {
		return block.Get("type").Str == "text" && strings.TrimSpace(block.Get("text").Str) == ""
	})
	return []gjson.Result{object{"role": parsed(benchmark.RoleAssistant), "content": listOf(blocks)}.value()}
}

func messageItems(messages []benchmark.Message) (items []gjson.Result) {
	for _, side := range bySide(messages) {
		var blocks []fields
		for _, part := range side.Content {
			switch {
			case part.Type == benchmark.PartText:
				blocks = append(blocks, fields{"type": "text", "text": part.Text})
			case part.Type == benchmark.PartToolCall:
				blocks = append(blocks, toolUse(part))
			case part.Output != nil:
				blocks = append(blocks, fields{"type": "tool_result", "tool_use_id": part.ToolCallID, "content": resultText(part), "is_error": part.Output.IsError()})
			case part.Type == benchmark.PartImage:
				blocks = append(blocks, fields{"type": "image", "source": sourceOf(part)})
			case part.Type == benchmark.PartFile:
				blocks = append(blocks, fields{"type": "document", "source": sourceOf(part)})
			}
		}
		items = append(items, parsed(fields{"role": side.Role, "content": blocks}))
	}
	return items
}

func sourceOf(part benchmark.Part) fields {
	mediaType, data, isInline := attachmentOf(part)
	if !isInline {
		return fields{"type": "url", "url": data}
	}
	return fields{"type": "base64", "media_type": mediaType, "data": data}
}

func message(a *answer) any {
	var blocks []fields
	if a.text != "" {
		blocks = append(blocks, fields{"type": "text", "text": a.text})
	}
	reason := "end_turn"
	for _, call := range a.calls {
		blocks, reason = append(blocks, toolUse(call)), "tool_use"
	}
	return fields{
		"id": "msg_" + a.serial, "type": "message", "role": "assistant", "model": a.model(), "content": blocks,
		"stop_reason": reason, "stop_sequence": nil,
		"usage": fields{"input_tokens": a.InputTokens, "output_tokens": a.OutputTokens},
	}
}

func toolUse(call benchmark.Part) fields {
	return fields{"type": "tool_use", "id": call.ToolCallID, "name": call.ToolName, "input": inputOf(call)}
}
