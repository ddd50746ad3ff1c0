package scripted

import (
	"encoding/json"
	"errors"
	"net/http"
	"time"
)

// chat is Chat Completions, with the reasoning_content of DeepSeek and its like.
type chat struct {
	openAI
	model *Model
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

func (chat) read(r *Request, _ *http.Request) error {
	var sent struct {
		openAISettings
		Options  *streamOptions `json:"stream_options"`
		Messages []struct {
			Role       string
			Content    content
			Reasoning  string `json:"reasoning_content"`
			ToolCallID string `json:"tool_call_id"`
			ToolCalls  []struct {
				ID       string
				Function function
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(r.Body, &sent); err != nil {
		return err
	}
	if sent.Options != nil && !sent.Stream {
		return errors.New("the 'stream_options' parameter is only allowed when 'stream' is enabled")
	}
	sent.apply(r)
	r.held = sent.Options
	for _, message := range sent.Messages {
		r.nextMessage()
		r.thought = message.Reasoning
		if message.Role == "tool" {
			r.add(Message{Role: "tool", Text: message.Content.text, Call: Call{ID: message.ToolCallID}})
		} else {
			r.addOpenAIMessage(message.Role, message.Content)
		}
		if message.ToolCalls != nil && len(message.ToolCalls) == 0 {
			return errors.New("'tool_calls' is an empty array")
		}
		for _, call := range message.ToolCalls {
			r.add(call.Function.call(call.ID))
		}
	}
	return nil
}

func (c chat) reply(r Request, answer Answer) reply {
	message, finish := object{"role": "assistant", "content": answer.Text, "refusal": nil}, "stop"
	if answer.thought != "" {
		message["reasoning_content"] = answer.thought
	}
	if len(answer.Calls) > 0 {
		var calls []object
		for _, call := range answer.Calls {
			calls = append(calls, chatCall(call, encode(call.Args)))
		}
		message["tool_calls"], finish = calls, "tool_calls"
		if answer.Text == "" {
			message["content"] = nil
		}
	}
	usage := object{
		"prompt_tokens": r.Billed.In, "completion_tokens": r.Billed.Out, "total_tokens": r.Billed.In + r.Billed.Out,
		"completion_tokens_details": object{"reasoning_tokens": words(answer.thought)},
	}
	head := object{"id": c.model.newID("chatcmpl-"), "object": "chat.completion", "created": time.Now().Unix(), "model": r.model}
	if !r.stream {
		return reply{body: with(head, object{"usage": usage, "choices": []object{{"index": 0, "message": message, "finish_reason": finish, "logprobs": nil}}})}
	}

	var stream reply
	head["object"] = "chat.completion.chunk"
	for _, delta := range chatDeltas(answer) {
		stream.send(encode(with(head, object{"choices": []object{{"index": 0, "delta": delta, "finish_reason": nil}}})))
	}
	stream.send(encode(with(head, object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}})))
	if options := r.held.(*streamOptions); options != nil && options.IncludeUsage {
		stream.send(encode(with(head, object{"choices": []object{}, "usage": usage})))
	}
	stream.send("[DONE]")
	return stream
}

func chatCall(call Call, arguments string) object {
	return object{"id": call.ID, "type": "function", "function": object{"name": call.Name, "arguments": arguments}}
}

func chatDeltas(answer Answer) []object {
	deltas := []object{{"role": "assistant", "content": ""}}
	for _, piece := range pieces(answer.thought) {
		deltas = append(deltas, object{"reasoning_content": piece})
	}
	for _, piece := range pieces(answer.Text) {
		deltas = append(deltas, object{"content": piece})
	}
	for i, call := range answer.Calls {
		deltas = append(deltas, object{"tool_calls": []object{with(chatCall(call, ""), object{"index": i})}})
		for _, piece := range pieces(encode(call.Args)) {
			deltas = append(deltas, object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
	return deltas
}
