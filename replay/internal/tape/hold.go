package tape

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Holder decides on the calls that a live model asks for in one turn. Its methods may run at once.
type Holder interface {
	// Hold takes one call. After an error, the agent gets no answer.
	Hold(call benchmark.Part) (Handling, error)
	// CarriesAnswer reports whether a tool is only the form of the model's answer.
	CarriesAnswer(tool string) bool
	// Saw is told of each request to the model, before any of its calls.
	Saw(Exchange)
}

// Handling is what becomes of a call.
type Handling struct {
	// Output is what the model is told. Without one, the agent gets the call.
	Output *benchmark.ToolOutput
	// Finish, if set, is then given the agent's result.
	Finish func(benchmark.ToolOutput)
	// EndsTurn makes Output the answer to this request and all later ones. The model is not asked again.
	EndsTurn bool
}

// Holding describes one turn.
type Holding struct {
	Holder
	// Player, if set, answers in the provider's place.
	Player Player
	// Messages end with the user's.
	Messages []benchmark.Message
	// LacksEarlier, if set, says that the agent was given the user's message alone, and
	// reports whether a request with this system prompt should have the earlier ones.
	LacksEarlier func(system string) bool
	// DropsRounds says that the agent goes on from a last answer without the calls that led to it.
	DropsRounds bool
	// MostRounds bounds the answers that the agent does not see.
	MostRounds int
}

// held is a Holding while its turn lasts.
type held struct {
	Holding
	ctx context.Context
	end context.CancelFunc

	mu     sync.Mutex
	rounds int
	// loops has the requests that are not answered yet, by a digest of each.
	loops   map[[sha256.Size]byte]*loop
	detours []*detour
	// isIntroduced says that some request was given the earlier messages.
	isIntroduced bool
	// hadTools says that some request offered one that acts. Until then, said has the answers that the agent got.
	hadTools bool
	said     []string

	ending atomic.Pointer[benchmark.ToolOutput]
}

// StartHolding listens on loopback, and passes model calls on to the providers. It answers
// the tool calls in between, so that the agent gets only the last answer. With a nil live, each turn
// needs a Player. The caller must Close it.
func StartHolding(live *Live) (*Server, error) {
	s := &Server{live: live, keys: standInKeys()}
	if s.handle = s.hold; live == nil {
		s.keys = dummyKeys()
	}
	return s.listen()
}

// Hold begins a turn, which lasts until Eject.
func (s *Server) Hold(holding Holding) *Turn {
	turn := newHeldTurn(holding)
	s.turn.Store(turn)
	return turn
}

func newHeldTurn(holding Holding) *Turn {
	h := &held{Holding: holding, loops: map[[sha256.Size]byte]*loop{}}
	h.ctx, h.end = context.WithCancel(context.Background())
	return &Turn{player: holding.Player, held: h, memory: newMemory(benchmark.BeforeUser(holding.Messages))}
}

// IsOverLimit reports whether the model was stopped at Holding.MostRounds.
func (t *Turn) IsOverLimit() bool {
	t.held.mu.Lock()
	defer t.held.mu.Unlock()
	return t.held.rounds > t.held.MostRounds
}

// Toolless gives the texts of the model's answers, if no request offered it a tool that acts.
func (t *Turn) Toolless() (answers []string, isToolless bool) {
	t.held.mu.Lock()
	defer t.held.mu.Unlock()
	return t.held.said, !t.held.hadTools
}

// noCase holds the tools between turns, when a service may still warm its model up or name a chat.
type noCase struct{}

func (noCase) Hold(benchmark.Part) (Handling, error) {
	return Handling{}, errors.New("the model asked for a tool while no case is running")
}
func (noCase) CarriesAnswer(string) bool { return false }
func (noCase) Saw(Exchange)              {}

func (s *Server) hold(w http.ResponseWriter, r *http.Request, c *call) {
	if c.turn == nil {
		c.turn = newHeldTurn(Holding{Holder: noCase{}, MostRounds: 1})
		defer c.turn.held.end()
	}
	switch {
	case c.isOnConversation():
		c.number = s.conversations.Add(1)
		c.turn.memory.serveConversation(w, r, c)
	case c.api == nil && s.live == nil:
		s.play(w, r, c)
	case c.api == nil:
		if err := checkPassable(r, c); err != nil {
			c.turn.refuse(w, err)
			return
		}
		s.live.forward(w, r, c, nil)
	case c.turn.admit(w, c):
		last, err := s.converse(r, c)
		if err != nil {
			c.turn.refuse(w, err)
			return
		}
		maps.Copy(w.Header(), last.header)
		c.answerWith(w, r, last.answer)
	}
}
