package markdown

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/show/report"
	"github.com/benchcol/benchcol/internal/verdict/gate"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// stageOf has a blocking case for each of 1,000 strata, which all have one verdict.
func stageOf(name string, verdict grade.Verdict) *gate.Stage {
	stage := &gate.Stage{Run: &grade.Summary{RunID: "run", Completed: true}, Gate: gate.Ruling{Verdict: verdict}}
	for i := range 1000 {
		c := benchmark.Case{ID: fmt.Sprint("rec_", i), Stratum: fmt.Sprint(i, name), Role: benchmark.Blocking, Weight: 1}
		stage.Run.Cases = append(stage.Run.Cases, grade.CaseSummary{Case: c, Runs: []grade.RunSummary{{Result: grade.Result{Verdict: verdict, Check: name, Detail: name}}}})
		if verdict == grade.Failed {
			stage.Gate.Failed = append(stage.Gate.Failed, c.ID)
		}
	}
	return stage
}

func TestOnlyAPassSatisfiesABranchRule(t *testing.T) {
	for verdict, want := range map[grade.Verdict][]string{
		grade.Passed: {"success", "success"}, grade.Failed: {"failure", "failure"}, grade.Unknown: {"error", "action_required"},
	} {
		result := &gate.Result{Main: stageOf("", verdict)}
		assert.Equal(t, want, []string{Status(result, "").State, CheckRun(result).Conclusion})
	}
}

func TestAHugeHostileResultFitsAndStaysText(t *testing.T) {
	name := strings.Repeat("|<b>`\n@a]]>\x00\xff", 40)
	result := &gate.Result{
		Job: gate.Job{Kind: gate.Full}, Baseline: &gate.Baseline{Stage: *stageOf(name, grade.Passed)}, Main: stageOf(name, grade.Failed), Channels: []gate.Channel{{Tool: name}},
	}

	comment := Comment(result, CommentLimit)
	assert.LessOrEqual(t, len(comment), CommentLimit)
	for _, part := range []string{"1000 blocking cases failed", "`rec_0`", "more.", "not isolated", "The baseline was"} {
		assert.Contains(t, comment, part)
	}
	assert.NotRegexp(t, "<b>|@a|\x00", comment)

	encoded, err := report.JUnit(result)
	require.NoError(t, err)
	var junit struct {
		Failures []struct{} `xml:"testsuite>testcase>failure"`
	}
	require.NoError(t, xml.Unmarshal(encoded, &junit))
	assert.Len(t, junit.Failures, 1000)
	assert.Contains(t, string(encoded), `tests="1000" failures="1000" errors="0" skipped="0"`)
}

func TestTheCommandsThatAcceptNameOneWayAndLeaveTheReasonToTheReader(t *testing.T) {
	result := &gate.Result{Main: stageOf("writes", grade.Failed)}
	comment := Comment(result, CommentLimit)
	assert.Contains(t, comment, "`benchcol accept latest --case rec_0` with your `--reason`")
	assert.Contains(t, comment, "`benchcol accept latest --cause "+result.Failed()[0].First.CauseKey()+"`")
}
