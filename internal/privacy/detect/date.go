package detect

import "strconv"

// isDate reports whether the run starts with a day, month and year in any usual order.
func (r *digitRun) isDate() bool {
	if r.n < 3 || r.groups[1].separator != r.groups[2].separator || !isOneOf(r.groups[1].separator, "-./") ||
		r.n > 3 && r.groups[3].separator == r.groups[2].separator || r.groups[1].length() > 2 {
		return false
	}
	a, b := 0, 1
	switch {
	case r.isYear(0) && r.groups[2].length() <= 2:
		a, b = 1, 2
	case r.groups[0].length() > 2 || !r.isYear(2) && r.groups[2].length() != 2:
		return false
	}
	return min(r.value(a), r.value(b)) <= 12 && max(r.value(a), r.value(b)) <= 31
}

func (r *digitRun) isYear(group int) bool {
	return r.groups[group].length() == 4 && r.value(group) >= 1900 && r.value(group) < 2100
}

func (r *digitRun) isYearRange() bool { return r.n >= 2 && r.isYear(0) && r.isYear(1) }

// dateEnd returns the end of the date that the run starts with, or 0.
func (r *digitRun) dateEnd() int {
	if !r.isDate() {
		return 0
	}
	return r.end(3)
}

// yearIn returns the four-digit year in a date, or 0.
func yearIn(date string) int {
	for i := range len(date) {
		if hasShape(date[i:], "1999") || hasShape(date[i:], "2099") {
			if year, _ := strconv.Atoi(date[i : i+4]); year >= 1900 {
				return year
			}
		}
	}
	return 0
}

// birthDate accepts the first date after a word such as "born".
func (s *Scanner) birthDate(start int) int {
	if !s.near(cueBirth) || s.within(cueExample, 2) || !s.readsProse() {
		return 0
	}
	var run digitRun
	run.read(s.text, start)
	end := max(writtenDateEnd(s.text, start), run.dateEnd())
	if hasShape(s.text[start:], "9999-99-99T") {
		end = start + len("9999-99-99")
	}
	if end == 0 {
		return 0
	}
	s.forget(cueBirth)
	return s.found(start, end, BirthDate)
}

var dateFillers = newWordSet("of de the")

// writtenDateEnd reads a date that names its month, such as "14th of March, 1987".
func writtenDateEnd(text string, i int) (end int) {
	months, numbers := 0, 0
	for range 5 {
		w := wordAt(text, i)
		digits := skip(text, i, 5, isDigit) - i
		switch {
		case w.cue()&cueMonth != 0 && months == 0:
			months, end = 1, w.end
		case numbers < 2 && (digits == 4 && w.length() == 4 || digits > 0 && digits <= 2 && (w.length() == digits || w.length() == digits+2)):
			numbers, end = numbers+1, w.end
		case !dateFillers.has(w):
			i = len(text)
			continue
		}
		i = skip(text, w.end, 2, func(c byte) bool { return isOneOf(c, " ,-./") })
	}
	if months == 0 || numbers == 0 {
		return 0
	}
	return end
}
