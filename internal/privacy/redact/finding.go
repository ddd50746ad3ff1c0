package redact

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// leaf is a fully decoded text in which something was found.
type leaf struct{ text string }

// finding is a match, placed both in its leaf and in the text as it arrived.
type finding struct {
	kind       Kind
	leaf       *leaf
	from, to   int32 // in the leaf
	start, end int32 // in the text as it arrived
	member     int32 // if it is in the name of a JSON member, that member's position from 1
	number     bool  // it is a whole JSON number, so a marker needs quotes
	said       bool  // it is in a message, whose length and wording bear on the next
	encodings  encodings
}

func (f *finding) value() string { return f.leaf.text[f.from:f.to] }

// hasNeighbours reports whether replacing f can change how other text is read.
func hasNeighbours(f finding) bool {
	return f.from > 0 || int(f.to) < len(f.leaf.text) || f.member > 0 || f.said
}

// encodings is the stack of escapings around a finding, two bits each, innermost lowest.
type encodings uint64

const (
	verbatim encodings = iota
	jsonString
	percent
)

func (e encodings) push(inner encodings) encodings {
	if inner == verbatim {
		return e
	}
	return e<<2 | inner
}

func (e encodings) encode(text string) string {
	for ; e != 0; e >>= 2 {
		if e&3 == percent {
			text = strings.ReplaceAll(url.QueryEscape(text), "+", "%20")
		} else {
			quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced, and the error only says so
			text = string(quoted[1 : len(quoted)-1])
		}
	}
	return text
}

// appendEncoded appends text in the place of f, escaped as f was.
func (f *finding) appendEncoded(out []byte, text string) []byte {
	if value := jsontext.Value(text); f.number && (value.Kind() != '0' || !value.IsValid()) {
		text = `"` + jsonString.encode(text) + `"`
	}
	return append(out, f.encodings.encode(text)...)
}

// appendMarker appends f's marker, which no encoding needs to escape.
func (s *Scope) appendMarker(out []byte, f finding) []byte {
	quote := ""
	if f.number {
		quote = f.encodings.encode(`"`)
	}
	out = append(append(append(out, quote...), detect.MarkerPrefix...), f.kind...)
	out = append(append(s.hasher.appendSuffix(out, &f), ']'), quote...)
	return AppendMemberSuffix(out, int(f.member)-1)
}

// AppendMemberSuffix appends what keeps the redacted name of the member at this
// index from repeating an earlier one.
func AppendMemberSuffix(out []byte, index int) []byte {
	if index <= 0 {
		return out
	}
	return strconv.AppendInt(append(out, '#'), int64(index+1), 10)
}

func byPosition(a, b finding) int {
	if a.start != b.start {
		return cmp.Compare(a.start, b.start)
	}
	return cmp.Or(cmp.Compare(b.end, a.end), cmp.Compare(a.kind, b.kind))
}

// merge sorts findings and joins those that overlap, under the kind of the longest.
func merge(findings []finding) []finding {
	slices.SortFunc(findings, byPosition)
	merged := findings[:0]
	for _, f := range findings {
		if len(merged) == 0 || f.start >= merged[len(merged)-1].end {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		if f.end-f.start > last.end-last.start {
			last.kind = f.kind
		}
		if f.leaf == last.leaf {
			last.to = max(last.to, f.to)
		}
		last.end = max(last.end, f.end)
	}
	return merged
}

// splice returns text with what write appends in the place of each merged finding.
func splice(text string, findings []finding, write func(out []byte, f finding) []byte) string {
	if len(findings) == 0 {
		return text
	}
	size := len(text)
	for i := range findings {
		size += len(detect.MarkerPrefix) + len(findings[i].kind) + 1 - int(findings[i].end-findings[i].start)
	}
	out, done := make([]byte, 0, size+16), int32(0)
	for _, f := range findings {
		out, done = write(append(out, text[done:f.start]...), f), f.end
	}
	return asString(append(out, text[done:]...))
}

// asString views bytes as a string, which is valid until they are written to.
func asString(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }
