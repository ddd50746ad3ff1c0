package detect

import (
	"slices"
	"strings"
)

// maxReplyBytes is how much of a message is read as an answer.
const maxReplyBytes = 400

// reply accepts what text[start:end] holds of the things that were asked for.
// It runs after the other detectors, and leaves alone what they have found.
func (s *Scanner) reply(start, end int, d Dialogue) {
	if end-start > chatBytes && d.just == 0 {
		return // a late answer is short
	}
	if end-start > maxReplyBytes {
		end = skipBack(s.text, start+maxReplyBytes, maxReplyBytes, func(c byte) bool { return c > ' ' })
	}
	r := replyReader{Scanner: s, Dialogue: d, text: s.text[:end], start: start}
	for i := start; i < end; i++ {
		n := strings.IndexByte(r.text[i:], '[')
		if n < 0 {
			break
		}
		i += n
		r.markers = append(r.markers, Match{Start: i, End: i + MarkerLength(r.text[i:])})
	}
	if d.open&^topicsOf(cueName|cueAddress) != 0 && !isQuestion(r.text[start:]) {
		r.values()
	}
	if d.open.has(cueAddress) {
		r.address()
	}
	if d.open.has(cueName) {
		r.names()
	}
}

// isQuestion reports whether a message asks in turn, and gives no figure. People also answer with a doubtful "4821?".
func isQuestion(text string) bool {
	return strings.HasSuffix(strings.TrimSpace(text), "?") && strings.Count(text, " ") > 2 && count(text).digits == 0
}

type replyReader struct {
	*Scanner
	Dialogue
	text    string // up to the reply's end
	start   int
	markers []Match
}

// taken reports whether a match or a marker overlaps a range.
func (r *replyReader) taken(start, end int) bool {
	overlaps := func(m Match) bool { return m.Start < end && start < m.End }
	return slices.ContainsFunc(r.recentMatches(), overlaps) || slices.ContainsFunc(r.markers, overlaps)
}

// recentMatches are as many as a reply can hold. A transcript's earlier ones are elsewhere.
func (r *replyReader) recentMatches() []Match { return r.matches[max(0, len(r.matches)-64):] }

var (
	beforeReplyToken = classOf(func(c byte) bool { return c <= ' ' || isOneOf(c, ",;:(\"'`") })
	inReplyToken     = classOf(func(c byte) bool { return c > ' ' && !isOneOf(c, ",;:\"`") })
)

// values goes over the reply's tokens for numbers, user names and secrets.
func (r *replyReader) values() {
	text := r.text
	for i := r.start; i < len(text); {
		start := beforeReplyToken.end(text, i)
		i = inReplyToken.end(text, start)
		end := skipBack(text, i, i-start, func(c byte) bool { return c == '.' || c == '?' || c == ')' || c == '\'' })
		if w := wordAt(text, start); start == end || w.end >= end && r.isWording(w) || r.taken(start, end) || r.isLabelledOtherwise(start) {
			continue
		}
		if next := r.number(start); next > 0 {
			i = max(i, next)
		} else if kind := r.tokenKind(start, end); kind != "" {
			r.found(start, end, kind)
		}
	}
	if r.just.has(cueSecurityAnswer) && !r.taken(r.start, len(text)) {
		r.freeAnswer()
	}
}

// isWording reports whether w is part of the reply's sentence. In a long one, any word of letters is.
func (r *replyReader) isWording(w word) bool {
	return !w.cue().has(cueMonth) && (len(r.text)-r.start > chatBytes && w.alphabetic(r.text) || r.lists(w).has(ordinary|glue))
}

// isLabelledOtherwise reports whether one of the last few words of its clause makes the token at i a reference.
func (r *replyReader) isLabelledOtherwise(i int) bool {
	if at(r.text, i) == '$' {
		return true
	}
	for range 3 {
		w := wordBefore(r.text, skipBack(r.text, i, 3, func(c byte) bool { return isOneOf(c, " :#") }))
		if w.start < r.start || !w.alphabetic(r.text) {
			break
		}
		if meaning := w.cue(); meaning.has(cueReference | askableCues) {
			return meaning.has(cueReference)
		}
		i = w.start
	}
	return false
}

// askedNumbers gives, for each question, how many digits its answer has. The first that fits counts.
var askedNumbers = []struct {
	asked       cue
	least, most int
	kind        Kind
}{
	{cueCard, minCardDigits, maxRunDigits, Card},
	{cuePhone, 10, maxPhoneDigits, Phone},
	{cueNationalID, 7, maxRunDigits, NationalID},
	{cuePhone, minPhoneDigits, maxPhoneDigits, Phone},
	{cuePostalCode, 4, 9, Address},
	{cuePIN, 3, 10, Secret},
	{cueMemberID, 5, maxRunDigits, MemberID},
	{cueBank, 6, maxRunDigits, BankAccount},
	{cueNationalID, 4, 6, NationalID}, // its last digits
	{cueBirth, 6, 8, BirthDate},
	{cuePassword, 4, maxRunDigits, Secret},
}

// latestBirthYear tells a birth date from the day of a trip. A later one counts if it is the whole reply.
const latestBirthYear = 2019

func (r *replyReader) number(start int) int {
	text := r.text
	if !r.open.has(numberCues | cuePassword) {
		return 0
	}
	var run digitRun
	run.read(text, start)
	if end := max(writtenDateEnd(text, start), run.dateEnd()); end > 0 {
		only := len(text)-r.start <= maxKeyInProse && len(r.matches)+len(r.markers) == 0 && r.opensClause(start)
		if year := yearIn(text[start:end]); r.open.has(cueBirth) && (0 < year && year <= latestBirthYear || r.just.has(cueBirth) && (only || year == 0 && run.isDate())) {
			r.found(start, end, BirthDate)
		}
		return end
	}
	if run.n == 0 || run.isAmount() || measures.has(wordAfter(text, word{end: run.end(run.n)})) {
		return 0
	}
	for _, groups := range [...]int{run.n, 1} {
		for _, asked := range [...]topics{r.just, r.open} {
			for _, n := range askedNumbers {
				if digits := run.digits(groups); asked.has(n.asked) && n.least <= digits && digits <= n.most && run.endsAfter(groups) && (n.least > 4 || groups == run.n && at(text, run.end(1)) != '/' || at(text, run.end(1)) == ' ') {
					if at(text, start-1) == '(' && groups > 1 {
						start--
					}
					return r.found(start, run.end(groups), n.kind)
				}
			}
		}
	}
	return 0
}

// tokenKind says what a token of letters, or of letters and digits, answers.
func (r *replyReader) tokenKind(start, end int) Kind {
	token := r.text[start:end]
	t, w := count(token), wordAt(token, 0)
	mixed := t.digits > 0 && t.letters() > 0
	alone := endsClause(r.text, end) && r.opensClause(start)
	switch {
	case len(token) < 3 || strings.Contains(token, "://") || w.end == len(token) && w.listed(glue) || at(r.text, end) == ':':
	case r.open.has(cuePostalCode) && mixed && postalCodeEnd(r.text, start) > 0:
		r.found(start, postalCodeEnd(r.text, start), Address)
	case r.open.has(cueMemberID) && mixed && isCode(token):
		return MemberID
	case r.open.has(cueNationalID) && mixed && t.digits >= 5 && t.lower <= t.digits/2:
		return NationalID
	case r.open.has(cueUsername) && r.isUsername(token, alone):
		return Username
	case r.open.has(cuePassword|cuePIN) && len(token) >= 6 && mixed && isSecret(token),
		r.just.has(cuePassword) && alone && len(token) >= 4 && isSecret(token) && !isProse(token):
		return Secret
	}
	return ""
}

// isUsername tells a user name from the booking codes, times and words beside it.
func (r *replyReader) isUsername(token string, alone bool) bool {
	t, w := count(token), wordAt(token, 0)
	spells := spellsListedName(token, w)
	switch {
	case !isHandle(token) || t.digits > 6 || !isLetter(token[0]) && t.letters() <= 4 || t.lower < 2 && !spells:
		return false
	case t.digits > 0 || strings.ContainsAny(token, "_.") && len(token) > 4:
		return true
	case !alone || w.end == len(token) && w.listed(dictionary|noPerson) || r.open.has(cueName) && w.listed(anyName):
		return false
	}
	return r.just.has(cueUsername) || t.upper == 0 && spells
}

// opensClause reports whether only fillers stand between the start of a clause and position i.
func (r *replyReader) opensClause(i int) bool {
	for range 12 {
		w := wordBefore(r.text, skipBack(r.text, i, 3, func(c byte) bool { return c == ' ' || c == '\'' }))
		if strings.HasSuffix(r.text[:i], "’") {
			w = wordBefore(r.text, i-len("’"))
		}
		if w.length() == 0 || w.start < r.start || !w.alphabetic(r.text) || r.taken(w.start, w.end) {
			return true
		}
		if !w.listed(glue) && !w.cue().has(askableCues|cueSelfNaming|cueIntroduction|cueTitle) {
			return false
		}
		i = w.start
	}
	return false
}

// freeAnswer accepts the few words that answer a security question.
func (r *replyReader) freeAnswer() {
	const longest = 3
	start, end, n := 0, 0, 0
	for w := range words(r.text[r.start:]) {
		if w.listed(glue) || at(r.text[r.start:], w.end) == ':' || w.is(r.text[r.start:], "security") || w.is(r.text[r.start:], "answer") {
			continue
		}
		if n++; n == 1 {
			start = w.start
		}
		end = w.end
	}
	if text := r.text[r.start:]; 0 < n && n <= longest && !strings.Contains(text, "?") && r.opensClause(r.start+start) && !declines(text[:start]) {
		r.found(r.start+start, r.start+end, Secret)
	}
}

// declines reports whether the words before an answer make it a refusal.
func declines(text string) bool {
	for w := range words(text) {
		if negations.has(w) {
			return true
		}
	}
	return false
}

var negations = newWordSet("no not t dont cant never i")

// address accepts a street of any type: a number and the words that go with it, up to the end of the clause.
func (r *replyReader) address() {
	text := r.text
	for w := range words(text[r.start:]) {
		w.start, w.end = w.start+r.start, w.end+r.start
		if !isDigit(text[w.start]) && !unitWords.has(w) {
			continue
		}
		if unit := r.unitEnd(w.start); unit > 0 && unit <= len(text) && !w.listed(glue) && !r.taken(w.start, unit) {
			r.found(w.start, unit, Address)
		}
		next := wordAfter(text, w)
		if !isHouseNumber(text, w) || continuesToken(text, w.start) || r.taken(w.start, w.end) || r.isLabelledOtherwise(w.start) || isOneOf(at(text, w.start-1), "$:#") {
			continue
		}
		start, end, n := w.start, 0, 0
		for ; n < 5 && next.length() > 0 && isStreetWord(text, next) && !r.taken(next.start, next.end) && (n == 0 || !unitWords.has(next)); next = wordAfter(text, next) {
			end, n = next.end, n+1
		}
		if n == 0 || !r.opensClause(start) { // the street comes before its number
			for before := wordBefore(text, start-1); n < 4 && before.start >= r.start && before.length() > 2 && isStreetWord(text, before) && !r.taken(before.start, before.end); before = wordBefore(text, start-1) {
				start, end, n = before.start, w.end, n+1
			}
			if end != w.end || !r.just.has(cueAddress) || wordAt(text, start).listed(ordinary) {
				continue
			}
		}
		if r.opensClause(start) && (r.just.has(cueAddress) || r.townEnd(end) > 0) {
			r.Scanner.address(start, end)
		}
	}
}
