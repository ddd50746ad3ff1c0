//go:build unix

package gateway_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var benchRun = []string{"otis-bench-run-id", "nightly", "otis-bench-case-id", "refund"}

func TestNoStoreIsOpenedUntilABenchSpanComes(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_GATEWAY_QUEUE", filepath.Join(t.TempDir(), "not yet", "there"))
	require.NoError(t, os.Chmod(g.Root, 0o555))
	g.Backend.Answer(http.StatusOK)
	g.Start()
	for _, signal := range signals {
		awaitDelivery(t, g, send(t, g, signal, signal))
	}
	made, err := os.ReadDir(g.Root)
	require.NoError(t, err)
	assert.Empty(t, made)

	require.NoError(t, os.Chmod(g.Root, 0o755))
	send(t, g, "traces", "bench", benchRun...)
	g.Kill()
	stored := g.Benchcol(0, "export", "nightly").Stdout
	assert.Contains(t, stored, "write to [REDACTED:email]")
	assert.Empty(t, requestsWith(g, "bench"))
}

func TestAStoreThatCannotOpenRefusesOnlyBenchSpansAndIsTriedAgain(t *testing.T) {
	g := newGateway(t)
	g.Set("exporters.bench_store.retry_on_failure.enabled=false")
	g.Write(".otis-bench", "a file in the folder's place")
	g.Start()
	assert.Equal(t, http.StatusServiceUnavailable, g.Post("traces", item("traces", "bench", 0), benchRun...))
	assert.Contains(t, g.Log(), "open store .otis-bench/bench.db")
	send(t, g, "traces", "production")
	assert.Equal(t, http.StatusOK, g.Probe("/readyz"))

	require.NoError(t, os.Remove(filepath.Join(g.Root, ".otis-bench")))
	send(t, g, "traces", "bench", benchRun...)
}

func TestAStoreThatIsMisspeltStillStopsTheStart(t *testing.T) {
	g := newGateway(t)
	g.Setenv("BENCHCOL_STORE", "mysql://127.0.0.1/bench")
	assert.Contains(t, g.Exec(2, g.Args...).Stderr, "not a mysql:// URL")
}
