//go:build unix

// Package recording_test drives the real binary from production traces to a
// replay, and searches all that it wrote for what it must not keep.
package recording_test

import (
	"bytes"
	"database/sql"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/store"
)

type recorded struct {
	Recordings, Skipped []string
	Added               int
}

func record(p *projecttest.Project, args ...string) (r recorded) {
	p.Benchcol(0, append([]string{"record", "--json"}, args...)...).JSON(&r)
	return r
}

type report struct {
	RunID   string
	Passed  int
	Tiers   map[string]int
	Retired []string
}

func run(p *projecttest.Project, args ...string) (r report) {
	p.Benchcol(0, append([]string{"run", "--json"}, args...)...).JSON(&r)
	return r
}

// replayAll pins what was recorded, and repeats each recording's calls.
func replayAll(p *projecttest.Project) report {
	p.Benchcol(0, "pin")
	p.WriteScript(projecttest.FaithfulScript(p.Recordings()))
	return run(p)
}

// filesOf returns the bytes of every file that benchcol wrote.
func filesOf(t *testing.T, p *projecttest.Project) string {
	var all strings.Builder
	all.WriteString(p.Read("otis-benchmark.lock.json"))
	require.NoError(t, fs.WalkDir(os.DirFS(p.Root), store.DefaultDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			all.WriteString(p.Read(name))
		}
		return err
	}))
	return all.String()
}

func openDatabase(t *testing.T, p *projecttest.Project) *sql.DB {
	db, err := sql.Open("sqlite", store.DefaultPath(p.Root))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func column(t *testing.T, db *sql.DB, query string) (values [][]byte) {
	rows, err := db.Query(query)
	require.NoError(t, err)
	defer rows.Close()
	for rows.Next() {
		var value []byte
		require.NoError(t, rows.Scan(&value))
		values = append(values, value)
	}
	require.NoError(t, rows.Err())
	return values
}

// everythingKept adds every cell of the store to the files, decompressed where
// it is compressed, and gives it all in lower case.
func everythingKept(t *testing.T, p *projecttest.Project) string {
	decoder, err := zstd.NewReader(nil)
	require.NoError(t, err)
	defer decoder.Close()
	all, db := []byte(filesOf(t, p)), openDatabase(t, p)
	for _, query := range column(t, db, `SELECT 'SELECT "' || c.name || '" FROM ' || t.name
		FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'`) {
		for _, cell := range column(t, db, string(query)) {
			if plain, err := decoder.DecodeAll(cell, nil); err == nil {
				cell = plain
			}
			all = append(append(all, cell...), '\n')
		}
	}
	return string(bytes.ToLower(all))
}
