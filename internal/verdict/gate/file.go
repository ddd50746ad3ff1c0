package gate

import (
	"fmt"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/store"
)

// envelope is a file that one job leaves for another, whose verdict is believed.
// The digest shows an edit or damage that still parses. It is no signature: who
// can write the cache can change the workflow too.
type envelope struct {
	Digest  string         `json:"digest"`
	Content jsontext.Value `json:"content"`
}

func (e envelope) digest() (string, error) {
	canonical := e.Content.Clone()
	err := canonical.Canonicalize()
	return benchmark.Hash(canonical), err
}

func writeJSON(path string, value any) (err error) {
	var file envelope
	if file.Content, err = json.Marshal(value, json.Deterministic(true), jsonvalue.Lenient); err != nil {
		return err
	}
	if file.Digest, err = file.digest(); err != nil {
		return err
	}
	encoded, err := json.Marshal(file, jsontext.Multiline(true))
	if err != nil {
		return err
	}
	if err := store.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return textfile.Write(path, append(encoded, '\n'), 0o644)
}

func readJSON(path string, into any) error {
	data, err := textfile.Read(path)
	if err != nil {
		return err
	}
	var file envelope
	if json.Unmarshal(data, &file) == nil {
		if digest, err := file.digest(); err == nil && digest == file.Digest && json.Unmarshal(file.Content, into) == nil {
			return nil
		}
	}
	return fmt.Errorf("%s is damaged, was edited, or was not written by this benchcol", path)
}
