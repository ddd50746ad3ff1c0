package tape

import (
	"maps"

	"github.com/tidwall/gjson"
)

// responseEvents numbers the events of one response.
type responseEvents struct {
	*events
	sequence int
}

func (e *responseEvents) send(name string, members ...fields) {
	event := fields{"sequence_number": e.sequence}
	for _, more := range members {
		maps.Copy(event, more)
	}
	e.named("response."+name, event)
	e.sequence++
}

// sendText sends a text as deltas, and then whole under key.
func (e *responseEvents) sendText(name, key, text string, members ...fields) {
	for _, piece := range pieces(text) {
		e.send(name+".delta", append(members, fields{"delta": piece})...)
	}
	e.send(name+".done", append(members, fields{key: text})...)
}

func streamResponse(answer gjson.Result, _ object, to *events) {
	stream := &responseEvents{events: to}
	begun := fields{"response": objectOf(answer).without("usage").with(fields{"status": "in_progress", "output": []any{}})}
	stream.send("created", begun)
	stream.send("in_progress", begun)
	for i, item := range answer.Get("output").Array() {
		stream.sendItem(i, objectOf(item))
		stream.send("output_item.done", fields{"output_index": i, "item": item})
	}
	ending := "completed"
	if answer.Get("status").Str == "incomplete" {
		ending = "incomplete"
	}
	stream.send(ending, fields{"response": answer})
}

func (e *responseEvents) sendItem(index int, item object) {
	place := fields{"output_index": index, "item_id": item["id"]}
	begin := func(blanks fields) {
		e.send("output_item.added", fields{"output_index": index, "item": item.with(blanks)})
	}
	switch kind, isCall := callKinds[item["type"].Str]; {
	case isCall:
		begin(fields{"status": "in_progress", kind.key: ""})
		e.sendText(kind.item+"_"+kind.key, kind.key, item[kind.key].Str, place, fields{"name": item["name"]})
	case item["type"].Str == "message":
		begin(fields{"status": "in_progress", "content": []any{}})
		for i, part := range item["content"].Array() {
			place["content_index"] = i
			e.sendPart(objectOf(part), place)
		}
	case item["type"].Str == "reasoning":
		begin(fields{"summary": []any{}})
		for i, part := range item["summary"].Array() {
			place["summary_index"] = i
			e.send("reasoning_summary_part.added", place, fields{"part": setAt(part, "text", "")})
			e.sendText("reasoning_summary_text", "text", part.Get("text").Str, place)
			e.send("reasoning_summary_part.done", place, fields{"part": part})
		}
	default:
		begin(nil)
	}
}

func (e *responseEvents) sendPart(part object, place fields) {
	if part["type"].Str == "refusal" {
		e.send("content_part.added", place, fields{"part": part.with(fields{"refusal": ""})})
		e.sendText("refusal", "refusal", part["refusal"].Str, place)
	} else {
		e.send("content_part.added", place, fields{"part": outputText("")})
		for i, annotation := range part["annotations"].Array() {
			e.send("output_text.annotation.added", place, fields{"annotation_index": i, "annotation": annotation})
		}
		e.sendText("output_text", "text", part["text"].Str, place, fields{"logprobs": []any{}})
	}
	e.send("content_part.done", place, fields{"part": part})
}

func gatherResponse(stream []gjson.Result) (answer gjson.Result, isWhole bool) {
	var items []gjson.Result
	for _, event := range stream {
		switch event.Get("type").Str {
		case "response.output_item.done":
			items = append(items, event.Get("item"))
		case "response.completed", "response.incomplete":
			// Some servers do not repeat the items.
			if answer = event.Get("response"); !answer.Get("output.0").Exists() {
				return setAt(answer, "output", listOf(items)), true
			}
			return answer, true
		}
	}
	return answer, false
}
