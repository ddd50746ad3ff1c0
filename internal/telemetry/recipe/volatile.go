package recipe

import (
	"regexp"
	"strings"
)

const (
	month   = `(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)`
	weekday = `(?:Mon(?:day)?|Tue(?:s|sday)?|Wed(?:nesday)?|Thu(?:rs|rsday)?|Fri(?:day)?|Sat(?:urday)?|Sun(?:day)?)`
	day     = `\d\d?(?:st|nd|rd|th)?`
	year    = `(?:19|20)\d\d`
	gap     = `[ \x{a0}\x{202f}]`
	offset  = `[+-]\d\d:?\d\d`
	zone    = `(?:Z|` + gap + `?` + offset + `| (?:UTC|GMT|[ECMP][SD]T|[CEW]ES?T|BST|IST|JST|KST|AE[SD]T)(?:` + offset + `|[+-]\d\d?)?)`
	clock   = `\d\d?:\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?:` + gap + `?[AaPp][Mm])?` + zone + `{0,2}`

	numericDate = `(?:` + year + `[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]` + year + `|\d\d?/\d\d?/\d\d)`
	wordedDate  = `(?:` + month + `\.?  ?` + day + `(?: ` + clock + `)?(?:,? ` + year + `)?|` +
		day + `(?: of | |-)` + month + `(?:(?:,? |-)` + year + `)?|` + month + `,? ` + year + `)`

	// longestMoment bounds the text that one match can cover.
	longestMoment = 128
)

var (
	moment = newAutomaton(`(?:(?:` + weekday + `\.?,? )?(?:` + numericDate + `(?:T` + clock + `)?|` + wordedDate + `)|` + clock + `)\b(?: \((?:[A-Za-z ]+ Time|` + weekday + `)\))?`)
	// A weekday on its own is volatile only where it is said to be today's.
	loneWeekday = regexp.MustCompile(`^` + weekday + `\b`)
	todayCue    = regexp.MustCompile(`(?i)(?:today(?: is|:)|it(?: is|'s)|(?:day|week)(?: is|:)) $`)
	cjkDate     = regexp.MustCompile(`^` + year + `[年년] ?\d\d?[月월] ?\d\d?[日일]`)
)

// volatileAt returns the length of the date, time or UUID that starts with the
// word text[start:end], or 0. Few words get as far as a regular expression.
func volatileAt(text string, start, end int) int {
	word, rest := text[start:end], text[start:min(len(text), start+longestMoment)]
	switch {
	case len(word) == 8 && startsWithUUID(rest):
		return len(uuidShape)
	case isDigit(word[0]):
		if isUnixTime(word) {
			if end+1 < len(text) && text[end] == '.' && isDigit(text[end+1]) {
				return wordEnd(text, end+1) - start
			}
			return len(word)
		}
		if end+1 >= len(text) || len(word) > 4 {
			return 0
		}
		switch next := text[end+1:]; text[end] {
		case '-', '/', '.', ':', ' ':
			if (isDigit(next[0]) && text[end] != ' ') || startsWithName(next) || strings.HasPrefix(next, "of ") {
				return moment.match(rest)
			}
		case "年"[0], "년"[0]:
			return len(cjkDate.FindString(rest))
		}
	case word[0] <= 'Z' && startsWithName(word):
		if length := moment.match(rest); length > 0 {
			return length
		}
		if name := loneWeekday.FindString(rest); name != "" && todayCue.MatchString(text[max(0, start-len("today is ")):start]) {
			return len(name)
		}
	}
	return 0
}

// startsWithName reports whether text starts as a month or a weekday does.
func startsWithName(text string) bool {
	switch text[:min(3, len(text))] {
	case "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
		"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun":
		return true
	}
	return false
}

const uuidShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

func startsWithUUID(text string) bool {
	if len(text) < len(uuidShape) || text[8] != '-' {
		return false
	}
	for i := range len(uuidShape) {
		isHex := isDigit(text[i]) || ('a' <= text[i]|0x20 && text[i]|0x20 <= 'f')
		if (uuidShape[i] == '-' && text[i] != '-') || (uuidShape[i] == 'x' && !isHex) {
			return false
		}
	}
	return true
}

// isUnixTime recognises seconds or milliseconds from 2020 to 2036.
func isUnixTime(word string) bool {
	return (len(word) == 10 || len(word) == 13) && word >= "16" && word < "21" &&
		strings.Trim(word, "0123456789") == ""
}
