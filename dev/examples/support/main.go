// Command support is a shop's support agent. Given a customer's message it
// answers it; started by benchcol, it runs cases instead.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"go.opentelemetry.io/otel/propagation"

	"github.com/benchcol/benchcol/dev/examples/internal/standin"
	"github.com/benchcol/benchcol/replay/seam"
)

func main() {
	if err := run(context.Background(), strings.Join(os.Args[1:], " ")); err != nil {
		fmt.Fprintln(os.Stderr, "support:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, question string) (err error) {
	provider, err := newTracerProvider(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, provider.Shutdown(ctx)) }()

	support := agent{client: openai.NewClient(), tools: newShop().tools(), tracer: provider.Tracer("support")}
	if os.Getenv("OPENAI_API_KEY") == "" {
		fmt.Fprintln(os.Stderr, "support: OPENAI_API_KEY is not set, so a rule-based stand-in answers in place of a model")
		server := httptest.NewServer(standin.Handler())
		defer server.Close()
		support.client = openai.NewClient(option.WithBaseURL(server.URL + "/v1"))
	}

	if seam.Active() {
		return seam.Serve(ctx, seam.Worker{
			Turn: func(ctx context.Context, in seam.Input) (any, error) {
				ctx = propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{"traceparent": in.Traceparent})
				return support.answer(ctx, in.Messages)
			},
			Flush: provider.ForceFlush,
		})
	}
	if question == "" {
		return errors.New(`give the customer's message, such as "Where is order A-1001?"`)
	}
	answer, err := support.answer(ctx, []seam.Message{{Role: "user", Content: seam.Parts{{Type: "text", Text: question}}}})
	if err != nil {
		return err
	}
	fmt.Println(answer)
	return nil
}
