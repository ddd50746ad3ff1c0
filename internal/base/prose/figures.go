package prose

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind is the sort of a Figure.
type Kind string

// The kinds of figure, and the form of their Values.
const (
	Number Kind = "number" // "1200.5", with no sign
	Amount Kind = "amount" // a Number beside a currency
	Date   Kind = "date"   // "2024-05-20", or "05-20" if no year is given
	Time   Kind = "time"   // "14:30"
	ID     Kind = "id"     // "a1001" for A-1001; an e-mail address is one too
)

// Figure is a number, date, time or id in a text.
type Figure struct {
	Kind Kind
	// Values are its readings, the likeliest first: "1,200" may be 1200 or 1.2.
	Values []string
	// Unit is an amount's currency, under one name for each, or else the stem of the
	// word or the % that follows a number. It is empty if that is not known.
	Unit string
	// Step is the size of the last digit that counts, if the figure says that it is rounded.
	Step float64
	// Before is the text that leads up to its first digit, and After what follows it.
	Before, After string
	// Start and End are its place in the text, in bytes, with its currency's sign.
	Start, End int
}

// reach bounds what is looked at around a digit, which keeps the cost linear.
const reach = 128

var (
	emailAddress = regexp.MustCompile(`^[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	idToken      = regexp.MustCompile(`^[\p{Lu}\p{Ll}\d]+(?:[_-][\p{Lu}\p{Ll}\d]+)*`)
	// A version or an IP address. Groups of three digits make a number.
	dotted = regexp.MustCompile(`^\d+(?:(?:\.\d+)+\.\d\d?|\.\d\d?(?:\.\d+)+)\b`)
	// A number with a unit, an ending or a range: 20kg, 3rd, 30-day, 5-7, 20USD.
	measure = regexp.MustCompile(`^\d+(?:-\d{1,3})?(?:\p{Ll}*|\p{Lu}{2,3})(?:-\p{L}+)*$`)
)

// Figures lists a text's figures in order.
func Figures(text string) []Figure {
	var figures []Figure
	written := text
	text = plain(text)
	for done := 0; ; {
		at := strings.IndexAny(text[done:], "0123456789@")
		if at < 0 {
			return placeIn(written, text, figures)
		}
		at += done
		before := text[max(done, at-reach):at]
		figure, length := figureAt(before, text[at:min(len(text), at+reach)])
		if figure.Kind != "" {
			figure.Before, figure.After = before, text[at+length:min(len(text), at+length+reach)]
			figure.Start, figure.End = at-figure.lead(), at+length+figure.trail()
			if len(figures) > 0 { // two may share a sign
				figure.Start = max(figure.Start, figures[len(figures)-1].End)
			}
			figures = append(figures, figure)
		}
		done = at + max(length, 1)
	}
}

// figureAt reads the figure whose first digit starts text, and says how much of
// text it takes.
func figureAt(before, text string) (Figure, int) {
	if strings.Contains(text, "@") {
		local := tail(before, func(r rune) bool {
			return r < utf8.RuneSelf && (unicode.IsLetter(r) || strings.ContainsRune("_.+-", r))
		})
		if address := emailAddress.FindString(local + text); address != "" {
			return Figure{Kind: ID, Values: []string{Fold(address)}}, len(address) - len(local)
		}
	}
	if text[0] == '@' {
		return Figure{}, 1
	}
	prefix := strings.TrimLeft(tail(before, func(r rune) bool { return isCased(r) || r == '_' || r == '-' }), "_-")
	if prefix == "" || prefix == "T" {
		if figure, length := dateAt(before, text); length > 0 {
			return figure, length
		}
		if figure, length := timeAt(text); length > 0 {
			return figure, length
		}
	}
	if version := dotted.FindString(text); version != "" && (prefix == "" || prefix == "v") {
		return Figure{Kind: ID, Values: []string{version}}, len(version)
	}
	token := idToken.FindString(prefix + text)
	if len(token) > len(prefix) && currencyBefore(before) == "" && !measure.MatchString(token) && !isRange(token) {
		return Figure{Kind: ID, Values: []string{strings.NewReplacer("-", "", "_", "").Replace(Fold(token))}}, len(token) - len(prefix)
	}
	return numberAt(before, text)
}

// isRange tells 1000-2000 from the id 112-4455-90.
func isRange(token string) bool {
	return strings.Count(token, "-") == 1 && strings.Trim(token, "0123456789") == "-"
}

func isCased(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) }

func isOfWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

// tail is the longest end of text whose characters all belong.
func tail(text string, belongs func(rune) bool) string {
	return text[len(strings.TrimRightFunc(text, belongs)):]
}

// firstWord looks up the word that starts text, and also returns what follows
// it. Without spaces, a word may end anywhere.
func firstWord[V comparable](text string, vocabulary map[string]V) (value V, rest string) {
	text = strings.TrimLeft(text, " ")
	word := text[:len(text)-len(strings.TrimLeftFunc(text, isOfWord))]
	for word != "" {
		if found, ok := vocabulary[Fold(word)]; ok {
			return found, text[len(word):]
		}
		last, size := utf8.DecodeLastRuneInString(word)
		if !isUnspaced(last) {
			break
		}
		word = word[:len(word)-size]
	}
	return value, text
}
