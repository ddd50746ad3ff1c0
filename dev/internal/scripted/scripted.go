// Package scripted is a model for tests. It serves OpenAI's Chat Completions and
// Responses, Anthropic's Messages and Gemini's generateContent on loopback, and a
// Go function says what it answers. It refuses what the providers refuse.
package scripted

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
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

	failure int
	thought string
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

// Fail answers with an HTTP status, such as 429 or 500, and bills nothing.
func Fail(status int) Answer { return Answer{failure: status} }

// Model is a running server.
type Model struct {
	// URL is the value for OPENAI_BASE_URL.
	URL string
	// Origin is the value for ANTHROPIC_BASE_URL and GOOGLE_GEMINI_BASE_URL.
	Origin string

	t        testing.TB
	mu       sync.Mutex
	ids      int
	script   func(Request) Answer
	reasons  bool
	thoughts map[string]string // by the id of each call that one led to
	requests []Request
	refusals []string
}

// api is one provider's wire format. Its methods are called one at a time.
type api interface {
	read(*Request, *http.Request) error
	reply(Request, Answer) reply
	failure(refusal) object
}

// Start serves until the test ends. The script is asked one request at a time.
func Start(t testing.TB, script func(Request) Answer) *Model {
	m := &Model{t: t, script: script, thoughts: map[string]string{}}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", m.handler(Chat, chat{model: m}))
	mux.Handle("POST /v1/responses", m.handler(Responses, newResponses(m)))
	mux.Handle("POST /v1/embeddings", m.handler(Embeddings, embeddings{}))
	mux.Handle("POST /v1/messages", m.handler(Messages, &messages{model: m, threads: map[string]*thread{}}))
	mux.Handle("POST /v1/models/{action}", m.handler(Gemini, gemini{m}))
	mux.Handle("POST /v1beta/models/{action}", m.handler(Gemini, gemini{m}))
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.Origin, m.URL = server.URL, server.URL+"/v1"
	return m
}

// Follow replaces the script.
func (m *Model) Follow(script func(Request) Answer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.script = script
}

// Reason makes the model think before each answer. For the rest of the turn, a
// thought must come back unchanged, ahead of the calls that it led to. Anthropic's
// model ignores this, and thinks when the request asks it to.
func (m *Model) Reason() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.reasons = true
}

// Drain returns the requests that were accepted since it was last called.
func (m *Model) Drain() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests := m.requests
	m.requests = nil
	return requests
}

// Refusals says why each request that was not accepted was refused.
func (m *Model) Refusals() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.refusals)
}

func (m *Model) handler(name API, format api) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has left
		}
		m.exchange(format, Request{API: name, Key: keyOf(r), Body: body}, r).write(w, r)
	}
}

func keyOf(r *http.Request) string {
	bearer := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	return cmp.Or(r.Header.Get("X-Api-Key"), r.Header.Get("X-Goog-Api-Key"), r.URL.Query().Get("key"), bearer)
}

func (m *Model) exchange(format api, request Request, r *http.Request) reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	request.reasons = m.reasons
	err := format.read(&request, r)
	if err == nil {
		err = cmp.Or(request.pairResults(), request.checkThoughts(m.thoughts), request.checkChoice())
	}
	if err != nil {
		m.t.Logf("the model refused a request: %v\n%s", err, request.Body)
		m.refusals = append(m.refusals, err.Error())
		refused := refusalOf(err)
		return reply{status: refused.status, body: format.failure(refused)}
	}
	var answer Answer
	if request.API != Embeddings {
		answer = m.answer(request)
	}
	if answer.failure != 0 {
		m.requests = append(m.requests, request)
		return reply{status: answer.failure, body: format.failure(refusal{status: answer.failure, message: http.StatusText(answer.failure)})}
	}
	request.Billed = tokens(request, answer)
	m.requests = append(m.requests, request)
	return format.reply(request, answer)
}

func (m *Model) answer(request Request) Answer {
	answer := request.obey(m.script(request))
	if request.reasons {
		answer.thought = "I weigh this with care: " + m.newID("")
	}
	answer.Calls = slices.Clone(answer.Calls)
	for i, call := range answer.Calls {
		call.ID = m.newID(cmp.Or(map[API]string{Messages: "toolu_"}[request.API], "call_"))
		if call.Args == nil {
			call.Args = Args{}
		}
		answer.Calls[i], m.thoughts[call.ID] = call, answer.thought
	}
	return answer
}

// newID has letters, so that no detector takes it for a phone or card number.
func (m *Model) newID(prefix string) string {
	m.ids++
	return fmt.Sprintf("%sscripted%dx", prefix, m.ids)
}

// tokens stands in for a tokenizer, and ignores ids, whose lengths vary.
func tokens(request Request, answer Answer) Tokens {
	in := words(request.System) + len(request.Messages)
	for _, message := range request.Messages {
		in += words(message.Text)
	}
	return Tokens{In: in, Out: words(answer.thought) + words(answer.Text) + len(answer.Calls)}
}

func words(text string) int { return len(strings.Fields(text)) }
