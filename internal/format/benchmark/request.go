package benchmark

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// ToolDefinition is what a model was told about one tool.
type ToolDefinition struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Schema      jsontext.Value `json:"schema,omitzero"`
}

// Usage is the tokens of one model call.
type Usage struct {
	InputTokens  int64 `json:"inputTokens"`
	OutputTokens int64 `json:"outputTokens"`
}

// ModelInput is a request's messages, where they are not simply the transcript
// so far: the transcript's first Shared messages, and then Messages.
type ModelInput struct {
	Shared   int       `json:"shared"`
	Messages []Message `json:"messages"`
}

// Request returns the messages that the model step at this index was sent, less
// the system prompt. They are a best guess if the step has LossyInput.
func (r *Recording) Request(step int) ([]Message, error) {
	messages, err := r.DecodeMessages()
	if err != nil {
		return nil, err
	}
	return r.Steps[step].Sent(append(messages, Transcript(r.Steps[:step])...)), nil
}

// Sent is Recording.Request for a caller that has the transcript before this step.
func (s *Step) Sent(transcript []Message) []Message {
	if s.Input == nil {
		return transcript
	}
	return slices.Concat(transcript[:max(0, min(s.Input.Shared, len(transcript)))], s.Input.Messages)
}

// Transcript renders steps as messages: each response, and one message for the
// outcome of each call that a response asked for.
func Transcript(steps []Step) []Message {
	var messages []Message
	var asked Content
	for _, step := range steps {
		switch {
		case step.Kind == StepModel && step.Response != nil:
			messages, asked = append(messages, *step.Response), step.Response.Content
		case (step.Kind == StepTool || step.Kind == StepHandOff) && (step.Result != nil || step.Error != ""):
			if slices.ContainsFunc(asked, func(p Part) bool { return p.Type == PartToolCall && p.ToolCallID == step.CallID }) {
				result := Part{Type: PartToolResult, ToolCallID: step.CallID, ToolName: step.Tool, Output: step.output()}
				messages = append(messages, Message{Role: RoleTool, Content: Content{result}})
			}
		}
	}
	return messages
}

func (s *Step) output() *ToolOutput {
	switch {
	case s.Result == nil:
		return &ToolOutput{Type: "error-text", Value: jsonvalue.Quote(s.Error)}
	case s.Result.Kind() == '"':
		return &ToolOutput{Type: "text", Value: s.Result}
	}
	return &ToolOutput{Type: "json", Value: s.Result}
}

// BeforeUser leaves out the user's messages at the end.
func BeforeUser(messages []Message) []Message {
	end := len(messages)
	for end > 0 && messages[end-1].Role == RoleUser {
		end--
	}
	return messages[:end]
}
