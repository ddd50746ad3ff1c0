package grade

import (
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
)

// checkFieldValue wants the field on at least one entity of the type, and the
// value on all that have it. The agent's own read counts over the ledger.
func checkFieldValue(e *evidence, want benchmark.FieldValue) finding {
	redacted := unknown("the %s's %s was redacted, so it cannot be compared", want.Type, want.Field)
	var undecided finding
	values := map[string]any{}
	for _, source := range []string{benchspan.Ledger, benchspan.EndState} {
		states, readable := parseStates(e.content(e.endState, source))
		if !readable {
			return redacted
		}
		for _, state := range states {
			value, has := state.Fields[want.Field]
			switch {
			case isRedacted(state.Type) || slices.ContainsFunc(slices.Collect(maps.Keys(state.Fields)), isRedacted):
				undecided = redacted
			case state.Type != want.Type || !has:
			case isRedacted(state.ID) && (want.ID != "" || !sameScalar(value, want)):
				undecided = redacted // it may be another entity, or one that the read overrules
			case want.ID == "" || want.ID == state.ID:
				values[state.ID] = value
			}
		}
	}
	for _, value := range values {
		if text, _ := value.(string); isRedacted(text) {
			undecided = redacted
		} else if !sameScalar(value, want) {
			return fail("left another value in the %s's %s", want.Type, want.Field)
		}
	}
	switch {
	case len(values) > 0 || undecided.verdict != "":
		return undecided
	case e.endState.Str(benchspan.Failure) != "":
		return unknown("the end-state read failed, and the ledger has no %s with the field %s", want.Type, want.Field)
	}
	return fail("left no entity of type %q with the field %q", want.Type, want.Field)
}

func parseStates(text string) (states []world.EntityState, readable bool) {
	if text == "" {
		return nil, true
	}
	value, _ := jsonvalue.Parse([]byte(text)) // what is not JSON is no list either
	items, readable := value.([]any)
	for _, item := range items {
		state, ok := world.StateFrom(item)
		if !ok {
			return nil, false
		}
		states = append(states, state)
	}
	return states, readable
}

// sameScalar lets a database hand back 20 as "20.00". Two strings must be the same.
func sameScalar(actual any, want benchmark.FieldValue) bool {
	expected, _ := jsonvalue.Parse(want.Equals) // it was read as JSON
	if text, isText := actual.(string); isText && want.Equals.Kind() == '0' {
		actual, _ = jsonvalue.Parse([]byte(text))
	} else if text, isText := expected.(string); isText && !isString(actual) && actual != nil {
		return text == string(jsonvalue.Encode(actual))
	}
	return jsonvalue.Equal(actual, expected)
}

func isString(value any) bool {
	_, ok := value.(string)
	return ok
}
