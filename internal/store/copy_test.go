package store

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

func TestACopyThereAndBackKeepsEverything(t *testing.T) {
	ctx := t.Context()
	openFile := func() *Store { return openAt(t, filepath.Join(t.TempDir(), "bench.db")) }
	source, there, back := openFile(), openTemp(t), openFile()
	// A table that a later migration adds is found without being listed.
	for _, store := range []*Store{source, there, back} {
		_, err := store.db.Exec(store.engine.translate(`CREATE TABLE later (seq INTEGER PRIMARY KEY, "order" TEXT, body BLOB)`))
		require.NoError(t, err)
	}
	_, err := source.db.Exec(`INSERT INTO later VALUES (7, NULL, 'a\x'), (8, '', x'')`)
	require.NoError(t, err)
	recordings := []string{addRecording(t, source, "b"), addRecording(t, source, "a")}
	require.NoError(t, source.StartRun(ctx, Run{ID: "run", VersionID: "v", Plan: Plan{Repeats: 3}}))
	var spans []testSpan
	for i := range byte(copyBatchRows + 1) {
		spans = append(spans, testSpan{1, 1 + i, fmt.Sprint(i % (parallelObjects + 1))})
	}
	writeRun(t, source, "run", spans...)

	rows, err := Copy(ctx, source, there)
	require.NoError(t, err)
	assert.Subset(t, rows, map[string]int{"facts": len(spans), "recordings": 2, "runs": 1, "later": 2})
	assert.Zero(t, countRows(t, there, "loose_objects"))
	_, err = Copy(ctx, source, there)
	require.ErrorContains(t, err, "must be empty")
	recordings = append(recordings, addRecording(t, there, "added after the copy"))
	_, err = Copy(ctx, there, back)
	require.NoError(t, err)

	caseRun := benchspan.CaseRun{RunID: "run", CaseID: "1"}
	wantTelemetry, err := source.Telemetry(ctx, caseRun)
	require.NoError(t, err)
	for _, store := range []*Store{there, back} {
		assert.Equal(t, spansByCase(t, source), spansByCase(t, store))
		telemetry, err := store.Telemetry(ctx, caseRun)
		require.NoError(t, err)
		assert.Equal(t, wantTelemetry, telemetry)
		run, err := store.Run(ctx, "run")
		require.NoError(t, err)
		assert.Equal(t, 3, run.Plan.Repeats)
		infos, err := store.Recordings(ctx, benchmark.Labels{})
		require.NoError(t, err)
		require.Len(t, infos, 3)
		assert.Equal(t, recordings, []string{infos[0].ID, infos[1].ID, infos[2].ID})
		bodies, err := selectColumn[string](ctx, store.db, `SELECT body FROM later ORDER BY seq`)
		require.NoError(t, err)
		assert.Equal(t, []string{`a\x`, ""}, bodies)
	}
}

func TestACopyThatFailsCopiesNothing(t *testing.T) {
	source, destination := openTemp(t), openTemp(t)
	addRecording(t, source, "support")
	writeRun(t, source, "run", testSpan{1, 1, "a"})
	_, err := source.db.Exec(`UPDATE chunks SET object = '', body = id`)
	require.NoError(t, err)
	_, err = Copy(t.Context(), source, destination)
	require.ErrorContains(t, err, "do not match their hash")
	assert.Zero(t, countRows(t, destination, "recordings"))
}
