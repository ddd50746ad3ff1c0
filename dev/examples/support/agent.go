package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/openai/openai-go/v3"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/replay/seam"
)

const (
	model    = "gpt-4.1-mini"
	maxSteps = 8
)

//go:embed prompt.txt
var prompt string

type agent struct {
	client openai.Client
	tools  []tool
	tracer trace.Tracer
}

// answer runs one turn: it asks the model, and runs its tools, until it replies.
func (a agent) answer(ctx context.Context, messages []seam.Message) (_ string, err error) {
	ctx, span := a.startAgentSpan(ctx)
	defer func() { end(span, err) }()

	for range maxSteps {
		reply, err := a.chat(ctx, messages)
		if err != nil {
			return "", err
		}
		var results seam.Parts
		for _, part := range reply.Content {
			if part.Type == "tool-call" {
				results = append(results, seam.Part{Type: "tool-result", ToolCallID: part.ToolCallID, Output: a.use(ctx, part)})
			}
		}
		if len(results) == 0 {
			return textOf(reply), nil
		}
		messages = append(messages, reply, seam.Message{Role: "tool", Content: results})
	}
	return "", fmt.Errorf("no answer after %d model calls", maxSteps)
}

func (a agent) chat(ctx context.Context, messages []seam.Message) (reply seam.Message, err error) {
	ctx, span := a.startChatSpan(ctx, messages)
	defer func() { end(span, err) }()

	request := openai.ChatCompletionNewParams{Model: model, Messages: toOpenAI(prompt, messages)}
	for _, t := range a.tools {
		request.Tools = append(request.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{
			Name: t.Name, Description: openai.String(t.Description), Parameters: t.Parameters,
		}))
	}
	completion, err := a.client.Chat.Completions.New(ctx, request)
	if err != nil {
		return reply, err
	}
	if len(completion.Choices) == 0 {
		return reply, fmt.Errorf("%s returned no choice", model)
	}
	reply = fromOpenAI(completion.Choices[0].Message)
	describeCompletion(span, completion, reply)
	return reply, nil
}

// use runs one tool call. A failure goes back to the model, which may recover.
func (a agent) use(ctx context.Context, call seam.Part) *seam.Output {
	result, err := a.execute(ctx, call)
	if err != nil {
		return &seam.Output{Type: "error-text", Value: json.RawMessage(encode("Error: " + err.Error()))}
	}
	return &seam.Output{Type: "json", Value: json.RawMessage(encode(result))}
}

func (a agent) execute(ctx context.Context, call seam.Part) (any, error) {
	i := slices.IndexFunc(a.tools, func(t tool) bool { return t.Name == call.ToolName })
	if i < 0 {
		return nil, fmt.Errorf("there is no tool %q", call.ToolName)
	}
	run, err := a.tools[i].bind(call.Input)
	if err != nil {
		return nil, err
	}
	ctx, span := a.startToolSpan(ctx, call)
	result, err := run(ctx)
	if err == nil {
		describeResult(span, result)
	}
	end(span, err)
	return result, err
}
