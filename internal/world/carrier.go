package world

import (
	"slices"
	"strings"
	"unicode"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// editObjects calls edit on every object under value, innermost first and also
// inside strings that hold JSON. listed says that the object is in an array.
func editObjects(value any, listed bool, edit func(object map[string]any, listed bool) bool) (any, bool) {
	var changed bool
	descend := func(child any, listed bool) any {
		child, childChanged := editObjects(child, listed, edit)
		changed = changed || childChanged
		return child
	}
	switch typed := value.(type) {
	case string:
		if inner, wrapped := jsonvalue.Unwrap(typed); wrapped {
			if inner = descend(inner, false); changed {
				value = string(jsonvalue.Encode(inner))
			}
		}
	case []any:
		for i, item := range typed {
			typed[i] = descend(item, true)
		}
	case map[string]any:
		for key, member := range typed {
			typed[key] = descend(member, false)
		}
		changed = edit(typed, listed) || changed
	}
	return value, changed
}

// carriersIn finds, in a call's result, the object that is each of its entities.
func (r request) carriersIn(result any) map[Entity]map[string]any {
	byID := map[string][]Entity{}
	for _, entity := range r.entities {
		byID[entity.ID] = append(byID[entity.ID], entity)
	}
	carriers := map[Entity]map[string]any{}
	sizes := map[Entity]string{}
	editObjects(result, false, func(object map[string]any, listed bool) bool {
		for _, entity := range r.ownersOf(object, listed, byID) {
			// Of several, take the fullest, and the same one on every run.
			text := jsonvalue.Canonical(object)
			if best := sizes[entity]; len(text) > len(best) || (len(text) == len(best) && text > best) {
				carriers[entity], sizes[entity] = object, text
			}
		}
		return false
	})
	return carriers
}

// ownersOf returns the entities, out of byID, that an object in this call's
// result stands for. An order that names its customer is not that customer.
func (r request) ownersOf(object map[string]any, listed bool, byID map[string][]Entity) []Entity {
	var owners []Entity
	for key, value := range object {
		id, _ := idText(value)
		for _, entity := range byID[id] {
			if r.standsFor(object, listed, key, entity) {
				owners = append(owners, entity)
			}
		}
	}
	slices.SortFunc(owners, compareEntities)
	return slices.Compact(owners)
}

// standsFor judges an object whose member key holds the entity's id.
func (r request) standsFor(object map[string]any, listed bool, key string, entity Entity) bool {
	_, named := slices.BinarySearchFunc(r.entities, entity, compareEntities)
	aboutType := r.tool.speaksOf(entity.Type)
	key = foldKey(key)
	if key == "id" {
		// Tables of different types share their small numbers.
		return aboutType || (named && !listed) || strings.ContainsFunc(entity.ID, unicode.IsLetter)
	}
	if !r.tool.isKeyOf(key, entity.Type) {
		return false
	}
	var namesOthers bool
	for other, value := range object {
		if id, ok := idText(value); ok && id != entity.ID && isIDKey(other) {
			if foldKey(other) == "id" {
				return false
			}
			namesOthers = true
		}
	}
	return !namesOthers || aboutType || (named && !listed)
}

// isKeyOf reports whether a folded key is one that holds the id of this type.
func (t *tool) isKeyOf(key, entityType string) bool {
	for _, declared := range t.Entities {
		if declared.Type == entityType && key == foldKey(declared.IDArg[strings.LastIndex(declared.IDArg, ".")+1:]) {
			return true
		}
	}
	suffix, ok := strings.CutPrefix(key, foldKey(entityType))
	return ok && (idWords[suffix] || suffix == "number" || suffix == "code" || suffix == "key")
}
