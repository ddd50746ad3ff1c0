package tape

import (
	"strings"

	"github.com/tidwall/gjson"
)

func streamMessage(answer gjson.Result, _ object, stream *events) {
	whole := objectOf(answer)
	begun := whole.with(fields{"content": []any{}, "stop_reason": nil, "stop_sequence": nil})
	stream.named("message_start", fields{"message": setAt(begun.value(), "usage.output_tokens", 0)})
	for index, block := range whole["content"].Array() {
		opening, deltas := blockDeltas(objectOf(block))
		stream.named("content_block_start", fields{"index": index, "content_block": opening})
		for _, delta := range deltas {
			stream.named("content_block_delta", fields{"index": index, "delta": delta})
		}
		stream.named("content_block_stop", fields{"index": index})
	}
	ending := object{"stop_reason": whole["stop_reason"], "stop_sequence": whole["stop_sequence"]}
	for _, name := range []string{"stop_details", "container"} {
		if value, ok := whole[name]; ok {
			ending[name] = value
		}
	}
	stream.named("message_delta", fields{"delta": ending, "usage": fields{"output_tokens": answer.Get("usage.output_tokens").Int()}})
	stream.named("message_stop", fields{})
}

func blockDeltas(block object) (opening object, deltas []fields) {
	addText := func(kind, key, text string) {
		for _, piece := range pieces(text) {
			deltas = append(deltas, fields{"type": kind, key: piece})
		}
	}
	switch kind := block["type"].Str; {
	case kind == "text":
		for _, citation := range block["citations"].Array() {
			deltas = append(deltas, fields{"type": "citations_delta", "citation": citation})
		}
		addText("text_delta", "text", block["text"].Str)
		return block.without("citations").with(fields{"text": ""}), deltas
	case kind == "thinking":
		addText("thinking_delta", "thinking", block["thinking"].Str)
		return block.with(fields{"thinking": "", "signature": ""}), append(deltas, fields{"type": "signature_delta", "signature": block["signature"].Str})
	case strings.HasSuffix(kind, "tool_use"):
		addText("input_json_delta", "partial_json", block["input"].Raw)
		return block.with(fields{"input": fields{}}), deltas
	}
	return block, nil
}

func gatherMessage(stream []gjson.Result) (answer gjson.Result, isWhole bool) {
	var message pile
	var blocks []*pile
	for _, event := range stream {
		members := objectOf(event)
		switch index := int(members["index"].Int()); members["type"].Str {
		case "message_start":
			message.add("", members["message"])
		case "content_block_start":
			blocks = append(blocks, &pile{first: members["content_block"]})
		case "content_block_delta":
			delta := objectOf(members["delta"]).without("type")
			if citation, ok := delta["citation"]; ok {
				delta = object{"citations": listOf([]gjson.Result{citation})}
			}
			if index >= 0 && index < len(blocks) {
				blocks[index].add("", delta.value())
			}
		case "message_delta":
			message.add("", members["delta"])
			message.add("", members.without("type", "delta").value())
		case "message_stop":
			isWhole = true
		}
	}
	content := message.value().Get("content").Array() // a call that the model's own code made may be there from the start
	for _, piled := range blocks {
		block := objectOf(piled.value())
		if input := block["partial_json"].Str; gjson.Valid(input) {
			block["input"] = gjson.Parse(input)
		}
		content = append(content, block.without("partial_json").value())
	}
	return objectOf(message.value()).with(fields{"content": listOf(content)}).value(), isWhole
}
