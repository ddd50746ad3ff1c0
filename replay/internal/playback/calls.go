package playback

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
	"github.com/benchcol/benchcol/internal/world"
)

// stableArgs is a call's arguments without the volatile ones.
type stableArgs struct {
	value     any
	canonical string
}

// stray is a tool call that no step matched. What it stands for is settled at
// the end, since a parallel call may yet claim the step that it resembles.
type stray struct {
	tool string
	args stableArgs
	// The steps that it could have been are those in [from, to).
	from, to int
}

func (p *Playback) argsOf(tool string, raw jsontext.Value) stableArgs {
	value := p.world.StableArgs(tool, raw)
	return stableArgs{value, jsonvalue.Canonical(value)}
}

func (p *Playback) recordedArgs(index int) stableArgs {
	if _, known := p.stable[index]; !known {
		p.stable[index] = p.argsOf(p.steps[index].Tool, p.steps[index].Args)
	}
	return p.stable[index]
}

// Call takes the world's answer to a tool call, and gives the one that the agent
// gets. Before the fork step that is the recorded outcome, whatever kind of tool
// it is, and it is never Live.
func (p *Playback) Call(args jsontext.Value, answer world.Answer) world.Answer {
	p.mu.Lock()
	defer p.mu.Unlock()
	// The framework runs these, and the next request shows what came of them.
	if answer.Withheld || answer.Delegates || answer.HandOffTo != "" {
		return answer
	}
	if sub := p.subAgentCalling(answer.Tool); sub != nil {
		offline := sub.Call(args, answer)
		offline.RecordedIndex = answer.RecordedIndex
		return offline
	}
	call := stray{tool: answer.Tool, args: p.argsOf(answer.Tool, args), to: p.next(benchmark.StepModel, 0)}
	if p.live > 0 {
		call.to = len(p.steps)
	}
	call.from = min(p.next(benchmark.StepTool, 0), call.to)

	index, matches := p.closestToolStep(call)
	switch {
	case matches:
		p.served[index] = true
	case p.loss == nil:
		p.strays = append(p.strays, call)
	}
	if p.live > 0 || (p.loss == nil && max(index, call.from) >= p.forkAt) {
		p.forkedTools = append(p.forkedTools, suite.ToolCall{Tool: answer.Tool, Tier: string(answer.Tier)})
		return answer
	}

	offline := answer
	switch {
	case matches:
		offline = p.recordedAnswer(answer, index, world.Captured)
	case index >= 0 && answer.Tier != world.Refused:
		// As with a changed prompt, so that an intended change can play to the end.
		offline = p.recordedAnswer(answer, index, world.Approximate)
	case answer.Tier == world.Live:
		offline = miss(answer, world.MissOtherArguments, "nothing runs live in a replay, and the recording has no such call")
	}
	if answer.Tier == world.Live {
		p.world.Finish(answer.Index, offline.Result)
	}
	return offline
}

// closestToolStep returns the open step of the same tool whose arguments differ
// least, or -1. A step that has lost its arguments is taken to be the call, for
// want of a better one, and is then withheld.
func (p *Playback) closestToolStep(call stray) (best int, matches bool) {
	var open []int
	for i := p.next(benchmark.StepTool, call.from); i < call.to; i = p.next(benchmark.StepTool, i+1) {
		if p.steps[i].Tool != call.tool {
			continue
		}
		if p.recordedArgs(i).canonical == call.args.canonical {
			return i, true
		}
		open = append(open, i)
	}
	if at := slices.IndexFunc(open, func(i int) bool { return hasLostArgs(&p.steps[i]) }); at >= 0 {
		return open[at], true
	}
	if len(open) == 0 {
		return -1, false
	}
	distance := func(i int) int { return len(differences("", p.recordedArgs(i).value, call.args.value)) }
	return slices.MinFunc(open[:min(len(open), mostParallel)], func(a, b int) int { return cmp.Compare(distance(a), distance(b)) }), false
}

// isBroken recognises arguments that should have been JSON. They are kept as a
// string, reach no tool, and cannot be sent back as they were.
func (p *Playback) isBroken(tool string, args jsontext.Value) bool {
	return args.Kind() == '"' && !p.world.TakesText(tool)
}

func hasLostArgs(step *benchmark.Step) bool {
	return step.LossyArgs || benchmark.IsLossy(step.Args)
}

func hasLostResult(step *benchmark.Step) bool {
	return step.LossyResult || benchmark.IsLossy(step.Result) || isLossyText(step.Error) || (step.Result == nil && step.Error == "")
}

func (p *Playback) recordedAnswer(answer world.Answer, index int, tier world.Tier) world.Answer {
	step := &p.steps[index]
	switch {
	case hasLostArgs(step):
		p.withhold(index, lostArgs)
		return miss(answer, world.MissValueLost, lostArgs)
	case hasLostResult(step):
		p.withhold(index, lostResult)
		return miss(answer, world.MissValueLost, lostResult)
	}
	answer.Tier, answer.RecordedIndex, answer.Refusal, answer.MissReason = tier, index, "", ""
	answer.Command = step.Command
	if answer.Result, answer.Error = step.Result, nil; step.Result == nil {
		answer.Error = &world.Error{Kind: world.ErrorTool, Message: step.Error}
	}
	return answer
}

func miss(answer world.Answer, reason world.MissReason, cause string) world.Answer {
	answer.Tier, answer.MissReason, answer.RecordedIndex, answer.Refusal, answer.Result = world.Miss, reason, -1, "", nil
	answer.Error = &world.Error{Kind: world.ErrorMiss, Message: "benchcol has no answer for " + answer.Tool + ": " + cause}
	return answer
}

// differences lists the paths at which two values differ. The items of an array
// share its path.
func differences(path string, recorded, sent any) (paths []string) {
	recordedObject, isObject := recorded.(map[string]any)
	if sentObject, both := sent.(map[string]any); isObject && both {
		keys := slices.Concat(slices.Collect(maps.Keys(recordedObject)), slices.Collect(maps.Keys(sentObject)))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			paths = append(paths, differences(path+"."+segment(key), recordedObject[key], sentObject[key])...)
		}
		return paths
	}
	recordedList, isList := recorded.([]any)
	if sentList, both := sent.([]any); isList && both && len(recordedList) == len(sentList) {
		for i := range recordedList {
			paths = append(paths, differences(path, recordedList[i], sentList[i])...)
		}
		slices.Sort(paths)
		return slices.Compact(paths)
	}
	if !jsonvalue.Equal(recorded, sent) {
		paths = append(paths, path)
	}
	return paths
}

var fieldName = regexp.MustCompile(`^[a-z_][A-Za-z_]{0,63}\d?$`)

// segment keeps keys that are data, such as an address or an id, out of paths,
// which are printed in CI.
func segment(key string) string {
	if fieldName.MatchString(key) {
		return key
	}
	return "*"
}
