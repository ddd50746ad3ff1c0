package show

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// WriteRecording prints a recording's messages and steps, which are case text.
func WriteRecording(w io.Writer, recording *benchmark.Sealed) error {
	messages, err := recording.DecodeMessages()
	if err != nil {
		return err
	}
	out := terminal.NewTable(w)
	out.Line("Recording %s: turn %d of %s, with %s", recording.ID, recording.Turn, recording.Conversation,
		terminal.Count(len(recording.Redaction.Surrogates), "surrogate"))
	out.Line("")
	out.Line("Messages")
	for _, message := range messages {
		for _, part := range message.Content {
			out.Row("  "+message.Role, terminal.Shorten(describePart(part)))
		}
	}
	out.Line("")
	out.Line("Steps")
	if recording.Agent != "" {
		out.Row("  ", "agent", recording.Agent+" begins the turn")
	}
	owners := map[int]string{}
	for _, step := range recording.AllSteps() {
		if step.SubAgent != nil {
			owners[step.Index] = step.SubAgent.Name + ": "
		}
		out.Row(fmt.Sprintf("  %d", step.Index), step.Kind, terminal.Shorten(owners[step.Within]+describeStep(*step.Step)))
		if step.LossyArgs || step.LossyResult || step.LossyResponse {
			out.Row("", "", "(part of it was cut short, left out or destroyed)")
		}
	}
	if recording.Output != nil {
		out.Row("  ", "answer", terminal.Shorten(recording.Answer()))
	}
	for _, gap := range recording.Gaps() {
		out.Line("  Incomplete: %s.", gap)
	}
	if recording.LossyMessages {
		out.Line("  The source showed only part of the earlier messages.")
	}
	if recording.Unfinished {
		out.Line("  The source ends before the turn does.")
	}
	return out.Flush()
}

func describePart(part benchmark.Part) string {
	switch {
	case part.Type == benchmark.PartToolCall:
		return fmt.Sprintf("calls %s %s", part.ToolName, part.Input)
	case part.Output != nil:
		return jsonvalue.Text(part.Output.Value)
	}
	return cmp.Or(part.Text, "["+part.Type+"]")
}

func describeStep(step benchmark.Step) string {
	switch {
	case step.Kind == benchmark.StepTool || step.Kind == benchmark.StepProvider:
		text := fmt.Sprintf("%s %s -> %s", step.Tool, step.Args, cmp.Or(step.Error, jsonvalue.Text(step.Result), "[nothing]"))
		if step.Command != nil {
			text += fmt.Sprintf(" and the command %s", step.Command)
		}
		return text
	case step.Kind == benchmark.StepHandOff:
		return fmt.Sprintf("to %s, by %s", step.To, step.Tool)
	case step.Kind == benchmark.StepPause && step.Tool == "":
		return "waits for a person"
	case step.Kind == benchmark.StepPause:
		return fmt.Sprintf("waits for approval of %s %s", step.Tool, step.Args)
	case step.Kind == benchmark.StepDecision && step.Denied:
		return strings.TrimSpace("denied " + string(step.Value))
	case step.Kind == benchmark.StepDecision:
		return strings.TrimSpace("goes on " + string(step.Value))
	case step.Kind == benchmark.StepValue:
		return fmt.Sprintf("%s = %s", step.Name, step.Value)
	case step.Response != nil:
		return cmp.Or(step.Response.Content.Text(), "[tool calls]")
	}
	return ""
}
