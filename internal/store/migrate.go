package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
)

// A migration's place in name order is its schema version. One that has been
// released is never edited. It is written for SQLite, with the types INTEGER,
// BIGINT, TEXT and BLOB in capitals, and the engine translates it.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings the schema up to date under the write lock, so processes that
// start together apply each step once.
func (s *Store) migrate(ctx context.Context) error {
	steps, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	const currentVersion = `SELECT COALESCE(MAX(version), 0) FROM schema_migrations`
	var version int
	// The usual case takes no write lock.
	if s.db.QueryRowContext(ctx, currentVersion).Scan(&version) == nil && version == len(steps) {
		return nil
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS schema_migrations (version BIGINT PRIMARY KEY)`); err != nil {
			return err
		}
		if err := tx.QueryRowContext(ctx, currentVersion).Scan(&version); err != nil {
			return err
		}
		if version > len(steps) {
			return fmt.Errorf("its schema is version %d, and this benchcol reads up to %d: upgrade benchcol", version, len(steps))
		}
		for i := version; i < len(steps); i++ {
			if err := s.applyMigration(ctx, tx, steps[i], i+1); err != nil {
				return fmt.Errorf("migrate to schema version %d: %w", i+1, err)
			}
		}
		return s.indexNew(ctx, tx, nil)
	})
}

func (s *Store) applyMigration(ctx context.Context, tx *sql.Tx, name string, version int) error {
	script, err := migrations.ReadFile(name)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, s.engine.translate(string(script))); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO schema_migrations (version) VALUES ($1)`, version)
	return err
}
