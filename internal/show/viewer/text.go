package viewer

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/diff"
	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/prose"
)

// The most that is shown of one value, in bytes.
const (
	valueLimit     = 12_000
	attributeLimit = 2_000
	previewLimit   = 140
)

// text is case text in pieces, which the templates escape like any other string.
type text struct {
	Pieces []piece
	// Omitted counts the bytes past the limit.
	Omitted int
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
type marker struct{ surrogates *prose.Phrases }

func newMarker(surrogates []string) *marker {
	spellings := slices.Clone(surrogates)
	for _, surrogate := range surrogates {
		quoted := string(jsonvalue.Quote(surrogate))
		spellings = append(spellings, quoted[1:len(quoted)-1])
	}
	return &marker{prose.NewPhrases(spellings)}
}

func (m *marker) prose(value string, limit int) text {
	return m.stretch(value, diff.Range{End: len(value)}, limit)
}

// stretch is a part of value. What the limit leaves of a surrogate keeps its mark.
func (m *marker) stretch(value string, part diff.Range, limit int) text {
	if part.Start == part.End {
		return text{}
	}
	end := part.End
	if end-part.Start > limit {
		end = max(part.Start, runeStart(value, part.Start+limit))
	}
	return text{m.pieces(value, diff.Range{Start: part.Start, End: end}), part.End - end}
}

// value lays JSON out, and leaves other text as it is.
func (m *marker) value(value string) text { return m.prose(indent(value), valueLimit) }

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

// runeStart goes back to the start of the character at an offset.
func runeStart(value string, at int) int {
	for stop := max(0, at-utf8.UTFMax); at > stop && at < len(value) && !utf8.RuneStart(value[at]); {
		at--
	}
	return at
}

// longestMark is how far before a stretch a mark is looked for that reaches into it.
const longestMark = 256

func (m *marker) pieces(value string, part diff.Range) (pieces []piece) {
	done := part.Start
	add := func(end int, as mark) {
		if end = min(end, part.End); end > done {
			pieces, done = append(pieces, piece{strings.ToValidUTF8(value[done:end], "\uFFFD"), as}), end
		}
	}
	for at := max(0, part.Start-longestMark); at < part.End; {
		length, found := m.markAt(value, at)
		if length > 0 {
			add(at, "")
			add(at+length, found)
		}
		at += max(1, length)
	}
	add(part.End, "")
	return pieces
}

func (m *marker) markAt(value string, at int) (length int, found mark) {
	if value[at] == '[' {
		if left := redaction.FindString(value[at:]); left != "" {
			return len(left), redactionMark
		}
	}
	return m.surrogates.At(value, at), surrogateMark
}
