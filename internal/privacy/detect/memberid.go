package detect

// memberID accepts the token after "MRN", "member ID" or "policy number". Each
// insurer and club has its own form, so only the cue tells.
func (s *Scanner) memberID(w word) int {
	const leastDigits, longest = 4, 32
	if !s.within(cueMemberID, 4) || s.within(cuePhone, 2) || s.within(cueBirth, 2) || continuesToken(s.text, w.start) {
		return 0
	}
	text := s.text
	end := skip(text, w.start, longest, isKeyByte)
	for at(text, end) == ' ' && isDigit(text[end-1]) && hasShape(text[end+1:], "99") && end-w.start < longest {
		end = skip(text, end+1, longest, isKeyByte)
	}
	end = skipBack(text, end, 1, func(c byte) bool { return c == '-' })
	var run digitRun
	run.read(text, w.start)
	t := count(text[w.start:end])
	if t.digits < leastDigits || t.lower > t.digits || run.n > 0 && (run.isDate() || run.isAmount()) || isYear(text[w.start:end]) || at(text, end) == '@' {
		return 0
	}
	s.forget(cueMemberID)
	return s.found(w.start, end, MemberID)
}
