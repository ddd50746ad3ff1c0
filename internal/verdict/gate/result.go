package gate

import (
	"fmt"
	"slices"
	"time"

	"github.com/benchcol/benchcol/internal/base/terminal"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// Result is the verdict on a run or a CI job, with all that it rests on. Whatever
// shows a verdict shows a Result, and only Decide makes its stages.
type Result struct {
	// Job is zero for a run of no job.
	Job Job `json:"job"`
	Key Key `json:"key"`
	// MainRuns has the id of the main run, or of each shard's.
	MainRuns []string `json:"mainRuns,omitempty"`
	// Shard is set while the result is only that part of its job.
	Shard Shard `json:"shard,omitzero"`
	// Baseline is the one that the job started from, or nil.
	Baseline *Baseline `json:"baseline,omitzero"`
	// Cached means that nothing ran, and Main is the baseline's.
	Cached bool `json:"cached,omitzero"`
	// Abandoned means that the job went before it had confirmed its failures, and
	// that the server let them stand.
	Abandoned bool `json:"abandoned,omitzero"`
	// Scope is what was due, in all shards.
	Scope Scope `json:"scope,omitzero"`
	// Spending is zero if nothing was to run.
	Spending Spending `json:"spending,omitzero"`
	// Error is why the job did not complete.
	Error string `json:"error,omitzero"`

	// Main is nil if the job ended before any run was graded.
	Main       *Stage `json:"main,omitzero"`
	Escalation *Stage `json:"escalation,omitzero"`

	Probe *Probe `json:"probe,omitzero"`
	// Channels are open after this job, and Closed names the tools that it found clean.
	Channels  []Channel `json:"channels"`
	Closed    []string  `json:"closed"`
	Admission Admission `json:"admission"`
	// Flags are the job's --root and --store, where they hold on a laptop too.
	Flags []string `json:"flags,omitempty"`

	// DecidedAt is set in a verdict that was read back from a store.
	DecidedAt time.Time `json:"-"`

	// hadConfirmed is set in the review of a job that repeated every failure that it
	// saw. One that only today's checks find can get no repeats, and so stands.
	hadConfirmed bool
}

// Stage is a run, its rounds of fresh repeats, and the ruling on them.
type Stage struct {
	Run *grade.Summary `json:"run"`
	// Confirmation is the first round, and Later are the others.
	Confirmation *grade.Summary   `json:"confirmation,omitzero"`
	Later        []*grade.Summary `json:"later,omitempty"`
	Gate         Ruling           `json:"gate"`

	owed []debt
}

func (s *Stage) rounds() []*grade.Summary {
	if s.Confirmation == nil {
		return nil
	}
	return append([]*grade.Summary{s.Confirmation}, s.Later...)
}

// freshByID has each case's repeats of all rounds.
func (s *Stage) freshByID() map[string]*grade.CaseSummary {
	fresh := map[string]*grade.CaseSummary{}
	for _, round := range s.rounds() {
		for _, c := range round.Cases {
			if fresh[c.ID] == nil {
				fresh[c.ID] = &grade.CaseSummary{Case: c.Case}
			}
			fresh[c.ID].Runs = append(fresh[c.ID].Runs, c.Runs...)
		}
	}
	return fresh
}

func (s *Stage) isBypassed() bool {
	return slices.ContainsFunc(append(s.rounds(), s.Run), func(run *grade.Summary) bool { return len(run.BypassedTools) > 0 })
}

// Stages lists those that the job got to.
func (r *Result) Stages() []*Stage {
	return slices.DeleteFunc([]*Stage{r.Main, r.Escalation}, func(stage *Stage) bool { return stage == nil })
}

// GradedRun is one of a job's runs. Its shards count as one.
type GradedRun struct {
	Purpose store.Purpose
	*grade.Summary
}

// Runs lists them in the order that they were made.
func (r *Result) Runs() (runs []GradedRun) {
	for _, stage := range r.Stages() {
		purpose := store.MainRun
		if stage != r.Main {
			purpose = store.EscalationRun
		}
		runs = append(runs, GradedRun{purpose, stage.Run})
		for _, round := range stage.rounds() {
			runs = append(runs, GradedRun{store.ConfirmationRun, round})
		}
	}
	return runs
}

// SummaryOf gives a run as the verdict graded it, or nil.
func (r *Result) SummaryOf(runID string) *grade.Summary {
	for _, run := range r.Runs() {
		if part := run.Part(runID); part != nil {
			return part
		}
	}
	return nil
}

// Verdict is a pass only if every stage passed. A confirmed failure stands,
// whatever went wrong after it.
func (r *Result) Verdict() grade.Verdict {
	verdict := grade.Passed
	if r.Error != "" || r.Main == nil {
		verdict = grade.Unknown
	}
	for _, stage := range r.Stages() {
		if stage.Gate.Verdict == grade.Failed {
			return grade.Failed
		}
		if stage.Gate.Verdict != grade.Passed {
			verdict = grade.Unknown
		}
	}
	return verdict
}

// Headline is the verdict in a few words, none of them the user's.
func (r *Result) Headline() string {
	ruling := r.Ruling()
	headline := ruling.Reason
	if ruling.Verdict == grade.Passed {
		if headline = "no blocking case failed"; len(ruling.Blocking) == 0 {
			headline = noneBlocks
		}
		counts := r.Main.Run.Counts()
		headline += fmt.Sprintf("; %d of %s passed", counts.Passed, terminal.Count(counts.CaseRuns, "case run"))
	}
	if r.Shard.IsPart() {
		headline = fmt.Sprintf("in shard %s alone, %s", r.Shard, headline)
	}
	if r.Cached {
		return "cached from the baseline: " + headline
	}
	return headline
}

// Agrees reports whether two results give one verdict, on account of the same cases.
func (r *Result) Agrees(other *Result) bool {
	ours, theirs := r.Ruling(), other.Ruling()
	same := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	return ours.Verdict == theirs.Verdict && same(ours.Failed, theirs.Failed) && same(ours.Unknown, theirs.Unknown)
}
