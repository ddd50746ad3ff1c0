package detect

import (
	"strings"
	"unicode/utf8"
)

// fileExtensions end names such as logo@2x.png, and are no top-level domains.
var fileExtensions = newWordSet("png jpg jpeg gif svg webp avif js mjs css json ts tsx html service")

// email reads the address around the '@' at i.
func (s *Scanner) email(i int) int {
	text := s.text
	start := localPartStart(text, i)
	if start == i {
		return 0
	}
	end, last, labels := domainEnd(text, i+1)
	if labels >= 2 && !fileExtensions.has(last) {
		if text[start:i] == "git" && at(text, end) == ':' {
			return 0
		}
		s.found(start, end, Email)
		s.displayName(start)
		return end
	}
	// A length limit may have cut the text inside the domain.
	rest := text[i+1:]
	if len(rest) <= 64 && skip(rest, 0, len(rest), func(c byte) bool { return isLetter(c) || c == '.' || c == '-' }) == len(rest) &&
		labels < 2 && (s.key.has(cutShort) || rest == "" && i-start > 2 || strings.Contains(text[start:i], ".")) {
		return s.found(start, len(text), Email)
	}
	return 0
}

func localPartStart(text string, end int) int {
	start := end
	for {
		if size := wordRuneBefore(text, start); size > 0 {
			start -= size
		} else if c := at(text, start-1); c == '.' || c == '+' || c == '-' || c == '\'' && wordRuneBefore(text, start-1) > 0 {
			start--
		} else {
			break
		}
	}
	for start < end && text[start] < utf8.RuneSelf && !isAlnum(text[start]) {
		start++
	}
	return start
}

// domainEnd reads a host name up to its last label that could be a top-level
// domain, and returns that label and its position, counted from 1.
func domainEnd(text string, i int) (end int, last word, labels int) {
	for n := 1; ; n++ {
		label := wordAt(text, i)
		if label.length() == 0 {
			return end, last, labels
		}
		// Text may run on from the address: "…@example.com_old", "…@example.com-Re".
		letters := skip(text, i, label.length(), func(c byte) bool { return !isDigit(c) && c != '_' })
		if letters-i >= 2 {
			end, last, labels = letters, label, n
		}
		i = label.end
		for at(text, i) == '-' {
			i = wordAt(text, i+1).end
		}
		if at(text, i) != '.' {
			return end, last, labels
		}
		i++
	}
}
