package store

import (
	"context"
	"database/sql"
	"errors"
)

// engine is what SQLite and PostgreSQL do differently. All other SQL is common.
type engine interface {
	// begin starts a transaction that holds a lock until release is called,
	// which must follow its end.
	begin(ctx context.Context, lock lockMode) (tx *sql.Tx, release func(), err error)
	// excludeSpanWriters waits for the spanWriter transactions under way, and
	// holds new ones off until this soleWriter one ends.
	excludeSpanWriters(ctx context.Context, tx *sql.Tx) error
	// insertChunks adds the rows that are new, and the chunks that hold any of
	// them. It returns the number of new rows by chunk id.
	insertChunks(ctx context.Context, tx *sql.Tx, chunks []*chunk) (map[string]int, error)
	// translate turns a migration, which is written for SQLite, into the engine's own.
	translate(migration string) string
	// tablesQuery selects the names of the tables, in the order of their making.
	tablesQuery() string
	// resumeNumbering makes a table number new rows after those copied into it.
	resumeNumbering(ctx context.Context, tx *sql.Tx, table string) error
	// termsValue is the SQL that makes the terms in a parameter, separated by spaces,
	// a value of search_terms.terms.
	termsValue(parameter string) string
	// complete may put the terms that start with a prefix in its place.
	complete(ctx context.Context, terms clause) (clause, error)
	// match makes the condition on search_terms that a row has a term of each clause.
	// Its arguments start a query's, and fill $1.
	match(clauses []clause) (condition string, args []any)
	// survey lets the query planner learn which terms are common.
	survey(ctx context.Context, tx *sql.Tx) error
	// scrub overwrites what deleted rows have left in the database's files.
	scrub(ctx context.Context) error
}

type lockMode int

const (
	// soleWriter transactions run one at a time across all processes, so what
	// one has read still holds when it writes.
	soleWriter lockMode = iota
	// spanWriter transactions only add spans, and run side by side where the engine can.
	spanWriter
)

// turnstile is a mutex that a caller can give up waiting for.
type turnstile chan struct{}

func newTurnstile() turnstile { return make(turnstile, 1) }

func (t turnstile) enter(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turnstile) leave() { <-t }

// IsPermanent reports whether a failed write would fail again however often it
// were tried. A locked, full or unreachable store may recover.
func IsPermanent(err error) bool {
	return errors.Is(err, errUnencodable) || sqliteRefusedData(err) || postgresRefusedData(err)
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// selectColumn returns all values of a query's only column.
func selectColumn[T any](ctx context.Context, from querier, query string, args ...any) (values []T, err error) {
	err = eachRowIn(ctx, from, func(row *sql.Rows) error {
		var value T
		err := row.Scan(&value)
		values = append(values, value)
		return err
	}, query, args...)
	return values, err
}

func eachRowIn(ctx context.Context, from querier, visit func(*sql.Rows) error, query string, args ...any) error {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}
