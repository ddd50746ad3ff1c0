package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/benchcol/benchcol/replay/seam"
)

var openAI = openai.NewClient()

// screen asks the model that the environment names, as a guardrail would, and leaves the turn another.
func screen(ctx context.Context) error {
	guard := openai.NewClient()
	openAI = openai.NewClient(option.WithBaseURL(*bypass))
	_, err := guard.Chat.Completions.New(ctx, openai.ChatCompletionNewParams{
		Model: "guard", Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage("Is this safe?")},
	})
	return err
}

type chat struct {
	request openai.ChatCompletionNewParams
}

func newChat(prompt string) conversation {
	c := &chat{openai.ChatCompletionNewParams{Model: model, Messages: []openai.ChatCompletionMessageParamUnion{openai.DeveloperMessage(prompt)}}}
	if *custom != "" {
		c.request.Tools = append(c.request.Tools, openai.ChatCompletionCustomTool(openai.ChatCompletionCustomToolCustomParam{Name: *custom}))
	}
	for name := range strings.FieldsSeq(*tools) {
		c.request.Tools = append(c.request.Tools, openai.ChatCompletionFunctionTool(openai.FunctionDefinitionParam{Name: name, Parameters: map[string]any{"type": "object"}}))
	}
	return c
}

func (c *chat) add(role string, part seam.Part) {
	message := openai.UserMessage(part.Text)
	switch {
	case part.Output != nil:
		message = openai.ToolMessage(part.Output.String(), part.ToolCallID)
	case part.Type == "tool-call" && part.ToolName == *custom:
		message = openai.AssistantMessage("")
		message.OfAssistant.ToolCalls = []openai.ChatCompletionMessageToolCallUnionParam{{
			OfCustom: &openai.ChatCompletionMessageCustomToolCallParam{
				ID: part.ToolCallID, Custom: openai.ChatCompletionMessageCustomToolCallCustomParam{Name: part.ToolName, Input: textOf(part)},
			},
		}}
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
		chunk := chunks.Current()
		if !whole.AddChunk(chunk) {
			return nil, errors.New("a chunk does not fit")
		}
		if len(chunk.Choices) == 0 {
			continue
		}
		// The accumulator knows only the calls of functions.
		for _, delta := range chunk.Choices[0].Delta.ToolCalls {
			var piece struct{ Custom struct{ Name, Input string } }
			if err := json.Unmarshal([]byte(delta.RawJSON()), &piece); err != nil {
				return nil, err
			}
			call := &whole.Choices[0].Message.ToolCalls[delta.Index].Custom
			call.Name, call.Input = call.Name+piece.Custom.Name, call.Input+piece.Custom.Input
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
		part := callOf(call.ID, call.Function.Name, call.Function.Arguments)
		if call.Type == "custom" {
			part = callOf(call.ID, call.Custom.Name, string(quote(call.Custom.Input)))
		}
		answer.calls = append(answer.calls, part)
	}
	return answer, nil
}

type responder struct {
	request responses.ResponseNewParams
	// chained names the last response in place of repeating the history.
	chained bool
}

func newResponses(prompt string) *responder {
	r := &responder{request: responses.ResponseNewParams{Model: model, Instructions: openai.String(prompt)}}
	if *custom != "" {
		r.request.Tools = append(r.request.Tools, responses.ToolParamOfCustom(*custom))
	}
	for name := range strings.FieldsSeq(*tools) {
		r.request.Tools = append(r.request.Tools, responses.ToolParamOfFunction(name, map[string]any{"type": "object"}, false))
	}
	return r
}

func newChained(prompt string) conversation {
	r := newResponses(prompt)
	r.chained = true
	return r
}

func (r *responder) add(role string, part seam.Part) {
	item := responses.ResponseInputItemParamOfMessage(part.Text, responses.EasyInputMessageRole(role))
	switch {
	case part.Output != nil && *custom != "":
		item = responses.ResponseInputItemParamOfCustomToolCallOutput(part.ToolCallID, part.Output.String())
	case part.Output != nil:
		item = responses.ResponseInputItemParamOfFunctionCallOutput(part.Output.String())
		item.OfFunctionCallOutput.CallID = openai.String(part.ToolCallID)
	case part.ToolName != "" && *custom != "":
		item = responses.ResponseInputItemParamOfCustomToolCall(part.ToolCallID, textOf(part), part.ToolName)
	case part.ToolName != "":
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
		if item.Type == "custom_tool_call" {
			call := item.AsCustomToolCall()
			answer.calls = append(answer.calls, callOf(call.CallID, call.Name, string(quote(call.Input))))
		}
		if item.Type != "function_call" {
			r.request.Input.OfInputItemList = append(r.request.Input.OfInputItemList, responses.ResponseInputItemParamOfItemReference(item.ID))
			continue
		}
		call := item.AsFunctionCall()
		answer.calls = append(answer.calls, callOf(call.CallID, call.Name, call.Arguments))
		r.add("assistant", answer.calls[len(answer.calls)-1])
	}
	if r.chained {
		r.request.PreviousResponseID = openai.String(response.ID)
	}
	if r.chained || r.request.Conversation.OfString.Valid() {
		r.request.Input.OfInputItemList = nil
	}
	return answer, nil
}
