package store

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/storetest"
)

// This package's tests are the conformance suite. They run on SQLite, and
// .ci/stores runs them again on each of the other engines.
var (
	engineUnderTest = storetest.Engine(cmp.Or(os.Getenv("BENCHCOL_TEST_ENGINE"), string(storetest.SQLite)))
	servers         *storetest.Servers
)

func TestMain(m *testing.M) {
	var err error
	if servers, err = storetest.Start(engineUnderTest); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer servers.Stop()
	m.Run()
}

// needs skips a test of what only some engines have.
func needs(t *testing.T, engines ...storetest.Engine) {
	t.Helper()
	if !slices.Contains(engines, engineUnderTest) {
		t.Skipf("it is for %s", engines)
	}
}

// openTemp opens an empty store on the engine under test.
func openTemp(t *testing.T) *Store {
	t.Helper()
	return openAt(t, servers.NewStore(t))
}

func openAt(t *testing.T, location string) *Store {
	t.Helper()
	store, err := Open(t.Context(), location)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	return store
}
