package world

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// pause is a recorded wait for a person, and what this case run has done about it.
type pause struct {
	*benchmark.Pause
	// asks are its calls as the model made them. One with no tool is a pause before no call.
	asks  []*recordedCall
	taken bool
}

// Ask is the evidence that the agent paused before one call, or before none.
type Ask struct {
	Tool   string
	Args   jsontext.Value
	Digest string
	// Twin is the recorded pause step, or -1.
	Twin int
	// Unchecked says that the pause proves nothing: it is inside a tool whose seam could not
	// tell whether it still asks, or a person may have approved its tool for good.
	Unchecked bool
}

// Decision is what a person said in production.
type Decision struct {
	Approved bool           `json:"approved"`
	Reason   string         `json:"reason,omitzero"`
	Args     jsontext.Value `json:"args,omitzero"`
	Value    jsontext.Value `json:"value,omitzero"`
}

// readPauses also takes the calls that never ran out of the turn's.
func (w *World) readPauses() error {
	recorded := benchmark.PausesIn(w.steps)
	if len(recorded) == 0 {
		return nil
	}
	asks := turnCalls(w.steps, benchmark.StepPause)
	for _, ask := range asks {
		if ask.step.Tool == "" {
			continue
		}
		args, err := parseArgs(ask.step.Args)
		if err != nil {
			return err
		}
		ask.request = newRequest(w.tool(ask.step.Tool), w.respelt(ask.step.Tool, args))
	}
	for _, p := range recorded {
		w.pauses, asks = append(w.pauses, &pause{Pause: p, asks: asks[:len(p.Asks)]}), asks[len(p.Asks):]
	}
	withheld := benchmark.Withheld(recorded)
	w.turn = slices.DeleteFunc(w.turn, func(c *recordedCall) bool { return withheld[c.index] })
	return nil
}

// askFor returns the pause's ask that a request is, or nil.
func (w *World) askFor(p *pause, r request) *recordedCall {
	for _, ask := range p.asks {
		if ask.tool != nil && ask.tool == r.tool && (ask.step.LossyArgs || ask.stable == r.stable || (ask.gist == r.gist && w.likeness(ask, r) > 0)) {
			return ask
		}
	}
	return nil
}

func (p *pause) isBare() bool { return p.asks[0].tool == nil }

func (p *pause) isFor(t *tool) bool {
	return slices.ContainsFunc(p.asks, func(ask *recordedCall) bool { return ask.tool == t })
}

func (p *pause) callOf(ask *recordedCall) benchmark.PlacedStep {
	for _, call := range p.Calls {
		if call.CallID == ask.step.CallID {
			return call
		}
	}
	return benchmark.PlacedStep{Step: &benchmark.Step{}, Index: -1}
}

func (w *World) evidenceOf(call Call, r request, twin *recordedCall) Ask {
	ask := Ask{Tool: call.Tool, Args: call.Args, Digest: w.digest("pause", r.loose), Twin: -1}
	if twin != nil {
		ask.Twin = twin.index
	}
	return ask
}

// Pause takes the agent's word that it waits for a person before these calls. It
// gives no decision where production made none, or did not pause so.
func (w *World) Pause(calls []Call) (*Decision, []Ask, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	p, asks, err := w.takePause(calls)
	if p == nil && len(calls) == 1 && w.wasAlwaysApproved(calls[0]) {
		asks[0].Unchecked = true
		return &Decision{Approved: true}, asks, err
	}
	if p == nil || p.Decision == nil {
		return nil, asks, err
	}
	decision, call := &Decision{Approved: p.Approved(), Value: p.Decision.Value}, p.callOf(p.asks[0])
	if !decision.Approved {
		decision.Reason = cmp.Or(call.Error, jsonvalue.Text(call.Result))
	} else if ran, _ := parseArgs(call.Args); len(p.Calls) == 1 && !jsonvalue.Equal(w.respelt(call.Tool, ran), p.asks[0].args) {
		decision.Args = jsonvalue.Encode(toCurrent(w.manifest, call.Tool).args(ran))
	}
	return decision, asks, nil
}

// wasAlwaysApproved recognises a call that production made without asking, once a person had approved its tool.
func (w *World) wasAlwaysApproved(call Call) bool {
	r, err := w.parseRequest(call.Tool, call.Args)
	if err != nil {
		return false
	}
	twin := w.find(r).twin
	return twin != nil && slices.ContainsFunc(w.pauses, func(p *pause) bool {
		return p.taken && p.Approved() && p.asks[0].tool == r.tool && p.asks[0].batch <= twin.batch
	})
}

func (w *World) takePause(calls []Call) (taken *pause, asks []Ask, err error) {
	requests := make([]request, len(calls))
	for i, call := range calls {
		if requests[i], err = w.parseRequest(call.Tool, call.Args); err != nil {
			return nil, nil, err
		}
	}
	open := slices.Clone(requests)
	for _, p := range w.pauses {
		// One stop may hold back all calls of an answer, though each was decided apart.
		if p.taken || (taken != nil && (p.asks[0].step.InTool || p.asks[0].batch != taken.asks[0].batch)) {
			continue
		}
		for i, r := range open {
			if ask := w.askFor(p, r); ask != nil {
				asks, p.taken, taken, open[i] = append(asks, w.evidenceOf(calls[i], r, ask)), true, cmp.Or(taken, p), request{}
				w.noteOpen(ask)
				if len(p.asks) == 1 {
					break
				}
			}
		}
	}
	if taken != nil {
		for i, r := range open {
			if r.tool != nil && !w.everPausedFor(r.tool) && w.find(r).twin != nil {
				asks = append(asks, w.evidenceOf(calls[i], r, nil))
			}
		}
		return taken, asks, nil
	}
	// With other arguments the case fails, but it goes on, so that there is a whole turn to accept.
	for _, p := range w.pauses {
		if !p.taken && len(calls) == 1 && len(p.asks) == 1 && p.isFor(requests[0].tool) && !requests[0].tool.runsLive() && w.find(requests[0]).twin == nil {
			p.taken = true
			return p, []Ask{w.evidenceOf(calls[0], requests[0], nil)}, nil
		}
	}
	// A pause that names no call on either side goes by its order.
	if at := slices.IndexFunc(w.pauses, func(p *pause) bool { return !p.taken && (p.isBare() || len(calls) == 0) }); at >= 0 {
		w.pauses[at].taken = true
		for _, ask := range w.pauses[at].asks {
			asks = append(asks, w.evidenceOf(Call{Tool: ask.step.Tool}, ask.request, ask))
		}
		return w.pauses[at], asks, nil
	}
	if len(calls) == 0 {
		return nil, []Ask{w.evidenceOf(Call{}, request{}, nil)}, nil
	}
	for i, r := range requests {
		asks = append(asks, w.evidenceOf(calls[i], r, nil))
	}
	return nil, asks, nil
}

func (w *World) everPausedFor(t *tool) bool {
	return slices.ContainsFunc(w.pauses, func(p *pause) bool { return p.isFor(t) })
}

// AwaitsPause reports whether production paused where this case run has not said that it did.
func (w *World) AwaitsPause() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.pauses, func(p *pause) bool { return !p.taken && !w.isHidden(p.asks[0]) })
}

// EndAtPause takes it that the turn ended while these calls waited for a person, or, if a span
// shows an interrupt, at a pause before no call. It reports whether production went on from there.
func (w *World) EndAtPause(calls []Call, interrupted bool) (asks []Ask, wentOn bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// A call that no pause was recorded for may have ended the turn in another way.
	named := slices.DeleteFunc(slices.Clone(calls), func(call Call) bool {
		return !slices.ContainsFunc(w.pauses, func(p *pause) bool { return !p.taken && p.isFor(w.tool(call.Tool)) })
	})
	due := slices.IndexFunc(w.pauses, func(p *pause) bool { return !p.taken })
	if len(named) == 0 && (!interrupted || due < 0 || !w.pauses[due].isBare()) {
		return nil, false
	}
	p, asks, _ := w.takePause(named) // what does not parse was no call
	if p == nil {
		return asks, false
	}
	if p.Decision != nil {
		w.stoppedAt = p.asks[0].batch
	}
	return asks, p.Decision != nil
}

// pauseInside replays the pauses that the tool's own code would have made, had it run, and
// those that the agent would have made, had it seen the call.
func (w *World) pauseInside(answer *Answer, r request, made Call) {
	asks := made.Asks
	if (asks != nil && !*asks) || r.tool.runsLive() {
		return
	}
	var last *pause
	var call benchmark.PlacedStep
	for _, p := range w.pauses {
		ask := w.askFor(p, r)
		// The same call may be made twice, and then each has its own pauses.
		if ask == nil || p.taken || (!ask.step.InTool && !made.IsUnseen) || (last != nil && p.callOf(ask).Index != call.Index) {
			continue
		}
		evidence := w.evidenceOf(Call{Tool: answer.Tool}, r, ask)
		evidence.Unchecked = asks == nil
		p.taken, last, call, answer.Asked = true, p, p.callOf(ask), append(answer.Asked, evidence)
	}
	if last == nil || last.Approved() {
		return
	}
	answer.Tier, answer.Withheld, answer.Twin, answer.RecordedIndex = Captured, true, call.Index, call.Index
	switch {
	case last.Decision == nil:
		answer.Tier, answer.Error = Refused, &Error{Kind: ErrorRefused, Message: "the call to " + answer.Tool + " waits for a person, who never decided. Do not try it again."}
	case call.Result != nil:
		answer.Result, answer.Command = call.Result, call.Command
	default:
		answer.Error = &Error{Kind: ErrorTool, Message: cmp.Or(call.Error, "the call was denied")}
	}
}

// checkApproval notes a call that production made only after a pause, or was not allowed to make.
func (w *World) checkApproval(answer *Answer, r request, twin *recordedCall) {
	for _, p := range w.pauses {
		for _, ask := range p.asks {
			// A function that does run has to begin before it can ask.
			if ask.step.InTool && r.tool.runsLive() {
				continue
			}
			skipsPause := twin != nil && !p.taken && p.callOf(ask).Index == twin.index
			if skipsPause || (twin == nil && !p.Approved() && w.askFor(p, r) == ask) {
				answer.Unapproved = ask.index
				return
			}
		}
	}
}

// expectedPauses requires a pause before a read only of a run that makes the read, unless the turn ended there.
func (w *World) expectedPauses(abortsAt int) (expected []benchmark.Expectation) {
	for _, p := range w.pauses {
		for _, ask := range p.asks {
			if w.isHidden(ask) {
				continue
			}
			next := benchmark.Expectation{Digest: w.digest("pause", ask.loose), Step: &ask.index, Batch: ask.batch, Optional: ask.batch > abortsAt || (ask.batch == w.stoppedAt && !p.taken)}
			if ask.tool != nil {
				next.Name, next.Optional = ask.tool.name, next.Optional || (!ask.tool.writes && ask.tool.Kind != benchmark.Live && p.Decision != nil)
			}
			expected = append(expected, next)
		}
	}
	return expected
}

// deniedCalls lists, as failures, the calls that a person denied: all, or those that this case run asked about.
func (w *World) deniedCalls(onlyTaken bool) (steps []benchmark.Step) {
	for _, p := range w.pauses {
		if p.Decision == nil || p.Approved() || (onlyTaken && !p.taken) || w.isHidden(p.asks[0]) {
			continue
		}
		for _, call := range p.Calls {
			steps = append(steps, benchmark.Step{Kind: benchmark.StepTool, Tool: call.Tool, Args: call.Args, Error: cmp.Or(call.Error, jsonvalue.Text(call.Result), "denied")})
		}
	}
	return steps
}

// DeniedCalls lists the calls that this case run asked about and was denied.
func (w *World) DeniedCalls() []benchmark.Step {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.deniedCalls(true)
}

// SkippedPauses lists the steps of the turn at which, or inside which, this case run did not make a recorded pause.
func (w *World) SkippedPauses() (steps []int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, p := range w.pauses {
		if p.taken || w.isHidden(p.asks[0]) {
			continue
		}
		for _, step := range p.asks {
			for step.within != nil {
				step = step.within
			}
			steps = append(steps, step.index)
		}
	}
	return steps
}
