package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// A copy holds this much of a table at a time.
const (
	copyBatchRows  = 200
	copyBatchBytes = 8 << 20
)

// ownTables describe a database and not what it holds, so they are not copied.
var ownTables = []string{"schema_migrations", "loose_objects"}

// Copy copies all that one store held at one moment into another, which must
// be empty, on any engine. It commits all or nothing, and returns the number
// of rows in each table.
func Copy(ctx context.Context, from, to *Store) (map[string]int, error) {
	snapshot, err := from.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return nil, err
	}
	defer func() { _ = snapshot.Rollback() }() // it wrote nothing
	tables, err := selectColumn[string](ctx, snapshot, from.engine.tablesQuery())
	if err != nil {
		return nil, err
	}
	copied := map[string]int{}
	err = to.write(ctx, func(tx *sql.Tx) error {
		if err := to.engine.excludeSpanWriters(ctx, tx); err != nil {
			return err
		}
		// A database may be shared with tables that are not ours.
		known, err := selectColumn[string](ctx, tx, to.engine.tablesQuery())
		if err != nil {
			return err
		}
		tables = slices.DeleteFunc(tables, func(table string) bool {
			return slices.Contains(ownTables, table) || strings.HasPrefix(table, indexTablePrefix) || !slices.Contains(known, table)
		})
		if err := checkEmpty(ctx, tx, tables); err != nil {
			return err
		}
		c := copier{from: from, to: to, snapshot: snapshot, tx: tx}
		for _, table := range tables {
			if copied[table], err = c.copyTable(ctx, table); err != nil {
				return fmt.Errorf("table %s: %w", table, err)
			}
		}
		return to.indexNew(ctx, tx, nil)
	})
	if err != nil {
		return nil, err
	}
	return copied, nil
}

// checkEmpty refuses a merge, since two stores differ in their surrogate keys
// and in what they have erased.
func checkEmpty(ctx context.Context, tx *sql.Tx, tables []string) error {
	for _, table := range tables {
		rows, err := selectColumn[int](ctx, tx, `SELECT 1 FROM `+quoteName(table)+` LIMIT 1`)
		if err != nil {
			return err
		}
		if len(rows) > 0 {
			return fmt.Errorf("the destination must be empty, and its table %s has rows", table)
		}
	}
	return nil
}

type copier struct {
	from, to     *Store
	snapshot, tx *sql.Tx
}

// batch is some rows of a table.
type batch struct {
	table   string
	columns []string
	rows    [][]any
	bytes   int
}

func (c copier) copyTable(ctx context.Context, table string) (count int, err error) {
	rows, err := c.snapshot.QueryContext(ctx, `SELECT * FROM `+quoteName(table))
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	types, err := rows.ColumnTypes()
	if err != nil {
		return 0, err
	}
	b := &batch{table: table}
	for _, column := range types {
		b.columns = append(b.columns, column.Name())
	}
	for ; rows.Next(); count++ {
		if err := b.scan(rows, types); err != nil {
			return 0, err
		}
		if len(b.rows) < copyBatchRows && b.bytes < copyBatchBytes {
			continue
		}
		if err := c.flush(ctx, b); err != nil {
			return 0, err
		}
	}
	if err := rows.Err(); err != nil {
		return 0, err
	}
	if err := c.flush(ctx, b); err != nil {
		return 0, err
	}
	return count, c.to.engine.resumeNumbering(ctx, c.tx, table)
}

func (b *batch) scan(rows *sql.Rows, types []*sql.ColumnType) error {
	row, targets := make([]any, len(types)), make([]any, len(types))
	for i := range row {
		targets[i] = &row[i]
	}
	if err := rows.Scan(targets...); err != nil {
		return err
	}
	for i, value := range row {
		switch value := value.(type) {
		case string:
			// SQLite lets a BLOB hold text, in which PostgreSQL would read escapes.
			if b.bytes += len(value); types[i].DatabaseTypeName() == "BLOB" {
				row[i] = []byte(value)
			}
		case []byte:
			// An empty BLOB is read as nil, which would be written as NULL.
			if b.bytes += len(value); value == nil {
				row[i] = []byte{}
			}
		}
	}
	b.rows = append(b.rows, row)
	return nil
}

func (c copier) flush(ctx context.Context, b *batch) error {
	defer func() { b.rows, b.bytes = nil, 0 }()
	if b.table != "chunks" {
		return b.insert(ctx, c.tx, b.rows)
	}
	// A row's size does not tell that of its object, so few are held at a time.
	for rows := range slices.Chunk(b.rows, parallelObjects) {
		if err := c.copyChunks(ctx, b, rows); err != nil {
			return err
		}
	}
	return nil
}

// copyChunks moves bodies to where the destination keeps them. Two stores never
// share an object, since either may delete it.
func (c copier) copyChunks(ctx context.Context, b *batch, rows [][]any) (err error) {
	id, object, body := slices.Index(b.columns, "id"), slices.Index(b.columns, "object"), slices.Index(b.columns, "body")
	chunks := make([]*chunk, len(rows))
	for i, row := range rows {
		chunks[i] = &chunk{id: row[id].([]byte), object: row[object].(string), body: row[body].([]byte)}
	}
	if err := inParallel(ctx, chunks, c.from.download); err != nil {
		return err
	}
	if err := c.to.upload(ctx, chunks); err != nil {
		return err
	}
	moved := make([][]any, len(rows))
	for i, row := range rows {
		moved[i] = slices.Clone(row)
		moved[i][object], moved[i][body] = chunks[i].object, chunks[i].bodyInRow()
	}
	if err := b.insert(ctx, c.tx, moved); err != nil {
		return err
	}
	return c.to.claimObjects(ctx, c.tx, chunks)
}

func (b *batch) insert(ctx context.Context, tx *sql.Tx, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	names := make([]string, len(b.columns))
	for i, column := range b.columns {
		names[i] = quoteName(column)
	}
	tuples := make([]string, len(rows))
	for i := range rows {
		tuples[i] = placeholders(1+i*len(names), len(names))
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO `+quoteName(b.table)+` (`+strings.Join(names, ", ")+`) VALUES `+strings.Join(tuples, ", "), slices.Concat(rows...)...)
	return err
}

// placeholders writes a list of parameters, such as ($3, $4).
func placeholders(first, count int) string {
	list := make([]string, count)
	for i := range list {
		list[i] = fmt.Sprint("$", first+i)
	}
	return "(" + strings.Join(list, ", ") + ")"
}
