package genai

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// A gateway reads a prompt, tools and an answer on every model call. These
// shortcuts read their usual forms in one pass, where gjson takes one for each
// level. Each gives what the general reader gives, or declines.

// usualList reads a JSON list, unless read declines one of its items.
func usualList[T any](text string, read func(jsonvalue.Node) (T, bool)) ([]T, bool) {
	outline := jsonvalue.NewOutline(text)
	if outline == nil {
		return nil, false
	}
	defer outline.Release()
	return readItems(outline.Root(), read)
}

func readItems[T any](list jsonvalue.Node, read func(jsonvalue.Node) (T, bool)) ([]T, bool) {
	count := 0
	for item := range list.Items() {
		if count++; item.Kind() != '{' {
			return nil, false
		}
	}
	all := slices.Grow([]T(nil), count)
	for item := range list.Items() {
		one, ok := read(item)
		if !ok {
			return nil, false
		}
		all = append(all, one)
	}
	return all, list.Kind() == '['
}

// usualMessage reads a message in the conventions' form.
func usualMessage(item jsonvalue.Node) (Message, bool) {
	var role, content, finish jsonvalue.Node
	for name, value := range item.Members() {
		var ok bool
		switch name.Raw() {
		case `"role"`:
			ok = setOnce(&role, value)
		case `"parts"`:
			ok = setOnce(&content, value)
		case `"finish_reason"`:
			ok = setOnce(&finish, value)
		}
		if !ok {
			return Message{}, false
		}
	}
	sender := cmp.Or(knownRole(role.Str()), role.Str())
	if sender == "" || holdsUIParts(content.Raw()) || (sender == Tool && !hasResults(gjson.Parse(content.Raw()))) {
		return Message{}, false
	}
	parts, ok := readItems(content, usualPart)
	if parts = slices.DeleteFunc(parts, isEmptyText); len(parts) == 0 {
		parts = nil
	}
	message := newMessage(sender, parts)
	message.FinishReason = finish.Str()
	return message, ok
}

// usualPart reads any part, and declines a message.
func usualPart(item jsonvalue.Node) (Part, bool) {
	o := make(object, 0, 4)
	for name, value := range item.Members() {
		if value.Kind() == '"' {
			o = append(o, member{name.Str(), gjson.Result{Type: gjson.String, Raw: value.Raw(), Str: value.Str()}})
		} else {
			o = append(o, member{name.Str(), gjson.Parse(value.Raw())})
		}
	}
	return partOf(o, item.Raw()), !o.get("parts", "role").Exists()
}

// usualDefinition reads a function in the form of the conventions, OpenAI or Anthropic.
func usualDefinition(item jsonvalue.Node) (Definition, bool) {
	var kind, function, title, description, schema jsonvalue.Node
	pick := func(object jsonvalue.Node) bool {
		for name, value := range object.Members() {
			var ok bool
			switch name.Raw() {
			case `"type"`:
				ok = setOnce(&kind, value) && value.Raw() == `"function"`
			case `"function"`:
				ok = setOnce(&function, value) && value.Kind() == '{'
			case `"name"`:
				ok = setOnce(&title, value)
			case `"description"`:
				ok = setOnce(&description, value)
			case `"parameters"`, `"inputSchema"`, `"input_schema"`:
				ok = setOnce(&schema, value) && value.Kind() == '{' && !mayWrapSchema(value.Raw())
			case `"strict"`:
				ok = true
			}
			if !ok {
				return false
			}
		}
		return true
	}
	ok := pick(item)
	if ok && function.Kind() != 0 {
		ok = cmp.Or(title, description, schema).Kind() == 0 && pick(function)
	}
	definition := Definition{Name: title.Str(), Description: description.Str(), Schema: schema.Raw()}
	return definition, ok && definition.Name != ""
}

// setOnce reports false for a member that is repeated.
func setOnce(field *jsonvalue.Node, value jsonvalue.Node) bool {
	isFirst := field.Kind() == 0
	*field = value
	return isFirst
}
