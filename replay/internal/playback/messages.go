package playback

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
)

// item is one part of a conversation, in a form that is the same in every API.
type item struct {
	role string
	kind string // a part's type
	text string // or an attachment's data
	// A result has its call's tool and arguments, since ids are the API's own.
	tool   string
	args   jsontext.Value
	result jsontext.Value
	// failed marks a recorded failure, which each framework words its own way.
	failed bool
}

func (i item) path() string {
	if i.kind == benchmark.PartToolResult && i.tool != "" {
		return suite.PathMessages + ".tool." + i.tool
	}
	return suite.PathMessages + "." + i.role
}

// spell gives an item as a diff shows it. No detector can read an attachment, so it has only its size.
func (i item) spell() string {
	switch i.kind {
	case benchmark.PartFile:
		return fmt.Sprintf("An attachment of %d bytes", len(i.text))
	case benchmark.PartToolCall:
		return string(jsonvalue.Encode(map[string]any{"tool": i.tool, "args": decodeResult(i.args)}))
	case benchmark.PartToolResult:
		return spellValue(decodeResult(i.result))
	}
	return i.text
}

func spellValue(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return string(jsonvalue.Encode(value))
}

func (i item) isToolPart() bool {
	return i.kind == benchmark.PartToolCall || i.kind == benchmark.PartToolResult
}

var knownRoles = []string{benchmark.RoleSystem, benchmark.RoleUser, benchmark.RoleAssistant, benchmark.RoleTool}

// flatten lists the parts of messages. APIs divide them up differently, so the
// texts of one role are joined, and come before the calls that go with them.
func flatten(messages []benchmark.Message) (items []item) {
	calls := map[string][]benchmark.Part{} // by id, which may repeat
	runStart, runRole, runText := 0, "", -1
	for _, message := range messages {
		for _, part := range message.Content {
			next := item{role: message.Role, kind: part.Type}
			switch part.Type {
			case benchmark.PartText:
				if next.text = part.Text; strings.TrimSpace(part.Text) == "" {
					continue
				}
			case benchmark.PartImage, benchmark.PartFile:
				next.kind, next.text = benchmark.PartFile, payload(part.Image+part.Data)
			case benchmark.PartToolCall:
				if next.tool, next.args = part.ToolName, part.Input; runRole != next.role {
					clear(calls)
				}
				calls[part.ToolCallID] = append(calls[part.ToolCallID], part)
			case benchmark.PartToolResult:
				next.role = benchmark.RoleTool
				if waiting := calls[part.ToolCallID]; len(waiting) > 0 {
					next.tool, next.args, calls[part.ToolCallID] = waiting[0].ToolName, waiting[0].Input, waiting[1:]
				}
				if part.Output != nil {
					next.result, next.failed = part.Output.Value, part.Output.IsError()
				}
			default:
				continue
			}
			if !slices.Contains(knownRoles, next.role) {
				next.role = "other"
			}
			if next.role != runRole {
				runStart, runRole, runText = len(items), next.role, -1
				if next.role == benchmark.RoleAssistant && next.kind == benchmark.PartText {
					clear(calls)
				}
			}
			switch {
			case next.kind != benchmark.PartText:
				items = append(items, next)
			case runText >= 0:
				items[runText].text += "\n" + next.text
			default:
				items, runText = slices.Insert(items, runStart, next), runStart
			}
		}
	}
	return items
}

func payload(data string) string {
	if _, encoded, ok := strings.Cut(data, ";base64,"); ok && strings.HasPrefix(data, "data:") {
		return encoded
	}
	return data
}

// compareMessages gives, by path, the items that are on one side only. An
// input that the agent composed is a prompt, and may hold the time of day.
func (p *Playback) compareMessages(recorded, sent []benchmark.Message, composed bool) []change {
	was, now := flatten(recorded), flatten(sent)
	same := func(a, b item) bool { return p.sameItem(a, b, composed) }
	// The usual case: all in order, but for calls and results that are parallel.
	for len(was) > 0 && len(now) > 0 {
		at := 0
		for !same(was[0], now[at]) {
			if at++; at == len(now) || !now[0].isToolPart() || now[at].kind != now[0].kind {
				return leftOver(was, now, same, composed)
			}
		}
		now[at] = now[0]
		was, now = was[1:], now[1:]
	}
	return leftOver(was, now, same, composed)
}

// leftOver compares the rests of two conversations that start differently.
func leftOver(was, now []item, same func(a, b item) bool, composed bool) (changes []change) {
	if len(was)+len(now) == 0 {
		return nil
	}
	// Each path's items are compared among themselves, so that a change to one
	// kind of message is not blamed on those around it.
	recorded, sent := byPath(was), byPath(now)
	paths := slices.Concat(slices.Collect(maps.Keys(recorded)), slices.Collect(maps.Keys(sent)))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if sameItems(recorded[path], slices.Clone(sent[path]), same) {
			continue
		}
		a, b := withoutSameEnds(recorded[path], sent[path], same)
		isPrompt := composed || path == suite.PathMessages+"."+benchmark.RoleSystem
		changes = append(changes, change{path, spellEach(a, item.spell), spellEach(b, item.spell), isPrompt})
	}
	if len(changes) == 0 {
		return []change{{path: suite.PathMessages + ".order", recorded: spellEach(was, item.path), sent: spellEach(now, item.path)}}
	}
	return changes
}

func withoutSameEnds(was, now []item, same func(a, b item) bool) (_, _ []item) {
	for len(was) > 0 && len(now) > 0 && same(was[0], now[0]) {
		was, now = was[1:], now[1:]
	}
	for len(was) > 0 && len(now) > 0 && same(was[len(was)-1], now[len(now)-1]) {
		was, now = was[:len(was)-1], now[:len(now)-1]
	}
	return was, now
}

func spellEach(items []item, spell func(item) string) []string {
	texts := make([]string, len(items))
	for i := range items {
		texts[i] = spell(items[i])
	}
	return texts
}

func byPath(items []item) map[string][]item {
	grouped := map[string][]item{}
	for _, i := range items {
		grouped[i.path()] = append(grouped[i.path()], i)
	}
	return grouped
}

func sameItems(was, now []item, same func(a, b item) bool) bool {
	if len(was) != len(now) {
		return false
	}
	for _, wanted := range was {
		at := slices.IndexFunc(now, func(i item) bool { return same(wanted, i) })
		if at < 0 || (at > 0 && !wanted.isToolPart()) {
			return false
		}
		now[at] = now[0]
		now = now[1:]
	}
	return true
}

func (p *Playback) sameItem(was, now item, composed bool) bool {
	switch {
	case was.role != now.role || was.kind != now.kind || was.tool != now.tool:
		return false
	case was.kind == benchmark.PartFile:
		return was.text == now.text
	case was.kind == benchmark.PartText && (composed || was.role == benchmark.RoleSystem):
		return p.alike(samePrompt, was.text, now.text)
	case was.kind == benchmark.PartText:
		return sameText(was.text, now.text)
	case !p.sameArgs(was.tool, was.args, now.args):
		return false
	}
	return was.kind == benchmark.PartToolCall || was.failed || sameResult(was.result, now.result) || p.isWordedAnew(was)
}

func (p *Playback) sameArgs(tool string, was, now jsontext.Value) bool {
	wasText, nowText := cmp.Or(jsonvalue.Text(was), "{}"), cmp.Or(jsonvalue.Text(now), "{}")
	return wasText == nowText || p.isBroken(tool, was) ||
		p.argsOf(tool, was).canonical == p.argsOf(tool, jsontext.Value(nowText)).canonical
}

// isWordedAnew recognises a result of this turn that was recorded in a framework's
// words: a failure, or one that the runner now gives the model itself.
func (p *Playback) isWordedAnew(result item) bool {
	return slices.ContainsFunc(p.steps, func(step benchmark.Step) bool {
		return step.Tool == result.tool && (step.Error != "" || (p.isUnseen != nil && p.isUnseen(step.Tool))) && p.sameArgs(step.Tool, step.Args, result.args)
	})
}

// sameResult forgives how a result was turned into a message's text.
func sameResult(was, now jsontext.Value) bool {
	if bytes.Equal(was, now) || jsonvalue.Text(was) == jsonvalue.Text(now) {
		return true
	}
	a, b := decodeResult(was), decodeResult(now)
	aText, aIsText := a.(string)
	bText, bIsText := b.(string)
	switch {
	case aIsText && bIsText:
		return sameText(aText, bText)
	case bIsText:
		return asPrinted(jsonvalue.Text(was)) == asPrinted(bText) || (a == nil && bText == "")
	}
	return jsonvalue.Equal(a, b)
}

// decodeResult takes off the layers of JSON text and of MCP's content blocks.
func decodeResult(raw jsontext.Value) any {
	const mostLayers = 6
	value, _ := jsonvalue.Parse(raw)
	for range mostLayers {
		text, isText := value.(string)
		if !isText {
			if text, isText = blockText(value); !isText {
				break
			}
		}
		inner, err := jsonvalue.Parse([]byte(text))
		if err != nil {
			return text
		}
		value = inner
	}
	return value
}

func blockText(value any) (string, bool) {
	if result, ok := value.(map[string]any); result["type"] == "content" { // as the AI SDK shows them
		value = result["value"]
	} else if ok {
		value = result["content"]
	}
	blocks, _ := value.([]any)
	texts := make([]string, len(blocks))
	for i, block := range blocks {
		members, _ := block.(map[string]any)
		text, ok := members["text"].(string)
		if texts[i] = text; !ok || members["type"] != "text" {
			return "", false
		}
	}
	return strings.Join(texts, "\n"), len(texts) > 0
}

// asPrinted makes JSON and Python's str() of the same value agree.
var asPrinted = strings.NewReplacer(`"`, "", "'", "", `\`, "", " ", "", "\n", "", "True", "true", "False", "false", "None", "null").Replace
