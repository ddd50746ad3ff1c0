package gate

import (
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
)

const loggedLines = 20

// Text is the result for a job's log.
func (r *Result) Text() string {
	var text strings.Builder
	out := terminal.NewTable(&text)
	for _, run := range r.runs() {
		counts := run.Counts()
		out.Line("Run %s (%s): %d passed, %d failed, %d unknown", run.RunID, run.name, counts.Passed, counts.Failed, counts.Unknown)
	}
	findings := r.Findings()
	for _, f := range findings[:min(len(findings), loggedLines)] {
		out.Line("%s %s (%s, %s)", strings.ToUpper(string(f.First.Verdict)), f.Case.ID, terminal.Shorten(f.Case.Stratum), f.Standing)
		out.Line("  check %s: %s", f.First.Check, terminal.Shorten(f.detail()))
	}
	if rest := len(findings) - loggedLines; rest > 0 {
		out.Line("%s did not pass either.", terminal.Count(rest, "more case"))
	}
	deltas := r.Deltas()
	for _, d := range deltas[:min(len(deltas), loggedLines)] {
		out.Row("Delta", terminal.Shorten(d.Stratum), d.change(), d.interval())
	}
	notes := r.Notes(terminal.Shorten)
	for _, note := range append(notes[:min(len(notes), loggedLines)], r.describeBaseline(terminal.Shorten)) {
		out.Line("%s", note)
	}
	if command := r.Reproduce(); command != "" {
		out.Line("To reproduce: %s", command)
	}
	out.Line("%s: %s", map[Outcome]string{Success: "PASS", Failure: "FAIL", Error: "NOT PROVED"}[r.Outcome()], r.Headline())
	_ = out.Flush() // a Builder takes all
	return text.String()
}
