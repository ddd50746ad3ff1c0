package store

import (
	"context"
	"database/sql"
	"errors"
)

// GateState is what CI jobs leave for later ones, as the team server's JSON. What
// is absent is nil.
type GateState struct {
	// Baseline is one version's, and BaselineRun the run that Prune then keeps.
	Baseline    []byte
	BaselineRun string
	// Isolation is shared by all versions.
	Isolation []byte
}

type rowReader interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// GateState reads the state of a version.
func (s *Store) GateState(ctx context.Context, versionID string) (GateState, error) {
	return readGateState(ctx, s.db, versionID)
}

// LatestBaselineVersion names the version whose baseline ran last, or is empty.
func (s *Store) LatestBaselineVersion(ctx context.Context) (versionID string, _ error) {
	err := s.db.QueryRowContext(ctx, `SELECT baselines.version_id FROM baselines LEFT JOIN runs ON runs.id = run_id
		ORDER BY COALESCE(started_at, 0) DESC LIMIT 1`).Scan(&versionID)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return versionID, err
}

func readGateState(ctx context.Context, from rowReader, versionID string) (state GateState, err error) {
	err = from.QueryRowContext(ctx, `SELECT run_id, body FROM baselines WHERE version_id = $1`, versionID).Scan(&state.BaselineRun, &state.Baseline)
	if state.Baseline, err = optionalBody(state.Baseline, err); err != nil {
		return state, err
	}
	err = from.QueryRowContext(ctx, `SELECT body FROM isolation`).Scan(&state.Isolation)
	state.Isolation, err = optionalBody(state.Isolation, err)
	return state, err
}

func optionalBody(body []byte, err error) ([]byte, error) {
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return decompress(body)
}

// UpdateGateState applies change with no other writer in between. change must
// not use the store.
func (s *Store) UpdateGateState(ctx context.Context, versionID string, change func(GateState) (GateState, error)) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		state, err := readGateState(ctx, tx, versionID)
		if err == nil {
			state, err = change(state)
		}
		if err == nil && state.Baseline != nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO baselines (version_id, run_id, body) VALUES ($1, $2, $3)
				ON CONFLICT (version_id) DO UPDATE SET run_id = excluded.run_id, body = excluded.body`, versionID, state.BaselineRun, compress(state.Baseline))
		}
		if err == nil && state.Isolation != nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO isolation (id, body) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET body = excluded.body`, compress(state.Isolation))
		}
		return err
	})
}
