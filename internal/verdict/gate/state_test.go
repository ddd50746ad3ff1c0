package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/verdict/grade"
)

var mainJob = Job{Kind: Full, Trigger: Push, DefaultBranch: true}

func TestWhatTheCacheAnswers(t *testing.T) {
	pushes := func(patterns ...string) (state State) {
		for _, pattern := range patterns {
			state.Baseline = simulate(t, 1, scripted(pattern)).job(Full, state.Baseline, Shard{}).AsBaseline()
			state.Baseline.Commit = "first"
		}
		return state
	}
	pullRequest, rerun := Job{Kind: Smoke, Trigger: PullRequest}, mainJob
	rerun.Commit = "first"
	for name, test := range map[string]struct {
		state State
		job   Job
		want  bool
	}{
		"a green baseline":               {pushes("fp"), pullRequest, true},
		"a case that never passed":       {pushes("f"), pullRequest, true},
		"a red that may be chance":       {pushes("fp", "f"), pullRequest, false},
		"a push that adds to the counts": {pushes("p"), mainJob, false},
		"the same commit again":          {pushes("p"), rerun, true},
		"a red commit again":             {pushes("f"), rerun, false},
		"enough counts":                  {pushes(each(enoughJobs, "p")...), mainJob, true},
	} {
		assert.Equal(t, test.want, test.state.Answers(test.job, Key{}), name)
	}
}

func TestABaselineCountsTheLastJobsOfItsKey(t *testing.T) {
	var baseline *Baseline
	push := func(pattern string, key Key) record {
		result := simulate(t, 1, scripted(pattern)).job(Full, baseline, Shard{})
		result.Key = key
		baseline = result.AsBaseline()
		return baseline.History.recordOf("c000")
	}
	push("ffbp", Key{})
	assert.Equal(t, record{
		planned: Counts{6, 4, map[string]int{"write:refund#1": 3, "no_error": 2}},
		all:     Counts{19, 13, map[string]int{"write:refund#1": 12, "no_error": 5}},
	}, push("pde", Key{}))
	for range keptJobs - 1 {
		push("p", Key{})
	}
	assert.Equal(t, Counts{Runs: 3 * keptJobs}, push("p", Key{}).all)
	assert.Equal(t, Counts{Runs: 3}, push("p", Key{HarnessHash: "another"}).all)
}

func TestACaseThatBreaksOnTheDefaultBranchStaysRed(t *testing.T) {
	baseline := baselineOf(t, 2, scripted("pf", "p"))
	for range keptJobs + 2 {
		result := simulate(t, 2, scripted("f", "p")).job(Full, baseline, Shard{})
		require.Equal(t, grade.Failed, result.Verdict())
		baseline = result.AsBaseline()
	}
}

func TestAdmission(t *testing.T) {
	for reason, change := range map[string]func(*Result){
		"":                   func(*Result) {},
		"asks to be":         func(r *Result) { r.Job.Trigger = Manual },
		"the default branch": func(r *Result) { r.Job.DefaultBranch = false },
		"not a full run":     func(r *Result) { r.Job.Kind = Smoke },
		"was graded":         func(r *Result) { r.Main = stageOf("f", "u") },
		"not every":          func(r *Result) { r.Main = nil },
		"isolation channel":  func(r *Result) { r.Probe = &Probe{Leaks: []Channel{{Tool: "list"}}} },
		"remote tier":        func(r *Result) { r.Main.Run.Tiers["remote"] = 1 },
	} {
		result := &Result{Job: mainJob, Main: stageOf("p", "f")}
		change(result)
		state := State{}.After(result)
		assert.Contains(t, result.Admission.Reason, reason)
		assert.Equal(t, reason == "", state.Baseline != nil, reason)
	}
}

func TestAChannelClosesOnlyWhenItsToolIsFoundClean(t *testing.T) {
	open := Isolation{Open: []Channel{{Tool: "list"}}}
	for _, probe := range []*Probe{nil, {}, {Clean: []string{"search"}}, {Clean: []string{"list"}, Incomplete: true}, {Leaks: open.Open}} {
		assert.Equal(t, open.Open, open.After(probe, Key{}).Open)
	}
	closed := open.After(&Probe{Clean: []string{"list"}}, Key{VersionID: "one"})
	assert.False(t, closed.NeedsProbe(Key{VersionID: "one"}))
	assert.True(t, closed.NeedsProbe(Key{VersionID: "two"}))
}

func TestTheBaselineFile(t *testing.T) {
	var warnings []string
	local := &Local{Path: filepath.Join(t.TempDir(), "baseline.json"), Warn: func(text string) { warnings = append(warnings, text) }}
	hasBaseline := func(version string) bool {
		state, err := local.State(t.Context(), version)
		require.NoError(t, err)
		return state.Baseline != nil
	}
	require.NoError(t, local.Finish(t.Context(), &Result{Job: mainJob, Key: Key{VersionID: "one"}, Main: stageOf("p")}))
	require.NoError(t, local.Finish(t.Context(), &Result{Key: Key{VersionID: "two"}, Probe: &Probe{}}))
	assert.True(t, hasBaseline("one"), "a pull request on another version leaves it")
	assert.False(t, hasBaseline("two"))
	assert.Empty(t, warnings)

	saved, err := os.ReadFile(local.Path)
	require.NoError(t, err)
	for i, edit := range [][2]string{{`"baselineVersion": 1`, `"baselineVersion": 2`}, {`"run": {`, `"gone": {`}, {`"passed"`, `"failed"`}, {`"digest"`, `"gone"`}} {
		require.NoError(t, os.WriteFile(local.Path, []byte(strings.Replace(string(saved), edit[0], edit[1], 1)), 0o600))
		assert.False(t, hasBaseline("one"), edit)
		assert.Len(t, warnings, i+1)
	}
	require.NoError(t, os.WriteFile(local.Path, []byte("\ufeff"+strings.ReplaceAll(string(saved), "\n", "\r\n")), 0o600))
	assert.True(t, hasBaseline("one"), "a checkout on Windows is no edit")
}

func TestParseShard(t *testing.T) {
	for _, text := range []string{"1", "0/2", "3/2", "-1/2", "a/b", "1/2/3", "1/257"} {
		_, err := ParseShard(text)
		assert.ErrorContains(t, err, "must be i/n", text)
	}
}
