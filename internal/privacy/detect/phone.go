package detect

import (
	"slices"
	"strings"
)

const (
	minPhoneDigits = 7
	maxPhoneDigits = 15 // E.164
)

// fixedLengths gives the digits of a full number, country code included, for
// countries where that does not vary. It tells where a number ends when other
// digits follow it.
var fixedLengths = map[string]int{
	"1": 11, "7": 11, "31": 11, "33": 11, "34": 11, "41": 11, "44": 12, "45": 10, "47": 10,
	"48": 11, "52": 12, "61": 11, "65": 10, "90": 12, "91": 12,
}

// internationalPhone accepts digits after a plus sign.
func (s *Scanner) internationalPhone(run *digitRun) int {
	text, start := s.text, run.start()-1
	if at(text, start) == '(' || at(text, start) == ' ' && run.groups[0].length() <= 3 && run.n > 2 {
		start--
	}
	if at(text, start) != '+' || isDigit(at(text, start-1)) || text[run.start()] == '0' && run.isAmount() {
		return 0
	}
	first := text[run.start():run.end(1)]
	want := max(fixedLengths[first[:1]], fixedLengths[first[:min(2, len(first))]])
	if run.n > 1 && run.groups[1].separator == '(' && run.value(1) == 0 {
		want++ // the trunk prefix in +41 (0)44 …
	}
	n := run.phoneGroups(want, 14)
	// A signed decimal looks like the form that domain registries use: +44.2079460958.
	decimal := n == 2 && run.groups[1].separator == '.' && run.digits(n) != want && !s.near(cuePhone)
	if n == 0 || run.digits(n) < 8 || decimal {
		return 0
	}
	if at(text, start-1) == '(' && at(text, run.end(1)) == ')' && n > 1 {
		start--
	}
	return s.found(start, extensionEnd(text, run.end(n)), Phone)
}

// phoneGroups returns how many groups belong to a phone number of want digits,
// or failing that of at most limit. Only a space can end it early.
func (r *digitRun) phoneGroups(want, limit int) int {
	n := 0
	for n < r.n && r.digits(n+1) <= maxPhoneDigits {
		next := r.groups[n]
		if n > 0 && next.separator == ' ' && r.digits(n) >= minPhoneDigits &&
			(r.digits(n) == want || next.total > limit || at(r.text, next.end) == ':' && isDigit(at(r.text, next.end+1))) {
			break
		}
		n++
	}
	for n > 0 && !r.endsAfter(n) {
		n--
	}
	return n
}

// phoneLabels follow a number in a signature or a contact card.
var phoneLabels = newWordSet("office fax mobile cell home work phone tel")

// phone accepts a national number by its shape, or any number beside a cue.
func (s *Scanner) phone(run *digitRun) int {
	text, start := s.text, run.start()
	bracketed := at(text, start-1) == '(' && (run.n > 1 && at(text, run.end(1)) == ')' || run.n > 2 && at(text, run.end(2)) == ')')
	if bracketed {
		start--
	}
	inID := at(text, start-1) == '-' && isAlnum(at(text, start-2)) || run.n > 1 && run.groups[0].length() == 2 && hasShape(text[max(0, start-3):], "99:")
	cued := s.near(cuePhone)
	if (inID || s.key.holdsIDs()) && !cued {
		return 0
	}
	if n := run.northAmericanGroups(); n > 0 {
		return s.found(start, extensionEnd(text, run.end(n)), Phone)
	}
	limit := 12
	if strings.HasPrefix(text[run.start():], "00") || cued && run.digits(run.n) <= maxPhoneDigits && text[run.start()] != '0' {
		limit = maxPhoneDigits // a country code without its plus sign
	}
	n := run.phoneGroups(0, limit)
	if n == 0 || run.digits(n) < minPhoneDigits && !s.within(cuePhone, 2) || run.isVersion() || strings.HasPrefix(text[run.start():], "000") ||
		run.isAmount() && (!s.within(cuePhone, 2) || run.digits(n) < 8) {
		return 0
	}
	digits := run.digits(n)
	trunkPrefix := text[run.start()] == '0' && n > 1 && digits >= 9 && run.groups[0].length() >= 2 && run.groups[0].length() <= 5
	areaCode := bracketed && digits >= 8 && !run.isYear(0)
	// Without separators or the length of a full number, it is more likely a count.
	plausible := (n > 1 && !run.isYearRange() || n == 1 && digits >= 10) && !run.isTimestamp()
	label := wordAt(text, skip(text, run.end(n), 2, func(c byte) bool { return isOneOf(c, " (-") }))
	if trunkPrefix || areaCode || cued && (plausible || s.within(cuePhone, 3)) ||
		plausible && (s.within(cueContact, 5) && !s.near(cueReference) || phoneLabels.has(label)) || s.isNationalPhone(run, n) {
		return s.found(start, extensionEnd(text, run.end(n)), Phone)
	}
	return 0
}

var phoneForms = entries("phone form")

// isNationalPhone reports whether n groups are a number as another country writes it, in text that is not English.
func (s *Scanner) isNationalPhone(run *digitRun, n int) bool {
	digits := run.digits(n)
	number := s.text[run.start():run.end(1)]
	if n > 1 && len(number) == 1 { // a trunk prefix
		number += s.text[run.groups[1].start:run.groups[1].end]
	}
	fits := func(form string) bool {
		return len(form) == digits && strings.HasPrefix(number, strings.TrimRight(form, "#"))
	}
	// In several of these languages, spaces and full stops also group the thousands of an amount.
	after, _ := runeAt(s.text, skip(s.text, run.end(n), 1, isBlank))
	amount := n > 1 && run.groups[1].separator == '.' || after == '€' || at(s.text, run.end(n)) == ',' && isDigit(at(s.text, run.end(n)+1))
	return slices.ContainsFunc(phoneForms, fits) && !amount && !s.near(cueReference) && (n > 1 || digits > 9) && s.isForeignAt(run.start())
}

// northAmericanGroups returns how many groups form a number like 1-415-555-0132, or 0.
func (r *digitRun) northAmericanGroups() int {
	n := 0
	switch {
	case r.grouped(3, 3, 4):
		n = 3
	case (r.grouped(1, 3, 3, 4) || r.grouped(3, 3, 3, 4)) && r.value(0) == 1:
		n = 4
	default:
		return 0
	}
	// Three numbers with spaces between them need a real area code, too.
	if !r.endsAfter(n) || r.groups[n-1].separator == ' ' && r.value(n-3) < 200 {
		return 0
	}
	return n
}

// extensionEnd returns the end of an extension such as "x204" or " ext. 12" at i, or i.
func extensionEnd(text string, i int) int {
	start := skip(text, i, 1, isBlank)
	j := skip(text, start, 3, isLetter)
	switch text[start:j] {
	case "x":
	case "ext", "Ext":
		j = skip(text, j, 2, func(c byte) bool { return c == '.' || c == ' ' })
	default:
		return i
	}
	if end := skip(text, j, 6, isDigit); end > j && !isAlnum(at(text, end)) {
		return end
	}
	return i
}
