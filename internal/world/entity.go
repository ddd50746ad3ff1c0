package world

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// Entity is a business object that a call names.
type Entity struct {
	Type string `json:"type"`
	ID   string `json:"id"`
}

func compareEntities(a, b Entity) int {
	return cmp.Or(cmp.Compare(a.Type, b.Type), cmp.Compare(a.ID, b.ID))
}

// StateFrom reads a parsed {"type", "id", "fields"}, keeping the scalar fields.
func StateFrom(value any) (EntityState, bool) {
	object, _ := value.(map[string]any)
	entityType, hasType := object["type"].(string)
	id, hasID := idText(object["id"])
	fields, _ := object["fields"].(map[string]any) // none for an entity that is gone
	maps.DeleteFunc(fields, func(_ string, value any) bool { return !isScalar(value) })
	return EntityState{Entity: Entity{Type: entityType, ID: id}, Fields: fields}, hasType && hasID
}

// entitiesIn returns the distinct entities that args name, sorted.
func (t *tool) entitiesIn(args any) []Entity {
	var entities []Entity
	for _, declared := range t.Entities {
		for _, id := range idsAt(args, strings.Split(declared.IDArg, ".")) {
			entities = append(entities, Entity{Type: declared.Type, ID: id})
		}
	}
	slices.SortFunc(entities, compareEntities)
	return slices.Compact(entities)
}

// idsAt follows a dot path, through every item of an array unless the path
// gives an index.
func idsAt(value any, path []string) []string {
	switch value := value.(type) {
	case []any:
		if len(path) > 0 {
			if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(value) {
				return idsAt(value[i], path[1:])
			}
		}
		var ids []string
		for _, item := range value {
			ids = append(ids, idsAt(item, path)...)
		}
		return ids
	case map[string]any:
		if len(path) == 0 {
			return []string{jsonvalue.Canonical(value)} // a composite key
		}
		return idsAt(value[path[0]], path[1:])
	}
	if id, ok := idText(value); ok && len(path) == 0 {
		return []string{id}
	}
	return nil
}

// idText spells an id so that 42 and "42" are the same one.
func idText(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, value != ""
	case json.Number:
		return jsonvalue.Canonical(value), true
	}
	return "", false
}

var idWords = wordSet(`id ids uuid guid sku ref`)

// isIDKey reports whether a key such as order_id or ticketID names an id.
func isIDKey(key string) bool {
	words := Words(key)
	return len(words) > 0 && idWords[words[len(words)-1]]
}

// eachLeaf visits every scalar under value, with its dot path (arrays add
// nothing to it) and its own key.
func eachLeaf(value any, path, key string, visit func(path, key string, leaf any)) {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			eachLeaf(member, joinPath(path, key), key, visit)
		}
	case []any:
		for _, item := range value {
			eachLeaf(item, path, key, visit)
		}
	default:
		visit(path, key, value)
	}
}

// editMembers copies value, and lets edit change each object, the innermost first.
func editMembers(value any, path string, edit func(path string, object map[string]any)) any {
	switch value := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			object[key] = editMembers(member, joinPath(path, key), edit)
		}
		edit(path, object)
		return object
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = editMembers(item, path, edit)
		}
		return items
	}
	return value
}

func joinPath(path, key string) string {
	// Past this length a path is nobody's setting, and keeping all of it
	// would make deep nesting cost its square.
	const maxPath = 512
	switch {
	case path == "":
		return key
	case len(path) > maxPath:
		return path
	}
	return path + "." + key
}

func isScalar(value any) bool {
	switch value.(type) {
	case map[string]any, []any:
		return false
	}
	return true
}
