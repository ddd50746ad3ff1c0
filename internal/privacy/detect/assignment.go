package detect

import "strings"

const (
	maxKeyInProse  = 48
	maxQuotedValue = 4096
)

// assignment reads key=value, key: value and their quoted forms, for the '=' or
// ':' at i. It serves query strings, headers, YAML, SQL, source code and forms.
func (s *Scanner) assignment(i int) int {
	text := s.text
	if s.key.has(evidence) || text[i] == ':' && (at(text, i+1) == ':' || isDigit(at(text, i-1)) && isDigit(at(text, i+1))) {
		return 0
	}
	keyEnd := skipBack(text, i, 4, func(c byte) bool { return c == ' ' || c == '*' || c == ']' || c == '\\' || isQuote(c) })
	keyStart := skipBack(text, keyEnd, maxKeyInProse, func(c byte) bool { return isKeyByte(c) || c == '.' || c == ' ' })
	if keyStart == keyEnd || at(text, keyStart-1) == ':' && strings.HasSuffix(text[:keyStart], MarkerPrefix) {
		return 0
	}
	key := s.Child(Key{}, text[keyStart:keyEnd])
	if text[i] == ':' && at(text, i+1) > ' ' && followsUserFlag(text, i) {
		key.role = roleSecret
	}
	if text[i] == '=' && isOneOf(at(text, keyStart-1), "?&;") && signedURLFields.has(wordAt(text, keyStart)) && keyEnd == wordAt(text, keyStart).end {
		key.role = roleToken
	}
	if key.role == roleID {
		s.remember(cueReference)
	}
	if key.role.kind() == "" && key.role != roleBareName && key.role != rolePerson {
		return 0
	}
	s.remember(key.role.cue())
	start := skip(text, i+1, 24, func(c byte) bool { return isBlank(c) || c == '=' || c == '>' })
	bold := strings.HasPrefix(text[start:], "**") && strings.HasSuffix(text[:keyStart], "**")
	if bold || strings.HasPrefix(text[start:], "** ") {
		start = skip(text, start+len("**"), 4, isBlank)
	}
	if next := skip(text, start, 4, func(c byte) bool { return c == '\r' || c == '\n' }); text[i] == ':' && next > start && isValueLine(text, next) {
		start = next
	}
	if strings.HasPrefix(text[start:], "**") {
		if n := strings.Index(text[start+2:min(len(text), start+maxPersonalValue)], "**"); n > 0 && key.role.kind() == Secret {
			return s.keyedValue(key, start+2, start+2+n)
		}
		start += len("**")
	}
	if from, to, ok := quoted(text, start); ok {
		return s.keyedValue(key, from, to)
	}
	if isQuote(at(text, start)) {
		start++
	}
	return s.bareValue(key, start, text[i] == ':' && start > i+1)
}

// signedURLFields grant access in the links of CloudFront, Cloud Storage, OSS and their like.
// Outside a query string they are a function's or a model's.
var signedURLFields = newWordSet("signature awsaccesskeyid ossaccesskeyid auth_key __token__ hmac")

// isValueLine reports whether the line at i can be the value of a label that stands alone on the line above.
func isValueLine(text string, i int) bool {
	i = min(i, len(text))
	line := text[i:skip(text, i, maxPersonalValue, func(c byte) bool { return c != '\n' })]
	return line != "" && !isOneOf(line[0], " \t-#|") && !strings.ContainsAny(line, ":=")
}

// followsUserFlag reports whether the colon at i is that of curl -u name:password.
func followsUserFlag(text string, i int) bool {
	user := skipBack(text, i, maxKeyInProse, func(c byte) bool { return c > ' ' })
	return (strings.HasSuffix(text[:user], " -u ") || strings.HasSuffix(text[:user], "--user ")) && !isDigit(text[user])
}

func (s *Scanner) keyedValue(key Key, start, end int) int {
	if match, ok := key.Match(s.text[start:end]); ok && (s.readsProse() || match.Kind == Secret) {
		return s.found(start+match.Start, start+match.End, match.Kind)
	}
	return 0
}

// bareValue reads a value that no quotes delimit. After a colon and a space,
// what follows may be a sentence instead.
func (s *Scanner) bareValue(key Key, start int, maybeProse bool) int {
	text := s.text
	if MarkerLength(text[start:]) > 0 {
		return 0
	}
	switch key.role {
	case roleAuthorization:
		if scheme := wordAt(text, start); authSchemes.has(scheme) && at(text, scheme.end) == ' ' {
			start = scheme.end + 1
		}
	case roleCookie:
		if at(text, skip(text, start, maxKeyInProse, func(c byte) bool { return isKeyByte(c) || c == '.' })) != '=' {
			return 0
		}
		return s.found(start, cookiesEnd(text, start), Secret)
	case roleName, roleBareName, rolePerson:
		return s.labelledName(start, key.role == roleName)
	case roleUsername:
		return s.username(start, true)
	case roleAddress, roleAddressPart:
		if s.isExpression(start, bareValueEnd(text, start)) {
			return 0
		}
		end := lineEnd(text, start, 160)
		if field := strings.IndexAny(text[start:end], "&;|=:["); field >= 0 {
			end = skipBack(text, start+field, field, func(c byte) bool { return c != ',' && c != ' ' && text[start+field] != '&' })
		}
		if t := count(text[start:end]); t.digits == 0 || key.role == roleAddressPart && (t.spaces > 4 || t.digits < 3 && !isDigit(text[start])) {
			return 0
		}
		return s.keyedValue(key, start, skipBack(text, end, min(2, end-start), func(c byte) bool { return isOneOf(c, " ,.") }))
	case roleSecret, roleAPIKey, roleToken:
	default:
		return 0 // the cue lets the detectors of shapes find it
	}
	end := bareValueEnd(text, start)
	value := text[start:end]
	if len(value) > maxPersonalValue {
		return s.found(start, end, Secret) // no placeholder is this long
	}
	sentence := maybeProse && at(text, end) == ' ' && isLetter(at(text, end+1)) || key.role == roleAuthorization
	code := strings.HasSuffix(value, "(") && isOneOf(at(text, end), `)"`) || strings.HasSuffix(value, "{") || len(value) == 2 && value[0] == '%'
	if code || s.isExpression(start, end) || sentence && isProse(value) || isOneOf(at(text, start), "{[<") && count(value).digits == 0 {
		return 0
	}
	return s.keyedValue(key, start, end)
}

// cookiesEnd returns where the list of cookies at i gives way to the rest of its line.
func cookiesEnd(text string, i int) int {
	for {
		end := skip(text, i, len(text), func(c byte) bool { return c != ' ' && isInLine(c) })
		if at(text, end-1) != ';' || at(text, end) != ' ' || !isInLine(at(text, end+1)) {
			return skipBack(text, end, 1, func(c byte) bool { return c == ',' || c == '.' })
		}
		i = end + 1
		if wordAt(text, i).is(text, "expires") {
			i = lineEnd(text, i, len("expires=Wed, 21 Oct 2026 07:28:00 "))
		}
	}
}

// isExpression reports whether an unquoted value is a program's and not a
// setting's. A program puts a secret in quotes.
func (s *Scanner) isExpression(start, end int) bool {
	text := s.text
	path := skip(text, start, end-start, func(c byte) bool { return isAlnum(c) || c == '_' || c == '.' })
	value, t := text[start:path], count(text[start:end])
	switch {
	case isQuote(at(text, start-1)):
		return false
	case path > start && !isDigit(text[start]) && isOneOf(at(text, path), "([") && (t.digits == 0 || isReference(value) || s.registerAt(start) == sourceCode):
		line := text[path:skip(text, path, maxPersonalValue, func(c byte) bool { return c != '\n' })]
		return len(line) == 1 || strings.ContainsAny(line, ")]")
	case path == end && t.digits == 0 && isReference(value):
		return true
	}
	// Settings are written key=value or key: value, as a program's keyword arguments are, but end with their line.
	assigned := at(text, start-1) == ' ' && at(text, start-2) == '='
	typeName := at(text, start-1) == ' ' && (t.upper > 0 || t.other > 0 || at(text, end) == ' ')
	return (t.digits == 0 || end-start < 4) && (assigned || typeName || isOneOf(at(text, end), ",;)")) && s.isProgram(start)
}

// isReference reports whether a value names a variable: cfg.Password, db_password.
func isReference(value string) bool {
	parts := strings.FieldsFunc(value, func(r rune) bool { return r == '.' || r == '_' })
	if len(parts) == 0 || isDigit(value[0]) {
		return false
	}
	if len(parts) > 1 && receivers.has(wordAt(parts[0], 0)) {
		return true
	}
	r := roleOf(value)
	return r.kind() == Secret || r == roleUsername || len(parts) > 1 && r != roleNone && strings.Contains(value, ".")
}

var receivers = newWordSet("self this os process env cfg config conf settings opts options args req request params")

var authSchemes = newWordSet("basic bearer token digest apikey bot negotiate ntlm oauth key")

// quoted returns the inside of the quotation that opens at i, if it closes on its line.
func quoted(text string, i int) (start, end int, ok bool) {
	quote := at(text, i)
	if !isQuote(quote) {
		return 0, 0, false
	}
	for end = i + 1; end < min(len(text), i+maxQuotedValue) && text[end] != '\n'; end++ {
		switch text[end] {
		case '\\':
			end++
		case quote:
			return i + 1, end, true
		}
	}
	return 0, 0, false
}

// bareValueEnd returns the end of an unquoted token, less the punctuation of its sentence.
func bareValueEnd(text string, start int) int {
	end := start
	for ; end < len(text) && text[end] > ' ' && text[end] != '"' && text[end] != '`'; end++ {
		c := text[end]
		nextField := (c == '&' || c == ';' || c == ',') && at(text, skip(text, end+1, maxKeyInProse, isKeyByte)) == '='
		if nextField || c == '<' && at(text, end+1) == '/' || c == '\\' && (isQuote(at(text, end+1)) || at(text, end+1) == 'n') ||
			c == '[' && MarkerLength(text[end:]) > 0 {
			break
		}
	}
	if strings.HasPrefix(text[start:end], "${") {
		return end
	}
	return skipBack(text, end, end-start, func(c byte) bool { return isOneOf(c, ".,;')}") })
}

// lineEnd returns the end of the line, or of the quotation that the line is in.
func lineEnd(text string, start, limit int) int {
	return skip(text, start, limit, isInLine)
}

func isInLine(c byte) bool { return c >= ' ' && !isOneOf(c, "\"\\<`") }

var tableCells = newWordSet("th td dt dd")

// element reads <key>value</key> and <th>key</th><td>value</td>, for the '>' at i.
func (s *Scanner) element(i int) int {
	const maxTag, maxValue = 96, 256
	text := s.text
	open := skipBack(text, i, maxTag, func(c byte) bool { return c != '<' && c != '>' })
	if at(text, open-1) != '<' || !isLetter(at(text, open)) || s.key.has(evidence) {
		return 0
	}
	end := skip(text, i+1, maxValue, func(c byte) bool { return c != '<' })
	if !strings.HasPrefix(text[end:], "</") {
		return 0
	}
	if !tableCells.has(wordAt(text, open)) {
		tag := text[open:skip(text, open, maxTag, func(c byte) bool { return isKeyByte(c) || c == ':' })]
		return s.keyedValue(s.Child(Key{}, tag), i+1, end)
	}
	key := s.cellKey
	s.cellKey = Key{}
	if tag := wordAt(text, open); tag.is(text, "td") || tag.is(text, "dd") {
		if next := s.keyedValue(key, i+1, end); next > 0 {
			return next
		}
	}
	if end-i <= maxKeyInProse {
		s.cellKey = s.Child(Key{}, text[i+1:end])
	}
	return 0
}
