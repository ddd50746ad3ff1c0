package gate

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

var mainJob = Job{Kind: Full, Trigger: Push, DefaultBranch: true}

// stageOf has a blocking case for each verdict, in a stratum of its own.
func stageOf(name string, verdicts ...grade.Verdict) *Stage {
	run := &grade.Summary{RunID: "run", Completed: true, Tiers: map[string]int{}}
	for i, verdict := range verdicts {
		run.Cases = append(run.Cases, grade.CaseSummary{
			Case: benchmark.Case{ID: fmt.Sprint("rec_", i), Stratum: fmt.Sprint(i, name), Role: benchmark.Blocking, Weight: 1},
			Runs: []grade.RunSummary{{Result: grade.Result{Verdict: verdict, Check: name, Detail: name}}},
		})
	}
	return NewStage(run, nil, nil)
}

func TestOnlyPassingStagesAreASuccess(t *testing.T) {
	passed, failed, unknown := stageOf("", grade.Passed), stageOf("", grade.Failed), stageOf("", grade.Unknown)
	for name, c := range map[string]struct {
		result Result
		want   Outcome
	}{
		"nothing ran":            {Result{}, Error},
		"no verdict":             {Result{Main: &Stage{Run: passed.Run}}, Error},
		"passed":                 {Result{Main: passed, Escalation: passed}, Success},
		"passed, then an error":  {Result{Main: passed, Error: "lost"}, Error},
		"passed, then unknown":   {Result{Main: passed, Escalation: unknown}, Error},
		"passed, then failed":    {Result{Main: passed, Escalation: failed}, Failure},
		"failed, then passed":    {Result{Main: failed, Escalation: passed}, Failure},
		"failed, then an error":  {Result{Main: failed, Escalation: unknown, Error: "lost"}, Failure},
		"failed, never repeated": {Result{Main: NewStage(failed.Run, nil, &grade.Summary{})}, Error},
	} {
		assert.Equal(t, c.want, c.result.Outcome(), name)
		assert.Equal(t, c.want == Success, c.result.CheckRun().Conclusion == "success", name)
	}
}

func TestAdmission(t *testing.T) {
	for reason, change := range map[string]func(*Result){
		"":                   func(*Result) {},
		"asks to be":         func(r *Result) { r.Job.Trigger = Manual },
		"the default branch": func(r *Result) { r.Job.DefaultBranch = false },
		"not a full run":     func(r *Result) { r.Job.Kind = Smoke },
		"was graded":         func(r *Result) { r.Main = stageOf("", grade.Failed, grade.Unknown) },
		"not every":          func(r *Result) { r.Main = nil },
		"isolation channel":  func(r *Result) { r.Probe = &Probe{Leaks: []Channel{{Tool: "list"}}} },
		"remote tier":        func(r *Result) { r.Main.Run.Tiers["remote"] = 1 },
	} {
		result := &Result{Job: mainJob, Main: stageOf("", grade.Passed, grade.Failed)}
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
	require.NoError(t, local.Finish(t.Context(), &Result{Job: mainJob, Key: Key{VersionID: "one"}, Main: stageOf("", grade.Passed)}))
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

func TestTheCacheIsNoGreenerThanARun(t *testing.T) {
	repeated := func(verdicts ...grade.Verdict) *grade.Summary {
		run := stageOf("", grade.Passed).Run
		run.Cases[0].Runs = nil
		for _, verdict := range verdicts {
			run.Cases[0].Runs = append(run.Cases[0].Runs, grade.RunSummary{Result: grade.Result{Verdict: verdict}})
		}
		return run
	}
	answers := func(run *grade.Summary) bool {
		stage := NewStage(run, &Baseline{Stage: Stage{Run: repeated(grade.Passed, grade.Failed)}}, nil)
		require.Equal(t, grade.Passed, stage.Gate.Verdict)
		return State{Baseline: &Baseline{Stage: *stage}}.Answers(mainJob, Key{})
	}
	assert.True(t, answers(repeated(grade.Failed, grade.Passed)), "the case is still mixed")
	assert.False(t, answers(repeated(grade.Failed, grade.Failed)), "the case now blocks")
}

func TestAHugeHostileResultFitsAndStaysText(t *testing.T) {
	name := strings.Repeat("|<b>`\n@a]]>\x00\xff", 40)
	before, after := make([]grade.Verdict, 1000), make([]grade.Verdict, 1000)
	for i := range before {
		before[i], after[i] = grade.Passed, grade.Failed
	}
	result := &Result{Job: mainJob, Baseline: &Baseline{Stage: *stageOf(name, before...)}, Main: stageOf(name, after...), Channels: []Channel{{Tool: name}}}

	comment := result.Markdown(CommentLimit)
	assert.LessOrEqual(t, len(comment), CommentLimit)
	for _, part := range []string{"1000 blocking cases failed", "`rec_0`", "more.", "not isolated", "The baseline was"} {
		assert.Contains(t, comment, part)
	}
	assert.NotRegexp(t, "<b>|@a|\x00", comment)

	encoded, err := result.JUnit()
	require.NoError(t, err)
	var report junitReport
	require.NoError(t, xml.Unmarshal(encoded, &report))
	assert.Equal(t, junitCounts{Tests: 1000, Failures: 1000}, report.junitCounts)
}

func TestParseShard(t *testing.T) {
	for _, text := range []string{"1", "0/2", "3/2", "-1/2", "a/b", "1/2/3", "1/257"} {
		_, err := ParseShard(text)
		assert.ErrorContains(t, err, "must be i/n", text)
	}
}
