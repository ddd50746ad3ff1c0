package wording

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// Each comparison gives 0 for no match, and otherwise up to 1 for the closest.

const (
	// closeFloor is the overlap that a read needs, whose text is its input.
	closeFloor = 0.8
	// A text of fewer words than this is a label, in which every word counts.
	fewestWords = 4
)

func score(a, b *Text) float64 {
	return (1 + Overlap(setOf(a.subject), setOf(b.subject)) + Overlap(setOf(a.words), setOf(b.words))) / 3
}

// Close compares what a read works on, such as a text to translate.
func Close(recorded, made *Text) float64 {
	renames := len(recorded.ownNames(made))+len(made.ownNames(recorded)) > 0
	if len(made.words) == 0 || Overlap(setOf(recorded.words), setOf(made.words)) < closeFloor || renames ||
		!sameFigures(recorded, made) || contradicts(recorded, made) {
		return 0
	}
	return score(recorded, made)
}

// Paraphrase compares what a write says. sources gives the conversation's figures.
func Paraphrase(recorded, made *Text, sources func() Figures) float64 {
	was, is := setOf(recorded.content), setOf(made.content)
	shared := was.shares(is)
	// A paraphrase may share few words. Nonsense, or a stock apology, shares fewer.
	sameOutcome := recorded.outcomesThat(true).shares(made.outcomesThat(true))+recorded.outcomesThat(false).shares(made.outcomesThat(false)) > 0
	related := shared > 0 && (sameOutcome || shared >= min(2, len(was)-1)) && 6*shared >= min(len(was), len(is)) && 8*len(is) >= len(was)
	if len(recorded.words) < fewestWords {
		related = shared > 0 && shared == len(was)
	}
	if !related || changesOutcome(recorded, made) || changesFigure(recorded, made, sources) || contradicts(recorded, made) {
		return 0
	}
	return score(recorded, made)
}

// Task compares what a sub-agent is told to do. Where it names a figure, such as an
// order's id, one shared word is sign enough that it is about the same thing.
func Task(recorded, made *Text, sources func() Figures) float64 {
	isAnchored := len(recorded.figures) > 0 && sameFigures(recorded, made) && setOf(recorded.content).shares(setOf(made.content)) > 0
	if isAnchored && !changesOutcome(recorded, made) && !contradicts(recorded, made) {
		return score(recorded, made)
	}
	return Paraphrase(recorded, made, sources)
}

// Query compares what a search asks for. asked gives the user's words, and result the
// text that the recorded one found.
func Query(recorded, made *Text, asked, result func() *Text) float64 {
	was, is := recorded.subject, made.subject
	if len(was) == 0 || len(is) == 0 {
		was, is = recorded.content, made.content
	}
	shared := setOf(was).shares(setOf(is))
	if (shared == 0 && len(made.figures) == 0) || !sameFiguresButForAYear(recorded, made) || contradicts(recorded, made) {
		return 0
	}
	names := made.ownNames(recorded)
	if len(names) > 0 && (len(recorded.ownNames(made)) > 0 || len(made.ownNames(result())) > 0) && made.capitalisesNamesOnly() {
		return 0
	}
	if dropped, added := ownWords(was, is, recorded, made); len(dropped) > 0 && len(added) > 0 {
		// Other words are a rewording if the result has them, if enough else stayed, or
		// if they only take the place of words that the user did not say.
		found := setOf(added).shares(setOf(result().content)) == len(setOf(added))
		stayed := shared >= 2 && 2*shared >= min(len(setOf(was)), len(setOf(is))) && !swapsInPlace(was, is)
		users := setOf(slices.Concat(asked().content, asked().words))
		keepsUsers := users.shares(setOf(dropped)) == 0 && users.shares(setOf(slices.Concat(was, recorded.words))) > 0
		if !found && !stayed && !keepsUsers {
			return 0
		}
	}
	return score(recorded, made)
}

// capitalisesNamesOnly is false for a text in Title Case.
func (t *Text) capitalisesNamesOnly() bool {
	return strings.Contains(t.raw, " ") && slices.ContainsFunc(strings.Fields(t.raw), func(word string) bool { return word == strings.ToLower(word) })
}

// ownWords gives the words that only one side has. A pair of characters that merely
// joins two of the other side's is none.
func ownWords(was, is []string, recorded, made *Text) (dropped, added []string) {
	own := func(words, others []string, other *Text) []string {
		theirs, letters := setOf(others), setOf(strings.Split(other.raw, ""))
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			pair := setOf(strings.Split(word, ""))
			return theirs[word] || (prose.IsUnspaced(word) && pair.shares(letters) == len(pair))
		})
	}
	return own(was, is, made), own(is, was, recorded)
}

// swapsInPlace finds "hotel" in the place of "flight", with all else as it was.
func swapsInPlace(a, b []string) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return setOf(a).shares(setOf(b)) == 0 && (min(len(a), len(b)) == 1 || prose.IsUnspaced(strings.Join(a, "")))
}

// Essence is what every paraphrase of a text has in common: whether it says
// anything, its figures less those that are known anyway, and what it denies.
func (t *Text) Essence(known Figures) string {
	if len(t.raw) > MaxBytes {
		return t.raw
	}
	figures := set{}
	for _, figure := range t.figures {
		if !known.has(figure) {
			figures[figure.Values[0]] = true
		}
	}
	return fmt.Sprint(len(t.words) > 0, len(t.content) > 1, slices.Sorted(maps.Keys(figures)),
		slices.ContainsFunc(t.clauses, clause.isNegative), slices.Sorted(maps.Keys(t.outcomesThat(false))))
}
