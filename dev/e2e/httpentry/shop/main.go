// Command shop is a small agent behind HTTP. It notes what happens to it in shop.log,
// and its flags make it misbehave as services do.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/benchcol/benchcol/replay/seam"
)

var (
	address = flag.String("listen", "127.0.0.1:"+os.Getenv("PORT"), "where to serve")
	wrapped = flag.Bool("wrapped", false, "wrap the tool")
	traced  = flag.Bool("traced", false, "export spans in batches")
	fault   = flag.String("fault", "", "what goes wrong with order B-2: crash, hang, dawdle, panic, fail, bypass or late")
)

var (
	provider = sdktrace.NewTracerProvider()
	refund   = refundForReal
)

type message struct {
	Role       string     `json:"role"`
	Content    string     `json:"content"`
	ToolCalls  []toolCall `json:"tool_calls,omitempty"`
	ToolCallID string     `json:"tool_call_id,omitempty"`
}

type toolCall struct {
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
}

func main() {
	flag.Parse()
	if *wrapped {
		refund = seam.Tool("refundOrder", refundForReal)
	}
	if *traced {
		exporter, err := otlptracehttp.New(context.Background())
		must(err)
		provider = sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
	}
	stopped, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	listener, err := net.Listen("tcp", *address)
	must(err)
	note("started")
	fmt.Printf("http://%s\n", listener.Addr())
	http.HandleFunc("POST /chat", chat)
	go func() { must((&http.Server{ReadHeaderTimeout: time.Minute}).Serve(listener)) }()
	<-stopped.Done()
	must(provider.Shutdown(context.Background()))
	note("flushed")
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func note(line string) {
	file, err := os.OpenFile("shop.log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(err)
	fmt.Fprintln(file, line)
	must(file.Close())
}

func refundForReal(context.Context, json.RawMessage) (json.RawMessage, error) {
	note("refunded for real")
	return json.RawMessage(`{}`), nil
}

func chat(w http.ResponseWriter, r *http.Request) {
	var request struct{ Messages []message }
	must(json.NewDecoder(r.Body).Decode(&request))
	asked := request.Messages[len(request.Messages)-1].Content
	note("asked: " + asked + r.Header.Get("X-Key"))
	ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
	ctx, span := provider.Tracer("shop").Start(ctx, "POST /chat")
	defer span.End()
	if strings.Contains(asked, "B-2") && misbehave(ctx, w, asked) {
		return
	}
	for messages := request.Messages; ; {
		reply, err := askModel(messages)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		if len(reply.ToolCalls) == 0 {
			_ = json.NewEncoder(w).Encode(map[string]any{"choices": []any{map[string]any{"message": reply}}})
			return
		}
		call := reply.ToolCalls[0]
		result, _ := refund(ctx, json.RawMessage(call.Function.Arguments))
		messages = append(messages, reply, message{Role: "tool", ToolCallID: call.ID, Content: string(result)})
	}
}

func misbehave(ctx context.Context, w http.ResponseWriter, asked string) (isAnswered bool) {
	switch *fault {
	case "crash":
		os.Exit(3)
	case "hang":
		<-ctx.Done()
	case "dawdle":
		for ; ; time.Sleep(10 * time.Millisecond) {
			if _, err := refund(ctx, json.RawMessage(`{"id":"Z-9"}`)); err != nil && strings.Contains(err.Error(), "job is over") {
				break
			}
		}
		time.Sleep(100 * time.Millisecond)
		_, _ = refund(ctx, json.RawMessage(`{"id":"Z-9"}`))
	case "panic":
		panic("no such order")
	case "fail":
		http.Error(w, "cannot read "+asked, http.StatusInternalServerError)
	case "bypass":
		_, span := provider.Tracer("shop").Start(ctx, "execute_tool sendEmail")
		span.SetAttributes(attribute.String("gen_ai.operation.name", "execute_tool"), attribute.String("gen_ai.tool.name", "sendEmail"))
		span.End()
		return false
	case "late":
		time.AfterFunc(200*time.Millisecond, func() { _, _ = refund(context.Background(), json.RawMessage(`{"id":"Z-9"}`)) })
		return false
	default:
		return false
	}
	return true
}

func askModel(messages []message) (message, error) {
	body, err := json.Marshal(map[string]any{"model": "gpt-4o", "messages": messages, "tools": []any{
		map[string]any{"type": "function", "function": map[string]any{"name": "refundOrder", "parameters": map[string]any{"type": "object"}}},
	}})
	must(err)
	request, err := http.NewRequest(http.MethodPost, os.Getenv("OPENAI_BASE_URL")+"/chat/completions", bytes.NewReader(body))
	must(err)
	request.Header.Set("Authorization", "Bearer "+os.Getenv("OPENAI_API_KEY"))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return message{}, err
	}
	defer response.Body.Close()
	var completion struct{ Choices []struct{ Message message } }
	if json.NewDecoder(response.Body).Decode(&completion) != nil || len(completion.Choices) == 0 {
		return message{}, fmt.Errorf("the model answered with status %d", response.StatusCode)
	}
	return completion.Choices[0].Message, nil
}
