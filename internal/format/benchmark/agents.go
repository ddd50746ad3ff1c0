package benchmark

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// SubAgent is a turn within a tool call.
type SubAgent struct {
	// Name is the agent's, or else its tool's.
	Name string `json:"name"`
	// Messages are those that it began with.
	Messages []Message `json:"messages"`
	Steps    []Step    `json:"steps"`
	// Incomplete says what did not add up in the source.
	Incomplete []string `json:"incomplete,omitempty"`
}

// Answer returns the text that ended the sub-agent's turn, or "".
func (s *SubAgent) Answer() string { return (&Recording{Steps: s.Steps}).Answer() }

// UsesTools reports whether the sub-agent did more than answer.
func (s *SubAgent) UsesTools() bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Kind == StepTool || step.Kind == StepProvider })
}

// Delegates reports whether a tool step only passed work on to its sub-agent. A tool that
// asks a model on the way to an effect of its own does not.
func (s *Step) Delegates() bool {
	if s.SubAgent == nil || s.Retriever {
		return false
	}
	if s.SubAgent.UsesTools() {
		return true
	}
	answer, result := strings.TrimSpace(s.SubAgent.Answer()), jsonvalue.Text(s.Result)
	quoted := jsonvalue.Quote(answer)
	return answer != "" && (strings.Contains(result, answer) || strings.Contains(result, string(quoted[1:len(quoted)-1])) || sameJSON(result, answer))
}

func sameJSON(a, b string) bool {
	first, err := jsonvalue.Parse([]byte(a))
	second, otherErr := jsonvalue.Parse([]byte(b))
	return err == nil && otherErr == nil && jsonvalue.Equal(first, second)
}

func (s Step) isOfAgents() bool {
	return slices.Contains([]StepKind{StepHandOff, StepProvider, StepPause, StepDecision}, s.Kind) || s.Retriever || s.Command != nil || s.SubAgent != nil
}

var codeName = regexp.MustCompile(`^[\pL_-]*\d{0,3}$`)

// IsCodeName reports whether an agent's name is one word, as code gives it. Any
// other may have been made for a customer, and is text like the rest.
func IsCodeName(agent string) bool { return codeName.MatchString(agent) }

// TopLevel is the Within of the turn's own steps.
const TopLevel = -1

// PlacedStep is a step of the turn or of one of its sub-agents.
type PlacedStep struct {
	*Step
	// Index is a step's position in the turn. Those of sub-agents are numbered on from the turn's last.
	Index int
	// Within is the Index of the call that ran the step's sub-agent, or TopLevel.
	Within int
}

// AllSteps lists each step of the turn, followed by those of its sub-agent.
func (r *Recording) AllSteps() []PlacedStep {
	all, next := make([]PlacedStep, 0, len(r.Steps)), len(r.Steps)
	var add func(steps []Step, first, within int)
	add = func(steps []Step, first, within int) {
		for i := range steps {
			all = append(all, PlacedStep{&steps[i], first + i, within})
			if sub := steps[i].SubAgent; sub != nil {
				next += len(sub.Steps)
				add(sub.Steps, next-len(sub.Steps), first+i)
			}
		}
	}
	add(r.Steps, 0, TopLevel)
	return all
}

// Pause is one wait for a person.
type Pause struct {
	// Asks are its pause steps, and Calls the tool steps that they name.
	Asks, Calls []PlacedStep
	// Decision is nil if the turn ended before anyone decided.
	Decision *Step
}

// Approved reports whether the calls were allowed to run.
func (p *Pause) Approved() bool { return p.Decision != nil && !p.Decision.Denied }

// PausesIn finds the pauses among the steps that AllSteps gave.
func PausesIn(steps []PlacedStep) (pauses []*Pause) {
	type key struct {
		within int
		callID string
	}
	var open *Pause
	var waiting map[key][]*Pause
	for _, step := range steps {
		switch at := (key{step.Within, step.CallID}); {
		case step.Kind == StepPause:
			if open == nil {
				open = &Pause{}
				pauses = append(pauses, open)
			}
			if open.Asks = append(open.Asks, step); waiting == nil {
				waiting = map[key][]*Pause{}
			}
			waiting[at] = append(waiting[at], open)
			continue
		case step.Kind == StepDecision && open != nil:
			open.Decision = step.Step
		case step.Kind == StepTool && step.CallID != "" && waiting[at] != nil:
			for _, pause := range waiting[at] {
				pause.Calls = append(pause.Calls, step)
			}
			delete(waiting, at)
		}
		open = nil
	}
	return pauses
}

// Withheld gives the Index of each tool step that never ran, since it was denied or not decided.
func Withheld(pauses []*Pause) map[int]bool {
	withheld := map[int]bool{}
	for _, pause := range pauses {
		for _, call := range pause.Calls {
			// A later pause has the last word, as when a second person must agree.
			withheld[call.Index] = !pause.Approved()
		}
	}
	return withheld
}
