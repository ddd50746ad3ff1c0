package detect

import "strings"

// Dismiss is a quicker Scan for the most common text in a span. It reports true
// for a name such as "gen_ai.usage" or "tool_call", which cannot hold a match.
// In a tool's schema, where only shapes and assignments count, most sentences hold none either.
func (s *Scanner) Dismiss(text string, key Key) bool {
	if key.has(documentation) {
		return isShapeless(text) || isDismissible(text)
	}
	if !isDismissible(text) && (key.role.cue() != 0 || key.has(cutShort) || !isShortCode(text)) {
		return false
	}
	for i := 0; i < len(text); {
		w := wordAt(text, i)
		s.Filter.add(w.hash)
		i = w.end + 1
	}
	return true
}

// isShortCode reports whether text is a price, a flight's number, a date or a time, which only a key makes personal.
func isShortCode(text string) bool {
	const longest = 6
	if len(text) > longest {
		return len(text) == 10 && hasShape(text, "2099-99-99") || len(text) == 8 && hasShape(text, "99:99:99") || len(text) == 19 && hasShape(text, "2099-99-99T99:99:99")
	}
	letters := 0
	for i := range len(text) {
		if isUpper(text[i]) {
			letters++
		} else if !isDigit(text[i]) && text[i] != '.' {
			return false
		}
	}
	return letters < minSpelt || letters == len(text) || !isDigit(text[len(text)-1])
}

// isShapeless reports whether a sentence has no sign, number or long token that a shape needs, and states no password.
func isShapeless(text string) bool {
	const fewestDigits, shortestKey = 4, 13 // of an IP address, and of a provider's key
	digits, token := 0, 0
	for i := range len(text) {
		class := schemaBytes[text[i]]
		if digits, token = digits+int(class>>1&1), (token+1)*int(class&1); class == noWording || digits == fewestDigits || token == shortestKey {
			return false
		}
	}
	return len(text) < len("password x") || !strings.Contains(text, "assw")
}

const (
	inToken   = 1
	digitByte = 2
	noWording = 4
)

var schemaBytes = func() (table [256]uint8) {
	for c := range table {
		switch {
		case isDigit(byte(c)):
			table[c] = inToken | digitByte
		case isKeyByte(byte(c)):
			table[c] = inToken
		case !isOneOf(byte(c), " .,'()"):
			table[c] = noWording
		}
	}
	return table
}()

func isDismissible(text string) bool {
	const longest = 48
	if len(text) > longest {
		return false
	}
	for i := range len(text) {
		if c := text[i]; !isLower(c) && (c != '_' && c != '.' || i == 0 || text[i-1] == '.') {
			return false
		}
	}
	return true
}
