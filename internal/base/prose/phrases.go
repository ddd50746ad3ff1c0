package prose

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Phrases finds given phrases in a text, where they stand as whole words. A nil one finds none.
type Phrases struct {
	known map[string]bool
	// lengths lists those of the phrases by their first byte, longest first.
	lengths [256][]int
}

// NewPhrases prepares the search.
func NewPhrases(phrases []string) *Phrases {
	p := &Phrases{known: map[string]bool{}}
	for _, phrase := range phrases {
		p.known[phrase] = true
	}
	delete(p.known, "")
	for _, phrase := range slices.SortedFunc(maps.Keys(p.known), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		if lengths := p.lengths[phrase[0]]; len(lengths) == 0 || lengths[len(lengths)-1] != len(phrase) {
			p.lengths[phrase[0]] = append(lengths, len(phrase))
		}
	}
	return p
}

// At gives the length of the longest phrase that starts at an offset of text, or 0.
func (p *Phrases) At(text string, at int) int {
	if p == nil {
		return 0
	}
	for _, length := range p.lengths[text[at]] {
		if end := at + length; end <= len(text) && p.known[text[at:end]] && !isInsideWord(text, at) && !isInsideWord(text, end) {
			return length
		}
	}
	return 0
}

// isInsideWord knows only scripts that have case, since the others need no space
// between words. The n of an escaped line break starts no word.
func isInsideWord(text string, at int) bool {
	before, size := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	inWord := func(r rune) bool { return unicode.In(r, unicode.Lu, unicode.Ll, unicode.Nd) }
	return inWord(before) && inWord(after) && !strings.HasSuffix(text[:at-size], `\`)
}
