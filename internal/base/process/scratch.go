package process

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// errForeign marks a folder that someone else made or can write to. No run
// uses such a folder.
var errForeign = errors.New("it is not a folder of this user's alone: remove it")

// findScratch returns where the folder of this name would be. Before any run of this
// user's, its error is fs.ErrNotExist.
func findScratch(name string) (string, error) {
	info, err := os.Lstat(scratchBase())
	if err != nil {
		return "", err
	}
	if !info.IsDir() || !isPrivate(info) {
		return "", fmt.Errorf("%s: %w", scratchBase(), errForeign)
	}
	return filepath.Join(scratchBase(), name), nil
}

// Scratch returns the folder of this name, creating it if need be.
func Scratch(name string) (string, error) {
	if err := os.Mkdir(scratchBase(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	dir, err := findScratch(name)
	if err != nil {
		return "", err
	}
	return dir, os.MkdirAll(dir, 0o700)
}
