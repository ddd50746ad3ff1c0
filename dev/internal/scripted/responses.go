package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// responses is the Responses API, and what it stores.
type responses struct {
	openAI
	model *Model
	// histories has all the items up to the end of each stored response.
	histories map[string][]item
	stored    map[string]item
	// thoughts has the text of each reasoning item, and reasoned the reasoning item
	// that came with each other item.
	thoughts, reasoned map[string]string
}

func newResponses(m *Model) *responses {
	return &responses{model: m, histories: map[string][]item{}, stored: map[string]item{}, thoughts: map[string]string{}, reasoned: map[string]string{}}
}

type item struct {
	function
	ID, Type, Role  string
	Content, Output content
	CallID          string `json:"call_id"`
	Encrypted       string `json:"encrypted_content"`
}

// items may be sent as the user's text alone.
type items []item

func (list *items) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*list = items{{Role: "user", Content: content{text: text}}}
		return nil
	}
	return json.Unmarshal(data, (*[]item)(list))
}

type responsesRequest struct {
	openAISettings
	Instructions string
	Input        items
	Previous     string `json:"previous_response_id"`
	Store        *bool
	Include      []string
}

func (s *responses) read(r *Request, _ *http.Request) error {
	var sent responsesRequest
	if err := json.Unmarshal(r.Body, &sent); err != nil {
		return err
	}
	sent.apply(r)
	history, found := s.histories[sent.Previous]
	if sent.Previous != "" && !found {
		return refusal{http.StatusBadRequest, "previous_response_not_found", fmt.Sprintf("Previous response with id '%s' not found.", sent.Previous)}
	}
	sent.Input = slices.Concat(history, sent.Input)
	if err := s.resolve(sent.Input); err != nil {
		return err
	}
	r.System, r.held = sent.Instructions, sent
	for _, it := range sent.Input {
		switch {
		case it.Type == "reasoning":
			r.thought = s.thoughts[it.ID]
		case it.Type == "function_call":
			r.add(it.call(it.CallID))
		case it.Type == "function_call_output":
			r.nextMessage()
			r.add(Message{Role: "tool", Text: it.Output.text, Call: Call{ID: it.CallID}})
		case it.Role != "":
			r.addOpenAIMessage(it.Role, it.Content)
		}
	}
	return nil
}

// resolve replaces references by what they name, and checks the items' ids.
func (s *responses) resolve(input []item) error {
	seen := map[string]bool{}
	for i, it := range input {
		isReference := it.Type == "item_reference" || it.Type == "" && it.Role == ""
		if isReference || it.Type == "reasoning" && it.Encrypted == "" {
			stored, found := s.stored[it.ID]
			if !found {
				return refusal{status: http.StatusNotFound, message: fmt.Sprintf("Item with id '%s' not found. Items are not persisted when `store` is set to false.", it.ID)}
			}
			it, input[i] = stored, stored
		}
		prefix := map[string]string{"function_call": "fc", "message": "msg", "reasoning": "rs"}[it.Type]
		switch {
		case it.ID == "":
		case !strings.HasPrefix(it.ID, prefix):
			return fmt.Errorf("invalid 'input[%d].id': expected an ID that begins with '%s'", i, prefix)
		case seen[it.ID]:
			return fmt.Errorf("duplicate item found with id %s", it.ID)
		case it.Encrypted != "" && it.Encrypted != sign(it.ID):
			return fmt.Errorf("the encrypted content for item %s could not be verified", it.ID)
		case s.reasoned[it.ID] != "" && !seen[s.reasoned[it.ID]]:
			return fmt.Errorf("item '%s' was provided without its required 'reasoning' item", it.ID)
		}
		seen[it.ID] = true
	}
	for i, it := range input {
		if it.Type == "reasoning" && (i+1 == len(input) || input[i+1].Role != "assistant" && !strings.HasSuffix(input[i+1].Type, "_call")) {
			return fmt.Errorf("item '%s' of type 'reasoning' was provided without its required following item", it.ID)
		}
	}
	return nil
}

func (s *responses) reply(r Request, answer Answer) reply {
	sent := r.held.(responsesRequest)
	output := s.output(answer, slices.Contains(sent.Include, "reasoning.encrypted_content"))
	id := s.model.newID("resp_")
	if sent.Store == nil || *sent.Store {
		var said items
		_ = json.Unmarshal([]byte(encode(output)), &said) // they were just made
		s.histories[id] = slices.Concat(sent.Input, said)
		for _, it := range said {
			s.stored[it.ID] = it
		}
	}
	response := with(echo(r.Body), object{
		"id": id, "object": "response", "created_at": time.Now().Unix(), "status": "completed", "output": output,
		"usage": object{
			"input_tokens": r.Billed.In, "output_tokens": r.Billed.Out, "total_tokens": r.Billed.In + r.Billed.Out,
			"input_tokens_details": object{"cached_tokens": 0}, "output_tokens_details": object{"reasoning_tokens": words(answer.thought)},
		},
	})
	if r.stream {
		return streamResponse(response, output, answer.Text)
	}
	return reply{body: response}
}

func (s *responses) output(answer Answer, encrypt bool) []object {
	output, reasoning := []object{}, ""
	add := func(prefix string, it object) {
		id := s.model.newID(prefix)
		s.reasoned[id] = reasoning
		output = append(output, with(it, object{"id": id, "status": "completed"}))
	}
	if answer.thought != "" {
		reasoning = s.model.newID("rs_")
		s.thoughts[reasoning] = answer.thought
		output = append(output, object{"type": "reasoning", "id": reasoning, "summary": []object{}})
		if encrypt {
			output[0]["encrypted_content"] = sign(reasoning)
		}
	}
	if answer.Search != "" {
		add("ws_", object{"type": "web_search_call", "action": object{"type": "search", "query": answer.Search}})
	}
	if answer.Text != "" {
		add("msg_", object{"type": "message", "role": "assistant", "content": []object{textPart(answer.Text)}})
	}
	for _, call := range answer.Calls {
		add("fc_", object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": encode(call.Args)})
	}
	return output
}

// echo has the settings that a response repeats, and instrumentations read there.
func echo(body []byte) object {
	settings := object{
		"model": "", "instructions": nil, "tools": []object{}, "tool_choice": "auto", "parallel_tool_calls": true, "previous_response_id": nil,
		"temperature": 1, "top_p": 1, "text": nil, "metadata": object{}, "error": nil, "incomplete_details": nil, "store": true,
	}
	var sent object
	_ = json.Unmarshal(body, &sent) // it was read before
	for key := range settings {
		if sent[key] != nil {
			settings[key] = sent[key]
		}
	}
	return settings
}

func textPart(text string) object {
	return object{"type": "output_text", "text": text, "annotations": []object{}}
}

func streamResponse(response object, output []object, text string) (stream reply) {
	send := func(event string, fields object) {
		stream.sendNamed("response."+event, with(fields, object{"sequence_number": len(stream.events)}))
	}
	begun := object{"response": with(response, object{"status": "in_progress", "output": []object{}, "usage": nil})}
	send("created", begun)
	send("in_progress", begun)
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
			for _, piece := range pieces(text) {
				send("output_text.delta", with(place, object{"delta": piece, "logprobs": []object{}}))
			}
			send("output_text.done", with(place, object{"text": text, "logprobs": []object{}}))
			send("content_part.done", with(place, object{"part": textPart(text)}))
		case "function_call":
			begin(object{"arguments": ""})
			for _, piece := range pieces(item["arguments"].(string)) {
				send("function_call_arguments.delta", with(place, object{"delta": piece}))
			}
			send("function_call_arguments.done", with(place, object{"name": item["name"], "arguments": item["arguments"]}))
		default:
			begin(nil)
		}
		send("output_item.done", object{"output_index": i, "item": item})
	}
	send("completed", object{"response": response})
	return stream
}
