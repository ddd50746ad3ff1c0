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
	messages answer reply response text content parts message output kwargs result data body completion delta token`)

var codeFence = regexp.MustCompile("(?s)```(?i:json)?\\s*([\\[{].*?[\\]}])\\s*```")

// opener takes an answer out of what an entry returned. What the recorded answer
// looks like settles which part of an unknown envelope that is.
type opener struct {
	words  map[string]bool
	keys   []string // of an answer that is an object
	isList bool
	depth  int
}

// open gives the answer as text, which is JSON if the answer is structured.
func (o opener) open(value gjson.Result) string {
	if o.depth++; o.depth > maxNesting {
		return value.String()
	}
	switch {
	case value.Type == gjson.String:
		return o.openText(strings.TrimSpace(value.Str))
	case value.IsArray():
		if !o.isList || slices.ContainsFunc(value.Array(), isMessageOrEvent) {
			return o.openList(value)
		}
	case value.IsObject():
		return o.openObject(value)
	}
	return value.String()
}

func (o opener) openText(text string) string {
	if events, isStream := eventsOf(text); isStream {
		return o.join(events)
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

func (o opener) openObject(object gjson.Result) string {
	members := object.Map()
	if o.isTheStructure(members) && !isMessageOrEvent(object) {
		return object.Raw
	}
	if isError(members) || isAside(object) {
		return ""
	}
	var held string
	var isEnvelope bool
	for _, key := range holders {
		if member, has := members[key]; has && held == "" {
			if key == "choices" || key == "candidates" {
				member = member.Get("0")
			}
			held, isEnvelope = o.open(member), true
		}
	}
	if o.resembles(held) {
		return held
	}
	var blank = true
	for key, member := range object.ForEach {
		// Beside a known holder, a list is a history or a trace.
		if slices.Contains(holders, key.Str) || (isEnvelope && member.IsArray()) {
			continue
		}
		other := o.open(member)
		if o.resembles(other) && !echoes[key.Str] && (!isEnvelope || o.shared(held) == 0) {
			return other
		}
		blank = blank && other == ""
	}
	if isEnvelope || blank {
		return held
	}
	return object.Raw
}

// echoes are members that hold what an answer was made from.
var echoes = setOf("input question query prompt instructions system context reasoning reasoning_content")

func (o opener) isTheStructure(members map[string]gjson.Result) bool {
	var has int
	for _, key := range o.keys {
		if members[key].Exists() {
			has++
		}
	}
	return has > 0 && 2*has >= len(o.keys)
}

func (o opener) resembles(text string) bool {
	if len(o.keys) > 0 {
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
