// Package storetest gives tests stores on every engine, with real servers on
// loopback. `.ci/stores go test ...` installs the servers and tells it where.
package storetest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// programsVariable names the folder that holds postgres and weed.
const programsVariable = "BENCHCOL_TEST_SERVERS"

// Password is that of the database and of the object store, for tests that
// check that it is never printed.
const Password = "never-print-4f1c"

// Engine is a kind of store.
type Engine string

// The kinds of store.
const (
	SQLite     Engine = "sqlite"
	Postgres   Engine = "postgres"
	PostgresS3 Engine = "postgres-s3"
)

// Engines lists every kind of store.
var Engines = []Engine{SQLite, Postgres, PostgresS3}

// Servers are those that one engine needs.
type Servers struct {
	Database *Database // nil for SQLite
	Objects  *Objects  // nil unless for PostgresS3
	stores   atomic.Int64
}

// Programs gives the folder of the programs that .ci/stores installs, and skips
// a test that does not run under it.
func Programs(tb testing.TB) string {
	tb.Helper()
	dir := os.Getenv(programsVariable)
	if dir == "" {
		tb.Skip("it needs PostgreSQL: run it under .ci/stores")
	}
	return dir
}

// New starts servers that stop with the test. It skips a test that needs some
// and does not run under .ci/stores.
func New(tb testing.TB, engine Engine) *Servers {
	tb.Helper()
	if engine != SQLite {
		Programs(tb)
	}
	servers, err := Start(engine)
	require.NoError(tb, err)
	tb.Cleanup(servers.Stop)
	return servers
}

// Start is New for a TestMain, which must call Stop.
func Start(engine Engine) (*Servers, error) {
	s := &Servers{}
	var err error
	switch {
	case engine == SQLite:
	case os.Getenv(programsVariable) == "":
		err = errors.New(programsVariable + " is not set: run the tests under .ci/stores")
	case engine == Postgres:
		s.Database, err = startDatabase()
	case engine == PostgresS3:
		if s.Objects, err = startObjects(); err == nil {
			s.Database, err = startDatabase()
		}
	default:
		err = fmt.Errorf("engine %q is none of %q", engine, Engines)
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Stop ends the servers and removes their files.
func (s *Servers) Stop() {
	if s.Database != nil {
		s.Database.remove()
	}
	if s.Objects != nil {
		s.Objects.remove()
	}
}

// Size is what a store that nobody has open takes up: its tables, indexes and objects.
func (s *Servers) Size(tb testing.TB, location string) (size int64) {
	tb.Helper()
	if s.Database == nil {
		file, err := os.Stat(location)
		require.NoError(tb, err)
		return file.Size()
	}
	if s.Objects != nil {
		_, size = s.Objects.Usage(tb, location)
	}
	return size + s.Database.size(tb, location)
}

// NewStore returns the location of a store that does not exist yet.
func (s *Servers) NewStore(tb testing.TB) string {
	tb.Helper()
	if s.Database == nil {
		// The name is one that a URI would misread.
		return filepath.Join(tb.TempDir(), "a b%20#c", "bench.db")
	}
	name := fmt.Sprint("store", s.stores.Add(1))
	location := s.Database.create(tb, name)
	if s.Objects != nil {
		location += "&" + s.Objects.params(name)
	}
	return location
}
