package world

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// ledger holds what the case run has written, entity by entity.
type ledger struct {
	writes map[Entity][]ledgerWrite
	byID   map[string][]Entity
}

type ledgerWrite struct {
	tool *tool
	// recorded is the recording's twin of this write, if it has one.
	recorded *recordedCall
	// asked came from the arguments; fields has the result's laid over them.
	asked, fields map[string]any
	// novel holds the fields in which the write differed from its twin.
	novel map[string]any
}

// Keys under which a write's arguments hold the fields to set.
var patchKeys = wordSet(`attributes changes data fields patch properties update updates values`)

func newLedger() *ledger {
	return &ledger{writes: map[Entity][]ledgerWrite{}, byID: map[string][]Entity{}}
}

// add notes a write that was answered without error.
func (l *ledger) add(r request, result jsontext.Value, recorded *recordedCall) {
	if len(r.entities) == 0 {
		return
	}
	fromArgs := r.askedFields()
	var fromTwin map[Entity]map[string]any
	if recorded != nil && recorded.exact != r.exact {
		fromTwin = recorded.askedFields()
	}
	fromResult := r.carriersIn(parseResult(result))
	for _, entity := range r.entities {
		write := ledgerWrite{tool: r.tool, recorded: recorded, asked: fromArgs[entity], fields: map[string]any{}, novel: map[string]any{}}
		if fromTwin != nil && recorded.gist == r.gist {
			// Whether a default or a null was spelt out makes no difference to the state.
			write.asked = maps.Clone(fromTwin[entity])
			for key := range write.asked {
				if value, given := fromArgs[entity][key]; given && recorded.stable != r.stable {
					write.asked[key] = value
				}
			}
		}
		for key, value := range write.asked {
			if twin, differs := fromTwin[entity]; differs && !jsonvalue.Equal(value, twin[key]) {
				write.novel[key] = value
			}
		}
		// The result belongs to the twin, so it does not outrank what is novel.
		for _, layer := range []map[string]any{write.asked, fromResult[entity], write.novel} {
			maps.Copy(write.fields, layer)
		}
		if l.writes[entity] == nil {
			l.byID[entity.ID] = append(l.byID[entity.ID], entity)
		}
		l.writes[entity] = append(l.writes[entity], write)
	}
}

// askedFields gives, for each entity, the arguments that stand beside its id.
func (r request) askedFields() map[Entity]map[string]any {
	asked := map[Entity]map[string]any{}
	for _, declared := range r.tool.Entities {
		path := strings.Split(declared.IDArg, ".")
		parent, idKey := path[:len(path)-1], path[len(path)-1]
		for _, object := range objectsAt(r.stableArgs, parent) {
			fields := map[string]any{}
			for key, value := range object {
				if patch, ok := value.(map[string]any); ok && patchKeys[foldKey(key)] {
					maps.Copy(fields, patch)
				} else if key != idKey {
					fields[key] = value
				}
			}
			for _, id := range idsAt(object[idKey], nil) {
				asked[Entity{Type: declared.Type, ID: id}] = fields
			}
		}
	}
	return asked
}

func objectsAt(value any, path []string) []map[string]any {
	switch value := value.(type) {
	case []any:
		var objects []map[string]any
		for _, item := range value {
			objects = append(objects, objectsAt(item, path)...)
		}
		return objects
	case map[string]any:
		if len(path) == 0 {
			return []map[string]any{value}
		}
		return objectsAt(value[path[0]], path[1:])
	}
	return nil
}

func (l *ledger) wroteAny(entities []Entity) bool {
	return slices.ContainsFunc(entities, func(e Entity) bool { return l.writes[e] != nil })
}

// unseenBy merges the fields of an entity that a recorded read cannot show yet.
func (l *ledger) unseenBy(read *recordedCall, entity Entity) map[string]any {
	fields := map[string]any{}
	for _, write := range l.writes[entity] {
		if write.recorded == nil || write.recorded.batch > read.batch {
			maps.Copy(fields, write.fields)
			continue
		}
		// The read shows this write, and so outranks the ones before it.
		for key := range write.fields {
			delete(fields, key)
		}
		maps.Copy(fields, write.novel)
	}
	return fields
}

// layOver returns a recorded read's result with the case run's writes laid
// over it, and whether that changed anything. Otherwise the bytes are the same.
func (l *ledger) layOver(r request, read *recordedCall) (jsontext.Value, bool) {
	if len(l.writes) == 0 {
		return read.step.Result, false
	}
	result, _ := jsonvalue.Parse(read.step.Result) // valid, since it was decoded as part of the recording
	var carried bool
	result, changed := editObjects(result, false, func(object map[string]any, listed bool) (changed bool) {
		for _, entity := range r.ownersOf(object, listed, l.byID) {
			carried = true
			changed = setFields(object, l.unseenBy(read, entity)) || changed
		}
		return changed
	})
	if !carried && len(r.entities) == 1 {
		result, changed = layOverBare(result, l.unseenBy(read, r.entities[0]))
	}
	if !changed {
		return read.step.Result, false
	}
	return jsonvalue.Encode(result), true
}

// layOverBare updates an answer that does not repeat the id that it was asked
// for. With so little to go by, it replaces scalars and adds nothing.
func layOverBare(result any, fields map[string]any) (any, bool) {
	inner, wrapped := jsonvalue.Unwrap(result)
	object, _ := inner.(map[string]any)
	maps.DeleteFunc(fields, func(key string, value any) bool {
		old, present := object[key]
		return !present || !isScalar(old) || !isScalar(value) || isIDKey(key)
	})
	if !setFields(object, fields) {
		return result, false
	}
	if wrapped {
		return string(jsonvalue.Encode(object)), true
	}
	return object, true
}

func setFields(object, fields map[string]any) (changed bool) {
	for key, value := range fields {
		if old, present := object[key]; !present || !jsonvalue.Equal(old, value) {
			object[key], changed = value, true
		}
	}
	return changed
}

// state returns every written entity with its final fields, sorted.
func (l *ledger) state() []EntityState {
	var states []EntityState
	for _, entity := range slices.SortedFunc(maps.Keys(l.writes), compareEntities) {
		fields := map[string]any{}
		for _, write := range l.writes[entity] {
			maps.Copy(fields, write.fields)
		}
		states = append(states, EntityState{Entity: entity, Fields: fields})
	}
	return states
}
