package gate

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/benchcol/benchcol/internal/store"
)

const baselineFileVersion = 1

// baselineFile holds one baseline: the version that the default branch pins.
type baselineFile struct {
	BaselineVersion int `json:"baselineVersion"`
	State
}

// BaselinePath is the file of a repository whose user named no other.
func BaselinePath(root string) string { return filepath.Join(root, store.DefaultDir, "baseline.json") }

// Local keeps the state where there is no server: in one file, which the CI
// system carries from job to job.
type Local struct {
	Path string
	// Warn is told of a file that cannot be used.
	Warn func(string)
}

// State has the file's baseline only if that is the version's.
func (l *Local) State(ctx context.Context, versionID string) (State, error) {
	state, err := l.Latest(ctx)
	if state.Baseline != nil && state.Baseline.Key.VersionID != versionID {
		state.Baseline = nil
	}
	return state, err
}

// Latest passes over a file that it cannot use. Nobody can repair a cache entry,
// and without a baseline a job is only stricter.
func (l *Local) Latest(context.Context) (State, error) {
	state, err := l.read()
	if err != nil {
		l.Warn(fmt.Sprintf("the job has no baseline: %v", err))
	}
	return state, nil
}

func (l *Local) read() (State, error) {
	var file baselineFile
	switch err := readJSON(l.Path, &file); {
	case errors.Is(err, fs.ErrNotExist):
		return State{}, nil
	case err != nil:
		return State{}, err
	case file.BaselineVersion != baselineFileVersion:
		return State{}, fmt.Errorf("%s is not a baseline file of version %d", l.Path, baselineFileVersion)
	}
	return file.State, nil
}

// Finish rewrites the file if the job probed, or became the baseline.
func (l *Local) Finish(_ context.Context, result *Result) error {
	state, _ := l.read() // State has warned of it
	state = state.After(result)
	if result.Probe == nil && !result.Admission.Admitted {
		return nil
	}
	if err := writeJSON(l.Path, baselineFile{baselineFileVersion, state}); err != nil {
		result.Admission.Admitted, result.Admission.Reason = false, "its file could not be written"
		return fmt.Errorf("save the baseline: %w", err)
	}
	return nil
}

// Update applies change to the file.
func (l *Local) Update(_ context.Context, _ string, change func(*State)) error {
	state, err := l.read()
	if err != nil {
		return err
	}
	change(&state)
	return writeJSON(l.Path, baselineFile{baselineFileVersion, state})
}
