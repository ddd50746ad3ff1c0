package tape

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// fields is a JSON object to write.
type fields = map[string]any

// object is a JSON object whose members are found but not decoded. They are valid, and are copied as they are.
type object map[string]gjson.Result

func objectOf(value gjson.Result) object { return value.Map() }

func (o object) encode() jsontext.Value {
	size := len("{}")
	for name, value := range o {
		size += len(name) + len(value.Raw) + len(`"":,`)
	}
	text := append(make([]byte, 0, size), '{')
	for i, name := range slices.Sorted(maps.Keys(o)) {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(gjson.AppendJSONString(text, name), ':'), rawOf(o[name])...)
	}
	return append(text, '}')
}

func (o object) value() gjson.Result { return gjson.ParseBytes(o.encode()) }

// with and without give a changed copy.
func (o object) with(changes fields) object {
	changed := maps.Clone(o)
	for name, value := range changes {
		changed[name] = parsed(value)
	}
	return changed
}

func (o object) without(names ...string) object {
	changed := maps.Clone(o)
	for _, name := range names {
		delete(changed, name)
	}
	return changed
}

// either reads a member that has two spellings.
func (o object) either(name, other string) gjson.Result {
	if value, ok := o[name]; ok {
		return value
	}
	return o[other]
}

func rawOf(value gjson.Result) string {
	if value.Raw == "" {
		return "null"
	}
	return value.Raw
}

func parsed(value any) gjson.Result {
	switch value := value.(type) {
	case gjson.Result:
		return value
	case object:
		return value.value()
	}
	return gjson.ParseBytes(encode(value))
}

func listOf(items []gjson.Result) gjson.Result {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Raw
	}
	return gjson.Parse("[" + strings.Join(texts, ",") + "]")
}

// setAt cannot fail: every path is a constant of this package.
func setAt(whole gjson.Result, path string, value any) gjson.Result {
	text, _ := sjson.SetRaw(whole.Raw, path, parsed(value).Raw)
	return gjson.Parse(text)
}

var rawValues = json.WithMarshalers(json.JoinMarshalers(
	json.MarshalFunc(func(value gjson.Result) ([]byte, error) { return []byte(rawOf(value)), nil }),
	json.MarshalFunc(func(o object) ([]byte, error) { return o.encode(), nil }),
))

// encode cannot fail: raw values come from JSON that has been validated.
func encode(value any) []byte {
	data, _ := json.Marshal(value, json.Deterministic(true), jsonvalue.Lenient, rawValues)
	return data
}

// readAll takes a body's declared length, which is negative if it has none.
func readAll(body io.Reader, length int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(length, 0), maxBodyBytes)+bytes.MinRead))
	_, err := buffer.ReadFrom(body)
	return buffer.Bytes(), err
}
