package jsonvalue

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient accepts what real programs emit though strict JSON forbids it: half
// of a surrogate pair where text was cut, and a repeated key.
var Lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Quote writes text as a JSON string. Invalid bytes become U+FFFD.
func Quote(text string) jsontext.Value {
	quoted, _ := jsontext.AppendQuote(nil, text) // the error only reports the replacement
	return quoted
}

// Text returns the content of a JSON string, and any other value as JSON.
func Text(raw jsontext.Value) string {
	if raw.Kind() != '"' {
		return string(raw)
	}
	text, _ := jsontext.AppendUnquote(nil, raw) // as in Quote
	return string(text)
}
