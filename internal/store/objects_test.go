package store

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

func objectCount(t *testing.T, location string) int {
	t.Helper()
	count, _ := servers.Objects.Usage(t, location)
	return count
}

func withoutBucket(location string) string {
	location, _, _ = strings.Cut(location, "&chunks=")
	return location
}

func TestNoFactsCommitBeforeTheirObject(t *testing.T) {
	needs(t, storetest.PostgresS3)
	store := openTemp(t)
	resume := servers.Objects.Pause(t)
	assertTimesOut(t, store, tracesOf(testSpan{1, 1, "a"}))
	assert.Zero(t, countRows(t, store, "facts"))
	resume()
	writeRun(t, store, "run", testSpan{1, 1, "a"})
	assert.Equal(t, 1, spanCount(t, store, "run", "a"))
}

func TestASweepRemovesWhatResendsAndFailedWritesLeft(t *testing.T) {
	needs(t, storetest.PostgresS3)
	location := servers.NewStore(t)
	store := openAt(t, location)
	writeRun(t, store, "run", testSpan{1, 1, "a"})
	writeRun(t, store, "run", testSpan{1, 1, "a"})
	stalled, err := traceChunks(tracesOf(testSpan{1, 2, "a"}))
	require.NoError(t, err)
	require.NoError(t, store.upload(t.Context(), stalled))
	assert.Equal(t, 3, objectCount(t, location))

	require.NoError(t, store.sweepObjects(t.Context()))
	assert.Equal(t, 2, objectCount(t, location), "a write may still be under way")
	_, err = store.db.Exec(`UPDATE loose_objects SET since = since - $1`, uploadGrace.Nanoseconds())
	require.NoError(t, err)
	require.NoError(t, store.sweepObjects(t.Context()))
	assert.Equal(t, 1, objectCount(t, location))
	assert.Equal(t, 1, spanCount(t, store, "run", "a"))

	err = store.write(t.Context(), func(tx *sql.Tx) error { return store.claimObjects(t.Context(), tx, stalled) })
	require.ErrorContains(t, err, "swept away")
	assert.False(t, IsPermanent(err))
}

func TestABucketCanBeAddedLater(t *testing.T) {
	needs(t, storetest.PostgresS3)
	location := servers.NewStore(t)
	before, after := openAt(t, withoutBucket(location)), openAt(t, location)
	writeRun(t, before, "run", testSpan{1, 1, "a"})
	writeRun(t, after, "run", testSpan{1, 2, "a"})
	assert.Equal(t, 2, spanCount(t, after, "run", "a"))

	_, err := before.Telemetry(t.Context(), benchspan.CaseRun{RunID: "run", CaseID: "a"})
	assert.ErrorContains(t, err, "add chunks=s3://bench/store")
}

func TestAChunkThatWasChangedIsRefused(t *testing.T) {
	store := openTemp(t)
	writeRun(t, store, "run", testSpan{1, 1, "a"})
	other := compress(nil)
	objects, err := selectColumn[string](t.Context(), store.db, `UPDATE chunks SET body = $1 RETURNING object`, append([]byte{}, other...))
	require.NoError(t, err)
	if store.bucket != nil {
		require.NoError(t, store.bucket.put(t.Context(), objects[0], other))
	}
	_, err = store.Telemetry(t.Context(), benchspan.CaseRun{RunID: "run", CaseID: "a"})
	assert.ErrorContains(t, err, "do not match their hash")
}
