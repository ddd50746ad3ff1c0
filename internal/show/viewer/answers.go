package viewer

import (
	"slices"

	"github.com/benchcol/benchcol/internal/base/diff"
	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/verdict/answer"
)

// answers is the expected answer beside the one that was given.
type answers struct {
	remarks
	sides
	// Error is what the turn ended with in place of an answer.
	Error text
	// IsAccepted says that the left one is of an accepted change. IsAside says that
	// it is the recording's, to which an accepted change no longer holds the case.
	IsAccepted, IsAside bool
	// HasFigures says that some are highlighted.
	HasFigures bool
}

// answers opens the expected one and the one that was given.
func (s *standard) answers(recorded, output string) (expected, given string) {
	if expected = recorded; s.answer != nil {
		expected = answer.Open(jsonvalue.Quote(*s.answer), recorded)
	}
	return expected, answer.Open(jsonvalue.Quote(output), expected)
}

func isStructured(text string) bool {
	_, is := jsonvalue.Unwrap(text)
	return is
}

func (m *marker) answers(s *standard, recorded, output string) answers {
	expected, given := s.answers(recorded, output)
	shown := answers{IsAccepted: s.answer != nil}
	shown.IsAside = !shown.IsAccepted && (s.IsLost || s.Acceptance != nil && s.Acceptance.Expect != nil)
	switch {
	case expected == "" || given == "":
		shown.Before, shown.After = m.excerpt(indent(expected), nil, valueLimit), m.excerpt(indent(given), nil, valueLimit)
		shown.Before.IsJSON, shown.After.IsJSON = isStructured(expected), isStructured(given)
	case isStructured(expected) && isStructured(given):
		shown.sides = m.sides("", expected, "", given)
	default:
		shown.Before, shown.After = m.figures(expected, given), m.figures(given, expected)
		shown.HasFigures = slices.ContainsFunc(slices.Concat(shown.Before.Stretches, shown.After.Stretches), func(s stretch) bool { return s.Differs })
	}
	return shown
}

// figures highlights those of an answer that the other lacks. Right answers differ too much in their words to mark those.
func (m *marker) figures(text, other string) excerpt {
	longest := valueLimit
	if len(text) > valueLimit {
		longest = foldFrom
	}
	return m.excerpt(text, unsharedFigures(text, other), longest)
}

func unsharedFigures(text, other string) (places []diff.Range) {
	for _, figure := range answer.Unshared(text, other) {
		places = append(places, diff.Range{Start: figure.Start, End: figure.End})
	}
	return places
}
