package playback

import (
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

// A sub-agent that is not wrapped whole calls its model too. It gets a playback of its own, whose findings are those of its step.

func (p *Playback) addSubAgents() error {
	p.subAgents = map[int]*Playback{}
	for i, step := range p.steps[:min(len(p.steps), p.forkAt)] {
		if !step.Delegates() {
			continue
		}
		messages, err := benchmark.EncodeMessages(step.SubAgent.Messages)
		if err != nil {
			return err
		}
		turn := &benchmark.Recording{Messages: messages, Steps: step.SubAgent.Steps, Redaction: p.recording.Redaction}
		if p.subAgents[i], err = New(&benchmark.Sealed{Recording: turn, ID: p.recording.ID}, p.world, p.key, Never); err != nil {
			return err
		}
		p.subAgents[i].isSubAgent = true
	}
	return nil
}

// atWork lists the steps whose sub-agents may be running.
func (p *Playback) atWork() []int {
	due := p.next(benchmark.StepModel, 0)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.subAgents)), func(i int) bool { return p.served[i] || i > due })
}

// subAgentFor returns the step whose sub-agent a request is most like, or -1 if it is most like the agent's own.
func (p *Playback) subAgentFor(request *tape.Request) int {
	if len(p.atWork()) == 0 {
		return -1
	}
	index, _ := p.closestAgent(request)
	return index
}

func (p *Playback) closestAgent(request *tape.Request) (index, changes int) {
	index, changes = -1, math.MaxInt
	for _, i := range p.atWork() {
		if _, own := p.subAgents[i].closestAgent(request); own < changes {
			index, changes = i, own
		}
	}
	if due := p.next(benchmark.StepModel, 0); due < len(p.steps) {
		if own := len(p.compare(due, request).paths); own < changes {
			return -1, own
		}
	}
	return index, changes
}

func (p *Playback) answerInSubAgent(index int, request *tape.Request) (tape.Reply, error) {
	sub := p.subAgents[index]
	reply, err := sub.Answer(request)
	p.served[index] = sub.next(benchmark.StepModel, 0) == len(sub.steps)
	return reply, err
}

// subAgentCalling returns the sub-agent that has begun and has a call to this tool due, or nil.
func (p *Playback) subAgentCalling(tool string) *Playback {
	for _, i := range p.atWork() {
		sub := p.subAgents[i]
		if sub.replayed == 0 {
			continue
		}
		for at := sub.next(benchmark.StepTool, 0); at < sub.next(benchmark.StepModel, 0); at = sub.next(benchmark.StepTool, at+1) {
			if sub.steps[at].Tool == tool || sub.subAgentCalling(tool) != nil {
				return sub
			}
		}
	}
	return nil
}

func (p *Playback) finishSubAgents(ended bool) {
	var output jsontext.Value
	if ended {
		output = jsontext.Value("null")
	}
	for _, index := range slices.Sorted(maps.Keys(p.subAgents)) {
		sub := p.subAgents[index]
		if sub.replayed == 0 && sub.loss == nil {
			continue
		}
		branch := sub.Finish(output)
		for _, finding := range sub.findings {
			p.note(index, finding.Kind, finding.change)
		}
		if branch.Withheld != nil {
			p.withhold(index, branch.Withheld.Reason)
		}
		p.served[index], p.replayed = true, p.replayed+branch.ReplayedCalls
	}
}
