package detect

import "strings"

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
	case digits == words && words >= leastPIN && (s.near(cuePIN) || s.key.Follows().just.has(cuePIN)):
		return s.found(number.start, number.end, Secret)
	case words <= mostOfHouse && (words > 1 || first.capitalised(s.text) && !first.is(s.text, "oh") && wordAfter(s.text, first).capitalised(s.text)):
		return s.street(number, words > 2)
	}
	return 0
}

// speltName accepts "K-O-W-A-L" and "f i t c h", but not a list such as "A B C D".
func (s *Scanner) speltName(first word) int {
	const least = 4
	text, separator := s.text, at(s.text, first.end)
	end, letters, alphabetical := first.end, 1, true
	for isOneOf(separator, " -") && at(text, end) == separator && isLetter(at(text, end+1)) && wordAt(text, end+1).length() == 1 {
		alphabetical = alphabetical && text[end+1] == text[end-1]+1
		end, letters = end+2, letters+1
	}
	if letters < least || alphabetical || !isLetter(text[first.start]) || at(text, first.start-1) == '\'' {
		return 0
	}
	return s.found(first.start, end, Name)
}

var topLevelDomains = newWordSet("com org net edu gov io co uk de fr es it nl me")

// spokenEmail accepts "ida dot lovell at gmail dot com", "ida @ hotmail.com" and
// "ida@gmail,com", for the host's name or the "dot" after it.
func (s *Scanner) spokenEmail(w word) int {
	text, host := s.text, w
	if w.is(text, "dot") {
		host = wordBefore(text, w.start-1)
	}
	end := host.end
	for _, dot := range [...]string{" dot ", ".", ",", ". "} {
		for strings.HasPrefix(text[end:], dot) && topLevelDomains.has(wordAt(text, end+len(dot))) {
			end = wordAt(text, end+len(dot)).end
		}
	}
	start := host.start
	for _, sign := range [...]string{" at ", " @ ", " @", "@ ", "@"} {
		if strings.HasSuffix(text[:host.start], sign) {
			start = host.start - len(sign)
			break
		}
	}
	if start == host.start || end == host.end && (w.is(text, "dot") || !strings.Contains(text[start:host.start], "@")) {
		return 0
	}
	local := start
	for range maxNameWords {
		if start = skipBack(text, start, maxHandle, isHandleByte); !strings.HasSuffix(text[:start], " dot ") {
			break
		}
		start -= len(" dot ")
	}
	if start == local || isProse(text[start:local]) && !wordAt(text, start).listed(givenName) { // "log in at gmail.com"
		return 0
	}
	return s.found(start, end, Email)
}
