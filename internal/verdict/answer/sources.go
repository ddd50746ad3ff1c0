package answer

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// source is the words and figures of some texts.
type source struct {
	words   map[string]bool
	figures map[string]bool
	// parts are the runs of digits within ids, dates and times.
	parts map[string]bool
	// days has each date as "05-20", and says whether it was also given with no year.
	days map[string]bool
	// amounts are the numbers that may be money, and the totals of lists.
	amounts amounts
	// read has the texts so far, since JSON repeats its names and many values.
	read map[string]bool
}

func newSource(texts ...string) *source {
	s := &source{words: map[string]bool{}, figures: map[string]bool{}, parts: map[string]bool{}, days: map[string]bool{}, amounts: amounts{}, read: map[string]bool{}}
	for _, text := range texts {
		s.add(text, 0)
	}
	return s
}

type reading struct {
	words   []string
	figures []prose.Figure
}

// readings spares each case the turns before it, which the cases before it have read.
var readings, _ = lru.New[string, reading](4096) // it fails only for a size below 1

func readingOf(text string) reading {
	const longestKept = 2048
	read, isKnown := readings.Get(text)
	if !isKnown {
		text = strings.Clone(text) // or it would pin the result that it was cut from
		if read = (reading{prose.ContentWords(text), prose.Figures(text)}); len(text) <= longestKept {
			readings.Add(text, read)
		}
	}
	return read
}

// add reads a text, or the names and values of JSON.
func (s *source) add(text string, depth int) {
	if s.read[text] {
		return
	}
	s.read[text] = true
	if depth > maxNesting || !isStructure(text) {
		read := readingOf(text)
		for _, word := range read.words {
			s.words[word] = true
		}
		for _, figure := range read.figures {
			s.addFigure(figure)
		}
		return
	}
	totals := map[string]float64{}
	for key, member := range gjson.Parse(text).ForEach {
		if key.Type == gjson.String {
			s.add(key.Str, depth+1)
		} else {
			for name, field := range member.ForEach {
				totals[name.Str] += field.Num
			}
		}
		s.add(member.String(), depth+1)
	}
	for _, total := range totals {
		s.amounts.add(total)
	}
}

func (s *source) addFigure(figure prose.Figure) {
	for _, value := range figure.Values {
		s.figures[value] = true
		switch figure.Kind {
		case prose.Number, prose.Amount:
			s.amounts.add(numberOf(value))
			s.addInstant(value)
			continue
		case prose.Date:
			s.days[prose.DayOf(value)] = s.days[prose.DayOf(value)] || value == prose.DayOf(value)
		}
		for _, part := range digitRuns(value) {
			s.parts[part] = true
		}
	}
}

// addInstant reads seconds or milliseconds since 1970 as the date that they are.
func (s *source) addInstant(number string) {
	if len(number) == 10 || len(number) == 13 {
		if seconds, err := strconv.ParseInt(number[:10], 10, 64); err == nil {
			s.addDaysAround(time.Unix(seconds, 0))
		}
	}
}

// addDaysAround allows for any time zone.
func (s *source) addDaysAround(instant time.Time) {
	for _, hours := range []time.Duration{-12, 0, 14} {
		s.addFigure(prose.Figure{Kind: prose.Date, Values: []string{instant.UTC().Add(hours * time.Hour).Format(time.DateOnly)}})
	}
}

func (s *source) has(figure prose.Figure) bool {
	for _, value := range figure.Values {
		found := s.figures[value]
		switch figure.Kind {
		case prose.Number:
			found = found || s.parts[value]
		case prose.Amount:
			// A result may count in cents, or keep more decimals than money has.
			found = found || s.amounts[centsOf(numberOf(value))] || (numberOf(value) >= 1 && s.amounts[100*centsOf(numberOf(value))])
		case prose.Date:
			yearless, known := s.days[prose.DayOf(value)]
			found = found || yearless || (known && value == prose.DayOf(value))
		case prose.ID:
			// As in order-1001, for the order whose id is the number.
			runs := digitRuns(value)
			found = found || (len(runs) == 1 && len(runs[0]) > 2 && s.figures[runs[0]])
		}
		if found {
			return true
		}
	}
	return false
}

// quotes reports whether one of the texts has a phrase.
func (s *source) quotes(phrase string) bool {
	for text := range s.read {
		if strings.Contains(strings.ToLower(text), strings.ToLower(phrase)) {
			return true
		}
	}
	return false
}

// leadsTo reports whether a date is soon after one of the source's, as a due date is.
func (s *source) leadsTo(date string) bool {
	const longestWait = 31
	day, _ := time.Parse(time.DateOnly, "2024-"+prose.DayOf(date))
	for wait := -1; wait <= longestWait; wait++ {
		if _, known := s.days[day.AddDate(0, 0, -wait).Format("01-02")]; known {
			return true
		}
	}
	return false
}

func digitRuns(value string) []string {
	runs := strings.FieldsFunc(value, func(r rune) bool { return !unicode.IsDigit(r) })
	for i, run := range runs {
		runs[i] = strings.TrimLeft(run, "0")
	}
	return runs
}

func numberOf(value string) float64 {
	number, _ := strconv.ParseFloat(value, 64) // one too large for money is infinite
	return number
}
