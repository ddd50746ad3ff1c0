package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

func broke(ids ...string) grade.Result {
	result := grade.Result{Verdict: grade.Failed}
	for _, id := range ids {
		result.Unmet = append(result.Unmet, grade.Outcome{ID: id, Verdict: grade.Failed})
	}
	return result
}

// letters stand for results in the tests' patterns. W and R are of grader 1.
var letters = map[byte]grade.Result{
	'p': {Verdict: grade.Passed}, 'u': {Verdict: grade.Unknown},
	'f': broke("write:refund#1"), 'e': broke("no_error"), 'b': broke("no_error", "write:refund#1"),
	'd': {Verdict: grade.Passed, Unmet: []grade.Outcome{{ID: "reads", Verdict: grade.Failed, Advisory: true}}},
	'W': {Verdict: grade.Failed, Check: "writes"}, 'R': {Verdict: grade.Failed, Check: "reads"},
}

// summaryOf has a blocking case for each pattern: c000, c001 and so on.
func summaryOf(patterns ...string) *grade.Summary {
	s := &grade.Summary{Completed: true, Tiers: map[string]int{}}
	for i, pattern := range patterns {
		c := grade.CaseSummary{Case: benchmark.Case{ID: caseIDs[i], Stratum: "all", Role: benchmark.Blocking, Weight: 1}}
		for repeat := range len(pattern) {
			c.Runs = append(c.Runs, grade.RunSummary{Repeat: repeat, Result: letters[pattern[repeat]]})
		}
		s.Cases = append(s.Cases, c)
	}
	return s
}

// scripted repeats each case's pattern for ever.
func scripted(patterns ...string) agent {
	return func(index, nth int) grade.Result { return letters[patterns[index][nth%len(patterns[index])]] }
}

func each(cases int, pattern string) []string { return slices.Repeat([]string{pattern}, cases) }

// stageOf is that of a run of no job.
func stageOf(patterns ...string) *Stage { return plainRun(summaryOf(patterns...), nil) }

func plainRun(run, baseline *grade.Summary) *Stage {
	stage := &Stage{Run: run}
	h := (&Result{Baseline: BaselineOf(baseline)}).hearingOf(stage)
	h.repeats, h.compares = neverRepeats, false
	h.rule(stage)
	return stage
}

func TestARunOfNoJob(t *testing.T) {
	for _, test := range []struct {
		baseline, run string
		want          grade.Verdict
	}{
		{"", "pdp", grade.Passed},
		{"", "ppf", grade.Failed},
		{"", "ppu", grade.Unknown},
		{"", "fu", grade.Failed},
		{"ppp", "f", grade.Failed},
		{"fff", "f", grade.Failed},
		{"ppf", "f", grade.Passed},
		{"ppf", "e", grade.Failed},
		{"ppf", "b", grade.Failed},
		{"ppf", strings.Repeat("f", 20), grade.Failed},
		{"ppf", "u", grade.Unknown},
		{"ppW", "f", grade.Passed},
		{"ppR", "f", grade.Failed},
	} {
		assert.Equal(t, test.want, plainRun(summaryOf(test.run, "p"), summaryOf(test.baseline)).Gate.Verdict, "%+v", test)
	}
	assert.Equal(t, "no blocking case passed", plainRun(summaryOf("f"), summaryOf("pf")).Gate.Reason)
}

func TestAJobOnOneCaseAmongSteadyOnes(t *testing.T) {
	for _, test := range []struct {
		baseline, now string
		want          grade.Verdict
		runs          int
	}{
		{"ppp", "p", grade.Passed, 1},
		{"ppp", "fp", grade.Passed, 2},
		{"ppp", "f", grade.Failed, 13},
		{"ppp", "fe", grade.Failed, 13},
		{"ppR", "f", grade.Failed, 13},
		{strings.Repeat("p", 30), "f", grade.Failed, 5},
		{"", "f", grade.Failed, 16},
		{"fff", "f", grade.Failed, 16},
		{"fff", "fffp", grade.Passed, 4},
		{"ppf", "f", grade.Failed, 16},
		{"ppW", "f", grade.Failed, 16},
		{"pffffffff", "f", grade.Failed, 49},
		{"pffffffff", "b", grade.Failed, 16},
		{"ppf", "fuup", grade.Passed, 4},
		{"ppf", "fuuup", grade.Unknown, 4},
		{"ppp", "u", grade.Unknown, 1},
	} {
		s := simulate(t, 10, scripted(append([]string{test.now}, each(9, "p")...)...))
		result := &Result{Baseline: BaselineOf(summaryOf(append([]string{test.baseline}, each(9, "ppp")...)...))}
		s.stage(result, store.Link{Purpose: store.MainRun}, s.cases, 1)
		assert.Equal(t, []any{test.want, test.runs}, []any{result.Verdict(), s.made["c000"]}, "%+v", test)
	}
}

func TestTheGateNamesItsCases(t *testing.T) {
	s := simulate(t, 6, scripted("f", "fp", "p", "u", "f", "p"))
	s.cases[4].Role = benchmark.Tracking
	assert.Equal(t, Ruling{
		Verdict: grade.Failed, Reason: "1 blocking case failed", Blocking: []string{"c000", "c001", "c002", "c003", "c005"},
		Mixed: []string{"c002"}, Failed: []string{"c000"}, Cleared: []string{"c001"}, Unknown: []string{"c003"},
	}, s.job(Smoke, BaselineOf(summaryOf("pp", "pp", "pf")), Shard{}).Main.Gate)
}

func TestCasesThatGotWorseAreFoundAndShown(t *testing.T) {
	now := slices.Concat(each(4, "fp"), each(2, "pf"), each(24, "p"))
	result := simulate(t, 30, scripted(now...)).job(Smoke, baselineOf(t, 30, scripted(each(30, "p")...)), Shard{})
	assert.Equal(t, "6 blocking cases failed too often for chance", result.Headline())
	assert.Len(t, result.Failed(), 6, "two of them passed the smoke run")
	assert.Nil(t, result.Escalation)
}

func TestAnAgentThatAlwaysThrowsIsRedThoughEveryCaseWasMixed(t *testing.T) {
	for _, cases := range []int{1, 4, 300} {
		s := simulate(t, cases, scripted(each(cases, "e")...))
		result := &Result{Baseline: baselineOf(t, cases, scripted(each(cases, "pfp")...))}
		s.stage(result, store.Link{Purpose: store.MainRun}, s.cases, 1)
		assert.Len(t, result.Ruling().Failed, cases)
		assert.LessOrEqual(t, s.spent, max(cases, 16))
	}
}

func TestARunThatStoppedForOneCauseIsRed(t *testing.T) {
	ruled := func(first ...string) (*Result, bool) {
		result, stage := &Result{}, &Stage{Run: summaryOf(append(first, each(300-len(first), "u")...)...)}
		stage.Run.Completed = false
		isRed, _ := result.OneCause(stage.Run)
		result.hearingOf(stage).rule(stage)
		result.Main = stage
		return result, isRed
	}
	result, isRed := ruled(append(each(21, "e"), "p")...)
	assert.Equal(t, []any{true, grade.Failed, "no_error", NotRun}, []any{isRed, result.Verdict(), result.Ruling().Cause, result.Findings()[21].Standing})
	for _, first := range [][]string{each(20, "e"), append(each(20, "e"), "f", "e")} {
		result, isRed = ruled(first...)
		assert.Equal(t, []any{false, grade.Unknown}, []any{isRed, result.Verdict()})
	}
}

func TestABroadFailureIsNotConfirmedCaseByCase(t *testing.T) {
	now := append(each(1, "p"), each(299, "f")...)
	for most, baseline := range map[int]*Baseline{300: BaselineOf(summaryOf(each(300, "ppp")...)), 1400: nil} {
		s := simulate(t, 300, scripted(now...))
		assert.Len(t, s.job(Smoke, baseline, Shard{}).Ruling().Failed, 299)
		assert.LessOrEqual(t, s.spent, most)
	}
}

func TestWhatProvesNothing(t *testing.T) {
	stopped, bypassed := summaryOf("p"), summaryOf("ppp")
	stopped.Completed, bypassed.BypassedTools = false, []string{"refund"}
	for i, stage := range []*Stage{{Run: stopped}, {Run: bypassed}, {Run: summaryOf("f"), Confirmation: bypassed}, {Run: summaryOf("f")}, {Run: summaryOf()}} {
		new(Result).hearingOf(stage).rule(stage)
		assert.Equal(t, grade.Unknown, stage.Gate.Verdict, i)
	}

	for _, pattern := range []string{"p", "e"} {
		s := simulate(t, 1, scripted(pattern))
		s.cases[0].Role = benchmark.Tracking
		result := s.job(Full, nil, Shard{})
		assert.Equal(t, "unknown: no case is blocking", fmt.Sprint(result.Verdict(), ": ", result.Headline()))
		result.Job = mainJob
		assert.NotNil(t, State{}.After(result).Baseline)
	}
}

func TestARoundFitsACap(t *testing.T) {
	round := Round{Cases: caseIDs[:3], Repeats: 4}
	assert.Equal(t, round, round.Within(12))
	assert.Equal(t, Round{caseIDs[:3], 3}, round.Within(11))
	assert.Equal(t, Round{caseIDs[:2], 1}, round.Within(2))
	assert.Empty(t, round.Within(0).Cases)
}

func TestTheChanceOfAShift(t *testing.T) {
	higher, same := chanceOf([]pairing{{Counts{Runs: 3}, Counts{Runs: 1, Failed: 1}}, {Counts{Runs: 3, Failed: 1}, Counts{Runs: 1}}})
	assert.InDeltaSlice(t, []float64{1.0 / 16, 6.0 / 16}, []float64{higher, same}, 1e-12)
}
