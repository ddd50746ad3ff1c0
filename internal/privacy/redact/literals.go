package redact

import (
	"slices"
	"sort"
	"strings"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// Literals is a set of exact strings: a record's surrogates or an allow-list.
// It is a sorted list rather than an automaton, because every case run brings a
// new set and most lookups are for one whole value. Nil is the empty set.
type Literals struct {
	sorted     []string
	firstBytes [4]uint64
}

// NewLiterals returns the set of those strings that have a letter or digit.
func NewLiterals(literals []string) *Literals {
	sorted := make([]string, 0, len(literals))
	for _, literal := range literals {
		if detect.OnlyMarkers(literal) {
			continue
		}
		sorted = append(sorted, literal)
		// Detectors report the decoded form, so one with a no-break space, say, needs both.
		var view decoded
		if traitsOf(literal)&mayBeEscaped != 0 && view.unescapeProse(literal) && len(view.bytes) > 0 {
			sorted = append(sorted, string(view.bytes))
		}
	}
	if len(sorted) == 0 {
		return nil
	}
	slices.Sort(sorted)
	set := &Literals{sorted: slices.Compact(sorted)}
	for _, literal := range set.sorted {
		set.firstBytes[literal[0]/64] |= 1 << (literal[0] % 64)
	}
	return set
}

func (l *Literals) has(value string) bool {
	_, found := slices.BinarySearch(l.sorted, value)
	return found
}

// appendMatches appends the longest literal at each position of text that
// neither starts nor ends inside a word.
func (l *Literals) appendMatches(matches []detect.Match, text string) []detect.Match {
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '[' {
			if n := detect.MarkerLength(text[i:]); n > 0 {
				i += n - 1
				continue
			}
		}
		if l.firstBytes[c/64]&(1<<(c%64)) == 0 || detect.InsideWord(text, i) {
			continue
		}
		if n := l.longestAt(text, i); n > 0 {
			matches = append(matches, detect.Match{Start: i, End: i + n, Kind: KindSurrogate})
		}
	}
	return matches
}

// longestAt relies on the order: if the last literal that is not after the
// text is no prefix of it, any that is must be a prefix of what they share.
func (l *Literals) longestAt(text string, i int) int {
	rest, candidates := text[i:], l.sorted
	for rest != "" {
		n := sort.Search(len(candidates), func(j int) bool { return candidates[j] > rest })
		if n == 0 {
			break
		}
		literal := candidates[n-1]
		if strings.HasPrefix(rest, literal) && !detect.InsideWord(text, i+len(literal)) {
			return len(literal)
		}
		shared := 0
		for shared < min(len(rest), len(literal)) && rest[shared] == literal[shared] {
			shared++
		}
		rest, candidates = rest[:shared], candidates[:n-1]
	}
	return 0
}
