package remote

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

const (
	// Below this depth, a shape allows anything.
	maxDepth = 12
	// An object with more names than this is keyed by data, such as ids.
	maxNames = 64
)

// resultShape is what a tool's recorded results have in common.
type resultShape struct {
	shape
	// asText says that the tool returns its JSON inside a string.
	asText bool
}

func (s *resultShape) learn(result jsontext.Value) {
	value, _ := jsonvalue.Parse(result) // valid, since it was decoded as part of a recording
	value, wrapped := jsonvalue.Unwrap(value)
	s.asText = s.asText || wrapped
	s.add(value, 0)
}

// encode gives a value that fits as the tool would have returned it.
func (s *resultShape) encode(value any) jsontext.Value {
	encoded := jsonvalue.Encode(value)
	if kind := typeOf(value); s.asText && (kind == "object" || kind == "array") {
		return jsonvalue.Quote(string(encoded))
	}
	return encoded
}

// shape holds types and member names, and no values. The zero shape, which has
// seen nothing, allows anything.
type shape struct {
	// seen counts the values by JSON type.
	seen    map[string]int
	items   *shape
	members map[string]*shape
	// values stands for all the members, once there are too many names.
	values *shape
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case json.Number:
		return "number"
	case bool:
		return "boolean"
	}
	return "null"
}

func (s *shape) add(value any, depth int) {
	if depth > maxDepth {
		return
	}
	if s.seen == nil {
		s.seen, s.items, s.members = map[string]int{}, &shape{}, map[string]*shape{}
	}
	s.seen[typeOf(value)]++
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			s.items.add(item, depth+1)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			s.grow(name).add(value[name], depth+1)
		}
	}
}

// grow returns the shape of a member, making room for it.
func (s *shape) grow(name string) *shape {
	switch {
	case s.member(name) != nil:
	case len(s.members) < maxNames:
		s.members[name] = &shape{}
	default:
		s.members, s.values = nil, &shape{}
	}
	return s.member(name)
}

// member is nil for a name that no result has had.
func (s *shape) member(name string) *shape {
	if s.values != nil {
		return s.values
	}
	return s.members[name]
}

// required lists the members that every object had.
func (s *shape) required() (names []string) {
	for name, member := range s.members {
		var count int
		for _, n := range member.seen {
			count += n
		}
		if count == s.seen["object"] {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (s *shape) fits(value any) bool {
	if s.seen == nil {
		return true
	}
	switch value := value.(type) {
	case []any:
		if s.seen["array"] == 0 || slices.ContainsFunc(value, func(item any) bool { return !s.items.fits(item) }) {
			return false
		}
	case map[string]any:
		for name, held := range value {
			if member := s.member(name); member == nil || !member.fits(held) {
				return false
			}
		}
		if slices.ContainsFunc(s.required(), func(name string) bool { _, present := value[name]; return !present }) {
			return false
		}
	}
	return s.seen[typeOf(value)] > 0
}

// schema says in JSON Schema what fits accepts.
func (s *shape) schema() map[string]any {
	if s.seen == nil {
		return nil
	}
	schema := map[string]any{"type": slices.Sorted(maps.Keys(s.seen))}
	if s.seen["array"] > 0 {
		schema["items"] = s.items.schema()
	}
	switch {
	case s.values != nil:
		schema["additionalProperties"] = s.values.schema()
	case s.seen["object"] > 0:
		properties := map[string]any{}
		for name, member := range s.members {
			properties[name] = member.schema()
		}
		schema["properties"], schema["required"], schema["additionalProperties"] = properties, s.required(), false
	}
	return schema
}
