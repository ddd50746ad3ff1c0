// Command plainworker speaks the protocol without a seam. It declares the JSON in
// DECLARE, notes each turn's first word in turns.log, and does what the others say.
package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"
	"time"
)

func main() {
	runner := os.Getenv("BENCHCOL_URL")
	if declaration := os.Getenv("DECLARE"); declaration != "" {
		post(runner+"/v1/tools", declaration)
	}
	for {
		var job struct {
			ID    string
			Input struct{ Messages []struct{ Content string } }
		}
		if json.Unmarshal(post(runner+"/v1/next", ""), &job) != nil {
			return
		}
		words := strings.Fields(job.Input.Messages[0].Content)
		note(words[0])
		path, done := runner+"/v1/jobs/"+job.ID, `{"output": "done"}`
		for _, word := range words[1:] {
			switch what, tool, _ := strings.Cut(word, ":"); what {
			case "call":
				post(path+"/calls", fmt.Sprintf(`{"tool": %q, "args": {"id": "A"}}`, tool))
			case "span":
				sendModelSpan(tool)
			case "request":
				post(os.Getenv("OPENAI_BASE_URL")+"/chat/completions", `{"model": "m", "messages": [{"role": "user", "content": "Hello"}]}`)
			case "throw":
				done = `{"error": "the basket is empty"}`
			case "crash":
				os.Exit(3)
			}
		}
		post(path+"/done", done)
	}
}

// sendModelSpan tells of an answer that asks for a tool, or for none.
func sendModelSpan(tool string) {
	part := `{"type": "text", "content": "done"}`
	if tool != "" {
		part = fmt.Sprintf(`{"type": "tool_call", "id": "1", "name": %q, "arguments": {}}`, tool)
	}
	id := make([]byte, 16)
	_, _ = rand.Read(id) // never fails
	post(os.Getenv("OTEL_EXPORTER_OTLP_ENDPOINT")+"/v1/traces", fmt.Sprintf(`{"resourceSpans": [{"scopeSpans": [{"spans": [{
		"name": "chat", "traceId": "%x", "spanId": "%x", "startTimeUnixNano": "%[3]d", "endTimeUnixNano": "%[3]d", "attributes": [
		{"key": "gen_ai.operation.name", "value": {"stringValue": "chat"}},
		{"key": "gen_ai.output.messages", "value": {"stringValue": %q}}]}]}]}]}`,
		id, id[:8], time.Now().UnixNano(), `[{"role": "assistant", "parts": [`+part+`]}]`))
}

func post(url, body string) []byte {
	request, err := http.NewRequest(http.MethodPost, url, strings.NewReader(body))
	check(err)
	token := os.Getenv("BENCHCOL_TOKEN")
	if strings.HasSuffix(url, "/completions") {
		token = cmp.Or(os.Getenv("OPENAI_API_KEY"), token)
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	check(err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	check(err)
	return reply
}

func note(line string) {
	file, err := os.OpenFile("turns.log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	check(err)
	defer file.Close()
	fmt.Fprintln(file, line)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
