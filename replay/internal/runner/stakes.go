package runner

import (
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/world"
)

// sign is how much the runner has seen of its hold on an agent. Each includes those before it.
type sign int

const (
	noSign sign = iota
	// seamSign is a call to the world, or a declaration.
	seamSign
	// modelSign is a model request.
	modelSign
	// toolsSign is one from the model that has the tools, where a guardrail's or a title's would not do.
	toolsSign
)

// stakes are what a case should show if the runner holds the agent, and what it may do if not.
type stakes struct {
	shows  sign
	writes []benchmark.Step
}

func (s *Settings) holdsAtModel() bool { return s.Manifest.Seam == benchmark.SeamModel }

// wantedSign is the most that any of the session's cases can show.
func (s *Settings) wantedSign() sign {
	switch {
	case s.Tape != nil:
		return modelSign
	case s.holdsAtModel():
		return toolsSign
	}
	return seamSign
}

func (s *Settings) stakesOf(recording *benchmark.Sealed) (at stakes) {
	steps, neverRan := recording.AllSteps(), map[int]bool{}
	for _, pause := range benchmark.PausesIn(steps) {
		for _, call := range pause.Calls {
			neverRan[call.Index] = !pause.Approved()
		}
	}
	var answers []benchmark.Message
	for _, step := range steps {
		switch {
		case step.Kind == benchmark.StepModel && s.wantedSign() >= modelSign:
			at.shows = max(at.shows, modelSign)
			if step.Response != nil {
				answers = append(answers, *step.Response)
			}
		// A retriever, a live tool and a sub-agent may all run without asking.
		case step.Kind != benchmark.StepTool || neverRan[step.Index] || step.Retriever || step.Delegates():
		case !world.RunsLive(step.Tool, s.Manifest) && world.KindOf(step.Tool, s.Manifest) != benchmark.Agent:
			if at.shows = max(at.shows, seamSign); s.holdsAtModel() {
				at.shows = max(at.shows, modelSign)
			}
			if s.wantedSign() == toolsSign && at.shows < toolsSign && hasPart(answers, func(part benchmark.Part) bool { return observe.SameTool(part.ToolName, step.Tool) }) {
				at.shows = toolsSign
			}
			if world.StepWrites(*step.Step, s.Manifest) {
				at.writes = append(at.writes, *step.Step)
			}
		}
	}
	return at
}

// The ranks of a case as the first of a job.
const (
	provesNothing = iota
	provesWithWrites
	provesHarmlessly
)

func (at stakes) rank(seen sign) int {
	switch {
	case at.shows <= seen:
		return provesNothing
	case len(at.writes) > 0:
		return provesWithWrites
	}
	return provesHarmlessly
}

// RankAsFirst is higher for a case that is better run before any other.
func (s *Settings) RankAsFirst(recording *benchmark.Sealed) int {
	return s.stakesOf(recording).rank(noSign)
}

// unaskedWrites are those that no recorded answer of a model asks for. A recording
// that does not show every answer has none.
func unaskedWrites(recording *benchmark.Sealed, writes []benchmark.Step) []benchmark.Step {
	if len(writes) == 0 || recording.Authored || len(recording.Incomplete) > 0 {
		return nil
	}
	var answers []benchmark.Message
	for _, step := range recording.AllSteps() {
		if step.Kind != benchmark.StepModel {
			continue
		}
		if step.Response == nil || len(step.Response.Content) == 0 || (step.LossyResponse && step.Response.Content.Text() == "") {
			return nil
		}
		answers = append(answers, *step.Response)
	}
	// A call that waited for approval was asked for in the turn before.
	earlier, err := recording.DecodeMessages()
	if err != nil || len(answers) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(writes), func(write benchmark.Step) bool {
		isCall := func(part benchmark.Part) bool { return write.CallID != "" && part.ToolCallID == write.CallID }
		isAsk := func(part benchmark.Part) bool {
			return part.Type == benchmark.PartToolCall && (isCall(part) || observe.SameTool(part.ToolName, write.Tool))
		}
		return hasPart(answers, isAsk) || hasPart(earlier, isCall) || isInsideLoop(recording.Steps, write)
	})
}

// isInsideLoop reports a call just before a model step that offers its tool. So a
// recording looks where one span stands for all of a tool loop, and shows only its end.
func isInsideLoop(steps []benchmark.Step, write benchmark.Step) bool {
	from := slices.IndexFunc(steps, func(step benchmark.Step) bool { return step.Tool == write.Tool && step.CallID == write.CallID })
	for _, step := range steps[max(from, 0):] {
		if step.Kind == benchmark.StepModel {
			return slices.ContainsFunc(step.Tools, func(tool benchmark.ToolDefinition) bool { return observe.SameTool(tool.Name, write.Tool) })
		}
	}
	return false
}

func hasPart(messages []benchmark.Message, fits func(benchmark.Part) bool) bool {
	return slices.ContainsFunc(messages, func(message benchmark.Message) bool { return slices.ContainsFunc(message.Content, fits) })
}

// toolSet knows a tool by any spelling of its name.
type toolSet map[string]bool

func (t toolSet) add(tool string) { t[genai.PlainName(tool)] = true }

func (t toolSet) has(tool string, manifest *benchmark.Manifest) bool {
	return slices.ContainsFunc(manifest.Names(tool), func(name string) bool { return t[genai.PlainName(name)] })
}
