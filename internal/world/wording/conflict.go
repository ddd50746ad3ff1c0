package wording

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// clauseFloor is the overlap from which two clauses speak of the same.
const clauseFloor = 0.6

// contradicts reports whether one text denies what the other says, or names another
// person, day or unit in the place of the other's.
func contradicts(a, b *Text) bool {
	for name, members := range a.choices {
		if shared := members.shares(b.choices[name]); shared < len(members) && shared < len(b.choices[name]) {
			return true
		}
	}
	return denies(a, b) || denies(b, a) || swapsName(a, b) || recastsFigure(a, b)
}

// changesOutcome finds a decision that is put off or no longer put off, and a
// cancellation that only the new text has.
func changesOutcome(recorded, made *Text) bool {
	isDecided := func(t *Text) bool { return len(t.outcomesThat(true))+len(t.outcomesThat(false)) > 0 }
	isOpen := func(t *Text) bool { return undecided.MatchString(prose.Fold(t.raw)) }
	putsOff := func(a, b *Text) bool { return isDecided(a) && !isOpen(a) && !isDecided(b) && isOpen(b) }
	cancels := made.outcomesThat(false)["=confirmed"] && !recorded.outcomesThat(false)["=confirmed"] &&
		len(made.words) <= len(recorded.words)+fewestWords && Overlap(setOf(recorded.words), setOf(made.words)) >= closeFloor &&
		!slices.Contains(recorded.content, prose.Stem("cancel"))
	return putsOff(recorded, made) || putsOff(made, recorded) || cancels
}

func denies(a, b *Text) bool {
	return deniesOutcome(a, b) || deniesByPrefix(a, b) ||
		slices.ContainsFunc(a.clauses, func(c clause) bool { return c.negated && c.isNegative() && b.affirms(c) })
}

func (c clause) isNegative() bool {
	if len(c.outcomes) == 0 {
		return c.negated
	}
	return slices.Contains(slices.Collect(maps.Values(c.outcomes)), false)
}

// affirms reports whether the clause that is most like a negative one is not negative.
func (t *Text) affirms(negative clause) bool {
	var likest [2]float64
	for _, c := range t.clauses {
		if overlap := Overlap(c.content, negative.content); c.isNegative() {
			likest[0] = max(likest[0], overlap)
		} else if len(c.content) > 0 {
			likest[1] = max(likest[1], overlap)
		}
	}
	return likest[1] >= clauseFloor && likest[1] > likest[0]
}

// outcomesThat lists the outcomes that a text affirms, or those that it denies.
func (t *Text) outcomesThat(affirmed bool) set {
	found := set{}
	for _, c := range t.clauses {
		for outcome, is := range c.outcomes {
			if is == affirmed {
				found[outcome] = true
			}
		}
	}
	return found
}

func deniesOutcome(a, b *Text) bool {
	affirmedInA, affirmedInB, deniedInB := a.outcomesThat(true), b.outcomesThat(true), b.outcomesThat(false)
	for outcome := range a.outcomesThat(false) {
		if affirmedInB[outcome] && !affirmedInA[outcome] && !deniedInB[outcome] {
			return true
		}
	}
	return false
}

// deniesByPrefix finds "unavailable" in the place of "available".
func deniesByPrefix(a, b *Text) bool {
	const shortest = 4
	inA, inB := a.wordSet(), b.wordSet()
	for word := range inA {
		for _, prefix := range []string{"un", "non", "in", "im", "dis", "не"} {
			if bare, cut := strings.CutPrefix(word, prefix); cut && len(bare) >= shortest && inB[bare] && !inB[word] && !inA[bare] && !b.negates(bare) {
				return true
			}
		}
	}
	return false
}

func (t *Text) wordSet() set {
	return setOf(wordsOf(strings.ReplaceAll(strings.Join(t.words, " "), "non ", "non")))
}

func (t *Text) negates(word string) bool {
	meanings := setOf(Read(word).content)
	return slices.ContainsFunc(t.clauses, func(c clause) bool { return c.negated && c.content.shares(meanings) > 0 })
}

// ownNames gives the names that the other text lacks, with the word before each.
func (t *Text) ownNames(other *Text) map[string]string {
	own, words := maps.Clone(t.names), setOf(other.words)
	maps.DeleteFunc(own, func(name, _ string) bool { return words[name] })
	return own
}

func swapsName(a, b *Text) bool {
	return setOf(slices.Collect(maps.Values(a.ownNames(b)))).shares(setOf(slices.Collect(maps.Values(b.ownNames(a))))) > 0
}
