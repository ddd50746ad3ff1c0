package detect

import "strings"

var (
	nameOwners = vocabulary("name owner")
	greetees   = newWordSet("you again back there so much very")
	nameLeads  = newWordSet("the a under by")
)

// cuedName accepts the name after a title, an introduction, a greeting or a role.
func (s *Scanner) cuedName(w word, meaning cue) int {
	text := s.text
	switch {
	case meaning.has(cueSelfNaming):
		if w.is(text, "s") {
			return s.nameAfterLabel(wordBefore(text, w.start-apostropheBefore(text, w.start)))
		}
		return s.labelledName(w.end+1, at(text, w.end) == ' ' && (!w.is(text, "named") || s.namesPerson(w)))
	case meaning.has(cueName):
		return s.nameAfterLabel(w)
	case meaning.has(cueTitle):
		return s.titledName(w)
	case meaning.has(cueGreeting):
		for n := 0; n < 3 && greetees.has(wordAfter(text, w)); n++ {
			w = wordAfter(text, w)
		}
	case meaning.has(cuePersonRole):
		if next := wordAfter(text, w); next.is(text, "is") || next.is(text, "by") {
			w = next
		}
	case !meaning.has(cueIntroduction):
		return 0
	}
	start := skip(text, w.end, 6, func(c byte) bool { return isOneOf(c, " ,:*\r\n") })
	first := wordAt(text, start)
	if start == w.end || first.length() == 0 || first.lists()&(dictionary|anyGivenName) == ordinary || first.cue().has(cueTitle) {
		return 0
	}
	run := readName(text, start)
	signs := meaning.has(cueGreeting) && at(text, w.end) == ',' && run.end == len(text) && run.words == 1 && run.first.isUnknown() && first.length() > 3 // thx, oyelaran
	if !run.likely(text) && !signs || isJoined(text, start, run.end) {
		return 0
	}
	if next := wordAfter(text, word{end: run.end}); run.words == 1 && run.first.isPlainly(givenName) && next.titleCase(text) && !next.listed(glue|thingNoun|calendar) && endsClause(text, next.end) && at(text, next.end) != ':' {
		run.end = next.end // a surname that is listed only as a word
	} else if s.namesThing(run) {
		return 0
	}
	// These words also stand before nouns, of which a program or German has many with a capital.
	register, given := s.registerAt(start), run.first.has(anyGivenName)
	switch {
	case register == sourceCode && !run.isFull() && (!meaning.has(cueGreeting) || !run.first.isPlainly(givenName)):
		return 0
	case register == foreignProse || meaning.has(cueForeign):
		if w.is(text, "im") || !given && !run.first.has(surname) && (run.words == 1 || !run.last.has(anySurname)) {
			return 0
		}
	case !given && run.words == 1 && !run.first.has(anySurname) && (w.is(text, "s") || w.is(text, "its") || w.is(text, "under")):
		return 0
	}
	return s.found(start, run.end, Name)
}

func apostropheBefore(text string, i int) int {
	if strings.HasSuffix(text[:i], "’") {
		return len("’")
	}
	return 1
}

// namesPerson reports whether the word before "name" or "named" makes it a person's.
func (s *Scanner) namesPerson(w word) bool {
	before := wordBefore(s.text, w.start-1)
	if before.is(s.text, "s") { // the customer's, but not the file's
		before = wordBefore(s.text, before.start-apostropheBefore(s.text, before.start))
		return before.cue().has(cuePersonRole) || persons.has(before)
	}
	return nameOwners.has(before) || before.cue().has(cuePersonRole) || persons.has(before)
}

var persons = newWordSet(personWords + " man woman boy girl guy lady someone child")

// nameAfterLabel accepts the name in "my name is …", "the name on the account is …" and "under the name …".
func (s *Scanner) nameAfterLabel(label word) int {
	text := s.text
	before := wordBefore(text, label.start-1)
	certain := s.namesPerson(label) || label.is(text, "surname") || wordBefore(text, before.start-1).is(text, "under") || before.is(text, "under")
	next := wordAfter(text, label)
	if skipped := apostrophe(text, label.end); skipped > 0 {
		next = wordAt(text, label.end+skipped)
	}
	if next.is(text, "on") || next.is(text, "for") { // on the account, for the booking
		for n := 0; n < 4 && next.length() > 0 && !copulas.has(next); n++ {
			next = wordAfter(text, next)
		}
	}
	switch {
	case next.length() == 0:
		if line := skip(text, label.end+len("**"), 4, func(c byte) bool { return c <= ' ' }); strings.HasPrefix(text[label.end:], "**") && isValueLine(text, line) {
			return s.labelledName(line, certain)
		}
		if strings.HasPrefix(text[label.end:], " - ") {
			return s.labelledName(label.end+len(" - "), certain)
		}
		if at(text, label.end) == ':' && label.cue().has(cueName) && !strings.Contains(strings.ToLower(text[label.start:label.end]), "name") {
			return s.labelledName(skip(text, label.end+1, 4, isBlank), true) // a label that no key spells
		}
		return 0
	case copulas.has(next) && !next.is(text, "to"):
		return s.labelledName(skip(text, next.end, 3, func(c byte) bool { return isOneOf(c, " :,\"") }), certain)
	case next.is(text, "of") || next.is(text, "de") || next.is(text, "to"):
		return s.labelledName(next.end+1, false)
	}
	if run := readName(text, next.start); (run.likely(text) && (certain || run.isFull() || nameLeads.has(before) && run.first.has(anyName)) || certain && run.first.isPlainly(anyName)) && s.registerAt(next.start) != sourceCode {
		return s.found(next.start, run.end, Name)
	}
	return 0
}

// titledName accepts the name after "Dr." or "mrs".
func (s *Scanner) titledName(title word) int {
	text := s.text
	start := skip(text, title.end, 1, func(c byte) bool { return c == '.' })
	abbreviated := title.length() <= 4 && !title.is(text, "miss")
	capital := title.titleCase(text)
	if start > title.end && !abbreviated || !capital && isDigit(at(text, title.start-2)) || isJoined(text, title.start, title.start) {
		return 0
	}
	if at(text, start) == ' ' {
		start++
	} else if !capital || !wordAt(text, start).titleCase(text) {
		return 0
	}
	first := wordAt(text, start)
	if first.cue().has(cueTitle) || lookUp(hashPair(title.hash, first.hash)).has(brand) {
		return 0
	}
	run := readName(text, start)
	switch {
	case run.words == 0 || isJoined(text, start, run.end) || run.first.has(glue) && (run.style != titleCase || !run.first.has(anyName) || startsClause(text, first)):
		return 0
	case capital && run.style == titleCase:
		if run.unusual == 0 && !run.first.has(anyName) && (!abbreviated || run.first.has(ordinary)) {
			return 0
		}
	case !run.first.has(anyName) && (run.first.has(dictionary|noPerson) || !abbreviated), run.first.has(ordinary) && !abbreviated, capital && !run.first.has(givenName|surname) && s.registerAt(start) != englishProse,
		title.letterCase(text) == upperCase && run.style != upperCase, s.registerAt(start) == sourceCode:
		return 0
	}
	return s.found(start, run.end, Name)
}

// labelledName accepts the name at start, after "Name:" or "my name is". Where
// the label is certainly a person's, the words need not be listed as names.
func (s *Scanner) labelledName(start int, certain bool) int {
	text := s.text
	if start >= len(text) || !s.readsProse() || wordAt(text, start).cue().has(cueTitle) {
		return 0
	}
	run := readName(text, start)
	switch {
	case run.words == 0 || isJoined(text, start, run.end) && at(text, run.end) != '.':
		return 0
	case !run.isFull() && (isJoined(text, start, run.end) || s.registerAt(start) == sourceCode && !run.first.isPlainly(givenName) && !isQuote(at(text, start-1))):
		return 0
	case certain && run.certain(text):
		if next := wordAfter(text, word{end: run.end}); run.words == 1 && next.letterCase(text) == run.style && !next.listed(glue) &&
			(run.style == titleCase && at(text, next.end) != ':' || !next.listed(ordinary) && endsClause(text, next.end)) {
			run.end = next.end // a surname that is listed only as a word
		}
	case !run.likely(text) || !run.first.has(anyGivenName) && run.words == 1 || s.namesThing(run):
		return 0
	}
	return s.found(start, run.end, Name)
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
		if first != "" && readName(last, 0).end == len(last) && readName(first, 0).end == len(first) && isUpper(first[0]) {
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
		if run := readName(text[:end], w.start); run.end == end && run.likely(text) && (run.first.has(anyGivenName) || !run.first.has(dictionary)) {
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
