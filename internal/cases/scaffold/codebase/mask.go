package codebase

import (
	"bytes"
	"strings"
)

// mask blanks comments and the insides of strings, and keeps every offset, so
// that patterns and brackets can be matched on code alone.
func mask(text, language string) string {
	code := []byte(text)
	blank := func(from, to int) {
		for ; from < to; from++ {
			code[from] = ' '
		}
	}
	for i := 0; i < len(text); {
		rest, end := text[i:], i+1
		switch c := text[i]; {
		case language == Python && c == '#', language != Python && strings.HasPrefix(rest, "//"):
			end = i + indexOrEnd(rest, "\n")
			blank(i, end)
		case language != Python && strings.HasPrefix(rest, "/*"):
			end = min(len(text), i+2+indexOrEnd(rest[2:], "*/")+2)
			blank(i, end)
		case c == '"' || c == '\'' || (c == '`' && language != Python), c == '/' && language == Node && startsPattern(code[:i]):
			if length := literalLength(rest, language); length > 0 {
				end = i + length
				blank(i+1, end-1)
			}
		}
		i = end
	}
	return string(code)
}

func indexOrEnd(text, end string) int {
	if at := strings.Index(text, end); at >= 0 {
		return at
	}
	return len(text)
}

// startsPattern tells a regular expression's slash from a division.
func startsPattern(before []byte) bool {
	before = bytes.TrimRight(before, " \t\r\n")
	return len(before) == 0 || strings.IndexByte("(,=:[!&|?;", before[len(before)-1]) >= 0 ||
		bytes.HasSuffix(before, []byte("return")) || bytes.HasSuffix(before, []byte("=>"))
}

// literalLength gives 0 for a quote that its line does not close, such as an apostrophe in JSX.
func literalLength(text, language string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); language == Python && strings.HasPrefix(text, triple) {
		quote = triple
	}
	isTemplate, inClass, depth := quote == "`" && language == Node, false, 0
	for i := len(quote); i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && (quote != "`" || isTemplate):
			i++
		case c == '\n' && len(quote) == 1 && quote != "`":
			return 0
		case quote == "/" && (c == '[' || c == ']'):
			inClass = c == '['
		case isTemplate && c == '{' && (depth > 0 || text[i-1] == '$' && text[i-2] != '\\'):
			depth++
		case depth > 0 && (c == '`' || c == '"' || c == '\''):
			i += max(0, literalLength(text[i:], language)-1)
		case depth > 0 && c == '}':
			depth--
		case depth == 0 && !inClass && strings.HasPrefix(text[i:], quote):
			return i + len(quote)
		}
	}
	if len(quote) == 1 && quote != "`" {
		return 0
	}
	return len(text)
}
