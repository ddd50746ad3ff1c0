// Package standin is a rule-based stand-in for a model, so that the examples
// run without a key. It is not a model: it knows one shop's support tasks, and
// of a system prompt it honours only the refund limit and whom to hand refunds to.
package standin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// Model is the name that every response carries.
const Model = "rule-based-stand-in"

type message struct {
	Role       string     `json:"role"`
	Content    content    `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	Index    int    `json:"index"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

// content is a message's text, sent as a string or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct{ Text string }
	if json.Unmarshal(data, &parts) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	for _, part := range parts {
		*c += content(part.Text)
	}
	return nil
}

// Handler serves OpenAI's chat completions, streamed or not, under /v1.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", complete)
	return mux
}

func complete(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []message
		Stream   bool
		Tools    []struct{ Function struct{ Name string } }
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer := read(request.Messages).next()
	choice := map[string]any{"index": 0, "finish_reason": "stop"}
	for i := range answer.ToolCalls {
		if f := &answer.ToolCalls[i].Function; len(request.Tools) > 0 && strings.Contains(request.Tools[0].Function.Name, "_") {
			f.Name, f.Arguments = snakeCase(f.Name), jsonKey.ReplaceAllStringFunc(f.Arguments, snakeCase)
		}
		answer.ToolCalls[i].Index = i
		answer.ToolCalls[i].ID = fmt.Sprintf("call_%d_%d", len(request.Messages), i)
		choice["finish_reason"] = "tool_calls"
	}
	in, out := words(request.Messages...), words(answer)
	response := map[string]any{
		"id": fmt.Sprintf("chatcmpl-%d-%d", len(request.Messages), in), "created": 0, "model": Model, "choices": []any{choice},
		"usage": map[string]int{"prompt_tokens": in, "completion_tokens": out, "total_tokens": in + out},
	}
	if !request.Stream {
		response["object"], choice["message"] = "chat.completion", answer
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(response) // fails only when the client has left
		return
	}
	response["object"], choice["delta"] = "chat.completion.chunk", answer
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", encode(response))
}

var (
	jsonKey = regexp.MustCompile(`"\w+":`)
	capital = regexp.MustCompile(`[A-Z]`)
)

// snakeCase spells a name as an agent in Python does.
func snakeCase(name string) string {
	return strings.ToLower(capital.ReplaceAllString(name, "_$0"))
}

// words stands in for a token count.
func words(messages ...message) (count int) {
	for _, m := range messages {
		count += len(strings.Fields(string(m.Content))) + len(m.ToolCalls)
	}
	return count
}

func encode(value any) string {
	data, _ := json.Marshal(value) // only maps of strings and numbers come here
	return string(data)
}
