package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/benchcol/benchcol/replay/seam"
)

var checks = map[string]func(context.Context, seam.CheckInput) (seam.CheckResult, error){
	// noted asks a model, whose tokens are not the agent's.
	"noted": func(_ context.Context, in seam.CheckInput) (seam.CheckResult, error) { //nolint:unparam // the seam sets the signature
		sendModelSpan("99999")
		return seam.CheckResult{Pass: len(in.Run.Calls) == len(in.Recording.Calls), Reason: in.Run.Answer}, nil
	},
}

// spend makes a model call for each word such as tokens:100.
func (a agent) spend() {
	for _, fault := range a.faults {
		if tokens, ok := strings.CutPrefix(fault, "tokens:"); ok {
			sendModelSpan(tokens)
		}
	}
}

func sendModelSpan(tokens string) {
	id := make([]byte, 16)
	_, _ = rand.Read(id) // never fails
	body := fmt.Sprintf(`{"resourceSpans": [{"scopeSpans": [{"spans": [{"name": "chat", "traceId": "%x", "spanId": "%x",
		"startTimeUnixNano": "%[3]d", "endTimeUnixNano": "%[3]d", "attributes": [
		{"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}},
		{"key": "gen_ai.usage.input_tokens", "value": {"intValue": %q}},
		{"key": "gen_ai.usage.output_tokens", "value": {"intValue": "0"}}]}]}]}]}`, id, id[:8], time.Now().UnixNano(), tokens)
	response, err := http.Post(os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+"/v1/traces", "application/json", strings.NewReader(body))
	if err != nil || response.StatusCode != http.StatusOK {
		log.Fatal(response, err)
	}
	_ = response.Body.Close()
}
