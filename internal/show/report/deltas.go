package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// writeGrading notes what sets cases apart from the rest.
func (r *Report) writeGrading(out *terminal.Table) {
	if len(r.Retired) > 0 {
		out.Row("Retired", "erased since they were pinned, and not run: "+listSome(r.Retired))
	}
	if len(r.Accepted) > 0 {
		out.Row("Accepted", "graded on an accepted change: "+listSome(r.Accepted))
	}
	if r.Gate.Cause != "" {
		out.Row("One cause", "the first case runs all failed for "+r.Gate.Cause)
	}
	if len(r.Gate.Worse) > 0 {
		out.Row("Worse", "together fail more often than on the baseline: "+listSome(r.Gate.Worse))
	}
	if len(r.Gate.Mixed) > 0 {
		out.Row("Mixed", "passed and failed on the baseline: "+listSome(r.Gate.Mixed))
	}
	if len(r.Gate.Cleared) > 0 {
		out.Row("Cleared", "failed, and passed another repeat: "+listSome(r.Gate.Cleared))
	}
	var pasted []string
	for _, id := range slices.Sorted(maps.Keys(r.TextInHarness)) {
		pasted = append(pasted, fmt.Sprintf("%s (%s)", id, listSome(r.TextInHarness[id])))
	}
	if len(pasted) > 0 {
		out.Row("Case text", "in the harness, so out of any delta: "+listSome(pasted))
	}
	r.writeConsistency(out)
	for _, cost := range r.Gate.Costs {
		out.Row("Cost", describeCost(cost, terminal.Shorten))
	}
	for _, judge := range r.Judges {
		out.Row("Judge", describeJudgement(judge))
	}
}

func (r *Report) writeConsistency(out *terminal.Table) {
	if len(r.Consistency) == 0 {
		return
	}
	alike, varied := 0, map[benchmark.Label][]string{}
	for _, row := range r.Consistency {
		if row.Consistent {
			alike++
		} else {
			varied[row.Label] = append(varied[row.Label], fmt.Sprintf("%s (%d of %d alike)", row.CaseID, row.Agreeing, row.Repeats))
		}
	}
	out.Row("Consistency", fmt.Sprintf("%d of %s did the same in every repeat", alike, terminal.Count(len(r.Consistency), "case")))
	if cases := varied[benchmark.LabelConsistent]; len(cases) > 0 {
		out.Row("", "varied, though labelled consistent: "+listSome(cases))
	}
	if cases := varied[""]; len(cases) > 0 {
		out.Row("", "varied, unaudited: "+listSome(cases))
	}
}

func describeJudgement(judge grade.Judgement) string {
	text := fmt.Sprintf("%s: %d yes, %d no, %d unknown", judge.Name, judge.Passed, judge.Failed, judge.Unknown)
	if len(judge.FailedCases) > 0 {
		text += "; no for " + listSome(judge.FailedCases)
	}
	if judge.Problem != "" {
		text += "; " + judge.Problem
	}
	return text
}

func (r *Report) writeDeltas(out *terminal.Table) {
	if r.Deltas == nil || r.Deltas.Overall.Cases == 0 {
		return
	}
	out.Line("")
	out.Row("STRATUM", "CASES", "CONVERSATIONS", "PASS RATE, POINTS", "95% INTERVAL", "READING", "TOKENS", "LATENCY, MS")
	row := func(name string, d grade.Delta) {
		out.Row(name, d.Cases, d.Conversations, fmt.Sprintf("%+.1f", 100*d.Delta), fmt.Sprintf("%+.1f to %+.1f", 100*d.Low, 100*d.High),
			d.Reading, DescribeCost(d.Tokens), DescribeCost(d.LatencyMs))
	}
	for _, delta := range r.Deltas.Strata {
		row(delta.Stratum, delta)
	}
	overall := r.Deltas.Overall
	if len(r.Deltas.Strata) > 1 {
		row("(all)", overall)
	}
	if len(overall.Regressed) > 0 {
		out.Line("Pass less often: %s", listSome(overall.Regressed))
	}
	if len(overall.Improved) > 0 {
		out.Line("Pass more often: %s", listSome(overall.Improved))
	}
}

// DescribeCost gives a cost before and after.
func DescribeCost(cost *grade.Cost) string {
	if cost == nil {
		return "unknown"
	}
	return fmt.Sprintf("%.0f to %.0f", cost.Before, cost.After)
}

// StratumDelta is a stratum's change from the baseline.
type StratumDelta struct {
	grade.Delta
	// Source is smoke, full or escalation. A smoke row has no interval worth showing.
	Source string
}

// StratumDeltas has the main run's rows, with the escalation's in place of those it covers.
func StratumDeltas(r *gate.Result) []StratumDelta {
	if r.Baseline == nil || r.Cached {
		return nil
	}
	strata := map[string]StratumDelta{}
	for _, stage := range r.Stages() {
		source := string(r.Job.Kind)
		if stage == r.Escalation {
			source = string(store.EscalationRun)
		}
		for _, delta := range grade.Compare(stage.Run, r.Baseline.Summary()).Strata {
			strata[delta.Stratum] = StratumDelta{delta, source}
		}
	}
	// The worst come first, since a long table is cut short.
	return slices.SortedFunc(maps.Values(strata), func(a, b StratumDelta) int {
		return cmp.Or(cmp.Compare(a.Delta.Delta, b.Delta.Delta), cmp.Compare(a.Stratum, b.Stratum))
	})
}

// Change is the delta in words.
func (d StratumDelta) Change() string {
	return fmt.Sprintf("%+.1f points", 100*d.Delta.Delta)
}

// Interval is its interval in words.
func (d StratumDelta) Interval() string {
	if d.Source == string(gate.Smoke) {
		return "smoke"
	}
	return fmt.Sprintf("%+.1f to %+.1f, %s (%s)", 100*d.Low, 100*d.High, d.Reading, d.Source)
}
