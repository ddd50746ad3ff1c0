package store

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

func addRecording(t *testing.T, store *Store, workflow string) string {
	t.Helper()
	recording, err := benchmark.Seal(benchmark.Recording{Labels: benchmark.Labels{Workflow: workflow}, Messages: []byte("[]")})
	require.NoError(t, err)
	_, err = store.AddRecordings(t.Context(), []*benchmark.Sealed{recording})
	require.NoError(t, err)
	return recording.ID
}

func TestPruneKnowsEveryTableThatNamesARun(t *testing.T) {
	needs(t, storetest.SQLite)
	tables, err := selectColumn[string](t.Context(), openTemp(t).db, `SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE c.name = 'run_id'`)
	require.NoError(t, err)
	assert.ElementsMatch(t, tables, slices.Concat([]string{"facts", "chunks"}, goWithTheirRun, keepTheirRun), "list a new table in prune.go")
}

func TestPrune(t *testing.T) {
	location := servers.NewStore(t)
	store, ctx := openAt(t, location), t.Context()
	recording := addRecording(t, store, "support")
	var trace byte
	addRun := func(id string, plan Plan) {
		trace++
		require.NoError(t, store.StartRun(ctx, Run{ID: id, VersionID: "v", Plan: plan}))
		writeRun(t, store, id, testSpan{trace, 1, "a"}, testSpan{trace, 2, ""})
	}
	for _, id := range []string{"old", "compared", "named", "written late"} {
		addRun(id, Plan{})
	}
	addRun("old comparison", Plan{Baseline: "old"})
	writeRun(t, store, "external", testSpan{100, 1, "a"})
	writeRun(t, store, "", testSpan{101, 1, ""}, testSpan{101, 2, ""}, testSpan{0, 1, ""}, testSpan{102, 1, ""})

	retention := Retention{Before: time.Now(), Keep: []string{"named"}}
	addRun("new", Plan{Baseline: "compared"})
	writeRun(t, store, "written late", testSpan{103, 1, "b"})
	writeRun(t, store, "new", testSpan{102, 2, "claims an old span"}, testSpan{104, 1, ""})

	_, err := store.Prune(ctx, Retention{Before: retention.Before, Keep: []string{"nmaed"}})
	require.ErrorIs(t, err, ErrNotFound)
	want := Pruned{Runs: []string{"old", "old comparison", "external"}, Kept: []string{"compared", "named"}, Unattributed: 3}
	for _, retention.DryRun = range []bool{true, false} {
		pruned, err := store.Prune(ctx, retention)
		require.NoError(t, err)
		assert.Equal(t, want, pruned)
	}
	for _, id := range want.Runs {
		_, err := store.Run(ctx, id)
		assert.ErrorIs(t, err, ErrNotFound)
	}
	for _, id := range []string{"compared", "named", "written late", "new"} {
		assert.Equal(t, 2, spanCount(t, store, id, "a"), id)
	}
	assert.Equal(t, 2, spanCount(t, store, "new", "claims an old span"))
	assert.Equal(t, []int{12, 12}, []int{countRows(t, store, "facts"), countRows(t, store, "chunks")})

	pruned, err := store.Prune(ctx, Retention{Before: time.Now()})
	require.NoError(t, err)
	assert.Equal(t, []string{"compared"}, pruned.Kept, "the baseline that was used last")
	assert.Equal(t, []int{2, 2}, []int{countRows(t, store, "facts"), countRows(t, store, "chunks")})
	if servers.Objects != nil {
		assert.Equal(t, 2, objectCount(t, location))
	}
	_, err = store.Recording(ctx, recording)
	assert.NoError(t, err)
}
