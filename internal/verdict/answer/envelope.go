package answer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// maxNesting is deeper than any framework's envelope.
const maxNesting = 12

// holders are the members under which frameworks put an answer, the likeliest first.
var holders = strings.Fields(`structuredResponse structured_response finalOutput final_output output_text choices candidates
	messages answer reply response text content parts message output kwargs result data body completion generation`)

var codeFence = regexp.MustCompile("(?s)```(?i:json)?\\s*([\\[{].*?[\\]}])\\s*```")

// opener takes an answer out of what an entry returned. What the recorded answer
// looks like settles which part of an unknown envelope that is.
type opener struct {
	recorded  string
	words     map[string]bool
	structure gjson.Result
	members   map[string]gjson.Result // of the structure
	depth     int
}

func newOpener(recorded string) opener {
	structure := structureThatIs(recorded)
	return opener{recorded: recorded, words: asSet(prose.ContentWords(recorded)), structure: structure, members: structure.Map()}
}

// Open takes the answer out of what an entry returned, be that a stream or an envelope. It is expected to be like another.
func Open(output []byte, like string) string {
	return newOpener(strings.TrimSpace(like)).open(gjson.ParseBytes(output))
}

// open gives the answer as text, which is JSON if the answer is structured.
func (o opener) open(value gjson.Result) string {
	if o.depth++; o.depth > maxNesting {
		return value.String()
	}
	switch {
	case strings.TrimSpace(value.String()) == o.recorded:
		return o.recorded
	case value.Type == gjson.String:
		return o.openText(strings.TrimSpace(value.Str))
	case value.IsArray():
		if !o.structure.IsArray() || slices.ContainsFunc(value.Array(), isMessageOrEvent) {
			return o.openList(value)
		}
	case value.IsObject():
		return o.openObject(value)
	}
	return value.String()
}

func (o opener) openText(text string) string {
	if events, isStream := eventsOf(text); isStream {
		return o.join(events).text
	}
	if isStructure(text) {
		return o.open(gjson.Parse(text))
	}
	return text
}

func isStructure(text string) bool {
	return text != "" && (text[0] == '{' || text[0] == '[') && gjson.Valid(text)
}

// structureIn finds the object or list that a text is, or holds in a code fence.
func structureIn(text string) (structure gjson.Result, rest string) {
	if isStructure(text) {
		return gjson.Parse(text), ""
	}
	if at := codeFence.FindStringSubmatchIndex(text); at != nil && gjson.Valid(text[at[2]:at[3]]) {
		return gjson.Parse(text[at[2]:at[3]]), text[:at[0]] + text[at[1]:]
	}
	return gjson.Result{}, text
}

// structureThatIs leaves out one that is only an example within a longer answer.
func structureThatIs(answer string) gjson.Result {
	const longestRemark = 100
	if structure, rest := structureIn(answer); len(rest) <= longestRemark {
		return structure
	}
	return gjson.Result{}
}

func (o opener) openObject(object gjson.Result) string {
	members := object.Map()
	held, isEnvelope := o.heldBy(members)
	switch {
	case o.isTheStructure(members) && !o.resembles(held):
		return object.Raw
	case isError(members) || isAside(object):
		return ""
	case o.resembles(held):
		return held
	}
	isBlank := true
	for key, member := range object.ForEach {
		// Beside a known holder, a list is a history or a trace.
		if slices.Contains(holders, key.Str) || (isEnvelope && member.IsArray()) {
			continue
		}
		other := o.open(member)
		isWrapper := len(members) == 1 && member.IsObject() && other != member.Raw
		if isWrapper || (o.resembles(other) && !echoes[key.Str] && (!isEnvelope || o.shared(held) == 0)) {
			return other
		}
		isBlank = isBlank && other == ""
	}
	if isEnvelope || isBlank {
		return held
	}
	return o.withoutEchoes(object)
}

// withoutEchoes keeps a state's documents from speaking for an answer that lacks what they say.
func (o opener) withoutEchoes(object gjson.Result) string {
	var kept []string
	var isChanged bool
	for key, member := range object.ForEach {
		if echoes[key.Str] && member.IsArray() && !o.structure.Exists() {
			isChanged = true
		} else {
			kept = append(kept, key.Raw+":"+member.Raw)
		}
	}
	if !isChanged {
		return object.Raw
	}
	return "{" + strings.Join(kept, ",") + "}"
}

func (o opener) heldBy(members map[string]gjson.Result) (held string, isEnvelope bool) {
	for _, key := range holders {
		member, has := members[key]
		switch {
		case !has || held != "" || member.Get("format.type").Exists(): // the Responses API's settings
			continue
		case key == "choices" || key == "candidates":
			member = member.Get("0")
		}
		held, isEnvelope = o.open(member), true
	}
	return held, isEnvelope
}

// echoes are members that hold what an answer was made from.
var echoes = setOf("input question query prompt instructions system context reasoning reasoning_content documents docs chunks passages")

func (o opener) isTheStructure(members map[string]gjson.Result) bool {
	var has int
	for key := range o.members {
		if members[key].Exists() {
			has++
		}
	}
	return has > 0 && 2*has >= len(o.members)
}

func (o opener) resembles(text string) bool {
	if len(o.members) > 0 {
		structure, _ := structureIn(text)
		return o.isTheStructure(structure.Map())
	}
	shared := o.shared(text)
	return shared > 0 && 3*shared >= len(o.words)
}

func (o opener) shared(text string) int { return countIn(o.words, prose.ContentWords(text)) }

func isError(members map[string]gjson.Result) bool {
	reported := members["error"]
	return reported.Type == gjson.True || reported.Str != "" || len(reported.Map()) > 0 ||
		members["type"].Str == "error" || members["status"].Str == "error"
}

// hasSubstance tells an answer from punctuation and white space. An emoji is one.
func hasSubstance(text string) bool {
	return strings.Trim(prose.Fold(text), " \t\r\n.,;:-_*`\"'[]{}") != "" && !blanks[text]
}

// blanks are what code makes of a value that is not there.
var blanks = map[string]bool{"null": true, "undefined": true, "[object Object]": true}
