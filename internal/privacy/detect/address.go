package detect

import "strings"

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
	return digits > w.start && w.end == digits+2 && strings.Contains("st nd rd th", strings.ToLower(text[digits:w.end]))
}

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
		lists := w.lists()
		switch next := wordAfter(text, w); {
		case numberedStreets.has(w) && isHouseNumber(text, next) && next.length() <= 4 && endsClause(text, next.end) && (names == 0 || wordBefore(text, w.start-1).is(text, "county")):
			return s.address(number.start, next.end) // 5570 Highway 83
		case names == 0 && long && w.length() <= 3 && isHouseNumber(text, w) && plainStreetTypes.has(next): // 4102 75 street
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
	if last == 0 {
		return 0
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
	case (announced && s.within(cueAddress, 4) || long && s.key.asked.just.has(cueAddress) && !isDigit(text[number.start])) && (unusual || long) && endsClause(text, last), s.endsInState(last):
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
	end := s.townEnd(i)
	state := wordBefore(s.text, skipBack(s.text, end, len(" 99999-9999"), func(c byte) bool { return !isLetter(c) }))
	return end > 0 && at(s.text, i) == ',' && regions.has(state) && state.end < end
}

// addressPart returns the word after the punctuation at i.
func (s *Scanner) addressPart(i int) word {
	return wordAt(s.text, skip(s.text, i, 6, func(c byte) bool { return isOneOf(c, " ,.#\r\n") }))
}

// address accepts a street, then a unit and a town that ends in a postal code.
// Each is a match of its own, since a surrogate may stand for just one of them.
func (s *Scanner) address(start, end int) int {
	text := s.text
	if w := wordAfter(text, word{end: end}); compassPoints.has(w) && apostrophe(text, w.end) == 0 && (w.capitalised(text) && (w.length() <= 2 || !wordAfter(text, w).titleCase(text)) || endsClause(text, w.end)) {
		end = w.end
	}
	s.unitBefore(start)
	s.found(start, end, Address)
	for range 2 {
		if unit := s.unitEnd(end); unit > 0 {
			from := s.addressPart(end).start
			end = s.found(skipBack(text, from, 1, func(c byte) bool { return c == '#' }), unit, Address)
		}
	}
	if town := s.townEnd(end); town > 0 {
		return s.found(s.addressPart(end).start, town, Address)
	}
	return end
}

// unitEnd returns the end of the "Apt 4B", "#12" or "3rd floor" after i, or 0.
func (s *Scanner) unitEnd(i int) int {
	text := s.text
	id := s.addressPart(i)
	switch {
	case unitWords.has(id):
		id = s.addressPart(id.end)
	case (isOrdinal(text, id) || storeys.has(id)) && unitWords.has(wordAfter(text, id)):
		return wordAfter(text, id).end
	case at(text, id.start-1) != '#':
		return 0
	}
	if id.length() == 0 || id.length() > 5 || id.alphabetic(text) && (id.length() > 1 || !endsClause(text, id.end) && id.listed(englishGrammar)) {
		return 0
	}
	if part := wordAt(text, id.end+1); isOneOf(at(text, id.end), "-/") && part.length() > 0 && part.length() <= 3 {
		return part.end
	}
	return id.end
}

// loneUnit accepts "apt 14C" apart from its street.
func (s *Scanner) loneUnit(unit word) int {
	if end := s.unitEnd(unit.start); end > 0 && count(s.text[unit.end:end]).digits > 0 && endsClause(s.text, end) {
		return s.found(unit.start, end, Address)
	}
	return 0
}

// unitBefore accepts the "Flat 2" of "Flat 2, 14 Mill Lane".
func (s *Scanner) unitBefore(street int) {
	id := wordBefore(s.text, skipBack(s.text, street, 2, func(c byte) bool { return isOneOf(c, " ,/") }))
	if unit := wordBefore(s.text, skipBack(s.text, id.start, 2, func(c byte) bool { return isOneOf(c, " .#") })); id.length() > 0 && id.length() <= 5 && !id.alphabetic(s.text) && unitWords.has(unit) {
		s.found(unit.start, id.end, Address)
	}
}

var postalShapes = []string{"99999-9999", "99999-999", "99999", "9999-999", "99-999", "A9A 9A9", "A9 9AA", "A99 9AA", "AA9 9AA", "AA99 9AA", "AA9A 9AA", "A9A 9AA"}

// postalCodeEnd returns the end of the postal code at i, in either case, or 0.
func postalCodeEnd(text string, i int) int {
	if !isDigit(at(text, i)) && !isDigit(at(text, i+1)) && !isDigit(at(text, i+2)) {
		return 0
	}
	code := strings.ToUpper(text[i:min(len(text), i+len(postalShapes[0]))])
	for _, shape := range postalShapes {
		if hasShape(code, shape) && !isAlnum(at(text, i+len(shape))) {
			return i + len(shape)
		}
	}
	return 0
}

// townEnd returns the end of the town after i if it has a postal code or a state, or else 0.
func (s *Scanner) townEnd(i int) int {
	text := s.text
	if at(text, i) == '.' && at(text, i+1) != ',' && wordBefore(text, i).length() > 4 {
		return 0
	}
	w := s.addressPart(i)
	end := postalCodeEnd(text, w.start)
	if w.length() == 4 && hasShape(text[w.start:], "9999 ") && end == 0 && wordAfter(text, w).capitalised(text) && !wordAfter(text, w).listed(ordinary) {
		end = w.end
		if letters := wordAfter(text, w); letters.length() == 2 { // 1012 AB
			end = letters.end
		}
	}
	if end > 0 {
		if town := wordAfter(text, word{end: end}); town.alphabetic(text) && !town.listed(glue|ordinary) {
			return town.end
		}
		return end
	}
	for range 6 {
		if end := postalCodeEnd(text, w.start); end > 0 {
			return end
		}
		next := s.addressPart(w.end)
		if regions.has(w) && w.letterCase(text) == upperCase && at(text, w.start-2) == ',' && w.start > i+2 && endsClause(text, w.end) && postalCodeEnd(text, next.start) == 0 {
			return w.end
		}
		if regions.has(w) && w.length() == 3 && next.length() == 4 && isDigit(text[next.start]) { // NSW 2000
			return next.end
		}
		if !w.alphabetic(text) || !isStreetWord(text, w) && !regions.has(w) || at(text, w.end) == '.' && w.length() > 2 || w.cue().has(cueReference|askableCues) {
			break
		}
		w = next
	}
	return 0
}

// streetBeforeNumber accepts "Lerchenfeldstraße 27", "hauptstr. 5" and "Am Alten Hafen 12, 27568 Bremerhaven".
func (s *Scanner) streetBeforeNumber(number word) int {
	text := s.text
	if at(text, number.start-1) >= 0x80 || at(text, number.start-2) >= 0x80 && at(text, number.end) >= ' ' {
		if end := s.ideographicAddress(number); end > 0 {
			return end
		}
	}
	nameEnd := skipBack(text, number.start-1, 1, func(c byte) bool { return c == '.' })
	if at(text, number.start-1) != ' ' || !isLower(at(text, nameEnd-1)) && at(text, nameEnd-1) < 0x80 || !isHouseNumber(text, number) || !s.readsProse() {
		return 0
	}
	street := wordBefore(text, nameEnd)
	if street.length() < 3 || street.listed(dictionary|glue) && !street.capitalised(text) {
		return 0
	}
	for _, ending := range streetEndings {
		if !hasSuffixFold(text[street.start:street.end], ending) || street.listed(dictionary) && street.length() > len(ending) {
			continue
		}
		if street.length() > len(ending) && (street.capitalised(text) || len(ending) > 4 || nameEnd < number.start-1) && s.registerAt(street.start) != sourceCode {
			return s.address(street.start, number.end)
		}
		if start := capitalsBefore(text, street); start < street.start && street.capitalised(text) {
			return s.address(start, number.end) // "Berliner Straße"
		}
	}
	if !street.titleCase(text) || street.listed(calendar) || nameEnd < number.start-1 {
		return 0
	}
	town := s.addressPart(number.end)
	if town.length() >= 2 && isDigit(text[town.start]) && s.townEnd(number.end) > postalCodeEnd(text, town.start) && !street.listed(ordinary) ||
		s.near(cueDwelling) && s.registerAt(street.start) == foreignProse {
		return s.address(capitalsBefore(text, street), number.end)
	}
	return 0
}

// capitalsBefore returns the start of the few capitalised words that end with w.
func capitalsBefore(text string, w word) int {
	for range 3 {
		before := wordBefore(text, w.start-1)
		if !isOneOf(at(text, w.start-1), " -") || !before.titleCase(text) || before.cue().has(cueDwelling) || before.listed(englishGrammar) && streetPrepositions.has(before) {
			break
		}
		w = before
	}
	return w.start
}

// streetAfterType accepts "12 rue de Virton", "Via Roma 41" and "calle mayor 5".
func (s *Scanner) streetAfterType(kind word) int {
	text := s.text
	start, end := kind.start, 0
	number := wordBefore(text, skipBack(text, kind.start, 2, func(c byte) bool { return c == ' ' || c == ',' }))
	numbered := number.length() > 0 && isHouseNumber(text, number) && !kind.is(text, "via")
	// A type that is also an English word needs capitals, unless the text is not English.
	anyCase := !kind.listed(dictionary) || numbered && !kind.listed(ordinary) || s.registerAt(kind.start) == foreignProse
	if numbered {
		start = number.start
	} else if !kind.titleCase(text) && !anyCase {
		return 0
	}
	w := kind
	for range 7 {
		previous := w.end
		w = wordAt(text, skip(text, w.end, 2, func(c byte) bool { return isOneOf(c, " ,.'-") }))
		parted := strings.ContainsAny(text[min(previous, w.start):w.start], ",.") && previous > kind.end
		switch {
		case streetParticles.has(w):
		case !parted && (w.titleCase(text) || anyCase && w.letterCase(text) == lowerCase && !w.listed(glue) && (end == 0 || !numbered || !isUpper(text[end-1]) && !wordBefore(text, end).capitalised(text))):
			end = w.end
		case end > 0 && !numbered && w.length() > 0 && isHouseNumber(text, w):
			if flat := wordAt(text, w.end+1); at(text, w.end) == '/' && flat.length() > 0 && isHouseNumber(text, flat) {
				w = flat
			}
			return s.address(start, w.end)
		default:
			w = word{end: len(text)}
		}
	}
	if !numbered || end == 0 {
		return 0
	}
	return s.address(start, end)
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

// postalCode accepts the code in "my zip is 45402".
func (s *Scanner) postalCode(w word) int {
	if !s.within(cuePostalCode, 4) || !s.readsProse() {
		return 0
	}
	if end := postalCodeEnd(s.text, w.start); end > 0 {
		s.forget(cuePostalCode)
		return s.found(w.start, end, Address)
	}
	return 0
}
