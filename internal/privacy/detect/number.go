package detect

import "strings"

// digitRun is a number as people write one: groups of digits with a separator
// between them.
type digitRun struct {
	text   string
	n      int
	groups [maxGroups]group
}

type group struct {
	start, end int
	total      int  // digits up to and including this group
	separator  byte // what came before it; '(' stands for anything with a bracket
}

const (
	maxGroups    = 10
	maxRunDigits = 19
)

func (g group) length() int { return g.end - g.start }

// read fills r from the digit at i. A group that runs into letters is part of
// a word, and ends the run before it.
func (r *digitRun) read(text string, i int) {
	r.text, r.n = text, 0
	total, separator := 0, byte(0)
	for r.n < maxGroups {
		end := skip(text, i, maxRunDigits+1, isDigit)
		total += end - i
		if end == i || total > maxRunDigits || runsIntoWord(text, end) {
			return
		}
		r.groups[r.n] = group{i, end, total, separator}
		r.n++
		if separator, i = separatorAt(text, end); separator == 0 {
			return
		}
	}
}

func runsIntoWord(text string, end int) bool {
	c := at(text, end)
	return isLetter(c) && extensionEnd(text, end) == end || c == '_' && isAlnum(at(text, end+1))
}

// separatorAt reads what may stand between two groups of digits.
func separatorAt(text string, i int) (separator byte, end int) {
	c := at(text, i)
	if isDigit(at(text, i+1)) && (c == ' ' || c == '-' || c == '.' || c == '/') {
		return c, i + 1
	}
	if c != ' ' && c != ')' && c != '(' && c != '-' {
		return 0, i
	}
	end = skip(text, i, 3, func(c byte) bool { return c == ' ' || c == '-' || c == '(' || c == ')' })
	switch text[i:end] {
	case "(", " (", "-(", ")", ") ", ")-":
		return '(', end
	case " - ", "  ":
		return ' ', end
	}
	return 0, i
}

func (r *digitRun) start() int       { return r.groups[0].start }
func (r *digitRun) end(n int) int    { return r.groups[n-1].end }
func (r *digitRun) digits(n int) int { return r.groups[n-1].total }

// grouped reports whether the run starts with groups of these lengths.
func (r *digitRun) grouped(lengths ...int) bool {
	if r.n < len(lengths) {
		return false
	}
	for i, length := range lengths {
		if r.groups[i].length() != length {
			return false
		}
	}
	return true
}

// endsAfter reports whether a value can end with the nth group: that no
// decimals or further part of an id are joined to it.
func (r *digitRun) endsAfter(n int) bool {
	end := r.end(n)
	c := at(r.text, end)
	if c != '.' && c != '-' || !isDigit(at(r.text, end+1)) {
		return true
	}
	// A whole number that has been through a float ends in ".0".
	return n == 1 && c == '.' && r.text[end+1] == '0' && !isAlnum(at(r.text, end+2))
}

// value returns the nth group, counted from 0, as a number. It suits short groups only.
func (r *digitRun) value(n int) (value int) {
	for _, c := range []byte(r.text[r.groups[n].start:r.groups[n].end]) {
		value = value*10 + int(c-'0')
	}
	return value
}

// continuesToken reports whether the digits at i are a later part of a
// decimal, a date or a hex id.
func continuesToken(text string, i int) bool {
	switch at(text, i-1) {
	case '.':
		return isDigit(at(text, i-2))
	case '-':
		start := skipBack(text, i-1, 8, isHex)
		return isDigit(at(text, i-2)) && !isLetter(at(text, start-1)) || i-1-start == 8
	}
	return false
}

// number runs the detectors of values that start with a digit.
func (s *Scanner) number(w word) int {
	if w.length() <= 4 && s.recent == (recentCues{}) && !isOneOf(at(s.text, w.end), " -./()") && at(s.text, w.end-1) <= '9' {
		return s.streetBeforeNumber(w) // a short number on its own
	}
	if continuesToken(s.text, w.start) {
		return 0
	}
	if end := max(s.birthDate(w.start), s.postalCode(w)); end > 0 {
		return end
	}
	if w.length() == 18 && isChineseID(s.text[w.start:]) && !s.key.holdsIDs() && (s.near(cueNationalID) || s.isForeignAt(w.start)) {
		return s.found(w.start, w.end, NationalID)
	}
	var run digitRun
	run.read(s.text, w.start)
	if run.n > 0 {
		if end := s.digits(&run); end > 0 {
			return end
		}
	}
	if end := s.lettersAndDigits(w); end > 0 {
		return end
	}
	if end := s.streetAfterNumber(w); end > 0 {
		return end
	}
	return s.streetBeforeNumber(w)
}

// labelledNumber reads a number that is written together with its cue, as in
// card_4012888888881881. It must have a shape, since ids are written so too.
func (s *Scanner) labelledNumber(w word) int {
	start := skipBack(s.text, w.end, w.length(), isDigit)
	if w.end-start < 3 || wordAt(s.text[:skipBack(s.text, start, 1, func(c byte) bool { return c == '_' })], w.start).cue()&(cueCard|cuePhone|cueNationalID) == 0 {
		return 0
	}
	var run digitRun
	if run.read(s.text, start); run.n == 0 {
		return 0
	}
	return s.digits(&run)
}

func (s *Scanner) digits(run *digitRun) int {
	if s.within(cuePIN, 3) && run.digits(1) >= 3 && run.digits(run.n) <= 8 && !run.isDate() && run.endsAfter(1) {
		s.forget(cuePIN)
		return s.found(run.start(), run.end(1), Secret)
	}
	if end := s.ipv4(run); end > 0 {
		return end
	}
	if run.digits(run.n) < 6 || run.isDate() && at(s.text, run.start()-1) != '+' {
		return 0
	}
	if end := s.internationalPhone(run); end > 0 {
		return end
	}
	if end := s.card(run); end > 0 {
		return end
	}
	if end := s.nationalID(run); end > 0 {
		return end
	}
	if end := s.phone(run); end > 0 {
		return end
	}
	return s.bankAccount(run)
}

// isTimestamp reports whether the first group could be a recent Unix time in
// seconds, or in thousandths, millionths or billionths of one.
func (r *digitRun) isTimestamp() bool {
	length, first := r.groups[0].length(), r.text[r.start():]
	return length >= 10 && length%3 == 1 && first[0] == '1' && first[1] >= '4'
}

// isVersion reports whether the run starts like 10.2.3341.
func (r *digitRun) isVersion() bool {
	return r.n >= 3 && r.groups[1].separator == '.' && r.groups[2].separator == '.' && r.groups[1].length() == 1
}

// isAmount reports whether the run follows a currency sign or starts with a decimal.
func (r *digitRun) isAmount() bool {
	before := r.text[:r.start()]
	if strings.HasSuffix(before, "$") || strings.HasSuffix(before, "€") || strings.HasSuffix(before, "£") {
		return true
	}
	return r.n == 2 && r.groups[1].separator == '.' && r.value(1) != 0
}
