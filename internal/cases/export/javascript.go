package export

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// A key is a hash of what JavaScript prints, so values are held as it holds
// them: numbers as doubles, and strings as UTF-16 that need not be well formed.
type (
	// scalar is already in its printed form.
	scalar string
	array  []any
	object []member
	member struct {
		name  []uint16
		value any
	}
)

func text(s string) scalar {
	return quote(utf16.Encode([]rune(s)))
}

func field(name string, value any) member {
	return member{utf16.Encode([]rune(name)), value}
}

// parse is JSON.parse.
func parse(raw jsontext.Value) (any, error) {
	return parseNext(jsontext.NewDecoder(bytes.NewReader(raw), jsonvalue.Lenient))
}

func parseNext(decoder *jsontext.Decoder) (any, error) {
	switch decoder.PeekKind() {
	case '[':
		var items array
		err := eachEntry(decoder, ']', func() error {
			item, err := parseNext(decoder)
			items = append(items, item)
			return err
		})
		return items, err
	case '{':
		return parseObject(decoder)
	}
	raw, err := decoder.ReadValue()
	switch {
	case err != nil:
		return nil, err
	case raw.Kind() == '"':
		return quote(unquote(raw)), nil
	case raw.Kind() == '0':
		return number(raw), nil
	}
	return scalar(raw), nil
}

func eachEntry(decoder *jsontext.Decoder, closing jsontext.Kind, read func() error) error {
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != closing {
		err = read()
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

func parseObject(decoder *jsontext.Decoder) (object, error) {
	var members object
	places := map[scalar]int{}
	err := eachEntry(decoder, '}', func() error {
		raw, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		name := unquote(raw)
		value, err := parseNext(decoder)
		if at, repeated := places[quote(name)]; repeated {
			members[at].value = value
		} else {
			places[quote(name)], members = len(members), append(members, member{name, value})
		}
		return err
	})
	// JavaScript lists the names that are array indexes first, in numeric order.
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(indexOf(a.name), indexOf(b.name)) })
	return members, err
}

// indexOf gives math.MaxUint32 for a name that is no array index.
func indexOf(name []uint16) uint64 {
	digits := string(utf16.Decode(name))
	if index, err := strconv.ParseUint(digits, 10, 32); err == nil && strconv.FormatUint(index, 10) == digits {
		return index
	}
	return math.MaxUint32
}

func number(raw jsontext.Value) scalar {
	value, _ := strconv.ParseFloat(string(raw), 64) // out of range is infinite
	if value == 0 {
		return "0"
	}
	printed, err := json.Marshal(value)
	if err != nil {
		return "null"
	}
	return scalar(printed)
}

// The short escapes, and what each stands for.
const escapeLetters, escapedBytes = `"\bfnrt`, "\"\\\b\f\n\r\t"

// unquote reads a valid JSON string.
func unquote(raw jsontext.Value) (units []uint16) {
	for rest := raw[1 : len(raw)-1]; len(rest) > 0; {
		switch r, size := utf8.DecodeRune(rest); {
		case r != '\\':
			units, rest = utf16.AppendRune(units, r), rest[size:]
		case rest[1] == 'u':
			unit, _ := strconv.ParseUint(string(rest[2:6]), 16, 16)
			units, rest = append(units, uint16(unit)), rest[6:]
		case rest[1] == '/':
			units, rest = append(units, '/'), rest[2:]
		default:
			units, rest = append(units, uint16(escapedBytes[strings.IndexByte(escapeLetters, rest[1])])), rest[2:]
		}
	}
	return units
}

func quote(units []uint16) scalar {
	out := []byte{'"'}
	for i := 0; i < len(units); i++ {
		r := rune(units[i])
		if i+1 < len(units) {
			if pair := utf16.DecodeRune(r, rune(units[i+1])); pair != utf8.RuneError {
				r = pair
				i++
			}
		}
		switch short := strings.IndexRune(escapedBytes, r); {
		case short >= 0:
			out = append(out, '\\', escapeLetters[short])
		case r < ' ' || utf16.IsSurrogate(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return scalar(append(out, '"'))
}

// sorted orders the names of every object by UTF-16 code unit.
func sorted(value any) any {
	switch value := value.(type) {
	case array:
		items := make(array, len(value))
		for i, item := range value {
			items[i] = sorted(item)
		}
		return items
	case object:
		members := make(object, len(value))
		for i, m := range value {
			members[i] = member{m.name, sorted(m.value)}
		}
		slices.SortFunc(members, func(a, b member) int { return slices.Compare(a.name, b.name) })
		return members
	}
	return value
}

// stringify is JSON.stringify with no indent.
func stringify(out []byte, value any) []byte {
	switch value := value.(type) {
	case array:
		out = append(out, '[')
		for _, item := range value {
			out = append(stringify(out, item), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case object:
		out = append(out, '{')
		for _, m := range value {
			out = append(append(out, quote(m.name)...), ':')
			out = append(stringify(out, m.value), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), '}')
	}
	return append(out, value.(scalar)...)
}
