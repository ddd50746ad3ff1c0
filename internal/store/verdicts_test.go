package store

import (
	"database/sql"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// addJob stores a main run, its escalation, and fresh repeats of each.
func addJob(t *testing.T, store *Store, main string) {
	t.Helper()
	for _, run := range []Run{
		{ID: main, Purpose: MainRun},
		{ID: main + " fresh", Purpose: ConfirmationRun, Follows: main},
		{ID: main + " wide", Purpose: EscalationRun, Follows: main},
		{ID: main + " wide fresh", Purpose: ConfirmationRun, Follows: main + " wide"},
	} {
		require.NoError(t, store.StartRun(t.Context(), run))
	}
}

func relatedIDs(t *testing.T, store *Store, runID string) (ids []string) {
	t.Helper()
	links, err := store.Related(t.Context(), runID)
	require.NoError(t, err)
	for _, link := range links {
		ids = append(ids, link.RunID)
	}
	return ids
}

func verdictOf(text string) Verdict {
	return Verdict{Body: []byte(text), Baseline: []byte("shared"), DecidedAt: time.Unix(1, 0).UTC()}
}

func TestEachRunOfAJobLeadsToTheOthers(t *testing.T) {
	store := openTemp(t)
	addJob(t, store, "a")
	addJob(t, store, "b")
	job := []string{"a", "a fresh", "a wide", "a wide fresh"}
	for _, id := range job {
		assert.Equal(t, job, relatedIDs(t, store, id))
	}
	assert.Equal(t, []string{"unknown"}, relatedIDs(t, store, "unknown"))
}

func TestAVerdictGoesWhereItsRunsGo(t *testing.T) {
	store, ctx := openTemp(t), t.Context()
	for _, id := range []string{"a", "b", "c"} {
		addJob(t, store, id)
	}
	_, err := store.Verdict(ctx, "a")
	require.ErrorIs(t, err, ErrNotFound)
	require.NoError(t, store.KeepVerdict(ctx, []string{"a", "b"}, verdictOf("first")))
	require.NoError(t, store.KeepVerdict(ctx, []string{"a", "c"}, verdictOf("second")))
	copied := openTemp(t)
	require.NoError(t, store.CopyRun(ctx, "b", copied))
	for _, c := range []struct {
		store        *Store
		run, verdict string
	}{{store, "a", "second"}, {store, "b", "first"}, {store, "c", "second"}, {copied, "b", "first"}} {
		kept, err := c.store.Verdict(ctx, c.run)
		require.NoError(t, err)
		assert.Equal(t, verdictOf(c.verdict), kept)
	}
	counts := func() []int {
		return []int{countRows(t, store, "runs"), countRows(t, store, "verdicts"), countRows(t, store, "verdict_baselines")}
	}
	assert.Equal(t, []int{12, 2, 1}, counts())

	oneIsNew := Retention{Before: time.Now()}
	require.NoError(t, store.EndRun(ctx, "c wide fresh", RunCompleted))
	for _, retention := range []Retention{oneIsNew, {Before: time.Now(), Keep: []string{"a wide"}}} {
		_, err = store.Prune(ctx, retention)
		require.NoError(t, err)
		assert.Equal(t, []int{8, 1, 1}, counts(), "a job stays whole or goes whole")
	}
	_, err = store.Prune(ctx, Retention{Before: time.Now()})
	require.NoError(t, err)
	assert.Equal(t, []int{0, 0, 0}, counts())
}

func TestFreshRepeatsOfSchemaVersion4AreLinked(t *testing.T) {
	ctx := t.Context()
	store := openAt(t, atSchemaVersion(t, 4, func(tx *sql.Tx) {
		for started, id := range []string{"run", "run_fresh", "lone_fresh"} {
			_, err := tx.ExecContext(ctx, `INSERT INTO runs VALUES ($1, 'v', 'completed', $2, $2, $3)`, id, started, compress([]byte("{}")))
			require.NoError(t, err)
		}
	}))
	links, err := store.Related(ctx, "run")
	require.NoError(t, err)
	assert.Equal(t, []Link{{RunID: "run"}, {RunID: "run_fresh", Purpose: ConfirmationRun, Follows: "run"}}, links)
	lone, err := store.Run(ctx, "lone_fresh")
	require.NoError(t, err)
	assert.Empty(t, lone.Purpose)
}
