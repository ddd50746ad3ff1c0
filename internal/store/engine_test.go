package store

import (
	"context"
	"database/sql"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

func countRows(t *testing.T, store *Store, table string) (count int) {
	t.Helper()
	require.NoError(t, store.db.QueryRow(`SELECT COUNT(*) FROM `+table).Scan(&count))
	return count
}

// writeRun stores spans, with those that have a stamp in the given run.
func writeRun(t *testing.T, store *Store, runID string, spans ...testSpan) {
	t.Helper()
	traces := tracesOf(spans...)
	for _, span := range traces.ResourceSpans().At(0).ScopeSpans().At(0).Spans().All() {
		if stamp, ok := span.Attributes().Get(benchspan.RunID); ok {
			stamp.SetStr(runID)
		}
	}
	_, err := store.WriteTraces(t.Context(), traces)
	require.NoError(t, err)
}

func spanCount(t *testing.T, store *Store, runID, caseID string) int {
	t.Helper()
	telemetry, err := store.Telemetry(t.Context(), benchspan.CaseRun{RunID: runID, CaseID: caseID})
	require.NoError(t, err)
	return telemetry.Traces.SpanCount()
}

func TestReplicasThatStartTogetherMigrateOnce(t *testing.T) {
	location := servers.NewStore(t)
	_, err := OpenExisting(t.Context(), location)
	require.ErrorIs(t, err, fs.ErrNotExist)

	var together sync.WaitGroup
	for range 8 {
		together.Go(func() {
			if store, err := Open(t.Context(), location); assert.NoError(t, err) {
				assert.NoError(t, store.Close())
			}
		})
	}
	together.Wait()
	steps, err := migrations.ReadDir("migrations")
	require.NoError(t, err)
	store := openAt(t, location)
	assert.Equal(t, len(steps), countRows(t, store, "schema_migrations"))

	_, err = store.db.Exec(`INSERT INTO schema_migrations VALUES (999)`)
	require.NoError(t, err)
	_, err = OpenExisting(t.Context(), location)
	require.ErrorContains(t, err, "schema is version 999")
	assert.NotContains(t, err.Error(), storetest.Password)
}

func TestReplicasThatAreSentTheSameSpansStoreEachOnce(t *testing.T) {
	location := servers.NewStore(t)
	var spans []testSpan
	for i := range byte(200) {
		spans = append(spans, testSpan{1 + i%5, 1 + i, fmt.Sprint(i % 5)})
	}
	var stored atomic.Int64
	var together sync.WaitGroup
	for replica := range 4 {
		store := openAt(t, location)
		slices.Reverse(spans)
		traces := tracesOf(spans[replica:]...)
		together.Go(func() {
			written, err := store.WriteTraces(t.Context(), traces)
			assert.NoError(t, err)
			stored.Add(int64(written.Stored))
		})
	}
	together.Wait()
	assert.EqualValues(t, len(spans), stored.Load())
	assert.Equal(t, len(spans)/5, spanCount(t, openAt(t, location), "run", "3"))
}

func TestWhatAWriterHasReadStillHoldsWhenItWrites(t *testing.T) {
	location := servers.NewStore(t)
	var together sync.WaitGroup
	for range 4 {
		store := openAt(t, location)
		together.Go(func() {
			for range 5 {
				assert.NoError(t, store.write(t.Context(), func(tx *sql.Tx) error {
					var count int
					err := tx.QueryRow(`SELECT COUNT(*) FROM erased_values`).Scan(&count)
					if err == nil {
						_, err = tx.Exec(`INSERT INTO erased_values VALUES ($1)`, fmt.Sprint(count))
					}
					return err
				}))
			}
		})
	}
	together.Wait()
	assert.Equal(t, 20, countRows(t, openAt(t, location), "erased_values"))
}

func TestAnyIDIsStoredAndCasesComeInByteOrder(t *testing.T) {
	store := openTemp(t)
	odd := []string{"nul\x00", "not text \xff", strings.Repeat("long", 5000)}
	var spans []testSpan
	for i, id := range odd {
		spans = append(spans, testSpan{1, byte(1 + i), id})
	}
	writeRun(t, store, "odd\x00", spans...)
	for _, id := range odd {
		assert.Equal(t, 1, spanCount(t, store, "odd\x00", id))
	}

	ids := []string{"B", "_", "a", "é"}
	for i := range 2 * caseRunsPerPage {
		ids = append(ids, fmt.Sprint("case ", i))
	}
	spans = nil
	for i, id := range ids {
		spans = append(spans, testSpan{2, byte(1 + i), id})
	}
	writeRun(t, store, "run", spans...)
	// With one connection, a visit that reads would wait for ever on an open query.
	store.db.SetMaxOpenConns(1)
	var visited []string
	require.NoError(t, store.EachCaseRun(t.Context(), "run", func(caseRun benchspan.CaseRun, facts []benchspan.Facts) error {
		visited = append(visited, caseRun.CaseID)
		assert.Len(t, facts, spanCount(t, store, "run", caseRun.CaseID))
		return nil
	}))
	assert.Equal(t, slices.Sorted(slices.Values(ids)), visited)
}

func TestAFullDiskIsRetryableAndLosesNothing(t *testing.T) {
	store := openTemp(t)
	store.db.SetMaxOpenConns(1)
	// Each makes the engine fail as it does when a file cannot grow.
	fill, free := `PRAGMA max_page_count = 1`, `PRAGMA max_page_count = 100000`
	if engineUnderTest != storetest.SQLite {
		fill = `CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE disk_full; END$$;
			CREATE TRIGGER fail BEFORE INSERT ON chunks EXECUTE FUNCTION fail()`
		free = `DROP TRIGGER fail ON chunks`
	}
	var spans []testSpan
	for i := range byte(200) {
		spans = append(spans, testSpan{1, 1 + i, "a"})
	}
	_, err := store.db.Exec(fill)
	require.NoError(t, err)
	_, err = store.WriteTraces(t.Context(), tracesOf(spans...))
	require.ErrorContains(t, err, "full")
	assert.False(t, IsPermanent(err))
	assert.Zero(t, countRows(t, store, "facts"))

	_, err = store.db.Exec(free)
	require.NoError(t, err)
	writeRun(t, store, "run", spans...)
	assert.Equal(t, len(spans), spanCount(t, store, "run", "a"))
}

func TestAWriteThatIsHeldUpEndsWithItsDeadline(t *testing.T) {
	store := openTemp(t)
	require.NoError(t, store.write(t.Context(), func(tx *sql.Tx) error {
		require.NoError(t, store.engine.excludeSpanWriters(t.Context(), tx))
		assertTimesOut(t, store, tracesOf(testSpan{1, 1, "a"}))
		return nil
	}))
	writeRun(t, store, "run", testSpan{1, 1, "a"})
	assert.Equal(t, 1, spanCount(t, store, "run", "a"))
}

func assertTimesOut(t *testing.T, store *Store, traces ptrace.Traces) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	_, err := store.WriteTraces(ctx, traces)
	require.Error(t, err)
	assert.False(t, IsPermanent(err))
}
