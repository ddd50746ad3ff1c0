// Package store keeps recordings, runs and spans. It holds all of the SQL.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// DefaultDir is the folder, in the repository root, for what is not committed.
const DefaultDir = ".otis-bench"

// DefaultPath is the store of a repository whose user named no other.
func DefaultPath(root string) string {
	return filepath.Join(root, DefaultDir, "bench.db")
}

// ErrNotFound means that the store has no such recording or run.
var ErrNotFound = errors.New("not found")

// Store is safe for concurrent use, also beside other processes.
type Store struct {
	db     *sql.DB
	engine engine
	bucket *bucket // nil if chunks are written to the database
}

// Open opens the store at location, the path of a SQLite file or a postgres://
// URL, creating its tables and migrating them as needed.
func Open(ctx context.Context, location string) (*Store, error) {
	store, err := connect(ctx, location)
	if err != nil {
		return nil, err
	}
	return store.migrated(ctx, location)
}

// OpenInMemory makes an empty store that leaves nothing on disk.
func OpenInMemory(ctx context.Context) (*Store, error) {
	db, err := sql.Open("sqlite", "file::memory:?_pragma=temp_store(MEMORY)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	return (&Store{db: db, engine: &sqliteEngine{db: db, writing: newTurnstile()}}).migrated(ctx, "in memory")
}

// OpenExisting is Open for readers: a missing store is fs.ErrNotExist.
func OpenExisting(ctx context.Context, location string) (*Store, error) {
	if err := CheckLocation(location); err != nil {
		return nil, err
	}
	missing := fmt.Errorf("store %s: %w; `benchcol record` creates it, and --store names another", Display(location), fs.ErrNotExist)
	if IsFile(location) {
		if _, err := os.Stat(location); errors.Is(err, fs.ErrNotExist) {
			return nil, missing
		}
		return Open(ctx, location)
	}
	store, err := connect(ctx, location)
	if err != nil {
		return nil, err
	}
	if tables, err := selectColumn[string](ctx, store.db, store.engine.tablesQuery()); err == nil && !slices.Contains(tables, "schema_migrations") {
		return nil, errors.Join(missing, store.Close())
	}
	return store.migrated(ctx, location)
}

func connect(ctx context.Context, location string) (store *Store, err error) {
	if err := CheckLocation(location); err != nil {
		return nil, err
	}
	if IsFile(location) {
		store, err = openSQLite(ctx, location)
	} else {
		parsed, _ := parseLocation(location) // checked above
		store, err = openPostgres(ctx, parsed)
	}
	if err != nil {
		return nil, fmt.Errorf("open store %s: %w", Display(location), err)
	}
	return store, nil
}

func (s *Store) migrated(ctx context.Context, location string) (*Store, error) {
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("open store %s: %w", Display(location), err), s.Close())
	}
	return s, nil
}

// Ping reports whether the database and the bucket answer.
func (s *Store) Ping(ctx context.Context) error {
	if err := s.db.PingContext(ctx); err != nil || s.bucket == nil {
		return err
	}
	return s.bucket.check(ctx)
}

// Close releases the database.
func (s *Store) Close() error {
	if s.bucket != nil {
		s.bucket.close()
	}
	return s.db.Close()
}

// write commits all that work does, or none of it, as the sole writer.
func (s *Store) write(ctx context.Context, work func(*sql.Tx) error) error {
	return s.transact(ctx, soleWriter, work)
}

func (s *Store) transact(ctx context.Context, lock lockMode, work func(*sql.Tx) error) error {
	tx, release, err := s.engine.begin(ctx, lock)
	if err != nil {
		return err
	}
	defer release()
	defer func() { _ = tx.Rollback() }() // after a failure, the cause matters more
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// eachRow runs a query and calls visit on every row. visit must not use the
// store, or enough callers at once would each wait for a second connection.
func (s *Store) eachRow(ctx context.Context, visit func(*sql.Rows) error, query string, args ...any) error {
	return eachRowIn(ctx, s.db, visit, query, args...)
}

// inserted runs an INSERT that ignores conflicts, and says whether it added a row.
func inserted(ctx context.Context, insert *sql.Stmt, args ...any) (bool, error) {
	result, err := insert.ExecContext(ctx, args...)
	if err != nil {
		return false, err
	}
	count, err := result.RowsAffected()
	return count > 0, err
}

type statement struct {
	query string
	args  []any
}

func execAll(ctx context.Context, tx *sql.Tx, statements []statement) error {
	for _, each := range statements {
		if _, err := tx.ExecContext(ctx, each.query, each.args...); err != nil {
			return err
		}
	}
	return nil
}
