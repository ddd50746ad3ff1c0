package record

import (
	"cmp"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Each recording repeats the turns before it, so a conversation's cost is the
// square of its length.
const maxTurns = 1000

// conversation is one line of chat JSONL.
type conversation struct {
	model    string
	system   string
	tools    []benchmark.ToolDefinition
	messages []benchmark.Message
	// lossy says that a part of a message was lost, and isHeld that the provider holds the start.
	lossy, isHeld bool
}

// isRequest reports whether the chat ends where the model is to answer.
func (c *conversation) isRequest() bool {
	return len(c.messages) > 0 && c.messages[len(c.messages)-1].Role != benchmark.RoleAssistant
}

// requests returns a hash of the messages up to each point at which the model was to answer.
func (c *conversation) requests() (points []uint64) {
	var hash maphash.Hash
	hash.SetSeed(pointSeed)
	for i, message := range c.messages {
		for _, part := range message.Content {
			_, _ = hash.WriteString(message.Role + part.Text + part.ToolName + string(part.Input) + "\x00") // it never fails
			if part.Output != nil {
				_, _ = hash.Write(part.Output.Value)
			}
		}
		if message.Role != benchmark.RoleAssistant && (i+1 == len(c.messages) || c.messages[i+1].Role == benchmark.RoleAssistant) {
			points = append(points, hash.Sum64())
		}
	}
	return points
}

// turn is an answered user message: messages[:start] lead up to it, and
// messages[start:end] are the agent's part.
type turn struct{ start, end int }

func (c *conversation) turns() ([]turn, error) {
	var turns []turn
	var asked, answering bool
	for i, message := range c.messages {
		switch {
		case message.Role == benchmark.RoleUser:
			asked, answering = true, false
		case message.Role == benchmark.RoleAssistant && asked:
			turns, asked, answering = append(turns, turn{start: i}), false, true
		}
		if answering {
			turns[len(turns)-1].end = i + 1
		}
	}
	if len(turns) == 0 {
		return nil, errors.New("no user message was answered")
	}
	if len(turns) > maxTurns {
		return nil, fmt.Errorf("the conversation has %d turns, and the limit is %d", len(turns), maxTurns)
	}
	return turns, nil
}

// drafts returns a draft for each turn.
func (c *conversation) drafts(source fragment) ([]*draft, error) {
	turns, err := c.turns()
	drafts := make([]*draft, len(turns))
	for i, t := range turns {
		d := &draft{messages: c.messages[:t.start], source: source}
		d.Steps = c.steps(t)
		for at := len(d.Steps) - 1; d.Steps[at].Kind == benchmark.StepTool && d.Output == nil; at-- {
			if step := d.Steps[at]; genai.IsAnswerTool(step.Tool) || genai.ConfirmsAnswer(jsonvalue.Text(step.Result)) {
				d.Output, d.Steps = namedAnswer(step.Args), slices.Delete(d.Steps, at, at+1)
			}
		}
		d.Unfinished, d.LossyMessages = d.Output == nil && d.Steps[len(d.Steps)-1].Kind == benchmark.StepTool, c.lossy
		markHandOffs(d.Steps)
		if d.Incomplete = auditText(d.Steps); c.isHeld {
			d.Incomplete = append(d.Incomplete, lostHistory)
		}
		if slices.ContainsFunc(d.messages[t.start-1].Content, func(part benchmark.Part) bool { return genai.IsCut(part.Text) }) {
			d.Incomplete = append(d.Incomplete, "the user's message was cut short or scrubbed")
		}
		drafts[i] = d
	}
	return drafts, err
}

func (c *conversation) steps(t turn) []benchmark.Step {
	var steps []benchmark.Step
	var waiting map[string][]int // call id to the steps that lack a result
	for _, message := range c.messages[t.start:t.end] {
		if message.Role == benchmark.RoleAssistant {
			steps = append(steps, benchmark.Step{Kind: benchmark.StepModel, Model: c.model, System: c.system, Tools: c.tools, Response: &message})
			waiting = map[string][]int{}
		}
		for _, part := range message.Content {
			switch open := waiting[part.ToolCallID]; {
			case part.Type == benchmark.PartToolCall:
				waiting[part.ToolCallID] = append(open, len(steps))
				steps = append(steps, benchmark.Step{
					Kind: benchmark.StepTool, Tool: part.ToolName, CallID: part.ToolCallID, Args: part.Input,
					LossyArgs: genai.IsCut(jsonvalue.Text(part.Input)),
				})
			case part.Type == benchmark.PartToolResult && len(open) > 0:
				at := max(0, slices.IndexFunc(open, func(i int) bool { return steps[i].Tool == part.ToolName }))
				if step, text := &steps[open[at]], jsonvalue.Text(part.Output.Value); part.Output.IsError() {
					step.Error = cmp.Or(text, "the tool failed")
				} else {
					step.Result, step.LossyResult = part.Output.Value, genai.IsCut(text)
				}
				waiting[part.ToolCallID] = slices.Delete(open, at, at+1)
			}
		}
	}
	return steps
}
