package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// RunInfo is a line in the list of runs.
type RunInfo struct {
	ID        string
	StartedAt time.Time
	Purpose   Purpose
}

// allRuns selects the runner's runs, and those that are known only by their
// spans, less the branches of forks. It hops along the index from one run's
// chunks to the next, so its cost does not grow with their number.
const allRuns = `
	WITH RECURSIVE stamped (id) AS (
		SELECT MIN(run_id) FROM chunks WHERE run_id > ''
		UNION ALL
		SELECT (SELECT MIN(run_id) FROM chunks WHERE run_id > stamped.id) FROM stamped WHERE id IS NOT NULL
	), listed (id, started_at) AS (
		SELECT id, started_at FROM runs
		UNION ALL
		SELECT id, (SELECT MIN(stored_at) FROM chunks WHERE run_id = stamped.id) FROM stamped
		WHERE id IS NOT NULL AND substr(id, 1, 5) <> 'fork_' AND NOT EXISTS (SELECT 1 FROM runs WHERE runs.id = stamped.id)
	)`

// CountRuns counts what Runs lists.
func (s *Store) CountRuns(ctx context.Context) (count int, err error) {
	err = s.db.QueryRowContext(ctx, allRuns+` SELECT COUNT(*) FROM listed`).Scan(&count)
	return count, err
}

// Runs lists up to limit runs after skipping some, newest first.
func (s *Store) Runs(ctx context.Context, skip, limit int) (runs []RunInfo, err error) {
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var run RunInfo
		var started int64
		err := row.Scan(&run.ID, &started, &run.Purpose)
		run.StartedAt = time.Unix(0, started)
		runs = append(runs, run)
		return err
	}, allRuns+` SELECT id, started_at, COALESCE((SELECT purpose FROM runs WHERE runs.id = listed.id), '') FROM listed
		ORDER BY started_at DESC, id LIMIT $1 OFFSET $2`, limit, skip)
	if err != nil {
		return nil, fmt.Errorf("list runs: %w", err)
	}
	return runs, nil
}

// Revision tells one state of a run from another, without reading its spans. It
// changes when the run ends, or gains or loses a stamped span, and when any recording
// is erased. A run that the store does not know has the zero value.
type Revision struct{ ended, erased, chunks, lastStored int64 }

// Revision gives a run's present one.
func (s *Store) Revision(ctx context.Context, runID string) (r Revision, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT COALESCE((SELECT ended_at FROM runs WHERE id = $1), 0),
		COALESCE((SELECT (SELECT COUNT(*) FROM tombstones) FROM runs WHERE id = $1), 0), COUNT(*), COALESCE(MAX(stored_at), 0)
		FROM chunks WHERE run_id = $1 AND run_id <> ''`, storableID(runID)).Scan(&r.ended, &r.erased, &r.chunks, &r.lastStored)
	return r, err
}
