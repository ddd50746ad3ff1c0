package viewer

import (
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/world"
)

// state is entities, or else their Raw text if they are many or were redacted.
type state struct {
	Entities []entity
	Raw      text
}

func (s state) IsEmpty() bool { return len(s.Entities)+len(s.Raw.Pieces) == 0 }

type entity struct {
	Type   string
	ID     text
	Fields []attribute
}

func (m *marker) state(encoded string) (s state) {
	parsed, _ := jsonvalue.Parse([]byte(encoded)) // what is not JSON is no list either
	items, isList := parsed.([]any)
	for _, item := range items {
		from, ok := world.StateFrom(item)
		if isList = isList && ok && len(items) <= rowsPerPage; !isList {
			break
		}
		shown := entity{Type: from.Type, ID: m.prose(from.ID, previewLimit)}
		for _, name := range slices.Sorted(maps.Keys(from.Fields)) {
			shown.Fields = append(shown.Fields, attribute{name, m.prose(string(jsonvalue.Encode(from.Fields[name])), attributeLimit)})
		}
		s.Entities = append(s.Entities, shown)
	}
	if !isList {
		return state{Raw: m.value(encoded)}
	}
	return s
}
