package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Toolset is a list of tool definitions as it arrived. Equal Toolsets hold
// equal definitions, so one can key a cache.
type Toolset struct {
	list string // JSON
	cut  bool
}

// Definition is what a model is told about one tool.
type Definition struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments, or for a provider's built-in
	// tool its whole configuration. It is empty where it is not shown.
	Schema string
}

// Definitions decodes the toolset. A list of bare names counts as Hidden,
// since it would not show a change to a tool.
func (t Toolset) Definitions() ([]Definition, Visibility) {
	if !t.cut && !opensJSON(t.list) {
		return nil, Hidden
	}
	if t.cut {
		return nil, CutShort
	}
	definitions, isWhole := usualList(t.list, usualDefinition)
	if !isWhole {
		definitions, isWhole = anyDefinitions(t.list)
	}
	if !isWhole {
		return nil, CutShort
	}
	described := len(definitions) == 0
	for _, definition := range definitions {
		if markedCut(definition.Description) {
			return nil, CutShort
		}
		described = described || definition.Description != "" || definition.Schema != ""
	}
	if !described {
		return definitions, Hidden
	}
	return definitions, Shown
}

// anyDefinitions reports false for a list that was cut.
func anyDefinitions(list string) ([]Definition, bool) {
	if !whole(list) {
		return nil, false
	}
	var definitions []Definition
	for _, item := range toolItems(gjson.Parse(list)) {
		if item.Type == gjson.String {
			if markedCut(item.Str) || (opensJSON(item.Str) && !whole(item.Str)) {
				return nil, false
			}
			item = textOrJSON(item.Str)
		}
		o := membersOf(item)
		if len(o) == 2 && o.str("type") == "extension" {
			continue // the AI SDK adds these after the fact, for what the provider happened to run
		}
		if group := o.get("function_declarations", "functionDeclarations"); group.Exists() {
			for _, declaration := range items(group) {
				definitions = append(definitions, definitionOf(declaration, membersOf(declaration)))
			}
			continue
		}
		definitions = append(definitions, definitionOf(item, o))
	}
	return definitions, true
}

// toolItems finds the definitions in a list, in an object that holds the list,
// or in an object that holds each under its name.
func toolItems(value gjson.Result) []gjson.Result {
	o := membersOf(value)
	if list := o.get("tools"); list.IsArray() {
		return items(list)
	}
	var byName []gjson.Result
	for _, m := range o {
		if !m.value.IsObject() {
			return items(value)
		}
		byName = append(byName, m.value)
	}
	if o == nil {
		return items(value)
	}
	return byName
}

func definitionOf(item gjson.Result, o object) Definition {
	if !item.IsObject() {
		return Definition{Name: item.String()}
	}
	kind := o.str("type")
	if inner := o.child("function", "toolSpec"); inner != nil {
		o = inner
	}
	schema := o.get("parameters", "inputSchema", "input_schema", "parameters_json_schema", "parametersJsonSchema")
	if schema.Type == gjson.String {
		schema = textOrJSON(schema.Str)
	}
	if mayWrapSchema(schema.Raw) {
		if wrapper := membersOf(schema); len(wrapper) == 1 && wrapper.get("json", "jsonSchema").IsObject() {
			schema = wrapper[0].value
		}
	}
	definition := Definition{Name: cmp.Or(o.str("name"), kind), Description: o.str("description"), Schema: schema.Raw}
	if definition.Schema == "" && (o.str("name") == "" || (kind != "" && kind != "function")) {
		definition.Schema = item.Raw
	}
	return definition
}

// mayWrapSchema spares a pass over the schemas that are not inside another object.
func mayWrapSchema(raw string) bool {
	return strings.HasPrefix(strings.TrimLeft(raw, "{ \t\r\n"), `"json`)
}

// toolsetOf reads an attribute that holds JSON text, a structured list, or a
// list of JSON texts.
func toolsetOf(value pcommon.Value) Toolset {
	if value.Type() != pcommon.ValueTypeSlice || value.Slice().Len() == 0 || !opensJSON(value.Slice().At(0).Str()) {
		return Toolset{list: valueText(value)}
	}
	texts := make([]string, 0, value.Slice().Len())
	for _, item := range value.Slice().All() {
		texts = append(texts, item.Str())
	}
	return joinToolset(texts)
}

func joinToolset(definitions []string) Toolset {
	if len(definitions) == 0 {
		return Toolset{}
	}
	definitions[0] = "[" + definitions[0]
	definitions[len(definitions)-1] += "]"
	return Toolset{list: strings.Join(definitions, ",")}
}

// ParseToolset takes the "tools" of a request to any provider.
func ParseToolset(list string) Toolset {
	return Toolset{list: list}
}
