package tape

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// answer is a reply, with what every API needs to write it.
type answer struct {
	Reply
	request object
	serial  string
	created int64
	text    string
	calls   []benchmark.Part
}

func newAnswer(reply Reply, c *call) *answer {
	a := &answer{Reply: reply, request: c.whole, serial: c.serial(), created: time.Now().Unix(), text: reply.Content.Text()}
	a.InputTokens = cmp.Or(a.InputTokens, estimateTokens(len(c.body)))
	size := len(a.text)
	for i, part := range reply.Content {
		if part.Type == benchmark.PartToolCall {
			part.ToolCallID = cmp.Or(part.ToolCallID, fmt.Sprintf("call_%s_%d", a.serial, i))
			a.calls = append(a.calls, part)
			size += len(part.ToolName) + len(part.Input)
		}
	}
	a.OutputTokens = cmp.Or(a.OutputTokens, estimateTokens(size))
	return a
}

func (a *answer) model() string { return a.request["model"].Str }

// isCustom reports whether the request offers a call's tool as one that takes free text.
func (a *answer) isCustom(call benchmark.Part) bool {
	return slices.ContainsFunc(a.request["tools"].Get(`#(type=="custom")#`).Array(), func(tool gjson.Result) bool {
		return cmp.Or(tool.Get("name").Str, tool.Get("custom.name").Str) == call.ToolName
	})
}

// argumentsOf gives the text that the model wrote, which need not be JSON.
func argumentsOf(call benchmark.Part) string {
	if len(call.Input) == 0 {
		return "{}"
	}
	return jsonvalue.Text(call.Input)
}

// isFreeText tells a custom tool's call where no request says what its tool takes.
func isFreeText(call benchmark.Part) bool {
	text := strings.TrimSpace(argumentsOf(call))
	return text != "" && !strings.HasPrefix(text, "{")
}

// inputOf gives an object, which is all that some APIs can carry.
func inputOf(call benchmark.Part) jsontext.Value {
	if call.Input.Kind() != '{' {
		return jsontext.Value("{}")
	}
	return call.Input
}

func resultText(result benchmark.Part) string { return jsonvalue.Text(result.Output.Value) }

// attachmentOf gives an image's or a file's base64 text, or else its URL.
func attachmentOf(part benchmark.Part) (mediaType, data string, isInline bool) {
	data = part.Image + part.Data
	if head, encoded, found := strings.Cut(data, ";base64,"); found && strings.HasPrefix(head, "data:") {
		return strings.TrimPrefix(head, "data:"), encoded, true
	}
	return part.MediaType, data, !strings.Contains(data, "://")
}

// bySide suits messages to an API in which the user and the model take turns, and results are the user's.
func bySide(messages []benchmark.Message) (sides []benchmark.Message) {
	for _, message := range messages {
		if message.Role != benchmark.RoleAssistant {
			message.Role = benchmark.RoleUser
		}
		for _, part := range message.Content {
			if part.Type == benchmark.PartText && strings.TrimSpace(part.Text) == "" {
				continue
			}
			if len(sides) == 0 || sides[len(sides)-1].Role != message.Role {
				sides = append(sides, benchmark.Message{Role: message.Role})
			}
			sides[len(sides)-1].Content = append(sides[len(sides)-1].Content, part)
		}
	}
	return sides
}

func estimateTokens(length int) int {
	const bytesPerToken = 4
	return length/bytesPerToken + 1
}

// fail writes an error in a form that every provider's clients read, and that
// none retries.
func fail(w http.ResponseWriter, status int, cause string) {
	w.Header().Set("X-Should-Retry", "false")
	writeJSON(w, status, fields{"type": "error", "error": fields{"type": "invalid_request_error", "message": "benchcol: " + cause}})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	write(w, status, "application/json", encode(value))
}

func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a worker that has gone is noticed by its exit
}
