package benchmark

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// formats has the type that each file is read into.
var formats = map[string]reflect.Type{
	ManifestName:   reflect.TypeFor[Manifest](),
	AuthoredName:   reflect.TypeFor[Authored](),
	ChecksFileName: reflect.TypeFor[ChecksFile](),
}

func load(t *testing.T, file string) *jsonschema.Schema {
	data, err := Schema(file)
	require.NoError(t, err)
	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal(data, &schema))
	return &schema
}

func TestEachSchemaHasTheKeysOfItsFormat(t *testing.T) {
	require.ElementsMatch(t, SchemaFiles(), slices.Collect(maps.Keys(formats)))
	for file, format := range formats {
		root := load(t, file)
		assertKeys(t, root, root, format, file)
	}
}

func assertKeys(t *testing.T, root, schema *jsonschema.Schema, format reflect.Type, path string) {
	require.NotNil(t, schema, path)
	switch {
	case reflect.PointerTo(format).Implements(reflect.TypeFor[json.Unmarshaler]()): // it has a form of its own
	case len(schema.AllOf) > 0:
		assertKeys(t, root, schema.AllOf[0], format, path)
	case schema.Ref != "":
		assertKeys(t, root, root.Definitions[filepath.Base(schema.Ref)], format, path)
	case format.Kind() == reflect.Pointer:
		assertKeys(t, root, schema, format.Elem(), path)
	case format.Kind() == reflect.Slice:
		assertKeys(t, root, schema.Items, format.Elem(), path+"[]")
	case format.Kind() == reflect.Map:
		assertKeys(t, root, schema.AdditionalProperties, format.Elem(), path+".*")
	case format.Kind() == reflect.Struct:
		var keys []string
		for _, field := range reflect.VisibleFields(format) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
				keys = append(keys, key)
				assertKeys(t, root, schema.Properties[key], field.Type, path+"."+key)
			}
		}
		assert.ElementsMatch(t, keys, slices.Collect(maps.Keys(schema.Properties)), path)
	}
}

func TestTheManifestsSchemaAgreesWithItsReader(t *testing.T) {
	schema, err := load(t, ManifestName).Resolve(nil)
	require.NoError(t, err)
	manifests := map[string]bool{}
	const entry = `"entry": {"module": "a.ts", "nodeArgs": []}`
	for members, valid := range map[string]bool{
		entry + `, "endState": {}, "stores": [{"name": "m", "reset": {}}]`:             true,
		entry + `, "tools": {"a": {"kind": "retrieval", "index": {"snapshot": "s"}}}`:  true,
		entry + `, "tools": {"a": {"kind": "read", "index": {"snapshot": "s"}}}`:       false,
		entry + `, "tools": {"a": {"kind": "never_fakable"}}`:                          false,
		entry + `, "tools": {"a": {"entities": [{"type": "order", "idArg": "a..b"}]}}`: false,
		entry + `, "stores": [{"name": "m"}]`:                                          false,
		entry + `, "endState": {"module": "a.ts", "nodeArgs": []}`:                     false,
		entry + `, "tool": {}`:                          false,
		`"entry": {}`:                                   false,
		`"entry": {"command": []}`:                      false,
		`"entry": {"command": ["a"], "module": "a.ts"}`: false,
	} {
		manifests[`{"manifestVersion": 1, `+members+`}`] = valid
	}
	examples, _ := filepath.Glob("../../../dev/examples/*/" + ManifestName)
	require.NotEmpty(t, examples)
	for _, path := range examples {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		manifests[string(text)] = true
	}
	for text, valid := range manifests {
		var value any
		require.NoError(t, json.Unmarshal([]byte(text), &value))
		_, err := ParseManifest([]byte(text))
		assert.Equal(t, valid, err == nil, "reader: %s", text)
		assert.Equal(t, valid, schema.Validate(value) == nil, "schema: %s", text)
	}
}
