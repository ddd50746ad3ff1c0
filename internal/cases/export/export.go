// Package export lays a version's cases out as files, with the replay files
// of vitest-evals.
package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/world"
)

const caseRecordVersion = 1

// place is a folder, in which a case's entry is its id and a suffix.
type place struct{ folder, suffix string }

var (
	records    = place{"cases", ".record.json"}
	recordings = place{"recordings", ".json"}
	replays    = place{"replay", ""}
)

func (p place) of(id string) string {
	return path.Join(p.folder, id+p.suffix)
}

// caseRecord describes a case without any of its text.
type caseRecord struct {
	RecordVersion int    `json:"recordVersion"`
	VersionID     string `json:"versionId"`
	benchmark.Case
	Retired    bool              `json:"retired"`
	Assertions *benchmark.Checks `json:"assertions,omitzero"`
}

// Set gathers the files in memory, so that a bad case is found before the
// first of them is written.
type Set struct {
	VersionID     string
	Manifest      *benchmark.Manifest
	ReplayVersion string
	Warnings      []string

	files []file
}

type file struct {
	path string
	data []byte
}

// Add takes a live case.
func (s *Set) Add(pinned benchmark.Case, recording *benchmark.Sealed) error {
	answers, err := world.New(s.Manifest, recording)
	if err != nil {
		return err
	}
	calls, warnings, err := replayFiles(recording.Recording, s.ReplayVersion)
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		s.Warnings = append(s.Warnings, fmt.Sprintf("case %s: %s", pinned.ID, warning))
	}
	for _, call := range calls {
		s.files = append(s.files, file{path.Join(replays.of(pinned.ID), call.Path), call.Body})
	}
	s.files = append(s.files, file{recordings.of(pinned.ID), recording.Bytes})
	return s.addRecord(caseRecord{Case: pinned, Assertions: new(answers.Checks())})
}

// AddRetired takes a case whose recording is gone.
func (s *Set) AddRetired(pinned benchmark.Case) error {
	return s.addRecord(caseRecord{Case: pinned, Retired: true})
}

func (s *Set) addRecord(record caseRecord) error {
	record.RecordVersion, record.VersionID = caseRecordVersion, s.VersionID
	data, err := json.Marshal(record, jsontext.WithIndent("  "), jsonvalue.Lenient)
	s.files = append(s.files, file{records.of(record.ID), append(data, '\n')})
	return err
}

// Write replaces the case files under dir. No link there leads it outside.
func (s *Set) Write(dir string) error {
	if err := store.MakeDir(dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := errors.Join(records.clear(root), recordings.clear(root), replays.clear(root)); err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	for _, f := range s.files {
		err := root.MkdirAll(path.Dir(f.path), 0o700)
		if err == nil {
			err = root.WriteFile(f.path, f.data, 0o600)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
	}
	return nil
}

// clear removes what an earlier version left, and nothing of the user's own.
func (p place) clear(root *os.Root) error {
	entries, err := fs.ReadDir(root.FS(), p.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), p.suffix); ok && benchmark.IsCaseID(id) {
			err = errors.Join(err, root.RemoveAll(p.of(id)))
		}
	}
	return err
}

// RemoveText removes from dir the files that hold these cases' text.
func RemoveText(dir string, ids []string) error {
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer root.Close()
	for _, id := range ids {
		if benchmark.IsCaseID(id) {
			err = errors.Join(err, root.RemoveAll(recordings.of(id)), root.RemoveAll(replays.of(id)))
		}
	}
	return err
}
