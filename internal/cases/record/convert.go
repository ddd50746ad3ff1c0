package record

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// valueJSON gives an object or an array as it is, and any other text as a string.
func valueJSON(text string) jsontext.Value {
	if raw := jsontext.Value(strings.TrimSpace(text)); (raw.Kind() == '{' || raw.Kind() == '[') && raw.IsValid(jsonvalue.Lenient) {
		return raw
	}
	return jsonvalue.Quote(text)
}

func argsJSON(args genai.Value) jsontext.Value {
	if strings.TrimSpace(args.Text) == "" {
		return jsontext.Value("{}")
	}
	return valueJSON(args.Text)
}

func outputOf(result genai.Part) *benchmark.ToolOutput {
	output := benchmark.ToolOutput{Type: "json", Value: valueJSON(result.Value.Text)}
	if output.Value.Kind() == '"' {
		output.Type = "text"
	}
	if result.Failed {
		output.Type = "error-" + output.Type
	}
	return &output
}

// inventedCallID names a call whose id was not recorded, by its place.
func inventedCallID(message, call int) string { return fmt.Sprintf("call_%d_%d", message, call) }

var inventedID = regexp.MustCompile(`^call_\d+_\d+$`)

// converter writes messages in the recording's form. What it cannot write so
// that a provider would accept it, it leaves out, and notes the loss.
type converter struct {
	messages []benchmark.Message
	lossy    bool
	waiting  []benchmark.Part // the latest calls that have no result yet
}

func convert(list []genai.Message) (messages []benchmark.Message, lossy bool) {
	var c converter
	for _, message := range list {
		c.add(message)
	}
	return c.messages, c.lossy
}

func (c *converter) add(message genai.Message) {
	var content benchmark.Content
	for _, part := range message.Parts {
		whole := part.Value.Visibility == genai.Shown
		switch {
		case part.Kind == genai.PartReasoning || part.Kind == genai.PartApproval:
		case part.Kind == genai.PartResult:
			c.addResult(part)
		case part.Kind == genai.PartCall && part.Tool != "":
			c.lossy = c.lossy || part.Value.Visibility == genai.CutShort
			content = append(content, callPart(part, inventedCallID(len(c.messages), len(content))))
		case part.Kind == genai.PartText && message.Role != genai.Tool:
			c.lossy = c.lossy || !whole
			content = append(content, textContent(part.Value.Text)...)
		default:
			attachment, ok := attachmentOf(part)
			if c.lossy = c.lossy || !ok; ok {
				content = append(content, attachment)
			}
		}
	}
	switch last := len(c.messages) - 1; {
	case len(content) == 0:
	case message.Role == genai.Assistant:
		// The Responses API lists each part of one answer as an item of its own.
		if last < 0 || c.messages[last].Role != benchmark.RoleAssistant || !slices.ContainsFunc(content, isCall) {
			c.messages, c.waiting, last = append(c.messages, benchmark.Message{Role: benchmark.RoleAssistant}), nil, last+1
		}
		c.messages[last].Content = append(c.messages[last].Content, content...)
		c.waiting = append(c.waiting, slices.DeleteFunc(content, func(part benchmark.Part) bool { return !isCall(part) })...)
	case message.Role == genai.User || message.Role == genai.System:
		c.messages = append(c.messages, benchmark.Message{Role: message.Role, Content: content})
	default:
		c.lossy = true
	}
}

func callPart(call genai.Part, spareID string) benchmark.Part {
	return benchmark.Part{Type: benchmark.PartToolCall, ToolCallID: cmp.Or(call.CallID, spareID), ToolName: call.Tool, Input: argsJSON(call.Value)}
}

func isCall(part benchmark.Part) bool { return part.Type == benchmark.PartToolCall }

// answeredCall finds a result's call by its id, if it has one. The tool's name decides among calls that share an id.
func answeredCall(waiting []benchmark.Part, id, tool string) int {
	at := slices.IndexFunc(waiting, func(call benchmark.Part) bool { return call.ToolName == tool && (id == "" || call.ToolCallID == id) })
	if at < 0 && id != "" {
		return slices.IndexFunc(waiting, func(call benchmark.Part) bool { return call.ToolCallID == id })
	}
	return at
}

func (c *converter) addResult(result genai.Part) {
	if len(c.waiting) == 0 {
		c.lossy = true
		return
	}
	at := answeredCall(c.waiting, result.CallID, result.Tool)
	if at < 0 {
		at = max(0, answeredCall(c.waiting, "", result.Tool))
	}
	call := c.waiting[at]
	c.waiting, c.lossy = slices.Delete(c.waiting, at, at+1), c.lossy || result.Value.Visibility != genai.Shown
	c.messages = append(c.messages, benchmark.Message{Role: benchmark.RoleTool, Content: benchmark.Content{{
		Type: benchmark.PartToolResult, ToolCallID: call.ToolCallID, ToolName: call.ToolName, Output: outputOf(result),
	}}})
}

func attachmentOf(part genai.Part) (benchmark.Part, bool) {
	mediaType, data := part.Attachment()
	if strings.HasPrefix(mediaType, "image/") {
		return benchmark.Part{Type: benchmark.PartImage, Image: data, MediaType: strings.TrimPrefix(mediaType, "image/*")}, data != ""
	}
	return benchmark.Part{Type: benchmark.PartFile, Data: data, MediaType: mediaType}, data != ""
}

func definitionsOf(definitions []genai.Definition) []benchmark.ToolDefinition {
	var tools []benchmark.ToolDefinition
	for _, d := range definitions {
		tool := benchmark.ToolDefinition{Name: d.Name, Description: d.Description}
		if schema := valueJSON(d.Schema); schema.Kind() == '{' {
			tool.Schema = schema
		}
		tools = append(tools, tool)
	}
	return tools
}
