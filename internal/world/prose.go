package world

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// Fewer words than this are a value, such as a name or a reason code.
	minProseWords          = 8
	minProseWordsUnderHint = 4
)

// Both hold the last word of a key.
var (
	proseHints = wordSet(`body comment comments content description details explanation feedback instructions
		justification memo message note notes prompt query question rationale reason reasoning subject summary text thought`)
	neverProse = wordSet(`address address1 address2 cmd code command destination expression filter id line1 line2
		location name origin path pattern recipient script sql street to url`)
)

// isProse reports whether text is wording that a model would vary, as opposed
// to a value, an address or code. Digests depend on it, so it must not change.
func isProse(key, text string) bool {
	hint := hintOf(key)
	minWords := minProseWords
	if proseHints[hint] {
		minWords = minProseWordsUnderHint
	}
	var all, plain int
	for word := range strings.FieldsSeq(text) {
		all++
		if first, _ := utf8.DecodeRuneInString(word); unicode.IsLetter(first) && !strings.ContainsFunc(word, unicode.IsDigit) {
			plain++
		}
	}
	return all >= minWords && 2*plain > all && !neverProse[hint] && !looksLikeCode(text)
}

func hintOf(key string) string {
	if words := Words(key); len(words) > 0 {
		return words[len(words)-1]
	}
	return ""
}

func looksLikeCode(text string) bool {
	return strings.ContainsAny(text, "={}|<") || (strings.Contains(text, "SELECT ") && strings.Contains(text, " FROM ")) ||
		(strings.HasPrefix(text, "select ") && strings.Contains(text, " from "))
}

// learnProse notes where recorded arguments hold prose. The recording alone
// decides, so that both sides of a comparison set the same fields aside.
func (t *tool) learnProse(args any) {
	eachLeaf(args, "", "", func(path, key string, leaf any) {
		if text, ok := leaf.(string); ok && isProse(key, text) {
			t.prose[path] = true
		}
	})
}
