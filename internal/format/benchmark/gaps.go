package benchmark

import (
	"fmt"
	"slices"
	"strings"
)

// Gaps says why the recording does not hold each call of its turn once and with
// its result. One with gaps is incomplete, and cannot judge an agent. The reasons
// name steps and tools, and quote no case text.
func (r *Recording) Gaps() []string {
	if r.Authored {
		return nil
	}
	gaps := slices.Clone(r.Incomplete)
	withheld := Withheld(PausesIn(r.AllSteps()))
	for i, step := range r.Steps {
		var gap string
		switch {
		case step.Kind == StepModel && step.saysNothing() && !r.isExplained(i):
			gap = "the model's answer is empty, and nothing shows what it asked for"
		case step.Delegates() && len(step.SubAgent.Incomplete) > 0:
			gap = "in the sub-agent of " + step.Tool + ", " + step.SubAgent.Incomplete[0]
		case withheld[i]:
		case step.Kind != StepTool:
		// What was destroyed on purpose has a mark, which a replay allows for.
		case step.LossyArgs && !IsLossy(step.Args):
			gap = "the arguments of " + step.Tool + " were cut short or left out"
		case step.Result == nil && step.Error == "":
			gap = "nothing shows the result of " + step.Tool
		case step.LossyResult && !IsLossy(step.Result):
			gap = "the result of " + step.Tool + " was cut short or scrubbed"
		}
		if gap != "" {
			gaps = append(gaps, fmt.Sprintf("step %d: %s", i, gap))
		}
	}
	return gaps
}

func (s *Step) saysNothing() bool {
	return s.Response == nil || !slices.ContainsFunc(s.Response.Content, func(part Part) bool {
		return part.Type != PartText || strings.TrimSpace(part.Text) != ""
	})
}

// isExplained reports whether a tool call follows the model step at this index.
func (r *Recording) isExplained(index int) bool {
	next := slices.IndexFunc(r.Steps[index+1:], func(step Step) bool { return step.Kind != StepValue })
	return next >= 0 && slices.Contains([]StepKind{StepTool, StepHandOff, StepPause}, r.Steps[index+1+next].Kind)
}
