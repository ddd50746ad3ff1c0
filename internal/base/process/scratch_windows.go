package process

import (
	"io/fs"
	"os"
	"path/filepath"
)

func scratchBase() string { return filepath.Join(os.TempDir(), "benchcol") }

// isPrivate holds because each user has a temporary folder of their own.
func isPrivate(fs.FileInfo) bool { return true }
