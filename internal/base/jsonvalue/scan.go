package jsonvalue

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// deepest is the nesting at which jsontext and encoding/json give up too.
const deepest = 10_000

// invalid is returned in place of the position after a value.
const invalid = -1

func (o *Outline) scan() bool {
	end := o.scanValue(skipSpace(o.text, 0), 0)
	return end != invalid && skipSpace(o.text, end) == len(o.text)
}

func (o *Outline) scanValue(start, depth int) int {
	switch byteAt(o.text, start) {
	case '"':
		return o.scanString(start)
	case '{', '[':
		return o.scanContainer(start, depth+1)
	}
	end := literalEnd(o.text, start)
	o.add(start, end, false)
	return end
}

func (o *Outline) add(start, end int, escaped bool) {
	if !o.checkOnly {
		o.places = append(o.places, place{int32(start), int32(end), int32(len(o.places) + 1), escaped})
	}
}

func (o *Outline) scanContainer(start, depth int) int {
	if depth > deepest {
		return invalid
	}
	text, index, closer := o.text, len(o.places), byte(']')
	if text[start] == '{' {
		closer = '}'
	}
	o.add(start, start, false)
	i := skipSpace(text, start+1)
	for more := byteAt(text, i) != closer; more; {
		if closer == '}' {
			if byteAt(text, i) != '"' {
				return invalid
			}
			if i = skipSpace(text, o.scanString(i)); byteAt(text, i) != ':' {
				return invalid
			}
			i = skipSpace(text, i+1)
		}
		i = skipSpace(text, o.scanValue(i, depth))
		if more = byteAt(text, i) == ','; more {
			i = skipSpace(text, i+1)
		}
	}
	if byteAt(text, i) != closer {
		return invalid
	}
	if !o.checkOnly {
		o.places[index].end, o.places[index].next = int32(i+1), int32(len(o.places))
	}
	return i + 1
}

func (o *Outline) scanString(start int) int {
	text, escaped := o.text, false
	for i := start + 1; ; escaped = true {
		switch i = plainEnd(text, i); {
		case byteAt(text, i) == '"':
			o.add(start, i+1, escaped)
			return i + 1
		case byteAt(text, i) == '\\' && unescaped[byteAt(text, i+1)] != 0:
			i += len(`\n`)
		case codeUnit(text[i:]) != invalid:
			i += len(`\u0000`)
		default:
			return invalid
		}
	}
}

// plainEnd returns the position of the first quote, backslash or control
// character from i on, or len(text). It tests eight bytes at a time.
func plainEnd(text string, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	rest := text[i:]
	for ; len(rest) >= 8; rest = rest[8:] {
		eight := binary.LittleEndian.Uint64([]byte(rest[:8]))
		// A subtraction borrows from the high bit of the bytes below its operand.
		// Flipping one bit puts the quote right after the control characters.
		low, backslashes := eight^ones*('"'^' '), eight^ones*'\\'
		if stops := ((low - ones*(' '+1)) | (backslashes - ones)) &^ eight & highs; stops != 0 {
			return len(text) - len(rest) + bits.TrailingZeros64(stops)/8
		}
	}
	for rest != "" && rest[0] >= ' ' && rest[0] != '"' && rest[0] != '\\' {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// unescaped maps the byte after a backslash to the one that they stand for.
var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// codeUnit reads the \u escape that text starts with.
func codeUnit(text string) rune {
	if len(text) >= len(`\u0000`) && strings.HasPrefix(text, `\u`) {
		if unit, err := strconv.ParseUint(text[len(`\u`):len(`\u0000`)], 16, 16); err == nil {
			return rune(unit)
		}
	}
	return invalid
}

// unescape decodes the content of a valid string.
func unescape(content string) string {
	var out strings.Builder
	out.Grow(len(content))
	for {
		i := strings.IndexByte(content, '\\')
		if i < 0 {
			out.WriteString(content)
			return out.String()
		}
		out.WriteString(content[:i])
		if c := unescaped[content[i+1]]; c != 0 {
			out.WriteByte(c)
			content = content[i+len(`\n`):]
			continue
		}
		r := codeUnit(content[i:])
		if content = content[i+len(`\u0000`):]; utf16.IsSurrogate(r) {
			if r = utf16.DecodeRune(r, codeUnit(content)); r != utf8.RuneError {
				content = content[len(`\u0000`):]
			}
		}
		out.WriteRune(r)
	}
}

// literalEnd returns the end of the number, true, false or null at i.
func literalEnd(text string, i int) int {
	for _, word := range [...]string{"true", "false", "null"} {
		if strings.HasPrefix(text[i:], word) {
			return i + len(word)
		}
	}
	if byteAt(text, i) == '-' {
		i++
	}
	if byteAt(text, i) == '0' {
		i++
	} else {
		i = digitsEnd(text, i)
	}
	if byteAt(text, i) == '.' {
		i = digitsEnd(text, i+1)
	}
	if c := byteAt(text, i); c == 'e' || c == 'E' {
		if c = byteAt(text, i+1); c == '+' || c == '-' {
			i++
		}
		i = digitsEnd(text, i+1)
	}
	return i
}

// digitsEnd returns the end of one or more digits.
func digitsEnd(text string, start int) int {
	i := start
	for byteAt(text, i)-'0' < 10 {
		i++
	}
	if i == start {
		return invalid
	}
	return i
}

func skipSpace(text string, i int) int {
	for isSpace[byteAt(text, i)] {
		i++
	}
	return i
}

var isSpace = [256]bool{' ': true, '\t': true, '\r': true, '\n': true}

// byteAt gives 0 outside the text, so an invalid position stays invalid.
func byteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}
