// Package markdown shows a job's result on GitHub: as a comment, a check run and a
// commit status. None of them holds case text.
package markdown

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/verdict/gate"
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

// Comment is the result for a pull request. Its lists are shortened until it fits in limit bytes.
func Comment(r *gate.Result, limit int) string {
	for rows := limit / bytesPerRow; ; rows /= 2 {
		p := &page{rows: rows}
		write(r, p)
		if p.Len() <= limit || rows == 0 {
			return p.String()
		}
	}
}

var verdictWords = map[grade.Verdict]string{grade.Passed: "passed", grade.Failed: "failed", grade.Unknown: "not proved"}

func write(r *gate.Result, p *page) {
	p.paragraph("## Benchmark %s: %s", verdictWords[r.Verdict()], r.Headline())
	if r.Error != "" {
		p.paragraph("%s", code(strings.ReplaceAll(r.Error, "\n", "; ")))
	}
	if r.Main != nil {
		writeCounts(r, p)
		writeFindings(r, p)
		writeDeltas(r, p)
		writeConsistency(r, p)
		writeJudges(r, p)
	}
	p.list("Around the run", report.Notes(r, code))
	p.paragraph("%s", report.DescribeBaseline(r, code))
}

func writeCounts(r *gate.Result, p *page) {
	if r.Job.Commit != "" {
		p.paragraph("Commit %s, version %s.", code(r.Job.Commit), code(r.Key.VersionID))
	}
	var rows [][]string
	for _, run := range r.Runs() {
		counts := run.Counts()
		rows = append(rows, []string{
			report.RunName(r, run) + " " + code(run.RunID), fmt.Sprint(len(run.Cases)),
			fmt.Sprint(counts.Passed), fmt.Sprint(counts.Failed), fmt.Sprint(counts.Unknown), describeTiers(run.Tiers, code),
		})
	}
	p.table("Deterministic checks", []string{"Run", "Cases", "Case runs passed", "Failed", "Unknown", "Calls by tier"}, rows)
}

func describeTiers(tiers map[string]int, quote func(string) string) string {
	var parts []string
	for _, tier := range slices.Sorted(maps.Keys(tiers)) {
		parts = append(parts, fmt.Sprintf("%s %d", tier, tiers[tier]))
	}
	return report.SomeOf(parts, quote)
}

func writeFindings(r *gate.Result, p *page) {
	rows := map[gate.Standing][][]string{}
	var reading []string
	for _, f := range r.Findings() {
		rows[f.Standing] = append(rows[f.Standing], []string{code(f.Case.ID), code(f.Case.Stratum), code(f.First.Check), code(f.Detail()), tally(f)})
		if f.First.Verdict == grade.Failed && len(reading) < worthReading {
			reading = append(reading, fmt.Sprintf("%s in %s (%s): check %s, tier %s",
				code(f.Case.ID), code(f.Case.Stratum), f.Standing, code(f.First.Check), code(cmp.Or(f.First.Tier, "none"))))
		}
	}
	header := []string{"Case", "Stratum", "Check", "Detail", "Failed"}
	p.table("Blocking failures", header, rows[gate.Blocks])
	p.table("Blocking cases that could not be graded", header, rows[gate.Ungraded])
	p.list("Worth reading", reading)
	if command := r.Reproduce(); command != "" {
		p.paragraph("To reproduce: %s", code(command))
	}
	if failed := r.Failed(); len(failed) > 0 {
		p.paragraph("If the change is intended, reproduce it, run %s with your %s, and commit the result.",
			code(r.Command("accept", "latest", "--case", failed[0].Case.ID)), code("--reason"))
		if first := failed[0].First; len(failed) > 1 && grade.CanBeIntended(first.Cause()) {
			p.paragraph("For all cases that fail in that way, run %s and then %s.", code(r.Command("run")), code(r.Command("accept", "latest", "--cause", first.CauseKey())))
		}
	}
}

func tally(f gate.Finding) string {
	counts := f.Case.Counts()
	tally := fmt.Sprintf("%d of %d", counts.Failed, counts.CaseRuns)
	if f.Fresh != nil {
		counts = f.Fresh.Counts()
		tally += fmt.Sprintf(", then %d of %d", counts.Failed, counts.CaseRuns)
	}
	return tally
}

func writeDeltas(r *gate.Result, p *page) {
	var rows [][]string
	for _, d := range report.StratumDeltas(r) {
		rows = append(rows, []string{
			code(d.Stratum), d.Change(), d.Interval(),
			terminal.Count(d.Cases, "case") + " in " + terminal.Count(d.Conversations, "conversation"),
			report.DescribeCost(d.Tokens), report.DescribeCost(d.LatencyMs), report.SomeOf(d.Regressed, code),
		})
	}
	title := "Delta in pass rate"
	if len(r.Channels) > 0 {
		title += " (not isolated: a channel is open)"
	}
	p.table(title, []string{"Stratum", "Delta", "95% interval", "Unit", "Tokens", "Latency, ms", "Regressed"}, rows)
}

// writeConsistency reads the stage with repeats: the escalation, or a full run.
func writeConsistency(r *gate.Result, p *page) {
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

func writeJudges(r *gate.Result, p *page) {
	var rows [][]string
	for _, j := range r.Main.Run.Judges {
		rows = append(rows, []string{
			code(j.Name), fmt.Sprint(j.Passed), fmt.Sprint(j.Failed), strings.TrimSpace(fmt.Sprint(j.Unknown, " ", code(j.Problem))), report.SomeOf(j.FailedCases, code),
		})
	}
	p.table("Judges", []string{"Judge", "Yes", "No", "Unknown", "Cases with a no"}, rows)
}
