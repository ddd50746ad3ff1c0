package jsonvalue

import (
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient accepts what real programs emit though strict JSON forbids it: half
// of a surrogate pair where text was cut, and a repeated key.
var Lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Quote writes text as a JSON string. Invalid bytes become U+FFFD.
func Quote(text string) jsontext.Value { return AppendQuote(nil, text) }

// AppendQuote is Quote into a buffer.
func AppendQuote(out []byte, text string) []byte {
	if plainEnd(text, 0) == len(text) && utf8.ValidString(text) {
		return append(append(append(slices.Grow(out, len(text)+len(`""`)), '"'), text...), '"')
	}
	out, _ = jsontext.AppendQuote(out, text) // the error only reports the replacement
	return out
}

// Text returns the content of a JSON string, and any other value as JSON.
func Text(raw jsontext.Value) string {
	if raw.Kind() != '"' {
		return string(raw)
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // as in AppendQuote
	return string(text)
}
