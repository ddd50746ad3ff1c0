package scripted

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// messages is Anthropic's Messages API, and the threads that it holds.
type messages struct {
	model   *Model
	threads map[string]*thread
}

// thread is a request with its answer. It can be continued once.
type thread struct {
	messagesRequest
	isContinued bool
}

type messagesRequest struct {
	Model      string
	MaxTokens  int `json:"max_tokens"`
	Stream     bool
	System     *content
	Messages   []anthropicMessage
	Tools      []struct{ Name string }
	ToolChoice struct{ Type, Name string } `json:"tool_choice"`
	Thinking   struct{ Type string }
	Thread     struct {
		Type     string
		Previous string `json:"previous_message_id"`
	}
}

type anthropicMessage struct {
	Role    string
	Content blocks
}

type block struct {
	Type, Text, Thinking, Signature, ID, Name string
	Input                                     Args
	ToolUseID                                 string `json:"tool_use_id"`
	Content                                   content
}

// blocks may be sent as a text alone.
type blocks []block

func (list *blocks) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*list = blocks{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(list))
}

func (*messages) failure(r refusal) object {
	kind := map[int]string{http.StatusNotFound: "not_found_error", http.StatusTooManyRequests: "rate_limit_error", http.StatusInternalServerError: "api_error"}[r.status]
	failure := object{"type": cmp.Or(kind, "invalid_request_error"), "message": r.message}
	if r.code != "" {
		failure["details"] = object{"error_code": r.code}
	}
	return object{"type": "error", "error": failure}
}

func (s *messages) read(r *Request, h *http.Request) error {
	var sent messagesRequest
	if err := json.Unmarshal(r.Body, &sent); err != nil {
		return err
	}
	if h.Header.Get("Anthropic-Version") == "" || sent.MaxTokens == 0 {
		return errors.New("the anthropic-version header and max_tokens are required")
	}
	if err := s.resume(&sent); err != nil {
		return err
	}
	r.model, r.stream, r.held = sent.Model, sent.Stream, sent
	r.reasons = sent.Thinking.Type == "enabled" || sent.Thinking.Type == "adaptive"
	if sent.System != nil {
		r.System = sent.System.text
	}
	for _, tool := range sent.Tools {
		r.Tools = append(r.Tools, tool.Name)
	}
	r.choice = choice{forbidden: sent.ToolChoice.Type == "none", forced: sent.ToolChoice.Type == "any"}
	if sent.ToolChoice.Type == "tool" {
		r.choice = choice{forced: true, among: []string{sent.ToolChoice.Name}}
	}
	for i, message := range sent.Messages {
		if err := r.addBlocks(message); err != nil {
			return fmt.Errorf("messages.%d: %w", i, err)
		}
	}
	if sent.Thinking.Type != "enabled" {
		return nil
	}
	if r.choice.forced {
		return errors.New("thinking may not be enabled when tool_choice forces tool use")
	}
	if turn := r.Messages[r.turnStart():]; len(turn) > 0 && turn[0].thought == "" {
		return errors.New("when thinking is enabled, the assistant's turn must start with a thinking block")
	}
	return nil
}

// resume gives a request that continues a thread all that the thread holds.
func (s *messages) resume(sent *messagesRequest) error {
	if sent.Thread.Type != "continue" {
		return nil
	}
	held := s.threads[sent.Thread.Previous]
	switch {
	case held == nil:
		return refusal{http.StatusNotFound, "thread_not_found", "no thread ends with " + sent.Thread.Previous}
	case held.isContinued:
		return refusal{http.StatusBadRequest, "thread_already_continued", "a thread goes on from " + sent.Thread.Previous + " already"}
	case sent.System != nil || sent.Tools != nil:
		return errors.New("system and tools may be given only when a thread is created")
	}
	sent.System, sent.Tools, sent.Messages = held.System, held.Tools, slices.Concat(held.Messages, sent.Messages)
	return nil
}

var toolUseID = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)

func (r *Request) addBlocks(message anthropicMessage) error {
	r.nextMessage()
	if len(message.Content) == 0 || message.Role != "user" && message.Role != "assistant" {
		return errors.New("a message needs content, and the role user or assistant")
	}
	for _, b := range message.Content {
		switch b.Type {
		case "text":
			if strings.TrimSpace(b.Text) == "" {
				return errors.New("text content blocks must be non-empty")
			}
			r.addText(message.Role, b.Text)
		case "thinking":
			if b.Signature != sign(b.Thinking) {
				return errors.New("invalid signature in thinking block")
			}
			r.thought = b.Thinking
		case "tool_use":
			if b.Input == nil || !toolUseID.MatchString(b.ID) || slices.ContainsFunc(r.Messages, func(m Message) bool { return m.ID == b.ID }) {
				return fmt.Errorf("the tool_use block %q needs an input, and a unique id that matches %s", b.ID, toolUseID)
			}
			r.add(Message{Role: "call", Call: Call{ID: b.ID, Name: b.Name, Args: b.Input}})
		case "tool_result":
			r.add(Message{Role: "tool", Text: b.Content.text, Call: Call{ID: b.ToolUseID}})
		}
	}
	return nil
}

func (s *messages) reply(r Request, answer Answer) reply {
	said, stop := []object{}, "end_turn"
	if answer.thought != "" {
		said = append(said, object{"type": "thinking", "thinking": answer.thought, "signature": sign(answer.thought)})
	}
	if answer.Text != "" {
		said = append(said, object{"type": "text", "text": answer.Text})
	}
	for _, call := range answer.Calls {
		said, stop = append(said, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": call.Args}), "tool_use"
	}
	id := s.model.newID("msg_")
	s.hold(id, r.held.(messagesRequest), said)
	usage := object{"input_tokens": r.Billed.In, "output_tokens": r.Billed.Out, "cache_creation_input_tokens": 0, "cache_read_input_tokens": 0}
	message := object{"id": id, "type": "message", "role": "assistant", "model": r.model, "content": said, "stop_reason": stop, "stop_sequence": nil, "usage": usage}
	if !r.stream {
		return reply{body: message}
	}

	// The counts of a stream's first and last events are running totals.
	var stream reply
	stream.sendNamed("message_start", object{"message": with(message, object{"content": []object{}, "stop_reason": nil, "usage": with(usage, object{"output_tokens": 1})})})
	stream.sendNamed("ping", object{})
	for i, whole := range said {
		empty, deltas := blockDeltas(whole)
		stream.sendNamed("content_block_start", object{"index": i, "content_block": with(whole, empty)})
		for _, delta := range deltas {
			stream.sendNamed("content_block_delta", object{"index": i, "delta": delta})
		}
		stream.sendNamed("content_block_stop", object{"index": i})
	}
	stream.sendNamed("message_delta", object{"delta": object{"stop_reason": stop, "stop_sequence": nil}, "usage": usage})
	stream.sendNamed("message_stop", object{})
	return stream
}

func (s *messages) hold(id string, sent messagesRequest, said []object) {
	if sent.Thread.Type == "" {
		return
	}
	if previous := s.threads[sent.Thread.Previous]; previous != nil {
		previous.isContinued = true
	}
	answer := anthropicMessage{Role: "assistant"}
	_ = json.Unmarshal([]byte(encode(said)), &answer.Content) // they were just made
	sent.Messages = append(sent.Messages, answer)
	s.threads[id] = &thread{messagesRequest: sent}
}

func blockDeltas(whole object) (empty object, deltas []object) {
	cut := func(kind, field, text string) {
		for _, piece := range pieces(text) {
			deltas = append(deltas, object{"type": kind, field: piece})
		}
	}
	switch whole["type"] {
	case "thinking":
		cut("thinking_delta", "thinking", whole["thinking"].(string))
		return object{"thinking": "", "signature": ""}, append(deltas, object{"type": "signature_delta", "signature": whole["signature"]})
	case "text":
		cut("text_delta", "text", whole["text"].(string))
		return object{"text": ""}, deltas
	}
	// A call with no arguments has only the empty delta.
	deltas = []object{{"type": "input_json_delta", "partial_json": ""}}
	if input := encode(whole["input"]); input != "{}" {
		cut("input_json_delta", "partial_json", input)
	}
	return object{"input": object{}}, deltas
}
