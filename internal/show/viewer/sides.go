package viewer

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/diff"
)

const (
	// An unchanged stretch of more than foldFrom bytes is folded, but for foldContext at each end.
	foldFrom    = 900
	foldContext = 120
	// maxHighlights is the most changes that one value shows.
	maxHighlights = 200
	maxPaths      = 8
)

// sides is two values for the template of that name, with what differs highlighted.
type sides struct {
	BeforeName, AfterName string
	Before, After         excerpt
	Differs               bool
	// Paths are the first places at which two JSON values differ.
	Paths     []text
	MorePaths int
}

// excerpt is a value of any length, of which the highlights are always in view.
type excerpt struct {
	Stretches []stretch
	IsJSON    bool
	// More counts the highlights past the limit, which are in the last fold.
	More int
}

type stretch struct {
	Text    text
	Differs bool
	// Folded is the length of a stretch that is folded away. Text may have less of it, or none.
	Folded int
}

// sides compares two values, which may be JSON or prose. The names head the columns.
func (m *marker) sides(beforeName, before, afterName, after string) sides {
	compared := diff.Compare(before, after, m.surrogates)
	s := sides{BeforeName: beforeName, AfterName: afterName, Differs: len(compared.Edits) > 0}
	var removed, added []diff.Range
	var paths []string
	for _, edit := range compared.Edits {
		removed, added = append(removed, edit.Before), append(added, edit.After)
		if edit.Path != "" {
			paths = append(paths, edit.Path)
		}
	}
	paths = slices.Compact(paths)
	for _, path := range paths[:min(len(paths), maxPaths)] {
		s.Paths = append(s.Paths, m.prose(path, previewLimit))
	}
	s.MorePaths = len(paths) - len(s.Paths)
	s.Before, s.After = m.excerpt(compared.Before, removed, foldFrom), m.excerpt(compared.After, added, foldFrom)
	s.Before.IsJSON, s.After.IsJSON = compared.IsJSON, compared.IsJSON
	return s
}

// unchanged is a value with nothing to highlight.
func (m *marker) unchanged(value string) excerpt {
	shown := m.excerpt(indent(value), nil, foldFrom)
	shown.IsJSON = true
	return shown
}

// excerpt highlights parts of value, which are in order, and folds what is longer than
// longest between them. The folds share one limit and the highlights another, so that
// neither uses up the other's.
func (m *marker) excerpt(value string, highlights []diff.Range, longest int) excerpt {
	shown := excerpt{More: max(0, len(highlights)-maxHighlights)}
	foldsLeft, highlightsLeft, at := valueLimit, valueLimit, 0
	add := func(s stretch, end, limit int) {
		if end > at {
			s.Text = m.stretch(value, diff.Range{Start: at, End: end}, limit)
			shown.Stretches, at = append(shown.Stretches, s), end
		}
	}
	addPlain := func(end int) {
		if end-at > longest {
			add(stretch{}, nearestBreak(value, at+foldContext), longest)
			foldEnd := nearestBreak(value, end-foldContext)
			folded := foldEnd - at
			add(stretch{Folded: folded}, foldEnd, foldsLeft)
			foldsLeft = max(0, foldsLeft-folded)
		}
		add(stretch{}, end, longest)
	}
	for _, part := range highlights[:len(highlights)-shown.More] {
		addPlain(part.Start)
		add(stretch{Differs: true}, part.End, max(foldContext, highlightsLeft/2))
		highlightsLeft -= min(part.End-part.Start, highlightsLeft/2)
	}
	addPlain(len(value))
	return shown
}

// nearestBreak is the start of a line close to an offset, or else of a word.
func nearestBreak(value string, at int) int {
	from := at - foldContext/2
	if i := strings.IndexByte(value[from:from+foldContext], '\n'); i >= 0 {
		return from + i + 1
	}
	if i := strings.LastIndexByte(value[from:at], ' '); i >= 0 {
		return from + i + 1
	}
	return runeStart(value, at)
}
