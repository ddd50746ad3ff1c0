//go:build unix

package versions_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/dev/internal/projecttest"
	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/cases/source"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const secret = "a secret for this test only"

// clone has what a project commits, and no store.
func clone(t *testing.T) (p *projecttest.Project, ids []string) {
	p, ids, _ = shop(t, encrypt.Variable, secret)
	require.NoError(t, os.RemoveAll(filepath.Join(p.Root, ".otis-bench")))
	return p, ids
}

func TestAFreshCloneRunsFromTheBundle(t *testing.T) {
	p, ids := clone(t)
	assert.NotContains(t, p.Read(source.BundleName)+p.Read(benchmark.LockfileName), "teapot")
	assert.Equal(t, 2, run(p, 0).Passed)
	assert.Equal(t, 1, run(p, 0, "--case", ids[1]).CaseRuns)

	bundle := p.Read(source.BundleName)
	p.Benchcol(0, "pin", "--update", "--case", ids[0], "--weight", "2")
	assert.Equal(t, bundle, p.Read(source.BundleName), "the same recordings leave the file alone")

	p.Write("more.jsonl", chat("And my mug?", "get_order", `{"id":3}`, `{"id":3}`))
	p.Benchcol(0, "record", "--synthetic", "more.jsonl")
	assert.Contains(t, p.Benchcol(0, "pin", "--add").Stdout, "1 added, 0 removed, 0 changed")
	require.NoError(t, os.RemoveAll(filepath.Join(p.Root, ".otis-bench")))
	assert.Contains(t, p.Benchcol(0, "resolve").Stdout, "Wrote 3 cases")
}

func TestAPinThatCannotWriteItsLockfileLeavesTheBundle(t *testing.T) {
	p, ids, _ := shop(t, encrypt.Variable, secret)
	bundle, lockfile := p.Read(source.BundleName), filepath.Join(p.Root, benchmark.LockfileName)
	require.NoError(t, os.Remove(lockfile))
	require.NoError(t, os.Mkdir(lockfile, 0o755))
	assert.Contains(t, p.Benchcol(2, "pin", "--case", ids[0]).Stderr, "write "+benchmark.LockfileName)
	assert.Equal(t, bundle, p.Read(source.BundleName))
}

func TestABundleThatCannotBeTrustedWritesNothing(t *testing.T) {
	p, _ := clone(t)
	refused := func(cause string) {
		t.Helper()
		for _, command := range []string{"resolve", "run"} {
			assert.Contains(t, p.Benchcol(2, command).Stderr, cause)
			assert.NoDirExists(t, filepath.Join(p.Root, ".otis-bench"))
		}
	}
	bundle := p.Read(source.BundleName)
	for _, at := range []int{0, 40, 100, len(bundle) / 2, len(bundle) - 1} {
		changed := []byte(bundle)
		changed[at] ^= 1
		p.Write(source.BundleName, string(changed))
		refused("damaged")
	}
	for _, resized := range []string{bundle[:len(bundle)-1], bundle + "\n", ""} {
		p.Write(source.BundleName, resized)
		refused("damaged")
	}
	p.Write(source.BundleName, bundle)
	p.Setenv(encrypt.Variable, "a secret of another team")
	refused("is not the key")
	p.Setenv(encrypt.Variable, "")
	refused(encrypt.Variable + " is not set")
}

func TestAChangedRecordingInASoundBundleIsRefused(t *testing.T) {
	p, ids, _ := shop(t, encrypt.Variable, secret)
	recordings := p.Recordings()
	require.NoError(t, os.RemoveAll(filepath.Join(p.Root, ".otis-bench")))
	t.Setenv(encrypt.Variable, secret)
	key, err := encrypt.KeyFromEnv()
	require.NoError(t, err)
	recordings[1].Bytes[len(recordings[1].Bytes)/2] ^= 1
	recordings[1].Hash = benchmark.Hash(recordings[1].Bytes)
	changed := source.Recordings{}
	for _, recording := range recordings {
		changed.Put(recording.ID, recording)
	}
	bundle, err := source.EncodeBundle(p.Root, key, ids, changed)
	require.NoError(t, err)
	p.Write(source.BundleName, string(bundle))

	assert.Contains(t, p.Benchcol(2, "resolve").Stderr, ids[1])
	assert.NoDirExists(t, filepath.Join(p.Root, ".otis-bench"))
}
