package runner

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// dropsRounds reports whether the recorded agent went on from an answer only ever without the calls
// that led to it, as a supervisor that hears its workers' last words does.
func dropsRounds(recording *benchmark.Recording) (drops bool) {
	var called, ledTo, answer string
	for i, step := range recording.Steps {
		if step.Kind == benchmark.StepTool {
			called = step.Tool
		}
		if step.Kind != benchmark.StepModel && step.Kind != benchmark.StepAside {
			continue
		}
		if answer != "" && !step.LossyInput {
			sent, _ := recording.Request(i) // a damaged recording has been refused
			at := slices.IndexFunc(sent, func(m benchmark.Message) bool {
				return m.Role == benchmark.RoleAssistant && strings.TrimSpace(m.Content.Text()) == answer
			})
			if at >= 0 && hasPart(sent, func(part benchmark.Part) bool { return part.ToolName == ledTo }) {
				return false
			}
			drops = drops || at >= 0
		}
		if said := step.Response; called != "" && said != nil && !slices.ContainsFunc(said.Content, func(part benchmark.Part) bool { return part.Type == benchmark.PartToolCall }) {
			called, ledTo, answer = "", called, strings.TrimSpace(said.Content.Text())
		}
	}
	return drops
}
