// Package scratch gives benchcol's processes a folder that they can all find
// without environment variables, and that no other user can touch.
package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrForeign marks a folder that someone else made or can write to. No run
// uses such a folder.
var ErrForeign = errors.New("it is not a folder of this user's alone: remove it")

// Find returns where the folder of this name would be. Before any run of this
// user's, its error is fs.ErrNotExist.
func Find(name string) (string, error) {
	info, err := os.Lstat(base())
	if err != nil {
		return "", err
	}
	if !info.IsDir() || !isPrivate(info) {
		return "", fmt.Errorf("%s: %w", base(), ErrForeign)
	}
	return filepath.Join(base(), name), nil
}

// Make returns the folder of this name, creating it if need be.
func Make(name string) (string, error) {
	if err := os.Mkdir(base(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	dir, err := Find(name)
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o700)
}
