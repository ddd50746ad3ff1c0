package genai

import (
	"math/bits"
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

// markedCut reports whether an instrumentation ended text with a note that it
// left the rest out.
func markedCut(text string) bool {
	tail := strings.ToLower(text[max(0, len(text)-len(" more items]")):])
	for _, mark := range []string{"[truncated]", "(truncated)", "<truncated>", " more items]"} {
		if strings.HasSuffix(tail, mark) {
			return true
		}
	}
	return false
}

// isPlaceholder reports whether text stands for content that was not recorded.
func isPlaceholder(text string) bool {
	switch text {
	case "__REDACTED__", "<elided>", "<redacted>", "<not specified>", "<not serializable>":
		return true
	}
	return strings.HasPrefix(text, "[REDACTED") && strings.IndexByte(text, ']') == len(text)-1
}
