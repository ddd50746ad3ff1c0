// Command clients is one tool loop on each of the providers' official clients.
// It takes every setting from the environment, as an agent should.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"log"
	"os"
	"slices"

	"github.com/benchcol/benchcol/replay/seam"
)

const model = "some-model"

var stream = flag.Bool("stream", false, "ask for streamed responses")

// conversation keeps the history in one API's own types.
type conversation interface {
	add(role string, part seam.Part)
	// ask sends the history, and adds the response to it.
	ask(context.Context) (reply, error)
}

type reply struct {
	text   string
	calls  []seam.Part
	tokens [2]int64
}

func main() {
	api := flag.String("api", "", "chat, responses, chained or messages")
	flag.Parse()
	prompt, err := os.ReadFile("prompt.txt")
	if err != nil {
		log.Fatal(err)
	}
	start := map[string]func(string) conversation{
		"chat":      newChat,
		"responses": func(prompt string) conversation { return newResponses(prompt) },
		"chained":   newChained,
		"messages":  newMessages,
	}[*api]
	if err := seam.Serve(context.Background(), seam.Worker{Turn: func(ctx context.Context, in seam.Input) (any, error) {
		return turn(ctx, start(string(prompt)), in.Messages)
	}}); err != nil {
		log.Fatal(err)
	}
}

func turn(ctx context.Context, c conversation, history []seam.Message) (string, error) {
	for _, message := range history {
		for _, part := range message.Content {
			c.add(message.Role, part)
		}
	}
	for {
		answer, err := c.ask(ctx)
		if err == nil && slices.Contains(answer.tokens[:], 0) {
			err = errors.New("the response has no usage")
		}
		if err != nil || len(answer.calls) == 0 {
			return answer.text, err
		}
		// Parallel calls may end in any order.
		for _, call := range slices.Backward(answer.calls) {
			result, err := seam.Tool(call.ToolName, func(context.Context, json.RawMessage) (json.RawMessage, error) {
				return nil, errors.New("a real tool ran")
			})(ctx, call.Input)
			if err != nil {
				return "", err
			}
			c.add("tool", seam.Part{Type: "tool-result", ToolCallID: call.ToolCallID, Output: &seam.Output{Value: result}})
		}
	}
}

func callOf(id, name, arguments string) seam.Part {
	return seam.Part{ToolCallID: id, ToolName: name, Input: json.RawMessage(arguments)}
}
