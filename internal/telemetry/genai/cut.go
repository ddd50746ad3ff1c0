package genai

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Visibility says how much of a surface a span shows.
type Visibility int

// Only a surface that is Shown may be hashed or replayed.
const (
	Hidden Visibility = iota
	CutShort
	Shown
)

// shortestLimit is the lowest value length limit that anyone would set.
const shortestLimit = 32

// atLimit guesses whether the SDK's value length limit cut a plain text, which
// leaves no flag. Such a text is as long as any on its span, and either another
// text stops at the same length or that length is a round number.
func atLimit(attrs pcommon.Map, text string) bool {
	if len(text) < shortestLimit {
		return false
	}
	runes, units := lengths(text)
	tied := false
	for _, value := range attrs.All() {
		other := value.Str()
		if len(other) < runes || other == text {
			continue
		}
		if len(other) > utf8.UTFMax*units {
			return false
		}
		otherRunes, otherUnits := lengths(other)
		if otherRunes > runes && otherUnits > units {
			return false
		}
		tied = tied || otherRunes == runes || otherUnits == units
	}
	return tied || isRound(runes) || isRound(units)
}

// lengths measures text as Python and Go do, and as JavaScript does.
func lengths(text string) (runes, utf16Units int) {
	for _, r := range text {
		runes++
		if r > 0xFFFF {
			utf16Units++
		}
	}
	return runes, runes + utf16Units
}

func isRound(n int) bool {
	if n < 100 {
		return false
	}
	powerOfTwo := bits.OnesCount(uint(n)) == 1 || bits.OnesCount(uint(n+1)) == 1
	return powerOfTwo || n%1024 == 0 || n%500 == 0 || (n < 1000 && n%100 == 0)
}

// markedCut reports whether an instrumentation left a note in place of a text, or of its end.
func markedCut(text string) bool {
	if text == "" || strings.IndexByte(noteEndings, text[len(text)-1]) < 0 {
		return false
	}
	tail := strings.ToLower(text[max(0, len(text)-longestNote):])
	for _, mark := range []string{"[truncated]", "(truncated)", "<truncated>", " more items]"} {
		if strings.HasSuffix(tail, mark) {
			return true
		}
	}
	return mentionsLoss(tail) && (cutNote.MatchString(tail) || (len(text) <= longestNote && lossNote.MatchString(tail) && !isPlaceholder(text)))
}

// IsCut reports whether a chat's text is or holds a vendor's note that it left
// something out. In a chat, a text that ends with such a note is what the model saw.
func IsCut(text string) bool {
	return (len(text) <= longestNote && markedCut(text) && lossNote.MatchString(strings.ToLower(text))) || holdsPlaceholder(text)
}

const (
	longestNote = 160
	noteEndings = ">])_dD"
)

// Each vendor words its note differently, so these go by its form.
var (
	lossWords = []string{
		"truncat", "scrub", "redact", "mask", "omit", "elid", "filtered", "dropped", "hidden", "removed",
		"too l", "limit", "serializ", "not captured", "not recorded", "more char", "more bytes",
	}
	lossNote = regexp.MustCompile(`^(<<?[^<>"=/]+>>?|\[[^\[\]"',][^\[\]",]*\]|_*redacted_*)$`)
	cutNote  = regexp.MustCompile(`(\.\.\.|…) ?(truncated|[(\[<][^()\[\]<>"]*(truncated|more char|more bytes)[^()\[\]<>"]*[)\]>])$|` +
		`[(\[<][^()\[\]<>"]*truncated[^()\[\]<>"]*(char|byte|size|length|limit)[^()\[\]<>"]*[)\]>]$`)
)

var bracketed = regexp.MustCompile(`[\[<][^\[\]<>"]{5,160}[\]>]|\*{4,}`)

// noteInside returns a part of a text that may be a note of a loss, or "".
func noteInside(text string) string {
	if !strings.ContainsAny(text, "[<*") {
		return ""
	}
	for _, note := range bracketed.FindAllString(text, -1) {
		if note[0] == '*' || note == "[object Object]" || mentionsLoss(strings.ToLower(note)) {
			return note
		}
	}
	return ""
}

func mentionsLoss(lower string) bool {
	if lower == "" || !strings.ContainsRune(noteEndings, rune(lower[len(lower)-1])) {
		return false
	}
	return slices.ContainsFunc(lossWords, func(word string) bool { return strings.Contains(lower, word) })
}

// holdsPlaceholder finds a vendor's note in place of a part of a value. It
// knows fewer words than markedCut, since a tool's own data may say "<hidden>".
func holdsPlaceholder(text string) bool {
	return slices.ContainsFunc(placeholders, func(note needle) bool { return note.in(text) })
}

var placeholders = []needle{
	newNeedle("[Scrubbed due to "), newNeedle("__REDACTED__"), newNeedle("<truncated due to "), newNeedle(`truncated]"`), newNeedle(`truncated>"`),
	newNeedle("<not serializable"), newNeedle("redacted-by-litellm"), newNeedle(`"[Filtered]"`), newNeedle("@@@langfuseMedia:"),
}

// isPlaceholder reports whether text stands for content that was not recorded.
func isPlaceholder(text string) bool {
	switch text {
	case "__REDACTED__", "<elided>", "<redacted>", "<not specified>", "<not serializable>":
		return true
	}
	return strings.HasPrefix(text, "[REDACTED") && strings.IndexByte(text, ']') == len(text)-1
}
