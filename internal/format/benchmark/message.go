package benchmark

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// Roles of a Message.
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
	RoleTool      = "tool"
)

// Types of a Part.
const (
	PartText       = "text"
	PartImage      = "image"
	PartFile       = "file"
	PartToolCall   = "tool-call"
	PartToolResult = "tool-result"
)

// Message is a message in the AI SDK's ModelMessage form.
type Message struct {
	Role    string  `json:"role"`
	Content Content `json:"content"`
}

// Content is a message's parts. Plain text is written as a string.
type Content []Part

// Part is one piece of a message.
type Part struct {
	Type       string         `json:"type"`
	Text       string         `json:"text,omitzero"`
	Image      string         `json:"image,omitzero"`
	Data       string         `json:"data,omitzero"`
	MediaType  string         `json:"mediaType,omitzero"`
	Filename   string         `json:"filename,omitzero"`
	ToolCallID string         `json:"toolCallId,omitzero"`
	ToolName   string         `json:"toolName,omitzero"`
	Input      jsontext.Value `json:"input,omitzero"`
	Output     *ToolOutput    `json:"output,omitzero"`
}

// ToolOutput is a tool's answer. Type is text, json, error-text or error-json.
type ToolOutput struct {
	Type  string         `json:"type"`
	Value jsontext.Value `json:"value"`
}

// IsError reports whether the tool failed.
func (o ToolOutput) IsError() bool {
	return strings.HasPrefix(o.Type, "error")
}

// Text joins the text parts.
func (c Content) Text() string {
	var texts []string
	for _, part := range c {
		if part.Type == PartText {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// MarshalJSONTo implements json.MarshalerTo.
func (c Content) MarshalJSONTo(encoder *jsontext.Encoder) error {
	if len(c) == 0 || (len(c) == 1 && c[0].Type == PartText) {
		return encoder.WriteToken(jsontext.String(c.Text()))
	}
	return json.MarshalEncode(encoder, []Part(c))
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (c *Content) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '"' {
		return json.UnmarshalDecode(decoder, (*[]Part)(c))
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	*c = Content{{Type: PartText, Text: token.String()}}
	return nil
}

// EncodeMessages gives the value of Recording.Messages.
func EncodeMessages(messages []Message) (jsontext.Value, error) {
	return json.Marshal(messages, jsonvalue.Lenient)
}

// DecodeMessages returns the prefix and the user's turn.
func (r *Recording) DecodeMessages() ([]Message, error) {
	var messages []Message
	err := json.Unmarshal(r.Messages, &messages, jsonvalue.Lenient)
	return messages, err
}

// Spoken gives the messages of the user and the assistant: those of earlier turns,
// and this turn's from the request to the answer.
func (r *Recording) Spoken() (earlier, own []Message) {
	messages, _ := r.DecodeMessages() // what cannot be read says nothing
	messages = slices.DeleteFunc(messages, func(m Message) bool { return m.Role != RoleUser && m.Role != RoleAssistant })
	start := len(messages)
	for start > 0 && messages[start-1].Role != RoleUser {
		start--
	}
	for start > 0 && messages[start-1].Role == RoleUser {
		start--
	}
	earlier, own = messages[:start:start], messages[start:]
	for _, step := range r.Steps {
		if step.Kind == StepModel && step.Response != nil {
			own = append(own, *step.Response)
		}
	}
	if r.Output != nil {
		own = append(own, Message{Role: RoleAssistant, Content: Content{{Type: PartText, Text: r.Answer()}}})
	}
	return earlier, own
}
