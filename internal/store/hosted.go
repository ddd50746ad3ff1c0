package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// HostedState says how far the team server has got with a run.
type HostedState string

// An open run takes spans, and a closed one waits to be graded.
const (
	HostedOpen   HostedState = "open"
	HostedClosed HostedState = "closed"
	HostedGraded HostedState = "graded"
)

// HostedRun is what the team server keeps beside a run. Request and Result are
// the server's own JSON.
type HostedRun struct {
	ID      string
	Owner   string
	State   HostedState
	Request []byte
	Result  []byte
}

// OpenHostedRun starts a run for its owner, unless its id is taken.
func (s *Store) OpenHostedRun(ctx context.Context, run Run, owner string, request []byte) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		isNew, err := insertRun(ctx, tx, run)
		if err != nil || !isNew {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO hosted_runs (run_id, owner, state, request, result) VALUES ($1, $2, $3, $4, $5)`,
			run.ID, owner, HostedOpen, compress(request), compress([]byte("null")))
		return err
	})
}

// HostedRun returns a run that was opened through the API, or ErrNotFound.
func (s *Store) HostedRun(ctx context.Context, id string) (HostedRun, error) {
	run := HostedRun{ID: id}
	err := s.db.QueryRowContext(ctx, `SELECT owner, state, request, result FROM hosted_runs WHERE run_id = $1`, id).
		Scan(&run.Owner, &run.State, &run.Request, &run.Result)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err == nil {
		run.Request, err = decompress(run.Request)
	}
	if err == nil {
		run.Result, err = decompress(run.Result)
	}
	if err != nil {
		return HostedRun{}, fmt.Errorf("run %s: %w", id, err)
	}
	return run, nil
}

// OpenRunsOf names the runs that an owner has opened and not closed.
func (s *Store) OpenRunsOf(ctx context.Context, owner string) (ids []string, err error) {
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var id string
		err := row.Scan(&id)
		ids = append(ids, id)
		return err
	}, `SELECT run_id FROM hosted_runs WHERE owner = $1 AND state = $2`, owner, HostedOpen)
	return ids, err
}

// MainRunsOf names an owner's newest main runs of a version, up to limit.
func (s *Store) MainRunsOf(ctx context.Context, owner, versionID string, limit int) ([]string, error) {
	return selectColumn[string](ctx, s.db, `SELECT r.id FROM runs r JOIN hosted_runs h ON h.run_id = r.id
		WHERE h.owner = $1 AND r.version_id = $2 AND r.follows = '' ORDER BY r.started_at DESC LIMIT $3`, owner, versionID, limit)
}

// CloseHostedRun ends an open run and queues the task that grades it, both or
// neither. A run that is not open stays as it is.
func (s *Store) CloseHostedRun(ctx context.Context, id string, status RunStatus, grading Task) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		wasOpen, err := changesRow(ctx, tx, `UPDATE hosted_runs SET state = $1 WHERE run_id = $2 AND state = $3`, HostedClosed, id, HostedOpen)
		if err != nil || !wasOpen {
			return err
		}
		if _, err := tx.ExecContext(ctx, `UPDATE runs SET status = $1, ended_at = $2 WHERE id = $3`, status, time.Now().UnixNano(), id); err != nil {
			return err
		}
		return schedule(ctx, tx, grading)
	})
}

// GradeHostedRun keeps a closed run's result. Of two replicas that grade it, the
// first one's stands.
func (s *Store) GradeHostedRun(ctx context.Context, id string, result []byte) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE hosted_runs SET state = $1, result = $2 WHERE run_id = $3 AND state = $4`,
			HostedGraded, compress(result), id, HostedClosed)
		return err
	})
}

// HostedRunInfo is a line in the list of hosted runs.
type HostedRunInfo struct {
	ID        string      `json:"runId"`
	VersionID string      `json:"versionId"`
	State     HostedState `json:"state"`
	StartedAt time.Time   `json:"startedAt"`
}

// HostedRuns lists up to limit runs that started before a time, newest first.
func (s *Store) HostedRuns(ctx context.Context, before time.Time, limit int) (runs []HostedRunInfo, err error) {
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var run HostedRunInfo
		var started int64
		err := row.Scan(&run.ID, &run.VersionID, &run.State, &started)
		run.StartedAt = timeOrNever(started)
		runs = append(runs, run)
		return err
	}, `SELECT r.id, r.version_id, h.state, r.started_at FROM runs r JOIN hosted_runs h ON h.run_id = r.id
		WHERE r.started_at < $1 ORDER BY r.started_at DESC LIMIT $2`, before.UnixNano(), limit)
	return runs, err
}
