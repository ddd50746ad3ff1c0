package detect

import (
	"slices"
	"strings"
)

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLower(c byte) bool  { return c-'a' < 26 }
func isUpper(c byte) bool  { return c-'A' < 26 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// isOneOf is for sets so small that a call to IndexByte would cost more than the search.
func isOneOf(c byte, set string) bool {
	for i := range len(set) {
		if set[i] == c {
			return true
		}
	}
	return false
}

// byteClass is a table of the bytes that pass a test, for a test that is run on every byte of a text.
type byteClass [256]bool

func classOf(test func(byte) bool) *byteClass {
	class := new(byteClass)
	for c := range class {
		class[c] = test(byte(c))
	}
	return class
}

// end returns the end of the run of the class's bytes that starts at i.
func (class *byteClass) end(text string, i int) int {
	for i < len(text) && class[text[i]] {
		i++
	}
	return i
}

// at returns text[i], or 0 outside text, so that look-around needs no bounds checks.
func at(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// skip returns the end of the run of bytes in class that starts at i, at most limit bytes on.
func skip(text string, i, limit int, class func(byte) bool) int {
	for end := min(len(text), i+limit); i < end && class(text[i]); {
		i++
	}
	return i
}

// skipBack returns the start of the run of bytes in class that ends at i, at most limit bytes back.
func skipBack(text string, i, limit int, class func(byte) bool) int {
	for start := max(0, i-limit); i > start && class(text[i-1]); {
		i--
	}
	return i
}

// tally counts the classes of a text's bytes.
type tally struct{ digits, lower, upper, spaces, other int }

func count(text string) tally {
	var counts [8]int // by class, without a branch: the classes of an id's bytes are unpredictable
	for i := range len(text) {
		counts[tallyClasses[text[i]]&7]++
	}
	return tally{other: counts[0], digits: counts[1], lower: counts[2], upper: counts[3], spaces: counts[4]}
}

var tallyClasses = func() (table [256]uint8) {
	for c := range table {
		table[c] = uint8(1 + slices.Index([]bool{isDigit(byte(c)), isLower(byte(c)), isUpper(byte(c)), c <= ' '}, true))
	}
	return table
}()

func (t tally) letters() int { return t.lower + t.upper }

// hasShape reports whether text starts with the shape, in which 9 is a digit,
// A a capital, h a hex digit and anything else itself.
func hasShape(text, shape string) bool {
	if len(text) < len(shape) {
		return false
	}
	for i := range len(shape) {
		ok := text[i] == shape[i]
		switch shape[i] {
		case '9':
			ok = isDigit(text[i])
		case 'A':
			ok = isUpper(text[i])
		case 'h':
			ok = isHex(text[i])
		}
		if !ok {
			return false
		}
	}
	return true
}

func hasSuffixFold(text, suffix string) bool {
	return len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix)
}
