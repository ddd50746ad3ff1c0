package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"
)

// pruneBatch is how many chunks that belong to no run go in one transaction.
const pruneBatch = 500

// Every table with a run_id, other than those of spans, is in one of these.
var (
	goWithTheirRun = []string{"hosted_runs"}
	keepTheirRun   = []string{"baselines"}
)

// Retention says what Prune deletes.
type Retention struct {
	Before time.Time // what was last written to before this
	Keep   []string  // ids of runs that stay, however old
	DryRun bool      // count, and delete nothing
}

// Pruned is what Prune deleted.
type Pruned struct {
	Runs []string `json:"runs"`
	// Kept are the runs that are old enough to go, but are baselines, were named,
	// or are of one job with a run that stays.
	Kept []string `json:"kept"`
	// Unattributed counts the spans and log records that belonged to no run.
	Unattributed int `json:"unattributed"`
	// Diffs counts the gates, comparisons and forks that lost their diffs.
	Diffs int `json:"diffs"`
}

// Prune deletes old runs with their spans, old spans that belong to no run, and suites'
// old diffs. It deletes no baseline, and no recording: a lockfile that the store has
// never seen may pin any of them. It is safe beside writers, and safe to repeat.
func (s *Store) Prune(ctx context.Context, retention Retention) (Pruned, error) {
	var pruned Pruned
	err := s.pruneRuns(ctx, retention, &pruned)
	if err == nil {
		pruned.Unattributed, err = s.pruneUnattributed(ctx, retention)
	}
	if err == nil {
		pruned.Diffs, err = s.pruneDiffs(ctx, retention)
	}
	if err == nil && !retention.DryRun {
		err = errors.Join(s.sweepVerdicts(ctx), s.sweepObjects(ctx))
	}
	if err != nil {
		return pruned, fmt.Errorf("prune: %w", err)
	}
	return pruned, nil
}

func (s *Store) pruneRuns(ctx context.Context, retention Retention, pruned *Pruned) error {
	// The store's own clock counts: the times in a span are whatever its sender says.
	old, err := selectColumn[string](ctx, s.db, `
		SELECT id FROM (SELECT id, ended_at AS written_at FROM runs UNION ALL SELECT run_id, stored_at FROM chunks WHERE run_id <> '') writes
		GROUP BY id HAVING MAX(written_at) < $1 ORDER BY MAX(written_at), id`, retention.Before.UnixNano())
	if err != nil {
		return err
	}
	isOld := map[string]bool{}
	for _, id := range old {
		isOld[id] = true
	}
	kept, err := s.comparedWith(ctx, isOld)
	if err != nil {
		return err
	}
	for _, id := range retention.Keep {
		// A mistyped id would lose the run that it was meant to keep.
		if _, err := s.Run(ctx, id); err != nil {
			return err
		}
		kept[id] = true
	}
	for _, id := range old {
		// A verdict needs all the runs of its job.
		job, err := s.jobOf(ctx, id)
		stays := slices.ContainsFunc(job, func(run string) bool { return kept[run] || !isOld[run] })
		if err == nil && !stays {
			err = s.write(ctx, func(tx *sql.Tx) (err error) {
				// Asked under the lock, since a run may become a baseline at any time.
				if stays, err = hasBaseline(ctx, tx, job); err != nil || stays || retention.DryRun {
					return err
				}
				return s.deleteRun(ctx, tx, id)
			})
		}
		switch {
		case err != nil:
			return fmt.Errorf("run %s: %w", id, err)
		case stays:
			pruned.Kept = append(pruned.Kept, id)
		default:
			pruned.Runs = append(pruned.Runs, id)
		}
	}
	return nil
}

// comparedWith finds the baselines of the runs that are not old, and the
// baseline that was used last, however long ago.
func (s *Store) comparedWith(ctx context.Context, isOld map[string]bool) (map[string]bool, error) {
	baselines := map[string]bool{}
	err := s.eachRow(ctx, func(row *sql.Rows) error {
		var id string
		var encoded []byte
		if err := row.Scan(&id, &encoded); err != nil || (isOld[id] && len(baselines) > 0) {
			return err
		}
		plan, err := decodePlan(encoded)
		if err != nil {
			return fmt.Errorf("run %s: %w", id, err)
		}
		if plan.Baseline != "" {
			baselines[plan.Baseline] = true
		}
		return nil
	}, `SELECT id, plan FROM runs ORDER BY started_at DESC`)
	return baselines, err
}

func hasBaseline(ctx context.Context, tx *sql.Tx, runIDs []string) (bool, error) {
	for _, table := range keepTheirRun {
		baselines, err := selectColumn[string](ctx, tx, `SELECT run_id FROM `+table)
		if err != nil || slices.ContainsFunc(runIDs, func(id string) bool { return slices.Contains(baselines, id) }) {
			return true, err
		}
	}
	return false, nil
}

func (s *Store) deleteRun(ctx context.Context, tx *sql.Tx, id string) error {
	if err := s.deleteMembers(ctx, tx, inRun, id); err != nil {
		return err
	}
	for _, table := range goWithTheirRun {
		if _, err := tx.ExecContext(ctx, `DELETE FROM `+table+` WHERE run_id = $1`, id); err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM runs WHERE id = $1`, id)
	return err
}

// unclaimedChunks selects the old chunks of traces that no case run has stamped.
const unclaimedChunks = `SELECT id, trace_id FROM chunks c WHERE run_id = '' AND stored_at < $1
	AND (trace_id = $2 OR NOT EXISTS (SELECT 1 FROM facts f WHERE f.trace_id = c.trace_id AND f.run_id <> ''))`

func (s *Store) pruneUnattributed(ctx context.Context, retention Retention) (count int, err error) {
	args := []any{retention.Before.UnixNano(), noTrace}
	if retention.DryRun {
		err = s.db.QueryRowContext(ctx, `SELECT COUNT(*) FROM facts WHERE (chunk_id, trace_id) IN (`+unclaimedChunks+`)`, args...).Scan(&count)
		return count, err
	}
	batch := `(` + unclaimedChunks + ` ORDER BY stored_at, id LIMIT ` + fmt.Sprint(pruneBatch) + `) batch`
	for deleted := int64(1); err == nil && deleted > 0; count += int(deleted) {
		deleted = 0
		err = s.write(ctx, func(tx *sql.Tx) error {
			if err := s.engine.excludeSpanWriters(ctx, tx); err != nil {
				return err
			}
			result, err := tx.ExecContext(ctx, `DELETE FROM facts WHERE (chunk_id, trace_id) IN (SELECT id, trace_id FROM `+batch+`)`, args...)
			if err == nil {
				deleted, err = result.RowsAffected()
			}
			if err != nil {
				return err
			}
			return deleteChunks(ctx, tx, `id IN (SELECT id FROM `+batch+`)`, args...)
		})
	}
	return count, err
}
