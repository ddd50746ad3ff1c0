// Command clients is one tool loop on each of the providers' official clients.
// It takes every setting from the environment, as an agent should.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/benchcol/benchcol/replay/seam"
)

const model = "some-model"

var (
	stream = flag.Bool("stream", false, "ask for streamed responses")
	think  = flag.Bool("think", false, "give Anthropic's model a thinking budget")
	forget = flag.Bool("forget", false, "leave out the earlier turns")
	custom = flag.String("custom", "", "offer OpenAI's model this `tool`, which takes free text")
	input  = flag.String("input", "%s", "the `format` of the arguments that the custom tool's text is put in")
	tools  = flag.String("tools", "", "offer the model these `functions`, with spaces between them")
	bypass = flag.String("bypass", "", "make one call with no tools, and then talk to OpenAI's model at this `URL`")
	// unwrapped is where the real tools note that they ran.
	unwrapped = flag.String("unwrapped", "", "wrap no tool, and append the name of each that runs to this `file`")
)

// conversation keeps the history in one API's own types.
type conversation interface {
	add(role string, part seam.Part)
	// ask sends the history, and adds the response to it.
	ask(context.Context) (reply, error)
}

// resumer is a conversation whose earlier turns are with the provider.
type resumer interface {
	resume(ctx context.Context, hasEarlierTurns bool) error
}

type reply struct {
	text   string
	calls  []seam.Part
	tokens [2]int64
}

func main() {
	api := flag.String("api", "", "chat, responses, chained, resumed, conversation, listed, messages or threaded")
	flag.Parse()
	prompt, err := os.ReadFile("prompt.txt")
	if err != nil {
		log.Fatal(err)
	}
	start := map[string]func(string) conversation{
		"chat":         newChat,
		"responses":    func(prompt string) conversation { return newResponses(prompt) },
		"chained":      newChained,
		"resumed":      newResumed,
		"conversation": newHeld,
		"listed":       newListed,
		"messages":     func(prompt string) conversation { return newMessages(prompt) },
		"threaded":     newThreaded,
	}[*api]
	if err := seam.Serve(context.Background(), seam.Worker{Turn: func(ctx context.Context, in seam.Input) (any, error) {
		if *bypass != "" {
			if err := screen(ctx); err != nil {
				return nil, err
			}
		}
		return turn(ctx, start(string(prompt)), in.Messages)
	}}); err != nil {
		log.Fatal(err)
	}
}

func turn(ctx context.Context, c conversation, history []seam.Message) (string, error) {
	last := history[len(history)-1:]
	if *forget {
		history = last
	}
	if r, ok := c.(resumer); ok {
		if err := r.resume(ctx, len(history) > 1); err != nil {
			return "", err
		}
		history = last
	}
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
			result, err := runTool(ctx, call)
			if err != nil {
				result = quote(err.Error())
			}
			c.add("tool", seam.Part{Type: "tool-result", ToolCallID: call.ToolCallID, Output: &seam.Output{Value: result}})
		}
	}
}

func runTool(ctx context.Context, call seam.Part) (json.RawMessage, error) {
	if *unwrapped == "" {
		return seam.Tool(call.ToolName, func(context.Context, json.RawMessage) (json.RawMessage, error) {
			if call.ToolName == "add" {
				return quote("3"), nil
			}
			panic("a real tool ran")
		})(ctx, argumentsOf(call))
	}
	file, err := os.OpenFile(*unwrapped, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return nil, err
	}
	_, err = fmt.Fprintln(file, call.ToolName)
	return quote("3"), errors.Join(err, file.Close())
}

func argumentsOf(call seam.Part) json.RawMessage {
	if call.ToolName == *custom {
		return fmt.Appendf(nil, *input, call.Input)
	}
	return call.Input
}

func quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

// textOf is what the model wrote in a call of the custom tool.
func textOf(call seam.Part) string { return (&seam.Output{Value: call.Input}).String() }

func callOf(id, name, arguments string) seam.Part {
	return seam.Part{ToolCallID: id, ToolName: name, Input: json.RawMessage(arguments)}
}
