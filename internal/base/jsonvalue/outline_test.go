package jsonvalue_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/testkit/texttest"
)

var outlineSeeds = []string{
	`{"a": [1, -0.5e+3, 0, true, false, null, {}, []], "b": {"a longer name": "and a text of more than sixteen bytes"}, "a": 10}`,
	` ["\"\\\/\b\f\n\r\t", "\u00e9\ud83d\ude00\ud83d\u0041\ude00", "\ud83d"] `, `"é"`, `-12.0E-7`, `[1,]`, `{"a":1,}`, `01`, `plain words`, ``,
}

// requireAsLibraries compares the outline and quoting with three other readers of JSON.
func requireAsLibraries(t *testing.T, text string) {
	quoted, _ := jsontext.AppendQuote(nil, text)
	require.Equal(t, string(quoted), string(jsonvalue.Quote(text)))

	valid, outline := jsontext.Value(text).IsValid(jsonvalue.Lenient), jsonvalue.NewOutline(text)
	require.Equal(t, valid, jsonvalue.Valid(text), "%q", text)
	require.Equal(t, valid, outline != nil, "%q", text)
	if valid {
		defer outline.Release()
		want, err := jsonvalue.Parse([]byte(text))
		require.NoError(t, err)
		require.Equal(t, want, decode(t, outline.Root()), "%q", text)
		require.Equal(t, strings.TrimSpace(text), outline.Root().Raw())
	}
}

func decode(t *testing.T, node jsonvalue.Node) any {
	switch node.Kind() {
	case '{':
		object := map[string]any{}
		for name, value := range node.Members() {
			object[decode(t, name).(string)] = decode(t, value)
		}
		return object
	case '[':
		array := []any{}
		for item := range node.Items() {
			array = append(array, decode(t, item))
		}
		return array
	case '"':
		require.Equal(t, gjson.Parse(node.Raw()).Str, node.Str())
		return string([]rune(node.Str()))
	case 't', 'f', 'n':
		return map[string]any{"true": true, "false": false}[node.Raw()]
	}
	return json.Number(node.Raw())
}

func TestOutlineAgreesWithLibraries(t *testing.T) {
	for text := range texttest.Variants(30_000, outlineSeeds...) {
		requireAsLibraries(t, text)
	}
	for c := range 256 {
		for before := range 10 {
			requireAsLibraries(t, `"`+strings.Repeat("a", before)+string([]byte{byte(c)})+`nnnnnnnn"`)
		}
	}
}

func TestOutlineStopsAtTheSameDepth(t *testing.T) {
	for depth, want := range map[int]bool{10_000: true, 10_001: false, 1 << 22: false} {
		text := strings.Repeat("[", depth) + strings.Repeat("]", depth)
		assert.Equal(t, want, jsonvalue.Valid(text), depth)
		assert.Equal(t, want, jsontext.Value(text).IsValid(jsonvalue.Lenient), depth)
	}
}

func FuzzOutline(f *testing.F) {
	for _, seed := range outlineSeeds {
		f.Add(seed)
	}
	f.Fuzz(requireAsLibraries)
}
