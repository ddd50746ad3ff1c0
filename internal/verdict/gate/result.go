package gate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/verdict/grade"
	"github.com/benchcol/benchcol/internal/world"
)

// Stage is a run, the fresh repeats of its failures, and the verdict on both.
type Stage struct {
	Run          *grade.Summary `json:"run"`
	Confirmation *grade.Summary `json:"confirmation,omitzero"`
	Gate         grade.Gate     `json:"gate"`
}

// NewStage decides on a run. baseline and confirmation may be nil.
func NewStage(run *grade.Summary, baseline *Baseline, confirmation *grade.Summary) *Stage {
	return &Stage{Run: run, Confirmation: confirmation, Gate: grade.Decide(run, baseline.Summary(), confirmation)}
}

// Result is all that a job found.
type Result struct {
	Job Job `json:"job"`
	Key Key `json:"key"`
	// Baseline is the one that the job started from, or nil.
	Baseline *Baseline `json:"baseline,omitzero"`
	// Cached means that nothing ran, and Main is the baseline's.
	Cached bool `json:"cached,omitzero"`
	// Main is nil if the job ended before any run was graded.
	Main       *Stage `json:"main,omitzero"`
	Escalation *Stage `json:"escalation,omitzero"`
	// Error is why the job did not complete.
	Error string `json:"error,omitzero"`

	Probe *Probe `json:"probe,omitzero"`
	// Channels are open after this job, and Closed names the tools that it found clean.
	Channels  []Channel `json:"channels"`
	Closed    []string  `json:"closed"`
	Admission Admission `json:"admission"`
	// Flags are the job's --root and --store, where they hold on a laptop too.
	Flags []string `json:"flags,omitempty"`
}

// Admission says whether a job became its version's baseline.
type Admission struct {
	Asked    bool   `json:"asked"`
	Admitted bool   `json:"admitted"`
	Reason   string `json:"reason,omitzero"`
}

// Outcome is the state of the commit status.
type Outcome string

// The outcomes, which exit 0, 1 and 2.
const (
	Success Outcome = "success"
	Failure Outcome = "failure"
	Error   Outcome = "error"
)

func (r *Result) stages() []*Stage {
	return slices.DeleteFunc([]*Stage{r.Main, r.Escalation}, func(stage *Stage) bool { return stage == nil })
}

// Outcome is a success only if every stage passed. A confirmed failure stands,
// whatever went wrong after it.
func (r *Result) Outcome() Outcome {
	outcome := Success
	if r.Error != "" || r.Main == nil {
		outcome = Error
	}
	for _, stage := range r.stages() {
		if stage.Gate.Verdict == grade.Failed {
			return Failure
		}
		if stage.Gate.Verdict != grade.Passed {
			outcome = Error
		}
	}
	return outcome
}

// Headline is the outcome in a few words, none of them the user's.
func (r *Result) Headline() string {
	headline := "the run did not complete"
	switch r.Outcome() {
	case Failure:
		headline = terminal.Count(len(r.Failed()), "blocking case") + " failed"
	case Success:
		counts := r.Main.Run.Counts()
		headline = fmt.Sprintf("no blocking case failed; %d of %s passed", counts.Passed, terminal.Count(counts.CaseRuns, "case run"))
		if len(r.Main.Gate.Blocking) == 0 {
			headline = fmt.Sprintf("no case is blocking; %d of %s passed", counts.Passed, terminal.Count(counts.CaseRuns, "case run"))
		}
	case Error:
		for _, stage := range r.stages() {
			if r.Error == "" && stage.Gate.Reason != "" {
				headline = stage.Gate.Reason
			}
		}
	}
	if r.Cached {
		return "cached from the baseline: " + headline
	}
	return headline
}

// Finding is a case that did not pass in some run of the job.
type Finding struct {
	Case *grade.CaseSummary
	// First is the first repeat that failed, or else the first that is unknown.
	First *grade.RunSummary
	// RunID is the run that Case is from, and Fresh its confirmation if it had one.
	RunID    string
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
)

func (s Standing) String() string {
	return [...]string{"blocking", "could not be graded", "tracking", "passed its fresh repeats", "mixed on the baseline"}[s]
}

// Findings has each case once, the worst first.
func (r *Result) Findings() []Finding {
	var findings []Finding
	for _, stage := range r.stages() {
		findings = append(findings, stage.findings()...)
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Standing, b.Standing), cmp.Compare(b.Case.Weight, a.Case.Weight))
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		defer func() { seen[f.Case.ID] = true }()
		return seen[f.Case.ID]
	})
}

func (s *Stage) findings() (findings []Finding) {
	standings := map[string]Standing{}
	for standing, ids := range map[Standing][]string{Blocks: s.Gate.Failed, Ungraded: s.Gate.Unknown, Cleared: s.Gate.Cleared, Mixed: s.Gate.Mixed} {
		for _, id := range ids {
			standings[id] = standing
		}
	}
	fresh := map[string]*grade.CaseSummary{}
	if s.Confirmation != nil {
		for i, c := range s.Confirmation.Cases {
			fresh[c.ID] = &s.Confirmation.Cases[i]
		}
	}
	for i, c := range s.Run.Cases {
		finding := Finding{Case: &s.Run.Cases[i], First: c.FirstFailure(), RunID: s.Run.RunID, Fresh: fresh[c.ID], Standing: Tracked}
		if standing, ok := standings[c.ID]; ok {
			finding.Standing = standing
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
	if outcome := r.Outcome(); outcome == Success || (outcome == Error && r.Error != "") || len(findings) == 0 {
		return ""
	}
	args := []string{"run"}
	for _, finding := range findings[:min(len(findings), mostCases)] {
		if finding.Standing == findings[0].Standing {
			args = append(args, "--case", finding.Case.ID)
		}
	}
	return r.command(append(args, "--repeats", fmt.Sprint(grade.ConfirmRepeats))...)
}

// command is one to type at the top of the repository.
func (r *Result) command(args ...string) string {
	return "benchcol " + terminal.Command(append(args, r.Flags...)...)
}

// ToEscalate names the strata that a smoke run found worse than the baseline.
func (r *Result) ToEscalate() (strata []string) {
	if r.Job.Kind != Smoke || r.Baseline == nil || r.Main == nil || r.Outcome() == Error {
		return nil
	}
	for _, delta := range grade.Compare(r.Main.Run, r.Baseline.Summary()).Strata {
		if delta.Delta < 0 {
			strata = append(strata, delta.Stratum)
		}
	}
	return strata
}

// After is the state once a job has ended. It sets the result's Channels, Closed
// and Admission, and is the rule that every Backend's Finish applies.
func (s State) After(result *Result) State {
	before := s.Isolation.Open
	s.Isolation = s.Isolation.After(result.Probe, result.Key)
	result.Channels, result.Closed = s.Isolation.Open, nil
	for _, channel := range before {
		if !slices.ContainsFunc(result.Channels, func(open Channel) bool { return open.Tool == channel.Tool }) {
			result.Closed = append(result.Closed, channel.Tool)
		}
	}

	result.Admission = Admission{Asked: result.Job.AsksToBeBaseline(), Reason: result.whyNotBaseline()}
	if result.Admission.Admitted = result.Admission.Reason == ""; result.Admission.Admitted {
		s.Baseline = &Baseline{Key: result.Key, Commit: result.Job.Commit, Stage: *result.Main}
	}
	return s
}

func (r *Result) whyNotBaseline() string {
	switch {
	case !r.Job.AsksToBeBaseline():
		return "only a push or a schedule asks to be"
	case !r.Job.DefaultBranch:
		return "it is not on the default branch"
	case r.Job.Kind != Full:
		return "it is not a full run"
	case r.Error != "" || r.Outcome() == Error || len(r.Main.Gate.Unknown) > 0:
		return "not every blocking case was graded"
	case len(r.Channels) > 0:
		return "the world is not frozen, since an isolation channel is open"
	case !world.Frozen(r.Main.Run.Tiers):
		return "the world is not frozen, since the remote tier answered"
	}
	return ""
}
