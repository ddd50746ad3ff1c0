// Package scripted is a model for tests. It serves OpenAI's Chat Completions and
// Responses on loopback, and a Go function says what it answers.
package scripted

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// Answer is what the model says next.
type Answer struct {
	Text string
	// Calls are made in parallel.
	Calls []Call
	// Search is the query of a web search that the provider ran first. Only
	// Responses can say so.
	Search string
}

// Call is a call of a tool. The server gives an answer's calls their ids.
type Call struct {
	ID, Name string
	Args     Args
}

// Args are a call's arguments.
type Args = map[string]any

// Say answers with text.
func Say(format string, values ...any) Answer { return Answer{Text: fmt.Sprintf(format, values...)} }

// Use answers with one call.
func Use(tool string, args Args) Answer { return Answer{Calls: []Call{{Name: tool, Args: args}}} }

// Model is a running server.
type Model struct {
	// URL is the value for OPENAI_BASE_URL.
	URL string

	t        testing.TB
	ids      atomic.Int64
	mu       sync.Mutex
	script   func(Request) Answer
	requests []Request
}

// Start serves until the test ends. The script is asked one request at a time.
func Start(t testing.TB, script func(Request) Answer) *Model {
	m := &Model{t: t, script: script}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", m.handler(m.writeCompletion))
	mux.Handle("POST /v1/responses", m.handler(m.writeResponse))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.URL = server.URL + "/v1"
	return m
}

// Follow replaces the script.
func (m *Model) Follow(script func(Request) Answer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = script
}

// Drain returns the requests that have arrived since it was last called.
func (m *Model) Drain() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests := m.requests
	m.requests = nil
	return requests
}

func (m *Model) handler(write func(http.ResponseWriter, Request, Answer)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has left
		}
		request, err := readRequest(body)
		if err != nil {
			m.t.Logf("the model refused a request: %v\n%s", err, body)
			writeJSON(w, http.StatusBadRequest, object{"error": object{"type": "invalid_request_error", "message": err.Error()}})
			return
		}
		write(w, request, m.answer(request))
	}
}

func (m *Model) answer(request Request) Answer {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	answer := m.script(request)
	calls := make([]Call, len(answer.Calls))
	for i, call := range answer.Calls {
		calls[i] = Call{ID: m.newID("call_"), Name: call.Name, Args: call.Args}
		if call.Args == nil {
			calls[i].Args = Args{}
		}
	}
	answer.Calls = calls
	return answer
}

// newID has letters, so that no detector takes it for a phone or card number.
func (m *Model) newID(prefix string) string {
	return fmt.Sprintf("%sscripted%dx", prefix, m.ids.Add(1))
}

type object = map[string]any

func encode(value any) string {
	data, _ := json.Marshal(value) // a script's arguments are plain values
	return string(data)
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, encode(body)) // fails only when the client has left
}

// tokens stands in for a tokenizer, and ignores ids, whose lengths vary.
func tokens(request Request, answer Answer) (in, out int) {
	in = len(strings.Fields(request.System)) + len(request.Messages)
	for _, message := range request.Messages {
		in += len(strings.Fields(message.Text))
	}
	return in, len(strings.Fields(answer.Text)) + len(answer.Calls)
}
