package main

import (
	"context"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/benchcol/benchcol/replay/seam"
)

var anthropicClient = anthropic.NewClient()

type messages struct {
	request anthropic.MessageNewParams
	// threaded leaves the prompt and the history with the provider after the first request.
	threaded bool
}

func newMessages(prompt string) *messages {
	m := &messages{request: anthropic.MessageNewParams{Model: model, MaxTokens: 2048, System: []anthropic.TextBlockParam{{Text: prompt}}}}
	for name := range strings.FieldsSeq(*tools) {
		m.request.Tools = append(m.request.Tools, anthropic.ToolUnionParamOfTool(anthropic.ToolInputSchemaParam{Properties: map[string]any{}}, name))
	}
	if *think {
		m.request.Thinking = anthropic.ThinkingConfigParamOfEnabled(1024)
	}
	return m
}

func newThreaded(prompt string) conversation {
	m := newMessages(prompt)
	m.threaded = true
	m.request.SetExtraFields(map[string]any{"thread": map[string]string{"type": "create"}})
	return m
}

func (m *messages) add(role string, part seam.Part) {
	message := anthropic.NewUserMessage(anthropic.NewTextBlock(part.Text))
	switch {
	case part.Output != nil:
		message = anthropic.NewUserMessage(anthropic.NewToolResultBlock(part.ToolCallID, part.Output.String(), false))
	case part.Type == "tool-call":
		message = anthropic.NewAssistantMessage(anthropic.NewToolUseBlock(part.ToolCallID, part.Input, part.ToolName))
	case role == "assistant":
		message = anthropic.NewAssistantMessage(anthropic.NewTextBlock(part.Text))
	}
	m.request.Messages = append(m.request.Messages, message)
}

func (m *messages) create(ctx context.Context) (*anthropic.Message, error) {
	if !*stream {
		return anthropicClient.Messages.New(ctx, m.request)
	}
	events := anthropicClient.Messages.NewStreaming(ctx, m.request)
	defer events.Close()
	var whole anthropic.Message
	for events.Next() {
		if err := whole.Accumulate(events.Current()); err != nil {
			return nil, err
		}
	}
	return &whole, events.Err()
}

func (m *messages) ask(ctx context.Context) (reply, error) {
	message, err := m.create(ctx)
	if err != nil {
		return reply{}, err
	}
	m.request.Messages = append(m.request.Messages, message.ToParam())
	if m.threaded {
		m.request.Messages, m.request.System, m.request.Tools = nil, nil, nil
		m.request.SetExtraFields(map[string]any{"thread": map[string]string{"type": "continue", "previous_message_id": message.ID}})
	}
	answer := reply{tokens: [2]int64{message.Usage.InputTokens, message.Usage.OutputTokens}}
	for _, block := range message.Content {
		if answer.text += block.Text; block.Type == "tool_use" {
			answer.calls = append(answer.calls, callOf(block.ID, block.Name, string(block.Input)))
		}
	}
	return answer, nil
}
