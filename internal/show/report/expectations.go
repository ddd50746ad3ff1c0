package report

import (
	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const shownCauses = 5

func (r *Report) writeDrift(out *terminal.Table) {
	if len(r.Drift) > 0 {
		out.Line("")
		out.Line("Drift, which fails nothing:")
		writeGroups(out, r.Drift)
	}
	if len(r.Advice) > 0 {
		out.Line("")
		out.Line("Checks that are not blocking, and did not pass:")
		writeGroups(out, r.Advice)
	}
	if r.PassedAfterMiss > 0 {
		out.Line("")
		out.Line("%s passed after a call that the recording could not answer: %s", terminal.Count(r.PassedAfterMiss, "case run"), r.command("misses", r.RunID))
	}
}

// writeCauses is worth its room once a cause has more than one case.
func (r *Report) writeCauses(out *terminal.Table) {
	if len(r.Causes) == 0 || len(r.Causes[0].Cases) == 1 {
		return
	}
	ways := grade.EachWay(r.Causes)
	out.Line("")
	out.Line("Failures by cause:")
	writeGroups(out, ways)
	if cause := ways[0].Cause; grade.CanBeIntended(cause) {
		out.Line("  if the first is intended, add your --reason to: %s", r.command("accept", r.RunID, "--cause", cause))
	}
}

func writeGroups(out *terminal.Table, causes []grade.Cause) {
	for _, cause := range causes[:min(len(causes), shownCauses)] {
		out.Row("  "+cause.Cause, terminal.Count(len(cause.Cases), "case"), grade.Result{Detail: cause.Detail}.Gist())
	}
	if rest := len(causes) - shownCauses; rest > 0 {
		out.Line("  and %d more; --json lists them all", rest)
	}
}

// writeResult gives the expectation behind the verdict, and names the others that failed.
func writeResult(out *terminal.Table, result grade.Result) {
	if result.Check != "" {
		out.Line("  check %s: %s", result.Check, result.Detail)
	}
	var failed []string
	for _, outcome := range result.Unmet {
		if outcome.Verdict == grade.Failed && !outcome.Advisory {
			failed = append(failed, outcome.ID)
		}
	}
	if len(failed) > 0 {
		out.Line("  not met: %s", listSome(failed))
	}
	if result.AfterMiss != "" {
		out.Line("  this follows a miss: the recording had no answer for %s", result.AfterMiss)
	}
}

func writeExpectations(out *terminal.Table, outcomes []grade.Outcome) {
	for _, outcome := range outcomes {
		out.Row("  "+outcome.Standing(), outcome.ID, outcome.Detail)
	}
}

func noteDrift(n *notes, run *grade.Summary) {
	drift := run.Drift()
	for _, cause := range drift[:min(len(drift), shownCauses)] {
		n.add("Drift in %s, which fails nothing: %s.", terminal.Count(len(cause.Cases), "case"), n.quote(cause.Detail))
	}
	advice := run.Advice()
	for _, cause := range advice[:min(len(advice), shownCauses)] {
		n.add("%s is not blocking, and did not pass in %s: %s.", n.quote(cause.Cause), terminal.Count(len(cause.Cases), "case"), n.quote(cause.Detail))
	}
	if count := run.PassedAfterMiss(); count > 0 {
		n.add("%s passed after a call that the recording could not answer; %s lists those calls.", terminal.Count(count, "case run"), n.quote("benchcol misses"))
	}
}
