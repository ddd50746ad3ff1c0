package surrogate

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/privacy/detect"
)

// maxGap is how much punctuation may stand between two tokens of one value.
const maxGap = 4

// runsFrom calls visit with the essence and end of each ever longer run of
// tokens from first on, for as long as it returns true.
func runsFrom(text string, first token, visit func(essence string, end int) bool) {
	run := fold(first.in(text))
	for last := first; visit(run, last.end); {
		next, ok := tokenAt(text, last.end)
		if !ok || next.start-last.end > maxGap {
			return
		}
		run, last = run+fold(next.in(text)), next
	}
}

// phrase is a value that is looked for wherever it may recur.
type phrase struct {
	kind detect.Kind // empty for a value that is kept
	// spellings lists, for a value so short that others share its essence, as
	// 123.45 does with 12345, the only ways in which it counts.
	spellings map[string]bool
}

// phrases finds known values in any letter case and spacing, in linear time.
type phrases struct {
	byEssence map[string]*phrase
	// openings holds the beginnings of every essence, up to maxOpening bytes.
	openings map[string]bool
	longest  int
}

const (
	maxOpening = 64
	// distinctive is the length from which an essence is one value's alone.
	distinctive = 9
)

func newPhrases() phrases {
	return phrases{byEssence: map[string]*phrase{}, openings: map[string]bool{}}
}

// add leaves a value that is known already under its first kind, unless it now is a secret.
func (p *phrases) add(kind detect.Kind, value string) {
	p.put(kind, value, distinctive)
}

// addSpelling adds a value that counts in no other spacing, however long it is.
func (p *phrases) addSpelling(kind detect.Kind, value string) {
	if known := p.byEssence[essence(value)]; known == nil || known.spellings != nil {
		p.put(kind, value, math.MaxInt)
	}
}

func (p *phrases) put(kind detect.Kind, value string, anySpacingFrom int) {
	plain := essence(value)
	if plain == "" {
		return
	}
	known := p.byEssence[plain]
	if known == nil {
		known = &phrase{kind: kind}
		p.byEssence[plain], p.longest = known, max(p.longest, len(plain))
		for n := range min(len(plain), maxOpening) {
			p.openings[plain[:n+1]] = true
		}
	}
	if kind == detect.Secret {
		known.kind = kind
	}
	if len(plain) >= anySpacingFrom {
		known.spellings = nil
	} else {
		if known.spellings == nil {
			known.spellings = map[string]bool{}
		}
		known.spellings[fold(strings.TrimFunc(value, func(r rune) bool { return !isLetter(r) && !isDigit(r) }))] = true
	}
}

// longestAt returns the longest value that starts with a token.
func (p *phrases) longestAt(text string, first token) (match detect.Match, ok bool) {
	runsFrom(text, first, func(run string, end int) bool {
		known := p.byEssence[run]
		if known != nil && (known.spellings == nil || (known.spellings[fold(text[first.start:end])] && standsAlone(text, first.start, end))) {
			match, ok = detect.Match{Start: first.start, End: end, Kind: known.kind}, true
		}
		return len(run) < p.longest && p.openings[run[:min(len(run), maxOpening)]]
	})
	return match, ok
}

// standsAlone tells a short value from a piece of an identifier or a decimal.
func standsAlone(text string, start, end int) bool {
	before, size := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	isDigitAt := func(i int) bool { return i >= 0 && i < len(text) && isDigit(rune(text[i])) }
	joins := func(r rune) bool { return isDigit(r) || (isLetter(r) && !isIdeograph(r)) }
	startsTime := after == 'T' && isDigitAt(end+1)
	return !joins(before) && (!joins(after) || startsTime) &&
		(before != '.' || !isDigitAt(start-size-1)) && (after != '.' || !isDigitAt(end+1))
}
