package scripted

import (
	"fmt"
	"maps"
	"net/http"
	"time"
)

func with(base, changes object) object {
	merged := maps.Clone(base)
	maps.Copy(merged, changes)
	return merged
}

func (m *Model) writeCompletion(w http.ResponseWriter, request Request, answer Answer) {
	message, finish := object{"role": "assistant", "content": answer.Text}, "stop"
	if len(answer.Calls) > 0 {
		var calls []object
		for i, call := range answer.Calls {
			calls = append(calls, object{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": encode(call.Args)}})
		}
		message["tool_calls"], finish = calls, "tool_calls"
		if answer.Text == "" {
			message["content"] = nil
		}
	}
	in, out := tokens(request, answer)
	usage := object{"prompt_tokens": in, "completion_tokens": out, "total_tokens": in + out}
	head := object{"id": m.newID("chatcmpl-"), "object": "chat.completion", "created": time.Now().Unix(), "model": request.model}
	if !request.stream {
		writeJSON(w, http.StatusOK, with(head, object{"usage": usage, "choices": []object{{"index": 0, "message": message, "finish_reason": finish}}}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	head["object"] = "chat.completion.chunk"
	for _, chunk := range []object{
		{"choices": []object{{"index": 0, "delta": message, "finish_reason": nil}}},
		{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}},
		{"choices": []object{}, "usage": usage},
	} {
		fmt.Fprintf(w, "data: %s\n\n", encode(with(head, chunk)))
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (m *Model) writeResponse(w http.ResponseWriter, request Request, answer Answer) {
	output := []object{}
	if answer.Search != "" {
		output = append(output, object{"type": "web_search_call", "id": m.newID("ws_"), "status": "completed", "action": object{"type": "search", "query": answer.Search}})
	}
	if answer.Text != "" {
		output = append(output, object{"type": "message", "id": m.newID("msg_"), "status": "completed", "role": "assistant", "content": []object{textPart(answer.Text)}})
	}
	for _, call := range answer.Calls {
		output = append(output, object{"type": "function_call", "id": m.newID("fc_"), "status": "completed", "call_id": call.ID, "name": call.Name, "arguments": encode(call.Args)})
	}
	in, out := tokens(request, answer)
	response := with(request.echo(), object{
		"id": m.newID("resp_"), "object": "response", "created_at": time.Now().Unix(), "status": "completed", "output": output,
		"usage": object{
			"input_tokens": in, "output_tokens": out, "total_tokens": in + out,
			"input_tokens_details": object{"cached_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": 0},
		},
	})
	if request.stream {
		streamResponse(w, response, output, answer.Text)
	} else {
		writeJSON(w, http.StatusOK, response)
	}
}

func textPart(text string) object {
	return object{"type": "output_text", "text": text, "annotations": []object{}}
}

func streamResponse(w http.ResponseWriter, response object, output []object, text string) {
	w.Header().Set("Content-Type", "text/event-stream")
	sequence := 0
	send := func(event string, fields object) {
		fmt.Fprintf(w, "event: response.%s\ndata: %s\n\n", event, encode(with(fields, object{"type": "response." + event, "sequence_number": sequence})))
		sequence++
	}
	send("created", object{"response": with(response, object{"status": "in_progress", "output": []object{}, "usage": nil})})
	for i, item := range output {
		place := object{"output_index": i, "item_id": item["id"]}
		begin := func(empty object) {
			send("output_item.added", object{"output_index": i, "item": with(with(item, empty), object{"status": "in_progress"})})
		}
		switch item["type"] {
		case "message":
			place["content_index"] = 0
			begin(object{"content": []object{}})
			send("content_part.added", with(place, object{"part": textPart("")}))
			send("output_text.delta", with(place, object{"delta": text, "logprobs": []object{}}))
			send("output_text.done", with(place, object{"text": text, "logprobs": []object{}}))
			send("content_part.done", with(place, object{"part": textPart(text)}))
		case "function_call":
			begin(object{"arguments": ""})
			send("function_call_arguments.delta", with(place, object{"delta": item["arguments"]}))
			send("function_call_arguments.done", with(place, object{"name": item["name"], "arguments": item["arguments"]}))
		default:
			begin(nil)
		}
		send("output_item.done", object{"output_index": i, "item": item})
	}
	send("completed", object{"response": response})
}
