package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
)

const loggedLines = 20

// JobLog is the result for a job's log.
func JobLog(r *gate.Result) string {
	var text strings.Builder
	out := terminal.NewTable(&text)
	for _, run := range r.Runs() {
		counts := run.Counts()
		out.Line("Run %s (%s): %d passed, %d failed, %d unknown", run.RunID, RunName(r, run), counts.Passed, counts.Failed, counts.Unknown)
	}
	if spending := r.Spending; spending.Most > 0 {
		out.Line("Spent %d of at most %s", spending.Spent, terminal.Count(spending.Most, "case run"))
	}
	findings := slices.DeleteFunc(r.Findings(), func(f gate.Finding) bool { return f.Standing == gate.NotRun })
	for _, f := range findings[:min(len(findings), loggedLines)] {
		out.Line("%s %s (%s, %s)", strings.ToUpper(string(f.First.Verdict)), f.Case.ID, terminal.Shorten(f.Case.Stratum), f.Standing)
		out.Line("  check %s: %s", f.First.Check, terminal.Shorten(f.Detail()))
	}
	if rest := len(findings) - loggedLines; rest > 0 {
		out.Line("%s did not pass either.", terminal.Count(rest, "more case"))
	}
	deltas := StratumDeltas(r)
	for _, d := range deltas[:min(len(deltas), loggedLines)] {
		out.Row("Delta", terminal.Shorten(d.Stratum), d.Change(), d.Interval())
	}
	if r.Main != nil {
		for _, judge := range r.Main.Run.Judges {
			judge.Name = terminal.Shorten(judge.Name)
			out.Row("Judge", describeJudgement(judge))
		}
	}
	notes := Notes(r, terminal.Shorten)
	for _, note := range append(notes[:min(len(notes), loggedLines)], DescribeBaseline(r, terminal.Shorten)) {
		out.Line("%s", note)
	}
	if command := r.Reproduce(); command != "" {
		out.Line("To reproduce: %s", command)
	}
	out.Line("%s: %s", verdictWords[r.Verdict()], r.Headline())
	_ = out.Flush() // a Builder takes all
	return text.String()
}

// RunName says in a word what one of a job's runs was for.
func RunName(r *gate.Result, run gate.GradedRun) string {
	switch {
	case run.Purpose != store.MainRun:
		return string(run.Purpose)
	case r.Cached:
		return "baseline"
	}
	return cmp.Or(string(r.Job.Kind), string(run.Purpose))
}
