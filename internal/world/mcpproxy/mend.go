package mcpproxy

import (
	"maps"
	"math"
	"regexp/syntax"
	"slices"
	"strings"
)

// mend changes as little of a value as it takes to fit the schema. Members that
// are not allowed go, and what is missing or wrong becomes a blank of its type.
func (s *schema) mend(value any) any {
	budget := mostBlanks
	return s.mendWithin(value, &budget, 0)
}

// A schema may require itself, or a list of any length.
const (
	mostBlanks = 100_000
	deepest    = 32
)

func (s *schema) mendWithin(value any, budget *int, depth int) any {
	if *budget <= 0 || depth > deepest || s.fits(value) {
		return value
	}
	*budget--
	mend := func(part *schema, value any) any { return part.mendWithin(value, budget, depth+1) }
	if constant, ok := s.keywords["const"]; ok {
		return constant
	}
	if choices, _ := s.keywords["enum"].([]any); len(choices) > 0 {
		return choices[0]
	}
	if branch := s.branchFor(value); branch != nil {
		value = mend(branch, value)
	}
	for _, part := range s.children("allOf") {
		value = mend(part, value)
	}
	switch types := s.types(); {
	case s.fits(value):
	case s.isObject():
		return s.mendObject(value, mend)
	case slices.Contains(types, "array"):
		return s.mendList(value, mend)
	case slices.Contains(types, "null"):
		return nil
	case slices.Contains(types, "string"):
		return s.blankText()
	case slices.Contains(types, "boolean"):
		return false
	case len(types) > 0:
		return s.blankNumber()
	}
	return value
}

// branchFor picks the alternative that has most in common with a value.
func (s *schema) branchFor(value any) (best *schema) {
	members, _ := value.(object)
	_, isList := value.([]any)
	most := -1
	for _, branch := range append(s.children("anyOf"), s.children("oneOf")...) {
		var common int
		if (members != nil && branch.isObject()) || (isList && slices.Contains(branch.types(), "array")) {
			common = 2
		} else if slices.Contains(branch.types(), "null") {
			common = 1
		}
		for name := range branch.properties() {
			if member, ok := members[name]; ok && branch.property(name).fits(member) {
				common++
			}
		}
		if common > most {
			best, most = branch, common
		}
	}
	return best
}

func (s *schema) mendObject(value any, mend func(*schema, any) any) object {
	given, _ := value.(object)
	members := object{}
	for _, name := range s.required() {
		members[name] = nil
	}
	maps.Copy(members, given)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		_, isDeclared := s.properties()[name]
		isForbidden := !isDeclared && s.keywords["additionalProperties"] == false
		if isForbidden || (members[name] == nil && !slices.Contains(s.required(), name) && !s.property(name).fits(nil)) {
			delete(members, name)
		} else {
			members[name] = mend(s.property(name), members[name])
		}
	}
	return members
}

func (s *schema) mendList(value any, mend func(*schema, any) any) []any {
	given, _ := value.([]any)
	if one, ok := value.(object); ok {
		given = []any{one}
	}
	leading := append(s.children("prefixItems"), s.children("items")...)
	fewest, _ := s.figure("minItems")
	length := max(len(given), int(min(fewest, mostBlanks)))
	if most, ok := s.figure("maxItems"); ok && most >= 0 && most < float64(length) {
		length = int(most)
	}
	items := make([]any, length)
	copy(items, given)
	for i := range items {
		if i < len(leading) {
			items[i] = mend(leading[i], items[i])
		} else {
			items[i] = mend(s.child("items"), items[i])
		}
	}
	return items
}

func (s *schema) blankNumber() any {
	step, ok := s.figure("multipleOf")
	if !ok || step <= 0 {
		step = 1
	}
	low, _ := s.figure("minimum")
	high, _ := s.figure("maximum")
	above, _ := s.figure("exclusiveMinimum")
	below, _ := s.figure("exclusiveMaximum")
	for _, n := range []float64{
		0, math.Ceil(low/step) * step, math.Floor(above/step+1) * step, math.Floor(high/step) * step, math.Ceil(below/step-1) * step,
		(low + above + high + below) / 2,
	} {
		if !math.IsInf(n, 0) && s.fits(number(n)) {
			return number(n)
		}
	}
	return number(0)
}

// blankFormats are for the clients that check formats.
var blankFormats = map[string]string{
	"date-time": "1970-01-01T00:00:00Z", "date": "1970-01-01", "time": "00:00:00Z", "duration": "PT0S",
	"email": "nobody@example.com", "hostname": "example.com", "uri": "https://example.com/", "url": "https://example.com/",
	"ipv4": "192.0.2.0", "ipv6": "2001:db8::", "uuid": "00000000-0000-4000-8000-000000000000",
}

func (s *schema) blankText() string {
	format, _ := s.keywords["format"].(string)
	if blank, ok := blankFormats[format]; ok && s.fits(blank) {
		return blank
	}
	shortest, _ := s.figure("minLength")
	length := int(max(0, min(shortest, mostBlanks)))
	pattern, _ := s.keywords["pattern"].(string)
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if pattern == "" || err != nil {
		return strings.Repeat("-", length)
	}
	return matchOf(parsed, &length)
}

// matchOf gives a short text that a pattern matches, and repeats what it can while lacking is above 0.
func matchOf(pattern *syntax.Regexp, lacking *int) string {
	var text strings.Builder
	switch pattern.Op {
	case syntax.OpLiteral:
		text.WriteString(string(pattern.Rune))
		*lacking -= len(pattern.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		text.WriteRune(memberOf(pattern.Rune))
		*lacking--
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range pattern.Sub {
			text.WriteString(matchOf(part, lacking))
		}
	case syntax.OpAlternate, syntax.OpPlus, syntax.OpStar, syntax.OpRepeat:
		fewest, most := pattern.Min, pattern.Max
		switch pattern.Op {
		case syntax.OpAlternate:
			fewest, most = 1, 1
		case syntax.OpPlus:
			fewest, most = 1, -1
		case syntax.OpStar:
			most = -1
		default:
		}
		if most < 0 {
			most = max(fewest, *lacking)
		}
		for i := 0; i < fewest || (i < most && *lacking > 0); i++ {
			text.WriteString(matchOf(pattern.Sub[0], lacking))
		}
	default:
	}
	return text.String()
}

// memberOf picks a character from pairs of bounds, the first from '0' on if there is one.
func memberOf(ranges []rune) rune {
	member := '0'
	for bounds := range slices.Chunk(ranges, 2) {
		if member = min(max(bounds[0], '0'), bounds[1]); member >= '0' {
			break
		}
	}
	return member
}
