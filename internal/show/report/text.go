package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

const (
	shownFailures = 10
	shownHashes   = 3
)

// WriteText prints the report for a person.
func (r *Report) WriteText(w io.Writer) error {
	out := terminal.NewTable(w)
	out.Row("Run", fmt.Sprintf("%s, version %s, %s", r.RunID, r.VersionID, r.describeStatus()))
	r.writeJob(out)
	out.Row("Tiers", describeCounts(r.Tiers))
	if !r.Frozen {
		out.Row("World", "not frozen: remote answers are not part of the version")
	}
	r.writeObserved(out)
	r.writeChanges(out)
	r.writeGrading(out)
	r.writeWarnings(out)

	if len(r.Tools) > 0 {
		out.Line("")
		out.Row("TOOL", "CALLS", "OWN CODE RAN")
		for _, name := range slices.Sorted(maps.Keys(r.Tools)) {
			out.Row(name, r.Tools[name].Calls, fmt.Sprintf("%.0f%%", 100*r.ToolShares[name]))
		}
	}
	r.writeDeltas(out)
	r.writeDrift(out)
	r.writeFailures(out)
	r.writeCauses(out)
	out.Line("")
	r.writeVerdict(out)
	return out.Flush()
}

var verdictWords = map[grade.Verdict]string{grade.Passed: "PASS", grade.Failed: "FAIL", grade.Unknown: "NOT PROVED"}

func (r *Report) writeVerdict(out *terminal.Table) {
	if then := r.AtTheTime; then != nil && then.Differs {
		line := "This differs from the verdict at the time, which was " + describeRuling(then.Ruling)
		if then.Since != "" {
			line += " Since then, " + then.Since + "."
		}
		out.Line("%s", line)
	}
	if r.Shard.IsPart() {
		out.Line("This is shard %s alone. The verdict on the job is that of `benchcol ci merge`.", r.Shard)
	}
	if r.mayHaveEscalated {
		out.Line("No verdict was stored with this run. If a CI job escalated it, that run is not counted here.")
	}
	counts := describeVerdicts(r.Counts)
	// The run's own counts do not explain a verdict that other runs or a cost had a part in.
	if len(r.Runs) > 1 || len(r.OtherFailures) > 0 || (r.Gate.Verdict != grade.Passed && r.Gate.CostThatIs(r.Gate.Verdict) != "") {
		counts = fmt.Sprintf("%s; this run had %s", cmp.Or(r.Gate.Reason, "no blocking case failed"), counts)
	}
	out.Line("%s: %s", verdictWords[r.Gate.Verdict], counts)
}

func describeRuling(ruling gate.Ruling) string {
	if ruling.Reason == "" {
		return verdictWords[ruling.Verdict] + "."
	}
	text := verdictWords[ruling.Verdict] + ": " + ruling.Reason
	if len(ruling.Failed) > 0 {
		text += " (" + listSome(ruling.Failed) + ")"
	}
	return text + "."
}

func describeVerdicts(c grade.Counts) string {
	return fmt.Sprintf("%d passed, %d failed, %d unknown, of %s", c.Passed, c.Failed, c.Unknown, terminal.Count(c.CaseRuns, "case run"))
}

func (r *Report) writeJob(out *terminal.Table) {
	label := "Its job"
	for _, run := range r.Runs {
		if len(r.Runs) > 1 {
			out.Row(label, fmt.Sprintf("%s run %s: %s", run.Purpose, run.RunID, describeVerdicts(run.Counts)))
			label = ""
		}
	}
	if r.Error != "" {
		out.Row("Job stopped", r.Error)
	}
}

func (r *Report) describeStatus() string {
	if r.Status == store.RunExternal {
		return "known only by its spans"
	}
	if r.Status == store.RunUnfinished {
		return "still running, or killed"
	}
	return fmt.Sprintf("%s after %s", r.Status, time.Duration(r.DurationMs)*time.Millisecond)
}

func describeCounts(counts map[string]int) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	if len(parts) == 0 {
		return "no tool calls"
	}
	return strings.Join(parts, ", ")
}

func (r *Report) writeObserved(out *terminal.Table) {
	observed := r.Observed
	if observed.ModelCalls == 0 {
		out.Row("Observed", "unknown: the agent sent no model spans")
		return
	}
	tokens := fmt.Sprintf("%d input and %d output tokens", observed.InputTokens, observed.OutputTokens)
	if observed.CallsWithoutUsage == observed.ModelCalls {
		tokens = "no token counts in their spans"
	}
	out.Row("Model calls", fmt.Sprintf("%d, with %s", observed.ModelCalls, tokens))
	out.Row("Prompt hash", describeHashes(observed.PromptHashes))
	out.Row("Tool hash", describeHashes(observed.ToolHashes))
	out.Row("Model hash", describeHashes(observed.ModelHashes))
	out.Row("Checkpoint", describeHashes(observed.Checkpoints))
}

func describeHashes(hashes []string) string {
	if len(hashes) == 0 {
		return "unknown"
	}
	var shown []string
	for _, hash := range hashes[:min(len(hashes), shownHashes)] {
		if digits, ok := strings.CutPrefix(hash, "sha256:"); ok {
			hash = digits[:min(len(digits), 12)]
		}
		shown = append(shown, hash)
	}
	if rest := len(hashes) - len(shown); rest > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(shown, ", ")
}

func (r *Report) writeWarnings(out *terminal.Table) {
	for _, tool := range r.BypassedTools {
		out.Row("Error", tool+" bypassed the seam and may have run for real")
	}
	for _, tool := range r.Observed.UnseenTools {
		out.Row("Warning", "the model asked for "+tool+", and no call reached the seam: if it is not wrapped, it ran for real")
	}
	for _, retriever := range r.Observed.RealRetrievers {
		out.Row("Warning", "the retriever "+retriever+" is not wrapped, and ran for real")
	}
	for _, warning := range r.WorkerWarnings {
		out.Row("Warning", warning)
	}
	for _, tool := range r.UnscoredRetrievalTools {
		out.Row("Note", tool+" has no index.snapshot, so it was answered from the recording and its retrieval is unscored")
	}
	for _, cause := range slices.Sorted(maps.Keys(r.EndStateErrors)) {
		out.Row("Note", fmt.Sprintf("%s graded on the ledger alone: %s", terminal.Count(r.EndStateErrors[cause], "case run"), cause))
	}
}

// writeFailures shows each case once, those that fail the gate first.
func (r *Report) writeFailures(out *terminal.Table) {
	rank := func(f Failure) int {
		return slices.Index([]bool{f.Verdict == grade.Failed && f.standing == gate.Blocks, f.Verdict == grade.Failed, true}, true)
	}
	seen := map[string]bool{}
	for _, failure := range slices.SortedStableFunc(slices.Values(slices.Concat(r.Failures, r.OtherFailures)), func(a, b Failure) int { return rank(a) - rank(b) }) {
		// That a stopped run left cases undone needs saying only once.
		if seen[failure.CaseID] || (failure.Verdict == grade.Unknown && r.Status != store.RunCompleted) {
			continue
		}
		if seen[failure.CaseID] = true; len(seen) > shownFailures {
			continue
		}
		out.Line("")
		standing := string(failure.Role)
		if failure.standing > gate.Tracked {
			standing = failure.standing.String()
		}
		out.Line("%s %s (%s, %s)", strings.ToUpper(string(failure.Verdict)), failure.CaseID, failure.Stratum, standing)
		writeResult(out, failure.Result)
		if failure.inspect != "" {
			out.Line("  in another run of the job: %s", failure.inspect)
		}
		out.Line("  rerun: %s", failure.Rerun)
	}
	if rest := len(seen) - shownFailures; rest > 0 {
		out.Line("")
		out.Line("%s did not pass either; --json lists them all.", terminal.Count(rest, "more case"))
	}
}
