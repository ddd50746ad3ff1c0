package tape

import (
	"context"
	"errors"
	"maps"
	"net/http"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Request is a model call, whichever API carried it.
type Request struct {
	Model string
	// System joins the instructions that come before the first message.
	System string
	// Messages pair a result with its call by id alone, and leave out reasoning.
	Messages []benchmark.Message
	// Tools is the JSON list of the tools that were offered.
	Tools string
	// IsHeld says that Messages include what the provider would have remembered, which the agent did not send.
	IsHeld bool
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
	// Earlier gives the messages before the user's, which a provider may have held.
	Earlier() []benchmark.Message
}

// ErrLive sends a request on to the real provider.
var ErrLive = errors.New("the call is for the live model")

var errNoTurn = errors.New("a model was called outside a turn")

// Start listens on loopback, to answer in the provider's place. With a nil live, no request
// ever leaves the tape. The caller must Close it.
func Start(live *Live) (*Server, error) {
	s := &Server{live: live}
	if s.handle = s.play; live == nil {
		s.keys = dummyKeys()
	}
	return s.listen()
}

// Load makes player answer until the next Load or Eject.
func (s *Server) Load(player Player) *Turn {
	turn := &Turn{player: player, memory: newMemory(player.Earlier())}
	s.turn.Store(turn)
	return turn
}

func (s *Server) play(w http.ResponseWriter, r *http.Request, c *call) {
	switch {
	case c.turn == nil:
		failWith(w, errNoTurn)
	case !c.turn.admit(w, c):
	case c.api != nil:
		s.playModel(w, r, c)
	case c.isOnConversation():
		c.turn.memory.serveConversation(w, r, c)
	case s.live != nil:
		s.live.forward(w, r, c, nil)
	case c.endpoint == "messages/count_tokens":
		writeJSON(w, http.StatusOK, fields{"input_tokens": estimateTokens(len(c.body))})
	case geminiPlaceOf(c.endpoint).method == "countTokens":
		writeJSON(w, http.StatusOK, fields{"totalTokens": estimateTokens(len(c.body))})
	default:
		fail(w, http.StatusNotFound, "the tape answers Chat Completions, Responses, Conversations, Messages and generateContent only; put other calls in a tool")
	}
}

func (s *Server) playModel(w http.ResponseWriter, r *http.Request, c *call) {
	err := c.parse()
	var reply *asked
	if err == nil {
		reply, err = s.askPlayer(r.Context(), r, c, c.isHeldByProvider())
	}
	switch {
	case err != nil:
		failWith(w, err)
	case reply.isLive():
		reply.passOn(w)
	default:
		c.answerWith(w, r, reply.answer)
	}
}

// askPlayer answers a call that has been parsed, and remembers the answer as its provider would.
func (s *Server) askPlayer(ctx context.Context, r *http.Request, c *call, isHeld bool) (*asked, error) {
	if err := c.spellOut(); err != nil {
		return nil, err
	}
	request, err := c.api.read(c.whole)
	if err != nil {
		return nil, err
	}
	request.Model, request.Tools, request.IsHeld = c.whole["model"].Str, c.whole["tools"].Raw, isHeld
	var reply *asked
	played, err := c.turn.player.Answer(request)
	switch {
	case errors.Is(err, ErrLive) && s.live != nil:
		reply, err = s.continueLive(ctx, r, c)
	case err == nil:
		reply = &asked{answer: parsed(c.api.whole(newAnswer(played, c)))}
	}
	if err == nil && c.api.keep != nil {
		c.api.keep(c.turn.memory, c, reply.answer, reply.isLive())
	}
	return reply, err
}

// continueLive forwards a model call, less what only the tape could resolve.
func (s *Server) continueLive(ctx context.Context, r *http.Request, c *call) (*asked, error) {
	request := maps.Clone(c.whole)
	if s.live.model != "" {
		request["model"] = parsed(s.live.model)
	}
	c.isThoughtless = c.turn.memory.withoutThinking(request)
	return s.live.ask(ctx, r, c, request)
}
