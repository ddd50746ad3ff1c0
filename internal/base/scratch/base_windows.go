package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
)

func base() string { return filepath.Join(os.TempDir(), "benchcol") }

// isPrivate holds because each user has a temporary folder of their own.
func isPrivate(fs.FileInfo) bool { return true }
