package benchmark

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/jsonschema-go/jsonschema"
)

const dotPath = `^[^.]+(\.[^.]+)*$`

// A schema's keys, types and descriptions come from the format's Go types. The
// functions here add the rules that a type cannot state.
var schemas = map[string]func(typeSchemas) *jsonschema.Schema{
	ManifestName:   manifestSchema,
	AuthoredName:   authoredSchema,
	ChecksFileName: checksFileSchema,
}

// SchemaFiles lists the files that have a schema.
func SchemaFiles() []string { return slices.Sorted(maps.Keys(schemas)) }

// Schema returns the JSON Schema of a file that people edit.
func Schema(file string) ([]byte, error) {
	name := strings.TrimSuffix(filepath.Base(file), ".json") + ".json"
	build, known := schemas[name]
	if !known {
		return nil, fmt.Errorf("%q has no schema; these do: %s", file, strings.Join(SchemaFiles(), ", "))
	}
	schema := build(typeSchemas{reflect.TypeFor[jsontext.Value](): {}})
	schema.Schema, schema.Title = "http://json-schema.org/draft-07/schema#", name // the draft that editors know best
	encoded, err := json.MarshalIndent(schema, "", "  ")
	return append(encoded, '\n'), err
}

type typeSchemas map[reflect.Type]*jsonschema.Schema

// infer gives the schema of T, with its properties. Whatever rules the caller adds
// to it also hold in the types that are inferred later.
func infer[T any](known typeSchemas) (schema *jsonschema.Schema, properties map[string]*jsonschema.Schema) {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: known})
	if err != nil {
		panic(err) // T is not a JSON type, which no test would pass
	}
	// A null would satisfy "required", and say nothing.
	for _, property := range schema.Properties {
		if len(property.Types) == 2 && property.Types[0] == "null" {
			property.Type, property.Types = property.Types[1], nil
		}
	}
	known[reflect.TypeFor[T]()] = schema
	return schema, schema.Properties
}

func having(keys ...string) *jsonschema.Schema { return &jsonschema.Schema{Required: keys} }

func havingEach(keys ...string) (each []*jsonschema.Schema) {
	for _, key := range keys {
		each = append(each, having(key))
	}
	return each
}

func notEmpty(each ...*jsonschema.Schema) {
	for _, schema := range each {
		if schema.Type == "array" {
			schema.MinItems = new(1)
		} else {
			schema.MinLength = new(1)
		}
	}
}

func notBlank(each ...*jsonschema.Schema) {
	for _, schema := range each {
		schema.Pattern = `\S`
	}
}

// inferFunction gives the further rule for any function but the entry.
func inferFunction(known typeSchemas) (notTheEntry []*jsonschema.Schema) {
	service, key := infer[HTTPEntry](known)
	notEmpty(key["start"])
	key["url"].Pattern, key["answer"].Pattern = `^https?://`, dotPath
	key["format"].Enum = []any{FormatOpenAI, FormatAISDK, FormatTemplate}
	key["listen"].Default = fmt.Appendf(nil, "%q", defaultListen)
	service.Not = having("start", "listen")
	service.If, service.Then = &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"format": {Const: new(any(FormatTemplate))}}}, having("body")
	service.Else = &jsonschema.Schema{Not: having("answer"), Properties: map[string]*jsonschema.Schema{"body": {Type: "object"}}}

	function, key := infer[Function](known)
	function.Not = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{
		having("command", "module"), having("http", "command"), having("http", "module"), having("http", "export"),
	}}
	function.DependencyStrings = map[string][]string{"nodeArgs": {"module"}}
	notEmpty(key["command"], key["module"])
	return []*jsonschema.Schema{{Not: &jsonschema.Schema{AnyOf: havingEach("nodeArgs", "http")}}}
}

func manifestSchema(known typeSchemas) *jsonschema.Schema {
	notTheEntry := inferFunction(known)

	_, key := infer[Store](known)
	notEmpty(key["name"])
	key["reset"].AllOf = notTheEntry

	_, key = infer[MCPServer](known)
	key["urlVariable"].Pattern = variableName.String()

	_, key = infer[EntityArg](known)
	notEmpty(key["type"])
	key["idArg"].Pattern = dotPath

	tool, key := infer[Tool](known)
	key["kind"].Enum = []any{Read, Write, Retrieval, Live, NeverFakeable, HandOff, Agent}
	key["agency"].Enum = []any{"act", "confirm"}
	key["approximate"].Enum = []any{ApproximateNearest, ApproximateOff}
	key["ignoreArgs"].Items.Pattern = dotPath
	key["renamedArgs"].PropertyNames, key["renamedArgs"].AdditionalProperties.Pattern = &jsonschema.Schema{Pattern: dotPath}, `^[^.]+$`
	key["index"].Required = nil
	tool.DependencySchemas = map[string]*jsonschema.Schema{
		"index": {Required: []string{"kind"}, Properties: map[string]*jsonschema.Schema{"kind": {Const: new(any(Retrieval))}}},
	}

	manifest, key := infer[Manifest](known)
	manifest.Description = "The facts about an agent's code that a benchcol run needs."
	key["manifestVersion"].Const = new(any(manifestVersion))
	key["seam"].Enum = []any{SeamModel}
	key["entry"].AnyOf = havingEach("command", "module", "http")
	key["endState"].AllOf = notTheEntry
	timeout := key["endStateTimeoutMs"]
	timeout.Minimum, timeout.Maximum = new(0.0), new(float64(maxEndStateTimeout.Milliseconds()))
	timeout.Default = fmt.Append(nil, defaultEndStateTimeout.Milliseconds())
	return manifest
}

func authoredSchema(known typeSchemas) *jsonschema.Schema {
	output, key := infer[ToolOutput](known)
	output.Required, key["type"].Enum = nil, []any{"text", "json", "error-text", "error-json"}

	part, key := infer[Part](known)
	key["type"].Enum = []any{PartText, PartImage, PartFile, PartToolCall, PartToolResult}
	known[reflect.TypeFor[Content]()] = &jsonschema.Schema{Types: []string{"string", "array"}, MinItems: new(1), Items: part}

	_, key = infer[Message](known)
	key["role"].Enum = []any{RoleSystem, RoleUser, RoleAssistant, RoleTool}

	asCall := func(call *jsonschema.Schema, key map[string]*jsonschema.Schema) {
		call.OneOf, key["args"].Type = havingEach("result", "error"), "object"
		notEmpty(key["tool"], key["error"])
	}
	asCall(infer[AuthoredCall](known))
	fixture, key := infer[Fixture](known)
	asCall(fixture, key)
	fixture.OneOf = append(fixture.OneOf, &jsonschema.Schema{Required: []string{"todo"}, Not: &jsonschema.Schema{AnyOf: havingEach("result", "error")}})
	notEmpty(key["cases"], key["todo"])

	_, key = infer[AuthoredCase](known)
	notEmpty(key["name"], key["messages"])
	key["answer"].Types = []string{"string", "object", "array"}
	notBlank(key["answer"])
	key["role"].Enum = []any{Blocking, Tracking}
	key["stratum"].MaxLength, key["stratum"].Default = new(maxStratum), []byte(`"authored"`)
	key["weight"].ExclusiveMinimum, key["weight"].Maximum, key["weight"].Default = new(0.0), new(float64(maxWeight)), []byte("1")

	authored, key := infer[Authored](known)
	authored.Description = "Cases and fixtures that are written by hand."
	key["casesVersion"].Const = new(any(authoredVersion))
	return authored
}

func checksFileSchema(known typeSchemas) *jsonschema.Schema {
	selecting := func(key map[string]*jsonschema.Schema) {
		notBlank(key["name"])
		notEmpty(key["cases"], key["strata"])
		key["cases"].Items.Pattern = caseIDPattern.String()
	}

	_, key := infer[FieldValue](known)
	notEmpty(key["type"], key["field"])
	key["equals"].Types = []string{"string", "number", "boolean", "null"}

	budget, key := infer[Budget](known)
	budget.MinProperties = new(1)
	for _, limit := range key {
		limit.Minimum = new(0.0)
	}

	costLimit, key := infer[CostLimit](known)
	costLimit.MinProperties = new(1)
	for _, limit := range key {
		limit.Minimum, limit.Maximum = new(1.0), new(float64(maxCostLimit))
	}

	conditions := []string{"someSpan", "noSpan", "everySpan"}
	notTheEntry := inferFunction(known)
	check, key := infer[UserCheck](known)
	selecting(key)
	key["function"].AllOf = notTheEntry
	check.OneOf = havingEach(append([]string{"toolUsed", "toolNotUsed", "toolsInOrder", "endState", "budget", "function", "costLimit"}, conditions...)...)
	check.If, check.Then = having("where"), &jsonschema.Schema{AnyOf: havingEach(conditions...)}
	notEmpty(key["toolUsed"], key["toolNotUsed"], key["toolsInOrder"].Items)
	key["toolsInOrder"].MinItems = new(2)
	for _, name := range append(conditions, "where") {
		key[name].MinLength, key[name].MaxLength = new(1), new(maxConditionLength)
	}

	judge, key := infer[Judge](known)
	selecting(key)
	judge.OneOf, judge.DependencyStrings = havingEach("question", "use"), map[string][]string{"question": {"name"}}
	key["use"].Enum = []any{Faithful}
	notBlank(key["model"], key["question"])

	expectation, _ := infer[Expectation](known)
	expectation.Required = nil

	figure, _ := infer[SaidFigure](known)
	figure.Required = nil

	_, key = infer[Checks](known)
	key["version"].Const = new(any(ChecksVersion))

	_, key = infer[Acceptance](known)
	notBlank(key["reason"])

	_, key = infer[CaseNotes](known)
	key["label"].Enum = []any{LabelConsistent, LabelMayVary}

	file, key := infer[ChecksFile](known)
	file.Description = "What a team expects of its agent beyond the recordings, and the changes that it has accepted."
	key["checksVersion"].Const = new(any(checksFileVersion))
	key["checks"].MaxItems, key["judges"].MaxItems = new(maxUserChecks), new(maxJudges)
	key["cases"].PropertyNames = &jsonschema.Schema{Pattern: caseIDPattern.String()}
	return file
}
