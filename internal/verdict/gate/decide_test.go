package gate

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// runs is a job with one case. Each field has its repeats, is "" if the run was not
// made, or is "open" if it was never graded.
type runs struct{ baseline, main, fresh, escalation, escalationFresh string }

func (j runs) decide(t *testing.T, result Result) *Result {
	t.Helper()
	patterns, links := map[string]string{}, []store.Link{}
	for _, run := range []struct {
		store.Link
		pattern string
	}{
		{store.Link{RunID: "main", Purpose: store.MainRun}, j.main},
		{store.Link{RunID: "fresh", Purpose: store.ConfirmationRun, Follows: "main"}, j.fresh},
		{store.Link{RunID: "wide", Purpose: store.EscalationRun, Follows: "main"}, j.escalation},
		{store.Link{RunID: "wide fresh", Purpose: store.ConfirmationRun, Follows: "wide"}, j.escalationFresh},
		{store.Link{RunID: "a second try", Purpose: store.ConfirmationRun, Follows: "main"}, strings.Repeat("p", len(j.fresh))},
	} {
		if run.pattern != "" {
			links, patterns[run.RunID] = append(links, run.Link), run.pattern
		}
	}
	if result.MainRuns = []string{"main"}; j.baseline != "" {
		result.Baseline = BaselineOf(summaryOf(j.baseline))
	}
	require.NoError(t, result.Decide(t.Context(), Evidence{
		Related: func(context.Context, string) ([]store.Link, error) { return links, nil },
		Summarize: func(_ context.Context, runID string) (*grade.Summary, error) {
			if patterns[runID] == "open" {
				return nil, nil
			}
			summary := summaryOf(patterns[runID])
			summary.RunID = runID
			return summary, nil
		},
	}, nil))
	return &result
}

// streak is enough fresh failures to confirm that of a job's only case.
var streak = strings.Repeat("f", 12)

func TestTheVerdictOnAJob(t *testing.T) {
	for name, c := range map[string]struct {
		runs
		want grade.Verdict
	}{
		"cleared":                      {runs{main: "f", fresh: "ffp"}, grade.Passed},
		"confirmed, then passed":       {runs{main: "f", fresh: streak}, grade.Failed},
		"never repeated":               {runs{baseline: "pf", main: "f"}, grade.Unknown},
		"repeats never graded":         {runs{main: "f", fresh: "open"}, grade.Unknown},
		"cleared, then never repeated": {runs{main: "f", fresh: "p", escalation: "fff"}, grade.Unknown},
		"cleared, then confirmed":      {runs{main: "f", fresh: "p", escalation: "fff", escalationFresh: streak}, grade.Failed},
		"confirmed, then never graded": {runs{main: "f", fresh: streak, escalation: "open"}, grade.Failed},
	} {
		assert.Equal(t, c.want, c.decide(t, Result{}).Verdict(), name)
	}
}

func TestTheVerdictOnAJobOfGrader1(t *testing.T) {
	for name, c := range map[string]struct {
		runs
		want grade.Verdict
	}{
		"passed":                       {runs{main: "p"}, grade.Passed},
		"never graded":                 {runs{main: "open"}, grade.Unknown},
		"cleared":                      {runs{main: "f", fresh: "pfp"}, grade.Passed},
		"confirmed":                    {runs{main: "f", fresh: "pff"}, grade.Failed},
		"never repeated":               {runs{main: "f"}, grade.Unknown},
		"repeats never graded":         {runs{main: "f", fresh: "open"}, grade.Unknown},
		"mixed":                        {runs{baseline: "pf", main: "fp"}, grade.Passed},
		"mixed, and nothing passed":    {runs{baseline: "pf", main: "f"}, grade.Unknown},
		"cleared, then passed":         {runs{main: "f", fresh: "ppp", escalation: "ppp"}, grade.Passed},
		"cleared, then unknown":        {runs{main: "f", fresh: "ppp", escalation: "ppu"}, grade.Unknown},
		"cleared, then never graded":   {runs{main: "f", fresh: "ppp", escalation: "open"}, grade.Unknown},
		"cleared, then never repeated": {runs{main: "f", fresh: "ppp", escalation: "fff"}, grade.Unknown},
		"cleared, then confirmed":      {runs{main: "f", fresh: "ppp", escalation: "pfp", escalationFresh: "ffp"}, grade.Failed},
		"confirmed, then passed":       {runs{main: "f", fresh: "fff", escalation: "ppp"}, grade.Failed},
		"confirmed, then never graded": {runs{main: "f", fresh: "fff", escalation: "open"}, grade.Failed},
	} {
		result := c.decide(t, Result{Key: Key{Grader: FirstGrader}})
		ruling := result.Ruling()
		assert.Equal(t, c.want, ruling.Verdict, name)
		assert.Equal(t, c.want == grade.Failed, len(ruling.Failed) == 1, name)
		assert.LessOrEqual(t, len(slices.Concat(ruling.Failed, ruling.Unknown, ruling.Cleared, ruling.Mixed)), 1, name)
		assert.Equal(t, c.want == grade.Passed, ruling.Reason == "", name)
	}
}

func TestAnErrorUndoesAPassAndNoFailure(t *testing.T) {
	assert.Equal(t, grade.Unknown, runs{main: "p"}.decide(t, Result{Error: "lost"}).Verdict())
	assert.Equal(t, grade.Failed, runs{main: "f", fresh: streak}.decide(t, Result{Error: "lost"}).Verdict())
	assert.Equal(t, grade.Failed, runs{main: "f"}.decide(t, Result{Error: "gone", Abandoned: true}).Verdict())
}

func TestStagesThatAResultCameWithAreNotBelieved(t *testing.T) {
	result := runs{main: "f", fresh: streak}.decide(t, Result{Main: stageOf("p"), Escalation: stageOf("p")})
	assert.Equal(t, grade.Failed, result.Verdict())
	assert.Nil(t, result.Escalation)
}

func TestWhatAJobStillOwes(t *testing.T) {
	smoke := Result{Job: Job{Kind: Smoke}}
	owed := func(j runs, result Result) [2][]string {
		decided := j.decide(t, result)
		return [2][]string{decided.NextRound().Cases, decided.ToEscalate()}
	}
	confirm, escalate := [2][]string{{"c000"}}, [2][]string{1: {"all"}}
	assert.Equal(t, confirm, owed(runs{baseline: "ppp", main: "f"}, smoke))
	assert.Equal(t, escalate, owed(runs{baseline: "ppp", main: "f", fresh: "p"}, smoke))
	assert.Equal(t, escalate, owed(runs{baseline: "p", main: "f", fresh: streak}, smoke))
	assert.Equal(t, confirm, owed(runs{baseline: "ppp", main: "f", fresh: "p", escalation: "fff"}, smoke))
	assert.Zero(t, owed(runs{baseline: "ppp", main: "f", fresh: streak, escalation: "fff"}, smoke), "a failure is confirmed once")
	assert.Zero(t, owed(runs{baseline: "ppf", main: "f", fresh: "p"}, smoke), "chance explains the dip")
	assert.Zero(t, owed(runs{baseline: "ppp", main: "f", fresh: "p"}, Result{Job: smoke.Job, Scope: Scope{AllCases: true}}))
	assert.Zero(t, owed(runs{baseline: "ppp", main: "f", fresh: "p"}, Result{Job: Job{Kind: Smoke, NoEscalation: true}}))
}
