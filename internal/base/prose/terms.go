package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A text is searched by its terms. They are its units, each a word, a number, a
// symbol or a character of an unspaced script, and each two units that touch. A
// query asks for the pairs where it has any, so B-2057 finds "b2057" and not "plan
// B for A-2057".

const (
	maxTermBytes = 40
	// minPrefixLetters is the shortest word that also finds those that start with it.
	minPrefixLetters = 3
	// joiners keep the units on both sides of them in touch.
	joiners = "-_.@/:'+–"
)

// Sought is a term that a query asks for. It holds no ASCII but letters and digits.
type Sought struct {
	Term string
	// IsPrefix is set if a longer term will do.
	IsPrefix bool
}

// Terms lists what a text can be found by, once each and in order.
func Terms(text string) (terms []string) {
	seen := map[string]bool{}
	add := func(term string) {
		if term = clip(term); !seen[term] {
			seen[term], terms = true, append(terms, term)
		}
	}
	eachRun(text, func(units []string) {
		for i, unit := range units {
			if add(unit); i > 0 {
				add(pairOf(units[i-1], unit))
			}
		}
	})
	return terms
}

// Seek reads a query as plain text. For each of its words, it lists the terms
// that a text with that word has.
func Seek(query string) (words [][]Sought) {
	eachRun(query, func(units []string) {
		var word []Sought
		for i := 1; i < len(units); i++ {
			word = append(word, Sought{Term: clip(pairOf(units[i-1], units[i]))})
		}
		if only := units[0]; word == nil {
			word = []Sought{{clip(only), utf8.RuneCountInString(only) >= minPrefixLetters && !isDigit(only[0])}}
		}
		if !slices.ContainsFunc(words, func(other []Sought) bool { return slices.Equal(other, word) }) {
			words = append(words, word)
		}
	})
	return words
}

// IsIn reports whether one of a text's Terms is the one sought.
func (s Sought) IsIn(terms []string) bool {
	return slices.ContainsFunc(terms, func(term string) bool { return term == s.Term || s.IsPrefix && strings.HasPrefix(term, s.Term) })
}

type unitKind int

const (
	noUnit unitKind = iota
	letterUnit
	digitUnit
	unspacedUnit
	symbolUnit
)

func unitKindOf(r rune) unitKind {
	switch {
	case r >= '0' && r <= '9':
		return digitUnit
	case isUnspaced(r):
		return unspacedUnit
	case unicode.IsLetter(r) || r >= utf8.RuneSelf && unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return letterUnit
	case r >= utf8.RuneSelf && r != utf8.RuneError && unicode.Is(unicode.So, r):
		return symbolUnit
	}
	return noUnit
}

// unstroked has the letters whose mark Unicode does not take for an accent.
var unstroked = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe")

// eachRun visits each series of units that touch. visit must not keep the slice.
func eachRun(text string, visit func(units []string)) {
	if text = Fold(text); !isASCII(text) {
		text = unstroked.Replace(text)
	}
	var units []string
	var last unitKind
	var start, end int // of the last unit
	for at, r := range text {
		kind := unitKindOf(r)
		if kind == noUnit {
			continue
		}
		gap := text[end:at]
		if end = at + utf8.RuneLen(r); gap == "" && kind == last && kind <= digitUnit {
			units[len(units)-1] = text[start:end]
			continue
		}
		if len(units) > 0 && !touch(last, gap, kind) {
			visit(units)
			units = units[:0]
		}
		start, last, units = at, kind, append(units, text[at:end])
	}
	if len(units) > 0 {
		visit(units)
	}
}

func touch(before unitKind, gap string, after unitKind) bool {
	if max(before, after) > digitUnit {
		return gap == "" && before == unspacedUnit && after == unspacedUnit
	}
	return gap == "" || utf8.RuneCountInString(gap) == 1 && strings.Contains(joiners, gap) || gap == "," && before == digitUnit && after == digitUnit
}

// pairOf keeps two numbers apart, since 1.25 is not 12.5.
func pairOf(first, second string) string {
	if isDigit(first[0]) && isDigit(second[0]) {
		return first + "·" + second
	}
	return first + second
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

func clip(term string) string {
	if len(term) <= maxTermBytes {
		return term
	}
	return strings.ToValidUTF8(term[:maxTermBytes], "")
}
