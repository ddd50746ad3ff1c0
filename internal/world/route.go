package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// handOffTarget names the agent that a tool hands off to, or gives "" for any other tool.
func (w *World) handOffTarget(t *tool) string {
	if t.Kind != benchmark.HandOff {
		return ""
	}
	if at := w.handOffStep(t); at >= 0 {
		return w.steps[at].To
	}
	return cmp.Or(genai.HandOffTarget(t.name), t.name)
}

func (w *World) handOffStep(t *tool) int {
	return slices.IndexFunc(w.steps, func(step benchmark.PlacedStep) bool {
		return step.Kind == benchmark.StepHandOff && w.tool(step.Tool) == t
	})
}

func (w *World) explainMiss(t *tool, reason MissReason) MissReason {
	if reason == MissToolNotRecorded && w.handOffStep(t) >= 0 {
		return MissHandOff
	}
	return reason
}

// expectedRoute is nil where no agent hands off, or where the turn may end before one does.
func (w *World) expectedRoute(abortsAt int) *benchmark.Route {
	route := benchmark.Route{Start: w.recording.Agent}
	// The system prompts of the first agent, of the one that was last handed off to, and of the last to speak.
	var first, chosen, last string
	var batch int
	for _, step := range w.steps {
		if step.Kind == benchmark.StepModel {
			batch++
		}
		target := step.To
		if step.Kind == benchmark.StepTool { // in a recording that knew no hand-offs
			target = w.handOffTarget(w.tool(step.Tool))
		}
		switch {
		case step.Within != benchmark.TopLevel:
		case step.Kind == benchmark.StepModel:
			last, chosen = step.System, cmp.Or(chosen, step.System)
		case target == "":
		case abortsAt != math.MaxInt && batch >= abortsAt:
			return nil
		default:
			route.Via, first, chosen = append(route.Via, target), cmp.Or(first, last), ""
			if step.Tool != "" && genai.HandOffTarget(step.Tool) == "" && genai.HandOffChoice(step.Tool, string(step.Args)) == "" {
				if route.By == nil {
					route.By = map[string]string{}
				}
				route.By[w.tool(step.Tool).name] = target
			}
		}
	}
	if route.Start == "" && route.Via == nil {
		return nil
	}
	route.Via = slices.Compact(route.Via)
	route.Returns = route.Via != nil && last == first && chosen != "" && chosen != last
	return &route
}

// Toolless names what the recording's models asked for as a tool although no function stands behind it: a hand-off, or the form of an answer.
func (w *World) Toolless() (names []string) {
	called := map[string]bool{}
	for _, step := range w.steps {
		switch {
		case step.Kind == benchmark.StepModel && step.Response != nil:
			for _, part := range step.Response.Content {
				names = append(names, part.ToolName)
			}
		case step.Kind == benchmark.StepTool && w.manifest.Tools[step.Tool].Kind != benchmark.HandOff:
			called[step.Tool] = true
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" || called[name] })
}

// CarriesAnswer reports whether a tool is only the form of a structured answer. Any sign
// that a function may stand behind it counts for more than its name.
func (w *World) CarriesAnswer(tool string) bool {
	if kind := w.manifest.Tools[tool].Kind; (kind != "" && kind != benchmark.Live) || slices.ContainsFunc(w.steps, func(step benchmark.PlacedStep) bool { return step.Tool == tool }) {
		return false
	}
	isWhole := !w.recording.Unfinished && len(w.recording.Incomplete) == 0
	return genai.IsAnswerTool(tool) || (isWhole && (slices.Contains(w.Toolless(), tool) || w.endsAside(tool)))
}

// endsAside reports whether a side call, such as a guardrail's, answered through this tool. A real tool of its has
// no step either, so this must be the only one offered, with no write for a name and no result that the model got.
func (w *World) endsAside(tool string) (ends bool) {
	names := func(message benchmark.Message) bool {
		return slices.ContainsFunc(message.Content, func(part benchmark.Part) bool { return part.ToolName == tool })
	}
	for _, step := range w.steps {
		if step.Kind != benchmark.StepAside {
			continue
		}
		if step.Input != nil && slices.ContainsFunc(step.Input.Messages, names) {
			return false
		}
		ends = ends || (step.Response != nil && names(*step.Response) && len(step.Tools) <= 1)
	}
	return ends && kindOfVerb(Words(unqualified(tool))) != benchmark.Write
}
