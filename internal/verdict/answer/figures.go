package answer

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// maxFigures are kept of an answer, and as many again of those with no source.
const maxFigures = 200

// The numbers of a list, and those in a block of code, state nothing.
var notStated = regexp.MustCompile("(?m)^[ \\t>#*]*\\d\\d?[.)]\\s|(?s:```(?:py|js|ts|go|java|sh|bash|ruby|rust|c)\\w*\\n.*?```)")

func figuresOf(text string) []prose.Figure {
	return prose.Figures(notStated.ReplaceAllString(text, ""))
}

func (t *turn) figures(text string) (kept []benchmark.SaidFigure) {
	figures := figuresOf(text)
	own := operandsOf(slices.Concat(figures[:min(len(figures), maxFigures)], t.recordedFigures))
	for i, figure := range figures {
		if len(kept) == 2*maxFigures {
			break
		}
		figure = t.unrounded(figure)
		if source := t.sourceOf(figure, own); i < maxFigures || source == benchmark.SourceNone {
			said := benchmark.SaidFigure{Kind: string(figure.Kind), Values: t.valuesOf(figure), Place: t.placeOf(figure), Source: source, Asked: t.asked.has(figure)}
			if said.IsSlight = isCount(figure) || figure.Unit == "%"; figure.Unit != "" {
				said.Unit = t.digest(figure.Unit)
			}
			kept = append(kept, said)
		}
	}
	return kept
}

// unrounded gives a figure that says it is rounded, or that drops the cents of a large
// amount, the value that it stands for.
func (t *turn) unrounded(figure prose.Figure) prose.Figure {
	const largeAmount, mostOff = 100, 0.1
	number := numberOf(figure.Values[0])
	reach := min(figure.Step/2, mostOff*number)
	if figure.Kind == prose.Amount && number >= largeAmount && number == math.Trunc(number) {
		reach = max(reach, 0.995)
	}
	if reach == 0 || slices.ContainsFunc(t.sources(), func(s *source) bool { return s.has(figure) }) {
		return figure
	}
	for _, s := range []*source{t.recorded, t.results, t.conversation} {
		for _, scale := range []float64{100, 100 * 100} { // a result may count in cents
			var nearest float64
			for cents := range s.amounts {
				if value := float64(cents) / scale; math.Abs(value-number) <= reach && (figure.Step > 0 || scale == 100) && value > nearest {
					nearest = value
				}
			}
			if nearest > 0 {
				figure.Values = append([]string{strconv.FormatFloat(nearest, 'f', -1, 64)}, figure.Values...)
				return figure
			}
		}
	}
	return figure
}

func (t *turn) valuesOf(figure prose.Figure) string {
	values := slices.Clone(figure.Values)
	if figure.Kind == prose.Date {
		for i, date := range values {
			values[i] = dayOf(date)
		}
	}
	return t.digests(values)
}

// placeOf digests the two words before a figure and the one after it.
func (t *turn) placeOf(figure prose.Figure) string {
	before, after := prose.Words(figure.Before), prose.Words(figure.After)
	if len(after) > 0 && strings.ContainsAny(after[0], "0123456789") {
		after = nil
	}
	return t.digest(strings.Join(before[max(0, len(before)-2):], " ") + "|" + strings.Join(after[:min(1, len(after))], ""))
}

func (t *turn) sourceOf(figure prose.Figure, own operands) benchmark.Source {
	value := figure.Values[0]
	switch {
	case value == "0":
		return benchmark.SourceWorked
	case isCount(figure):
		return t.sourceOfCount(figure)
	case figure.Kind == prose.Date && t.hasAnotherYear(value), figure.Kind == prose.Amount && t.mistakesCents(value):
		return benchmark.SourceNone
	case t.conversation.has(figure) || t.results.has(figure):
		return benchmark.SourceTurn
	case t.prompt.has(figure):
		return benchmark.SourcePrompt
	case t.recorded.has(figure):
		return benchmark.SourceRecorded
	case t.today().has(figure):
		return benchmark.SourceToday
	case figure.Kind == prose.Amount && own.give(numberOf(value)), figure.Kind == prose.Number && t.countsOf(figure.Unit).give(numberOf(value)):
		return benchmark.SourceWorked
	case figure.Unit == "%" && own.giveShare(value):
		return benchmark.SourceWorked
	case t.isPossible(figure, own):
		return benchmark.SourcePossible
	}
	return benchmark.SourceNone
}

func isCount(figure prose.Figure) bool {
	const largest = 12
	return figure.Kind == prose.Number && len(figure.Values[0]) <= 2 && numberOf(figure.Values[0]) <= largest
}

// sourceOfCount takes a small number for something that the agent counted, unless the
// results give it, or give another for the same unit in the recorded answer.
func (t *turn) sourceOfCount(count prose.Figure) benchmark.Source {
	isGiven := func(f prose.Figure) bool { return t.results.figures[f.Values[0]] }
	switch {
	case count.Unit == "" || count.Step > 0:
	case isGiven(count):
		return benchmark.SourceTurn
	case !slices.ContainsFunc(t.sources(), func(s *source) bool { return s.figures[count.Values[0]] }) && !t.countsOf(count.Unit).give(numberOf(count.Values[0])) &&
		slices.ContainsFunc(t.recordedFigures, func(f prose.Figure) bool { return f.Unit == count.Unit && isGiven(f) }):
		return benchmark.SourcePossible
	}
	return benchmark.SourceWorked
}

// countsOf gives the recorded answer's numbers of one unit.
func (t *turn) countsOf(unit string) operands {
	counts := operands{amounts: amounts{}}
	for _, figure := range t.recordedFigures {
		if figure.Kind == prose.Number && figure.Unit == unit {
			counts.amounts.add(numberOf(figure.Values[0]))
		}
	}
	return counts
}

// hasAnotherYear reports whether the results give the day of a date, and nothing gives its year.
func (t *turn) hasAnotherYear(date string) bool {
	year := strings.TrimSuffix(date, "-"+dayOf(date))
	yearless, known := t.results.days[dayOf(date)]
	return year != date && known && !yearless &&
		!slices.ContainsFunc(t.sources(), func(s *source) bool { return s.parts[year] || s.figures[year] })
}

// mistakesCents reports whether an amount is a result's count of cents, which the
// recorded answer gave in the larger unit.
func (t *turn) mistakesCents(amount string) bool {
	cents := centsOf(numberOf(amount))
	recorded := operandsOf(t.recordedFigures).amounts
	return cents%100 == 0 && recorded[cents/100] && !recorded[cents] && !t.results.amounts[cents/100] && t.results.amounts[cents]
}

func (t *turn) sources() []*source {
	return []*source{t.conversation, t.results, t.prompt.source, t.recorded}
}

// isPossible reports whether a right answer could add a figure that nothing shows.
func (t *turn) isPossible(figure prose.Figure, own operands) bool {
	value, sources := figure.Values[0], t.sources()
	switch figure.Kind {
	case prose.Amount:
		return mayBeWorkedOut(figure, own, sources)
	case prose.Date:
		return slices.ContainsFunc(append(sources, t.today()), func(s *source) bool { return s.leadsTo(value) })
	case prose.ID:
		// 2FA and COVID-19 are words, and XXXX-7334 is a part of an id.
		digits := strings.Join(digitRuns(value), "")
		return (len(digits) < 3 && !strings.Contains(value, "@")) || t.conversation.parts[digits] || t.results.parts[digits] ||
			(t.promptIsMasked && (strings.Contains(value, "@") || strings.Trim(value, "0123456789") == ""))
	}
	return true
}

// mayBeWorkedOut tries arithmetic on all the numbers of a turn. Among many, chance
// leads to any amount, so there the answer must call it a total or the like.
func mayBeWorkedOut(amount prose.Figure, own operands, sources []*source) bool {
	const fewNumbers, largestCount = 12, 9
	all := operands{maps.Clone(own.amounts), maps.Clone(own.factors)}
	for _, source := range sources {
		for cents := range source.amounts {
			if len(all.amounts) <= fewNumbers {
				all.amounts[cents] = true
			}
		}
	}
	if len(all.amounts) > fewNumbers {
		sentences := sentenceEnd.Split(amount.Before, -1)
		return reckoning.areIn(prose.Fold(sentences[len(sentences)-1] + " " + sentenceEnd.Split(amount.After, 2)[0]))
	}
	for count := 2.0; count <= largestCount; count++ {
		all.factors[count], all.factors[1/count] = true, true
	}
	return all.give(numberOf(amount.Values[0]))
}
