package benchmark

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	conflictMarker   = regexp.MustCompile(`(?m)^<{7} `)
	errMergeConflict = errors.New("the file has a merge conflict")
)

// decodeStrict reads a file that people edit. An unknown or repeated key is an
// error that gives its line and path.
func decodeStrict(data []byte, into any) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the file is empty")
	}
	err := json.Unmarshal(data, into, json.RejectUnknownMembers(true))

	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		at, path := position(data, semantic.ByteOffset), semantic.JSONPointer
		if errors.Is(err, json.ErrUnknownName) {
			return fmt.Errorf("%s: unknown key %q in %s (the keys here are %s)",
				at, path.LastToken(), describePath(path.Parent()), keysOf(semantic.GoType))
		}
		return fmt.Errorf("%s: %s must be %s", at, describePath(path), describeType(semantic.GoType))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at, path := position(data, syntax.ByteOffset), syntax.JSONPointer
		switch conflict := conflictMarker.FindIndex(data); {
		case conflict != nil:
			return fmt.Errorf("line %d: %w", lineOf(data[:conflict[0]]), errMergeConflict)
		case errors.Is(err, jsontext.ErrDuplicateName):
			return fmt.Errorf("%s: key %q is given twice in %s", at, path.LastToken(), describePath(path.Parent()))
		case errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Errorf("%s: the file ends in the middle of its JSON", at)
		}
		return fmt.Errorf("%s: not valid JSON: %w", at, syntax.Err)
	}
	return err
}

func position(data []byte, offset int64) string {
	before := data[:min(offset, int64(len(data)))]
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return fmt.Sprintf("line %d, column %d", lineOf(before), utf8.RuneCount(line)+1)
}

func lineOf(before []byte) int { return bytes.Count(before, []byte("\n")) + 1 }

func describePath(pointer jsontext.Pointer) string {
	var names []string
	for name := range pointer.Tokens() {
		names = append(names, name)
	}
	if len(names) == 0 {
		return "the top level"
	}
	return strings.Join(names, ".")
}

func keysOf(object reflect.Type) string {
	var keys []string
	for field := range object.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return strings.Join(keys, ", ")
}

func describeType(expected reflect.Type) string {
	switch expected.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}

// checkVersion looks at a format's version before anything else, so that a
// newer file is not reported as a misspelt one.
func checkVersion(data []byte, key string, known int) error { //nolint:unparam // each format has a version of its own
	var top map[string]any
	_ = json.Unmarshal(data, &top) // decodeStrict explains a broken file
	if version, _ := top[key].(float64); int(version) > known {
		return newerFormat(key, int(version), known)
	}
	return nil
}

// oneOf checks an optional setting against its choices.
func oneOf[T ~string](path string, value T, choices ...T) error {
	names := make([]string, len(choices))
	for i, choice := range choices {
		if value == choice || value == "" {
			return nil
		}
		names[i] = string(choice)
	}
	return fmt.Errorf("%s is %q, and must be one of %s", path, value, strings.Join(names, ", "))
}
