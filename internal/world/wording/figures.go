package wording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// Figures is the numbers, dates and ids of some texts.
type Figures map[string]bool

// Add takes those of one more text.
func (f Figures) Add(text string) {
	f.add(prose.Figures(withDigits(text)))
}

func (f Figures) add(figures []prose.Figure) Figures {
	for _, figure := range figures {
		for _, value := range figure.Values {
			if f[value] = true; figure.Kind == prose.Date {
				f["any year "+prose.DayOf(value)] = true
			}
		}
	}
	return f
}

// has takes a date with no year for that day of any year.
func (f Figures) has(figure prose.Figure) bool {
	return slices.ContainsFunc(figure.Values, func(value string) bool {
		return f[value] || f["any year "+value] || (figure.Kind == prose.Date && f[prose.DayOf(value)])
	})
}

func (t *Text) ownFigures(other *Text) []prose.Figure {
	return slices.DeleteFunc(slices.Clone(t.figures), Figures{}.add(other.figures).has)
}

func sameFigures(a, b *Text) bool {
	return len(a.ownFigures(b))+len(b.ownFigures(a)) == 0 && !swapsFigures(a, b)
}

// sameFiguresButForAYear lets one side add a year, as a model does to a search.
func sameFiguresButForAYear(a, b *Text) bool {
	own := slices.Concat(a.ownFigures(b), b.ownFigures(a))
	return sameFigures(a, b) || (len(own) == 1 && year.MatchString(own[0].Values[0]))
}

var (
	year  = regexp.MustCompile(`^20\d\d$`)
	minus = regexp.MustCompile(`(?i)(?:(?:^|[\s(])[-−]|\bminus )\p{Sc}?$`)
)

// recastsFigure finds a figure that has kept its digits, and changed its sign or
// gone from money to a percentage.
func recastsFigure(a, b *Text) bool {
	casts := func(t *Text) map[string]set {
		byValue := map[string]set{}
		for _, f := range t.figures {
			if f.Kind == prose.Amount || f.Kind == prose.Number {
				isNegative := f.Before != "-" && minus.MatchString(f.Before) // a bare dash joins a range
				byValue[f.Values[0]] = byValue[f.Values[0]].with(fmt.Sprint(isNegative, f.Unit == "%"))
			}
		}
		return byValue
	}
	inB := casts(b)
	for value, inA := range casts(a) {
		if inB[value] != nil && inA.shares(inB[value]) == 0 {
			return true
		}
	}
	return false
}

// swapsFigures finds "from 2 to 1" in the place of "from 1 to 2".
func swapsFigures(a, b *Text) bool {
	sameOrder := slices.EqualFunc(a.figures, b.figures, func(x, y prose.Figure) bool { return Figures{}.add([]prose.Figure{x}).has(y) })
	return !sameOrder && slices.EqualFunc(a.words, b.words, func(x, y string) bool { return x == y || (hasDigit(x) && hasDigit(y)) })
}

// changesFigure lets a text leave out a figure that is no amount, and add one that the
// conversation has. A long text that is told anew picks its details more freely. No
// figure may stand in for one that was left out, and no amount may be invented.
func changesFigure(recorded, made *Text, sources func() Figures) bool {
	const longText, sameStory = 24, 1.0 / 3
	retold := min(len(recorded.words), len(made.words)) >= longText &&
		Overlap(setOf(recorded.words), setOf(made.words)) < closeFloor && Overlap(setOf(recorded.content), setOf(made.content)) >= sameStory
	added, lostForms, lostKinds := made.ownFigures(recorded), set{}, map[prose.Kind]bool{}
	for _, figure := range recorded.ownFigures(made) {
		lostForms[formOf(figure)], lostKinds[figure.Kind] = true, true
	}
	if lostKinds[prose.Amount] && (!retold || slices.ContainsFunc(added, isBareNumber)) {
		return true
	}
	return swapsFigures(recorded, made) || slices.ContainsFunc(added, func(figure prose.Figure) bool {
		needsSource := !retold || figure.Kind == prose.Amount || lostKinds[figure.Kind]
		return lostForms[formOf(figure)] || (needsSource && !sources().has(figure))
	})
}

// isBareNumber may be an amount that has lost its currency.
func isBareNumber(figure prose.Figure) bool { return figure.Kind == prose.Number }

// formOf tells a short code, such as an order's, from a long one, such as a user's.
func formOf(figure prose.Figure) string {
	const longestCode = 10
	switch value := figure.Values[0]; {
	case figure.Kind == prose.ID && strings.Contains(value, "@"):
		return "address"
	case figure.Kind == prose.ID && len(value) > longestCode:
		return "long id"
	}
	return string(figure.Kind)
}
