package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/store/artifact"
)

// followArtifact takes the name of a run. If that is the file of a CI job's
// artifact, it makes the store inside the command's, and returns the run's id.
func (f *commonFlags) followArtifact(name string) (string, error) {
	info, err := os.Stat(name)
	if isFile := err == nil && info.Mode().IsRegular(); name == "latest" || (!isFile && filepath.Ext(name) != filepath.Ext(artifact.FileName)) {
		return name, nil
	}
	key, err := encrypt.KeyFromEnv()
	if err != nil {
		return "", fmt.Errorf("%s is encrypted: %w", name, err)
	}
	f.store, name, err = artifact.Open(name, filepath.Join(f.root, store.DefaultDir), key)
	return name, err
}
