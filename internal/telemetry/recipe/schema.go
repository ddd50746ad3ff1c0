package recipe

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// schemaWriter gives tool schemas their one spelling: that of
// jsonvalue.Canonical, with descriptions masked and "required" sorted, since
// some SDKs build it from a set. Decoding into maps would cost several times
// all the rest of a span's way through the collector.
type schemaWriter struct {
	masks Masks
	// isUTF8 is set when the schema has no byte that must be replaced.
	isUTF8 bool
	// open holds the children of the containers that are being written.
	open []child
}

// child is a member or an element, with the text that it is sorted by.
type child struct {
	key         string
	name, value jsonvalue.Node
}

// appendSchema writes null for a text that is not JSON.
func (w *schemaWriter) appendSchema(out []byte, schema string) []byte {
	outline := jsonvalue.NewOutline(schema)
	if outline == nil {
		return append(out, "null"...)
	}
	defer outline.Release()
	w.isUTF8 = utf8.ValidString(schema)
	if root := outline.Root(); root.Kind() == '{' {
		return w.appendObject(out, root, "$schema") // each SDK names another draft
	}
	return w.appendValue(out, "", outline.Root())
}

// appendValue is given the name of the member that holds the value, if any.
func (w *schemaWriter) appendValue(out []byte, name string, value jsonvalue.Node) []byte {
	switch value.Kind() {
	case '{':
		return w.appendObject(out, value)
	case '[':
		return w.appendArray(out, name, value)
	case '"':
		text := w.text(value)
		if name == "description" {
			text = w.masks.apply(text)
		}
		return appendText(out, text, value)
	case 't', 'f', 'n':
		return append(out, value.Raw()...)
	}
	return append(out, jsonvalue.Canonical(json.Number(value.Raw()))...)
}

func (w *schemaWriter) appendObject(out []byte, object jsonvalue.Node, without ...string) []byte {
	mark := len(w.open)
	for name, value := range object.Members() {
		if key := w.text(name); !slices.Contains(without, key) {
			w.open = append(w.open, child{key, name, value})
		}
	}
	members := w.open[mark:]
	slices.SortStableFunc(members, byKey)
	out = append(out, '{')
	for i, m := range members {
		if i+1 == len(members) || members[i+1].key != m.key { // of a repeated name, the last counts
			out = append(appendText(out, m.key, m.name), ':')
			out = append(w.appendValue(out, m.key, m.value), ',')
		}
	}
	w.open = w.open[:mark]
	return closeWith(out, '}')
}

func (w *schemaWriter) appendArray(out []byte, name string, array jsonvalue.Node) []byte {
	mark := len(w.open)
	for item := range array.Items() {
		w.open = append(w.open, child{key: w.text(item), value: item})
	}
	items := w.open[mark:]
	if name == "required" {
		slices.SortStableFunc(items, byKey)
	}
	out = append(out, '[')
	for _, item := range items {
		out = append(w.appendValue(out, "", item.value), ',')
	}
	w.open = w.open[:mark]
	return closeWith(out, ']')
}

func byKey(a, b child) int { return strings.Compare(a.key, b.key) }

// text returns a string's content as valid UTF-8, and "" for any other node.
func (w *schemaWriter) text(node jsonvalue.Node) string {
	if w.isUTF8 {
		return node.Str()
	}
	return string([]rune(node.Str()))
}

// appendText copies the node that text came from, if that spells it as it is.
func appendText(out []byte, text string, from jsonvalue.Node) []byte {
	if raw := from.Raw(); raw[1:len(raw)-1] == text {
		return append(out, raw...)
	}
	return jsonvalue.AppendQuote(out, text)
}

// closeWith puts a bracket in place of the last comma.
func closeWith(out []byte, bracket byte) []byte {
	if out[len(out)-1] == ',' {
		out = out[:len(out)-1]
	}
	return append(out, bracket)
}
