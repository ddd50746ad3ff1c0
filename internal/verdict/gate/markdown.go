package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// What GitHub takes, in bytes, less room for a marker.
const (
	CommentLimit    = 65_000
	JobSummaryLimit = 1_000_000
)

const (
	// A comment that fits starts with about 50 rows to a table.
	bytesPerRow  = 1300
	worthReading = 3
)

// Markdown is the comment. Its lists are shortened until it fits in limit bytes.
func (r *Result) Markdown(limit int) string {
	for rows := limit / bytesPerRow; ; rows /= 2 {
		p := &page{rows: rows}
		r.write(p)
		if p.Len() <= limit || rows == 0 {
			return p.String()
		}
	}
}

var verdictWords = map[Outcome]string{Success: "passed", Failure: "failed", Error: "not proved"}

func (r *Result) write(p *page) {
	p.paragraph("## Benchmark %s: %s", verdictWords[r.Outcome()], r.Headline())
	if r.Error != "" {
		p.paragraph("%s", code(strings.ReplaceAll(r.Error, "\n", "; ")))
	}
	if r.Main != nil {
		r.writeCounts(p)
		r.writeFindings(p)
		r.writeDeltas(p)
		r.writeConsistency(p)
		r.writeJudges(p)
	}
	p.list("Around the run", r.Notes(code))
	p.paragraph("%s", r.describeBaseline(code))
}

func (r *Result) writeCounts(p *page) {
	if r.Job.Commit != "" {
		p.paragraph("Commit %s, version %s.", code(r.Job.Commit), code(r.Key.VersionID))
	}
	var rows [][]string
	for _, run := range r.runs() {
		counts := run.Counts()
		rows = append(rows, []string{
			run.name + " " + code(run.RunID), fmt.Sprint(len(run.Cases)),
			fmt.Sprint(counts.Passed), fmt.Sprint(counts.Failed), fmt.Sprint(counts.Unknown), describeTiers(run.Tiers, code),
		})
	}
	p.table("Deterministic checks", []string{"Run", "Cases", "Case runs passed", "Failed", "Unknown", "Calls by tier"}, rows)
}

type namedRun struct {
	name string
	*grade.Summary
}

func (r *Result) runs() (runs []namedRun) {
	for _, stage := range r.stages() {
		name := string(r.Job.Kind)
		if stage == r.Escalation {
			name = string(Escalation)
		} else if r.Cached {
			name = "baseline"
		}
		if runs = append(runs, namedRun{name, stage.Run}); stage.Confirmation != nil {
			runs = append(runs, namedRun{string(Confirmation), stage.Confirmation})
		}
	}
	return runs
}

func describeTiers(tiers map[string]int, quote func(string) string) string {
	var parts []string
	for _, tier := range slices.Sorted(maps.Keys(tiers)) {
		parts = append(parts, fmt.Sprintf("%s %d", tier, tiers[tier]))
	}
	return someOf(parts, quote)
}

func (r *Result) writeFindings(p *page) {
	rows := map[Standing][][]string{}
	var reading []string
	for _, f := range r.Findings() {
		rows[f.Standing] = append(rows[f.Standing], []string{code(f.Case.ID), code(f.Case.Stratum), code(f.First.Check), code(f.detail()), f.tally()})
		if f.First.Verdict == grade.Failed && len(reading) < worthReading {
			reading = append(reading, fmt.Sprintf("%s in %s (%s): check %s, tier %s",
				code(f.Case.ID), code(f.Case.Stratum), f.Standing, code(f.First.Check), code(cmp.Or(f.First.Tier, "none"))))
		}
	}
	header := []string{"Case", "Stratum", "Check", "Detail", "Failed"}
	p.table("Blocking failures", header, rows[Blocks])
	p.table("Blocking cases that could not be graded", header, rows[Ungraded])
	p.list("Worth reading", reading)
	if command := r.Reproduce(); command != "" {
		p.paragraph("To reproduce: %s", code(command))
	}
	if failed := r.Failed(); len(failed) > 0 {
		p.paragraph("If the change is intended, reproduce it, run %s and commit the result.",
			code(r.command("accept", "latest", "--case", failed[0].Case.ID, "--reason", "WHY")))
	}
}

func (f Finding) detail() string {
	if f.First.AfterMiss != "" {
		return f.First.Detail + "; this follows a miss on " + f.First.AfterMiss
	}
	return f.First.Detail
}

func (f Finding) tally() string {
	counts := f.Case.Counts()
	tally := fmt.Sprintf("%d of %d", counts.Failed, counts.CaseRuns)
	if f.Fresh != nil {
		counts = f.Fresh.Counts()
		tally += fmt.Sprintf(", then %d of %d", counts.Failed, counts.CaseRuns)
	}
	return tally
}

// StratumDelta is a stratum's change from the baseline.
type StratumDelta struct {
	grade.Delta
	// Source is smoke, full or escalation. A smoke row has no interval worth showing.
	Source string
}

// Deltas has the main run's rows, with the escalation's in place of those it covers.
func (r *Result) Deltas() []StratumDelta {
	if r.Baseline == nil || r.Cached {
		return nil
	}
	strata := map[string]StratumDelta{}
	for _, stage := range r.stages() {
		source := string(r.Job.Kind)
		if stage == r.Escalation {
			source = string(Escalation)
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

func (d StratumDelta) change() string {
	return fmt.Sprintf("%+.1f points", 100*d.Delta.Delta)
}

func (d StratumDelta) interval() string {
	if d.Source == string(Smoke) {
		return "smoke"
	}
	return fmt.Sprintf("%+.1f to %+.1f, %s (%s)", 100*d.Low, 100*d.High, d.Reading, d.Source)
}

func (r *Result) writeDeltas(p *page) {
	var rows [][]string
	for _, d := range r.Deltas() {
		rows = append(rows, []string{
			code(d.Stratum), d.change(), d.interval(),
			terminal.Count(d.Cases, "case") + " in " + terminal.Count(d.Conversations, "conversation"),
			describeCost(d.Tokens), describeCost(d.LatencyMs), someOf(d.Regressed, code),
		})
	}
	title := "Delta in pass rate"
	if len(r.Channels) > 0 {
		title += " (not isolated: a channel is open)"
	}
	p.table(title, []string{"Stratum", "Delta", "95% interval", "Unit", "Tokens", "Latency, ms", "Regressed"}, rows)
}

func describeCost(cost *grade.Cost) string {
	if cost == nil {
		return "unknown"
	}
	return fmt.Sprintf("%.0f to %.0f", cost.Before, cost.After)
}

// writeConsistency reads the stage with repeats: the escalation, or a full run.
func (r *Result) writeConsistency(p *page) {
	all := cmp.Or(r.Escalation, r.Main).Run.Consistency()
	var rows [][]string
	var unaudited int
	for _, c := range all {
		audit := code(string(c.Label))
		if !c.Audited {
			audit = "unaudited"
			unaudited++
		}
		if !c.Consistent {
			rows = append(rows, []string{code(c.CaseID), code(c.Stratum), fmt.Sprintf("%d of %d", c.Agreeing, c.Repeats), audit})
		}
	}
	p.table("Cases whose repeats differ", []string{"Case", "Stratum", "Repeats alike", "Your label"}, rows)
	if len(all) > 0 {
		p.paragraph("Consistency: %d of %s behaved alike in every repeat; %d unaudited against your labels.",
			len(all)-len(rows), terminal.Count(len(all), "case"), unaudited)
	}
}

func (r *Result) writeJudges(p *page) {
	var rows [][]string
	for _, j := range r.Main.Run.Judges {
		rows = append(rows, []string{
			code(j.Name), fmt.Sprint(j.Passed), fmt.Sprint(j.Failed), strings.TrimSpace(fmt.Sprint(j.Unknown, " ", code(j.Problem))), someOf(j.FailedCases, code),
		})
	}
	p.table("Judges, which never fail the gate", []string{"Judge", "Yes", "No", "Unknown", "Cases with a no"}, rows)
}
