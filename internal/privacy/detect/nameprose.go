package detect

import "strings"

var (
	personVerbs  = vocabulary("person verb")
	speechVerbs  = vocabulary("speech verb")
	placeMarkers = vocabulary("place marker")
	colours      = newWordSet("black white grey gray green blue gold silver forest dusty")
	eponyms      = vocabulary("eponym")
	determiners  = newWordSet("the a an my your our")
	auxiliaries  = newWordSet("has had was will would can and")
	companions   = newWordSet("with by for to from and")
)

// uncuedName accepts a name that nothing announces. The less its words prove,
// the more its surroundings must.
func (s *Scanner) uncuedName(w word) int {
	text := s.text
	if !s.mayOpenName(w) || s.key.role == roleThing && !s.NameList && s.registerAt(w.start) != englishProse {
		return 0 // most words end here
	}
	if end := s.surnameFirst(w); end > 0 {
		return end
	}
	run := readName(text, w.start)
	switch {
	case run.words == 0 || run.thing || isJoined(text, run.start, run.end) || s.namesThing(run):
		return run.end
	case run.style == upperCase && (run.words == 1 || !run.first.has(givenName) || w.length() <= 3 && !run.last.isPlainly(surname)), !s.readsAsPerson(run):
		return 0
	}
	return s.found(run.start, run.end, Name)
}

func (s *Scanner) mayOpenName(w word) bool {
	switch lists := s.lists(w); {
	case lists.has(givenName) || s.opensWithInitial(w) || syllablesEnd(s.text, w) > 0:
		return true
	case !w.capitalised(s.text):
		return lists.isNameOrPlace() && w.length() > 3
	case lists.has(ordinary | glue):
		return false
	case lists.has(rareWord):
		return lists.has(rareGivenName | surname)
	}
	return true
}

// surnameFirst accepts "OKAMOTO, Haruki" as the whole of a field.
func (s *Scanner) surnameFirst(w word) int {
	text := s.text
	if at(text, w.end) != ',' || at(text, w.end+1) != ' ' || !w.capitalised(text) || !w.lists().isUnknown() && !w.lists().isNameOrPlace() || w.listed(givenName) || w.listed(place) && !w.listed(surname) {
		return 0
	}
	field := at(text, skipBack(text, w.start, 4, func(c byte) bool { return c == ' ' || c == '*' })-1)
	if given := readName(text, w.end+2); isOneOf(field, ":|\n") && (given.style == titleCase || given.style == w.letterCase(text)) && given.first.isPlainly(anyGivenName) && endsClause(text, given.end) && at(text, given.end) != ',' {
		return s.found(w.start, given.end, Name)
	}
	return 0
}

// opensWithInitial reports whether w is the "J" of "J. Okonjo" or the "O" of "O'Brien".
func (s *Scanner) opensWithInitial(w word) bool {
	return w.length() == 1 && isOneOf(at(s.text, w.end), ".'") && isUpper(s.text[w.start]) && !isOneOf(at(s.text, w.start-1), ".&/")
}

// namesThing reports whether the run opens a longer title, such as a company's or a product's.
func (s *Scanner) namesThing(run nameRun) bool {
	text := s.text
	next := word{end: run.end}
	if noun := wordAfter(text, next); determiners.has(wordBeforeName(text, run.start)) && !s.NameList &&
		noun.listed(dictionary) && !noun.listed(glue) && !accountWords.has(noun) && !speechVerbs.has(noun) {
		return true // the George Foreman grill
	}
	if skipped := apostrophe(text, run.end); skipped > 0 && at(text, run.end+skipped) == 's' {
		next.end += skipped + 1
	}
	possessive := next.end > run.end
	if run.words == 1 && run.style == titleCase && s.isHouseName(run, next.end) {
		return true
	}
	for n := range 2 {
		if next = wordAfter(text, next); !next.capitalised(text) || at(text, next.end) == ':' {
			return false
		}
		switch lists := next.lists(); {
		case lists.has(thingNoun):
			return n == 0 || !possessive
		case lists.has(glue | calendar):
			return false
		case n == 0 && !possessive && run.unusual == 0 && run.words > 1, n == 0 && !possessive && run.words == 1 && lists.has(dictionary) && run.style == titleCase && next.titleCase(text):
			return true // Rose Gold Ring, Oliver Sofa
		}
	}
	return false
}

// isHouseName reports whether one word, with its possessive up to end, is that
// of a firm, a shop or an illness: Ernst & Young, Susie's Bakeshop, at Casey's.
func (s *Scanner) isHouseName(run nameRun, end int) bool {
	text := s.text
	before, after := wordBeforeName(text, run.start), wordAfter(text, word{end: end})
	if strings.HasPrefix(text[end:], " & ") || strings.HasSuffix(text[:run.start], " & ") {
		return !run.first.has(givenName) || end > run.end
	}
	if before.titleCase(text) && !before.cue().has(cuePersonRole|cueTitle|cueGreeting) && !before.listed(glue) && placeMarkers.has(wordBeforeName(text, before.start)) {
		return true // a Sweet Caroline bouquet
	}
	return end > run.end && (eponyms.has(after) || after.titleCase(text) && !after.listed(calendar) || before.is(text, "from") && (after.length() == 0 || after.listed(englishGrammar)))
}

// wordBeforeName returns the word that one space, or the full stop of "St.", parts from position i.
func wordBeforeName(text string, i int) word {
	if at(text, i-1) != ' ' {
		return word{}
	}
	if saint := wordBefore(text, i-2); at(text, i-2) == '.' && saint.is(text, "st") {
		return saint
	}
	return wordBefore(text, i-1)
}

func (s *Scanner) readsAsPerson(run nameRun) bool {
	text := s.text
	first, before := wordAt(text, run.start), wordBeforeName(text, run.start)
	if lookUp(hashPair(before.hash, first.hash)).has(noPerson) || placeMarkers.has(first) && !run.first.has(givenName) ||
		run.words == 2 && run.first.has(place) && run.last.has(thingNoun) {
		return false
	}
	full, title := run.isFull(), run.style == titleCase
	if full && title && run.first.isPlainly(givenName) && run.last.has(anySurname) {
		return true // wherever it stands
	}
	register := s.registerAt(run.start)
	placed := placeMarkers.has(before) || before.titleCase(text) && before.listed(brand|thingNoun)
	switch {
	case register == sourceCode:
		return full && title && !run.first.has(ordinary|noPerson) && (run.last.isPlainly(anySurname) || run.first.isPlainly(givenName) && run.last.isUnknown() && !isComment(text, run.start))
	case s.key.role == roleBareName && !s.NameList:
		return false // the key's own rule has had its say
	case register == foreignProse:
		return title && !run.first.has(glue) && (full && (run.first.has(givenName) && !run.first.has(dictionary) || run.last.has(anySurname)) ||
			run.words == 1 && run.first.isPlainly(givenName) && !before.listed(foreignGrammar))
	case run.words > 1 && !title:
		return s.isUncapitalisedName(run, register)
	case run.wordLast:
		return register == englishProse && !placed || s.NameList
	case full && run.first.has(dictionary) && run.last.has(dictionary) && (colours.has(first) || colours.has(wordBefore(text, run.end)) && run.first.has(ordinary)):
		return false
	case full:
		return !placed || run.first.isPlainly(anyGivenName) && (run.last.isPlainly(anySurname) || run.first.has(givenName) && run.last.isUnknown())
	case run.words == 2 && run.first.isUnknown() && run.last.isPlainly(anySurname) && !before.is(text, "at") && !before.titleCase(text) && register == englishProse:
		return true
	case placed && !s.NameList || run.first.has(brand), register == fragment && s.key.isNamed() && !s.key.has(speech) && !s.NameList:
		return false
	case run.initials && run.words == 1:
		return title && (run.last.isUnknown() || run.last.has(surname)) && !isDigit(at(text, run.end+1))
	case run.words > 1:
		return (run.last.isUnknown() && (run.first.isUnknown() || run.first.has(anyName) && !run.first.has(ordinary)) || run.last.has(surname) && run.first.isUnknown()) &&
			(register == englishProse && !s.chat || (run.first | run.last).has(anyName) || hasClanPrefix(text[wordBefore(text, run.end).start:]) || at(text, run.end) == '\n' && before.length() == 0)
	}
	return s.loneName(run, before, register)
}

// isUncapitalisedName decides on several words in lower case, or all in capitals.
func (s *Scanner) isUncapitalisedName(run nameRun, register register) bool {
	switch {
	case run.first.has(dictionary): // grace okonjo
		return run.isFull() && run.last.isPlainly(anyName) && !wordlikeNames.has(wordAt(s.text, run.start))
	case run.last.isNameOrPlace():
		return run.first.isNameOrPlace() && !(run.first & run.last).has(place)
	case run.last.isUnknown():
		return run.style == lowerCase && (run.first.has(givenName) && register == englishProse || run.first.has(anyGivenName) && s.chat && wordAt(s.text, run.start).length() > 4)
	}
	return run.isFull() && run.first.has(givenName) && run.last.has(anySurname|givenName)
}

func hasClanPrefix(name string) bool { return hasShape(name, "McA") || hasShape(name, "MacA") }

// loneName decides on a single word.
func (s *Scanner) loneName(run nameRun, before word, register register) bool {
	text, lists := s.text, run.first
	w := wordAt(text, run.start)
	w.end = run.end
	after := wordAfter(text, w)
	prose, opens := register == englishProse, w.startsSentence(text)
	acts := personVerbs.has(before) || speechVerbs.has(after) && (endsClause(text, after.end) || !after.is(text, "here"))
	possessive := apostrophe(text, w.end) > 0 && at(text, w.end+apostrophe(text, w.end)) == 's'
	switch {
	case lists.has(glue|calendar) && (!lists.has(givenName) || !acts || opens), w.length() < 3 && !acts:
		return false
	case run.style == lowerCase:
		return lists.has(givenName) && !lists.has(dictionary) && acts ||
			prose && (lists.isPlainly(givenName) && w.length() > 3 || lists.isPlainly(rareGivenName) && (w.length() > 4 || acts) && s.chat)
	case before.capitalised(text) && before.listed(dictionary) && !before.listed(glue) && !before.startsSentence(text) && !lists.isPlainly(givenName):
		return false // the end of a title
	case lists.has(ordinary):
		return lists.has(givenName) && prose && !after.titleCase(text) && !wordlikeNames.has(w) &&
			(acts || !opens && !lists.has(place) && before.letterCase(text) == lowerCase && (companions.has(before) || possessive || s.chat && endsClause(text, w.end)))
	case lists.has(rareWord):
		return lists.has(givenName|surname) && (acts || !opens && before.length() > 0 && (lists.has(givenName) || possessive))
	case lists.has(noPerson):
		return lists.has(anyName) && (acts || before.is(text, "with") || before.is(text, "by") || lists.has(givenName) && (before.is(text, "for") || possessive))
	case lists.has(givenName) || acts && (prose || lists.has(anyName) || s.chat):
		return true
	case lists.has(rareGivenName):
		return prose || s.chat || s.NameList
	case lists.has(surname):
		return s.NameList || s.chat && !prose || prose && (possessive || companions.has(before) || after.length() > 0 && (auxiliaries.has(after) || inflected(text, after)))
	case s.chat && run.style == titleCase && at(text, w.start-2) == ',' && isOneOf(at(text, w.end), "!.") && isCourtesy(text[:w.start]):
		return true // Sorry to hear that, Oyelaran!
	case after.is(text, "and") && wordAfter(text, after).titleCase(text) && wordAfter(text, after).lists().isPlainly(givenName):
		return prose
	}
	accented := count(text[w.start:w.end]).other > 0 && (!opens || lists.has(rareSurname))
	return prose && (possessive || accented || s.NameList && (lists.has(rareSurname) || companions.has(before)) || lists.has(rareSurname) && companions.has(before))
}

func isCourtesy(text string) bool {
	for w := range words(text) {
		if w.cue().has(cueGreeting) {
			return true
		}
	}
	return false
}
