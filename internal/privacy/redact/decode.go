package redact

import (
	"encoding/binary"
	"html"
	"math/bits"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decoded is a text with one layer of escapes undone, and the way back from it.
type decoded struct {
	bytes    []byte
	shifts   []shift
	encoding encodings // how to write into the original what needs escaping
}

// shift records the positions just after an escape.
type shift struct{ decoded, original int32 }

func (d *decoded) reset(encoding encodings) {
	d.bytes, d.shifts, d.encoding = d.bytes[:0], d.shifts[:0], encoding
}

// original maps a position in the decoded text to the text that it came from.
func (d *decoded) original(position int32) int32 {
	i := sort.Search(len(d.shifts), func(i int) bool { return d.shifts[i].decoded > position })
	if i == 0 {
		return position
	}
	return d.shifts[i-1].original + position - d.shifts[i-1].decoded
}

// unescapeJSON decodes the inside of a JSON string. Bad escapes stay as they are.
func (d *decoded) unescapeJSON(text string) {
	d.reset(jsonString)
	out, n := slices.Grow(d.bytes, len(text))[:len(text)], 0 // no escape is shorter than what it stands for
	for i := 0; i < len(text); {
		if i+8 <= len(text) {
			eight := eightAt(text, i)
			binary.LittleEndian.PutUint64(out[n:], eight)
			backslashes := firstEqual(eight, '\\')
			if backslashes == 0 {
				i, n = i+8, n+8
				continue
			}
			plain := bits.TrailingZeros64(backslashes) / 8
			i, n = i+plain, n+plain
		} else if text[i] != '\\' {
			out[n], i, n = text[i], i+1, n+1
			continue
		}
		if byteAt(text, i+1) == '"' { // by far the most common
			out[n], i, n = '"', i+2, n+1
		} else {
			r, size := backslashEscape(text[i:])
			i, n = i+size, n+utf8.EncodeRune(out[n:], r)
		}
		d.shifts = append(d.shifts, shift{int32(n), int32(i)})
	}
	d.bytes = out[:n]
}

// backslashEscape reads the escape that text starts with, or else a plain backslash.
func backslashEscape(text string) (r rune, size int) {
	if len(text) < 2 {
		return '\\', 1
	}
	switch c := text[1]; c {
	case '"', '\\', '/', '\'':
		return rune(c), 2
	case 'n', 't', 'r', 'b', 'f':
		return rune("\n\t\r\b\f"[strings.IndexByte("ntrbf", c)]), 2
	case 'x':
		if r, ok := parseHex(text[2:], 2); ok {
			return r, 4
		}
	case 'u':
		r, ok := parseHex(text[2:], 4)
		if !ok {
			break
		}
		if utf16.IsSurrogate(r) && strings.HasPrefix(text[6:], `\u`) {
			low, _ := parseHex(text[8:], 4)
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				return pair, 12
			}
		}
		return r, 6
	}
	return '\\', 1
}

func parseHex(text string, digits int) (value rune, ok bool) {
	if len(text) < digits {
		return 0, false
	}
	for _, c := range []byte(text[:digits]) {
		switch {
		case c-'0' < 10:
			value = value<<4 | rune(c-'0')
		case (c|0x20)-'a' < 6:
			value = value<<4 | rune((c|0x20)-'a'+10)
		default:
			return 0, false
		}
	}
	return value, true
}

// traits are what a text's bytes say it may need beyond a plain scan.
type traits uint8

const (
	mayBeEscaped traits = 1 << iota
	mayHoldJSON
	mayHoldDataURL
)

var byteTraits = [256]traits{
	'\\': mayBeEscaped, '%': mayBeEscaped, '&': mayBeEscaped, '+': mayBeEscaped,
	0xC2: mayBeEscaped, 0xD9: mayBeEscaped, 0xE2: mayBeEscaped, 0xE3: mayBeEscaped, 0xEF: mayBeEscaped, // see plainForm
	'{': mayHoldJSON, ';': mayHoldDataURL,
}

// traitBytes are those that have a trait.
var traitBytes = func() (list []byte) {
	for c, traits := range byteTraits {
		if traits != 0 {
			list = append(list, byte(c))
		}
	}
	return list
}()

func traitsOf(text string) (all traits) {
	const long = 192 // from here on, a search for each byte is quicker than a look at each
	if len(text) >= long {
		for _, c := range traitBytes {
			if all&byteTraits[c] == 0 && strings.IndexByte(text, c) >= 0 {
				all |= byteTraits[c]
			}
		}
		return all
	}
	for ; len(text) >= 4; text = text[4:] {
		all |= byteTraits[text[0]] | byteTraits[text[1]] | byteTraits[text[2]] | byteTraits[text[3]]
	}
	for i := range len(text) {
		all |= byteTraits[text[i]]
	}
	return all
}

// unescapeProse undoes what may be escapes in a text of unknown origin:
// backslashes, percent and form encoding, HTML entities, and look-alikes of
// ASCII. It reports whether there were any.
func (d *decoded) unescapeProse(text string) bool {
	d.reset(verbatim)
	var form formField
	done := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if byteTraits[c]&mayBeEscaped == 0 {
			continue
		}
		r, size := d.proseEscape(text, i, &form)
		if size == 0 {
			continue
		}
		d.bytes = append(d.bytes, text[done:i]...)
		if c == '%' {
			d.bytes = append(d.bytes, byte(r))
		} else if r != invisible {
			d.bytes = utf8.AppendRune(d.bytes, r)
		}
		done = i + size
		d.shifts = append(d.shifts, shift{int32(len(d.bytes)), int32(done)})
		i = done - 1
	}
	if done == 0 {
		return false
	}
	d.bytes = append(d.bytes, text[done:]...)
	return true
}

// proseEscape reads the escape at i. Its size is 0 if there is none.
func (d *decoded) proseEscape(text string, i int, form *formField) (r rune, size int) {
	switch text[i] {
	case '\\':
		if r, size = backslashEscape(text[i:]); size == 1 {
			return 0, 0
		}
		d.encoding = jsonString
		return r, size
	case '%':
		if r, ok := parseHex(text[i+1:], 2); ok {
			return r, 3
		}
	case '+':
		if form.plusIsSpace(text, i) {
			return ' ', 1
		}
	case '&':
		return entity(text[i:])
	default:
		r, size = utf8.DecodeRuneInString(text[i:])
		if plain := plainForm(r, text[:i]); plain != r {
			return plain, size
		}
	}
	return 0, 0
}

func hasPercentEscape(text string) bool {
	for _, rest, found := strings.Cut(text, "%"); found; _, rest, found = strings.Cut(rest, "%") {
		if _, ok := parseHex(rest, 2); ok {
			return true
		}
	}
	return false
}

// replace returns e with another encoding in the place of the layer that was pushed on outer.
func (e encodings) replace(outer, layer, by encodings) encodings {
	width := func(e encodings) int { return (bits.Len64(uint64(e)) + 1) &^ 1 }
	inner := max(0, width(e)-width(outer.push(layer)))
	return outer.push(by)<<inner | e&(1<<inner-1)
}

// formField remembers the verdict on the field that the last plus sign was in.
type formField struct {
	end     int
	encoded bool
}

// plusIsSpace reports whether the '+' at i is inside the value of name=value,
// and that value is no e-mail address.
func (f *formField) plusIsSpace(text string, i int) bool {
	if i >= f.end {
		const separators = " \t\n\"'&?"
		start := f.end + strings.LastIndexAny(text[f.end:i], separators) + 1
		f.end = len(text)
		if n := strings.IndexAny(text[i:], separators); n >= 0 {
			f.end = i + n
		}
		field := text[start:f.end]
		equals := strings.IndexByte(field, '=')
		f.encoded = equals > 0 && start+equals < i && !strings.Contains(field, "@") && !strings.Contains(field, "%40")
	}
	return f.encoded && text[i-1] != '='
}

func entity(text string) (r rune, size int) {
	end := strings.IndexByte(text[:min(len(text), len("&#x10FFFF;"))], ';')
	if end < 2 {
		return 0, 0
	}
	plain := html.UnescapeString(text[:end+1])
	if r, size = utf8.DecodeRuneInString(plain); size != len(plain) {
		return 0, 0
	}
	return plainForm(r, ""), end + 1
}

const invisible rune = -1

// plainForm returns the ASCII that r passes for after the text before it, or r.
func plainForm(r rune, before string) rune {
	switch {
	case r == '\u00A0' || '\u2000' <= r && r <= '\u200A' || r == '\u202F' || r == '\u3000':
		return ' '
	case r == '\u00AD' || '\u200B' <= r && r <= '\u200F' || '\u202A' <= r && r <= '\u202E' || r == '\u2060' || r == '\uFEFF':
		return invisible
	case '\u2010' <= r && r <= '\u2013' || r == '\u2212':
		if before != "" && before[len(before)-1] != ' ' {
			return '-'
		}
	case '\uFF01' <= r && r <= '\uFF5E': // full width
		return r - '\uFF01' + '!'
	case '\u0660' <= r && r <= '\u0669': // Arabic-Indic digits
		return r - '\u0660' + '0'
	}
	return r
}
