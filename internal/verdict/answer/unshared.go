package answer

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/prose"
)

// Unshared lists the figures of one answer that another lacks, or has in another
// place, however each spells them. It is for showing, and decides nothing.
func Unshared(text, other string) (figures []prose.Figure) {
	// Each is a reading or "", and a place or "". A value lists the currencies.
	stated := map[[2]string][]string{}
	for _, figure := range placedFiguresOf(other) {
		place := wordsAround(figure)
		stated[[2]string{"", place}] = []string{""}
		for _, value := range readingsOf(figure) {
			for _, key := range [][2]string{{value, ""}, {value, place}} {
				if currency := currencyOf(figure); !slices.Contains(stated[key], currency) {
					stated[key] = append(stated[key], currency)
				}
			}
		}
	}
	for _, figure := range placedFiguresOf(text) {
		place, own := wordsAround(figure), currencyOf(figure)
		if stated[[2]string{"", place}] == nil {
			place = ""
		}
		if !slices.ContainsFunc(readingsOf(figure), func(value string) bool {
			return slices.ContainsFunc(stated[[2]string{value, place}], func(currency string) bool { return currency == own || currency == "" || own == "" })
		}) {
			figures = append(figures, figure)
		}
	}
	return figures
}

// placedFiguresOf is figuresOf for as much as grading reads, with each figure's place as it is in text.
func placedFiguresOf(text string) []prose.Figure {
	text = text[:min(len(text), maxText)]
	return prose.Figures(notStated.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat(" ", len(found)) }))
}

func currencyOf(figure prose.Figure) string {
	if figure.Kind != prose.Amount {
		return ""
	}
	return figure.Unit
}
