package viewer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// The most that is shown of one value, in bytes.
const (
	valueLimit     = 12_000
	attributeLimit = 2_000
	previewLimit   = 140
)

// text is case text in pieces, which the templates escape like any other string.
type text struct {
	Lines []line
	// Omitted counts the bytes past the limit.
	Omitted int
}

type line struct {
	Pieces []piece
	// Differs marks a line that the value beside this one lacks.
	Differs bool
}

type piece struct {
	Text string
	Mark mark
}

type mark string

const (
	surrogateMark mark = "surrogate"
	redactionMark mark = "redaction"
)

var redaction = regexp.MustCompile(`^\[REDACTED[^\[\]]{0,100}\]`)

// marker finds one case's surrogates, and what redaction left, in its text.
type marker struct {
	surrogates map[string]bool
	// lengths lists those of the surrogates by their first byte, longest first.
	lengths map[byte][]int
}

func newMarker(surrogates []string) *marker {
	m := &marker{surrogates: map[string]bool{}, lengths: map[byte][]int{}}
	for _, surrogate := range surrogates {
		quoted := string(jsonvalue.Quote(surrogate))
		m.surrogates[surrogate], m.surrogates[quoted[1:len(quoted)-1]] = true, true
	}
	delete(m.surrogates, "")
	for _, surrogate := range slices.SortedFunc(maps.Keys(m.surrogates), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if lengths := m.lengths[surrogate[0]]; len(lengths) == 0 || lengths[len(lengths)-1] != len(surrogate) {
			m.lengths[surrogate[0]] = append(lengths, len(surrogate))
		}
	}
	return m
}

func (m *marker) prose(value string, limit int) text {
	if value == "" {
		return text{}
	}
	kept, omitted := cut(value, limit)
	return text{[]line{{Pieces: m.pieces(kept)}}, omitted}
}

// value lays JSON out, and leaves other text as it is.
func (m *marker) value(value string) text { return m.prose(indent(value), valueLimit) }

// beside is value, with the lines marked that other lacks.
func (m *marker) beside(value, other string) text {
	bare := func(l string) string { return strings.TrimRight(l, ",\n") }
	others := map[string]bool{}
	for l := range strings.Lines(indent(other)) {
		others[bare(l)] = true
	}
	kept, omitted := cut(indent(value), valueLimit)
	t := text{Omitted: omitted}
	for l := range strings.Lines(kept) {
		t.Lines = append(t.Lines, line{m.pieces(l), !others[bare(l)]})
	}
	return t
}

// maxIndentedDepth keeps indentation from multiplying the size of a value.
const maxIndentedDepth = 32

// indent sorts keys, so that two values line up.
func indent(value string) string {
	parsed, isJSON := jsonvalue.Unwrap(value)
	if !isJSON || isDeeperThan(parsed, maxIndentedDepth) {
		return value
	}
	encoded := jsontext.Value(jsonvalue.Encode(parsed))
	if encoded.Indent(jsontext.WithIndent("  ")) != nil {
		return value
	}
	return string(encoded)
}

func isDeeperThan(value any, depth int) bool {
	children, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		children = slices.Collect(maps.Values(object))
	}
	return depth < 0 || slices.ContainsFunc(children, func(child any) bool { return isDeeperThan(child, depth-1) })
}

func cut(value string, limit int) (kept string, omitted int) {
	if len(value) > limit {
		for limit > 0 && !utf8.RuneStart(value[limit]) {
			limit--
		}
		value, omitted = value[:limit], len(value)-limit
	}
	return strings.ToValidUTF8(value, "\uFFFD"), omitted
}

func (m *marker) pieces(value string) (pieces []piece) {
	plain := 0
	for at := 0; at < len(value); {
		length, found := m.markAt(value, at)
		if length == 0 {
			at++
			continue
		}
		pieces = append(pieces, piece{Text: value[plain:at]}, piece{value[at : at+length], found})
		at += length
		plain = at
	}
	return append(pieces, piece{Text: value[plain:]})
}

func (m *marker) markAt(value string, at int) (length int, found mark) {
	if value[at] == '[' {
		if left := redaction.FindString(value[at:]); left != "" {
			return len(left), redactionMark
		}
	}
	for _, length := range m.lengths[value[at]] {
		if end := at + length; end <= len(value) && m.surrogates[value[at:end]] && !isInsideWord(value, at) && !isInsideWord(value, end) {
			return length, surrogateMark
		}
	}
	return 0, ""
}

// isInsideWord knows only scripts that have case, since the others need no space
// between words. The n of an escaped line break starts no word.
func isInsideWord(value string, at int) bool {
	before, size := utf8.DecodeLastRuneInString(value[:at])
	after, _ := utf8.DecodeRuneInString(value[at:])
	inWord := func(r rune) bool { return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Nd) }
	return inWord(before) && inWord(after) && !strings.HasSuffix(value[:at-size], `\`)
}
