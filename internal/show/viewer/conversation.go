package viewer

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	// openMessages end a conversation. Earlier ones are folded away.
	openMessages = 4
	maxMessages  = 200
)

// conversation is what the agent was given.
type conversation struct {
	// Omitted counts the messages before Earlier.
	Omitted         int
	Earlier, Recent []message
	Lossy           bool
}

type message struct {
	Role  string
	Parts []messagePart
}

// messagePart is prose, or else has a Label and is folded away.
type messagePart struct {
	Label, Tool string
	Text        text
}

func (m *marker) conversation(recording *benchmark.Sealed) (conversation, error) {
	messages, err := recording.DecodeMessages()
	c := conversation{Omitted: max(0, len(messages)-maxMessages), Lossy: recording.LossyMessages}
	var shown []message
	for _, each := range messages[c.Omitted:] {
		shown = append(shown, m.message(each))
	}
	folded := max(0, len(shown)-openMessages)
	c.Earlier, c.Recent = shown[:folded], shown[folded:]
	return c, err
}

func (m *marker) message(from benchmark.Message) message {
	shown := message{Role: from.Role}
	for _, part := range from.Content {
		next := messagePart{Tool: part.ToolName}
		switch {
		case part.Type == benchmark.PartToolCall:
			next.Label, next.Text = "Called", m.value(string(part.Input))
		case part.Output != nil && part.Output.IsError():
			next.Label, next.Text = "Error from", m.value(jsonvalue.Text(part.Output.Value))
		case part.Output != nil:
			next.Label, next.Text = "Result of", m.value(jsonvalue.Text(part.Output.Value))
		case part.Type == benchmark.PartImage || part.Type == benchmark.PartFile:
			next.Label, next.Text = "Attached "+part.Type, m.prose(cmp.Or(part.Filename, part.MediaType, "It has no name."), previewLimit)
		case part.Text == "":
			continue
		default:
			next.Text = m.prose(part.Text, valueLimit)
		}
		shown.Parts = append(shown.Parts, next)
	}
	return shown
}

// lastAsked is the start of the user's turn.
func lastAsked(recording *benchmark.Sealed) text {
	messages, _ := recording.DecodeMessages() // the case's own page reports it
	for _, each := range slices.Backward(messages) {
		if each.Role == benchmark.RoleUser {
			return newMarker(recording.Redaction.Surrogates).prose(each.Content.Text(), previewLimit)
		}
	}
	return text{}
}
