package tape

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// errorText is the type of a tool's output when it failed.
const errorText = "error-text"

// add appends a message, or extends the instructions if no message came yet.
func (r *Request) add(role string, content ...benchmark.Part) {
	if role == "developer" {
		role = benchmark.RoleSystem
	}
	if role == benchmark.RoleSystem && len(r.Messages) == 0 {
		r.System = strings.TrimPrefix(r.System+"\n"+benchmark.Content(content).Text(), "\n")
		return
	}
	r.Messages = append(r.Messages, benchmark.Message{Role: role, Content: content})
}

// readContent reads a string, or the parts of any of the APIs: no two of them
// give one type different meanings.
func readContent(value gjson.Result) (content benchmark.Content) {
	if value.Type == gjson.String {
		return benchmark.Content{textPart(value.Str)}
	}
	for _, item := range value.Array() {
		switch part := objectOf(item); part["type"].Str {
		case "text", "input_text", "output_text", "refusal":
			content = append(content, textPart(part["text"].Str+part["refusal"].Str))
		case "image", "image_url", "input_image":
			content = append(content, benchmark.Part{Type: benchmark.PartImage, Image: payloadOf(item)})
		case "file", "document", "input_file", "input_audio":
			content = append(content, benchmark.Part{Type: benchmark.PartFile, Data: payloadOf(item)})
		case "tool_use":
			call, _ := toolUseIn(item)
			content = append(content, call)
		case "tool_result":
			result := resultPart(part["tool_use_id"].Str, part["content"])
			if part["is_error"].Bool() {
				result.Output.Type = errorText
			}
			content = append(content, result)
		}
	}
	return content
}

var payloadPaths = []string{
	"image_url.url", "image_url", "source.data", "source.url", "source.file_id", "input_audio.data",
	"file.file_data", "file.file_id", "file_data", "file_url", "file_id",
}

func payloadOf(part gjson.Result) string {
	for _, path := range payloadPaths {
		if payload := part.Get(path).Str; payload != "" {
			return payload
		}
	}
	return ""
}

func textPart(text string) benchmark.Part {
	return benchmark.Part{Type: benchmark.PartText, Text: text}
}

// callPart keeps arguments as they were sent, which for OpenAI is as JSON text.
func callPart(id, name string, args gjson.Result) benchmark.Part {
	return benchmark.Part{Type: benchmark.PartToolCall, ToolCallID: id, ToolName: name, Input: jsontext.Value(cmp.Or(args.Raw, "{}"))}
}

func resultPart(id string, content gjson.Result) benchmark.Part {
	value := jsontext.Value(cmp.Or(content.Raw, `""`))
	if content.IsArray() {
		if parts := readContent(content); len(parts) > 0 {
			value = jsonvalue.Quote(parts.Text())
		}
	}
	return benchmark.Part{Type: benchmark.PartToolResult, ToolCallID: id, Output: &benchmark.ToolOutput{Type: "json", Value: value}}
}
