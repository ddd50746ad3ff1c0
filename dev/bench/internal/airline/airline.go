// Package airline makes spans of the public airline conversations, for benchmarks.
package airline

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

// chatMessage is a message of the airline conversations, in OpenAI's form.
type chatMessage struct {
	Role, Content, Name string
	ToolCallID          string `json:"tool_call_id"`
	ToolCalls           []struct {
		ID       string
		Function struct{ Name, Arguments string }
	} `json:"tool_calls"`
}

type tool struct {
	Type     string `json:"type"`
	Function struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Parameters  json.RawMessage `json:"parameters"`
	} `json:"function"`
}

// message and part are the GenAI conventions' form.
type message struct {
	Role  string `json:"role"`
	Parts []part `json:"parts"`
}

type part struct {
	Type      string          `json:"type"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Content   string          `json:"content,omitempty"`
	Response  string          `json:"response,omitempty"`
}

// airline turns conversations into spans. Every text ends in what suffix returns.
type airline struct {
	testing.TB
	prompt string
	tools  []tool
	suffix func() string
	spans  uint64
}

// Repeating leaves the texts as they are.
func Repeating() string { return "" }

// NeverRepeating makes each prompt, tool and message differ in every span, so that no cache can help.
func NeverRepeating() func() string {
	random := rand.New(rand.NewPCG(1, 2))
	return func() string { return fmt.Sprintf(" n%xq", random.Uint64()>>16) }
}

// Requests returns one OTLP request for each conversation, with a span for each model and tool call.
func Requests(tb testing.TB, suffix func() string) (requests [][]byte) {
	read := func(name string) []byte {
		data, err := os.ReadFile(genaitest.Corpus(tb, "tau-airline/"+name))
		require.NoError(tb, err)
		return data
	}
	a := airline{TB: tb, prompt: string(read("system_prompt.md")), suffix: suffix}
	require.NoError(tb, json.Unmarshal(read("tools.json"), &a.tools))
	for line := range bytes.Lines(read("conversations.jsonl")) {
		var conversation struct{ Messages []chatMessage }
		require.NoError(tb, json.Unmarshal(line, &conversation))
		request, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(a.trace(conversation.Messages))
		require.NoError(tb, err)
		requests = append(requests, request)
	}
	return requests
}

func (a *airline) trace(messages []chatMessage) ptrace.Traces {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", "airline-agent")
	spans := resource.ScopeSpans().AppendEmpty().Spans()
	var traceID pcommon.TraceID
	binary.BigEndian.PutUint64(traceID[:], a.spans+1)
	add := func(name string, attrs map[string]any) {
		a.spans++
		span := spans.AppendEmpty()
		span.SetName(name)
		span.SetTraceID(traceID)
		span.SetSpanID(pcommon.SpanID(binary.BigEndian.AppendUint64(nil, a.spans)))
		require.NoError(a, span.Attributes().FromRaw(attrs))
	}
	for i, m := range messages {
		switch m.Role {
		case "assistant":
			add("chat gpt-4o", map[string]any{
				"gen_ai.operation.name": "chat", "gen_ai.provider.name": "openai", "gen_ai.request.model": "gpt-4o",
				"gen_ai.response.model": "gpt-4o-2024-08-06", "gen_ai.response.id": fmt.Sprint("chatcmpl-", a.spans),
				"gen_ai.usage.input_tokens": 3000 + 150*i, "gen_ai.usage.output_tokens": 80,
				"gen_ai.system_instructions": a.encode([]part{{Type: "text", Content: a.prompt + a.suffix()}}),
				"gen_ai.tool.definitions":    a.toolDefinitions(),
				"gen_ai.input.messages":      a.messages(messages[:i]),
				"gen_ai.output.messages":     a.messages(messages[i : i+1]),
			})
		case "tool":
			add("execute_tool "+m.Name, map[string]any{
				"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": m.Name, "gen_ai.tool.call.id": m.ToolCallID,
				"gen_ai.tool.call.arguments": messages[i-1].ToolCalls[0].Function.Arguments + a.suffix(),
				"gen_ai.tool.call.result":    m.Content + a.suffix(),
			})
		}
	}
	return traces
}

func (a *airline) toolDefinitions() string {
	tools := append([]tool{}, a.tools...)
	for i := range tools {
		tools[i].Function.Description += a.suffix()
	}
	return a.encode(tools)
}

func (a *airline) messages(chat []chatMessage) string {
	messages := make([]message, len(chat))
	for i, m := range chat {
		var parts []part
		if m.Role == "tool" {
			parts = append(parts, part{Type: "tool_call_response", ID: m.ToolCallID, Response: m.Content + a.suffix()})
		} else if m.Content != "" {
			parts = append(parts, part{Type: "text", Content: m.Content + a.suffix()})
		}
		for _, call := range m.ToolCalls {
			parts = append(parts, part{Type: "tool_call", ID: call.ID + a.suffix(), Name: call.Function.Name, Arguments: json.RawMessage(call.Function.Arguments)})
		}
		messages[i] = message{m.Role, parts}
	}
	return a.encode(messages)
}

func (a *airline) encode(value any) string {
	encoded, err := json.Marshal(value)
	require.NoError(a, err)
	return string(encoded)
}
