package detect

import (
	"hash/maphash"
	"slices"
	"strings"
)

// shownValue is a number, a date or a secret that only a question or a key gave
// away. A tool call or an answer repeats it with nothing to announce it.
type shownValue struct {
	text   string
	kind   Kind
	offset int // of its first word
	hash   uint64
}

const (
	minShownValue  = 4
	maxShownValues = 64
)

func (s *Shown) learnValue(kind Kind, value string) {
	if len(value) < minShownValue || len(value) > maxPersonalValue || len(s.values) == maxShownValues || isYear(value) || kind == Secret && isProse(value) {
		return
	}
	hash := maphash.String(keySeed, value)
	if slices.ContainsFunc(s.values, func(v shownValue) bool { return v.hash == hash }) {
		return
	}
	for first := range words(value) {
		s.values = append(s.values, shownValue{value, kind, first.start, hash})
		s.add(first.hash, opensValue)
		break
	}
}

// appendValue appends the value whose first word is w, unless it is a piece of something longer there.
func (s *Shown) appendValue(matches []Match, text string, w word) []Match {
	for _, v := range s.values {
		start := w.start - v.offset
		if end := start + len(v.text); start >= 0 && strings.HasPrefix(text[start:], v.text) && !InsideWord(text, end) && !continuesToken(text, start) &&
			(!isOneOf(at(text, end), ".-") || !isDigit(at(text, end+1))) {
			return append(matches, Match{start, end, v.kind})
		}
	}
	return matches
}
