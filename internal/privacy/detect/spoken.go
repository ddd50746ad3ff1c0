package detect

// spokenNumber reads a number that a transcript spells out: digit by digit for
// a phone or a PIN, or as the house number of a street.
func (s *Scanner) spokenNumber(first word) int {
	const leastPIN, mostOfHouse = 4, 5
	last, words, digits := first, 0, 0
	for w := first; words < maxRunDigits && w.cue().has(cueNumeral); w = wordAt(s.text, skip(s.text, w.end, 1, func(c byte) bool { return c == ' ' || c == '-' })) {
		if last, words = w, words+1; w.cue().has(cueDigit) {
			digits++
		}
	}
	number := word{start: first.start, end: last.end}
	switch {
	case digits == words && words >= minPhoneDigits:
		return s.found(number.start, number.end, Phone)
	case digits == words && words >= leastPIN && (s.near(cuePIN) || s.key.asked.just.has(cuePIN)):
		return s.found(number.start, number.end, Secret)
	case words <= mostOfHouse && (words > 1 || first.capitalised(s.text) && !first.is(s.text, "oh") && wordAfter(s.text, first).capitalised(s.text)):
		return s.street(number, words > 2)
	}
	return 0
}
