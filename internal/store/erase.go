package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// SurrogateKey returns the first value that was ever proposed to this store.
func (s *Store) SurrogateKey(ctx context.Context, proposed string) (stored string, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT INTO surrogate_key (id, value) VALUES (1, $1) ON CONFLICT DO NOTHING`, proposed); err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `SELECT value FROM surrogate_key`).Scan(&stored)
	})
	if err != nil {
		return "", fmt.Errorf("read the surrogate key: %w", err)
	}
	return stored, nil
}

// ErasedValues returns the digests that Erase was given.
func (s *Store) ErasedValues(ctx context.Context) ([]string, error) {
	return selectColumn[string](ctx, s.db, `SELECT digest FROM erased_values`)
}

// Erasure is what Erase changed.
type Erasure struct {
	// Successors maps each erased recording to the one in its place.
	Successors map[string]string `json:"successors"`
	// CaseRuns counts the case runs whose spans were deleted.
	CaseRuns int `json:"caseRuns"`
}

// Add joins a later erasure to this one.
func (e *Erasure) Add(later Erasure) {
	maps.Copy(e.Successors, later.Successors)
	e.CaseRuns += later.CaseRuns
}

type successorFunc = func(*benchmark.Sealed) (*benchmark.Sealed, error)

// Erase keeps the digests, and replaces each recording by what successorOf makes
// of it. One that changes leaves a tombstone, and the spans and diffs of its case go.
// It commits all or nothing, and is safe to repeat.
func (s *Store) Erase(ctx context.Context, digests []string, successorOf successorFunc) (Erasure, error) {
	return s.replace(ctx, successorOf, func(tx *sql.Tx) ([]string, error) {
		for _, digest := range digests {
			if _, err := tx.ExecContext(ctx, `INSERT INTO erased_values (digest) VALUES ($1) ON CONFLICT DO NOTHING`, digest); err != nil {
				return nil, err
			}
		}
		return selectColumn[string](ctx, tx, `SELECT id FROM recordings ORDER BY seq`)
	})
}

// ErrNoSuccessor is the error for a recording that cannot stand for another.
var ErrNoSuccessor = errors.New("its successor has other labels, or is another turn")

// Replace is Erase for successors that are made already, by the id of the
// recording that each replaces. It passes over an id that is not stored.
func (s *Store) Replace(ctx context.Context, successors map[string]*benchmark.Sealed) (Erasure, error) {
	return s.replace(ctx, func(recording *benchmark.Sealed) (*benchmark.Sealed, error) {
		successor := successors[recording.ID]
		if successor.Labels != recording.Labels || successor.Turn != recording.Turn {
			return nil, ErrNoSuccessor
		}
		return successor, nil
	}, func(tx *sql.Tx) ([]string, error) {
		ids, err := selectColumn[string](ctx, tx, `SELECT id FROM recordings ORDER BY seq`)
		return slices.DeleteFunc(ids, func(id string) bool { return successors[id] == nil }), err
	})
}

func (s *Store) replace(ctx context.Context, successorOf successorFunc, begin func(*sql.Tx) (ids []string, _ error)) (Erasure, error) {
	erasure := Erasure{Successors: map[string]string{}}
	err := s.write(ctx, func(tx *sql.Tx) error {
		ids, err := begin(tx)
		if err != nil {
			return err
		}
		for _, id := range ids {
			successor, err := replaceRecording(ctx, tx, id, successorOf)
			if err != nil {
				return fmt.Errorf("recording %s: %w", id, err)
			}
			if successor != id {
				erasure.Successors[id] = successor
			}
		}
		if err := s.reindexErased(ctx, tx); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM suite_diffs WHERE recording IN (SELECT id FROM tombstones)`); err != nil {
			return err
		}
		const ofErasedCase = `case_id IN (SELECT id FROM tombstones)`
		err = tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM (SELECT DISTINCT run_id, case_id, repeat FROM facts
			WHERE run_id <> '' AND `+ofErasedCase+`) case_runs`).Scan(&erasure.CaseRuns)
		if err != nil {
			return err
		}
		return s.deleteMembers(ctx, tx, ofErasedCase)
	})
	if err != nil {
		return Erasure{}, fmt.Errorf("erase: %w", err)
	}
	return erasure, errors.Join(s.sweepObjects(ctx), s.engine.scrub(ctx))
}

func replaceRecording(ctx context.Context, tx *sql.Tx, id string, successorOf successorFunc) (string, error) {
	recording, err := scanRecording(tx.QueryRowContext(ctx, selectRecording, id), id)
	if err != nil {
		return "", err
	}
	successor, err := successorOf(recording)
	if err != nil || successor.ID == id {
		return id, err
	}
	// What has a tombstone never comes back. The stored recording that stands for it is the successor.
	var heir string
	err = tx.QueryRowContext(ctx, `SELECT COALESCE((SELECT successor FROM tombstones WHERE id = $1), $1)`, successor.ID).Scan(&heir)
	if err != nil || heir == id {
		return id, err
	}
	return heir, execAll(ctx, tx, []statement{
		// The successor takes the row, and so the place in the order, unless it has one.
		{`UPDATE recordings SET id = $2, hash = $3, body = $4, conversation = $5 WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM recordings WHERE id = $2)`,
			[]any{id, heir, successor.Hash, compress(successor.Bytes), successor.Conversation}},
		{`DELETE FROM recordings WHERE id = $1`, []any{id}},
		{`UPDATE tombstones SET successor = $2 WHERE successor = $1`, []any{id, heir}},
		{`INSERT INTO tombstones (id, successor, erased_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, []any{id, heir, time.Now().UnixNano()}},
	})
}

func (e *sqliteEngine) scrub(ctx context.Context) error {
	var busy, logged, moved int
	// The text index keeps a deleted row's terms until it is merged.
	_, err := e.db.ExecContext(ctx, `INSERT INTO search_terms (search_terms) VALUES ('optimize'); VACUUM`)
	if err == nil {
		err = e.db.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&busy, &logged, &moved)
	}
	if err == nil && busy != 0 {
		err = errors.New("another process is reading it")
	}
	if err != nil {
		return fmt.Errorf("the rows are gone, but their bytes may remain in the store's file, so erase again: %w", err)
	}
	return nil
}

// PostgreSQL's own vacuum reclaims the rows; its logs and backups are the operator's.
// Its statistics, which quote common terms, are taken again.
func (e *postgresEngine) scrub(ctx context.Context) error {
	_, err := e.db.ExecContext(ctx, `ANALYZE search_terms, search_facets`)
	return err
}
