package store

import (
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
