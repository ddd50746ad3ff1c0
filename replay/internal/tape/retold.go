package tape

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// retelling is how Google's ADK gives one agent what another said or called: as the user's text.
var retelling = regexp.MustCompile("^(\\[[^\\]\n]+\\]) (?:called tool `([^`]+)` with parameters|said):")

// findRetold gives the last free entry that retells the answer, or -1, and its name for the agent that gave it.
func (d *detour) findRetold(entries []entry, isTaken []bool) (at int, author string) {
	for i, e := range slices.Backward(entries) {
		if isTaken[i] || e.message.Role != benchmark.RoleUser {
			continue
		}
		for _, part := range e.message.Content {
			match := retelling.FindStringSubmatch(part.Text)
			if match == nil {
				continue
			}
			if slices.ContainsFunc(d.last.passed, func(call *passedCall) bool { return call.ToolName == match[2] }) ||
				(match[2] == "" && len(d.last.calls) == 0 && d.text != "" && strings.Contains(part.Text, d.text)) {
				return i, match[1]
			}
		}
	}
	return -1, ""
}

// retold gives the calls that were held, and their results, in that form.
func (a *api) retold(d *detour, author string) []gjson.Result {
	missed := d.hidden
	if len(d.last.results) > 0 {
		missed = slices.Concat(missed, d.said, a.heldResults(d.last))
	}
	var calls []benchmark.Part
	var lines []string
	for _, item := range missed {
		for _, part := range a.entryOf(item).message.Content {
			if part.Type == benchmark.PartToolCall {
				calls = append(calls, part)
			} else if at := slices.IndexFunc(calls, func(call benchmark.Part) bool { return call.ToolCallID == part.ToolCallID }); at >= 0 && part.Output != nil {
				lines = append(lines, fmt.Sprintf("%s called tool `%s` with parameters: %s\n%[1]s `%[2]s` tool returned result: %[4]s",
					author, calls[at].ToolName, argumentsOf(calls[at]), resultText(part)))
				calls = slices.Delete(calls, at, at+1)
			}
		}
	}
	if lines == nil {
		return nil
	}
	return a.items([]benchmark.Message{{Role: benchmark.RoleUser, Content: benchmark.Content{textPart("For context:\n" + strings.Join(lines, "\n"))}}})
}
