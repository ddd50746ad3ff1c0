// Package versions_test measures reading a version from its bundle. The peer is
// decoding the same recordings from plain bytes in memory.
package versions_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/testkit/genaitest"
)

func BenchmarkBundle(b *testing.B) {
	const secret = "a secret for this benchmark"
	conversations := genaitest.Corpus(b, "tau-airline/conversations.jsonl")
	p := projecttest.New(b)
	p.Setenv(encrypt.Variable, secret)
	b.Setenv(encrypt.Variable, secret)
	p.Pin(conversations)
	recordings := p.Recordings()
	lockfile, err := benchmark.LoadLockfile(p.Root)
	require.NoError(b, err)
	bundle, err := os.Stat(source.BundlePath(p.Root))
	require.NoError(b, err)

	for b.Loop() {
		start, plain := time.Now(), 0
		for _, recording := range recordings {
			_, err := benchmark.OpenRecording(recording.Bytes)
			require.NoError(b, err)
			plain += len(recording.Bytes)
		}
		peer := time.Since(start)

		start = time.Now()
		version, err := source.Load(b.Context(), source.Settings{Root: p.Root, Store: filepath.Join(p.Root, "absent.db")}, lockfile, lockfile.Cases)
		require.NoError(b, err)
		b.ReportMetric(time.Since(start).Seconds()/peer.Seconds(), "x-decode")
		b.ReportMetric(float64(len(version.Cases)), "cases")
		b.ReportMetric(float64(plain)/1e3, "plain-kB")
		b.ReportMetric(float64(bundle.Size())/1e3, "bundle-kB")
	}
}
