package record

import (
	"errors"
	"fmt"

	"github.com/benchcol/benchcol/internal/format/benchmark"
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
func (c *conversation) drafts(order int64) ([]*draft, error) {
	turns, err := c.turns()
	drafts := make([]*draft, len(turns))
	for i, t := range turns {
		d := &draft{messages: c.messages[:t.start], order: order}
		d.Steps = c.steps(t)
		d.Unfinished = d.Steps[len(d.Steps)-1].Kind == benchmark.StepTool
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
				})
			case part.Type == benchmark.PartToolResult && len(open) > 0:
				steps[open[0]].Result = part.Output.Value
				waiting[part.ToolCallID] = open[1:]
			}
		}
	}
	return steps
}
