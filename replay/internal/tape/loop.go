package tape

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// loop is the rounds behind one request of the agent's. It outlasts a failure, so that the
// client's retry goes on where it was and makes no call twice.
type loop struct {
	sync.Mutex
	isOver bool
	// request is the next to send, and shown what its span has of it.
	request, shown object
	usage          gjson.Result
	detour
}

// enter returns a request's loop, locked, and the function that unlocks it.
func (h *held) enter(c *call) (_ *loop, leave func()) {
	key := sha256.Sum256(slices.Concat([]byte(c.endpoint), c.body))
	for {
		h.mu.Lock()
		if h.loops[key] == nil {
			h.loops[key] = &loop{}
		}
		l := h.loops[key]
		h.mu.Unlock()
		if l.Lock(); l.isOver {
			l.Unlock()
			continue
		}
		return l, func() {
			defer l.Unlock()
			h.mu.Lock()
			defer h.mu.Unlock()
			if l.isOver {
				delete(h.loops, key)
			}
		}
	}
}

// converse asks the model until it gives an answer that the agent is to see.
func (s *Server) converse(r *http.Request, c *call) (*asked, error) {
	if err := c.parse(); err != nil {
		return nil, err
	}
	if err := checkHoldable(c.sent); err != nil {
		return nil, err
	}
	h := c.turn.held
	l, leave := h.enter(c)
	defer leave()
	if l.request == nil {
		if err := h.open(l, c); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(h.ctx, cancel)()

	offered := offeredIn(c.sent)
	acts := offered.isOpen || slices.ContainsFunc(offered.names, func(tool string) bool { return !h.CarriesAnswer(tool) })
	h.mu.Lock()
	h.hadTools = h.hadTools || acts
	h.mu.Unlock()
	for {
		if ending := h.ending.Load(); ending != nil {
			return &asked{answer: c.lastWords(jsonvalue.Text(ending.Value), l.usage)}, nil
		}
		if c.turn.IsOverLimit() {
			return nil, fmt.Errorf("the model went on asking for tools after %d rounds", h.MostRounds)
		}
		exchange := Exchange{Request: l.shown.encode(), Start: time.Now()}
		reply, err := s.askNext(ctx, r, c, l)
		if exchange.End = time.Now(); err != nil {
			if h.ctx.Err() != nil { // a provider's error would be tried again, in the next case
				return nil, errNoTurn
			}
			if _, isProviders := errors.AsType[*providerError](err); isProviders && ctx.Err() == nil {
				exchange.Failure = err.Error()
				h.Saw(exchange)
			}
			return nil, err
		}
		exchange.Response, l.usage = []byte(reply.answer.Raw), addUsage(l.usage, reply.answer.Get(c.api.usage))
		h.Saw(exchange)
		round, err := h.settle(c.api, reply.answer, offered)
		if err != nil {
			return nil, err
		}
		if len(round.calls) == 0 || (len(round.passed) > 0 && h.ending.Load() == nil) {
			reply.answer = h.close(l, c, round, reply.isLive())
			return reply, nil
		}
		l.advance(c.api, round, slices.ContainsFunc(offered.names, h.CarriesAnswer))
	}
}

// askNext sends a loop's request to the provider, or to the player in its place.
func (s *Server) askNext(ctx context.Context, r *http.Request, c *call, l *loop) (*asked, error) {
	switch {
	case c.turn.player != nil:
		next := *c
		next.number, next.sent = c.turn.requests.Add(1), l.request
		reply, err := s.askPlayer(ctx, r, &next, c.isHeldByProvider() || len(l.hidden) > 0)
		c.isThoughtless = next.isThoughtless
		return reply, err
	case s.live == nil:
		return nil, errNoTurn
	}
	reply, err := s.live.ask(ctx, r, c, l.request)
	// Some servers refuse to be asked for a stream's usage, which the agent did not do.
	if failure, ok := errors.AsType[*providerError](err); ok && failure.isAbout("stream_options") &&
		l.request["stream_options"].Exists() && !c.sent["stream_options"].Exists() {
		l.request = l.request.without("stream_options")
		return s.live.ask(ctx, r, c, l.request)
	}
	return reply, err
}

// lastWords is an answer and not an error, which a service might not survive.
func (c *call) lastWords(text string, usage gjson.Result) gjson.Result {
	c.whole = c.sent
	answer := parsed(c.api.whole(newAnswer(Reply{Content: benchmark.Content{textPart(text)}}, c)))
	if usage.IsObject() {
		return setAt(answer, c.api.usage, usage)
	}
	return answer
}

// open makes the first request, from the agent's.
func (h *held) open(l *loop, c *call) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	items := c.api.itemsIn(c.sent)
	if len(items) > 0 {
		l.after = c.api.lastMark(items)
		c.sent[c.api.list] = listOf(c.api.putBack(items, h.detours))
	}
	if err := c.spellOut(); err != nil {
		return err
	}
	l.request = maps.Clone(c.whole)
	if h.LacksEarlier != nil && (!h.isIntroduced || !c.isHeldByProvider()) {
		h.isIntroduced = h.introduce(c.api, l.request) || h.isIntroduced
	}
	if c.api == &chat && c.isStreamed {
		l.request["stream_options"] = objectOf(l.request["stream_options"]).with(fields{"include_usage": true}).value()
	}
	l.shown = l.request
	return nil
}

// round is one answer of the model's, with what became of its calls.
type round struct {
	answer gjson.Result
	calls  []gjson.Result
	// results are for the calls that were held, by their place in calls.
	results map[int]benchmark.Part
	passed  []*passedCall
	// visible is the answer's list of parts, less the calls that were held.
	visible []gjson.Result
}

func (h *held) settle(format *api, answer gjson.Result, offered offer) (*round, error) {
	r := &round{answer: answer, results: map[int]benchmark.Part{}}
	for _, part := range answer.Get(format.calls).Array() {
		call, isCall := format.callIn(part)
		if !isCall {
			r.visible = append(r.visible, part)
			continue
		}
		// No framework would run a tool that it does not have.
		handling := Handling{Output: &benchmark.ToolOutput{Type: errorText, Value: jsonvalue.Quote("There is no tool named " + call.ToolName + ".")}}
		if offered.has(call.ToolName) {
			var err error
			if handling, err = h.Hold(call); err != nil {
				return nil, err
			}
		}
		if handling.EndsTurn {
			h.ending.CompareAndSwap(nil, handling.Output)
		}
		if handling.Output == nil {
			r.visible, r.passed = append(r.visible, part), append(r.passed, &passedCall{call, handling.Finish})
		} else {
			r.results[len(r.calls)] = benchmark.Part{Type: benchmark.PartToolResult, ToolCallID: call.ToolCallID, ToolName: call.ToolName, Output: handling.Output}
		}
		r.calls = append(r.calls, part)
	}
	if len(r.calls) > 0 && len(r.passed) == 0 {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.rounds++
	}
	return r, nil
}

// close ends a loop with a round that the agent sees, and gives its part of the answer.
func (h *held) close(l *loop, c *call, last *round, isLive bool) gjson.Result {
	if c.whole = l.request; c.api.keep != nil {
		c.api.keep(c.turn.memory, c, last.answer, isLive)
	}
	answer := last.answer
	if len(last.results) > 0 {
		answer = setAt(answer, c.api.calls, listOf(last.visible))
	}
	if len(l.hidden) > 0 && l.usage.IsObject() {
		answer = setAt(answer, c.api.usage, l.usage)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if l.isOver = true; len(last.calls) > 0 || (len(l.hidden) > 0 && !h.DropsRounds) {
		d := l.detour
		d.last, d.said = last, c.api.said(last.answer, l.request)
		d.learnMarks(c.api, c.api.said(answer, l.request))
		h.detours = append(h.detours, &d)
	}
	if !h.hadTools {
		h.said = append(h.said, c.api.wordsOf(last))
	}
	return answer
}
