package replay

import (
	"embed"
	"io/fs"
)

//go:embed seam/seam.go seam/node/benchcol-* seam/python/benchcol_*.py
var seams embed.FS

// Seams holds the files that `benchcol init` copies into a project: seam.go, and
// the seam and adapters in node/ (each as .ts and .mjs) and python/.
func Seams() fs.FS {
	files, _ := fs.Sub(seams, "seam") // fails only on an invalid name
	return files
}
