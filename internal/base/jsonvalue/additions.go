package jsonvalue

import "strings"

// Addition is a member that one value has and another lacks.
type Addition struct {
	// Path is its dot path, to which arrays add nothing.
	Path  string
	Value any
}

// Additions lists what the objects of fuller have beyond those of value. It
// reports false, and lists nothing, if the two differ in any other way.
func Additions(value, fuller any) ([]Addition, bool) {
	var added []Addition
	if !extends(value, fuller, nil, &added) {
		return nil, false
	}
	return added, true
}

func extends(value, fuller any, path []string, added *[]Addition) bool {
	switch value := value.(type) {
	case map[string]any:
		object, same := fuller.(map[string]any)
		for key, member := range value {
			held, present := object[key]
			same = same && present && extends(member, held, append(path, key), added)
		}
		for key, member := range object {
			if _, had := value[key]; !had {
				*added = append(*added, Addition{strings.Join(append(path, key), "."), member})
			}
		}
		return same
	case []any:
		items, same := fuller.([]any)
		same = same && len(items) == len(value)
		for i, item := range value {
			same = same && extends(item, items[i], path, added)
		}
		return same
	}
	return Equal(value, fuller)
}
