package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// Request is a request of either API.
type Request struct {
	// System joins the instructions and the system and developer messages.
	System   string
	Messages []Message
	// Tools has each function's name, and the type of each of the provider's tools.
	Tools []string
	// Body is the request as it was sent.
	Body json.RawMessage

	model  string
	stream bool
}

// Message is a text, one call, or one result.
type Message struct {
	// Role is "user", "assistant", "call" or "tool".
	Role string
	Text string
	// Images holds the addresses of a message's images.
	Images []string
	// Call is the call that is made, or answered.
	Call
}

// User is the text of the last user message.
func (r Request) User() string {
	if start := r.turnStart(); start > 0 {
		return r.Messages[start-1].Text
	}
	return ""
}

// Results are the tools' results since the last user message.
func (r Request) Results() []Message {
	return slices.DeleteFunc(slices.Clone(r.Messages[r.turnStart():]), func(m Message) bool { return m.Role != "tool" })
}

// Result is a tool's latest result since the last user message.
func (r Request) Result(tool string) (text string, found bool) {
	for _, result := range slices.Backward(r.Results()) {
		if result.Name == tool {
			return result.Text, true
		}
	}
	return "", false
}

// Offers reports whether the model may use a tool.
func (r Request) Offers(tool string) bool { return slices.Contains(r.Tools, tool) }

func (r Request) turnStart() int {
	for i, message := range slices.Backward(r.Messages) {
		if message.Role == "user" {
			return i + 1
		}
	}
	return 0
}

type function struct{ Name, Arguments string }

// item is a message of Chat Completions, or an input item of Responses.
type item struct {
	function
	Type, Role      string
	Content, Output content
	CallID          string `json:"call_id"`
	ToolCallID      string `json:"tool_call_id"`
	ToolCalls       []struct {
		ID       string
		Function function
	} `json:"tool_calls"`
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

// content is sent as a string or as a list of parts.
type content struct {
	text   string
	images []string
}

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Text     string
		ImageURL any `json:"image_url"`
	}
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, &c.text)
	}
	for _, part := range parts {
		c.text += part.Text
		if nested, ok := part.ImageURL.(object); ok {
			part.ImageURL = nested["url"]
		}
		if url, ok := part.ImageURL.(string); ok {
			c.images = append(c.images, url)
		}
	}
	return nil
}

func readRequest(body []byte) (Request, error) {
	var sent struct {
		Model, Instructions string
		Stream              bool
		Messages            []item
		Input               items
		Tools               []struct {
			Type, Name string
			Function   function
		}
	}
	if err := json.Unmarshal(body, &sent); err != nil {
		return Request{}, err
	}
	r := Request{System: sent.Instructions, Body: body, model: sent.Model, stream: sent.Stream}
	for _, tool := range sent.Tools {
		r.Tools = append(r.Tools, cmp.Or(tool.Name, tool.Function.Name, tool.Type))
	}
	for _, it := range slices.Concat(sent.Messages, sent.Input) {
		r.add(it)
	}
	return r, r.pairResults()
}

func (r *Request) add(it item) {
	switch {
	case it.Role == "system" || it.Role == "developer":
		r.System += it.Content.text
	case it.Type == "function_call":
		r.addCall(it.CallID, it.function)
	case it.Type == "function_call_output" || it.Role == "tool":
		r.Messages = append(r.Messages, Message{Role: "tool", Text: it.Output.text + it.Content.text, Call: Call{ID: it.CallID + it.ToolCallID}})
	case it.Role != "" && (it.Content.text != "" || it.Content.images != nil):
		r.Messages = append(r.Messages, Message{Role: it.Role, Text: it.Content.text, Images: it.Content.images})
	}
	for _, call := range it.ToolCalls {
		r.addCall(call.ID, call.Function)
	}
}

func (r *Request) addCall(id string, f function) {
	call := Call{ID: id, Name: f.Name}
	_ = json.Unmarshal([]byte(f.Arguments), &call.Args) // the provider takes any text here
	r.Messages = append(r.Messages, Message{Role: "call", Call: call})
}

// pairResults gives each result its call. Like the provider, it refuses one
// without the other.
func (r *Request) pairResults() error {
	open := map[string]Call{}
	for i, message := range r.Messages {
		switch message.Role {
		case "call":
			open[message.ID] = message.Call
		case "tool":
			call, found := open[message.ID]
			if !found {
				return fmt.Errorf("no call found for the result %q", message.ID)
			}
			r.Messages[i].Call = call
			delete(open, message.ID)
		}
	}
	for id := range open {
		return fmt.Errorf("no result found for the call %q", id)
	}
	return nil
}

// echo has the settings that a response repeats, and instrumentations read there.
func (r Request) echo() object {
	settings := object{
		"model": r.model, "instructions": nil, "tools": []object{}, "tool_choice": "auto", "parallel_tool_calls": true,
		"temperature": 1, "top_p": 1, "text": nil, "metadata": object{}, "error": nil, "incomplete_details": nil,
	}
	var sent object
	_ = json.Unmarshal(r.Body, &sent) // it was read before
	for key := range settings {
		if sent[key] != nil {
			settings[key] = sent[key]
		}
	}
	return settings
}
