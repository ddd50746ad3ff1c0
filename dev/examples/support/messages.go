package main

import (
	"encoding/json"

	"github.com/openai/openai-go/v3"

	"github.com/benchcol/benchcol/replay/seam"
)

func toOpenAI(system string, messages []seam.Message) []openai.ChatCompletionMessageParamUnion {
	converted := []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(system)}
	for _, m := range messages {
		switch m.Role {
		case "system":
			converted = append(converted, openai.SystemMessage(textOf(m)))
		case "user":
			converted = append(converted, openai.UserMessage(textOf(m)))
		case "assistant":
			converted = append(converted, assistantToOpenAI(m))
		case "tool":
			for _, part := range m.Content {
				converted = append(converted, openai.ToolMessage(part.Output.String(), part.ToolCallID))
			}
		}
	}
	return converted
}

func assistantToOpenAI(m seam.Message) openai.ChatCompletionMessageParamUnion {
	assistant := openai.AssistantMessage(textOf(m))
	for _, part := range m.Content {
		if part.Type != "tool-call" {
			continue
		}
		assistant.OfAssistant.ToolCalls = append(assistant.OfAssistant.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{
			OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{
				ID:       part.ToolCallID,
				Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: part.ToolName, Arguments: string(part.Input)},
			},
		})
	}
	return assistant
}

func fromOpenAI(m openai.ChatCompletionMessage) seam.Message {
	reply := seam.Message{Role: "assistant"}
	if m.Content != "" {
		reply.Content = append(reply.Content, seam.Part{Type: "text", Text: m.Content})
	}
	for _, call := range m.ToolCalls {
		reply.Content = append(reply.Content, seam.Part{
			Type: "tool-call", ToolCallID: call.ID, ToolName: call.Function.Name, Input: json.RawMessage(call.Function.Arguments),
		})
	}
	return reply
}

func textOf(m seam.Message) (text string) {
	for _, part := range m.Content {
		text += part.Text
	}
	return text
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		return "null" // a model's malformed arguments
	}
	return string(data)
}
