package surrogate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A birth date moves back by about this much. There are so few days that any
// plausible one would be some other customer's.
const yearsBack = 130

func (k Key) otherDay(date time.Time) time.Time {
	const side, secondsPerDay = 32, 24 * 60 * 60
	origin := time.Time{}.Unix()
	day := int((date.Unix() - origin) / secondsPerDay)
	block := day / (side * side)
	places := []place{{day / side % side, side}, {day % side, side}}
	k.permute(fmt.Sprint("date", block), places)
	return time.Time{}.AddDate(0, 0, (block*side+places[0].digit)*side+places[1].digit-yearsBack*365)
}

func (k Key) birthDate(value string) string {
	if written, ok := readDate(value); ok {
		return written.spell(k.otherDay(written.date))
	}
	return k.code(value)
}

// writtenDate is a date, and where its parts stand in its text.
type writtenDate struct {
	text             string
	date             time.Time
	year, month, day token
	// ambiguous is set if day and month could be the other way round.
	ambiguous bool
}

func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if len(word) >= 3 && strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(word)) {
			return int(month)
		}
	}
	return 0
}

// readDate reads a day, month and year in any usual order. Where it cannot
// tell, the day comes first after dots and the month first otherwise.
func readDate(text string) (writtenDate, bool) {
	w := writtenDate{text: text}
	var numbers []token
	for t := range tokens(text) {
		if word := t.in(text); isDigit(rune(word[0])) {
			numbers = append(numbers, t)
		} else if monthNamed(word) != 0 {
			w.month = t
		}
	}
	number := func(t token) int {
		n, _ := strconv.Atoi(t.in(text)) // 0 is no part of a date
		return n
	}
	named := w.month != token{}
	switch {
	case len(numbers) == 1 && numbers[0].end-numbers[0].start == len("19900405"):
		at := numbers[0].start
		w.year, w.month, w.day = token{at, at + 4}, token{at + 4, at + 6}, token{at + 6, at + 8}
	case len(numbers) < 2 || (!named && len(numbers) < 3):
		return w, false
	case named && number(numbers[0]) > 31:
		w.year, w.day = numbers[0], numbers[1]
	case named:
		w.day, w.year = numbers[0], numbers[1]
	case number(numbers[0]) > 31:
		w.year, w.month, w.day = numbers[0], numbers[1], numbers[2]
	default:
		w.month, w.day, w.year = numbers[0], numbers[1], numbers[2]
		w.ambiguous = max(number(w.month), number(w.day)) <= 12
		if number(w.month) > 12 || (w.ambiguous && strings.Contains(text, ".")) {
			w.month, w.day = w.day, w.month
		}
	}
	year, month := number(w.year), max(number(w.month), monthNamed(w.month.in(text)))
	if w.year.end-w.year.start == 2 {
		year = 1930 + (year+70)%100
	}
	w.date = time.Date(year, time.Month(month), number(w.day), 0, 0, 0, 0, time.UTC)
	return w, year > 1000 && year < 3000 && int(w.date.Month()) == month && w.date.Day() == number(w.day)
}

// spell writes another date as this one is written.
func (w writtenDate) spell(date time.Time) string {
	month, day, named := w.month.in(w.text), w.day.in(w.text), monthNamed(w.month.in(w.text)) != 0
	width := min(len(month), len(day))
	if named && day[0] != '0' {
		width = 1
	}
	year := date.Format("2006")
	type edit struct {
		token
		text string
	}
	edits := []edit{
		{w.year, year[max(0, len(year)-len(w.year.in(w.text))):]},
		{w.month, fmt.Sprintf("%0*d", width, int(date.Month()))},
		{w.day, fmt.Sprintf("%0*d", width, date.Day())},
	}
	if named {
		name := strings.ToLower(date.Month().String())
		if len(month) < len(w.date.Month().String()) {
			name = name[:3]
		}
		edits[1].text = inCaseOf(month, name)
	}
	if old := ordinal(w.date.Day()); strings.HasPrefix(strings.ToLower(w.text[w.day.end:]), old) {
		edits = append(edits, edit{token{w.day.end, w.day.end + len(old)}, ordinal(date.Day())})
	}
	slices.SortFunc(edits, func(a, b edit) int { return b.start - a.start })
	text := w.text
	for _, e := range edits {
		text = text[:e.start] + e.text + text[e.end:]
	}
	return text
}

func ordinal(day int) string {
	if day%10 == 0 || day%10 > 3 || day/10 == 1 {
		return "th"
	}
	return []string{"st", "nd", "rd"}[day%10-1]
}

// spellings returns the usual ways to write a date, in one order for all dates.
func spellings(date time.Time) []string {
	var texts []string
	for _, layout := range []string{
		"2006-01-02", "2006/01/02", "20060102", "01/02/2006", "1/2/2006", "01-02-2006", "02/01/2006", "2/1/2006", "02-01-2006",
		"02.01.2006", "2.1.2006", "January 2, 2006", "January 02, 2006", "Jan 2, 2006", "2 January 2006", "02 January 2006", "2 Jan 2006",
		"January 2#, 2006", "Jan 2#, 2006", "2# January 2006", "2# of January 2006",
	} {
		texts = append(texts, strings.Replace(date.Format(layout), "#", ordinal(date.Day()), 1))
	}
	return texts
}
