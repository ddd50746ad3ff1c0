package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// VersionInfo describes a version that the team server knows.
type VersionInfo struct {
	ID        string    `json:"versionId"`
	Cases     int       `json:"cases"`
	CreatedAt time.Time `json:"createdAt"`
}

// AddVersion keeps a lockfile. Its id names its cases, so a second one changes nothing.
func (s *Store) AddVersion(ctx context.Context, lockfile *benchmark.Lockfile) error {
	encoded, err := json.Marshal(lockfile)
	if err != nil {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO versions (id, cases, created_at, lockfile) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			lockfile.Benchmark.VersionID, len(lockfile.Cases), time.Now().UnixNano(), compress(encoded))
		return err
	})
}

// Version returns a version's lockfile, or ErrNotFound.
func (s *Store) Version(ctx context.Context, id string) (*benchmark.Lockfile, error) {
	var encoded []byte
	err := s.db.QueryRowContext(ctx, `SELECT lockfile FROM versions WHERE id = $1`, storableID(id)).Scan(&encoded)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err == nil {
		encoded, err = decompress(encoded)
	}
	if err != nil {
		return nil, fmt.Errorf("version %s: %w", id, err)
	}
	return benchmark.ParseLockfile(encoded)
}

// Versions lists the versions, newest first.
func (s *Store) Versions(ctx context.Context) (versions []VersionInfo, err error) {
	err = s.eachRow(ctx, func(row *sql.Rows) error {
		var version VersionInfo
		var created int64
		err := row.Scan(&version.ID, &version.Cases, &created)
		version.CreatedAt = timeOrNever(created)
		versions = append(versions, version)
		return err
	}, `SELECT id, cases, created_at FROM versions ORDER BY created_at DESC, id`)
	return versions, err
}
