package benchmark

import (
	"regexp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// Failed reports whether a tool step threw, or returned an error as its result.
func (s *Step) Failed() bool {
	return s.Error != "" || ReportsFailure(s.Result)
}

var failureText = regexp.MustCompile(`(?i)^\s*(error|failed|failure|exception|traceback)\b`)

// ReportsFailure recognises a tool that returns its error as a result.
func ReportsFailure(result jsontext.Value) bool {
	value, _ := jsonvalue.Parse(result) // nil if there is none
	value, _ = jsonvalue.Unwrap(value)
	if blocks, _ := value.([]any); len(blocks) == 1 {
		if block, _ := blocks[0].(map[string]any); block["type"] == "text" {
			value = block
		}
	}
	if block, _ := value.(map[string]any); block["type"] == "text" && block["text"] != nil { // as an MCP client passes it on
		value, _ = jsonvalue.Unwrap(block["text"])
	}
	if text, ok := value.(string); ok {
		return failureText.MatchString(text)
	}
	object, _ := value.(map[string]any)
	switch problem := object["error"]; problem {
	case nil, false, "":
		return object["isError"] == true || object["is_error"] == true || object["success"] == false ||
			object["ok"] == false || object["status"] == "error"
	}
	return true
}
