package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// These bound the reading of one schema, whose references may multiply or never end.
const (
	maxSchemaNodes = 10_000
	maxSchemaDepth = 8
)

// parameters is what the recording shows of a tool's arguments, by the dot path of
// their object and then by name.
type parameters map[string]map[string]*parameter

type parameter struct {
	// declared says that the tool's schema has it.
	declared bool
	// defaults has more than one where they depend on something else, such as the
	// branch of a union. None of them counts then.
	defaults map[string]any
}

func (p parameters) at(path string) *parameter {
	dot := strings.LastIndex(path, ".")
	parent, name := path[:max(dot, 0)], path[dot+1:]
	if p[parent] == nil {
		p[parent] = map[string]*parameter{}
	}
	if p[parent][name] == nil {
		p[parent][name] = &parameter{defaults: map[string]any{}}
	}
	return p[parent][name]
}

func (p *parameter) addDefault(value any) {
	p.defaults[jsonvalue.Canonical(value)] = value
}

// readSchemas learns from what the models were told about a tool.
func (w *World) readSchemas(t *tool, names []string) {
	read := map[string]bool{}
	for _, step := range w.steps {
		for _, definition := range step.Tools {
			if !slices.Contains(names, definition.Name) || read[string(definition.Schema)] {
				continue
			}
			read[string(definition.Schema)] = true
			root, _ := jsonvalue.Parse(definition.Schema) // a tool may have none
			spelling := w.spellingOf(definition.Name)
			eachProperty(root, func(path string, schema map[string]any) {
				parameter := t.parameters.at(spelling.path(path))
				parameter.declared = true
				if value, has := schema["default"]; has {
					parameter.addDefault(value)
				}
			})
		}
	}
}

// eachProperty visits the schemas that apply to each property, at any depth.
func eachProperty(root any, visit func(path string, schema map[string]any)) {
	type place struct {
		schema any
		path   string
		isItem bool
	}
	// Breadth first, so that a limit cuts off the deepest levels.
	queue := []place{{schema: root}}
	for i := 0; i < min(len(queue), maxSchemaNodes); i++ {
		at := queue[i]
		schema, _ := at.schema.(map[string]any)
		if at.path != "" && !at.isItem {
			visit(at.path, schema)
		}
		if len(queue) > maxSchemaNodes || strings.Count(at.path, ".") >= maxSchemaDepth {
			continue
		}
		if reference, _ := schema["$ref"].(string); strings.HasPrefix(reference, "#") {
			target := root
			for token := range jsontext.Pointer(reference[1:]).Tokens() {
				object, _ := target.(map[string]any)
				target = object[token]
			}
			queue = append(queue, place{target, at.path, at.isItem})
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			branches, _ := schema[keyword].([]any)
			for _, branch := range branches {
				queue = append(queue, place{branch, at.path, at.isItem})
			}
		}
		if items, has := schema["items"]; has {
			queue = append(queue, place{items, at.path, true})
		}
		properties, _ := schema["properties"].(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			queue = append(queue, place{properties[name], joinPath(at.path, name), false})
		}
	}
}

// learnFilled learns from the calls that the recording shows twice: as the model
// made them, and filled in, be it by the tool's span or by the next request.
func (w *World) learnFilled() {
	type callKey struct{ tool, id string }
	echoes := map[callKey]jsontext.Value{}
	for _, step := range w.steps {
		for _, message := range cmp.Or(step.Input, &benchmark.ModelInput{}).Messages {
			for _, part := range message.Content {
				if part.Type == benchmark.PartToolCall {
					echoes[callKey{part.ToolName, part.ToolCallID}] = part.Input
				}
			}
		}
	}
	for _, call := range w.turn {
		for _, raw := range []jsontext.Value{call.step.FilledArgs, echoes[callKey{call.step.Tool, call.step.CallID}]} {
			if filled, err := jsonvalue.Parse(raw); err == nil && !benchmark.IsLossy(raw) {
				additions, _ := jsonvalue.Additions(call.args, w.respelt(call.step.Tool, filled))
				for _, added := range additions {
					w.tool(call.step.Tool).parameters.at(added.Path).addDefault(added.Value)
				}
			}
		}
	}
}

// withDefaults gives args as the tool's own code would get them.
func (t *tool) withDefaults(args any) any {
	return t.fill(args, "")
}

func (t *tool) fill(value any, root string) any {
	if len(t.parameters) == 0 {
		return value
	}
	return editMembers(value, root, func(path string, object map[string]any) {
		for name, parameter := range t.parameters[path] {
			if _, given := object[name]; !given && len(parameter.defaults) == 1 && joinPath(path, name) != path {
				for _, value := range parameter.defaults {
					object[name] = t.fill(value, joinPath(path, name))
				}
			}
		}
	})
}

// withoutNulls copies args, less the nulls that stand for an absent argument.
func (t *tool) withoutNulls(args any) any {
	return editMembers(args, "", func(path string, object map[string]any) {
		// In a write's set of changes, a null clears its field.
		if t.writes && patchKeys[foldKey(path[strings.LastIndex(path, ".")+1:])] {
			return
		}
		for name, value := range object {
			if value == nil && t.isOptional(path, name) {
				delete(object, name)
			}
		}
	})
}

// isOptional is false where the default is something else than null, and for an
// argument that a write's schema lacks.
func (t *tool) isOptional(path, name string) bool {
	if parameter := t.parameters[path][name]; parameter != nil {
		_, isNull := parameter.defaults["null"]
		return isNull || len(parameter.defaults) == 0
	}
	for _, sibling := range t.parameters[path] {
		if sibling.declared && t.writes {
			return false
		}
	}
	return true
}
