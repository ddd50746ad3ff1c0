package detect

import "strings"

const maxNameWords = 4

var nameParticles = newWordSet("van von der den de del della di da dos du la le al el bin ibn ter ten")

// nameRun is a sequence of words that could be one person's name.
type nameRun struct {
	end     int
	words   int  // initials and particles aside
	unusual int  // how many of them are no ordinary English words
	given   bool // the first is a listed given name
}

// readName reads a name from i. A word after the first belongs to it if it is
// capitalised and either a listed name or not ordinary.
func readName(text string, i int) (run nameRun) {
	for steps := 0; steps < 2*maxNameWords && run.words < maxNameWords; steps++ {
		w := wordAt(text, i)
		next := w.end
		lists := lexicon()[w.hash]
		switch {
		case w.length() <= 2 && w.capitalised(text) && isInitial(text, w):
			next = skip(text, next, 1, func(c byte) bool { return c == '.' })
			if at(text, next) == '\'' { // O'Brien
				i = next + 1
				continue
			}
		case w.titleCase(text) && (run.words == 0 || lists&ordinary == 0 || lists&(givenName|surname) != 0 && lists&calendar == 0):
			run.given = run.given || run.words == 0 && lists&givenName != 0
			run.words, run.end = run.words+1, w.end
			if lists&ordinary == 0 {
				run.unusual++
			}
		case run.words == 0 || !nameParticles.has(w):
			return run
		}
		if c := at(text, next); c != ' ' && c != '-' {
			return run
		}
		i = next + 1
	}
	return run
}

// isInitial reports whether w is one letter.
func isInitial(text string, w word) bool { return w.length() == 1 || text[w.start] >= 0xC0 }

// likely reports whether the run is a name on a weak cue.
func (r nameRun) likely() bool {
	return r.given && r.unusual > 0 || r.given && r.words > 1 || r.unusual > 1
}

// isFullName reports whether all of value is a name. The less the role says, the more the words must.
func (r role) isFullName(value string) bool {
	if !isUpper(value[0]) && value[0] < 0xC0 {
		return false
	}
	run := readName(value, 0)
	switch {
	case run.end != len(value):
		return false
	case r == roleBareName:
		return run.given && run.words > 1 && !wordAt(value, 0).listed(ordinary)
	case r == roleParty:
		return run.words > 1 && run.likely()
	}
	return run.likely() || run.words > 1 && run.unusual > 0
}

var (
	nameOwners = newWordSet("my his her your their first last full middle family given maiden legal s")
	greetees   = newWordSet("you again back")
)

// cuedName accepts the name after a title, an introduction, a greeting or a role.
func (s *Scanner) cuedName(w word, meaning cue) int {
	text := s.text
	switch {
	case meaning&cueName != 0:
		next := wordAfter(text, w)
		if at(text, w.end) == '\'' {
			next = wordAt(text, w.end+1)
		}
		owned := nameOwners.has(wordBefore(text, w.start-1)) || w.is(text, "surname")
		if next.is(text, "is") || next.is(text, "s") {
			return s.labelledName(next.end+1, owned)
		}
	case meaning&cueTitle != 0:
		start := skip(text, w.end, 1, func(c byte) bool { return c == '.' })
		abbreviated := w.length() <= 4 && !w.is(text, "miss")
		if !w.titleCase(text) || at(text, start) != ' ' || start > w.end && !abbreviated {
			return 0
		}
		if run := readName(text, start+1); run.unusual > 0 || run.words > 0 && wordAt(text, start+1).listed(givenName|surname) {
			return s.found(start+1, run.end, Name)
		}
		return 0
	case meaning&cueIntroduction != 0:
		next := wordAfter(text, w)
		if at(text, w.end) == '\'' {
			next = wordAt(text, w.end+1)
		} else if strings.HasPrefix(text[w.end:], "’") {
			next = wordAt(text, w.end+len("’"))
		}
		if !next.is(text, "m") && !next.is(text, "am") && !next.is(text, "is") {
			return 0
		}
		w = next
	case meaning&cueGreeting != 0:
		if next := wordAfter(text, w); greetees.has(next) {
			w = next
		}
	case meaning&cuePersonRole == 0:
		return 0
	default:
		if next := wordAfter(text, w); next.is(text, "is") {
			w = next
		}
	}
	start := skip(text, w.end, 3, func(c byte) bool { return isOneOf(c, " ,:\n") })
	if next := wordAt(text, start); start == w.end || !next.capitalised(text) || next.cue()&cueTitle != 0 {
		return 0
	}
	if run := readName(text, start); run.likely() {
		return s.found(start, run.end, Name)
	}
	return 0
}

// labelledName accepts the name at start, after "Name:" or "my name is". Where
// the label is certainly a person's, any capitalised or unusual words will do.
func (s *Scanner) labelledName(start int, certain bool) int {
	text := s.text
	if start > len(text) || !s.readsProse() {
		return 0
	}
	first := wordAt(text, start)
	if first.cue()&cueTitle != 0 {
		return 0
	}
	if run := readName(text, start); run.likely() || certain && run.words > 0 && (run.unusual > 0 || first.listed(givenName|surname)) {
		return s.found(start, run.end, Name)
	}
	end := 0
	for w, n := first, 0; certain && n < 3 && w.length() > 1 && w.alphabetic(text) && !w.listed(ordinary) && !inflected(text, w); n++ {
		end, w = w.end, wordAfter(text, w)
	}
	if end == 0 {
		return 0
	}
	return s.found(start, end, Name)
}

// displayName accepts the name before <address> or (address), for an e-mail address at start.
func (s *Scanner) displayName(start int) {
	text := s.text
	if !isOneOf(at(text, start-1), "<(") || !s.readsProse() {
		return
	}
	end := skipBack(text, start-1, 2, func(c byte) bool { return c == ' ' || c == '"' })
	if open := skipBack(text, end, maxKeyInProse, func(c byte) bool { return c != '"' && c != '\n' }); at(text, end) == '"' && at(text, open-1) == '"' {
		last, first, _ := strings.Cut(text[open:end], ", ") // "Lovell, Ida"
		if first != "" && readName(last, 0).end == len(last) && readName(first, 0).end == len(first) {
			s.found(open, end, Name)
			return
		}
	}
	from := end
	for i, n := end, 0; n < maxNameWords; n++ {
		w := wordBefore(text, i)
		if !w.titleCase(text) {
			break
		}
		if run := readName(text[:end], w.start); run.end == end && run.likely() && (run.given || !w.listed(ordinary)) {
			from = w.start
		}
		if i = w.start - 1; at(text, i) != ' ' && at(text, i) != '-' {
			break
		}
	}
	if from < end {
		s.found(from, end, Name)
	}
}

var (
	speechVerbs   = newWordSet("says said asked asks wrote writes told tells replied explains lives lived works worked")
	personObjects = newWordSet("says said ask asked tell told call contact meet met by with")
	thingMarkers  = newWordSet("the a an in at")
)

// listedName accepts, with no cue, a listed name, two unusual capitalised
// words together, or one where a sentence has a person.
func (s *Scanner) listedName(w word) int {
	text := s.text
	if !w.capitalised(text) {
		return 0
	}
	lists := lexicon()[w.hash]
	if lists&ordinary != 0 && lists&givenName == 0 || lists&calendar != 0 && !wordAfter(text, w).titleCase(text) || !w.titleCase(text) {
		return 0
	}
	run := readName(text, w.start)
	before := wordBefore(text, w.start-1)
	single := lists&ordinary == 0 && !thingMarkers.has(before) &&
		(lists&surname != 0 || personObjects.has(before) || speechVerbs.has(wordAfter(text, w)))
	alsoWord := run.given && !w.startsSentence(text) && !thingMarkers.has(before) && !before.capitalised(text) && !wordAfter(text, w).capitalised(text)
	if run.likely() || single || alsoWord {
		return s.found(w.start, run.end, Name)
	}
	return 0
}
