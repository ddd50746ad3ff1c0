package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Link is a run's place in its job.
type Link struct {
	RunID   string
	Purpose Purpose
	Follows string
	// DecidedAt is zero for all but a main run whose verdict is stored.
	DecidedAt time.Time
}

// Related lists a run with all that it follows or is followed by, however
// indirectly. The main run comes first, and the rest as they started. A run that is
// known only by its spans, or not at all, stands alone.
func (s *Store) Related(ctx context.Context, runID string) (links []Link, _ error) {
	err := s.eachRow(ctx, func(row *sql.Rows) error {
		var link Link
		var decided int64
		err := row.Scan(&link.RunID, &link.Purpose, &link.Follows, &decided)
		link.DecidedAt = timeOrNever(decided)
		links = append(links, link)
		return err
	}, `WITH RECURSIVE related (id, purpose, follows, started_at, verdict_id) AS (
			SELECT id, purpose, follows, started_at, verdict_id FROM runs WHERE id = $1
			UNION
			SELECT r.id, r.purpose, r.follows, r.started_at, r.verdict_id FROM related JOIN runs r ON r.id = related.follows OR r.follows = related.id
		)
		SELECT related.id, purpose, follows, COALESCE(decided_at, 0) FROM related LEFT JOIN verdicts ON verdicts.id = verdict_id
		ORDER BY follows <> '', started_at, related.id`, storableID(runID))
	if err != nil {
		return nil, fmt.Errorf("list the runs of the job of run %s: %w", runID, err)
	}
	if len(links) == 0 {
		links = []Link{{RunID: runID}}
	}
	return links, nil
}

// Verdict is what was decided on a job, as the gate's own JSON.
type Verdict struct {
	Body []byte
	// Baseline is apart from the body, since many verdicts share one.
	Baseline  []byte
	DecidedAt time.Time
}

// KeepVerdict stores the verdict on a job with its main runs, one for each shard.
// A job that is merged again with a new shard leaves the old shard its verdict.
func (s *Store) KeepVerdict(ctx context.Context, mainRuns []string, verdict Verdict) error {
	id := benchmark.Hash([]byte(strings.Join(slices.Sorted(slices.Values(mainRuns)), "\n")))
	baselineID, baseline, body := benchmark.Hash(verdict.Baseline), compress(verdict.Baseline), compress(verdict.Body)
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO verdict_baselines (id, body) VALUES ($1, $2) ON CONFLICT DO NOTHING`, baselineID, baseline)
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO verdicts (id, decided_at, baseline_id, body) VALUES ($1, $2, $3, $4)
				ON CONFLICT (id) DO UPDATE SET decided_at = excluded.decided_at, baseline_id = excluded.baseline_id, body = excluded.body`,
				id, verdict.DecidedAt.UnixNano(), baselineID, body)
		}
		for i := 0; err == nil && i < len(mainRuns); i++ {
			_, err = tx.ExecContext(ctx, `UPDATE runs SET verdict_id = $1 WHERE id = $2`, id, mainRuns[i])
		}
		return err
	})
}

// Verdict returns what KeepVerdict stored with a main run, or ErrNotFound.
func (s *Store) Verdict(ctx context.Context, mainRun string) (verdict Verdict, _ error) {
	var decided int64
	err := s.db.QueryRowContext(ctx, `SELECT v.decided_at, v.body, b.body FROM runs r
		JOIN verdicts v ON v.id = r.verdict_id JOIN verdict_baselines b ON b.id = v.baseline_id WHERE r.id = $1`, storableID(mainRun)).
		Scan(&decided, &verdict.Body, &verdict.Baseline)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err == nil {
		verdict.Body, err = decompress(verdict.Body)
	}
	if err == nil {
		verdict.Baseline, err = decompress(verdict.Baseline)
	}
	if err != nil {
		return Verdict{}, fmt.Errorf("the verdict of run %s: %w", mainRun, err)
	}
	verdict.DecidedAt = timeOrNever(decided)
	return verdict, nil
}

// jobOf names every run that a run's verdict rests on, its other shards' too.
func (s *Store) jobOf(ctx context.Context, runID string) (ids []string, _ error) {
	related, err := s.Related(ctx, runID)
	if err != nil {
		return nil, err
	}
	shards, err := selectColumn[string](ctx, s.db, `SELECT other.id FROM runs r JOIN runs other ON other.verdict_id = r.verdict_id
		WHERE r.id = $1 AND r.verdict_id <> '' AND other.id <> r.id`, related[0].RunID)
	for i := 0; err == nil && i < len(shards); i++ {
		var more []Link
		more, err = s.Related(ctx, shards[i])
		related = append(related, more...)
	}
	for _, link := range related {
		ids = append(ids, link.RunID)
	}
	return ids, err
}

// sweepVerdicts deletes those whose runs are all gone.
func (s *Store) sweepVerdicts(ctx context.Context) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM verdicts WHERE id IN (SELECT id FROM verdicts EXCEPT SELECT verdict_id FROM runs)`)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM verdict_baselines WHERE id IN (SELECT id FROM verdict_baselines EXCEPT SELECT baseline_id FROM verdicts)`)
		}
		return err
	})
}
