// Package artifact carries a CI job's runs to a laptop. The file is a zip of a
// small store and the workers' logs, encrypted under the bundle's secret.
package artifact

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/benchcol/benchcol/internal/base/encrypt"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/privacy/policy"
	"github.com/benchcol/benchcol/internal/store"
)

// FileName is the artifact's name in a job's output folder.
const FileName = "run.age"

const (
	formatVersion = 1
	indexName     = "artifact.json"
	storeName     = "bench.db"
)

type index struct {
	ArtifactVersion int    `json:"artifactVersion"`
	RunID           string `json:"runId"`
}

// Runs is the job's store.
type Runs interface {
	CopyRun(ctx context.Context, id string, to *store.Store) error
}

// Content is what goes into an artifact.
type Content struct {
	Store Runs
	// RunIDs are copied from Store with their verdict, and RunID is the one to show first.
	RunIDs []string
	RunID  string
	// Recordings are those of the cases that did not pass. They go in only if Policy admits them.
	Recordings []*benchmark.Sealed
	Policy     *policy.Policy
	// Logs has a folder for each run.
	Logs string
}

// Write makes the artifact at path.
func Write(ctx context.Context, path string, key encrypt.Key, content Content) error {
	dir, err := os.MkdirTemp("", "benchcol-artifact-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := content.gather(ctx, dir); err != nil {
		return err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close()); err != nil {
		return err
	}
	encrypted, err := key.Encrypt(packed.Bytes())
	if err != nil {
		return err
	}
	return textfile.Write(path, encrypted, 0o644)
}

func (c Content) gather(ctx context.Context, dir string) (err error) {
	db, err := store.Open(ctx, filepath.Join(dir, storeName))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	admitted := slices.DeleteFunc(slices.Clone(c.Recordings), func(r *benchmark.Sealed) bool { return !c.Policy.Admits(r.Recording) })
	if _, err := db.AddRecordings(ctx, admitted); err != nil {
		return err
	}
	for _, runID := range c.RunIDs {
		if err := c.Store.CopyRun(ctx, runID, db); err != nil {
			return err
		}
		err := os.CopyFS(filepath.Join(dir, "runs", runID), os.DirFS(filepath.Join(c.Logs, runID)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	encoded, err := json.Marshal(index{formatVersion, c.RunID})
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, indexName), encoded, 0o600)
}

// Open unpacks the artifact at path into a folder of its own under parent. It
// returns the store there, and the run to show.
func Open(path, parent string, key encrypt.Key) (location, runID string, err error) {
	encrypted, err := os.ReadFile(path)
	if err != nil {
		return "", "", err
	}
	packed, err := key.Decrypt(encrypted)
	if err != nil {
		return "", "", fmt.Errorf("%s: %w", path, err)
	}
	var found index
	var listed []byte
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err == nil {
		listed, err = fs.ReadFile(archive, indexName)
	}
	if err != nil || json.Unmarshal(listed, &found) != nil || found.ArtifactVersion != formatVersion {
		return "", "", fmt.Errorf("%s is not a run's artifact of version %d", path, formatVersion)
	}
	dir := filepath.Join(parent, benchmark.ShortID("artifact", benchmark.Hash(encrypted)))
	return filepath.Join(dir, storeName), found.RunID, unpack(archive, dir)
}

// unpack leaves a folder that is there already, which may hold later runs too.
func unpack(archive fs.FS, dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := store.MakeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	return textfile.WriteFolder(dir, archive)
}
