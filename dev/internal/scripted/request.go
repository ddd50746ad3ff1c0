package scripted

import (
	"encoding/json"
	"slices"
)

// API names an endpoint.
type API string

// The endpoints. A request for embeddings is not put to the script.
const (
	Chat       API = "chat"
	Responses  API = "responses"
	Embeddings API = "embeddings"
	Messages   API = "messages"
	Gemini     API = "gemini"
)

// Request is a request of any API, with the history that the provider held for it.
type Request struct {
	API API
	// Key is the API key that came with it.
	Key string
	// System joins the instructions and the system and developer messages.
	System   string
	Messages []Message
	// Tools has each function's name, and the type of each of the provider's tools.
	Tools []string
	// Body is the request as it was sent.
	Body json.RawMessage
	// Billed is set once the request is answered.
	Billed Tokens

	model   string
	stream  bool
	reasons bool
	choice  choice
	// place numbers the message, as it was sent, that is being read.
	place int
	// thought is the last one read in that message. Of Gemini's there is only a signature.
	thought string
	// held is what the API needs again for its reply.
	held any
}

// Tokens are what a request costs. Out includes the reasoning.
type Tokens struct{ In, Out int }

// Message is a text, one call, or one result.
type Message struct {
	// Role is "user", "assistant", "call" or "tool".
	Role string
	Text string
	// Images holds the addresses of a message's images.
	Images []string
	// Call is the call that is made, or answered.
	Call

	place   int
	thought string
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

// nextMessage is called before the parts of each message are added.
func (r *Request) nextMessage() {
	r.place++
	r.thought = ""
}

func (r *Request) add(message Message) {
	message.place, message.thought = r.place, r.thought
	r.Messages = append(r.Messages, message)
}

// addText joins the text parts that follow each other in one message.
func (r *Request) addText(role, text string) {
	if n := len(r.Messages); n > 0 && r.Messages[n-1].place == r.place && r.Messages[n-1].Role == role {
		r.Messages[n-1].Text += text
	} else if text != "" {
		r.add(Message{Role: role, Text: text})
	}
}
