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

func readString(text string, open int) stringToken {
	token, quote := stringToken{start: open + 1}, text[open]
	for i := token.start; ; i += 2 {
		if i = quoteOrBackslash(text, i, quote); i >= len(text) {
			token.end, token.next = len(text), len(text)
			return token
		}
		if text[i] == quote {
			token.end, token.next = i, i+1
			return token
		}
		token.escaped = true
	}
}

// quoteOrBackslash returns the first of either from i on, or a position past
// the text. It tests eight bytes at a time: JSON inside a string has a quote
// every few bytes, too often for a call to IndexByte to pay.
func quoteOrBackslash(text string, i int, quote byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		eight := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
		a, b := eight^ones*uint64(quote), eight^ones*'\\'
		if zeros := ((a-ones)&^a | (b-ones)&^b) & highs; zeros != 0 {
			return i + bits.TrailingZeros64(zeros)/8
		}
	}
	for i < len(text) && text[i] != quote && text[i] != '\\' {
		i++
	}
	return i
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

// objectEnd returns the end of the object at i by its braces alone, or -1.
func objectEnd(text string, i int) int {
	for open := 0; i < len(text); i++ {
		switch text[i] {
		case '{':
			open++
		case '}':
			if open--; open == 0 {
				return i + 1
			}
		case '"':
			i = readString(text, i).end
		case '\'':
			return -1
		}
	}
	return -1
}
