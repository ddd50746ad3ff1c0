package world

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world/wording"
)

// inPrefix is the index of a call that was recorded before the turn.
const inPrefix = -1

// recordedCall is a tool call of the recording, and what this case run has
// done with it.
type recordedCall struct {
	request
	step  benchmark.Step
	index int // in the recording's steps, or inPrefix
	// batch orders calls. Those of one batch ran in parallel; the prefix's are
	// negative.
	batch int
	// within is the call that ran the sub-agent whose call this is.
	within *recordedCall

	// served is the position of the last call that it answered, counting from 1.
	served int
	// made says that this write was repeated by the case run, without error.
	made bool

	result     *wording.Text
	trail      *trail
	touchedBy  []*recordedCall
	hasTouches bool
}

func (c *recordedCall) hasOutcome() bool {
	return c.step.Result != nil || c.step.Error != ""
}

// changedSomething reports whether the call was a write that took effect.
func (c *recordedCall) changedSomething() bool {
	return c.tool.writes && c.step.Result != nil && !benchmark.ReportsFailure(c.step.Result)
}

// parseResult decodes a result, and the JSON inside it if it is a string.
func parseResult(result jsontext.Value) any {
	value, _ := jsonvalue.Parse(result) // nil if there is none
	value, _ = jsonvalue.Unwrap(value)
	return value
}

// turnCalls lists the steps of one kind, those of sub-agents too. Their requests are not made yet.
func turnCalls(steps []benchmark.PlacedStep, kind benchmark.StepKind) (calls []*recordedCall) {
	var last int
	batches, byIndex := map[int]int{}, map[int]*recordedCall{}
	for _, step := range steps {
		if step.Kind == benchmark.StepModel {
			last++
			batches[step.Within] = last
		}
		if step.Kind != kind && step.SubAgent == nil {
			continue
		}
		call := &recordedCall{step: *step.Step, index: step.Index, batch: batches[step.Within], within: byIndex[step.Within]}
		if step.SubAgent != nil {
			byIndex[step.Index], batches[step.Index] = call, call.batch
		}
		if step.Kind == kind {
			calls = append(calls, call)
		}
	}
	return calls
}

// prefixCalls lists the answered tool calls of the earlier turns.
func prefixCalls(messages []benchmark.Message) []*recordedCall {
	var calls, waiting []*recordedCall
	for i, message := range messages {
		if message.Role == benchmark.RoleAssistant {
			waiting = nil // call ids may repeat across messages
		}
		for _, part := range message.Content {
			if part.Type == benchmark.PartToolCall {
				step := benchmark.Step{Tool: part.ToolName, CallID: part.ToolCallID, Args: part.Input, LossyArgs: benchmark.IsLossy(part.Input)}
				waiting = append(waiting, &recordedCall{step: step, index: inPrefix, batch: i - len(messages)})
			}
			at := slices.IndexFunc(waiting, func(c *recordedCall) bool { return c.step.CallID == part.ToolCallID })
			if part.Output == nil || at < 0 {
				continue
			}
			call := waiting[at]
			if call.step.Result = part.Output.Value; part.Output.IsError() {
				call.step.Result, call.step.Error = nil, jsonvalue.Text(part.Output.Value)
			}
			calls, waiting = append(calls, call), slices.Delete(waiting, at, at+1)
		}
	}
	return calls
}

// trail is the ids by which a write's effect may be recognised in a read.
type trail struct {
	// ids are those that the call is about.
	ids []string
	// mentions is every value of a read's arguments and result.
	mentions map[string]bool
}

func (c *recordedCall) traces() *trail {
	if c.trail != nil {
		return c.trail
	}
	c.trail = &trail{mentions: map[string]bool{}}
	for _, entity := range c.entities {
		c.trail.ids = append(c.trail.ids, entity.ID)
	}
	gatherIDs := func(_, key string, leaf any) {
		if id, ok := idText(leaf); ok && isIDKey(key) {
			c.trail.ids = append(c.trail.ids, id)
		}
	}
	if len(c.entities) == 0 {
		eachLeaf(c.stableArgs, "", "", gatherIDs)
	}
	result := parseResult(c.step.Result)
	if c.tool.writes {
		if len(c.trail.ids) == 0 {
			eachLeaf(result, "", "", gatherIDs) // what it created
		}
		return c.trail
	}
	eachLeaf([]any{c.args, result}, "", "", func(_, key string, leaf any) {
		switch text, ok := idText(leaf); {
		case !ok:
		case leaf != any(text): // a number, which may be a mere quantity
			c.trail.mentions[text] = c.trail.mentions[text] || isIDKey(key)
		default:
			c.trail.mentions[text] = true
			for word := range strings.FieldsSeq(text) {
				c.trail.mentions[strings.TrimFunc(word, isSeparator)] = true
			}
		}
	})
	return c.trail
}

// touches reports whether a write could show in a read's answer: they share an
// entity, the read mentions the write's id, or one has no id to go by and both
// are about the same noun, as are set_theme and get_theme.
func (c *recordedCall) touches(read *recordedCall) bool {
	if slices.ContainsFunc(c.entities, func(e Entity) bool { return slices.Contains(read.entities, e) }) {
		return true
	}
	written, seen := c.traces(), read.traces()
	if slices.ContainsFunc(written.ids, func(id string) bool { return seen.mentions[id] }) {
		return true
	}
	if len(written.ids) > 0 && len(seen.ids) > 0 {
		return false
	}
	return len(c.tool.words) > 1 && slices.ContainsFunc(c.tool.words[1:], func(noun string) bool {
		return len(noun) > 3 && read.tool.speaksOf(noun)
	})
}
