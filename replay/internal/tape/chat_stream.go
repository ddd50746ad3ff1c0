package tape

import (
	"maps"

	"github.com/tidwall/gjson"
)

func streamChat(answer gjson.Result, request object, stream *events) {
	chunk := objectOf(answer).without("usage").with(fields{"object": "chat.completion.chunk", "choices": []any{}})
	for index, item := range answer.Get("choices").Array() {
		send := func(delta any) {
			stream.data(chunk.with(fields{"choices": []fields{{"index": index, "delta": delta, "finish_reason": nil}}}))
		}
		choice := objectOf(item)
		message := objectOf(choice["message"])
		opening := message.without("tool_calls")
		maps.DeleteFunc(opening, func(_ string, value gjson.Result) bool { return value.Type == gjson.Null })
		if !message["content"].IsArray() {
			opening = opening.with(fields{"content": ""})
		}
		send(opening)
		for _, piece := range pieces(message["content"].Str) {
			send(fields{"content": piece})
		}
		for i, call := range message["tool_calls"].Array() {
			kind := chatKindOf(call)
			written := kind.member + "." + kind.key
			send(fields{"tool_calls": []any{setAt(setAt(call, written, ""), "index", i)}})
			for _, piece := range pieces(call.Get(written).String()) {
				send(fields{"tool_calls": []fields{{"index": i, kind.member: fields{kind.key: piece}}}})
			}
		}
		stream.data(chunk.with(fields{"choices": []any{choice.without("message").with(fields{"index": index, "delta": fields{}})}}))
	}
	// Code that has not asked for it may not expect a chunk without choices.
	if usage := answer.Get("usage"); usage.IsObject() && request["stream_options"].Get("include_usage").Bool() {
		stream.data(chunk.with(fields{"usage": usage}))
	}
	stream.WriteString("data: [DONE]\n\n")
}

func gatherChat(chunks []gjson.Result) (answer gjson.Result, isWhole bool) {
	whole := objectOf(piled(chunks)).without("obfuscation").with(fields{"object": "chat.completion"})
	choices := whole["choices"].Array()
	for i, item := range choices {
		choice := objectOf(item)
		message := objectOf(choice["delta"])
		if calls := message["tool_calls"].Array(); len(calls) > 0 {
			for j, call := range calls {
				calls[j] = objectOf(call).without("index").with(fields{"type": chatKindOf(call).member}).value()
			}
			message["tool_calls"] = listOf(calls)
		}
		message = message.with(fields{"role": "assistant", "content": message["content"]})
		choices[i], isWhole = choice.without("delta").with(fields{"message": message}).value(), choice["finish_reason"].Str != ""
	}
	whole["choices"] = listOf(choices)
	return whole.value(), isWhole
}
