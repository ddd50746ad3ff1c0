package grade

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func summarizeRepeats(t *testing.T, grader *Grader, repeats ...[]span) *Summary {
	summarizer := grader.Summarize([]benchmark.Case{{ID: caseID, Role: benchmark.Blocking, Weight: 1}})
	for i, spans := range repeats {
		run := stored(t, refundChecks, spans...)
		run.Repeat = i
		summarizer.Add(run)
	}
	return summarizer.Finish(len(repeats))
}

func TestConsistencyIsUnauditedUntilTheCaseIsLabelled(t *testing.T) {
	reordered := []span{faithful[1], faithful[0], faithful[0], faithful[2]}
	assert.Equal(t, []Consistency{{CaseID: caseID, Repeats: 2, Agreeing: 2, Consistent: true}},
		summarizeRepeats(t, newTestGrader(t, ""), faithful, reordered).Consistency())
	labelled := newTestGrader(t, `, "cases": {"`+caseID+`": {"label": "consistent"}}`)
	assert.Equal(t, []Consistency{{CaseID: caseID, Repeats: 3, Agreeing: 2, Audited: true, Label: benchmark.LabelConsistent}},
		summarizeRepeats(t, labelled, faithful, plus(faithful, read("r2")), faithful).Consistency())
	assert.Empty(t, summaryOf("p", "pu").Consistency())
}

func TestASummaryHoldsNoTextAndSurvivesItsFile(t *testing.T) {
	spans := plus(faithful, model(10, 5), root(benchspan.Output, "private"), call("a").with(benchspan.Tier, "approximate").with(benchspan.Args, "private"))
	summary := summarizeRepeats(t, newTestGrader(t, ""), spans)
	run := summary.Cases[0].Runs[0]
	assert.Equal(t, []any{Passed, "approximate", 15, 500}, []any{run.Verdict, run.Tier, *run.Tokens, *run.LatencyMs})

	encoded, err := json.Marshal(summary)
	require.NoError(t, err)
	assert.NotContains(t, string(encoded), "private")
	var decoded Summary
	require.NoError(t, json.Unmarshal(encoded, &decoded))
	assert.Equal(t, summary.Cases[0].Runs, decoded.Cases[0].Runs)
}

func TestShardsMergeIntoTheWholeRun(t *testing.T) {
	whole := summaryOf("p", "f", "p")
	shard := func(cases ...CaseSummary) *Summary {
		return &Summary{Completed: true, Cases: cases, Tiers: map[string]int{"captured": len(cases)}}
	}
	first, second := shard(whole.Cases[0], whole.Cases[2]), shard(whole.Cases[1])
	merged, err := Merge(second, first)
	require.NoError(t, err)
	assert.Equal(t, whole.Cases, merged.Cases)
	assert.Equal(t, map[string]int{"captured": 3}, merged.Tiers)

	_, err = Merge(first, first)
	require.EqualError(t, err, "case c0 is in two shards")
	second.ChecksDigest = "other"
	_, err = Merge(first, second)
	require.ErrorContains(t, err, "differ in their checks file")

	due := []benchmark.Case{whole.Cases[0].Case, whole.Cases[1].Case}
	assert.Equal(t, Counts{CaseRuns: 3, Passed: 2, Unknown: 1}, first.Owing(due).Counts())
	first.Retired = []string{"c1"}
	assert.Equal(t, Counts{CaseRuns: 2, Passed: 2}, first.Owing(due).Counts())
}
