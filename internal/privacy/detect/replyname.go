package detect

import "strings"

// names accepts each group of words that stands as an answer and could be a name.
func (r *replyReader) names() {
	text, fresh := r.text, r.just.has(cueName)
	r.ideographicReply(r.start, len(text))
	for i := r.start; i < len(text); {
		w := wordAt(text, i)
		if w.end == i {
			i++
			continue
		}
		i = w.end
		lists := w.lists()
		if lists.has(ordinary) && !lists.has(anyName) && w.length() > 1 && at(text, w.end) != '-' && (!fresh || len(text)-r.start > maxKeyInProse) {
			continue
		}
		if !w.alphabetic(text) || lists.has(glue) && !lists.has(anyGivenName) && !isNameInitial(text, w) || w.cue().has(cueTitle) || r.isOtherValue(w) {
			continue
		}
		run, group := readName(text, w.start), r.groupFrom(w)
		opens, whole := r.opensClause(w.start), len(strings.TrimSpace(text[r.start:])) <= group.end-group.start+1
		// A word of grammar opens a name only as an initial, as in "Will Okoro", or as a bare "May".
		mayOpen := !lists.has(glue) || isNameInitial(text, w) || group.words > 1 && !startsClause(text, w) && run.isFull() ||
			group.words == 1 && lists.has(calendar) && fresh && endsClause(text, w.end)
		switch {
		case group.thing:
			i = max(i, group.end)
		case opens && mayOpen && group.isName(fresh, whole):
			i = r.found(w.start, group.end, Name)
		case lists.has(glue):
		case run.thing:
			i = run.end
		case run.likely(text) && (fresh && (opens || run.first.has(anyGivenName) && !run.first.has(place) || run.words > 1) || run.isFull() && (opens || run.unusual > 0)) && !isJoined(text, w.start, run.end):
			i = r.found(w.start, run.end, Name)
		}
	}
}

// isOtherValue reports whether w belongs to a marker, or to a value that is no name.
func (r *replyReader) isOtherValue(w word) bool {
	for _, m := range r.recentMatches() {
		if m.Kind == Name && m.Start <= w.start && w.end <= m.End {
			return false
		}
	}
	return r.taken(w.start, w.end) || isJoined(r.text, w.start, w.end) || at(r.text, skip(r.text, w.end, maxKeyInProse, isKeyByte)) == '='
}

// wordGroup is all the words from one on that no punctuation or grammar parts.
type wordGroup struct {
	start, end                    int
	words, unknown, named, common int  // common counts everyday words that are no names
	thing                         bool // a listed brand, or a company
	mixed                         bool // it goes on in lower case with words that are no names, as a sentence does
	given, capitals               bool
}

func (r *replyReader) groupFrom(w word) wordGroup {
	text := r.text
	g := wordGroup{start: w.start, given: w.listed(anyGivenName), capitals: true}
	for steps := 0; steps < 2*maxNameWords && w.alphabetic(text) && !r.isOtherValue(w) && at(text, w.end) != ':'; steps++ {
		lists, next := w.lists(), w.end+max(1, apostrophe(text, w.end))
		switch {
		case isNameInitial(text, w) || isInitial(text, w) && g.words > 0 && (!lists.has(englishGrammar) || wordAfter(text, w).lists().isPlainly(anySurname)), g.words > 0 && nameParticles.has(w) && !endsClause(text, w.end):
			if strings.HasPrefix(text[w.end:], ". ") {
				next++
			}
			w = wordAt(text, min(next, len(text)))
			continue
		case g.words > 0 && lists.has(glue) && (lists.has(filler) && !shortSurnames.has(w) || !lists.has(anyName) && !nameParticles.has(w) && !shortSurnames.has(w) || !endsClause(text, w.end)):
			return g
		case w.cue().has(askableCues), w.length() <= 4 && w.letterCase(text) == upperCase && isDigit(at(text, w.end+1)) && !lists.has(givenName|surname): // ORD 20931
			return g
		case lists.has(anyName) && (!lists.has(brand) || g.words > 0):
			g.named++
		case lists.has(ordinary|noPerson) && at(text, w.end) != '-' && at(text, w.start-1) != '-':
			g.common++
		}
		if lists.isUnknown() && !inflected(text, w) {
			g.unknown++
		}
		g.thing = g.thing || g.words > 0 && lists.has(thingNoun) && !lists.has(surname)
		g.mixed = g.mixed || !w.capitalised(text) && !lists.has(anyName) && (g.words > 1 || r.registerAt(w.start) == foreignProse)
		g.words, g.end, g.capitals = g.words+1, w.end, g.capitals && w.titleCase(text)
		if !isOneOf(at(text, w.end), " -") {
			break
		}
		w = wordAt(text, skip(text, next, 1, isBlank))
	}
	g.thing = g.thing || g.words == 2 && lookUp(hashEntry(text[g.start:g.end])).has(brand)
	return g
}

// isNameInitial reports whether w is one letter, and not the "I" or "a" of a sentence or the end of "it's".
func isNameInitial(text string, w word) bool {
	return isInitial(text, w) && at(text, w.start-1) != '\'' && !strings.HasSuffix(text[:w.start], "’") &&
		(at(text, w.end) == '.' || apostrophe(text, w.end) > 0 && text[w.start]|0x20 == 'o' || w.capitalised(text) && !isOneOf(text[w.start], "AIU"))
}

// shortSurnames are also English grammar.
var shortSurnames = newWordSet("he do so to an oh")

// isName reports whether the group answers the question for a name. Straight after it, nearly any word will do.
func (g wordGroup) isName(fresh, whole bool) bool {
	switch {
	case g.words == 0 || g.words > maxNameWords+1 || g.mixed && g.named < 2 && g.words > 1 && (!fresh || !whole || g.words > 3):
		return false
	case !fresh:
		return g.common == 0 && (g.given && (g.unknown > 0 || g.named > 1) || g.words > 1 && (g.unknown == g.words || g.unknown > 0 && g.named > 0)) ||
			whole && g.common == 0 && g.unknown > 0 && g.named > 0
	case g.common == 0:
		return g.unknown > 0 || g.named > 0 && (whole || g.given || g.capitals) || whole && g.capitals
	}
	return g.words == 2 && (g.given && g.unknown > 0 || whole && (g.given || g.capitals && g.unknown+g.named > 0))
}
