package answer

import (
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
	var held *source
	if slices.ContainsFunc(t.Calls, isUnseen) {
		held = t.heldResults()
	}
	for i, figure := range figures {
		if len(kept) == 2*maxFigures {
			break
		}
		figure = t.unrounded(figure)
		// What a live search says today cannot be held against the recording.
		if held != nil && !t.conversation.has(figure) && !held.has(figure) {
			continue
		}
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

func (t *turn) valuesOf(figure prose.Figure) string { return t.digests(readingsOf(figure)) }

func readingsOf(figure prose.Figure) []string {
	values := slices.Clone(figure.Values)
	if figure.Kind == prose.Date {
		for i, date := range values {
			values[i] = prose.DayOf(date)
		}
	}
	return values
}

func (t *turn) placeOf(figure prose.Figure) string { return t.digest(wordsAround(figure)) }

// wordsAround gives the two words before a figure and the one after it.
func wordsAround(figure prose.Figure) string {
	before, after := prose.Words(figure.Before), prose.Words(figure.After)
	if len(after) > 0 && strings.ContainsAny(after[0], "0123456789") {
		after = nil
	}
	return strings.Join(before[max(0, len(before)-2):], " ") + "|" + strings.Join(after[:min(1, len(after))], "")
}
