package recipe

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// schemaWriter gives tool schemas their one spelling: that of
// jsonvalue.Canonical, with descriptions masked and "required" sorted, since
// some SDKs build it from a set. Decoding into maps would cost several times
// all the rest of a span's way through the collector.
type schemaWriter struct {
	masks Masks
	text  string // valid JSON
	at    int
	// open holds the children of the containers being read, and closed those of
	// the finished ones.
	open, closed []node
}

// node is a JSON value. A container's text is its opening bracket.
type node struct {
	name     string // decoded; in an object
	text     string
	from, to int // its children in closed
}

func (w *schemaWriter) appendSchema(out []byte, schema string) []byte {
	if schema == "" {
		return append(out, "null"...)
	}
	w.text, w.at, w.closed = schema, 0, w.closed[:0]
	root := w.read()
	if root.text == "{" { // each SDK names another draft
		kept := slices.DeleteFunc(w.closed[root.from:root.to], func(n node) bool { return n.name == "$schema" })
		root.to = root.from + len(kept)
	}
	return w.appendNode(out, root)
}

// peek skips to the next token. Valid JSON needs no look at its separators.
func (w *schemaWriter) peek() byte {
	for ; w.at < len(w.text); w.at++ {
		if c := w.text[w.at]; c > ' ' && c != ',' && c != ':' {
			return c
		}
	}
	return '}'
}

func (w *schemaWriter) read() node {
	first := w.peek()
	start := w.at
	if first != '{' && first != '[' {
		w.at = tokenEnd(w.text, start)
		return node{text: w.text[start:w.at]}
	}
	w.at++
	mark := len(w.open)
	for c := w.peek(); c != '}' && c != ']'; c = w.peek() {
		var name string
		if first == '{' {
			name = unquote(w.read().text)
		}
		child := w.read()
		child.name = name
		w.open = append(w.open, child)
	}
	w.at = min(w.at+1, len(w.text))
	from := len(w.closed)
	w.closed, w.open = append(w.closed, w.open[mark:]...), w.open[:mark]
	return node{text: w.text[start : start+1], from: from, to: len(w.closed)}
}

func tokenEnd(text string, start int) int {
	rest := text[start:]
	if !strings.HasPrefix(rest, `"`) {
		if n := strings.IndexAny(rest, ",]} \t\r\n"); n >= 0 {
			return start + n
		}
		return len(text)
	}
	for i := 1; ; i++ {
		n := strings.IndexByte(rest[i:], '"')
		if n < 0 {
			return len(text)
		}
		i += n
		if backslashes := i - len(strings.TrimRight(rest[:i], `\`)); backslashes%2 == 0 {
			return start + i + 1
		}
	}
}

// isPlain reports whether a string token's content is its own decoding.
func isPlain(token string) bool {
	return strings.IndexByte(token, '\\') < 0 && utf8.ValidString(token)
}

// unquote gives "" for any token but a string.
func unquote(token string) string {
	switch {
	case len(token) < 2 || token[0] != '"':
		return ""
	case isPlain(token):
		return token[1 : len(token)-1]
	}
	return jsonvalue.Text(jsontext.Value(token))
}

func appendString(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // the error only reports a replaced byte
	return out
}

func (w *schemaWriter) appendNode(out []byte, n node) []byte {
	children := w.closed[n.from:n.to]
	switch {
	case n.text == "{":
		slices.SortStableFunc(children, func(a, b node) int { return strings.Compare(a.name, b.name) })
		out = append(out, '{')
		for i, child := range children {
			if i+1 == len(children) || children[i+1].name != child.name { // of a repeated key, the last counts
				out = append(w.appendNode(append(appendString(out, child.name), ':'), child), ',')
			}
		}
		return closeWith(out, '}')
	case n.text == "[":
		if n.name == "required" {
			slices.SortStableFunc(children, func(a, b node) int { return strings.Compare(unquote(a.text), unquote(b.text)) })
		}
		out = append(out, '[')
		for _, child := range children {
			out = append(w.appendNode(out, child), ',')
		}
		return closeWith(out, ']')
	case strings.HasPrefix(n.text, `"`):
		text := unquote(n.text)
		if n.name == "description" {
			text = w.masks.apply(text)
		}
		if len(text) == len(n.text)-2 && text == n.text[1:len(n.text)-1] {
			return append(out, n.text...)
		}
		return appendString(out, text)
	case n.text == "true" || n.text == "false" || n.text == "null":
		return append(out, n.text...)
	}
	return append(out, jsonvalue.Canonical(json.Number(n.text))...)
}

// closeWith puts a bracket in place of the last comma.
func closeWith(out []byte, bracket byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, bracket)
}
