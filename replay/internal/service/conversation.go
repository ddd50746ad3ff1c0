package service

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// fields is a JSON object to write.
type fields = map[string]any

// step is a message with the results of its calls, in the calls' order.
type step struct {
	benchmark.Message
	results []benchmark.Part
}

// stepsOf leaves out each call that has no result: a service could take it for one
// that is still to be run.
func stepsOf(messages []benchmark.Message) (steps []step) {
	for i, message := range messages {
		var later []benchmark.Part
		for _, next := range messages[i+1:] {
			if next.Role == benchmark.RoleUser {
				break
			}
			later = append(later, next.Content...)
		}
		later = slices.Concat(message.Content, later)
		kept := step{Message: benchmark.Message{Role: message.Role}}
		for _, part := range message.Content {
			if part.Type == benchmark.PartToolCall {
				at := slices.IndexFunc(later, func(p benchmark.Part) bool { return p.Output != nil && p.ToolCallID == part.ToolCallID })
				if at < 0 {
					continue
				}
				kept.results = append(kept.results, later[at])
				later = slices.Delete(later, at, at+1)
			}
			if part.Type != benchmark.PartToolResult && (part.Type != benchmark.PartText || part.Text != "") {
				kept.Content = append(kept.Content, part)
			}
		}
		if len(kept.Content) > 0 {
			steps = append(steps, kept)
		}
	}
	return steps
}

// finished gives the messages with each call followed by its result.
func finished(messages []benchmark.Message) (kept []benchmark.Message) {
	for _, step := range stepsOf(messages) {
		if kept = append(kept, step.Message); step.results != nil {
			kept = append(kept, benchmark.Message{Role: benchmark.RoleTool, Content: step.results})
		}
	}
	return kept
}

// spoken gives what the user and the assistant said, with the two taking turns.
func spoken(messages []benchmark.Message) []benchmark.Message {
	var said []benchmark.Message
	for _, message := range messages {
		text := benchmark.Part{Type: benchmark.PartText, Text: message.Content.Text()}
		switch last := len(said) - 1; {
		case text.Text == "" || (message.Role != benchmark.RoleUser && message.Role != benchmark.RoleAssistant):
		case last >= 0 && said[last].Role == message.Role:
			said[last].Content[0].Text += "\n" + text.Text
		default:
			said = append(said, benchmark.Message{Role: message.Role, Content: benchmark.Content{text}})
		}
	}
	return said
}

// lastWords is all that the user sent after the agent last spoke.
func lastWords(messages []benchmark.Message) benchmark.Message {
	last := benchmark.Message{Role: benchmark.RoleUser}
	for _, message := range messages[len(benchmark.BeforeUser(messages)):] {
		last.Content = append(last.Content, message.Content...)
	}
	return last
}

type uiMessage struct {
	ID    string   `json:"id"`
	Role  string   `json:"role"`
	Parts []fields `json:"parts"`
}

// uiMessages gives the AI SDK's form, in which all of an assistant's turn is one message.
func uiMessages(messages []benchmark.Message, session string) (ui []uiMessage) {
	for _, step := range stepsOf(messages) {
		isAssistant := step.Role == benchmark.RoleAssistant
		if !isAssistant || len(ui) == 0 || ui[len(ui)-1].Role != step.Role {
			ui = append(ui, uiMessage{ID: messageID(session, len(ui)), Role: step.Role})
		}
		parts := &ui[len(ui)-1].Parts
		if isAssistant {
			*parts = append(*parts, fields{"type": "step-start"})
		}
		for _, part := range step.Content {
			switch part.Type {
			case benchmark.PartText:
				*parts = append(*parts, fields{"type": "text", "text": part.Text})
			case benchmark.PartImage, benchmark.PartFile:
				*parts = append(*parts, uiFile(part))
			case benchmark.PartToolCall:
				*parts, step.results = append(*parts, uiTool(part, *step.results[0].Output)), step.results[1:]
			}
		}
	}
	return ui
}

// uiTool has no approval, and so gives the SDK nothing to run.
func uiTool(call benchmark.Part, output benchmark.ToolOutput) fields {
	part := fields{"type": "tool-" + call.ToolName, "toolCallId": call.ToolCallID, "input": fields{}}
	if call.Input != nil {
		part["input"] = opened(call.Input)
	}
	if output.IsError() {
		part["state"], part["errorText"] = "output-error", jsonvalue.Text(output.Value)
	} else {
		part["state"], part["output"] = "output-available", opened(output.Value)
	}
	return part
}

// opened gives the object or array that a recording has only as JSON text.
func opened(value jsontext.Value) jsontext.Value {
	if inner := jsontext.Value(jsonvalue.Text(value)); (inner.Kind() == '{' || inner.Kind() == '[') && inner.IsValid(jsonvalue.Lenient) {
		return inner
	}
	return value
}

func uiFile(part benchmark.Part) fields {
	url, mediaType := part.Image+part.Data, "application/octet-stream"
	if inline, isInline := strings.CutPrefix(url, "data:"); isInline {
		mediaType = inline[:strings.IndexAny(inline+",", ";,")]
	} else if part.Type == benchmark.PartImage {
		mediaType = "image/*"
	}
	if mediaType = cmp.Or(part.MediaType, mediaType); !strings.Contains(url, ":") {
		url = fmt.Sprintf("data:%s;base64,%s", mediaType, url)
	}
	file := fields{"type": "file", "mediaType": mediaType, "url": url}
	if part.Filename != "" {
		file["filename"] = part.Filename
	}
	return file
}
