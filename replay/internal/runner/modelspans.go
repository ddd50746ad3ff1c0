package runner

import (
	"github.com/tidwall/gjson"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

// Saw implements tape.Holder. It writes the span that the agent's instrumentation would have,
// with no kind, so that the pipeline reads it as one of the agent's.
func (h *heldTools) Saw(exchange tape.Exchange) {
	if h.run.playback != nil { // nothing reads the spans of a suite's model
		return
	}
	_, span := h.run.slot.tracer.Start(h.ctx, "model call", trace.WithTimestamp(exchange.Start), trace.WithAttributes(
		attribute.Bool(benchspan.Relayed, true), attribute.String(genai.LoggedRequest, string(exchange.Request))))
	if exchange.Failure == "" {
		span.SetAttributes(attribute.String(genai.LoggedResponse, string(exchange.Response)))
		span.SetAttributes(billedApart(exchange.Response)...)
	} else {
		span.SetStatus(codes.Error, "")
		span.SetAttributes(attribute.String("error.type", "the provider "+exchange.Failure))
	}
	span.End(trace.WithTimestamp(exchange.End))
}

// billedApart adds the tokens that a provider leaves out of its main counts: Anthropic
// those of its cache, and Gemini those of its thoughts.
func billedApart(response []byte) (counts []attribute.KeyValue) {
	for key, paths := range map[string][]string{
		benchspan.InputTokens:  {"usage.input_tokens", "usage.cache_read_input_tokens", "usage.cache_creation_input_tokens"},
		benchspan.OutputTokens: {"usageMetadata.candidatesTokenCount", "usageMetadata.thoughtsTokenCount"},
	} {
		var sum int64
		for _, count := range gjson.GetManyBytes(response, paths...) {
			sum += count.Int()
		}
		if sum > 0 {
			counts = append(counts, attribute.Int64(key, sum))
		}
	}
	return counts
}
