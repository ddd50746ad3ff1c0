package playback

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/verdict/answer"
)

// maxFindings bounds the steps with findings that one case reports.
const maxFindings = 200

// Finish ends the playback with what the agent returned, or nil if it failed.
// The branch's case is yet to be judged.
func (p *Playback) Finish(output jsontext.Value) suite.Branch {
	p.mu.Lock()
	defer p.mu.Unlock()
	ended := output != nil
	if ended {
		p.progress = len(p.steps)
	}
	p.finishSubAgents(ended)
	for i, step := range p.steps {
		p.served[i] = p.served[i] || step.Retriever // if it is not wrapped, the next request shows what it found
	}
	isPlayedOut := p.next(benchmark.StepModel, 0) == len(p.steps) && p.next(benchmark.StepTool, 0) == len(p.steps)
	if p.recording.Unfinished && !p.isFork() && (ended || isPlayedOut) {
		p.withhold(len(p.steps), lostEnd)
	}

	// At one step, a stray call came before the request that it changed.
	requests := p.findings
	p.findings = nil
	p.settleStrays()
	p.noteMissing()
	p.findings = append(p.findings, requests...)
	if ended && !p.isFork() && isPlayedOut && !p.isRecordedAnswer(output) {
		p.note(len(p.steps)-1, suite.FlippedDecision, changed(suite.PathOutput, p.recording.Answer(), jsonvalue.Text(output)))
	}
	p.findings = p.provable()
	var findings []suite.Finding
	for _, f := range p.findings {
		findings = append(findings, f.Finding)
	}
	return suite.Branch{
		Case:          suite.Case{Recording: p.recording.ID, Findings: findings, Withheld: p.loss},
		ReplayedCalls: p.replayed, LiveCalls: p.live, Tools: p.forkedTools,
	}
}

// settleStrays pairs each stray call with a step that was never played, first
// by its tool and then by its place. The rest are new.
func (p *Playback) settleStrays() {
	var unpaired []stray
	for _, call := range p.strays {
		index, _ := p.closestToolStep(call)
		if index < 0 {
			unpaired = append(unpaired, call)
			continue
		}
		p.served[index] = true
		recorded, sent := spellValue(p.recordedArgs(index).value), spellValue(call.args.value)
		for _, path := range differences(callPath(call.tool)+".args", p.recordedArgs(index).value, call.args.value) {
			p.note(index, suite.FlippedDecision, changed(path, recorded, sent))
		}
	}
	for _, call := range unpaired {
		index := p.next(benchmark.StepTool, call.from)
		if index >= call.to {
			p.note(call.from, suite.NewCall, call.added())
			continue
		}
		p.served[index] = true
		p.note(index, suite.FlippedDecision, p.dropped(index), call.added())
	}
}

func (s stray) added() change { return changed(callPath(s.tool), "", spellValue(s.args.value)) }

func (p *Playback) dropped(index int) change {
	return changed(callPath(p.steps[index].Tool), spellValue(p.recordedArgs(index).value), "")
}

func callPath(tool string) string { return suite.PathCalls + "." + tool }

func (p *Playback) noteMissing() {
	for _, step := range p.world.SkippedPauses() {
		if step < min(p.progress, p.forkAt) && !p.isSubAgent {
			p.note(step, suite.MissingCall, change{path: suite.PathApprovals})
		}
	}
	for i, step := range p.steps[:p.progress] {
		switch {
		case p.served[i]:
		case step.Kind == benchmark.StepModel && i < p.forkAt:
			p.note(i, suite.MissingCall, change{path: suite.PathModelCalls})
		case step.Kind == benchmark.StepTool && !p.isBroken(step.Tool, step.Args):
			p.note(i, suite.MissingCall, p.dropped(i))
		}
	}
}

// provable orders the findings, and drops those that follow a loss. Past
// maxFindings a path is kept only once, so that none can hide behind another.
func (p *Playback) provable() []finding {
	slices.SortStableFunc(p.findings, func(a, b finding) int { return cmp.Compare(a.Step, b.Step) })
	var kept []finding
	seen := map[string]bool{}
	for _, finding := range slices.CompactFunc(p.findings, func(a, b finding) bool { return a.Finding == b.Finding }) {
		if p.loss != nil && finding.Step > min(p.loss.Step, len(p.steps)-1) {
			break
		}
		if len(kept) < maxFindings || !seen[finding.Path] {
			kept, seen[finding.Path] = append(kept, finding), true
		}
	}
	return kept
}

// isRecordedAnswer compares text alone: what else an entry point returns, and
// what it takes from a structured response, was never recorded.
func (p *Playback) isRecordedAnswer(output jsontext.Value) bool {
	recorded := p.recording.Answer()
	if _, isStructured := jsonvalue.Unwrap(recorded); output.Kind() != '"' || recorded == "" || isStructured || p.loss != nil {
		return true
	}
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	given := squeeze(jsonvalue.Text(output))
	var streamed strings.Builder
	for i, step := range p.steps {
		if step.Kind != benchmark.StepModel || step.Response == nil {
			continue
		}
		text := squeeze(step.Response.Content.Text())
		streamed.WriteString(text)
		// A call on the side, such as for a title, may follow the answer.
		if next := p.steps[min(i+1, len(p.steps)-1)]; next.Input != nil && next.Kind == benchmark.StepModel && given == text {
			return true
		}
	}
	return given == squeeze(recorded) || given == streamed.String() || squeeze(answer.Open(output, recorded)) == squeeze(recorded)
}
