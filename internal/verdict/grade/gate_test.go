package grade

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func TestTheGateOnOneCase(t *testing.T) {
	optional := func(pattern string) *Summary {
		if pattern == "" {
			return nil
		}
		return summaryOf(pattern)
	}
	for _, test := range []struct {
		run, baseline, fresh string
		want                 Verdict
	}{
		{"ppp", "", "", Passed},
		{"ppf", "", "", Failed},
		{"ppu", "", "", Unknown},
		{"fu", "", "", Failed},
		{"f", "ppp", "ffp", Failed},
		{"f", "fff", "fff", Failed},
		{"f", "ppu", "ffu", Failed},
		{"f", "ppf", "", Passed},
		{"f", "", "ppf", Passed},
		{"f", "", "ppu", Passed},
		{"f", "", "pfu", Unknown},
		{"f", "", "p", Unknown},
		{"fu", "", "ppp", Unknown},
		{"u", "ppf", "", Unknown},
	} {
		assert.Equal(t, test.want, Decide(summaryOf(test.run), optional(test.baseline), optional(test.fresh)).Verdict, "%+v", test)
	}
}

func TestTheGateNamesItsCases(t *testing.T) {
	run, baseline := summaryOf("f", "f", "f", "u", "f", "p"), summaryOf("pp", "pp", "pf")
	run.Cases[4].Role = benchmark.Tracking
	assert.Equal(t, []string{"c0", "c1"}, ToConfirm(run, baseline))
	assert.Equal(t, Gate{
		Verdict: Failed, Reason: "1 blocking case failed", Blocking: []string{"c0", "c1", "c3", "c5"},
		Mixed: []string{"c2"}, Failed: []string{"c0"}, Cleared: []string{"c1"}, Unknown: []string{"c3"},
	}, Decide(run, baseline, summaryOf("fff", "ppp")))
}

func TestAStoppedOrBypassedRunProvesNothing(t *testing.T) {
	stopped, bypassed := summaryOf("p"), summaryOf("ppp")
	stopped.Completed, bypassed.BypassedTools = false, []string{"refund"}
	assert.Equal(t, Unknown, Decide(stopped, nil, nil).Verdict)
	assert.Equal(t, Unknown, Decide(bypassed, nil, nil).Verdict)
	assert.Equal(t, Unknown, Decide(summaryOf("f"), nil, bypassed).Verdict)
	assert.Equal(t, Unknown, Decide(summaryOf("f"), nil, summaryOf()).Verdict)
	assert.Equal(t, Unknown, Decide(summaryOf(), nil, nil).Verdict)
}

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

	first.Owe([]benchmark.Case{whole.Cases[0].Case, whole.Cases[1].Case}, 1)
	assert.Equal(t, []string{"c1"}, Decide(first, nil, nil).Unknown)
}
