package gate

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Finding is a case that did not pass in some run of the job.
type Finding struct {
	Case *grade.CaseSummary
	// First is the first repeat that failed, or else the first that is unknown, and
	// RunID the run that has it.
	First *grade.RunSummary
	RunID string
	// Fresh has the repeats of the rounds that followed Case.
	Fresh    *grade.CaseSummary
	Standing Standing
}

// Standing is what a finding means for the gate, from worst to mildest.
type Standing int

// The standings.
const (
	Blocks Standing = iota
	Ungraded
	Tracked
	Cleared
	Mixed
	NotRun
)

func (s Standing) String() string {
	return [...]string{"blocking", "could not be graded", "tracking", "passed another repeat", "mixed on the baseline", "not run"}[s]
}

// Detail says what went wrong, and names a miss that may be its cause.
func (f Finding) Detail() string {
	if f.First.AfterMiss != "" {
		return f.First.Detail + "; this follows a miss on " + f.First.AfterMiss
	}
	return f.First.Detail
}

// Findings has each case once, the worst first.
func (r *Result) Findings() []Finding {
	var findings []Finding
	for _, stage := range r.Stages() {
		own, fresh := findingsIn(stage.Run, stage.Gate), stage.freshByID()
		for i := range own {
			own[i].Fresh = fresh[own[i].Case.ID]
		}
		// A case that got worse may have passed its planned repeats.
		planned := stage.Run.ByID()
		for _, round := range stage.rounds() {
			for _, finding := range findingsIn(round, stage.Gate) {
				if id := finding.Case.ID; finding.First.Verdict == grade.Failed && planned[id] != nil {
					finding.Case, finding.Fresh = planned[id], fresh[id]
					own = append(own, finding)
				}
			}
		}
		findings = append(findings, own...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(worstFirst(findings), func(f Finding) bool {
		defer func() { seen[f.Case.ID] = true }()
		return seen[f.Case.ID]
	})
}

// FindingsIn has the cases that did not pass in one of the job's runs, the worst
// first. Each has the standing that the whole job gave it.
func (r *Result) FindingsIn(run *grade.Summary) []Finding {
	return worstFirst(findingsIn(run, r.Ruling()))
}

// FindingsBeyond has those that keep the job from passing, and that this run of
// it does not show.
func (r *Result) FindingsBeyond(run *grade.Summary) []Finding {
	own := run.ByID()
	return slices.DeleteFunc(r.Findings(), func(f Finding) bool {
		return f.Standing > Ungraded || (own[f.Case.ID] != nil && own[f.Case.ID].FirstFailure() != nil)
	})
}

func worstFirst(findings []Finding) []Finding {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Standing, b.Standing), cmp.Compare(b.Case.Weight, a.Case.Weight))
	})
	return findings
}

func findingsIn(run *grade.Summary, ruling Ruling) (findings []Finding) {
	standings := map[string]Standing{}
	for standing, ids := range map[Standing][]string{Blocks: ruling.Failed, Ungraded: ruling.Unknown, Cleared: ruling.Cleared, Mixed: ruling.Mixed} {
		for _, id := range ids {
			standings[id] = standing
		}
	}
	for i, c := range run.Cases {
		finding := Finding{Case: &run.Cases[i], First: c.FirstFailure(), RunID: cmp.Or(c.Shard, run.RunID), Standing: Tracked}
		if standing, ok := standings[c.ID]; ok {
			finding.Standing = standing
		}
		if finding.Standing == Ungraded && ruling.Cause != "" && !run.Completed {
			finding.Standing = NotRun
		}
		if finding.First != nil {
			findings = append(findings, finding)
		}
	}
	return findings
}

// Failed lists the findings that fail the gate.
func (r *Result) Failed() []Finding {
	return slices.DeleteFunc(r.Findings(), func(f Finding) bool { return f.Standing != Blocks })
}

// Reproduce is the command that runs the worst cases of a job that did not pass.
// A job that was stopped has none: its error says more than the cases it left.
func (r *Result) Reproduce() string {
	const mostCases = 10
	findings := r.Findings()
	if verdict := r.Verdict(); verdict == grade.Passed || (verdict == grade.Unknown && r.Error != "") || len(findings) == 0 {
		return ""
	}
	args := []string{"run"}
	for _, finding := range findings[:min(len(findings), mostCases)] {
		if finding.Standing == findings[0].Standing {
			args = append(args, "--case", finding.Case.ID)
		}
	}
	return r.Command(append(args, "--repeats", "3")...)
}

// Command spells out one to type at the top of the repository.
func (r *Result) Command(args ...string) string {
	return "benchcol " + terminal.Command(append(args, r.Flags...)...)
}
