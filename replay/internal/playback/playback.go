// Package playback plays one recording to an agent, model calls and tool calls
// alike, and notes where the agent leaves it.
package playback

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

// Never is the fork step of a playback that stays offline.
const Never = int(^uint(0) >> 1)

// mostParallel bounds the model steps that one request is tried against.
const mostParallel = 16

// Playback serves one case run. It is safe for parallel calls.
type Playback struct {
	recording *benchmark.Sealed
	steps     []benchmark.Step
	messages  []benchmark.Message
	world     *world.World
	key       *surrogate.Key
	forkAt    int
	// isUnseen is nil unless the tools are held at the model's API.
	isUnseen func(tool string) bool

	mu     sync.Mutex
	served []bool
	// progress is the furthest model step that the agent has asked for. Any call
	// before it that was not made is missing, however the turn ends.
	progress int
	// stable caches the arguments of tool steps, as they are compared.
	stable   map[int]stableArgs
	findings []finding
	strays   []stray
	loss     *suite.Loss

	// subAgents has a playback for each call that passes work on, by its step.
	subAgents  map[int]*Playback
	isSubAgent bool

	replayed, live int
	forkedTools    []suite.ToolCall
}

// New prepares a recording. From step forkAt on, the live model and the world
// answer in its place. The key, which made the recording's surrogates, may be nil.
func New(recording *benchmark.Sealed, answers *world.World, key *surrogate.Key, forkAt int) (*Playback, error) {
	messages, err := recording.DecodeMessages()
	if err != nil {
		return nil, fmt.Errorf("recording %s is damaged", recording.ID)
	}
	steps := slices.Clone(recording.Steps)
	for i := range steps {
		if steps[i].Kind == benchmark.StepAside { // the agent still makes the call
			steps[i].Kind = benchmark.StepModel
		}
	}
	p := &Playback{
		recording: recording, steps: steps, messages: messages, world: answers, key: key, forkAt: forkAt,
		served: make([]bool, len(recording.Steps)), stable: map[int]stableArgs{},
	}
	for index, neverRan := range benchmark.Withheld(benchmark.PausesIn(recording.AllSteps())) {
		if index < len(steps) {
			p.served[index] = neverRan
		}
	}
	return p, p.addSubAgents()
}

// HoldAtModel says which tools' results the agent never handles. It must come before the first call.
func (p *Playback) HoldAtModel(isUnseen func(tool string) bool) {
	p.isUnseen = isUnseen
	for _, sub := range p.subAgents {
		sub.HoldAtModel(isUnseen)
	}
}

func (p *Playback) isFork() bool { return p.forkAt != Never }

// next returns the first step of a kind, at or after from, that has not been
// served, or the number of steps.
func (p *Playback) next(kind benchmark.StepKind, from int) int {
	for from < len(p.steps) && (p.served[from] || p.steps[from].Kind != kind) {
		from++
	}
	return from
}

// Why a step is withheld.
const (
	lostRequest  = "the request holds a value that was destroyed or cut short"
	lostResponse = "the model's response was destroyed, cut short or not recorded"
	lostArgs     = "the call's arguments were destroyed or cut short"
	lostResult   = "the tool's result was destroyed, cut short or not recorded"
	lostValue    = "the recorded value was destroyed or cut short"
	lostResume   = "the entry did not resume the agent after its pause"
	lostEnd      = "the recording stops before the turn ends"
)

func (p *Playback) withhold(step int, reason string) {
	if p.loss == nil || step < p.loss.Step {
		p.loss = &suite.Loss{Step: step, Reason: reason}
	}
}

func (p *Playback) lossError() error {
	return fmt.Errorf("the replay is withheld from step %d: %s", p.loss.Step, p.loss.Reason)
}

// Answer implements tape.Player.
func (p *Playback) Answer(request *tape.Request) (tape.Reply, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	due := p.next(benchmark.StepModel, 0)
	if index := p.subAgentFor(request); index >= 0 && p.loss == nil {
		return p.answerInSubAgent(index, request)
	}
	p.progress = max(p.progress, due)
	switch {
	case p.loss != nil:
		return tape.Reply{}, p.lossError()
	case p.isFork() && due >= min(p.forkAt, len(p.steps)):
		p.live++
		return tape.Reply{}, tape.ErrLive
	case due == len(p.steps) && p.recording.Unfinished:
		p.withhold(due, lostEnd)
		return tape.Reply{}, p.lossError()
	case due == len(p.steps):
		p.note(due, suite.NewCall, change{path: suite.PathModelCalls})
		return tape.Reply{}, errors.New("the recording has no further model call")
	}

	index, changes := p.closestModelStep(due, request)
	step := &p.steps[index]
	p.served[index] = true
	p.note(index, suite.ChangedRequest, changes.paths...)
	switch {
	case hasLostResponse(step):
		p.withhold(index, lostResponse)
	case changes.incomplete && !p.isFork():
		p.withhold(index, lostRequest)
	}
	if p.loss != nil {
		return tape.Reply{}, p.lossError()
	}
	p.replayed++
	reply := tape.Reply{Content: step.Response.Content}
	if step.Usage != nil {
		reply.InputTokens, reply.OutputTokens = int(step.Usage.InputTokens), int(step.Usage.OutputTokens)
	}
	return reply, nil
}

// EndAtPause takes it that the turn ended at a recorded pause step, from which production went on.
func (p *Playback) EndAtPause(step int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.withhold(min(step, p.next(benchmark.StepTool, 0)), lostResume)
}

// AwaitsAside reports whether the next model call to be played is one on the side.
func (p *Playback) AwaitsAside() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	due := p.next(benchmark.StepModel, 0)
	return p.loss == nil && due < min(len(p.steps), p.forkAt) && p.recording.Steps[due].Kind == benchmark.StepAside
}

// Earlier implements tape.Player.
func (p *Playback) Earlier() []benchmark.Message { return benchmark.BeforeUser(p.messages) }

// closestModelStep allows for calls made in parallel. Those cannot each continue
// the conversation, so one of any two has an input of its own.
func (p *Playback) closestModelStep(due int, request *tape.Request) (best int, fewest changes) {
	best, fewest = due, p.compare(due, request)
	candidate := due
	for range mostParallel {
		candidate = p.next(benchmark.StepModel, candidate+1)
		if len(fewest.paths) == 0 || candidate >= min(len(p.steps), p.forkAt) {
			break
		}
		if p.steps[due].Input == nil && p.steps[candidate].Input == nil {
			continue
		}
		if found := p.compare(candidate, request); !found.incomplete && len(found.paths) < len(fewest.paths) {
			best, fewest = candidate, found
		}
	}
	return best, fewest
}

func hasLostResponse(step *benchmark.Step) bool {
	return step.Response == nil || step.LossyResponse || isLossyMessage(*step.Response)
}

func isLossyMessage(message benchmark.Message) bool {
	return slices.ContainsFunc(message.Content, func(part benchmark.Part) bool {
		return isLossyText(part.Text) || benchmark.IsLossy(part.Input) || (part.Output != nil && benchmark.IsLossy(part.Output.Value))
	})
}

func isLossyText(text string) bool { return benchmark.IsLossy([]byte(text)) }

// Value returns the next recorded value of a name, or nil. To ask for more or
// fewer than were recorded is no finding, since such values are volatile.
func (p *Playback) Value(name string) jsontext.Value {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := p.next(benchmark.StepValue, 0); i < len(p.steps); i = p.next(benchmark.StepValue, i+1) {
		step := &p.steps[i]
		if step.Name != name {
			continue
		}
		p.served[i] = true
		if step.Value != nil && !step.LossyResult && !benchmark.IsLossy(step.Value) {
			return step.Value
		}
		if i < p.forkAt {
			p.withhold(i, lostValue)
		}
		break
	}
	return nil
}
