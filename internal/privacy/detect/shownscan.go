package detect

import "strings"

// Scan appends the runs of shown words in text.
func (s *Shown) Scan(matches []Match, text string) []Match {
	var run shownRun
	for w := range words(text) {
		as := s.lookUp(w.hash)
		if as&opensValue != 0 {
			matches = s.appendValue(matches, text, w)
		}
		if as &^= opensValue; as == 0 {
			as = s.variant(text, w)
		}
		if as != 0 && isLocalPart(text, w) {
			continue // the address is a value of its own, and may be allowed
		}
		if as&(inHandle|inName|inAddress) == inHandle {
			matches = append(matches, Match{w.start, w.end, handleKind(text, w)})
			continue
		}
		if as&(inName|inAddress) == 0 || as&unusualWord == 0 && !w.capitalised(text) && run.as&inAddress&as == 0 && !s.inLowerCaseName(text, w, as) {
			continue
		}
		if run.as&as == 0 || !joins(text[run.end:w.start], run.as&as) || w.hash == run.last {
			matches = run.appendTo(matches)
			run = shownRun{start: w.start, as: as & (inName | inAddress)}
		}
		run.as &= as
		run.end, run.last, run.words = w.end, w.hash, run.words+1
		run.lettered = run.lettered || !isDigit(text[w.start]) && w.length() > 2
		run.alone = run.alone || as&nameAlone != 0 && (as&unusualWord != 0 || w.capitalised(text) && !w.startsSentence(text) || isVocative(text, w)) && !w.isCode(text)
	}
	for _, name := range s.ideographic {
		for i := 0; ; i += len(name) {
			n := strings.Index(text[i:], name)
			if n < 0 {
				break
			}
			i += n
			matches = append(matches, Match{i, i + len(name), Name})
		}
	}
	return run.appendTo(matches)
}

// variant returns what a word that was not shown is of one that was: a user name that spells it, or a misspelling.
func (s *Shown) variant(text string, w word) shownAs {
	token := text[w.start:w.end]
	if isDigit(text[w.end-1]) {
		if !w.isNumberedHandle(text) {
			return 0
		}
		parts := 0
		for part, whole := range handleParts(token) {
			as := s.lookUp(hashWord(part))
			if whole && as&inName != 0 {
				parts++
			}
			if parts > 1 || as&(nameAlone|inHandle) != 0 && len(part) >= minSpelt && (as&unusualWord != 0 || !strings.Contains(token, "_")) {
				return inHandle
			}
		}
		return 0
	}
	for _, name := range s.names {
		if name[0]|0x20 == token[0]|0x20 && NearSpelling(token, name) {
			return inName | nameAlone | unusualWord
		}
	}
	return 0
}

// handleKind tells Kavya from kavya, where only kavya@… has been shown.
func handleKind(text string, w word) Kind {
	if w.titleCase(text) {
		return Name
	}
	return Username
}

// inLowerCaseName reports whether an everyday word stands beside another word of the name, or is said to its bearer.
func (s *Shown) inLowerCaseName(text string, w word, as shownAs) bool {
	before, after := wordBefore(text, w.start-1), wordAfter(text, w)
	return as&inName != 0 && (s.lookUp(after.hash)&inName != 0 || at(text, w.start-1) == ' ' && s.lookUp(before.hash)&inName != 0 || isVocative(text, w))
}

// isVocative reports whether w stands as the name of the person who is spoken to.
func isVocative(text string, w word) bool {
	gap := skipBack(text, w.start, 2, func(c byte) bool { return c == ' ' || c == ',' })
	before := wordBefore(text, gap)
	greeted := before.cue().has(cueGreeting|cueTitle) || before.is(text, "you") && wordBefore(text, before.start-1).cue().has(cueGreeting)
	return greeted && !startsClause(text, w) || (at(text, gap) == ',' || w.startsSentence(text)) && isOneOf(at(text, w.end), ",.!?") ||
		at(text, gap) == ',' && w.end == len(text)
}

// isCode reports whether w is an abbreviation or part of an identifier, so that
// a customer called Mia or Claude leaves MIA and claude-sonnet alone.
func (w word) isCode(text string) bool {
	if isLower(text[w.start]) {
		return isOneOf(at(text, w.end), ".-") && isAlnum(at(text, w.end+1)) || isOneOf(at(text, w.start-1), ".-") && isAlnum(at(text, w.start-2))
	}
	return w.length() == 3 && isUpper(text[w.end-1])
}

// joins reports whether a gap can stand between two words of one name or address.
func joins(gap string, as shownAs) bool {
	switch gap {
	case " ", "-", "'", ".":
		return true
	case ", ", ". ", "., ", "\n":
		return as&inAddress != 0
	}
	return false
}

type shownRun struct {
	start, end, words int
	last              uint64
	as                shownAs
	alone             bool // one of its words is a name even on its own
	lettered          bool
}

func (r shownRun) appendTo(matches []Match) []Match {
	switch {
	case r.as == inAddress && r.words > 1 && r.lettered:
		return append(matches, Match{r.start, r.end, Address})
	case r.alone || r.as&inName != 0 && r.words > 1:
		return append(matches, Match{r.start, r.end, Name})
	}
	return matches
}

// isLocalPart reports whether w stands before the "@" of an e-mail address.
func isLocalPart(text string, w word) bool {
	sign := skip(text, w.end, maxKeyInProse, func(c byte) bool { return isHandleByte(c) || c == '+' })
	if at(text, sign) != '@' {
		return false
	}
	_, last, labels := domainEnd(text, sign+1)
	return labels >= 2 && !fileExtensions.has(last)
}
