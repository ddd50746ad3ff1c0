package detect

import "strings"

// In much of Europe, the street comes before its number.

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
	town := s.addressPart(number.end)
	postcode := postalCodeEnd(text, town.start)
	if postcode > 0 && !street.capitalised(text) && s.townEnd(number.end) > postcode && s.registerAt(street.start) == foreignProse {
		return s.address(wordsBefore(text, street), number.end)
	}
	if !street.titleCase(text) || street.listed(calendar) || nameEnd < number.start-1 {
		return 0
	}
	if town.length() >= 2 && isDigit(text[town.start]) && s.townEnd(number.end) > postcode && !street.listed(ordinary) ||
		s.near(cueDwelling) && s.registerAt(street.start) == foreignProse {
		return s.address(capitalsBefore(text, street), number.end)
	}
	return 0
}

// wordsBefore returns the start of the few words that end with w, back to a word of grammar.
func wordsBefore(text string, w word) int {
	for range 2 {
		before := wordBefore(text, w.start-1)
		if !isOneOf(at(text, w.start-1), " -") || !before.alphabetic(text) || before.listed(glue) || before.cue().has(cueDwelling) {
			break
		}
		w = before
	}
	return w.start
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
