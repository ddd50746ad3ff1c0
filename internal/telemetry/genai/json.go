package genai

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/pyvalue"
)

// whole reports whether text is one complete JSON value. gjson reads a value
// that was cut off without complaint, so whatever matters is checked here.
func whole(text string) bool { return jsonvalue.Valid(text) }

// opensJSON reports whether text starts as a JSON object or array does, which
// prose such as "[Role] You are" does not.
func opensJSON(text string) bool {
	text = strings.TrimSpace(text)
	if text == "" || (text[0] != '[' && text[0] != '{') {
		return false
	}
	rest := strings.TrimSpace(text[1:])
	if text[0] == '{' {
		return rest == "" || rest[0] == '"' || rest[0] == '}'
	}
	return rest == "" || strings.IndexByte(`{["]`, rest[0]) >= 0
}

// object is the members of a JSON object, found in one pass.
type object []member

type member struct {
	name  string
	value gjson.Result
}

// membersOf returns nil for anything but an object.
func membersOf(value gjson.Result) object {
	if !value.IsObject() {
		return nil
	}
	members := make(object, 0, 4)
	value.ForEach(func(name, value gjson.Result) bool {
		members = append(members, member{name.Str, value})
		return true
	})
	return members
}

func parseObject(text string) object { return membersOf(gjson.Parse(text)) }

// get returns the first of the named members that is there and not null.
func (o object) get(names ...string) gjson.Result {
	for _, name := range names {
		for i := range o {
			if o[i].name == name && o[i].value.Type != gjson.Null {
				return o[i].value
			}
		}
	}
	return gjson.Result{}
}

func (o object) str(names ...string) string { return o.get(names...).Str }

func (o object) child(names ...string) object { return membersOf(o.get(names...)) }

// items returns the elements of an array, or any other value on its own.
func items(value gjson.Result) []gjson.Result { return value.Array() }

// textOrJSON reads an attribute that holds either JSON or plain text.
func textOrJSON(text string) gjson.Result {
	if (opensJSON(text) || strings.HasPrefix(text, `"`)) && whole(text) {
		return gjson.Parse(text)
	}
	return gjson.Result{Type: gjson.String, Str: text}
}

// looseJSON is textOrJSON without the cost of validation, for reading an id.
func looseJSON(text string) gjson.Result {
	if opensJSON(text) {
		return gjson.Parse(text)
	}
	return gjson.Result{Type: gjson.String, Str: text}
}

// asJSON converts what Python's repr printed, and leaves any other text as it is.
func asJSON(text string) string {
	if strings.ContainsAny(text[:min(len(text), 64)], "'=") && (!opensJSON(text) || !whole(text)) {
		if converted, ok := pyvalue.ToJSON(text); ok {
			return converted
		}
	}
	return text
}

// decoded gives the object or list that a string holds, or else the value itself.
func decoded(value gjson.Result) gjson.Result {
	if value.Type == gjson.String {
		if text := asJSON(value.Str); opensJSON(text) && whole(text) {
			return gjson.Parse(text)
		}
	}
	return value
}

func quote(text string) string { return string(jsonvalue.Quote(text)) }
