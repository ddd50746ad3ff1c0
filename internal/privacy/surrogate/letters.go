package surrogate

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is a run of letters, or of digits, at text[start:end].
type token struct{ start, end int }

func isLetter(r rune) bool { return unicode.IsLetter(r) || (r >= utf8.RuneSelf && unicode.IsMark(r)) }
func isDigit(r rune) bool  { return '0' <= r && r <= '9' }

// isIdeograph is true in scripts that put no space between words, where each
// character is therefore a token.
func isIdeograph(r rune) bool { return r >= 0x3040 && r < 0xD7B0 }

// tokenAt returns the first token that starts at or after from.
func tokenAt(text string, from int) (token, bool) {
	for offset, first := range text[from:] {
		alike := isLetter
		if isDigit(first) {
			alike = isDigit
		} else if !isLetter(first) {
			continue
		}
		t := token{from + offset, from + offset + utf8.RuneLen(first)}
		for !isIdeograph(first) && t.end < len(text) {
			r, size := utf8.DecodeRuneInString(text[t.end:])
			if !alike(r) || isIdeograph(r) {
				break
			}
			t.end += size
		}
		return t, true
	}
	return token{}, false
}

func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for t, ok := tokenAt(text, 0); ok && yield(t); {
			t, ok = tokenAt(text, t.end)
		}
	}
}

func (t token) in(text string) string { return text[t.start:t.end] }

func fold(text string) string { return norm.NFC.String(strings.ToLower(text)) }

// essence is a value without its case, spacing and punctuation.
func essence(value string) string {
	var out strings.Builder
	for t := range tokens(value) {
		out.WriteString(fold(t.in(value)))
	}
	return out.String()
}

func digitsOf(value string) string {
	return strings.Map(func(r rune) rune {
		if isDigit(r) {
			return r
		}
		return -1
	}, value)
}

// eachToken replaces the tokens of value, and keeps what is between them.
func eachToken(value string, replace func(string) string) string {
	var out strings.Builder
	done := 0
	for t := range tokens(value) {
		out.WriteString(value[done:t.start] + replace(t.in(value)))
		done = t.end
	}
	return out.String() + value[done:]
}

// Letters change within their class, which keeps a word pronounceable.
var (
	asciiClasses = [][]rune{[]rune("aeiou"), []rune("bcdfgklmnprstvz"), []rune("hjwy"), []rune("qx"), []rune("0123456789")}
	nonZero      = []rune("123456789")
	blockClasses sync.Map // the first rune of a block, to its lower-case letters
)

// classOf returns the runes, r among them, that may stand for the lower-case r.
func classOf(r rune) []rune {
	for _, class := range asciiClasses {
		if slices.Contains(class, r) {
			return class
		}
	}
	isMember := func(c rune) bool {
		return unicode.IsLetter(c) && unicode.ToLower(unicode.ToUpper(c)) == c && norm.NFKC.IsNormalString(string(c))
	}
	if !isMember(r) {
		return []rune{r}
	}
	size := rune(0x80)
	if r >= 0x4000 {
		size = 0x400
	}
	first := r &^ (size - 1)
	if class, ok := blockClasses.Load(first); ok {
		return class.([]rune)
	}
	var class []rune
	for c := first; c < first+size; c++ {
		if isMember(c) {
			class = append(class, c)
		}
	}
	blockClasses.Store(first, class)
	return class
}

// scramble permutes lower-case letters and digits, each within its class. A
// leading zero is neither gained nor lost, so that a number stays a number.
func (k Key) scramble(tweak, text string) string { return k.shift(tweak, text, +1) }

func (k Key) shift(tweak, text string, direction int) string {
	runes := []rune(text)
	classes, places := make([][]rune, len(runes)), make([]place, len(runes))
	for i, r := range runes {
		switch classes[i] = classOf(r); {
		case i == 0 && r == '0':
			classes[i] = []rune{r}
		case i == 0 && isDigit(r):
			classes[i] = nonZero
		}
		places[i] = place{slices.Index(classes[i], r), len(classes[i])}
	}
	k.step(tweak, places, direction)
	for i, p := range places {
		runes[i] = classes[i][p.digit]
	}
	return string(runes)
}

// Endings keep an invented word from being a real word, or someone's real name.
// All have one length, so they cannot make two words equal.
var (
	afterVowel     = strings.Fields("vek zun rix dov kez lup mur nox tav wyn")
	afterConsonant = strings.Fields("evo uza ixa ovu eku ulo yra oxi avu ezo")
)

// word invents a word for a token, in the same letter case.
func (k Key) word(text string) string {
	invented := k.scramble("word", fold(text))
	if first, size := utf8.DecodeRuneInString(invented); unicode.Is(unicode.Latin, first) && size < len(invented) {
		endings := afterConsonant
		if strings.ContainsAny(invented[len(invented)-1:], "aeiou") {
			endings = afterVowel
		}
		invented += endings[int(k.Sum("ending", []byte(invented))[0])%len(endings)]
	}
	return inCaseOf(norm.NFC.String(text), invented)
}

// originalWord undoes word, in lower case. It reports false if word cannot have made the text.
func (k Key) originalWord(invented string) (string, bool) {
	const endingLength = 3
	stem := fold(invented)
	if first, size := utf8.DecodeRuneInString(stem); unicode.Is(unicode.Latin, first) && size+endingLength < len(stem) {
		stem = stem[:len(stem)-endingLength]
	}
	original := k.shift("word", stem, -1)
	return original, k.word(original) == fold(invented)
}

// inCaseOf gives each letter of text the case of the one at its place in model.
func inCaseOf(model, text string) string {
	runes, pattern := []rune(text), []rune(model)
	for i := range runes {
		if len(pattern) > 0 && unicode.IsUpper(pattern[min(i, len(pattern)-1)]) {
			runes[i] = unicode.ToUpper(runes[i])
		}
	}
	return string(runes)
}

// laidOutAs writes the letters and digits of an essence over those of value.
func laidOutAs(value, invented string) string {
	rest := []rune(invented)
	return eachToken(norm.NFC.String(value), func(old string) string {
		n := min(utf8.RuneCountInString(old), len(rest))
		piece := string(rest[:n])
		rest = rest[n:]
		return inCaseOf(old, piece)
	})
}
