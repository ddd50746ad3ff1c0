package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

var kindNames = map[prose.Kind]string{prose.Number: "a number", prose.Amount: "an amount", prose.Date: "a date", prose.Time: "a time", prose.ID: "an id"}

// figures never fails a figure for being left out. The less sure the source of a
// new one is, the less it takes to say that it stands in for an expected one.
func (c comparison) figures() string {
	for _, figure := range c.given.Figures {
		switch {
		case c.isUnsourced(figure):
			return unsourced(figure)
		case c.displaces(figure), c.changesCurrency(figure), c.isSwapped(figure):
			return fmt.Sprintf("the answer states %s in place of the %s one", kindNames[prose.Kind(figure.Kind)], c.origin)
		}
	}
	return ""
}

func unsourced(figure benchmark.SaidFigure) string {
	return fmt.Sprintf("the answer states %s that has no source", kindNames[prose.Kind(figure.Kind)])
}

func (c comparison) isUnsourced(figure benchmark.SaidFigure) bool {
	if slices.ContainsFunc(c.expected.Figures, func(e benchmark.SaidFigure) bool { return isSame(e, figure) && e.Source == figure.Source }) {
		return false
	}
	switch figure.Source {
	case benchmark.SourceToday:
		return slices.ContainsFunc(c.gone(figure.Kind), func(e benchmark.SaidFigure) bool { return e.Source == benchmark.SourceTurn })
	case benchmark.SourcePossible, benchmark.SourceNone:
		gone := slices.DeleteFunc(c.gone(figure.Kind), func(e benchmark.SaidFigure) bool {
			return e.Kind == string(prose.Number) && e.Unit != figure.Unit && (e.IsSlight || figure.IsSlight)
		})
		return (figure.Source == benchmark.SourceNone || len(gone) > 0) && !slices.ContainsFunc(gone, c.isMadeAnew)
	}
	return false
}

// gone lists the expected figures of a kind that the answer leaves out. Counts aside.
func (c comparison) gone(kind string) []benchmark.SaidFigure {
	return slices.DeleteFunc(slices.Clone(c.expected.Figures), func(e benchmark.SaidFigure) bool {
		return e.Kind != kind || (e.Kind == string(prose.Number) && e.Source == benchmark.SourceWorked) || count(c.given.Figures, e) > 0
	})
}

// isMadeAnew reports whether the agent made an expected figure up, as it does a
// ticket's id or a due date, so that each run has another.
func (c comparison) isMadeAnew(e benchmark.SaidFigure) bool {
	isQuantity := e.Kind == string(prose.Amount) || e.Kind == string(prose.Number)
	return !isQuantity && !c.expected.Stated && e.Source == benchmark.SourceRecorded
}

// displaces reports whether a figure stands where an expected one did, source or not.
func (c comparison) displaces(figure benchmark.SaidFigure) bool {
	expected, given := c.expected.Figures, c.given.Figures
	if count(given, figure) <= count(expected, figure) {
		return false
	}
	ofKind := func(f benchmark.SaidFigure) bool { return f.Kind == figure.Kind }
	if c.expected.Stated && slices.ContainsFunc(expected, ofKind) && !slices.ContainsFunc(expected, func(e benchmark.SaidFigure) bool { return ofKind(e) && count(given, e) > 0 }) {
		return figure.Kind != string(prose.Number) || figure.Source != benchmark.SourceWorked || len(expected) == 1
	}
	// An answer that speaks of other things has other figures for them.
	if len(c.gone(string(prose.ID))) > 0 && slices.ContainsFunc(given, func(f benchmark.SaidFigure) bool {
		return f.Kind == string(prose.ID) && !isSame(f, figure) && count(expected, f) == 0
	}) {
		return false
	}
	inPlace := func(list []benchmark.SaidFigure) []benchmark.SaidFigure {
		return slices.DeleteFunc(slices.Clone(list), func(f benchmark.SaidFigure) bool { return !ofKind(f) || f.Place != figure.Place })
	}
	was, is := inPlace(expected), inPlace(given)
	return len(was) == len(is) && count(is, figure) > count(was, figure) && slices.ContainsFunc(was, func(e benchmark.SaidFigure) bool {
		// A prompt that has changed brings its own figures.
		followsPrompt := figure.Source == benchmark.SourceToday && e.Source == benchmark.SourcePrompt
		return count(is, e) < count(was, e) && count(given, e) < count(expected, e) && !c.isMadeAnew(e) && !followsPrompt
	})
}

func (c comparison) changesCurrency(figure benchmark.SaidFigure) bool {
	alike := slices.DeleteFunc(slices.Clone(c.expected.Figures), func(e benchmark.SaidFigure) bool { return !isSame(e, figure) })
	return figure.Kind == string(prose.Amount) && figure.Unit != "" && len(alike) > 0 &&
		!slices.ContainsFunc(alike, func(e benchmark.SaidFigure) bool {
			return e.Kind != figure.Kind || e.Unit == "" || e.Unit == figure.Unit
		})
}

// isSwapped finds two amounts that have changed places, in an answer that is otherwise
// as expected. One that lists things in another order has moved their names too.
func (c comparison) isSwapped(figure benchmark.SaidFigure) bool {
	expected, given := c.expected.Figures, c.given.Figures
	at := slices.Index(given, figure)
	return figure.Kind == string(prose.Amount) && c.expected.Subject == c.given.Subject && len(expected) == len(given) &&
		!isSame(expected[at], figure) && count(expected, figure) > 0 &&
		slices.EqualFunc(expected, given, func(e, g benchmark.SaidFigure) bool {
			return e.Place == g.Place && (e.Kind == figure.Kind || isSame(e, g))
		})
}

func count(figures []benchmark.SaidFigure, like benchmark.SaidFigure) (n int) {
	for _, figure := range figures {
		if isSame(figure, like) {
			n++
		}
	}
	return n
}

// isSame reports whether two figures have a reading in common.
func isSame(a, b benchmark.SaidFigure) bool {
	for value := range strings.FieldsSeq(a.Values) {
		if strings.Contains(b.Values, value) {
			return true
		}
	}
	return false
}
