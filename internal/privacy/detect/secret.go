package detect

import "strings"

// keyPrefix is how a provider's keys start, and the least that follows.
type keyPrefix struct {
	text    string
	minBody int
}

// keyPrefixes is indexed by a prefix's first byte.
var keyPrefixes = func() (table [256][]keyPrefix) {
	for minBody, prefixes := range map[int]string{
		10: "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp- sk_live_ sk_test_ rk_live_ rk_test_",
		16: "AKIA ASIA ABIA ACCA sk- glpat- glrt- gldt- whsec_ ya29. GOCSPX- eyJ",
		20: `ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ AIza gsk_ xai- pplx- nvapi- csk- tvly- lsv2_ pcsk_ pypi-
			SG. shpat_ shpss_ shpca_ dop_v1_ doo_v1_ dckr_pat_ glsa_ glc_ hvs. lin_api_ sbp_ sb_secret_
			sntrys_ sntryu_ sq0atp- sq0csp- PMAK- ATATT AGE-SECRET-KEY-`,
		30: "hf_ r8_ npm_ ntn_ dapi key- sk_ secret_",
	} {
		for prefix := range strings.FieldsSeq(prefixes) {
			table[prefix[0]] = append(table[prefix[0]], keyPrefix{prefix, minBody})
		}
	}
	return table
}()

func isKeyByte(c byte) bool { return isAlnum(c) || c == '-' || c == '_' }

// providerKey accepts an API key or a JSON Web Token by its prefix.
func (s *Scanner) providerKey(w word) int {
	text := s.text
	for _, prefix := range keyPrefixes[text[w.start]] {
		if at(text, w.start+1) != prefix.text[1] || !strings.HasPrefix(text[w.start:], prefix.text) {
			continue
		}
		body := w.start + len(prefix.text)
		sample := text[body:skip(text, body, 64, isKeyByte)]
		// Words joined by hyphens, as in "sk-learn-compatible-estimators", are no key.
		t := count(sample)
		cut := s.key.has(cutShort) && body+len(sample) == len(text) && len(sample) >= 8
		if len(sample) < prefix.minBody && !cut || t.upper == 0 && (t.digits == 0 || t.other*8 > len(sample) && prefix.minBody > 10) {
			continue
		}
		if prefix.text == "eyJ" {
			return s.webToken(w)
		}
		end := skip(text, body, len(text), isKeyByte)
		for at(text, end) == '.' && strings.HasSuffix(prefix.text, ".") && isKeyByte(at(text, end+1)) {
			end = skip(text, end+1, len(text), isKeyByte)
		}
		return s.found(w.start, end, Secret)
	}
	return 0
}

// webToken accepts base64 JSON that has further parts. With none it is a page cursor or the like.
func (s *Scanner) webToken(w word) int {
	const maxHeader = 4096
	text := s.text
	end := skip(text, w.start, maxHeader, isKeyByte)
	if at(text, end) != '.' || !isKeyByte(at(text, end+1)) && at(text, end+1) != '.' {
		return end
	}
	end = skip(text, end, len(text), func(c byte) bool { return isKeyByte(c) || c == '.' })
	return s.found(w.start, skipBack(text, end, 1, func(c byte) bool { return c == '.' }), Secret)
}

// privateKey accepts a PEM block from its BEGIN line to its END line, or as
// far as base64 lines go on.
func (s *Scanner) privateKey(w word) int {
	text := s.text
	labelEnd := skip(text, w.end, 48, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
	if !strings.HasSuffix(text[:w.start], "-----") || !strings.Contains(text[w.end:labelEnd], "PRIVATE KEY") {
		return 0
	}
	isDash := func(c byte) bool { return c == '-' }
	start, body := skipBack(text, w.start, 5, isDash), skip(text, labelEnd, 5, isDash)
	end := len(text)
	if next := strings.Index(text[body:], "-----"); next >= 0 {
		end = body + next
		if strings.HasPrefix(text[end:], "-----END") {
			end = skip(text, end+5, 48, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
			return s.found(start, skip(text, end, 5, isDash), Secret)
		}
	}
	return s.found(start, unfinishedKeyEnd(text[:end], body), Secret)
}

// unfinishedKeyEnd returns where the lines of a key with no END line give way to prose.
func unfinishedKeyEnd(text string, i int) int {
	end := i
	for {
		start := skip(text, i, len(text), func(c byte) bool { return c <= ' ' })
		i = skip(text, start, len(text), func(c byte) bool { return c > ' ' && c != '"' })
		if i == start || i-start < 16 && at(text, i) == ' ' && text[i-1] != ':' && at(text, start-2) != ':' {
			return end
		}
		end = i
	}
}

// urlPassword accepts the password of scheme://user:password@host, for the colon at i.
func (s *Scanner) urlPassword(i int) int {
	text := s.text
	if at(text, i+2) != '/' {
		return 0
	}
	start := i + len("://")
	authority := text[start:skip(text, start, 2048, func(c byte) bool { return c > ' ' && !isOneOf(c, "/\"<>`") })]
	last := strings.LastIndexByte(authority, '@')
	colon := strings.IndexByte(authority[:max(last, 0)], ':')
	if colon < 0 {
		return start
	}
	password := authority[colon+1 : last]
	if port := skip(password, 0, 5, isDigit); port > 0 && isOneOf(at(password, port), "?#,;") || strings.Contains(authority[:colon], "?") {
		return start // the '@' is in what follows the host
	}
	if user := strings.IndexByte(authority[:colon], '@'); user >= 0 {
		s.email(start + user)
	}
	if !strings.Contains(authority[:last], MarkerPrefix) && isSecret(password) {
		s.found(start+colon+1, start+last, Secret)
	}
	return start + last + 1
}

// webhooks are the URLs whose remaining path is a credential.
var webhooks = []string{"://hooks.slack.com/services/", "://hooks.slack.com/triggers/", "://discord.com/api/webhooks/", "://api.telegram.org/bot"}

// webhook accepts the secret part of a URL, for the colon of its scheme at i.
func (s *Scanner) webhook(i int) int {
	if end := s.preauthenticatedURL(i); end > 0 {
		return end
	}
	for _, prefix := range webhooks {
		if strings.HasPrefix(s.text[i:], prefix) {
			start := i + len(prefix)
			if end := skip(s.text, start, len(s.text), func(c byte) bool { return isKeyByte(c) || c == '/' || c == ':' }); end-start >= longWord {
				return s.found(start, end, Secret)
			}
		}
	}
	return 0
}

// preauthenticatedURL accepts the token in Oracle Cloud's signed links, which is in their path.
func (s *Scanner) preauthenticatedURL(i int) int {
	host := s.text[i:skip(s.text, min(i+len("://"), len(s.text)), maxPersonalValue, isHandleByte)]
	start := i + len(host) + len("/p/")
	if !strings.Contains(host, "objectstorage.") || !strings.HasPrefix(s.text[i+len(host):], "/p/") {
		return 0
	}
	if end := skip(s.text, start, len(s.text), isKeyByte); end-start >= longWord {
		return s.found(start, end, Secret)
	}
	return 0
}

// bearerToken accepts the token after "Bearer".
func (s *Scanner) bearerToken(w word) int {
	start := skip(s.text, w.end, 2, isBlank)
	if start == w.end {
		return 0
	}
	end := bareValueEnd(s.text, start)
	value := s.text[start:end]
	if len(value) >= 6 && isSecret(value) && !isProse(value) {
		return s.found(start, end, Secret)
	}
	return 0
}

var (
	copulas      = vocabulary("copula")
	prepositions = newWordSet("for of on at")
	changeWords  = newWordSet("now still set changed reset has been should will")
)

// stated returns the value in "… is VALUE" or "… for the portal is VALUE" after
// w, or else the next token. linked tells which it is.
func stated(text string, w word) (start, end int, linked bool) {
	next := wordAfter(text, w)
	anyWord := prepositions.has(next)
	for range 6 {
		copula, change := copulas.has(next), changeWords.has(next)
		if !copula && !change && (linked || !anyWord || next.length() == 0) {
			break
		}
		if linked = linked || copula; linked {
			w = next
		}
		next = wordAfter(text, next)
	}
	start = w.end
	if linked && at(text, start) == ':' {
		start++
	} else if strings.HasPrefix(text[start:], " - ") {
		start += len(" -")
	}
	if !isBlank(at(text, start)) {
		return 0, 0, false
	}
	start = skip(text, start, 2, isBlank)
	if from, to, ok := quoted(text, start); ok {
		return from, to, true
	}
	return start, bareValueEnd(text, start), linked
}

// statedPassword accepts the value in "my password is …", unless it is ordinary words.
func (s *Scanner) statedPassword(w word) int {
	start, end, linked := stated(s.text, w)
	value := s.text[start:end]
	if len(value) < 4 || !isSecret(value) || isOneOf(value[0], "(=:") || s.isExpression(start, end) {
		return 0
	}
	t := count(value)
	explicit := isQuote(at(s.text, start-1)) && t.spaces == 0 || strings.HasSuffix(s.text[:w.start], "--") && value[0] != '-'
	if explicit || !isProse(value) && (linked || t.digits > 0 && t.letters() > 2) {
		return s.found(start, end, Secret)
	}
	return 0
}

// statedAnswer accepts the word in "my security answer is …".
func (s *Scanner) statedAnswer(w word) int {
	start, _, linked := stated(s.text, w)
	if answer := wordAt(s.text, start); linked && w.is(s.text, "answer") && answer.length() > 0 && !answer.listed(glue) && !inflected(s.text, answer) &&
		endsClause(s.text, answer.end) && !verdicts.has(answer) {
		return s.found(start, answer.end, Secret)
	}
	return 0
}

var verdicts = newWordSet("correct incorrect wrong valid invalid")

var (
	keyQualifiers     = newWordSet("api secret access private signing encryption license")
	harmlessQualifier = newWordSet("page next pagination continuation cursor sync idempotency")
)

// statedToken accepts a long value of letters and digits after "token" or "API key".
func (s *Scanner) statedToken(w word) int {
	qualifier := wordBefore(s.text, w.start-1)
	if harmlessQualifier.has(qualifier) || w.is(s.text, "key") && !keyQualifiers.has(qualifier) {
		return 0
	}
	start, end, linked := stated(s.text, w)
	value := s.text[start:end]
	if t := count(value); t.digits > 0 && t.letters() > 2 && (len(value) >= 16 || linked && len(value) >= 8) && isSecret(value) && !isProse(value) {
		return s.found(start, end, Secret)
	}
	return 0
}

// isProse reports whether a value is ordinary words, a small number or a date.
func isProse(value string) bool {
	if hasShape(value, "9999-99-99") || strings.Contains(value, "://") {
		return true
	}
	value = strings.TrimRight(value, "!?:*")
	for i, words := 0, 0; i < len(value); words++ {
		w := wordAt(value, i)
		small := w.length() > 0 && w.length() <= 2 && isDigit(value[i]) && words == 0
		if words == 3 || !small && !w.listed(ordinary) && !inflected(value, w) || w.end < len(value) && !isOneOf(value[w.end], " -'/") {
			return false
		}
		i = w.end + 1
	}
	return true
}

// inflected reports whether w ends like an English participle or adjective that the list may lack.
func inflected(text string, w word) bool {
	for _, suffix := range [...]string{"ed", "ing", "ly", "able", "tion"} {
		if strings.HasSuffix(text[w.start:w.end], suffix) {
			return w.alphabetic(text) && count(text[w.start+1:w.end]).upper == 0
		}
	}
	return false
}

var placeholders = newWordSet("null nil none undefined true false string str redacted required optional omit include")

// isSecret reports whether a value in a secret's place is more than a blank,
// a mask or a reference to a variable.
func isSecret(value string) bool {
	if OnlyMarkers(value) {
		return strings.Trim(value, "*.- \t\n") != "" && !strings.Contains(value, MarkerPrefix) && len(value) >= 6
	}
	if w := wordAt(value, 0); w.end == len(value) && placeholders.has(w) {
		return false
	}
	first, last := value[0], value[len(value)-1]
	variable := first == '$' && (last == '}' || count(value).lower == 0 && count(value).digits == 0) || strings.HasPrefix(value, "{{") && last == '}'
	return !variable && (first != '<' || last != '>' || count(value).digits > 0)
}
