package detect

// nationalShapes are distinctive enough to need no cue. See hasShape.
var nationalShapes = []string{
	"999-99-9999",      // United States
	"999 99 9999",      //
	"999.999.999-99",   // Brazil
	"756.9999.9999.99", // Switzerland
}

// nationalID accepts a known shape, or any number shortly after a cue.
func (s *Scanner) nationalID(run *digitRun) int {
	text, start := s.text, run.start()
	cued := s.within(cueNationalID, 5)
	inID := at(text, start-1) == '-' && isAlnum(at(text, start-2)) || s.key.holdsIDs()
	for n := 3; n <= min(run.n, 4) && (cued || !inID && !s.within(cuePhone, 2)); n++ {
		for _, shape := range nationalShapes {
			if run.end(n)-start == len(shape) && hasShape(text[start:], shape) && run.endsAfter(n) {
				return s.found(start, run.end(n), NationalID)
			}
		}
	}
	if cued && !run.isAmount() && !run.isYearRange() && !s.within(cuePhone, 2) {
		return s.found(start, run.end(run.n), NationalID)
	}
	return 0
}

// letteredShapes, of the United Kingdom and Italy, start and end with a capital.
var letteredShapes = []string{"AA999999A", "AA 99 99 99 A", "AAAAAA99A99A999A"}

// lettersAndDigits accepts the national ids that mix letters with digits.
func (s *Scanner) lettersAndDigits(w word) int {
	text := s.text[w.start:]
	for _, shape := range letteredShapes {
		if !isUpper(text[0]) {
			break
		}
		if isUpper(at(text, len(shape)-1)) && hasShape(text, shape) && !isAlnum(at(text, len(shape))) && (len(shape) > 13 || text[len(shape)-1] <= 'D') {
			return s.found(w.start, w.start+len(shape), NationalID)
		}
	}
	if w.length() == 9 && hasShape(text, "99999999A") && spanishCheckLetter(text[:8]) == text[8] {
		return s.found(w.start, w.end, NationalID)
	}
	if !s.within(cueNationalID, 5) {
		return 0
	}
	end := skip(text, 0, 24, func(c byte) bool { return isAlnum(c) || c == '-' })
	if count(text[:end]).digits >= 5 && !isAlnum(at(text, end)) && count(text[:end]).letters() > 0 && at(text, end) != ':' {
		return s.found(w.start, w.start+end, NationalID)
	}
	return 0
}

func spanishCheckLetter(digits string) byte {
	remainder := 0
	for i := range len(digits) {
		remainder = (remainder*10 + int(digits[i]-'0')) % 23
	}
	return "TRWAGMYFPDXBNJZSQVHLCKE"[remainder]
}
