package detect

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxNameWords = 4

var nameParticles = vocabulary("particle")

// letterCase is how a word is capitalised.
type letterCase uint8

const (
	noCase letterCase = iota // not a word of letters, or capitalised like an identifier
	titleCase
	lowerCase
	upperCase
)

func (w word) letterCase(text string) letterCase {
	switch letters := text[w.start:w.end]; {
	case !w.alphabetic(text):
		return noCase
	case w.titleCase(text):
		return titleCase
	case strings.IndexFunc(letters, unicode.IsUpper) < 0:
		return lowerCase
	case strings.IndexFunc(letters, unicode.IsLower) < 0:
		return upperCase
	}
	return noCase
}

// nameRun is a sequence of words that could be one person's name.
type nameRun struct {
	start, end  int
	words       int // initials and particles aside
	unusual     int // how many of them are in no dictionary
	first, last listing
	style       letterCase // of its first word
	initials    bool
	wordLast    bool // its surname is listed only as a rare word
	thing       bool // it is a listed place or brand of two words
}

// readName reads a name from i: any first word, and those after it that can go on a name.
func readName(text string, i int) nameRun {
	run, previous := nameRun{start: i}, uint64(0)
	for steps := 0; steps < 2*maxNameWords && run.words < maxNameWords; steps++ {
		w := wordAt(text, i)
		next, lists, style := w.end, w.lists(), w.letterCase(text)
		if end := syllablesEnd(text, w); end > 0 && run.words == 0 {
			w.end, next, lists = end, end, rareGivenName
		}
		switch {
		case style == noCase || run.words > 0 && at(text, w.end) == '@':
			return run
		case isInitial(text, w):
			if skipped := apostrophe(text, next); skipped > 0 && isOneOf(text[w.start]|0x20, "od") { // O'Brien
				i = next + skipped
				continue
			}
			next = skip(text, next, 1, func(c byte) bool { return c == '.' })
			if !run.takesInitial(text, w, wordAt(text, skip(text, next, 1, isBlank))) {
				return run
			}
			if run.initials = true; run.words == 1 && next > w.end && run.style == titleCase {
				run.end = w.end // Kayla M.
			}
		case (run.words > 0 || style == lowerCase && wordAfter(text, w).capitalised(text) || nameParticles.has(wordAfter(text, w))) && nameParticles.has(w) && (style == lowerCase || wordAfter(text, w).titleCase(text)):
		case run.words == 0 || run.goesOn(text, w, lists, style):
			switch run.words {
			case 0:
				run.first, run.style = lists, style
			case 1:
				run.thing = lookUp(hashPair(previous, w.hash)).has(noPerson)
			}
			run.wordLast = run.words > 0 && style == titleCase && lists.has(dictionary) && !lists.has(givenName|anySurname) && at(text, w.start-1) != '-'
			run.words, run.end, run.last, previous = run.words+1, w.end, lists, w.hash
			if !lists.has(dictionary | glue) {
				run.unusual++
			}
		default:
			return run
		}
		if c := at(text, next); c == ' ' || c == '-' {
			next++
		} else if next == w.end {
			return run
		}
		i = next
	}
	return run
}

// syllablesEnd returns the end of a given name such as "Min-jun" if a surname follows it, or else 0.
func syllablesEnd(text string, w word) int {
	const longest = 5
	if at(text, w.end) != '-' || w.length() > longest || !isUpper(text[w.start]) {
		return 0
	}
	second := wordAt(text, w.end+1)
	if family := wordAfter(text, second); second.length() > longest || second.letterCase(text) != lowerCase || second.listed(ordinary) && !second.listed(calendar) && !w.lists().isPlainly(anyGivenName) ||
		!family.titleCase(text) || !family.listed(surname) && !family.lists().isPlainly(anyName) {
		return 0
	}
	return second.end
}

// takesInitial reports whether the letter w is an initial, given the word after it.
func (r *nameRun) takesInitial(text string, w, next word) bool {
	switch {
	case !w.capitalised(text):
		return r.style == lowerCase && r.words == 1 && !isOneOf(text[w.start], "aiu") && next.lists().isPlainly(anyName)
	case at(text, w.end) == '.':
		return true
	}
	return r.words > 0 && (!isOneOf(text[w.start], "AI") || next.titleCase(text) && !next.listed(ordinary))
}

// goesOn reports whether w is a further word of the name. Without a capital to
// set it apart from its sentence, it takes more.
func (r *nameRun) goesOn(text string, w word, lists listing, style letterCase) bool {
	switch {
	case lists.has(thingNoun) && (r.words > 1 || !lists.has(surname)), at(text, w.end) == ':' && lists.has(dictionary):
		return false
	case style == titleCase && lists.has(glue|calendar): // Li He, Anna May
		return r.style == titleCase && lists.has(givenName|surname) && (!lists.has(filler) || endsClause(text, w.end) && w.length() == 2) && !startsClause(text, w)
	case style == titleCase:
		return !lists.has(dictionary) || lists.has(givenName|anySurname) || at(text, w.start-1) == '-' || r.words == 1 && r.first.isPlainly(anyGivenName) && !lists.has(ordinary)
	case style == upperCase && r.style == titleCase: // Jean DUPONT
		return w.length() > 3 && !lists.has(dictionary) && lists.has(anySurname)
	case style != r.style && (r.words > 1 || lists.has(dictionary) || !lists.has(anySurname)), lists.has(glue | calendar | brand), isJoined(text, w.start, w.end):
		return false
	case lists.has(dictionary):
		return r.words == 1 && (lists.has(surname|givenName) || !lists.has(ordinary) && lists.has(rareSurname))
	}
	return lists.has(anyName) || r.words == 1 && w.length() > 2 && !inflected(text, w)
}

// startsClause reports whether a word such as "Will" or "May" goes on as a verb or a date does.
func startsClause(text string, w word) bool {
	next := wordAfter(text, w)
	return next.length() > 0 && (isDigit(text[next.start]) || subjects.has(next))
}

var subjects = newWordSet("i you we he she it they the this that my your there")

// isInitial reports whether w is one letter.
func isInitial(text string, w word) bool {
	_, size := utf8.DecodeRuneInString(text[w.start:])
	return w.length() == size
}

// apostrophe returns the size of the apostrophe at i, or 0.
func apostrophe(text string, i int) int {
	if at(text, i) == '\'' {
		return 1
	}
	if i < len(text) && strings.HasPrefix(text[i:], "’") {
		return len("’")
	}
	return 0
}

// isPlainly reports whether a word is listed as such a name, and as nothing else.
func (l listing) isPlainly(name listing) bool { return l.has(name) && !l.has(dictionary|glue|noPerson) }

// isNameOrPlace reports whether a word is listed as a name, and at most as a place besides.
func (l listing) isNameOrPlace() bool {
	return l.has(anyName) && !l.has(dictionary|glue|brand|calendar)
}

// isUnknown reports whether a word is in no list that speaks against a name.
func (l listing) isUnknown() bool { return !l.has(dictionary | glue | noPerson) }

// isFull reports whether the run's words alone show a given name and a surname.
func (r nameRun) isFull() bool {
	switch {
	case r.words < 2 || r.thing || r.wordLast || r.first.has(brand) && !r.last.has(anySurname):
		return false
	case r.first.has(anyGivenName) && !r.first.has(dictionary|glue):
		return r.first.has(givenName) || !r.first.has(noPerson) && (r.last.has(surname) || !r.last.has(dictionary)) || r.last.isPlainly(anyName)
	case r.first.has(givenName): // Grace, Will
		return !r.last.has(dictionary|brand) && (!r.last.has(noPerson) || r.last.has(surname)) || r.last.has(surname) && r.style != lowerCase ||
			r.last.has(surname) && !r.last.has(ordinary)
	}
	return r.first.has(rareGivenName) && !r.first.has(ordinary|glue) && (r.last.isPlainly(anySurname) || r.last.has(surname) && !r.last.has(ordinary|thingNoun))
}

// likely reports whether the run is a name where one is often found, as after a greeting.
func (r nameRun) likely(text string) bool {
	switch {
	case r.words == 0 || r.thing || r.first.has(glue) && !r.first.has(givenName):
		return false
	case r.isFull() || r.unusual > 1 && r.first.isUnknown() && (r.style == titleCase || (r.first|r.last).has(anyName)):
		return true
	case r.first.has(brand):
		return false
	case r.style == titleCase:
		return r.first.isUnknown() || r.first.has(givenName) && !r.first.has(filler) && !startsClause(text, word{end: r.end}) ||
			r.first.has(rareGivenName) && !r.first.has(ordinary|calendar) && endsClause(text, r.end)
	case r.first.has(dictionary | glue):
		return r.style == lowerCase && r.first.has(givenName) && !r.first.has(calendar|glue) && endsClause(text, r.end) && !wordlikeNames.has(wordAt(text, r.start))
	}
	return r.end-r.start > 3 && (r.first.has(givenName) || r.first.has(rareGivenName) && r.first.isNameOrPlace()) || r.style == lowerCase && r.first.has(givenName)
}

// wordlikeNames are listed given names that nobody takes for one without a capital.
var wordlikeNames = newWordSet("baby bill case cash chance essence infant junior major precious sincere trace unique unknown")

// certain reports whether the run is a name where one must follow, as after "my name is".
func (r nameRun) certain(text string) bool {
	switch {
	case r.words == 0:
		return false
	case r.likely(text):
		return true
	case r.first.has(glue):
		return false
	case r.style == titleCase:
		return r.unusual > 0 || r.first.has(anyName) || !r.first.has(ordinary)
	}
	return !r.first.has(dictionary) && !inflected(text, wordAt(text, r.start)) || r.first.has(givenName) || r.first.has(anyName) && (r.words > 1 || endsClause(text, r.end) && !r.first.has(ordinary))
}

// endsClause reports whether no word follows position i in its clause.
func endsClause(text string, i int) bool {
	i = skip(text, i, 2, isBlank)
	return wordAt(text, i).length() == 0 && apostrophe(text, i) == 0 && at(text, i) != '-'
}

// isFullName reports whether all of value is a name. The less the role says, the more the words must.
func (r role) isFullName(value string) bool {
	if last, first, ok := strings.Cut(value, ", "); ok && !strings.Contains(first, ",") {
		value = first + " " + last
	}
	run := readName(value, 0)
	switch {
	case run.end != len(value):
		return false
	case r == roleBareName:
		return run.style == titleCase && run.isFull() && (!run.first.has(ordinary) || !run.last.has(dictionary))
	case run.style != titleCase:
		return run.isFull() || r == rolePerson && run.first.isPlainly(givenName)
	case r == roleParty:
		return run.words > 1 && run.likely(value)
	}
	return run.likely(value) && (run.words > 1 || run.first.has(anyName)) || run.words > 1 && run.unusual > 0
}
