package main

import (
	"context"
	"os"

	"github.com/openai/openai-go/v3"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/replay/seam"
)

// newTracerProvider exports where the standard variables point: to your
// backend in production, and to benchcol in a run.
func newTracerProvider(ctx context.Context) (*sdktrace.TracerProvider, error) {
	if os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT") == "" {
		return sdktrace.NewTracerProvider(), nil
	}
	exporter, err := otlptracehttp.New(ctx)
	if err != nil {
		return nil, err
	}
	return sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter)), nil
}

// The spans below follow the OpenTelemetry GenAI conventions, content included.

func (a agent) start(ctx context.Context, operation, target string, attrs ...attribute.KeyValue) (context.Context, trace.Span) {
	attrs = append(attrs, attribute.String("gen_ai.operation.name", operation))
	return a.tracer.Start(ctx, operation+" "+target, trace.WithAttributes(attrs...))
}

func (a agent) startAgentSpan(ctx context.Context) (context.Context, trace.Span) {
	return a.start(ctx, "invoke_agent", "support", attribute.String("gen_ai.agent.name", "support"))
}

func (a agent) startChatSpan(ctx context.Context, messages []seam.Message) (context.Context, trace.Span) {
	var input []map[string]any
	for _, m := range messages {
		input = append(input, toConventions(m))
	}
	return a.start(ctx, "chat", model,
		attribute.String("gen_ai.provider.name", "openai"),
		attribute.String("gen_ai.request.model", model),
		attribute.String("gen_ai.system_instructions", encode([]map[string]string{{"type": "text", "content": prompt}})),
		attribute.String("gen_ai.tool.definitions", encode(a.tools)),
		attribute.String("gen_ai.input.messages", encode(input)))
}

func describeCompletion(span trace.Span, completion *openai.ChatCompletion, reply seam.Message) {
	output := toConventions(reply)
	output["finish_reason"] = completion.Choices[0].FinishReason
	span.SetAttributes(
		attribute.String("gen_ai.response.model", completion.Model),
		attribute.Int64("gen_ai.usage.input_tokens", completion.Usage.PromptTokens),
		attribute.Int64("gen_ai.usage.output_tokens", completion.Usage.CompletionTokens),
		attribute.String("gen_ai.output.messages", encode([]any{output})))
}

func (a agent) startToolSpan(ctx context.Context, call seam.Part) (context.Context, trace.Span) {
	return a.start(ctx, "execute_tool", call.ToolName,
		attribute.String("gen_ai.tool.name", call.ToolName),
		attribute.String("gen_ai.tool.call.id", call.ToolCallID),
		attribute.String("gen_ai.tool.call.arguments", string(call.Input)))
}

func describeResult(span trace.Span, result any) {
	span.SetAttributes(attribute.String("gen_ai.tool.call.result", encode(result)))
}

func end(span trace.Span, err error) {
	if err != nil {
		span.SetStatus(codes.Error, err.Error())
	}
	span.End()
}

func toConventions(m seam.Message) map[string]any {
	parts := []map[string]any{}
	for _, p := range m.Content {
		switch p.Type {
		case "text":
			parts = append(parts, map[string]any{"type": "text", "content": p.Text})
		case "tool-call":
			parts = append(parts, map[string]any{"type": "tool_call", "id": p.ToolCallID, "name": p.ToolName, "arguments": p.Input})
		case "tool-result":
			parts = append(parts, map[string]any{"type": "tool_call_response", "id": p.ToolCallID, "response": p.Output.Value})
		}
	}
	return map[string]any{"role": m.Role, "parts": parts}
}
