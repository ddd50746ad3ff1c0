package detect

import (
	"math/bits"
	"strings"
)

// Dismiss is a quicker Scan for the most common text in a span. It reports true
// for a name such as "gen_ai.usage" or "tool_call", which cannot hold a match.
// In a tool's schema, where only shapes and assignments count, most sentences hold none either.
func (s *Scanner) Dismiss(text string, key Key) bool {
	if key.has(documentation) {
		return isShapeless(text) || isDismissible(text)
	}
	if !isDismissible(text) && (key.role.cue() != 0 || key.has(cutShort) || !isShortCode(text)) {
		return false
	}
	for i := 0; i < len(text); {
		w := wordAt(text, i)
		s.Filter.add(w.hash)
		i = w.end + 1
	}
	return true
}

// isShortCode reports whether text is a price, a flight's number, a date or a time, which only a key makes personal.
func isShortCode(text string) bool {
	const longest = 6
	if len(text) > longest {
		return len(text) == 10 && hasShape(text, "2099-99-99") || len(text) == 8 && hasShape(text, "99:99:99") || len(text) == 19 && hasShape(text, "2099-99-99T99:99:99")
	}
	letters := 0
	for i := range len(text) {
		if isUpper(text[i]) {
			letters++
		} else if !isDigit(text[i]) && text[i] != '.' {
			return false
		}
	}
	return letters < minSpelt || letters == len(text) || !isDigit(text[len(text)-1])
}

// isShapeless reports whether a sentence has no sign, number or long token that a shape needs, and states no password.
func isShapeless(text string) bool {
	const fewestDigits = 4 // of an IP address
	var tokenBytes uint32  // a bit for each of the last bytes
	digits := 0
	for rest := text; rest != ""; {
		var classes uint32 // of up to eight bytes, a bit for each
		if len(rest) >= 8 {
			t := &schemaBytes
			classes = t[rest[0]]<<7 | t[rest[1]]<<6 | t[rest[2]]<<5 | t[rest[3]]<<4 | t[rest[4]]<<3 | t[rest[5]]<<2 | t[rest[6]]<<1 | t[rest[7]]
			rest = rest[8:]
		} else {
			for i := range len(rest) {
				classes |= schemaBytes[rest[i]] << (7 - i)
			}
			rest = ""
		}
		tokenBytes = tokenBytes<<8 | classes&0xFF
		digits += bits.OnesCount8(uint8(classes / digitByte))
		if classes >= noWording || digits >= fewestDigits || hasRunOf13(tokenBytes) {
			return false
		}
	}
	return len(text) < len("password x") || !strings.Contains(text, "assw")
}

// hasRunOf13 reports whether as many bits in a row are set as the shortest provider's key has bytes.
func hasRunOf13(set uint32) bool {
	set &= set >> 1
	set &= set >> 2
	set &= set >> 4
	return set&(set>>5) != 0
}

const (
	inToken   = 1
	digitByte = 1 << 8
	noWording = 1 << 16
)

var schemaBytes = func() (table [256]uint32) {
	for c := range table {
		switch {
		case isDigit(byte(c)):
			table[c] = inToken | digitByte
		case isKeyByte(byte(c)):
			table[c] = inToken
		case !isOneOf(byte(c), " .,'()"):
			table[c] = noWording
		}
	}
	return table
}()

func isDismissible(text string) bool {
	const longest = 48
	if len(text) > longest {
		return false
	}
	for i := range len(text) {
		if c := text[i]; !isLower(c) && (c != '_' && c != '.' || i == 0 || text[i-1] == '.') {
			return false
		}
	}
	return true
}
