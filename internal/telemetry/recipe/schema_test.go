package recipe

import (
	"cmp"
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// normalise is the recipe, done the plain way.
func normalise(schema any) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			normalise(item)
		}
	case map[string]any:
		if description, ok := schema["description"].(string); ok {
			schema["description"] = Masks{}.apply(description)
		}
		required, _ := schema["required"].([]any)
		slices.SortStableFunc(required, func(a, b any) int {
			first, _ := a.(string)
			second, _ := b.(string)
			return cmp.Compare(first, second)
		})
		for _, value := range schema {
			normalise(value)
		}
	}
}

func FuzzSchemaSpelling(f *testing.F) {
	for _, seed := range []string{
		`{"z": [1.0, 1e3, -0, true, null, {}, []], "$schema": "x", "a": {"$schema": "y", "required": ["b", 1, "\u0061"]}}`,
		`{"description": "Since 2026-01-01 \"é\u00e9\" \\", "properties": {"description": {"description": "at 17:20\n"}}}`,
		`{"a": 1, "\u0061": 2, "": ",", "b\\": "\ud800 <>"}`, ` [ "x" , 12 ] `, `7`, `{"cut": "off`, `{"a"}`, `]`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := string((&schemaWriter{}).appendSchema(nil, text)) // whatever the text, this returns
		if !json.Valid([]byte(text)) {
			return
		}
		schema, _ := jsonvalue.Parse([]byte(text))
		if object, ok := schema.(map[string]any); ok {
			delete(object, "$schema")
		}
		normalise(schema)
		assert.Equal(t, jsonvalue.Canonical(schema), got)
	})
}
