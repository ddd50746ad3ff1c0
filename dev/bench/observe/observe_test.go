// Package observe_test measures bench_observe against decoding the same spans,
// which every collector has to do before any processor runs.
package observe_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/benchcol/benchcol/processor/benchobserveprocessor"
)

const (
	conversations = 200
	callsEach     = 12
)

func BenchmarkObserve(b *testing.B) {
	b.Run("one prompt", func(b *testing.B) { measure(b, func(int, int) string { return "" }) })
	b.Run("a prompt for each call", func(b *testing.B) {
		measure(b, func(conversation, call int) string { return fmt.Sprintf("Visit %d-%d. ", conversation, call) })
	})
}

func measure(b *testing.B, opening func(conversation, call int) string) {
	var requests [][]byte
	for conversation := range conversations {
		requests = append(requests, request(b, func(call int) string { return opening(conversation, call) }))
	}
	var decoding, observing time.Duration
	var size int
	for b.Loop() {
		factory := benchobserveprocessor.NewFactory()
		observer, err := factory.CreateTraces(b.Context(), processortest.NewNopSettings(factory.Type()), factory.CreateDefaultConfig(), consumertest.NewNop())
		require.NoError(b, err)
		for _, encoded := range requests {
			start := time.Now()
			traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(encoded)
			require.NoError(b, err)
			decoded := time.Now()
			require.NoError(b, observer.ConsumeTraces(b.Context(), traces))
			decoding, observing, size = decoding+decoded.Sub(start), observing+time.Since(decoded), size+len(encoded)
		}
	}
	b.ReportMetric(float64(size)/1e6/observing.Seconds(), "observed-MB/s")
	b.ReportMetric(observing.Seconds()/decoding.Seconds(), "x-decoding")
}

// request is one conversation: each model call repeats a 6 KB prompt, 14 tools
// and the history so far.
func request(b *testing.B, opening func(call int) string) []byte {
	type object = map[string]any
	encode := func(value any) string {
		text, err := json.Marshal(value)
		require.NoError(b, err)
		return string(text)
	}
	message := func(role string, part object) any {
		return struct {
			Role  string   `json:"role"`
			Parts []object `json:"parts"`
		}{role, []object{part}}
	}
	policy := "It is 2026-05-15 15:00:00 EST.\n" + strings.Repeat("Before you change a booking, list the details and ask for a \"yes\" within 24 hours.\n", 72)
	var tools, history []any
	for i := range 14 {
		tools = append(tools, object{"type": "function", "name": fmt.Sprint("tool_", i), "description": policy[:300], "parameters": object{
			"type": "object", "properties": object{"id": object{"type": "string", "description": policy[:200]}},
		}})
	}
	traces := ptrace.NewTraces()
	spans := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans()
	for call := range callsEach {
		history = append(history, message("user", object{"type": "text", "content": policy[100:700]}))
		answer := message("assistant", object{"type": "tool_call", "id": fmt.Sprint("call_", call), "name": "tool_1", "arguments": object{"id": "ZFA04Y"}})
		require.NoError(b, spans.AppendEmpty().Attributes().FromRaw(object{
			"gen_ai.operation.name": "chat", "gen_ai.request.model": "mini", "gen_ai.response.model": "mini-07", "gen_ai.response.id": fmt.Sprint("r", call),
			"gen_ai.usage.input_tokens": 3000, "gen_ai.usage.output_tokens": 50,
			"gen_ai.tool.definitions": encode(tools),
			"gen_ai.input.messages":   encode(append([]any{message("system", object{"type": "text", "content": opening(call) + policy})}, history...)),
			"gen_ai.output.messages":  encode([]any{answer}),
		}))
		history = append(history, answer)
	}
	encoded, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
	require.NoError(b, err)
	return encoded
}
