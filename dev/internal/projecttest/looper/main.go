// Command looper is a plain tool loop on Chat Completions, for tests and
// benchmarks. Its flags change it as a careless refactor might.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"

	"github.com/benchcol/benchcol/replay/seam"
)

var (
	promptFile = flag.String("prompt", "prompt.txt", "the system prompt's file")
	baseURL    = flag.String("base-url", os.Getenv("OPENAI_BASE_URL"), "where the model is")
	drop       = flag.String("drop", "", "never call this tool")
	extra      = flag.String("extra", "", "call this tool first")
	tools      = flag.String("tools", "", "the JSON list of tools to offer the model")
	fault      = flag.String("fault", "", "throw or crash before the first model call")
)

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string   `json:"id"`
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type function struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func main() {
	flag.Parse()
	prompt, err := os.ReadFile(*promptFile)
	if err == nil {
		err = seam.Serve(context.Background(), seam.Worker{Turn: func(ctx context.Context, in seam.Input) (any, error) {
			return turn(ctx, toChat(string(prompt), in.Messages))
		}})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func toChat(prompt string, history []seam.Message) []message {
	messages := []message{{Role: "system", Content: prompt}}
	for _, from := range history {
		to := message{Role: from.Role}
		for _, part := range from.Content {
			to.Content += part.Text
			if part.Type == "tool-call" {
				to.ToolCalls = append(to.ToolCalls, toolCall{part.ToolCallID, "function", function{part.ToolName, string(part.Input)}})
			} else if part.Output != nil {
				to.ToolCallID, to.Content = part.ToolCallID, part.Output.String()
			}
		}
		messages = append(messages, to)
	}
	return messages
}

func turn(ctx context.Context, messages []message) (string, error) {
	switch *fault {
	case "throw":
		return "", errors.New("cannot parse " + messages[1].Content)
	case "crash":
		log.Fatal("out of memory")
	}
	if *extra != "" {
		use(ctx, function{*extra, "{}"})
	}
	for {
		reply, err := ask(messages)
		if err != nil || len(reply.ToolCalls) == 0 {
			return reply.Content, err
		}
		messages = append(messages, reply)
		for _, call := range reply.ToolCalls {
			messages = append(messages, message{Role: "tool", ToolCallID: call.ID, Content: use(ctx, call.Function)})
		}
	}
}

func use(ctx context.Context, call function) string {
	if call.Name == *drop {
		return "skipped"
	}
	result, err := seam.Tool(call.Name, func(context.Context, json.RawMessage) (json.RawMessage, error) {
		log.Print("a real tool ran")
		return json.RawMessage(`"real"`), nil
	})(ctx, json.RawMessage(call.Arguments))
	if err != nil {
		return "Error: " + err.Error()
	}
	return seam.Output{Value: result}.String()
}

func ask(messages []message) (message, error) {
	members := map[string]any{"model": "gpt-4o", "messages": messages}
	if *tools != "" {
		members["tools"] = json.RawMessage(*tools)
	}
	body, err := json.Marshal(members)
	if err != nil {
		return message{}, err
	}
	request, err := http.NewRequest(http.MethodPost, *baseURL+"/chat/completions", bytes.NewReader(body))
	if err != nil {
		return message{}, err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return message{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	var completion struct{ Choices []struct{ Message message } }
	if err != nil || json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return message{}, fmt.Errorf("the model answered with status %d: %s", response.StatusCode, body)
	}
	return completion.Choices[0].Message, nil
}
