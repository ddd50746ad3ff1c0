package gate

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

var scale = flag.Int("scale", 1, "multiplies the number of simulated jobs")

// agent gives the result of a case's nth run in a job.
type agent func(index, nth int) grade.Result

// slipping breaks two expectations at once, as a write that is left out does.
func slipping(rates []float64, seed uint64) agent {
	slip := broke("write:refund#1", "end_state:order#1")
	return func(index, nth int) grade.Result {
		if rand.New(rand.NewPCG(seed, uint64(index)<<32|uint64(nth))).Float64() < rates[index] {
			return slip
		}
		return grade.Result{Verdict: grade.Passed}
	}
}

// realistic has 70% of its cases slip 0.5% of the time, 20% slip 9% and 10% slip 50%.
func realistic(cases int) []float64 {
	return slices.Repeat([]float64{0.005, 0.09, 0.005, 0.005, 0.5, 0.005, 0.005, 0.09, 0.005, 0.005}, cases/10)
}

// simulated makes a job's runs as `benchcol ci` does, with no workers.
type simulated struct {
	t       *testing.T
	agent   agent
	cases   []benchmark.Case
	indexes map[string]int
	made    map[string]int
	links   map[string][]store.Link
	graded  map[string]*grade.Summary
	spent   int
}

var caseIDs = func() (ids []string) {
	for i := range 300 {
		ids = append(ids, fmt.Sprintf("c%03d", i))
	}
	return ids
}()

func simulate(t *testing.T, cases int, a agent) *simulated {
	s := &simulated{t: t, agent: a, indexes: map[string]int{}, made: map[string]int{}, links: map[string][]store.Link{}, graded: map[string]*grade.Summary{}}
	for i, id := range caseIDs[:cases] {
		s.cases, s.indexes[id] = append(s.cases, benchmark.Case{ID: id, Stratum: "all", Role: benchmark.Blocking, Weight: 1, Smoke: true}), i
	}
	return s
}

func (s *simulated) run(r *Result, link store.Link, round Round) string {
	link.RunID = fmt.Sprint("run", len(s.graded))
	summary := &grade.Summary{RunID: link.RunID, Completed: true, Cases: make([]grade.CaseSummary, len(round.Cases))}
	for i, id := range round.Cases {
		c := &summary.Cases[i]
		c.Case = s.cases[s.indexes[id]]
		for repeat := range round.Repeats {
			c.Runs = append(c.Runs, grade.RunSummary{Repeat: repeat, Result: s.agent(s.indexes[id], s.made[id])})
			s.made[id]++
			s.spent++
		}
	}
	if link.Purpose == store.MainRun {
		r.MainRuns = []string{link.RunID}
	}
	s.graded[link.RunID], s.links[r.MainRuns[0]] = summary, append(s.links[r.MainRuns[0]], link)
	s.decide(r)
	return link.RunID
}

func (s *simulated) decide(r *Result) {
	require.NoError(s.t, r.Decide(s.t.Context(), Evidence{
		Related:   func(_ context.Context, id string) ([]store.Link, error) { return s.links[id], nil },
		Summarize: func(_ context.Context, id string) (*grade.Summary, error) { return s.graded[id], nil },
	}, nil))
}

func (s *simulated) stage(r *Result, link store.Link, cases []benchmark.Case, repeats int) {
	planned, most := Round{Repeats: repeats}, s.spent+r.MostCaseRuns(cases, repeats)
	for _, c := range cases {
		planned.Cases = append(planned.Cases, c.ID)
	}
	id := s.run(r, link, planned)
	for round := r.NextRound(); len(round.Cases) > 0; round = r.NextRound() {
		s.run(r, store.Link{Purpose: store.ConfirmationRun, Follows: id}, round)
	}
	require.LessOrEqual(s.t, s.spent, most)
}

func (s *simulated) job(kind Kind, baseline *Baseline, shard Shard) *Result {
	r := &Result{Job: Job{Kind: kind, NoEscalation: shard.IsPart()}, Scope: Scope{len(s.cases), true}, Baseline: baseline, Shard: shard}
	s.stage(r, store.Link{Purpose: store.MainRun}, shard.Of(s.cases), map[Kind]int{Smoke: 1, Full: 3}[kind])
	if len(r.ToEscalate()) > 0 {
		s.stage(r, store.Link{Purpose: store.EscalationRun, Follows: r.MainRuns[0]}, s.cases, 3)
	}
	return r
}

func baselineOf(t *testing.T, cases int, a agent) *Baseline {
	return simulate(t, cases, a).job(Full, nil, Shard{}).AsBaseline()
}

// It prints the figures in docs/gate.md when run with -v.
func TestSimulatedJobs(t *testing.T) {
	unchanged := func([]float64, *rand.Rand) {}
	breaks := func(index int) func([]float64, *rand.Rand) {
		return func(rates []float64, _ *rand.Rand) { rates[index] = 1 }
	}
	aThird := func(eligible func(rate float64) bool) func([]float64, *rand.Rand) {
		return func(rates []float64, dice *rand.Rand) {
			for _, i := range slices.DeleteFunc(dice.Perm(len(rates)), func(i int) bool { return !eligible(rates[i]) })[:len(rates)/3] {
				rates[i] = 0.5
			}
		}
	}
	for _, test := range []struct {
		name                string
		cases, jobs, pushes int
		kind                Kind
		change              func([]float64, *rand.Rand)
		leastRed, mostRed   float64
		mostExtra           float64
	}{
		{"unchanged", 10, 300, 1, Smoke, unchanged, 0, 0.01, 20},
		{"unchanged", 30, 600, 1, Smoke, unchanged, 0, 0.01, 20},
		{"unchanged", 300, 100, 1, Smoke, unchanged, 0, 0.01, 400},
		{"unchanged", 30, 100, 5, Smoke, unchanged, 0, 0.01, 20},
		{"unchanged", 30, 100, 1, Full, unchanged, 0, 0.01, 20},
		{"unchanged", 30, 100, 0, Smoke, unchanged, 0, 0.01, 20},
		{"all go to 70%", 10, 50, 0, Smoke, func(rates []float64, _ *rand.Rand) { copy(rates, slices.Repeat([]float64{0.7}, len(rates))) }, 0.5, 1, 200},
		{"a steady case breaks", 30, 50, 1, Smoke, breaks(0), 1, 1, 200},
		{"a 50% case breaks", 30, 50, 1, Smoke, breaks(4), 1, 1, 200},
		{"a third go to 50%", 30, 100, 1, Smoke, aThird(func(rate float64) bool { return rate < 0.5 }), 0.9, 1, 300},
		{"any third is set to 50%", 30, 300, 1, Smoke, aThird(func(float64) bool { return true }), 0.9, 1, 300},
		{"any third is set to 50%", 30, 30, 5, Smoke, aThird(func(float64) bool { return true }), 0.9, 1, 300},
		{"any third is set to 50%", 10, 100, 1, Smoke, aThird(func(float64) bool { return true }), 0.05, 1, 300},
	} {
		name := fmt.Sprintf("%s, %d cases, %s, %d pushes", test.name, test.cases, test.kind, test.pushes)
		dice, jobs := rand.New(rand.NewPCG(1, 2)), test.jobs**scale
		var red, extra, rounds float64
		for range jobs {
			var baseline *Baseline
			rates := realistic(test.cases)
			for range test.pushes {
				baseline = simulate(t, test.cases, slipping(rates, dice.Uint64())).job(Full, baseline, Shard{}).AsBaseline()
			}
			test.change(rates, dice)
			s := simulate(t, test.cases, slipping(rates, dice.Uint64()))
			result := s.job(test.kind, baseline, Shard{})
			require.NotEqual(t, grade.Unknown, result.Verdict(), name)
			if result.Verdict() == grade.Failed {
				red++
			}
			extra, rounds = extra+float64(s.spent-result.Main.Run.Counts().CaseRuns), rounds+float64(len(s.graded)-1)
		}
		red, extra, rounds = red/float64(jobs), extra/float64(jobs), rounds/float64(jobs)
		t.Logf("%s: %.2f%% of %d jobs red, with %.1f extra case runs in %.1f rounds", name, 100*red, jobs, extra, rounds)
		assert.True(t, test.leastRed <= red && red <= test.mostRed && extra <= test.mostExtra, name)
	}
}

func TestShardsGetTheVerdictOfTheWholeJob(t *testing.T) {
	const cases, shards = 30, 4
	dice, verdicts, extra, jobs := rand.New(rand.NewPCG(3, 4)), map[grade.Verdict]int{}, 0, 60**scale
	for trial := range jobs {
		rates := realistic(cases)
		baseline := baselineOf(t, cases, slipping(rates, dice.Uint64()))
		change := [][2]float64{{0, 0}, {1, 1}, {5, 0.5}, {10, 0.5}, {15, 1}, {cases, 1}}[trial%6]
		for _, i := range dice.Perm(cases)[:int(change[0])] {
			rates[i] = change[1]
		}
		changed := slipping(rates, dice.Uint64())
		whole := simulate(t, cases, changed).job(Smoke, baseline, Shard{})
		s, merged := simulate(t, cases, changed), &Result{Baseline: baseline}
		for i := range shards {
			merged.MainRuns = append(merged.MainRuns, s.job(Smoke, baseline, Shard{i + 1, shards}).MainRuns...)
		}
		s.decide(merged)
		require.Equal(t, whole.Verdict(), merged.Verdict(), "trial %d", trial)
		if verdicts[whole.Verdict()]++; change[0] == 0 {
			extra += s.spent - cases
		}
	}
	assert.Len(t, verdicts, 2)
	t.Logf("the shards of an unchanged job make %d extra case runs", extra*6/jobs)
}
