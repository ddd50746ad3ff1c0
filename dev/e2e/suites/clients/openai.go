package main

import (
	"context"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/benchcol/benchcol/replay/seam"
)

var openAI = openai.NewClient()

type chat struct {
	request openai.ChatCompletionNewParams
}

func newChat(prompt string) conversation {
	return &chat{openai.ChatCompletionNewParams{Model: model, Messages: []openai.ChatCompletionMessageParamUnion{openai.DeveloperMessage(prompt)}}}
}

func (c *chat) add(role string, part seam.Part) {
	message := openai.UserMessage(part.Text)
	switch {
	case part.Output != nil:
		message = openai.ToolMessage(part.Output.String(), part.ToolCallID)
	case part.Type == "tool-call":
		message = openai.AssistantMessage("")
		message.OfAssistant.ToolCalls = []openai.ChatCompletionMessageToolCallUnionParam{{
			OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID: part.ToolCallID, Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: part.ToolName, Arguments: string(part.Input)},
			},
		}}
	case role == "assistant":
		message = openai.AssistantMessage(part.Text)
	}
	c.request.Messages = append(c.request.Messages, message)
}

func (c *chat) complete(ctx context.Context) (*openai.ChatCompletion, error) {
	if !*stream {
		return openAI.Chat.Completions.New(ctx, c.request)
	}
	c.request.StreamOptions.IncludeUsage = openai.Bool(true)
	chunks := openAI.Chat.Completions.NewStreaming(ctx, c.request)
	defer chunks.Close()
	var whole openai.ChatCompletionAccumulator
	for chunks.Next() {
		if !whole.AddChunk(chunks.Current()) {
			return nil, errors.New("a chunk does not fit")
		}
	}
	return &whole.ChatCompletion, chunks.Err()
}

func (c *chat) ask(ctx context.Context) (reply, error) {
	completion, err := c.complete(ctx)
	if err != nil {
		return reply{}, err
	}
	message := completion.Choices[0].Message
	c.request.Messages = append(c.request.Messages, message.ToParam())
	answer := reply{text: message.Content, tokens: [2]int64{completion.Usage.PromptTokens, completion.Usage.CompletionTokens}}
	for _, call := range message.ToolCalls {
		answer.calls = append(answer.calls, callOf(call.ID, call.Function.Name, call.Function.Arguments))
	}
	return answer, nil
}

type responder struct {
	request responses.ResponseNewParams
	// chained names the last response in place of repeating the history.
	chained bool
}

func newResponses(prompt string) *responder {
	return &responder{request: responses.ResponseNewParams{Model: model, Instructions: openai.String(prompt)}}
}

func newChained(prompt string) conversation {
	r := newResponses(prompt)
	r.chained = true
	return r
}

func (r *responder) add(role string, part seam.Part) {
	item := responses.ResponseInputItemParamOfMessage(part.Text, responses.EasyInputMessageRole(role))
	if part.Output != nil {
		item = responses.ResponseInputItemParamOfFunctionCallOutput(part.Output.String())
		item.OfFunctionCallOutput.CallID = openai.String(part.ToolCallID)
	} else if part.ToolName != "" {
		item = responses.ResponseInputItemParamOfFunctionCall(string(part.Input), part.ToolCallID, part.ToolName)
	}
	r.request.Input.OfInputItemList = append(r.request.Input.OfInputItemList, item)
}

func (r *responder) respond(ctx context.Context) (*responses.Response, error) {
	if !*stream {
		return openAI.Responses.New(ctx, r.request)
	}
	events := openAI.Responses.NewStreaming(ctx, r.request)
	defer events.Close()
	var text string
	for events.Next() {
		switch event := events.Current().AsAny().(type) {
		case responses.ResponseTextDeltaEvent:
			text += event.Delta
		case responses.ResponseCompletedEvent:
			if text == event.Response.OutputText() {
				return &event.Response, nil
			}
		}
	}
	return nil, errors.Join(events.Err(), errors.New("the deltas do not add up to a response"))
}

func (r *responder) ask(ctx context.Context) (reply, error) {
	response, err := r.respond(ctx)
	if err != nil {
		return reply{}, err
	}
	answer := reply{text: response.OutputText(), tokens: [2]int64{response.Usage.InputTokens, response.Usage.OutputTokens}}
	for _, item := range response.Output {
		if item.Type != "function_call" {
			r.request.Input.OfInputItemList = append(r.request.Input.OfInputItemList, responses.ResponseInputItemParamOfItemReference(item.ID))
			continue
		}
		call := item.AsFunctionCall()
		answer.calls = append(answer.calls, callOf(call.CallID, call.Name, call.Arguments))
		r.add("assistant", answer.calls[len(answer.calls)-1])
	}
	if r.chained {
		r.request.PreviousResponseID, r.request.Input.OfInputItemList = openai.String(response.ID), nil
	}
	return answer, nil
}
