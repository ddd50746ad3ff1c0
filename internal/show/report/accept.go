package report

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Acceptances is what `accept` wrote.
type Acceptances struct {
	*grade.Acceptances
}

// WriteText prints what was accepted.
func (a Acceptances) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	if len(a.Cases) > shownFailures {
		a.writeTotals(out)
	} else {
		a.writeEach(out)
	}
	for _, left := range a.LeftOut[:min(len(a.LeftOut), shownFailures)] {
		out.Line("Left out %s: %s.", left.CaseID, left.Why)
	}
	if rest := len(a.LeftOut) - shownFailures; rest > 0 {
		out.Line("Left out %s; --json lists them all.", terminal.Count(rest, "more case"))
	}
	if slices.ContainsFunc(a.Cases, func(c grade.Accepted) bool { return c.Unanswered }) {
		out.Line("The accepted writes had no answer in this run, and get one from now on. Run again to see what the agent does next.")
	}
	out.Line("Review and commit %s.", a.File)
	return out.Flush()
}

func (a Acceptances) writeEach(out *terminal.Table) {
	for _, c := range a.Cases {
		out.Line("Accepted %s, as in repeat %d:", c.CaseID, c.Repeat)
		for _, change := range c.Changes {
			out.Line("  - %s", change)
		}
		if len(c.Changes) == 0 {
			out.Line("  - it does what the recording did again")
		}
		if len(c.Waived) > 0 {
			out.Line("  These checks no longer apply to it: %s", strings.Join(c.Waived, ", "))
		}
		if c.NotPassing > 0 {
			out.Line("  %s did something else, and would not pass now.", terminal.Count(c.NotPassing, "other repeat"))
		}
	}
}

func (a Acceptances) writeTotals(out *terminal.Table) {
	totals := map[string]int{}
	for _, c := range a.Cases {
		for _, change := range c.Changes {
			totals[change]++
		}
		for _, name := range c.Waived {
			totals["the check "+name+" no longer applies"]++
		}
		if c.NotPassing > 0 {
			totals["another repeat did something else, and would not pass now"]++
		}
	}
	out.Line("Accepted %s:", terminal.Count(len(a.Cases), "case"))
	for _, change := range slices.Sorted(maps.Keys(totals)) {
		out.Line("  - %s: %s", terminal.Count(totals[change], "case"), change)
	}
}
