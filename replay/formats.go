package replay

import (
	"bytes"
	"io"

	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// Manifest is a valid otis-benchmark.json.
type Manifest struct {
	manifest *benchmark.Manifest
}

// ReadManifest reads the bytes of otis-benchmark.json. An unknown key or kind
// is an error.
func ReadManifest(data []byte) (*Manifest, error) {
	manifest, err := parseText(data, benchmark.ParseManifest)
	if err != nil {
		return nil, err
	}
	return &Manifest{manifest}, nil
}

// Lockfile is a valid otis-benchmark.lock.json.
type Lockfile struct {
	lockfile *benchmark.Lockfile
}

// ReadLockfile reads the bytes of otis-benchmark.lock.json. One that was edited
// by hand is an error.
func ReadLockfile(data []byte) (*Lockfile, error) {
	lockfile, err := parseText(data, benchmark.ParseLockfile)
	if err != nil {
		return nil, err
	}
	return &Lockfile{lockfile}, nil
}

// VersionID names the version that the lockfile pins.
func (l *Lockfile) VersionID() string {
	return l.lockfile.Benchmark.VersionID
}

func parseText[T any](data []byte, parse func([]byte) (*T, error)) (*T, error) {
	text, err := io.ReadAll(textfile.NewReader(bytes.NewReader(data)))
	if err != nil {
		return nil, err
	}
	return parse(text)
}

// Recording is one sealed turn of a conversation.
type Recording struct {
	sealed *benchmark.Sealed
	// fixtures are its case's, if it came from ResolveLockfile.
	fixtures []benchmark.Fixture
}

// ReadRecording reads a recording, as `benchcol recordings show --json` prints it.
func ReadRecording(data []byte) (*Recording, error) {
	sealed, err := benchmark.OpenRecording(data)
	if err != nil {
		return nil, err
	}
	return &Recording{sealed: sealed}, nil
}

// ID is made from the recording's content. It is also the id of its case.
func (r *Recording) ID() string {
	return r.sealed.ID
}
