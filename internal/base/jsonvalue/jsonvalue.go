// Package jsonvalue holds JSON as plain Go values whose numbers keep every
// digit, and compares them in a canonical form.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Parse decodes one JSON value into maps, slices, strings, booleans, nil and
// json.Number.
func Parse(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("text follows the JSON value")
	}
	return value, nil
}

// Unwrap returns the object or array that a string holds as JSON text. Any
// other value comes back as it is, with false.
func Unwrap(value any) (any, bool) {
	text, _ := value.(string)
	if text = strings.TrimSpace(text); text == "" || (text[0] != '{' && text[0] != '[') {
		return value, false
	}
	inner, err := Parse([]byte(text))
	if err != nil {
		return value, false
	}
	return inner, true
}

// Encode writes a value from Parse as compact JSON, with keys sorted and
// numbers spelt as they came.
func Encode(value any) []byte {
	return appendValue(nil, value, json.Number.String)
}

// Canonical is Encode with one spelling for each number, so that equal values
// give equal text: 1, 1.0 and 10e-1 agree, and large integers stay distinct.
func Canonical(value any) string {
	return string(appendValue(nil, value, canonicalNumber))
}

// Equal reports whether two values have the same canonical form.
func Equal(a, b any) bool {
	return Canonical(a) == Canonical(b)
}

func appendValue(out []byte, value any, spell func(json.Number) string) []byte {
	switch value := value.(type) {
	case nil:
		return append(out, "null"...)
	case bool:
		return strconv.AppendBool(out, value)
	case json.Number:
		return append(out, spell(value)...)
	case string:
		return append(out, Quote(value)...)
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(out, item, spell)
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(value)) {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(append(out, Quote(key)...), ':')
			out = appendValue(out, value[key], spell)
		}
		return append(out, '}')
	}
	panic(fmt.Sprintf("jsonvalue: %T is not a value that Parse returns", value))
}

// canonicalNumber spells a number as its significant digits and an exponent.
// It works on the text, so a huge exponent costs nothing.
func canonicalNumber(number json.Number) string {
	mantissa, exponentText, scientific := strings.Cut(strings.ToLower(number.String()), "e")
	var exponent int64
	if scientific {
		var err error
		if exponent, err = strconv.ParseInt(exponentText, 10, 32); err != nil {
			return number.String()
		}
	}
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimLeft(whole+fraction, "0")
	significant := strings.TrimRight(digits, "0")
	if significant == "" {
		return "0"
	}
	exponent += int64(len(digits) - len(significant) - len(fraction))
	if negative {
		significant = "-" + significant
	}
	// Whole numbers of a usual size are written out, since they serve as ids.
	if exponent >= 0 && exponent <= 64 {
		return significant + strings.Repeat("0", int(exponent))
	}
	return significant + "e" + strconv.FormatInt(exponent, 10)
}
