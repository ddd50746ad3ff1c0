package benchmark

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

func load(t *testing.T, file string) *jsonschema.Schema {
	data, err := Schema(file)
	require.NoError(t, err)
	var schema jsonschema.Schema
	require.NoError(t, json.Unmarshal(data, &schema))
	return &schema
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
		entry + `, "tools": {"b": {"renamedFrom": "a", "renamedArgs": {"x.y": "z"}}}`:  true,
		entry + `, "tools": {"b": {"renamedArgs": {"x.y": "x.z"}}}`:                    false,
		entry + `, "mcpServers": [{"urlVariable": "SHOP_URL", "prefix": "shop_"}]`:     true,
		entry + `, "mcpServers": [{"urlVariable": "https://example.com/mcp"}]`:         false,
		entry + `, "mcpServers": [{}]`:                                                 false,
		entry + `, "stores": [{"name": "m"}]`:                                          false,
		entry + `, "endState": {"module": "a.ts", "nodeArgs": []}`:                     false,
		entry + `, "tool": {}`:                          false,
		`"entry": {}`:                                   false,
		`"entry": {"command": []}`:                      false,
		`"entry": {"command": ["a"], "module": "a.ts"}`: false,
	} {
		manifests[`{"manifestVersion": 1, `+members+`}`] = valid
	}
	examples, _ := filepath.Glob(repotest.Path("dev/examples/*/" + ManifestName))
	require.NotEmpty(t, examples)
	for _, path := range examples {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		manifests[string(text)] = true
	}
	for text, valid := range manifests {
		assertBothSay(t, valid, schema, ParseManifest, text)
	}
}

func TestTheCasesSchemaAgreesWithItsReader(t *testing.T) {
	schema, err := load(t, AuthoredName).Resolve(nil)
	require.NoError(t, err)
	turn := func(members string) string { return `"cases": [{"name": "n", ` + members + `}]` }
	const asks = `"messages": [{"role": "user", "content": "Hi"}]`
	for members, valid := range map[string]bool{
		turn(asks + `, "role": "tracking", "weight": 2, "trigger": [1], "context": {"a": null}`): true,
		turn(`"messages": [{"role": "user", "content": [{"type": "image", "image": "a.png"}]}]`): true,
		turn(asks + `, "calls": [{"tool": "t", "args": {}, "result": null}]`):                    true,
		`"fixtures": [{"tool": "t", "error": "down", "cases": ["rec_0123456789abcdef"]}]`:        true,
		turn(`"messages": []`):   false,
		turn(`"messages": null`): false,
		turn(`"messages": [{"role": "user", "content": [{"type": "sound"}]}]`): false,
		turn(asks + `, "weight": 0`):                                                                 false,
		turn(asks + `, "calls": [{"tool": "t", "args": [], "result": 1}]`):                           false,
		`"fixtures": [{"tool": "t", "result": 1, "error": "down"}]`:                                  false,
		`"fixtures": [{"tool": "t", "todo": "Fill in"}, {"tool": "t", "todo": "Done", "result": 1}]`: true,
		`"fixtures": [{"tool": "t"}]`:                                                                false,
		`"fixtures": [{"tool": "t", "result": 1, "cases": []}]`:                                      false,
	} {
		assertBothSay(t, valid, schema, ParseAuthored, `{"casesVersion": 1, `+members+`}`)
	}
}

func assertBothSay[T any](t *testing.T, valid bool, schema *jsonschema.Resolved, parse func([]byte) (T, error), text string) {
	t.Helper()
	var value any
	require.NoError(t, json.Unmarshal([]byte(text), &value))
	_, err := parse([]byte(text))
	assert.Equal(t, valid, err == nil, "reader: %s", text)
	assert.Equal(t, valid, schema.Validate(value) == nil, "schema: %s", text)
}
