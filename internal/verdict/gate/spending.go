package gate

import (
	"cmp"
	"slices"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// dipChance is the most often that chance may give a dip that is escalated.
const dipChance = 0.25

// Scope sums up the cases that a job runs.
type Scope struct {
	Blocking int `json:"blocking"`
	// AllCases is set if it leaves out no case of the version.
	AllCases bool `json:"allCases"`
}

// Spending counts a job's case runs, the isolation probe's too.
type Spending struct {
	// Most is what the job said beforehand that it might spend.
	Most  int `json:"most"`
	Spent int `json:"spent"`
	// Capped means that it needed more.
	Capped bool `json:"capped,omitzero"`
}

// Round is a run of fresh repeats.
type Round struct {
	Cases   []string
	Repeats int
}

// NextRound is what the last stage is still owed, as Decide found. It has no case
// once all is settled.
func (r *Result) NextRound() (round Round) {
	if r.Main == nil {
		return round
	}
	for _, owed := range cmp.Or(r.Escalation, r.Main).owed {
		if lacks := owed.length - len(owed.results); owed.lost <= mostLost {
			round.Cases, round.Repeats = append(round.Cases, owed.id), min(lacks, cmp.Or(round.Repeats, lacks))
		}
	}
	return round
}

// Within shortens a round to a number of case runs.
func (r Round) Within(caseRuns int) Round {
	if r.Cases = r.Cases[:min(len(r.Cases), max(caseRuns, 0))]; len(r.Cases) > 0 {
		r.Repeats = min(r.Repeats, caseRuns/len(r.Cases))
	}
	return r
}

// MostCaseRuns is the most that a stage of these cases and planned repeats can ask for.
func (r *Result) MostCaseRuns(cases []benchmark.Case, repeats int) (most int) {
	history, h := r.Baseline.history(), hearing{jobCases: max(r.Scope.Blocking, CountBlocking(cases))}
	looks := looksOf(r.Scope.Blocking, repeats)
	for _, c := range cases {
		length := repeats
		if c.Role == benchmark.Blocking {
			past := history.recordOf(c.ID)
			if length = max(length, past.streak(anyExpectation, h.risk())); past.planned.Runs > 0 || r.Baseline == nil {
				length = max(length, looks[len(looks)-1].repeats)
			}
			length += mostLost
		}
		most += length
	}
	return most
}

// CountBlocking counts the cases of that role.
func CountBlocking(cases []benchmark.Case) (count int) {
	for _, c := range cases {
		if c.Role == benchmark.Blocking {
			count++
		}
	}
	return count
}

// OneCause reads the part of a run that has been graded. It reports whether that is
// red for one cause, and if not, whether the rest could still make it so.
func (r *Result) OneCause(soFar *grade.Summary) (isRed, open bool) {
	h := r.hearingOf(&Stage{Run: soFar})
	cause, open := oneCause(h.cases, h.risk())
	return cause != "", open
}

// MayEscalate reports whether the job is of a kind that can.
func (r *Result) MayEscalate() bool {
	return r.Job.Kind == Smoke && !r.Job.NoEscalation && r.Baseline != nil
}

// ToEscalate names the strata that a smoke run found worse than the baseline, and
// that the job has yet to run in full. A failure that is already broad needs no more.
func (r *Result) ToEscalate() (strata []string) {
	if !r.MayEscalate() || r.Escalation != nil || r.Verdict() == grade.Unknown || r.Main.Gate.Cause != "" || len(r.Main.Gate.Worse) > 0 {
		return nil
	}
	history, failed, dips := r.Baseline.history(), map[string]bool{}, map[string][]pairing{}
	failedIDs := slices.Sorted(slices.Values(r.Main.Gate.Failed))
	for i, c := range r.Main.Run.Cases {
		_, hasFailed := slices.BinarySearch(failedIDs, c.ID)
		failed[c.Stratum] = failed[c.Stratum] || hasFailed
		// With no case left out, fresh repeats have said all there is of the blocking ones.
		if before := history.recordOf(c.ID).planned; before.Runs > 0 && (!r.Scope.AllCases || c.Role != benchmark.Blocking) {
			dips[c.Stratum] = append(dips[c.Stratum], pairing{before, countsOf(&r.Main.Run.Cases[i])})
		}
	}
	for _, delta := range grade.Compare(r.Main.Run, r.Baseline.Summary()).Strata {
		const rounding = 1e-9
		higher, same := chanceOf(dips[delta.Stratum])
		if delta.Delta < 0 && (failed[delta.Stratum] || higher+same <= dipChance+rounding || r.Key.Grader == FirstGrader) {
			strata = append(strata, delta.Stratum)
		}
	}
	return strata
}
