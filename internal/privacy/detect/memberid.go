package detect

// memberID accepts the token after "MRN", "member ID" or "policy number". Each
// insurer and club has its own form, so only the cue tells.
func (s *Scanner) memberID(w word) int {
	const longest = 32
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
	if !isCode(text[w.start:end]) || run.n > 0 && (run.isDate() || run.isAmount()) || isYear(text[w.start:end]) || at(text, end) == '@' {
		return 0
	}
	s.forget(cueMemberID)
	return s.found(w.start, end, MemberID)
}

// isCode reports whether a token is a number, or capitals and digits, rather than a word with a number in it.
func isCode(token string) bool {
	t := count(token)
	return t.digits >= 4 && t.lower <= t.digits || t.digits > 0 && t.lower == 0 && t.upper+t.digits >= 8
}
