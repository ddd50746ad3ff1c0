package observed_test

import (
	"context"
	"log"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/replay/seam"
)

// agentMain is a worker whose spans show the files in its folder. Its prompt
// also holds the time and the user's own words.
func agentMain() {
	exporter, err := otlptracehttp.New(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	tracer := sdktrace.NewTracerProvider(sdktrace.WithSyncer(exporter)).Tracer("agent")
	file := func(name string) string {
		text, _ := os.ReadFile(name) // a missing file leaves its attribute empty
		return strings.TrimSpace(string(text))
	}
	lookup := seam.Tool("lookupOrder", func(context.Context, map[string]string) (any, error) { return "the real tool ran", nil })

	turn := func(ctx context.Context, input seam.Input) (any, error) {
		prompt := file("prompts/support.md") + file("uncovered.md")
		if prompt != "" {
			prompt += "\nIt is " + time.Now().Format(time.RFC3339Nano) + ". The user wrote: " + input.Messages[0].Content[0].Text
		}
		_, span := tracer.Start(ctx, "chat", trace.WithAttributes(
			attribute.String("gen_ai.operation.name", "chat"),
			attribute.String("gen_ai.agent.name", "support"),
			attribute.String("gen_ai.request.model", "mini"),
			attribute.String("gen_ai.response.model", file("checkpoint")),
			attribute.String("gen_ai.system_instructions", prompt),
			attribute.String("gen_ai.tool.definitions", file("tools.json")),
		))
		span.End()
		_, err := lookup(ctx, map[string]string{"orderId": "A1"})
		return "It has shipped.", err
	}
	if err := seam.Serve(context.Background(), seam.Worker{Turn: turn}); err != nil {
		log.Fatal(err)
	}
}
