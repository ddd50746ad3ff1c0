package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/answer"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/tape"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

// A turn may have twice its recording's model calls as hidden rounds, and this many more.
const spareRounds = 20

// heldTools is the world as the model seam reaches it. Tools that the agent
// has wrapped come through it too, so that calls still arrive one at a time.
type heldTools struct {
	ctx context.Context // holds the case's span
	run *caseRun

	mu     sync.Mutex
	tools  worker.Tools
	isOver bool
	// passed are the calls that the agent got, for which its seam may ask again.
	passed []world.Answer
}

// holdTools begins the turn at the model's API, if that is where the tools are held. It returns
// the tools for the turn's job, and a function that takes how the job ended and gives how the turn did.
func (r *caseRun) holdTools(ctx context.Context, tools worker.Tools, messages jsontext.Value) (worker.Tools, func(jsontext.Value, error) error, error) {
	if !r.slot.holdsAtModel() {
		return tools, func(_ jsontext.Value, err error) error { return err }, nil
	}
	held := &heldTools{ctx: ctx, run: r, tools: tools}
	holding := tape.Holding{Holder: held, MostRounds: spareRounds, DropsRounds: dropsRounds(r.recording.Recording)}
	if err := json.Unmarshal(messages, &holding.Messages, jsonvalue.Lenient); err != nil {
		return nil, nil, fmt.Errorf("recording %s is damaged", r.recording.ID)
	}
	for _, step := range r.steps {
		if step.Kind == benchmark.StepModel {
			holding.MostRounds += 2
		}
	}
	if r.playback != nil {
		holding.Player = r.playback
		r.playback.HoldAtModel(func(tool string) bool {
			return !world.RunsLive(tool, r.slot.Manifest) && world.KindOf(tool, r.slot.Manifest) != benchmark.Agent
		})
	}
	if service := r.slot.Manifest.Entry.HTTP; service != nil && !service.SendsHistory() {
		holding.LacksEarlier = r.wasToldEarlier
	}
	r.tapeTurn = r.slot.tape.Hold(holding)
	return held, func(output jsontext.Value, err error) error {
		r.slot.tape.Eject()
		held.mu.Lock()
		defer held.mu.Unlock()
		held.isOver, r.result.tapeRequests = true, r.tapeTurn.Requests()
		if said, isToolless := r.tapeTurn.Toolless(); isToolless {
			r.result.onlySideCalls = !slices.ContainsFunc(said, func(text string) bool { return isAnswerIn(output, text) })
		}
		switch unfit := r.tapeTurn.Unfit(); {
		case unfit != nil:
			return fmt.Errorf("in case %s, %w", r.recording.ID, unfit)
		case err == nil && r.tapeTurn.IsOverLimit():
			return &worker.Failure{Kind: worker.Flooded, Cause: fmt.Sprintf("the model went on asking for tools after %d rounds", holding.MostRounds)}
		}
		return err
	}, nil
}

// isAnswerIn reports whether a turn's output is what a model said, give or take some words around it.
func isAnswerIn(output jsontext.Value, said string) bool {
	const fewest = 5 // a guardrail's verdict might be in any answer
	given, model := prose.Words(answer.Open(output, said)), prose.Words(said)
	shorter, longer := strings.Join(given, " "), strings.Join(model, " ")
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	return len(output) > 0 && (shorter == longer || (min(len(given), len(model)) >= fewest && strings.Contains(longer, shorter)))
}

// wasToldEarlier is false of a prompt that production only ever sent without the conversation, as for a title.
func (r *caseRun) wasToldEarlier(system string) bool {
	var isKnown bool
	for _, step := range r.steps {
		if (step.Kind != benchmark.StepModel && step.Kind != benchmark.StepAside) || strings.TrimSpace(step.System) != strings.TrimSpace(system) {
			continue
		}
		if isKnown = true; step.Within == benchmark.TopLevel && (step.Input == nil || step.Input.Shared > 0) {
			return true
		}
	}
	return !isKnown
}

var errTurnOver = errors.New("the model asked for a tool after its turn had ended")

// Hold implements tape.Holder.
func (h *heldTools) Hold(call benchmark.Part) (tape.Handling, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.isOver {
		return tape.Handling{}, errTurnOver
	}
	if h.CarriesAnswer(call.ToolName) {
		return tape.Handling{}, nil
	}
	answer, err := h.tools.Call(world.Call{Tool: call.ToolName, Args: argsOf(call), HoldsAll: true, IsUnseen: true})
	switch {
	case err != nil:
		return tape.Handling{Output: failedWith(err.Error())}, nil
	case answer.Error != nil:
		return tape.Handling{Output: failedWith(answer.Error.Message), EndsTurn: answer.Tier == world.Refused}, nil
	case answer.Tier != world.Live:
		return tape.Handling{Output: &benchmark.ToolOutput{Type: "json", Value: answer.Result}}, nil
	}
	h.passed = append(h.passed, answer)
	return tape.Handling{Finish: func(output benchmark.ToolOutput) {
		outcome := worker.Outcome{Value: output.Value}
		if output.IsError() {
			outcome = worker.Outcome{Error: &world.Error{Message: jsonvalue.Text(output.Value)}}
		}
		h.Finish(answer.Index, outcome)
	}}, nil
}

// argsOf opens the text in which OpenAI's APIs give them. What is no JSON object stays text.
func argsOf(call benchmark.Part) jsontext.Value {
	if call.Input.Kind() == '"' && strings.TrimSpace(jsonvalue.Text(call.Input)) == "" {
		return jsontext.Value("{}")
	}
	return unquoted(call.Input)
}

func failedWith(message string) *benchmark.ToolOutput {
	return &benchmark.ToolOutput{Type: "error-text", Value: jsonvalue.Quote(message)}
}

// CarriesAnswer implements tape.Holder.
func (h *heldTools) CarriesAnswer(tool string) bool { return h.run.world.CarriesAnswer(tool) }

func (h *heldTools) Call(call world.Call) (world.Answer, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if at := slices.IndexFunc(h.passed, func(passed world.Answer) bool { return passed.Tool == call.Tool }); at >= 0 {
		answer := h.passed[at]
		h.passed = slices.Delete(h.passed, at, at+1)
		return answer, nil
	}
	return h.tools.Call(call)
}

func (h *heldTools) Finish(call int, outcome worker.Outcome) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.passed = slices.DeleteFunc(h.passed, func(passed world.Answer) bool { return passed.Index == call })
	return !h.isOver && h.tools.Finish(call, outcome)
}

func (h *heldTools) Pause(calls []world.Call) (*world.Decision, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.tools.Pause(calls)
}

// These two touch only the world, which has a lock of its own.
func (h *heldTools) TrustAgent(tool string)           { h.tools.TrustAgent(tool) }
func (h *heldTools) Value(name string) jsontext.Value { return h.tools.Value(name) }
