package detect

import (
	"net/netip"
	"strings"
)

// ipv4 accepts a dotted quad that could be someone's machine, and is no version.
func (s *Scanner) ipv4(run *digitRun) int {
	if run.n < 4 || s.key.role == roleVersion {
		return 0
	}
	for i, g := range run.groups[:4] {
		if g.length() > 3 || run.value(i) > 255 || i > 0 && g.separator != '.' {
			return 0
		}
	}
	text, start, end := s.text, run.start(), run.end(4)
	if at(text, end) == '.' && isDigit(at(text, end+1)) {
		return 0
	}
	if first := run.value(0); first == 0 || first == 127 || first == 255 {
		return end
	}
	before := wordBefore(text, start-1)
	product := at(text, start-1) == '/' && (before.capitalised(text) || before.length() > 0 && run.value(3) == 0)
	if product || versionWords.has(before) || strings.HasSuffix(text[:start], "==") ||
		at(text, end) == '-' && versionWords.has(wordAt(text, end+1)) {
		return end
	}
	if at(text, end) == '-' && run.n > 4 { // a range
		s.found(start, end, IP)
		run.read(text, end+1)
		return max(end, s.rangeEnd(run))
	}
	return s.found(start, end, IP)
}

// rangeEnd accepts the address after the hyphen of a range.
func (s *Scanner) rangeEnd(run *digitRun) int {
	run.n = min(run.n, 4)
	return s.ipv4(run)
}

var versionWords = newWordSet("version v ver release build section alpha beta rc dev snapshot")

const maxIPv6Length = 45

// ipv6 reads the address whose first colon is at i.
func (s *Scanner) ipv6(i int) int {
	text := s.text
	if next := at(text, i+1); !isHex(next) && next != ':' {
		return 0
	}
	start := skipBack(text, i, 4, isHex)
	if isAlnum(at(text, start-1)) || at(text, start-1) == ':' && at(text, start-2) == ':' {
		return 0
	}
	end := skip(text, i, maxIPv6Length, func(c byte) bool { return isHex(c) || c == ':' || c == '.' })
	if end-start < len("a:b::c") || isAlnum(at(text, end)) {
		return 0
	}
	candidate := strings.TrimRight(text[start:end], ".")
	if !strings.HasSuffix(candidate, "::") {
		candidate = strings.TrimSuffix(candidate, ":")
	}
	// Parsing allocates when it fails, so times and C++ names are ruled out first.
	colons := strings.Count(candidate, ":")
	if colons > 8 || colons != 7 && !strings.Contains(candidate, "::") || count(candidate).digits < 2 {
		return 0
	}
	if address, err := netip.ParseAddr(candidate); err != nil || address.Unmap().IsLoopback() || len(candidate) < len("fe80::1") {
		return 0
	}
	return s.found(start, start+len(candidate), IP)
}
