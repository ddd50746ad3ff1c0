package prose

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	yearFirst  = regexp.MustCompile(`^(\d{4})[-/.](\d\d?)[-/.](\d\d?)`)
	yearLast   = regexp.MustCompile(`^(\d\d?)[-/.](\d\d?)[-/.](\d{4})`)
	shortYear  = regexp.MustCompile(`^(\d\d?)[/.](\d\d?)[/.](\d\d)\b`)
	eastAsian  = regexp.MustCompile(`^(?:(\d{4}) ?[年년] ?)?(\d\d?) ?[月월] ?(\d\d?) ?[日号號일]`)
	ordinalDay = regexp.MustCompile(`^(\d\d?)(?:st|nd|rd|th|er|\.|º|o\b)?(?: of | de |-)?`)
	ofYear     = regexp.MustCompile(`^\.?,?(?: de)?[ -]((?:19|20)\d\d)\b`)
	clock      = regexp.MustCompile(`^(\d\d?)(?::(\d\d)(?::\d\d(?:\.\d+)?(?:Z|[+-]\d\d:?\d\d)?)?)?(?: ?([AaPp])\.?[Mm]\b)?`)
)

// DayOf gives the month and day of a Date's value.
func DayOf(date string) string { return date[max(0, len(date)-len("05-20")):] }

func dateAt(before, text string) (Figure, int) {
	var values []string
	var length int
	read := func(whole, year, month, day string) {
		m, _ := strconv.Atoi(month)
		d, _ := strconv.Atoi(day)
		if m >= 1 && m <= 12 && d >= 1 && d <= 31 && !startsWithDigit(text[len(whole):]) {
			values, length = append(values, strings.TrimPrefix(fmt.Sprintf("%s-%02d-%02d", year, m, d), "-")), len(whole)
		}
	}
	if f := yearFirst.FindStringSubmatch(text); f != nil {
		read(f[0], f[1], f[2], f[3])
	} else if f := eastAsian.FindStringSubmatch(text); f != nil {
		read(f[0], f[1], f[2], f[3])
	} else if f := yearLast.FindStringSubmatch(text); f != nil {
		read(f[0], f[3], f[2], f[1])
		read(f[0], f[3], f[1], f[2])
	} else if f := shortYear.FindStringSubmatch(text); f != nil {
		read(f[0], "20"+f[3], f[2], f[1])
		read(f[0], "20"+f[3], f[1], f[2])
	} else if f := ordinalDay.FindStringSubmatch(text); f != nil && !startsWithDigit(text[len(f[1]):]) {
		if month, rest := monthOf(before, strings.TrimRight(f[0], ".-"), text, len(f[0])); month > 0 {
			var year string
			if y := ofYear.FindStringSubmatch(rest); y != nil {
				year, rest = y[1], rest[len(y[0]):]
			}
			read(text[:len(text)-len(rest)], year, strconv.Itoa(month), f[1])
		}
	}
	return Figure{Kind: Date, Values: slices.Compact(values)}, length
}

// monthOf finds the name of a month beside the day that starts text.
func monthOf(before, day, text string, dayEnds int) (month int, rest string) {
	// The English "may" is mostly a verb.
	if month, rest = firstWord(text[dayEnds:], monthByName); month > 0 && !strings.HasPrefix(text[dayEnds:], " may ") {
		return month, rest
	}
	name := tail(strings.TrimSuffix(strings.TrimSuffix(before, " "), "."), isCased)
	if rest = text[len(day):]; name == "may" || (len(rest) > 1 && strings.ContainsAny(rest[:1], ".:") && startsWithDigit(rest[1:])) {
		return 0, ""
	}
	return monthByName[Fold(name)], rest
}

func timeAt(text string) (Figure, int) {
	f := clock.FindStringSubmatch(text)
	if f == nil || f[2]+f[3] == "" || startsWithDigit(text[len(f[0]):]) {
		return Figure{}, 0
	}
	hour, _ := strconv.Atoi(f[1])
	minute, _ := strconv.Atoi(f[2])
	hours := []int{hour}
	switch half := strings.ToLower(f[3]); {
	case hour > 24 || minute > 59:
		return Figure{}, 0
	case half == "a":
		hours = []int{hour % 12}
	case half == "p":
		hours = []int{hour%12 + 12}
	case hour < 12 && f[1][0] != '0':
		hours = append(hours, hour+12)
	}
	figure := Figure{Kind: Time}
	for _, hour := range hours {
		figure.Values = append(figure.Values, fmt.Sprintf("%02d:%02d", hour, minute))
	}
	return figure, len(f[0])
}
