package mcpproxy

import (
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// A reading is a value that a result's texts may stand for.
type reading struct {
	value jsontext.Value
	// texts are those of the blocks that the server sent, if it is so.
	texts []string
	// isProse says that any text could be read so.
	isProse bool
}

// readings lists the likeliest first. Python's server sends a block for each item
// of a list and none for None, and a trace may join blocks with line feeds.
func readings(texts []string) (all []reading) {
	joined := strings.Join(texts, "\n")
	values, pieces := jsonValuesIn(joined)
	if len(values) == 1 && values[0].Kind() != '"' { // servers do not quote a text
		all = append(all, reading{value: values[0], texts: texts})
	}
	if len(texts) == 1 {
		all = append(all, reading{value: encode(joined), texts: texts, isProse: true})
	}
	if joined == "" || joined == "[]" { // as no blocks are shown
		return append(all, reading{value: jsontext.Value("null")}, reading{value: jsontext.Value("[]")})
	}
	if len(values) > 0 {
		all = append(all, reading{value: encode(values), texts: pieces})
	}
	if len(texts) == 1 {
		lines := strings.Split(joined, "\n")
		return append(all, reading{value: encode(lines), texts: lines, isProse: true})
	}
	return append(all, reading{value: encode(texts), texts: texts})
}

// jsonValuesIn gives nothing unless all of the text is JSON values.
func jsonValuesIn(text string) (values []jsontext.Value, pieces []string) {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsonvalue.Lenient)
	for {
		piece, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			return values, pieces
		}
		end := int(decoder.InputOffset())
		if err != nil || (len(strings.TrimSpace(text[end:])) > 0 && !strings.ContainsAny(text[end:end+1], "\r\n")) {
			return nil, nil
		}
		values, pieces = append(values, piece.Clone()), append(pieces, string(piece))
	}
}

// structure derives the structured content that a tool's schema promises, without
// which clients reject the result. It reports whether that had to be mended.
func (r *callResult) structure(output *schema, args jsontext.Value) (isMended bool) {
	texts := textsOf(r.Content)
	all := readings(texts)
	if structured, from, ok := output.fitting(all); ok {
		if r.Structured = structured; len(r.Content) == 1 && len(texts) == 1 && len(from.texts) != 1 {
			r.Content = nil
			for _, text := range from.texts {
				r.Content = append(r.Content, textBlock(text))
			}
		}
		return false
	}
	// A summary may have the JSON beside it.
	for _, text := range texts {
		if value := opened(jsonvalue.Quote(text)); output.describes(decode(value)) {
			return r.fit(output, value)
		}
	}
	r.Structured = jsonvalue.Encode(output.mend(output.nearest(all, args)))
	return true
}

// fit sets the structured content, and reports whether it had to be mended.
func (r *callResult) fit(output *schema, structured jsontext.Value) (isMended bool) {
	value := decode(structured)
	if r.Structured, isMended = structured, !output.fits(value); isMended {
		r.Structured = jsonvalue.Encode(output.mend(value))
	}
	return isMended
}

// pythonsBox is the member in which Python's servers put a value that is no object.
const pythonsBox = "result"

// fitting finds the first reading that the schema accepts, by itself or as the only member of an object.
func (s *schema) fitting(all []reading) (jsontext.Value, reading, bool) {
	box := s.soleProperty()
	for _, r := range all {
		value := decode(r.value)
		if (s.describes(value) || !s.isObject()) && s.fits(value) {
			return r.value, r, true
		}
		mayBeBoxed := box == pythonsBox || (box != "" && !r.isProse && !s.describes(decode(all[0].value)))
		if mayBeBoxed && s.fits(object{box: value}) {
			return encode(object{box: r.value}), r, true
		}
	}
	return all[0].value, all[0], all[0].value.Kind() == '{' && s.fits(decode(all[0].value))
}

// nearest places what it can of a result that fits nowhere. The call's arguments name the same things.
func (s *schema) nearest(all []reading, args jsontext.Value) any {
	at := max(0, slices.IndexFunc(all, func(r reading) bool { return !r.isProse }))
	data := decode(all[at].value)
	if !s.isObject() {
		return data
	}
	members := object{}
	asked, _ := decode(args).(object)
	var lists []string
	for _, name := range slices.Sorted(maps.Keys(s.properties())) {
		if value, ok := asked[name]; ok && slices.Contains(s.required(), name) {
			members[name] = value
		}
		if slices.Contains(s.property(name).types(), "array") {
			lists = append(lists, name)
		}
	}
	own, _ := data.(object)
	if _, isList := data.([]any); isList && len(lists) == 1 {
		members[lists[0]] = data
	} else if len(s.properties()) == 1 && len(members) == 0 {
		members[s.soleProperty()] = data
	} else {
		maps.Copy(members, own)
	}
	return members
}

// describes reports whether a value is an object of the schema's kind, whether or not it fits.
func (s *schema) describes(value any) bool {
	members, isObject := value.(object)
	for name := range s.properties() {
		if _, ok := members[name]; ok {
			return true
		}
	}
	return isObject && (len(s.properties()) == 0 || (len(members) == 0 && len(s.required()) == 0))
}

// soleProperty names the member in which a server would put a value that is no object.
func (s *schema) soleProperty() string {
	names := slices.Collect(maps.Keys(s.properties()))
	if len(names) != 1 {
		names = s.required()
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}
