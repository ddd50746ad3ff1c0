package detect

var (
	// plainStreetTypes mean a street even in lower case.
	plainStreetTypes = newWordSet("street st avenue ave road rd boulevard blvd lane ln")
	streetTypes      = newWordSet(`drive dr court ct place pl way close crescent terrace circle cir parkway pkwy highway
		hwy square sq trail alley plaza row gardens grove mews loop pike parade quay wharf embankment esplanade
		promenade causeway turnpike expressway freeway`)
	compassPoints = newWordSet("n s e w ne nw se sw")
	unitWords     = newWordSet("apt apartment suite ste unit flat floor fl room building bldg")
	// streetEndings close the one-word street names of northern Europe.
	streetEndings = []string{"straße", "strasse", "gasse", "allee", "platz", "weg", "straat", "laan", "gracht",
		"gatan", "vägen", "gade", "vej", "veien", "vegen", "katu"}
)

// isHouseNumber reports whether w is up to six digits and perhaps a letter.
func isHouseNumber(text string, w word) bool {
	digits := skip(text, w.start, 7, isDigit) - w.start
	return digits > 0 && digits <= 6 && w.length() <= digits+1
}

// streetAfterNumber accepts "4821 Larchmere Avenue" and what follows it of an address.
func (s *Scanner) streetAfterNumber(number word) int {
	text := s.text
	if at(text, number.end) != ' ' || !isHouseNumber(text, number) || !s.readsProse() || isOneOf(at(text, number.start-1), ":$,") {
		return 0
	}
	end, capitalised, unusual := 0, true, false
	w := number
	for names := range 5 {
		if w = wordAfter(text, w); w.length() == 0 {
			break
		}
		plain := plainStreetTypes.has(w)
		if names > 0 && (capitalised && w.capitalised(text) && (plain || streetTypes.has(w)) || plain && (unusual && names <= 2 || capitalised)) {
			end = w.end
			continue
		}
		ordinal := isDigit(text[w.start]) && isLetter(text[w.end-1])
		capitalised = capitalised && (w.capitalised(text) || ordinal)
		if end > 0 || !ordinal && !w.alphabetic(text) || !capitalised && (names > 1 || w.listed(ordinary) && w.length() <= 3) {
			break
		}
		unusual = unusual || ordinal || !w.listed(ordinary)
		if w.length() <= 2 && at(text, w.end) == '.' {
			w.end++
		}
	}
	if end == 0 {
		end = s.announcedStreet(number)
	}
	if end == 0 {
		return 0
	}
	return s.address(number.start, end)
}

var addressLinks = newWordSet("to at is")

// announcedStreet returns the end of a street of any type, as in "I live at 7 Primrose Hill".
func (s *Scanner) announcedStreet(number word) (end int) {
	if !s.near(cueDwelling) || !addressLinks.has(wordBefore(s.text, number.start-1)) {
		return 0
	}
	w := number
	for names := range 4 {
		if w = wordAfter(s.text, w); !w.titleCase(s.text) || w.cue()&cueMonth != 0 {
			break
		}
		if names > 0 {
			end = w.end
		}
	}
	return end
}

// address accepts a street, then a unit and a town that ends in a postal code.
// Each is a match of its own, since a surrogate may stand for just one of them.
func (s *Scanner) address(start, end int) int {
	text := s.text
	next := func(i int) word {
		return wordAt(text, skip(text, i, 3, func(c byte) bool { return isOneOf(c, " ,.#\n") }))
	}
	if w := wordAfter(text, word{end: end}); compassPoints.has(w) && w.capitalised(text) {
		end = w.end
	}
	s.found(start, end, Address)
	if unit := next(end); unitWords.has(unit) {
		if id := next(unit.end); id.length() > 0 && id.length() <= 5 && (!id.alphabetic(text) || id.length() == 1) {
			end = s.found(unit.start, id.end, Address)
		}
	}
	if at(text, end) == '.' && at(text, end+1) != ',' {
		return end
	}
	w := next(end)
	town := w.start
	for range 5 {
		for _, shape := range [...]string{"99999-9999", "99999", "A9A 9A9", "A9 9AA", "A99 9AA", "AA9 9AA", "AA99 9AA", "AA9A 9AA"} {
			if hasShape(text[w.start:], shape) && !isAlnum(at(text, w.start+len(shape))) {
				return s.found(town, w.start+len(shape), Address)
			}
		}
		if !w.capitalised(text) || at(text, w.end) == '.' {
			break
		}
		w = next(w.end)
	}
	return end
}

// streetBeforeNumber accepts "Lerchenfeldstraße 27".
func (s *Scanner) streetBeforeNumber(number word) int {
	text := s.text
	if at(text, number.start-1) != ' ' || !isLower(at(text, number.start-2)) || !isHouseNumber(text, number) || !s.readsProse() {
		return 0
	}
	street := wordBefore(text, number.start-1)
	if !street.capitalised(text) {
		return 0
	}
	for _, ending := range streetEndings {
		if hasSuffixFold(text[street.start:street.end], ending) {
			if name := wordBefore(text, street.start-1); street.length() == len(ending) && name.titleCase(text) {
				street = name // "Berliner Straße"
			}
			return s.found(street.start, number.end, Address)
		}
	}
	return 0
}

var streetParticles = newWordSet("de des du la le l d del della delle dei di da do dos")

// streetAfterType accepts "12 rue de Virton" and "Via Roma 41".
func (s *Scanner) streetAfterType(kind word) int {
	text := s.text
	start, end := kind.start, 0
	number := wordBefore(text, skipBack(text, kind.start, 2, func(c byte) bool { return c == ' ' || c == ',' }))
	numbered := number.length() > 0 && isHouseNumber(text, number) && !kind.is(text, "via")
	if numbered {
		start = number.start
	} else if !kind.titleCase(text) {
		return 0
	}
	w := kind
	for range 6 {
		w = wordAt(text, skip(text, w.end, 2, func(c byte) bool { return isOneOf(c, " ,.'-") }))
		switch {
		case w.titleCase(text) && !isOneOf(at(text, w.start-2), ",") && (end == 0 || at(text, w.start-2) != '.'):
			end = w.end
		case streetParticles.has(w):
		case end > 0 && !numbered && w.length() > 0 && isHouseNumber(text, w):
			return s.found(start, w.end, Address)
		default:
			w = word{end: len(text)}
		}
	}
	if !numbered || end == 0 {
		return 0
	}
	return s.found(start, end, Address)
}

// postBox accepts "P.O. Box 1142".
func (s *Scanner) postBox(box word) int {
	number := wordAfter(s.text, box)
	if number.length() == 0 || !isHouseNumber(s.text, number) {
		return 0
	}
	for _, prefix := range [...]string{"P.O. ", "PO ", "P. O. "} {
		if hasSuffixFold(s.text[:box.start], prefix) {
			return s.address(box.start-len(prefix), number.end)
		}
	}
	return 0
}
