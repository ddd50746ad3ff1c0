// Package wording tells whether two texts in a call's arguments say the same. It
// knows words and not their meaning, so it looks for what gives a change away.
package wording

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// MaxBytes is the length past which a text matches only itself.
const MaxBytes = 64 << 10

// Text is a text, read.
type Text struct {
	raw   string
	words []string
	// content has the meaning of each word that has one, in order, and subject has those that are not filler.
	content, subject []string
	figures          []prose.Figure
	clauses          []clause
	// choices has the members that it names of each set of alternatives.
	choices map[string]set
	// names has each word that is capitalised within a sentence, with the word before it.
	names map[string]string
}

type clause struct {
	content set
	negated bool
	// outcomes says of each outcome in it whether it is affirmed.
	outcomes map[string]bool
}

var (
	clauseEnd    = regexp.MustCompile(`[.,:](\s|$)|[,;!?()\n。、।،—]`)
	numberSign   = regexp.MustCompile(`\bno\.? ?#?(\d)`)
	spacedWord   = regexp.MustCompile(`[\p{L}\p{M}]+`)
	inFigures    = map[string]string{}
	sentenceEnds = ".!?:\n"
)

func init() {
	for entry := range strings.FieldsSeq(numberWords) {
		word, figure, _ := strings.Cut(entry, "=")
		inFigures[word] = figure
	}
}

// Read takes time in proportion to the text.
func Read(raw string) *Text {
	t := &Text{raw: raw, choices: map[string]set{}, names: map[string]string{}}
	if len(raw) > MaxBytes {
		return t
	}
	raw = withDigits(raw)
	t.words, t.figures = prose.Words(raw), prose.Figures(raw)
	isPortuguese := t.isIn(portuguese) // where "no" is "in the"
	for _, part := range clauseEnd.Split(spaceOut.Replace(numberSign.ReplaceAllString(prose.Fold(raw), "$1")), -1) {
		words := wordsOf(part)
		if isPortuguese {
			words = slices.DeleteFunc(words, func(word string) bool { return word == "no" })
		}
		for len(words) > 0 {
			words = t.readClause(words)
		}
	}
	if !t.isIn(german) { // which capitalises every noun
		t.readNames(raw)
	}
	return t
}

func withDigits(text string) string {
	return spacedWord.ReplaceAllStringFunc(text, func(word string) string {
		if figure, isNumber := inFigures[strings.ToLower(word)]; isNumber {
			return figure
		}
		return word
	})
}

func (t *Text) isIn(language string) bool {
	return slices.ContainsFunc(prose.Words(language), func(word string) bool { return slices.Contains(t.words, word) })
}

// wordsOf keeps the lexicon's words whole, in a script that is otherwise cut into pairs.
func wordsOf(text string) (words []string) {
	for field := range strings.FieldsSeq(text) {
		if _, known := lexicon[field]; known {
			words = append(words, field)
		} else {
			words = append(words, prose.Words(field)...)
		}
	}
	return words
}

// readClause returns the words that follow the clause.
func (t *Text) readClause(words []string) (rest []string) {
	c := clause{content: set{}, outcomes: map[string]bool{}}
	for i, word := range words {
		s, known := senseOf(word)
		if s.endsClause {
			rest = words[i+1:]
			break
		}
		c.negated = c.negated || s.negates
		if stems := prose.ContentWords(word); len(stems) > 0 && (!known || s.filler) {
			s.meaning = stems[0]
		}
		if s.meaning == "" {
			continue
		}
		c.content[s.meaning], t.content = true, append(t.content, s.meaning)
		if !s.filler {
			t.subject = append(t.subject, s.meaning)
		}
		if s.isOutcome {
			c.outcomes[s.meaning] = !s.isOpposite
		}
		if s.set == unitOf {
			s.set += words[max(i-1, 0)]
		}
		if s.set != "" && (!strings.HasPrefix(s.set, unitOf) || hasDigit(s.set)) {
			t.choices[s.set] = t.choices[s.set].with(s.meaning)
		}
	}
	for outcome, affirmed := range c.outcomes {
		c.outcomes[outcome] = affirmed != c.negated
	}
	t.clauses = append(t.clauses, c)
	return rest
}

func (t *Text) readNames(text string) {
	before, end := "", 0
	for _, at := range spacedWord.FindAllStringIndex(text, -1) {
		word, gap := text[at[0]:at[1]], text[end:at[0]]
		first, _ := utf8.DecodeRuneInString(word)
		isCode := word == strings.ToUpper(word)
		startsSentence := before == "" || (strings.ContainsAny(gap, sentenceEnds) && !titles[before])
		inFigure := hasDigit(text[max(at[0]-1, 0):min(at[1]+1, len(text))])
		folded := prose.Fold(word)
		if _, known := senseOf(folded); unicode.IsUpper(first) && (isCode || !startsSentence) && !inFigure && !known && len(prose.ContentWords(word)) > 0 {
			t.names[folded] = before
		}
		before, end = folded, at[1]
	}
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

type set map[string]bool

func setOf(items []string) set {
	s := make(set, len(items))
	for _, item := range items {
		s[item] = true
	}
	return s
}

func (s set) with(item string) set {
	if s == nil {
		s = set{}
	}
	s[item] = true
	return s
}

func (s set) shares(other set) (count int) {
	for item := range s {
		if other[item] {
			count++
		}
	}
	return count
}

// Overlap is the Dice coefficient of two sets.
func Overlap(a, b map[string]bool) float64 {
	if len(a)+len(b) == 0 {
		return 1
	}
	return 2 * float64(set(a).shares(b)) / float64(len(a)+len(b))
}
