// Package tape is a loopback endpoint that speaks the model providers' APIs. It
// answers in a provider's place, or stands between the agent and the provider: to
// hold the tools that the model asks for, or only to listen.
package tape

import (
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
)

const (
	maxBodyBytes    = 64 << 20
	maxCallsPerTurn = 10_000
)

// Server is one worker's endpoint.
type Server struct {
	live   *Live
	url    string
	prefix string
	server *http.Server
	handle func(http.ResponseWriter, *http.Request, *call)
	// keys replace the job's own in the worker's environment.
	keys []string
	turn atomic.Pointer[Turn]
	// conversations numbers those calls while the tools are held, since a service may keep an id past its turn.
	conversations atomic.Int64
}

// Turn is what the server keeps while one case runs.
type Turn struct {
	player   Player
	held     *held
	requests atomic.Int64
	memory   *memory
	// liveFailure says why the last live call failed, or is empty.
	liveFailure atomic.Value
	unfit       atomic.Pointer[unfit]
}

// Requests counts what reached the server, answered or not. With a Holder, only model calls count.
func (t *Turn) Requests() int { return int(t.requests.Load()) }

// LiveFailure says why the provider did not answer the last live call, or is "".
func (t *Turn) LiveFailure() string {
	cause, _ := t.liveFailure.Load().(string)
	return cause
}

// admit numbers a call, or refuses one too many.
func (t *Turn) admit(w http.ResponseWriter, c *call) bool {
	if c.number = t.requests.Add(1); c.number > maxCallsPerTurn {
		fail(w, http.StatusBadRequest, fmt.Sprintf("the turn made more than %d model calls", maxCallsPerTurn))
	}
	return c.number <= maxCallsPerTurn
}

func (s *Server) listen() (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	// The secret is in the path, since an agent may bring a key of its own.
	s.prefix = "/" + rand.Text() + "/"
	s.url = "http://" + listener.Addr().String() + s.prefix
	s.server = &http.Server{Handler: http.HandlerFunc(s.serve), ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = s.server.Serve(listener) }() // ends with Close
	return s, nil
}

// URL is the base under which openai/v1, anthropic and gemini lie. It ends with a slash.
func (s *Server) URL() string { return s.url }

// Close stops the server, and any call that is under way.
func (s *Server) Close() error { return s.server.Close() }

// Eject ends the turn.
func (s *Server) Eject() {
	if turn := s.turn.Swap(nil); turn != nil && turn.held != nil {
		turn.held.end()
	}
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	path, ok := strings.CutPrefix(r.URL.Path, s.prefix)
	if !ok {
		fail(w, http.StatusNotFound, "use the whole of OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL, with its path")
		return
	}
	body, err := readAll(http.MaxBytesReader(w, r.Body, maxBodyBytes), r.ContentLength)
	if err != nil {
		fail(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the request was cut off, or is larger than %d MiB", maxBodyBytes>>20))
		return
	}
	c := &call{turn: s.turn.Load(), body: body}
	if c.provider, c.endpoint = splitPath(path); r.Method == http.MethodPost {
		c.api = apiAt(c.provider, c.endpoint)
	}
	s.handle(w, r, c)
}
