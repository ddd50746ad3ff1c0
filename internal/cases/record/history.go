package record

import (
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const lostHistory = "the provider holds the conversation's earlier turns, and the input does not show them; " +
	"export whole conversations, with session.id on their spans"

// resume gives a turn the conversation before it, where its own request does not show that.
func (d *draft) resume(before *draft, main *modelCall) {
	link := main.link()
	isHeld := link.Previous != "" || main.trace.continuesThread || (before != nil && link.Conversation != "")
	if isHeld && before != nil && link.Previous != "" && before.lastResponse != "" && before.lastResponse != link.Previous {
		before = nil // the turns between are missing
	}
	inherited := before != nil && d.Trigger == nil && (isHeld || before.lastTrace != main.trace || len(d.messages) > 1) && d.inheritHistory(before)
	showsNone := !slices.ContainsFunc(d.messages, func(m benchmark.Message) bool { return m.Role == benchmark.RoleAssistant })
	if (isHeld && showsNone) || (inherited && slices.Contains(before.Incomplete, lostHistory)) {
		d.Incomplete = append(d.Incomplete, lostHistory)
	}
}

// inheritHistory takes the prefix from the turn before, where the request shows
// none, as when the provider keeps it, or shows it with parts left out.
func (d *draft) inheritHistory(before *draft) bool {
	own := len(benchmark.BeforeUser(d.messages))
	history := slices.Concat(before.messages, benchmark.Transcript(before.Steps))
	if before.Output != nil && !before.rewordsText { // a provider takes no call without its result
		end := len(history) - 1
		for end > 0 && history[end].Role == benchmark.RoleTool {
			end--
		}
		history = append(history[:end], benchmark.Message{Role: benchmark.RoleAssistant, Content: textContent(jsonvalue.Text(before.Output))})
	}
	if before.Unfinished || before.isWaiting() || (own > 0 && (!d.LossyMessages || userMessages(d.messages[:own]) != userMessages(history))) {
		return false
	}
	d.messages, d.LossyMessages = append(history, d.messages[own:]...), before.LossyMessages
	return true
}

func userMessages(messages []benchmark.Message) (count int) {
	for _, message := range messages {
		if message.Role == benchmark.RoleUser {
			count++
		}
	}
	return count
}
