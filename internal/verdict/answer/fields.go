package answer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/world"
)

// maxFields are compared one by one, and the rest as one.
const maxFields = 100

// These hold the last word of a key.
var (
	replyKeys = setOf("answer reply response text content message body")
	proseKeys = setOf(`analysis comment comments description details explanation feedback headline justification note notes
		question questions rationale reason reasoning reasons step steps subject suggestion suggestions summary thought thoughts title`)
	decisionKeys = setOf("action category class classification decision department intent label outcome priority result route sentiment severity status type urgency verdict")
	guessKeys    = setOf("confidence probability likelihood certainty score latency duration ms tokens")
	plainKeys    = setOf("amount approved count currency data eligible escalate items name ok paid price quantity success tags total valid value")
	madeKeys     = setOf("id uuid guid at time timestamp date nonce")

	madeValue = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*|[0-9a-fA-F]{8}-[0-9a-fA-F-]{27}|1\d{9}(?:\d{3}|\.\d+)?)$`)
	label     = regexp.MustCompile(`^(?:[\p{Lu}\p{Ll}]{3,}|(?i:yes|no)\.?)$`)
	formLine  = regexp.MustCompile(`(?m)^[ *-]*(\pL[\pL _]{0,29})\**:\** +(.+)$`)
	plainKey  = regexp.MustCompile(`^[a-z][A-Za-z_]{0,39}$`)
)

// shape is how the recorded answer is built. It alone decides what is set aside,
// so that both answers are compared on the same fields.
type shape struct {
	structure gjson.Result
	// text is the answer, or the prose within it.
	text string
	// aside has each path, and says whether right answers differ there.
	aside map[string]bool
	// isLabel marks a bare word, such as a classifier gives.
	isLabel bool
	// isForm marks an answer whose every line is a name and a value.
	isForm bool
}

// leaf is a scalar of a structure. Its path has no indexes.
type leaf struct {
	path, key string
	value     gjson.Result
}

func leavesOf(value gjson.Result, path, key string, depth int) (leaves []leaf) {
	if value.Type != gjson.JSON || depth > maxNesting {
		return []leaf{{path, key, value}}
	}
	for name, member := range value.ForEach {
		if value.IsArray() {
			leaves = append(leaves, leavesOf(member, path, key, depth+1)...)
		} else {
			leaves = append(leaves, leavesOf(member, join(path, name.Str), lastWord(name.Str), depth+1)...)
		}
	}
	return leaves
}

const separator = "\x00"

func join(path, key string) string { return strings.TrimPrefix(path+separator+key, separator) }

func lastWord(key string) string {
	words := append([]string{""}, world.Words(key)...)
	return words[len(words)-1]
}

func (l leaf) isProse() bool {
	words := len(strings.Fields(l.value.Str))
	if words == 1 && utf8.RuneCountInString(l.value.Str) < len(l.value.Str)/2 {
		words = utf8.RuneCountInString(l.value.Str) / 3 // a script without spaces
	}
	return words >= 6 || l.key == "keywords" || ((replyKeys[l.key] || proseKeys[l.key]) && (words > 1 || strings.HasSuffix(l.value.Str, ".")))
}

// varies reports whether a value is a guess, or an id or a time that was made up on the spot.
func (t *turn) varies(l leaf) bool {
	text := l.value.String()
	if benchmark.IsLossy([]byte(text)) {
		return true
	}
	if t.Recording.Authored {
		return false
	}
	if t.isComposed(l) {
		return true
	}
	isMade := madeValue.MatchString(text) || (madeKeys[l.key] && l.value.Type == gjson.String)
	return (guessKeys[l.key] && l.value.Type == gjson.Number && (l.key != "score" || strings.Contains(l.value.Raw, "."))) ||
		(isMade && slices.ContainsFunc(prose.Figures(text), func(f prose.Figure) bool { return !t.conversation.has(f) && !t.results.has(f) }))
}

// isComposed reports whether a value is a phrase of the model's own, and no decision.
func (t *turn) isComposed(l leaf) bool {
	const fewestWords = 3
	if len(strings.Fields(l.value.Str)) < fewestWords || len(prose.Figures(l.value.Str)) > 0 || (decisionKeys[l.key] && l.key != "intent") {
		return false
	}
	return !slices.ContainsFunc([]*source{t.conversation, t.results, t.prompt.source}, func(s *source) bool { return s.quotes(l.value.Str) })
}

func (t *turn) shapeOf(recorded string) shape {
	s := shape{aside: map[string]bool{}, isLabel: label.MatchString(recorded) && !courtesy[prose.Stem(prose.Fold(recorded))]}
	if s.structure = structureThatIs(recorded); s.structure.Exists() {
		for _, l := range leavesOf(s.structure, "", "", 0) {
			s.aside[l.path] = s.aside[l.path] || l.isProse() || t.varies(l)
		}
	}
	lines := len(formLine.FindAllString(recorded, maxFields))
	s.isForm = lines > 1 && lines == len(strings.FieldsFunc(recorded, func(r rune) bool { return r == '\n' }))
	_, _, s.text = t.partsOf(recorded, s)
	return s
}

// partsOf splits an answer into its fields, the reply that it makes, and all of its prose.
func (t *turn) partsOf(answer string, s shape) (fields []benchmark.Expectation, reply, text string) {
	structure, rest := structureIn(answer)
	if !structure.Exists() || (!s.structure.Exists() && rest != "") {
		if s.structure.Exists() && s.isToldBy(answer) {
			fields = t.fieldsOf(s.structure, s)
		} else if words := prose.Words(answer); s.isLabel && len(words) == 1 {
			fields = []benchmark.Expectation{t.field("label", "", words[0])}
			fields[0].Optional = true // a sentence in its place is judged by its subject
		} else if s.isForm {
			fields = t.fieldsOfForm(answer)
		}
		return fields, answer, answer
	}
	replies, texts := []string{}, []string{rest}
	for _, l := range leavesOf(structure, "", "", 0) {
		// Where text is expected, a structure is read as one.
		if l.isProse() || !s.structure.Exists() {
			texts = append(texts, l.value.String())
		}
		if !s.structure.Exists() || (replyKeys[l.key] && (l.isProse() || s.aside[l.path])) {
			replies = append(replies, l.value.String())
		}
	}
	if fields = t.fieldsOf(structure, s); len(fields) == 0 {
		replies = append(replies, texts...)
	}
	return fields, strings.Join(replies, "\n"), strings.Join(texts, "\n")
}

// fieldsOfForm takes the values of one word. Another answer may be laid out otherwise.
func (t *turn) fieldsOfForm(answer string) (fields []benchmark.Expectation) {
	for _, line := range formLine.FindAllStringSubmatch(answer, maxFields) {
		if key, value := prose.Fold(line[1]), prose.Words(line[2]); len(value) == 1 && decisionKeys[lastWord(key)] {
			field := t.field(t.nameOf(key), key, value[0])
			field.Optional = true
			fields = append(fields, field)
		}
	}
	return fields
}

// isToldBy reports whether a text may be what an entry made of the recorded
// structure: its reply, one of its values, or a sentence with all of its words.
func (s shape) isToldBy(text string) bool {
	words := asSet(prose.ContentWords(text))
	var values, told int
	for _, l := range leavesOf(s.structure, "", "", 0) {
		if (replyKeys[l.key] && l.isProse()) || prose.Fold(l.value.String()) == prose.Fold(text) {
			return true
		}
		for _, word := range prose.ContentWords(l.value.Str) {
			if !s.aside[l.path] {
				if values++; words[word] {
					told++
				}
			}
		}
	}
	return values > 0 && told == values
}

func (t *turn) fieldsOf(structure gjson.Result, s shape) (fields []benchmark.Expectation) {
	values := map[string]string{}
	t.flatten(structure, leaf{}, s, values, 0)
	var rest []string
	for i, path := range slices.Sorted(maps.Keys(values)) {
		if value := values[path]; i < maxFields {
			fields = append(fields, t.field(t.nameOf(path), path, value))
		} else {
			rest = append(rest, path, value)
		}
	}
	if rest != nil {
		fields = append(fields, t.field("...", "...", strings.Join(rest, separator)))
	}
	return fields
}

// field makes one that is null or empty optional, since a schema may leave it out.
func (t *turn) field(name, path, value string) benchmark.Expectation {
	return benchmark.Expectation{Name: name, Digest: t.digest(path) + ":" + t.digest(path+separator+value), Optional: value == ""}
}

// flatten gives each field its value in one spelling. A list is one field, in any order.
func (t *turn) flatten(value gjson.Result, at leaf, s shape, into map[string]string, depth int) {
	at.value = value
	aside, known := s.aside[at.path]
	switch {
	case aside:
	case value.IsObject() && depth <= maxNesting:
		for name, member := range value.ForEach {
			t.flatten(member, leaf{path: join(at.path, name.Str), key: lastWord(name.Str)}, s, into, depth+1)
		}
	case value.IsArray() && depth <= maxNesting:
		var items []string
		for _, item := range value.ForEach {
			members := map[string]string{}
			t.flatten(item, at, s, members, depth+1)
			// As at the top, a member that the recording lacks is free.
			recorded := maps.Clone(members)
			maps.DeleteFunc(recorded, func(path, _ string) bool { _, known := s.aside[path]; return !known })
			if len(recorded) > 0 {
				members = recorded
			}
			if len(members) > 0 {
				items = append(items, t.digest(fmt.Sprint(members)))
			}
		}
		if slices.Sort(items); len(items) > 0 || len(value.Array()) == 0 {
			into[at.path] = strings.Join(items, " ")
		}
	case !known && (at.isProse() || t.varies(at)):
	default:
		into[at.path] = spelling(value)
	}
}

func spelling(value gjson.Result) string {
	text := strings.TrimSpace(value.String())
	if number, err := jsonvalue.Parse([]byte(text)); err == nil {
		return jsonvalue.Canonical(number)
	}
	return prose.Fold(text)
}

// nameOf shows the keys of a path that are plainly a schema's. Others may be case text.
func (t *turn) nameOf(path string) string {
	if path == "" {
		return "[]"
	}
	keys := strings.Split(path, separator)
	for i, key := range keys {
		if !plainKey.MatchString(key) || !t.isOfSchema(key) {
			keys[i] = t.digest(key)
		}
	}
	return strings.Join(keys, ".")
}

// isOfSchema knows a key that is common, or that the agent's own prompt or code has.
func (t *turn) isOfSchema(key string) bool {
	for _, common := range []map[string]bool{replyKeys, proseKeys, guessKeys, madeKeys, decisionKeys, plainKeys} {
		if common[key] {
			return true
		}
	}
	return t.Harness().words[key] || slices.Contains(strings.FieldsFunc(t.prompt.text, endsKey), key)
}

func endsKey(r rune) bool { return r != '_' && !unicode.IsLetter(r) }
