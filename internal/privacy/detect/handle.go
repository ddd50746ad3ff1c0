package detect

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const minHandle, maxHandle = 3, 40

func isHandleByte(c byte) bool { return isKeyByte(c) || c == '.' }

// handleEnd returns the end of the user name at i, less its sentence's full stop.
func handleEnd(text string, i int) int {
	end := skip(text, i, maxHandle+1, isHandleByte)
	return skipBack(text, end, end-i, func(c byte) bool { return c == '.' || c == '-' })
}

// sharedAccounts are nobody's own.
var sharedAccounts = newWordSet(`root admin administrator user username guest anonymous system default test postgres mysql
	ubuntu nobody bot git sa app service unknown me here channel everyone all`)

// isHandle reports whether a value has the form of a person's user name.
func isHandle(value string) bool {
	value = strings.TrimPrefix(value, "@")
	w := wordAt(value, 0)
	return minHandle <= len(value) && len(value) <= maxHandle && count(value).letters() > 0 && isSecret(value) &&
		!strings.ContainsFunc(value, func(r rune) bool { return r < utf8.RuneSelf && !isHandleByte(byte(r)) }) &&
		(w.end < len(value) || !sharedAccounts.has(w))
}

// statedUsername accepts the value in "my username is …" and "username …".
func (s *Scanner) statedUsername(w word) int {
	start, end, linked := stated(s.text, w)
	if skipped := apostrophe(s.text, w.end); skipped > 0 && strings.HasPrefix(s.text[w.end+skipped:], "s ") {
		start, linked = w.end+skipped+len("s "), true
	} else if at(s.text, w.end) == ':' && w.is(s.text, "id") { // no key says as much, since most user ids are codes
		start, linked = skip(s.text, w.end+1, 2, isBlank), true
	} else if start == end {
		return 0
	}
	// "Handle", "login" and "log in" are verbs too.
	if weak := w.is(s.text, "handle") || w.is(s.text, "login") || w.is(s.text, "in"); weak && (!linked || !wordAfter(s.text, w).is(s.text, "is")) {
		return 0
	}
	// A user id that is a number or a code names nobody.
	if id := wordAt(s.text, start); strings.HasSuffix(strings.ToLower(s.text[w.start:w.end]), "id") && !spellsListedName(s.text, id) {
		return 0
	}
	return s.username(start, linked)
}

// username accepts a user name at start. Where a sentence may go on instead, it must be no word.
func (s *Scanner) username(start int, announced bool) int {
	text := s.text
	start = skip(text, start, 1, func(c byte) bool { return c == '@' })
	end := handleEnd(text, start)
	value, w := text[start:end], wordAt(text, start)
	plainWord := w.end == end && w.alphabetic(text)
	switch {
	case !isHandle(value) || isOneOf(at(text, end), "@(/[") || at(text, end) >= utf8.RuneSelf && w.end > end || !s.readsProse():
		return 0
	case plainWord && (w.listed(dictionary|glue) && (!w.listed(givenName) || !endsClause(text, end)) || inflected(text, w) || !announced && !endsClause(text, end)):
		return 0
	case !plainWord && isProse(value), count(value).digits == 0 && !isQuote(at(text, start-1)) && (isReference(value) || s.isExpression(start, end)):
		return 0
	}
	return s.found(start, end, Username)
}

// mentionedHandle accepts "@okonjo_m" in prose, for the '@' at i.
func (s *Scanner) mentionedHandle(i int) int {
	text := s.text
	if before := at(text, i-1); before > ' ' && before != '(' || !isLetter(at(text, i+1)) {
		return 0
	}
	w := wordAt(text, i+1)
	opensLine := at(text, skipBack(text, i, 16, isBlank)-1) <= '\n'
	decorator := opensLine && (at(text, handleEnd(text, i+1)) < ' ' || w.end < handleEnd(text, i+1)) && !w.listed(anyName)
	if decorator || at(text, w.end) == '.' && isLetter(at(text, w.end+1)) && w.listed(dictionary) && !w.listed(givenName) || s.registerAt(i) == sourceCode {
		return 0
	}
	return s.username(i+1, true)
}

// profiles are the URLs whose next segment is a user name.
var profiles = []string{"linkedin.com/in/", "twitter.com/", "x.com/", "instagram.com/", "facebook.com/", "tiktok.com/@", "t.me/", "reddit.com/user/"}

// profileURL accepts the user name in a URL, for the colon of its scheme at i.
func (s *Scanner) profileURL(i int) int {
	rest := strings.TrimPrefix(strings.TrimPrefix(s.text[i:], "://"), "www.")
	for _, prefix := range profiles {
		if name, ok := strings.CutPrefix(rest, prefix); ok {
			start := len(s.text) - len(name)
			if end := handleEnd(s.text, start); isHandle(s.text[start:end]) && !isProse(s.text[start:end]) && s.readsProse() {
				return s.found(start, end, Username)
			}
		}
	}
	return 0
}

// minSpelt is the least that a user name must have of a name.
const minSpelt = 4

// handleParts yields the runs of letters in a user name, and each without the
// initial that it may have at either end: mokonjo84 and martao spell okonjo and marta.
func handleParts(token string) iter.Seq2[string, bool] {
	return func(yield func(part string, whole bool) bool) {
		for part := range strings.FieldsFuncSeq(token, func(r rune) bool { return !unicode.IsLetter(r) }) {
			_, first := utf8.DecodeRuneInString(part)
			_, last := utf8.DecodeLastRuneInString(part)
			if !yield(part, true) || len(part) > minSpelt && (!yield(part[first:], false) || !yield(part[:len(part)-last], false)) {
				return
			}
		}
	}
}

// isNumberedHandle reports whether w is written as user names often are: a word or several, and a small number.
func (w word) isNumberedHandle(text string) bool {
	const maxDigits = 4
	stem := skipBack(text, w.end, maxDigits+1, isDigit)
	return stem < w.end && w.end-stem <= maxDigits && stem-w.start >= minSpelt && w.length() <= maxHandle &&
		skip(text, w.start, stem-w.start, func(c byte) bool { return isLetter(c) || c == '_' }) == stem
}

// numberedHandle notes a user name's parts for the search of shown names, and
// accepts one in a message if it spells a listed name.
func (s *Scanner) numberedHandle(w word) int {
	if !w.isNumberedHandle(s.text) {
		return 0
	}
	token := s.text[w.start:w.end]
	for part := range handleParts(token) {
		s.Filter.add(hashWord(part))
	}
	if !s.key.has(speech) || strings.Contains(token, "_") || count(token).upper > 2 || isJoined(s.text, w.start, w.end) || !spellsListedName(s.text, w) || s.registerAt(w.start) == sourceCode {
		return 0
	}
	return s.found(w.start, w.end, Username)
}

func spellsListedName(text string, w word) (spells bool) {
	if !w.isNumberedHandle(text) && !w.alphabetic(text) || w.length() > maxHandle {
		return false
	}
	for part, whole := range handleParts(text[w.start:w.end]) {
		lists := lookUp(hashWord(part))
		if whole && lists.has(dictionary|noPerson) && !lists.has(givenName|surname) || whole && lists.has(ordinary) && len(part)+4 >= w.length() {
			return false
		}
		spells = spells || lists.has(givenName|surname) && !lists.has(ordinary) && (whole || len(part) >= minSpelt) || whole && joinsNames(part)
	}
	return spells
}

// joinsNames reports whether letters are a given name and a surname written together.
func joinsNames(letters string) bool {
	for i := 3; i <= len(letters)-2; i++ {
		if lookUp(hashWord(letters[:i])).has(givenName) && lookUp(hashWord(letters[i:])).has(surname|givenName) && len(letters) >= 7 {
			return true
		}
	}
	return false
}

// SpellsName reports whether a token is a user name made of a name's words, as
// mokonjo84, okonjo_m and martaokonjo are of Marta Okonjo. A word of the name by itself is none.
func SpellsName(token string, nameWords []string) bool {
	token = strings.ToLower(token)
	named := func(part string) bool {
		return slices.ContainsFunc(nameWords, func(name string) bool { return strings.EqualFold(name, part) })
	}
	if len(token) > maxHandle || named(token) || lookUp(hashWord(token)).has(dictionary) && wordAt(token, 0).end == len(token) {
		return false
	}
	short := 0
	for part, whole := range handleParts(token) {
		everyday := lookUp(hashWord(part)).has(ordinary)
		if named(part) && len(part) >= minSpelt && (!everyday || !whole || !strings.ContainsAny(token, "_-.")) {
			return true
		}
		if !whole {
			continue
		}
		if named(part) {
			short++
		}
		if len(part) < len(token) && abridgesName(part, nameWords) {
			return true
		}
		for i := 1; i < len(part); i++ {
			initials := func(letter, rest string) bool {
				return len(letter) == 1 && named(rest) && slices.ContainsFunc(nameWords, func(name string) bool {
					return !strings.EqualFold(name, rest) && strings.HasPrefix(strings.ToLower(name), letter)
				})
			}
			if named(part[:i]) && named(part[i:]) || len(part) < len(token) && (initials(part[:i], part[i:]) || initials(part[i:], part[:i])) {
				return true
			}
		}
	}
	return short > 1
}

// abridgesName reports whether letters are one word's initial and the start of another, as praghu is of Priya Raghunathan.
func abridgesName(letters string, nameWords []string) bool {
	starts := func(prefix string) func(string) bool {
		return func(name string) bool { return strings.HasPrefix(strings.ToLower(name), prefix) }
	}
	return len(letters) > minSpelt && !lookUp(hashWord(letters)).has(dictionary) &&
		slices.ContainsFunc(nameWords, starts(letters[:1])) && slices.ContainsFunc(nameWords, starts(letters[1:]))
}

// minNearSpelling is the length below which one letter makes another name.
const minNearSpelling = 5

// NearSpelling reports whether word is a name with one letter added, dropped,
// changed or swapped, and no English word.
func NearSpelling(word, name string) bool {
	if len(name) < minNearSpelling || len(word) < minNearSpelling-1 || max(len(word)-len(name), len(name)-len(word)) > utf8.UTFMax {
		return false
	}
	a, b := []rune(strings.ToLower(word)), []rune(strings.ToLower(name))
	if a[0] != b[0] {
		return false
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	return (swapped || max(len(a), len(b)) == 1) && !strings.ContainsAny(word, "0123456789_") && !lookUp(hashWord(word)).has(dictionary|glue|noPerson)
}
