package record

import (
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// recent holds the last texts of a dialogue, oldest first. A question stays open for no longer.
type recent [4]string

func (r *recent) push(text string) {
	if text != "" {
		copy(r[:], r[1:])
		r[len(r)-1] = text
	}
}

// eachReply visits what the user said in a conversation, with the key of what had been asked.
func eachReply(drafts []*draft, visit func(reply string, key redact.Key)) {
	type reply struct {
		earlier recent
		text    string
	}
	seen := map[reply]bool{} // each turn repeats those before it
	read := func(earlier recent, messages []benchmark.Message) {
		for _, message := range messages {
			if message.Role != benchmark.RoleUser && message.Role != benchmark.RoleAssistant {
				continue
			}
			for _, part := range message.Content {
				if r := (reply{earlier, part.Text}); message.Role == benchmark.RoleUser && r.text != "" && !seen[r] {
					seen[r] = true
					visit(part.Text, redact.ReplyTo(slices.DeleteFunc(slices.Clone(earlier[:]), func(text string) bool { return text == "" })...))
				}
			}
			earlier.push(message.Content.Text())
		}
	}
	for i, d := range drafts {
		// A turn that comes without its history answers the turn before.
		var earlier recent
		if i > 0 && !slices.ContainsFunc(d.messages, func(m benchmark.Message) bool { return m.Role == benchmark.RoleAssistant }) {
			earlier.push(drafts[i-1].Answer())
		}
		read(earlier, d.messages)
		for at := range d.Steps {
			if step := &d.Steps[at]; step.Input != nil {
				read(earlier, step.Sent(slices.Concat(d.messages, benchmark.Transcript(d.Steps[:at]))))
			}
		}
	}
}
