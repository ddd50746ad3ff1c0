// Package tape is a loopback endpoint that speaks the model providers' APIs.
// It reads each into one neutral request, and writes one neutral reply in
// whichever API asked. What to reply is a Player's business.
package tape

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	maxBodyBytes    = 64 << 20
	maxCallsPerTurn = 10_000
)

// Request is a model call, whichever API carried it.
type Request struct {
	Model string
	// System joins the instructions that come before the first message.
	System string
	// Messages pair a result with its call by id alone, and leave out reasoning.
	Messages []benchmark.Message
	// Body is the request as it was sent.
	Body string
}

// Reply is a model's answer.
type Reply struct {
	Content benchmark.Content
	// Token counts that are zero are estimated from the text's length.
	InputTokens, OutputTokens int
}

// Player answers one turn's model calls, possibly several at once.
type Player interface {
	// Answer may return ErrLive. Any other error is shown to the agent.
	Answer(*Request) (Reply, error)
}

// ErrLive sends a request on to the real provider.
var ErrLive = errors.New("the call is for the live model")

// Server is one worker's tape.
type Server struct {
	live   *Live
	url    string
	prefix string
	server *http.Server
	turn   atomic.Pointer[Turn]
}

// Turn is a player while it is loaded.
type Turn struct {
	player   Player
	requests atomic.Int64
	memory   memory
	// liveFailure says why the last live call failed, or is empty.
	liveFailure atomic.Value
}

// Requests counts all that reached the tape, answered or not.
func (t *Turn) Requests() int { return int(t.requests.Load()) }

// LiveFailure says why the provider did not answer the last live call, or is "".
func (t *Turn) LiveFailure() string {
	cause, _ := t.liveFailure.Load().(string)
	return cause
}

// Start listens on loopback. With a nil live, no request ever leaves the tape.
// The caller must Close it.
func Start(live *Live) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	// The secret is in the path, since an agent may bring a key of its own.
	s := &Server{live: live, prefix: "/" + rand.Text() + "/"}
	s.url = "http://" + listener.Addr().String() + s.prefix
	s.server = &http.Server{Handler: http.HandlerFunc(s.serve), ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = s.server.Serve(listener) }() // ends with Close
	return s, nil
}

// Close stops the server, and any call that is under way.
func (s *Server) Close() error { return s.server.Close() }

// Load makes player answer until the next Load or Eject.
func (s *Server) Load(player Player) *Turn {
	turn := &Turn{player: player}
	s.turn.Store(turn)
	return turn
}

// Eject leaves the tape with nothing to answer.
func (s *Server) Eject() { s.turn.Store(nil) }

// api is one of the wire formats.
type api struct {
	read   func(body object, m *memory) (*Request, error)
	whole  func(*answer) any
	stream func(*answer, *events)
}

var apis = map[string]api{
	"openai/chat/completions": {readChat, chatCompletion, streamChat},
	"openai/responses":        {readResponses, response, streamResponse},
	"anthropic/messages":      {readMessages, message, streamMessage},
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	path, ok := strings.CutPrefix(r.URL.Path, s.prefix)
	if !ok {
		fail(w, http.StatusNotFound, "use the whole of OPENAI_BASE_URL or ANTHROPIC_BASE_URL, with its path")
		return
	}
	turn := s.turn.Load()
	if turn == nil {
		fail(w, http.StatusBadRequest, "a model was called outside a turn")
		return
	}
	number := turn.requests.Add(1)
	if number > maxCallsPerTurn {
		fail(w, http.StatusBadRequest, fmt.Sprintf("the turn made more than %d model calls", maxCallsPerTurn))
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		fail(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("the request was cut off, or is larger than %d MiB", maxBodyBytes>>20))
		return
	}

	provider, endpoint := splitPath(path)
	format, known := apis[provider+"/"+endpoint]
	switch {
	case known && r.Method == http.MethodPost:
		s.play(w, r, call{turn, provider, endpoint, body}, format, number)
	case s.live != nil:
		s.live.forward(w, r, call{turn, provider, endpoint, body})
	case endpoint == "messages/count_tokens":
		writeJSON(w, http.StatusOK, fields{"input_tokens": estimateTokens(len(body))})
	default:
		fail(w, http.StatusNotFound, "the tape answers Chat Completions, Responses and Messages only; put other calls in a tool")
	}
}

// call is a request that has been received.
type call struct {
	turn               *Turn
	provider, endpoint string
	body               []byte
}

// splitPath forgives a version too many or too few: clients disagree on whether
// a base URL includes it.
func splitPath(path string) (provider, endpoint string) {
	provider, endpoint, _ = strings.Cut(path, "/")
	for {
		rest := strings.TrimPrefix(strings.Trim(endpoint, "/"), "v1/")
		if rest == endpoint {
			return provider, endpoint
		}
		endpoint = rest
	}
}

func (s *Server) play(w http.ResponseWriter, r *http.Request, c call, format api, number int64) {
	// The check also bounds the nesting.
	if raw := jsontext.Value(c.body); raw.Kind() != '{' || !raw.IsValid(jsonvalue.Lenient) {
		fail(w, http.StatusBadRequest, "the request is not a JSON object")
		return
	}
	text := string(c.body)
	body := objectOf(gjson.Parse(text))
	request, err := format.read(body, &c.turn.memory)
	var reply Reply
	if err == nil {
		request.Model, request.Body = body["model"].Str, text
		reply, err = c.turn.player.Answer(request)
	}
	switch {
	case errors.Is(err, ErrLive) && s.live != nil:
		s.live.continueTurn(w, r, c, body)
		return
	case err != nil:
		fail(w, http.StatusBadRequest, err.Error())
		return
	}

	a := newAnswer(reply, body, &c.turn.memory, number)
	a.InputTokens = cmp.Or(a.InputTokens, estimateTokens(len(text)))
	if !body["stream"].Bool() {
		writeJSON(w, http.StatusOK, format.whole(a))
		return
	}
	var stream events
	format.stream(a, &stream)
	write(w, http.StatusOK, "text/event-stream", stream.Bytes())
}
