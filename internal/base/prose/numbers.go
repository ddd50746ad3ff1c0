package prose

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// notations are the ways to write a number, each as its whole part and its fraction.
var notations = []*regexp.Regexp{
	regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+)(?:\.(\d+))?`),
	regexp.MustCompile(`^(\d+)(?:[.,](\d+))?`),
	regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?`),
	regexp.MustCompile(`^([1-9]\d{0,2}(?:[ ']\d{3})+)(?:[.,](\d+))?`),
}

// shortScale is a scale only in an amount: $5M, and not 5m of cable.
var shortScale = regexp.MustCompile(`^(?:[MmBb]|bn)\b`)

// numberAt takes the notations that account for most of text.
func numberAt(before, text string) (Figure, int) {
	var longest [][]string
	var length int
	for _, notation := range notations {
		switch found := notation.FindStringSubmatch(text); {
		case found == nil || len(found[0]) < length || startsWithDigit(text[len(found[0]):]):
		case len(found[0]) > length:
			longest, length = [][]string{found}, len(found[0])
		default:
			longest = append(longest, found)
		}
	}
	scale, after := firstWord(text[length:], scales)
	if short := shortScale.FindString(text[length:]); short != "" && currencyBefore(before) != "" {
		scale, after = map[string]int{"m": 6, "b": 9}[strings.ToLower(short[:1])], text[length+len(short):]
	}
	figure := Figure{Kind: Number}
	for _, found := range longest {
		figure.Values = append(figure.Values, decimal(found[1], found[2], scale))
	}
	// 1万2000 is one number.
	if scale > 0 && startsWithDigit(after) && longest[0][2] == "" {
		if low, taken := numberAt("", after); len(low.Values[0]) <= scale {
			whole := figure.Values[0]
			figure.Values, after = []string{whole[:max(0, len(whole)-len(low.Values[0]))] + low.Values[0]}, after[taken:]
		}
	}
	if scale > 0 {
		length = len(text) - len(after)
	}
	if currency := cmp.Or(currencyBefore(before), currencyAfter(after)); currency != "" {
		figure.Kind, figure.Unit = Amount, currencyFamilies[currency]
	} else {
		figure.Unit = unitOf(after)
	}
	if scale > 0 || roughly.MatchString(Fold(before)) {
		figure.Step = stepOf(figure.Values[0])
	}
	figure.Values = slices.Compact(figure.Values)
	return figure, length
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

// decimal writes a number, times ten to the scale, without idle zeros.
func decimal(whole, fraction string, scale int) string {
	fraction += strings.Repeat("0", scale)
	whole = strings.TrimLeft(digitsOf(whole)+fraction[:scale], "0")
	if whole == "" {
		whole = "0"
	}
	return strings.TrimSuffix(whole+"."+strings.TrimRight(fraction[scale:], "0"), ".")
}

func digitsOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }), "")
}

// Markdown's emphasis may stand between a number and its currency.
const padding = " *_"

func currencyBefore(before string) string {
	before = strings.TrimRight(before, padding+"-")
	if last, _ := utf8.DecodeLastRuneInString(before); unicode.Is(unicode.Sc, last) {
		return string(last)
	}
	return currencies[Fold(tail(before, isCased))]
}

func currencyAfter(after string) string {
	after = strings.TrimLeft(after, padding)
	// In "2 $50 vouchers", the sign is the next number's.
	if first, size := utf8.DecodeRuneInString(after); unicode.Is(unicode.Sc, first) && !startsWithDigit(after[size:]) {
		return string(first)
	}
	named, _ := firstWord(after, currencies)
	return named
}

func unitOf(after string) string {
	after = strings.TrimLeft(after, padding+"-")
	first, _ := utf8.DecodeRuneInString(after)
	switch word := Fold(after[:len(after)-len(strings.TrimLeftFunc(after, isOfWord))]); {
	case first == '%' || word == "percent":
		return "%"
	case isUnspaced(first):
		return string(first)
	case word != "" && !grammar[word]:
		return Stem(word)
	}
	return ""
}

func stepOf(value string) float64 {
	whole, fraction, _ := strings.Cut(value, ".")
	if fraction != "" {
		return math.Pow10(-len(fraction))
	}
	return math.Pow10(len(whole) - len(strings.TrimRight(whole, "0")))
}
