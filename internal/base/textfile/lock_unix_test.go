//go:build unix

package textfile

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWritersWhoLockTheFolderLoseNothing(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "tally")
	var writers sync.WaitGroup
	for range 8 {
		writers.Go(func() {
			defer LockFolder(folder)()
			before, _ := os.ReadFile(path)
			assert.NoError(t, Write(path, append(before, '|'), 0o600))
		})
	}
	writers.Wait()
	tally, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Len(t, tally, 8)
}
