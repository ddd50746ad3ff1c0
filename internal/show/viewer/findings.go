package viewer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// caseLine is a case in a run's list.
type caseLine struct {
	*grade.CaseSummary
	// Shown is the repeat that says most: the first that did not pass, if any.
	Shown grade.RunSummary
	// Finding is nil if every repeat passed.
	Finding *gate.Finding
	// RunID is the run that has the case's spans.
	RunID string
}

// worstFirst lists a run's cases, with those of its job's other runs that keep the job from passing.
func worstFirst(result *gate.Result, run *grade.Summary) []caseLine {
	findings := slices.Concat(result.FindingsIn(run), result.FindingsBeyond(run))
	slices.SortStableFunc(findings, func(a, b gate.Finding) int { return cmp.Compare(a.Standing, b.Standing) })
	lines := make([]caseLine, 0, len(run.Cases))
	for i, finding := range findings {
		lines = append(lines, caseLine{finding.Case, *finding.First, &findings[i], finding.RunID})
	}
	for i := range run.Cases {
		if c := &run.Cases[i]; len(c.Runs) > 0 && c.FirstFailure() == nil {
			lines = append(lines, caseLine{CaseSummary: c, Shown: c.Runs[0], RunID: run.RunID})
		}
	}
	return lines
}

// note is a sentence in parts, of which Name ones are the user's.
type note []notePart

type notePart struct {
	Text string
	Name bool
}

func notesOf(result *gate.Result) (notes []note) {
	const fence = "\x00"
	for _, sentence := range report.Notes(result, func(name string) string { return fence + strings.ReplaceAll(name, fence, "") + fence }) {
		var n note
		for i, part := range strings.Split(sentence, fence) {
			n = append(n, notePart{part, i%2 == 1})
		}
		notes = append(notes, n)
	}
	return notes
}
