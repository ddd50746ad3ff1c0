package tape

import (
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
		fail(w, http.StatusBadRequest, "a model was called outside a turn")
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
	reply, err := c.reply()
	if errors.Is(err, ErrLive) && s.live != nil {
		s.continueLive(w, r, c)
		return
	}
	if err != nil {
		failWith(w, err)
		return
	}
	whole := parsed(c.api.whole(newAnswer(reply, c)))
	if c.api.keep != nil {
		c.api.keep(c.turn.memory, c, whole, false)
	}
	c.answerWith(w, r, whole)
}

// reply reads a model call, and asks the player.
func (c *call) reply() (Reply, error) {
	if err := c.parse(); err != nil {
		return Reply{}, err
	}
	if err := c.spellOut(); err != nil {
		return Reply{}, err
	}
	request, err := c.api.read(c.whole)
	if err != nil {
		return Reply{}, err
	}
	request.Model, request.Tools, request.IsHeld = c.whole["model"].Str, c.whole["tools"].Raw, c.isHeldByProvider()
	return c.turn.player.Answer(request)
}

// continueLive forwards a model call, less what only the tape could resolve.
func (s *Server) continueLive(w http.ResponseWriter, r *http.Request, c *call) {
	request := maps.Clone(c.whole)
	if s.live.model != "" {
		request["model"] = parsed(s.live.model)
	}
	c.isThoughtless = c.turn.memory.withoutThinking(request)
	asked, err := s.live.ask(r.Context(), r, c, request)
	if err != nil {
		failWith(w, err)
		return
	}
	if c.api.keep != nil {
		c.api.keep(c.turn.memory, c, asked.answer, true)
	}
	asked.passOn(w)
}
