package world

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/unicode/norm"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// names is all the text that could have told the agent an id. It is not read until
// the agent makes a call that the recording lacks.
type names struct {
	unread   []jsontext.Value
	spelling strings.Builder
	unspaced strings.Builder
	// numbers are those that stand alone, and not inside another id.
	numbers map[string]bool
}

func (n *names) add(value jsontext.Value) {
	if len(value) > 0 {
		n.unread = append(n.unread, value)
	}
}

func (n *names) addRecording(recording *benchmark.Recording) {
	n.numbers = map[string]bool{}
	n.unread = slices.AppendSeq(append(n.unread, recording.Messages, recording.Trigger), maps.Values(recording.Context))
	var system string
	for _, step := range recording.AllSteps() {
		n.unread = append(n.unread, step.Args, step.Result, step.Value, step.Command)
		if step.Error != "" {
			n.add(jsonvalue.Quote(step.Error))
		}
		if step.System != "" && step.System != system {
			system = step.System
			n.add(jsonvalue.Quote(system))
		}
	}
}

func (n *names) read(value any) {
	switch value, _ = jsonvalue.Unwrap(value); value := value.(type) {
	case map[string]any:
		for key, member := range value {
			n.note(key)
			n.read(member)
		}
	case []any:
		for _, item := range value {
			n.read(item)
		}
	default:
		if text, ok := idText(value); ok {
			n.note(text)
		}
	}
}

var (
	prefixedNumber = regexp.MustCompile(`^ \pL+ (\d{3,}) $`)
	bareNumber     = regexp.MustCompile(`(?:^|[\s#:(])(\d{3,})`)
)

func (n *names) note(text string) {
	spelt := spell(text)
	n.spelling.WriteString(spelt)
	n.unspaced.WriteString(strings.ReplaceAll(spelt, " ", "") + " ")
	for _, match := range bareNumber.FindAllStringSubmatch(text, -1) {
		n.numbers[match[1]] = true
	}
}

// shows allows for how people type an id: "order 1001" for ORD-1001, and a long one
// in groups.
func (n *names) shows(spelt string) bool {
	const long = 8
	unspaced, prefixed := strings.ReplaceAll(spelt, " ", ""), prefixedNumber.FindStringSubmatch(spelt)
	return strings.Contains(n.spelling.String(), spelt) || (prefixed != nil && n.numbers[prefixed[1]]) ||
		(len(unspaced) >= long && strings.Contains(n.unspaced.String(), unspaced))
}

func (n *names) has(id string) bool {
	for ; len(n.unread) > 0; n.unread = n.unread[1:] {
		value, _ := jsonvalue.Parse(n.unread[0]) // what does not parse names nothing
		n.read(value)
	}
	key, _ := jsonvalue.Unwrap(id) // a composite key has several parts
	all := true
	eachLeaf(key, "", "", func(_, _ string, leaf any) {
		text, _ := idText(leaf)
		all = all && n.shows(spell(text))
	})
	return all
}

// spell puts a space around each run of letters and of digits, so that an id is found
// whole, whatever its case and punctuation, and also in a script without spaces.
func spell(text string) string {
	const separator, digit, letter, ideograph = 0, 1, 2, 3
	var out strings.Builder
	previous := separator
	for _, r := range norm.NFKC.String(text) {
		class := separator
		switch {
		case unicode.IsDigit(r):
			class = digit
		case unicode.IsUpper(r) || unicode.IsLower(r):
			class = letter
		case unicode.IsLetter(r):
			class = ideograph
		}
		if class != separator {
			if class != previous || class == ideograph {
				out.WriteByte(' ')
			}
			out.WriteRune(unicode.ToLower(r))
		}
		previous = class
	}
	return out.String() + " "
}

// unnamed digests the entities that a read asks for and that nothing has named.
func (w *World) unnamed(r request) (digests []string) {
	if r.tool.writes || r.tool.isUnscored() || len(w.alike[r.gist]) > 0 {
		return nil
	}
	for _, entity := range r.entities {
		if !w.names.has(entity.ID) {
			digests = append(digests, w.entityDigest(entity))
		}
	}
	return digests
}
