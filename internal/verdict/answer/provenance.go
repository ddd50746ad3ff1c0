package answer

import (
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// sourceOf says where a figure may have come from. own are the amounts of both answers.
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
	year := strings.TrimSuffix(date, "-"+prose.DayOf(date))
	yearless, known := t.results.days[prose.DayOf(date)]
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
