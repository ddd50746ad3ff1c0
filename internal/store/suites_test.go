package store

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/suite"
)

// addGate stores a gate in which each recording's diff names it.
func addGate(t *testing.T, store *Store, revision int, recordings ...string) string {
	t.Helper()
	header, finding := suite.NewHeader(suite.KindGate), suite.Finding{Kind: suite.ChangedRequest, Path: suite.PathSystem}
	header.Revision = revision
	var cases []suite.Case
	for _, id := range recordings {
		cases = append(cases, suite.Case{Recording: id, Diffs: []suite.Diff{suite.NewDiff(finding, "old", "new for "+id, false, nil)}})
	}
	require.NoError(t, store.AddSuiteResult(t.Context(), suite.NewGate(header, suite.Definition{Name: "nightly"}, cases)))
	return header.ID
}

func withDiffs(t *testing.T, store *Store, gate string) (recordings []string) {
	t.Helper()
	result, err := store.SuiteResult(t.Context(), gate)
	require.NoError(t, err)
	require.Empty(t, result.Sides()[0][0].Diffs)
	require.NoError(t, store.AttachDiffs(t.Context(), result))
	for _, c := range result.Sides()[0] {
		for _, d := range c.Diffs {
			recordings = append(recordings, strings.TrimPrefix(d.Sent, "new for "))
		}
	}
	return recordings
}

func TestDiffsAreCopiedErasedAndPruned(t *testing.T) {
	original, store, ctx := openTemp(t), openTemp(t), t.Context()
	erased, unwanted, kept := addRecording(t, original, "a"), addRecording(t, original, "b"), addRecording(t, original, "c")
	old := addGate(t, original, 1, erased, unwanted, kept)
	_, err := Copy(ctx, original, store)
	require.NoError(t, err)
	assert.Equal(t, []string{erased, unwanted, kept}, withDiffs(t, store, old))

	successor, err := benchmark.Seal(benchmark.Recording{Labels: benchmark.Labels{Workflow: "a"}, Messages: []byte("[]"), Unfinished: true})
	require.NoError(t, err)
	_, err = store.Replace(ctx, map[string]*benchmark.Sealed{erased: successor})
	require.NoError(t, err)
	require.NoError(t, store.DeleteDiffs(ctx, func(text string) bool { return strings.Contains(text, unwanted) }))
	assert.Equal(t, []string{kept}, withDiffs(t, store, old))

	retention := Retention{Before: time.Now()}
	late := addGate(t, store, 1, erased, kept)
	assert.Equal(t, []string{kept}, withDiffs(t, store, late), "a replay that an erasure overtook")
	for _, retention.DryRun = range []bool{true, false} {
		pruned, err := store.Prune(ctx, retention)
		require.NoError(t, err)
		assert.Equal(t, 1, pruned.Diffs)
	}
	assert.Empty(t, withDiffs(t, store, old))
	assert.Equal(t, []string{kept}, withDiffs(t, store, late))
}

func TestAReplacedSuiteHasNoLastGate(t *testing.T) {
	store, ctx := openTemp(t), t.Context()
	lastGateAfter := func(definition suite.Definition) *suite.Header {
		definition.Name = "nightly"
		require.NoError(t, store.ReplaceSuite(ctx, definition))
		listing, err := store.Suite(ctx, "nightly")
		require.NoError(t, err)
		return listing.LastGate
	}
	for i, other := range []suite.Definition{
		{}, {Entry: "a:b"}, {Intended: []string{"system"}}, {MaxDivergence: 1}, {Recordings: []string{"rec_1"}}, {Selector: benchmark.Labels{Version: "v2"}},
	} {
		assert.Nil(t, lastGateAfter(other), "%+v", other)
		gate := addGate(t, store, i+1)
		addGate(t, store, i) // begun before the replacement
		other.Description = "Only the words are new."
		if last := lastGateAfter(other); i > 0 {
			assert.Equal(t, gate, last.ID)
		}
	}
}

func TestNoPartOfAnErasedValueStaysInACutExcerpt(t *testing.T) {
	store, ctx := openTemp(t), t.Context()
	const value = "Pellucid Harbour Annex"
	filler := strings.Repeat("word ", 76)
	var budget suite.DiffBudget
	var cases []suite.Case
	for i, added := range []string{value, value, "nothing of the kind, at all", "nothing of the kind, at all"} {
		finding := suite.Finding{Kind: suite.ChangedRequest, Path: suite.PathSystem}
		c := suite.Case{Recording: fmt.Sprint(i), Diffs: []suite.Diff{suite.NewDiff(finding, "Ask.", "Ask. "+filler+added, false, nil)}}
		budget.Trim(&c)
		cases = append(cases, c)
	}
	_, excerpt := cases[1].Diffs[0].Excerpts()
	require.Contains(t, excerpt, "Pellucid Harbour")
	require.NotContains(t, excerpt, value)
	gate := suite.NewGate(suite.NewHeader(suite.KindGate), suite.Definition{Name: "nightly"}, cases)
	require.NoError(t, store.AddSuiteResult(ctx, gate))

	require.NoError(t, store.DeleteDiffs(ctx, func(text string) bool { return strings.Contains(text, value) }))
	require.NoError(t, store.AttachDiffs(ctx, gate))
	for i, want := range []int{0, 0, 1, 1} {
		assert.Len(t, gate.Cases[i].Diffs, want, i)
	}
}

func TestARegressionIsSeenAcrossAnErasure(t *testing.T) {
	store, ctx := openTemp(t), t.Context()
	erased, kept := addRecording(t, store, "a"), addRecording(t, store, "b")
	successor, err := benchmark.Seal(benchmark.Recording{Labels: benchmark.Labels{Workflow: "a"}, Messages: []byte("[]"), Unfinished: true})
	require.NoError(t, err)
	_, err = store.Replace(ctx, map[string]*benchmark.Sealed{erased: successor})
	require.NoError(t, err)
	var gates []string
	for _, c := range []suite.Case{{Recording: erased, Outcome: suite.Clean}, {Recording: successor.ID, Outcome: suite.Diverged}} {
		gate := suite.NewGate(suite.NewHeader(suite.KindGate), suite.Definition{Name: "nightly"}, []suite.Case{c, {Recording: kept, Outcome: suite.Clean}})
		require.NoError(t, store.AddSuiteResult(ctx, gate))
		gates = append(gates, gate.ID)
	}
	comparison, err := store.CompareGates(ctx, gates[0], gates[1])
	require.NoError(t, err)
	assert.Equal(t, "1 recording regressed under B", comparison.Verdict())
	assert.Equal(t, successor.ID, comparison.Cases[0].Recording)
	comparison, err = store.CompareGates(ctx, gates[1], gates[0])
	require.NoError(t, err)
	assert.Equal(t, "A against B: 1 fixed, 1 unchanged", comparison.Summary)
}
