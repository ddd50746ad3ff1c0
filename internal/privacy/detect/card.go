package detect

const minCardDigits = 12

// card accepts a number that has an issuer's prefix and length, a card's
// grouping and a Luhn checksum. Beside a word such as "card" the length is
// enough, since a mistyped number still gives most of the real one away.
func (s *Scanner) card(run *digitRun) int {
	if run.digits(run.n) < minCardDigits {
		return s.cutCard(run)
	}
	var buffer [maxRunDigits]byte
	digits := buffer[:0]
	for _, g := range run.groups[:run.n] {
		digits = append(digits, s.text[g.start:g.end]...)
	}
	cued := s.near(cueCard)
	valid, longest := 0, 0
	for n := run.n; n >= 1 && run.digits(n) >= minCardDigits; n-- {
		if !run.endsAfter(n) && !run.groupedLikeCard(n, 4) || at(s.text, run.end(n)) == '/' && n > 4 {
			continue
		}
		number := digits[:run.digits(n)]
		if (cued || run.groupedLikeCard(n, 1)) && luhn(number) && hasIssuer(number) && (n > 1 || !s.key.holdsIDs()) {
			valid = preferred(valid, n, len(number))
		}
		longest = preferred(longest, n, len(number))
	}
	if valid > 0 {
		return s.found(run.start(), run.end(valid), Card)
	}
	if longest == 0 || run.isTimestamp() || run.isAmount() || s.key.holdsIDs() || s.within(cuePhone, 2) {
		return 0
	}
	if cued || run.groupedLikeCard(longest, 1) && s.cueAfter(run.end(longest))&(cueCard|cueReference) == cueCard && !s.near(cueReference) {
		return s.found(run.start(), run.end(longest), Card)
	}
	return 0
}

// preferred keeps the longer reading of a run, unless the shorter has the usual 16 digits.
func preferred(longer, shorter, digits int) int {
	if longer == 0 || digits == 16 {
		return shorter
	}
	return longer
}

// cutCard accepts the first digits of a card at the end of a text that was cut short.
func (s *Scanner) cutCard(run *digitRun) int {
	if s.key.has(cutShort) && s.near(cueCard) && len(s.text)-run.end(run.n) <= 1 {
		return s.found(run.start(), run.end(run.n), Card)
	}
	return 0
}

// groupedLikeCard reports whether the first n groups, which must be at least
// atLeast, are unbroken, in fours, or 4-6-5 or 4-6-4.
func (r *digitRun) groupedLikeCard(n, atLeast int) bool {
	if n < atLeast {
		return false
	}
	if n == 3 && r.grouped(4, 6) {
		return true
	}
	for _, g := range r.groups[:n-1] {
		if g.length() != 4 {
			return false
		}
	}
	return n == 1 || n >= 4 && r.groups[n-1].length() <= 4
}

func luhn(digits []byte) bool {
	sum := 0
	for i, c := range digits {
		d := int(c - '0')
		if (len(digits)-i)%2 == 0 {
			d = d*2%10 + d/5
		}
		sum += d
	}
	return sum%10 == 0
}

// issuers gives ranges of the first four digits, and the lengths in use there.
var issuers = []struct{ from, to, shortest, longest int }{
	{1800, 1800, 15, 15}, {2131, 2131, 15, 15}, {3528, 3589, 16, 19}, // JCB
	{2200, 2720, 16, 16},                       // Mir, Mastercard
	{3000, 3099, 14, 16}, {3600, 3699, 14, 16}, // Diners Club
	{3800, 3999, 14, 16},
	{3400, 3499, 15, 15}, {3700, 3799, 15, 15}, // American Express
	{4000, 4999, 13, 13}, {4000, 4999, 16, 16}, {4000, 4999, 19, 19}, // Visa
	{5000, 6999, 16, 16}, // Mastercard, Maestro, Discover, UnionPay, RuPay
	{6200, 6299, 17, 19}, // UnionPay
}

func hasIssuer(digits []byte) bool {
	prefix := 0
	for _, c := range digits[:4] {
		prefix = prefix*10 + int(c-'0')
	}
	for _, issuer := range issuers {
		if issuer.from <= prefix && prefix <= issuer.to && issuer.shortest <= len(digits) && len(digits) <= issuer.longest {
			return true
		}
	}
	return false
}
