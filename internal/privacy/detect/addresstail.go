package detect

import "strings"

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
