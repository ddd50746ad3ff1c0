package redact

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// stringToken is a quoted string whose content is text[start:end]. In one that
// was cut off, next equals end.
type stringToken struct {
	start, end, next int
	escaped          bool
}

func (t stringToken) shifted(by int) stringToken {
	return stringToken{t.start + by, t.end + by, t.next + by, t.escaped}
}

// proseBytes without a quote show that a string holds no JSON, so that a call to IndexByte pays.
const proseBytes = 24

// readString is quickest for the usual string, which is short and has no escapes.
func readString(text string, open int) stringToken {
	quote, i := text[open], open+1
	for ; i+8 <= len(text) && i-open <= proseBytes; i += 8 {
		if stops := firstEqual(eightAt(text, i), quote) | firstEqual(eightAt(text, i), '\\'); stops != 0 {
			if i += bits.TrailingZeros64(stops) / 8; text[i] == quote {
				return stringToken{start: open + 1, end: i, next: i + 1}
			}
			break
		}
	}
	return restOfString(text, open, i)
}

// restOfString tests eight bytes at a time from i on: JSON inside a string has a quote every few bytes.
func restOfString(text string, open, i int) stringToken {
	token, quote := stringToken{start: open + 1}, text[open]
	for lastQuote := open; i < len(text); {
		if i-lastQuote > proseBytes {
			next := strings.IndexByte(text[i:], quote)
			if next < 0 {
				next = len(text) - i
			}
			// The backslashes before the quote are left for the rules below.
			passed := strings.TrimRight(text[i:i+next], `\`)
			token.escaped = token.escaped || strings.IndexByte(passed, '\\') >= 0
			if i, lastQuote = i+len(passed), i+next; i == len(text) {
				break
			}
		}
		if i+8 <= len(text) {
			eight := eightAt(text, i)
			backslashes := bytesEqual(eight, '\\')
			if backslashes&(backslashes<<8) == 0 { // so each escapes the byte after it
				quotes := bytesEqual(eight, quote)
				closing := quotes &^ (backslashes << 8)
				token.escaped = token.escaped || backslashes&(closing-1)&^closing != 0
				if closing != 0 {
					token.end = i + bits.TrailingZeros64(closing)/8
					token.next = token.end + 1
					return token
				}
				if quotes != 0 {
					lastQuote = i
				}
				i += 8 + int(backslashes>>63)
				continue
			}
		}
		switch text[i] {
		case quote:
			token.end, token.next = i, i+1
			return token
		case '\\':
			token.escaped, i = true, i+1
		}
		i++
	}
	token.end, token.next = len(text), len(text)
	return token
}

func eightAt(text string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(text[i : i+8])) }

// firstEqual is bytesEqual in fewer steps, and is right only up to the first such byte.
func firstEqual(eight uint64, c byte) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	differing := eight ^ ones*uint64(c)
	return (differing - ones) &^ differing & highs
}

// bytesEqual sets the high bit of each of eight bytes that is c.
func bytesEqual(eight uint64, c byte) uint64 {
	const ones, lows = 0x0101010101010101, 0x7F7F7F7F7F7F7F7F
	differing := eight ^ ones*uint64(c)
	return ^((differing&lows + lows) | differing | lows)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func skipSpace(text string, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

// endsValue reports whether a JSON value can end at i.
func endsValue(text string, i int) bool {
	i = skipSpace(text, i)
	return i == len(text) || text[i] == ',' || text[i] == '}' || text[i] == ']'
}

func isNumber(token string) bool {
	digits := func() bool {
		n := 0
		for n < len(token) && token[n]-'0' < 10 {
			n++
		}
		token = token[n:]
		return n > 0
	}
	token = strings.TrimPrefix(token, "-")
	if !digits() {
		return false
	}
	if byteAt(token, 0) == '.' {
		token = token[1:]
		digits()
	}
	if byteAt(token, 0)|0x20 == 'e' {
		token = strings.TrimLeft(token[1:], "+-")
		digits()
	}
	return token == ""
}

// startsDocument reports whether the text from i on is an object, an array or one string.
func startsDocument(text string, i int) bool {
	if text[i] == '"' {
		return skipSpace(text, readString(text, i).next) == len(text)
	}
	return text[i] == '{' || text[i] == '['
}

// nextObject returns where the next {"name": starts, or len(text).
func nextObject(text string, i int) int {
	for {
		n := strings.IndexByte(text[i:], '{')
		if n < 0 {
			return len(text)
		}
		brace := i + n
		i = skipSpace(text, brace+1)
		if isQuote(byteAt(text, i)) && byteAt(text, skipSpace(text, readString(text, i).next)) == ':' {
			return brace
		}
	}
}

// objectEnd returns the end of the object at i by its braces alone, or -1, and its longest string.
func objectEnd(text string, i int) (end int, longest stringToken) {
	for open := 0; i < len(text); i++ {
		switch text[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i + 1, longest
			}
		case '"':
			token := readString(text, i)
			if i = token.end; token.end-token.start > longest.end-longest.start {
				longest = token
			}
		case '\'':
			return -1, longest
		}
	}
	return -1, longest
}
