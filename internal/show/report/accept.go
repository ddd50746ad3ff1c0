package report

import (
	"io"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Acceptances is what `accept` wrote.
type Acceptances struct {
	*grade.Acceptances `json:",inline"`
}

// WriteText prints what was accepted.
func (a Acceptances) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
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
	out.Line("Review and commit %s.", a.File)
	return out.Flush()
}
