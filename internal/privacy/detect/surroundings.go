package detect

import "strings"

// register is the kind of writing around a position. A capital letter says much
// in English prose, less in German, and nothing in source code.
type register uint8

const (
	fragment register = iota // too few words to tell: a value, a heading, a short reply
	englishProse
	foreignProse
	sourceCode
)

const (
	// surroundingBytes are read on each side of a position.
	surroundingBytes = 160
	// codeMarks is how many signs of a program make its surroundings one.
	codeMarks = 4
	// plainlyEnglish is how many words of grammar, with no such sign among them, settle it.
	plainlyEnglish = 7
)

// registerAt reads the surroundings of i. Positions close together share one reading.
func (s *Scanner) registerAt(i int) register {
	if i >= s.registerUntil {
		around := s.text[max(0, i-surroundingBytes):min(len(s.text), i+surroundingBytes)]
		s.register, s.registerUntil = s.registerOf(around), i+surroundingBytes/4
	}
	if isComment(s.text, i) {
		return sourceCode
	}
	return s.register
}

// isForeignAt reports whether the text around i is in a language other than English.
func (s *Scanner) isForeignAt(i int) bool {
	return s.registerAt(i) == foreignProse || strings.ContainsFunc(s.text[max(0, i-12):i], isHan)
}

// isProgram reports whether i is among calls, and so in source code rather than in settings.
func (s *Scanner) isProgram(i int) bool {
	around := s.text[max(0, i-surroundingBytes):min(len(s.text), i+surroundingBytes)]
	return strings.Contains(around, "(") && s.registerAt(i) == sourceCode
}

func (s *Scanner) registerOf(text string) register {
	marks, english, foreign := 0, 0, 0
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		w := wordAt(text, i)
		if w.end == i {
			marks += punctuationMarks(text, i)
			i++
			continue
		}
		marks += identifierMarks(text, w)
		if i = w.end; w.length() > maxGrammarBytes || at(text, w.end) != ' ' {
			continue
		}
		if lists := s.lists(w); lists.has(englishGrammar) {
			if english++; english == plainlyEnglish && marks == 0 {
				break
			}
		} else if lists.has(foreignGrammar) && (!w.capitalised(text) || w.startsSentence(text)) {
			foreign++
		}
	}
	switch {
	case marks >= codeMarks+english/3 || marks >= 2 && marks*24 >= len(text):
		return sourceCode
	case foreign > english || foreign > 1 && 2*foreign > english: // many short words of English are another language's too
		return foreignProse
	case english > 0:
		return englishProse
	}
	return fragment
}

const maxGrammarBytes = 7

// punctuationMarks weighs the sign at i as evidence of a program.
func punctuationMarks(text string, i int) int {
	next := at(text, i+1)
	switch text[i] {
	case '{', '}':
		return 1
	case '=':
		if next != '=' && at(text, i-2) != '=' { // not a rule under a heading
			return 1
		}
	case ';':
		if next == '\n' {
			return 2
		}
	case '\n':
		if next == '#' && at(text, i+2) != '#' && at(text, i-1) != '\n' { // a heading has a blank line above it
			return 2
		}
		if next == '\t' || strings.HasPrefix(text[i+1:], "    ") {
			return 1
		}
	case '"':
		if strings.HasPrefix(text[i:], `"""`) {
			return 2
		}
	}
	return 0
}

// identifierMarks weighs a word likewise: a call, a snake_case or a camelCase name.
func identifierMarks(text string, w word) int {
	if at(text, w.end) == '(' && !strings.HasPrefix(text[w.end:], "(s)") {
		return 2
	}
	for i := w.start + 1; i < w.end; i++ {
		if text[i] == '_' && isLetter(text[i-1]) || isUpper(text[i]) && isLower(text[i-1]) && i > w.start+2 {
			return 1
		}
	}
	return 0
}

// isComment reports whether i is on a line that opens as a program's comment does.
func isComment(text string, i int) bool {
	start := skipBack(text, i, surroundingBytes, func(c byte) bool { return c != '\n' })
	indented := skip(text, start, i-start, isBlank)
	line := text[indented:i]
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") ||
		indented > start && strings.HasPrefix(line, "# ") || indented == start+1 && strings.HasPrefix(line, "* ")
}

// isJoined reports whether text[start:end] is a piece of an identifier, a path, an address or a call.
func isJoined(text string, start, end int) bool {
	before, after := at(text, start-1), at(text, end)
	return isOneOf(before, "@$\\%") || isOneOf(before, "./") && isAlnum(at(text, start-2)) && (before == '/' || isLower(text[start])) ||
		isOneOf(after, "@(=") || isOneOf(after, "-#") && isDigit(at(text, end+1)) || isOneOf(after, "./") && (isLower(at(text, end+1)) || isDigit(at(text, end+1)))
}
