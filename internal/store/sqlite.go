package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/benchcol/benchcol/internal/base/prose"
)

const (
	// A commit is synced, so what was acknowledged survives a power cut.
	sqliteOptions  = "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)"
	maxConnections = 8
	openAttempts   = 100
	maxCompletions = 32
)

type sqliteEngine struct {
	db *sql.DB
	// writing queues this process's writers, who would otherwise poll for
	// SQLite's single write lock.
	writing turnstile
}

func openSQLite(ctx context.Context, path string) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: sqliteOptions}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)

	// When processes open a new file together, the switch to WAL fails at once
	// and does not wait out the busy timeout.
	for range openAttempts {
		if err = db.PingContext(ctx); !hasCode(err, sqlite3.SQLITE_BUSY) {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &Store{db: db, engine: &sqliteEngine{db: db, writing: newTurnstile()}}, nil
}

func (e *sqliteEngine) begin(ctx context.Context, _ lockMode) (*sql.Tx, func(), error) {
	if err := e.writing.enter(ctx); err != nil {
		return nil, nil, err
	}
	tx, err := e.db.BeginTx(ctx, nil)
	if err != nil {
		e.writing.leave()
		return nil, nil, err
	}
	return tx, e.writing.leave, nil
}

func (*sqliteEngine) insertChunks(ctx context.Context, tx *sql.Tx, chunks []*chunk) (map[string]int, error) {
	insertFacts, err := tx.PrepareContext(ctx, `INSERT INTO facts (`+factColumns+`)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT DO NOTHING`)
	if err != nil {
		return nil, err
	}
	defer insertFacts.Close()
	insertChunk, err := tx.PrepareContext(ctx, `INSERT INTO chunks (`+chunkColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`)
	if err != nil {
		return nil, err
	}
	defer insertChunk.Close()

	// The transaction follows ctx. Statements need not, and watching it would
	// cost a goroutine for each.
	ctx = context.WithoutCancel(ctx)
	stored := map[string]int{}
	for _, c := range chunks {
		for i := range c.rows {
			isNew, err := inserted(ctx, insertFacts, c.factValues(i)...)
			if err != nil {
				return nil, err
			}
			if isNew {
				stored[string(c.id)]++
			}
		}
		if stored[string(c.id)] == 0 {
			continue
		}
		if _, err := insertChunk.ExecContext(ctx, c.values()...); err != nil {
			return nil, err
		}
	}
	return stored, nil
}

// SQLite has one writer at a time, and numbers a row after the highest there is.
func (*sqliteEngine) excludeSpanWriters(context.Context, *sql.Tx) error      { return nil }
func (*sqliteEngine) resumeNumbering(context.Context, *sql.Tx, string) error { return nil }

func (*sqliteEngine) translate(migration string) string { return migration }

func (*sqliteEngine) survey(context.Context, *sql.Tx) error { return nil }

func (*sqliteEngine) termsValue(parameter string) string { return parameter }

// complete spares FTS5 from gathering every row of a prefix before it gives the first.
func (e *sqliteEngine) complete(ctx context.Context, terms clause) (whole clause, _ error) {
	if len(terms) != 1 || !terms[0].IsPrefix {
		return terms, nil
	}
	prefix := terms[0].Term
	for from := prefix; len(whole) < maxCompletions; {
		next, err := selectColumn[string](ctx, e.db, `SELECT term FROM search_vocabulary WHERE term >= $1 LIMIT 1`, from)
		switch {
		case err != nil:
			return nil, err
		case len(next) > 0 && strings.HasPrefix(next[0], prefix):
			whole, from = append(whole, prose.Sought{Term: next[0]}), next[0]+"\x01"
		case len(whole) > 0:
			return whole, nil
		default:
			return terms, nil
		}
	}
	return terms, nil
}

func (*sqliteEngine) match(clauses []clause) (string, []any) {
	return `search_terms MATCH $1`, []any{matchSyntax{quote: `"`, prefix: `*`, or: ` OR `, and: ` AND `}.spell(clauses)}
}

func (*sqliteEngine) tablesQuery() string {
	return `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY rowid`
}

// createPrivate makes the file readable by its owner alone, since it holds
// case text. An existing file is never opened: closing it would drop the locks
// that this process's other connections hold on it.
func createPrivate(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// MakeDir creates a folder for case text. DefaultDir also gets a file that
// keeps it out of git.
func MakeDir(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ignore := filepath.Join(dir, ".gitignore")
	if _, err := os.Stat(ignore); filepath.Base(dir) != DefaultDir || err == nil {
		return nil
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o600)
}

func sqliteRefusedData(err error) bool {
	return hasCode(err, sqlite3.SQLITE_TOOBIG) || hasCode(err, sqlite3.SQLITE_CONSTRAINT)
}

func hasCode(err error, primary int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == primary
}
