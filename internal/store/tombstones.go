package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// ErrErased is the ErrNotFound of a recording that has a tombstone.
var ErrErased = fmt.Errorf("%w: a value in it was erased", ErrNotFound)

// Tombstones maps the id of each erased recording to that of the stored
// recording that now stands for it, however often that was erased in turn.
func (s *Store) Tombstones(ctx context.Context) (map[string]string, error) {
	successors := map[string]string{}
	err := s.eachRow(ctx, func(row *sql.Rows) error {
		var id, successor string
		err := row.Scan(&id, &successor)
		successors[id] = successor
		return err
	}, `SELECT id, successor FROM tombstones`)
	if err != nil {
		return nil, fmt.Errorf("read tombstones: %w", err)
	}
	return successors, nil
}

// Successor returns the id of the recording that stands for this one: its own,
// unless it was erased.
func (s *Store) Successor(ctx context.Context, id string) (string, error) {
	var successor string
	err := s.db.QueryRowContext(ctx, `SELECT successor FROM tombstones WHERE id = $1`, storableID(id)).Scan(&successor)
	if errors.Is(err, sql.ErrNoRows) {
		return id, nil
	}
	return successor, err
}

// Heir returns a recording, or its successor if it was erased.
func (s *Store) Heir(ctx context.Context, id string) (*benchmark.Sealed, error) {
	successor, err := s.Successor(ctx, id)
	if err != nil {
		return nil, err
	}
	return s.Recording(ctx, successor)
}

func (s *Store) whyMissing(ctx context.Context, id string) error {
	successor, err := s.Successor(ctx, id)
	switch {
	case err != nil:
		return err
	case successor != id:
		return fmt.Errorf("%w, and %s took its place", ErrErased, successor)
	}
	return ErrNotFound
}
