package detect

var (
	// plainStreetTypes mean a street even in lower case.
	plainStreetTypes = vocabulary("plain street")
	streetTypes      = vocabulary("street")
	numberedStreets  = vocabulary("numbered street")
	storeys          = vocabulary("storey")
	compassPoints    = vocabulary("compass")
	unitWords        = vocabulary("unit")
	measures         = vocabulary("measure")
	regions          = vocabulary("region")
	addressLinks     = vocabulary("address link")
	streetParticles  = vocabulary("street particle")
	// streetEndings close the one-word street names of northern Europe.
	streetEndings = entries("street ending")
)

// isHouseNumber reports whether w is up to six digits and perhaps a letter.
func isHouseNumber(text string, w word) bool {
	digits := skip(text, w.start, 7, isDigit) - w.start
	return digits > 0 && digits <= 6 && w.length() <= digits+1
}

func isOrdinal(text string, w word) bool {
	digits := skip(text, w.start, 4, isDigit)
	return digits > w.start && w.end == digits+2 && ordinalEndings.has(wordAt(text, digits))
}

var ordinalEndings = newWordSet("st nd rd th")

// isStreetWord reports whether w can be in the name of a street or a town.
func isStreetWord(text string, w word) bool {
	if !w.alphabetic(text) {
		return isOrdinal(text, w)
	}
	lists := w.lists()
	return compassPoints.has(w) || !measures.has(w) && (!lists.has(englishGrammar|filler) || w.is(text, "first") || w.is(text, "middle") || w.titleCase(text) && lists.has(anyName))
}

// maxStreetWords bounds a street's name and type.
const maxStreetWords = 6

// streetAfterNumber accepts "4821 Larchmere Avenue" or "18 spring hill dr", and what follows it of an address.
func (s *Scanner) streetAfterNumber(number word) int {
	text := s.text
	if at(text, number.end) == '-' && isDigit(at(text, number.end+1)) { // 41-12 Main Street
		number.end = skip(text, number.end+1, 4, isDigit)
	} else if !isHouseNumber(text, number) {
		return 0
	}
	if isOneOf(at(text, number.start-1), "$") || isOneOf(at(text, number.start-1), ":,") && isDigit(at(text, number.start-2)) {
		return 0
	}
	return s.street(number, number.length() >= 3)
}

// street reads what follows a house number. A long number is seldom a count.
func (s *Scanner) street(number word, long bool) int {
	text := s.text
	if at(text, number.end) != ' ' || !s.readsProse() {
		return 0
	}
	// typed ends a street by its type, doubtful by a type that is a common word too, and named by capitals alone.
	typed, doubtful, named, last := 0, 0, 0, 0
	capitalised, unusual := true, false
	w := number
	for names := range maxStreetWords {
		if w = wordAfter(text, w); w.length() == 0 || names > 0 && unitWords.has(w) {
			break
		}
		plain, isType := plainStreetTypes.has(w), streetTypes.has(w)
		lists := s.lists(w)
		if numberedStreets.has(w) {
			if next := wordAfter(text, w); isHouseNumber(text, next) && next.length() <= 4 && endsClause(text, next.end) && (names == 0 || wordBefore(text, w.start-1).is(text, "county")) {
				return s.address(number.start, next.end) // 5570 Highway 83
			}
		}
		switch {
		case names == 0 && long && w.length() <= 3 && isHouseNumber(text, w) && plainStreetTypes.has(wordAfter(text, w)): // 4102 75 street
		case names == 0 && !w.is(text, "broadway") || !plain && !isType:
			if typed > 0 || !isStreetWord(text, w) && (!capitalised || !w.capitalised(text) || measures.has(w) && !w.titleCase(text) || !w.alphabetic(text)) {
				w = word{end: len(text)}
				continue
			}
		case plain && (typed == 0 || w.start == typed+1), capitalised && w.capitalised(text), !lists.has(dictionary) && typed == 0:
			typed = w.end
		case typed == 0:
			doubtful = w.end
		}
		capitalised = capitalised && (w.capitalised(text) || isOrdinal(text, w))
		unusual = unusual || !lists.has(ordinary) && !isType
		if last = w.end; capitalised && !lists.has(calendar) && (names > 0 || !lists.has(ordinary)) && (named > 0 || names < 2) {
			named = w.end
		}
		if w.length() <= 2 && at(text, w.end) == '.' && typed == 0 {
			w.end++
		}
	}
	if last == 0 || max(typed, doubtful, named) == 0 && !long && !s.near(cueAddress) && at(text, last) != ',' {
		return 0 // as for most counts of things
	}
	linked := addressLinks.has(wordBefore(text, skipBack(text, number.start, 2, func(c byte) bool { return c == ' ' || c == ':' })))
	announced := s.near(cueDwelling) && linked || s.within(cueAddress, 2)
	switch {
	case typed > 0 && (number.length() >= 2 || unusual || linked || capitalised || wordAfter(text, number).capitalised(text) || endsClause(text, typed) || s.townEnd(typed) > 0):
		return s.address(number.start, typed)
	case doubtful > 0 && (announced || unusual && (linked || long) || long && (linked || endsClause(text, doubtful)) || s.townEnd(doubtful) > 0 || s.unitEnd(doubtful) > 0):
		return s.address(number.start, doubtful)
	case named > 0 && !wordAfter(text, number).listed(calendar) && (announced || isDigit(text[number.start]) && s.standsAsStreet(number, named, unusual) || s.unitEnd(named) > 0 && long || at(text, named) == ',' && s.townEnd(named) > 0):
		return s.address(number.start, named)
	case (announced && s.within(cueAddress, 4) || long && s.key.Follows().just.has(cueAddress) && !isDigit(text[number.start])) && (unusual || long) && endsClause(text, last), s.endsInState(last):
		return s.address(number.start, last)
	}
	return 0
}

// standsAsStreet reports whether a number and capitalised words are set off as an address is: "at 19 Grassmarket."
func (s *Scanner) standsAsStreet(number word, end int, unusual bool) bool {
	text := s.text
	before, long := wordBefore(text, number.start-1), number.length() >= 3 && !isYear(text[number.start:number.end])
	if !unusual && !long || !endsClause(text, end) && !wordAfter(text, word{end: end}).listed(englishGrammar) || wordAfter(text, number).listed(brand) || !wordBefore(text, end).titleCase(text) {
		return false
	}
	return before.is(text, "at") || long && unusual && (addressLinks.has(before) || at(text, number.start-2) == ',' && wordAfter(text, number).end < end) && !s.near(cueReference)
}

func isYear(digits string) bool { return len(digits) == 4 && yearIn(digits) > 0 }

// endsInState reports whether a town follows i that ends in a state and its postal code.
func (s *Scanner) endsInState(i int) bool {
	if at(s.text, i) != ',' {
		return false
	}
	end := s.townEnd(i)
	state := wordBefore(s.text, skipBack(s.text, end, len(" 99999-9999"), func(c byte) bool { return !isLetter(c) }))
	return end > 0 && regions.has(state) && state.end < end
}

var streetPrepositions = newWordSet("on at is to from in of off and")

// streetWithoutNumber accepts the street of "I live on Maple Street".
func (s *Scanner) streetWithoutNumber(kind word) int {
	text := s.text
	start, name := capitalsBefore(text, kind), wordBefore(text, kind.start-1)
	if isOrdinal(text, name) {
		start = min(name.start, capitalsBefore(text, name))
	}
	if !kind.titleCase(text) && !isOrdinal(text, name) || start == kind.start || !streetPrepositions.has(wordBefore(text, start-1)) ||
		wordAfter(text, kind).titleCase(text) && !compassPoints.has(wordAfter(text, kind)) || lookUp(hashPair(name.hash, kind.hash)).has(brand) ||
		kind.length() <= 2 && at(text, kind.end) == '.' && wordAt(text, kind.end+2).listed(anyGivenName) || kind.listed(givenName) && !s.near(cueDwelling) && wordAt(text, start).listed(givenName) {
		return 0
	}
	return s.address(start, kind.end)
}

// postBox accepts "P.O. Box 1142".
func (s *Scanner) postBox(box word) int {
	number := wordAfter(s.text, box)
	if number.length() == 0 || !isHouseNumber(s.text, number) {
		return 0
	}
	for _, prefix := range [...]string{"P.O. ", "PO ", "P. O. ", "P.O "} {
		if hasSuffixFold(s.text[:box.start], prefix) {
			return s.address(box.start-len(prefix), number.end)
		}
	}
	return 0
}
