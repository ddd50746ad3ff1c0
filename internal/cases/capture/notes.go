package capture

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/store"
)

// Notes are what capture leaves for init.
type Notes struct {
	// Command is nil if it held a secret or a personal value.
	Command []string `json:"command,omitzero"`
	// Service is nil unless a request showed its form.
	Service *Service `json:"service,omitzero"`
}

func notesPath(root string) string { return filepath.Join(root, store.DefaultDir, "capture.json") }

// ReadNotes gives empty ones if there has been no capture.
func ReadNotes(root string) (notes Notes, _ error) {
	data, err := textfile.Read(notesPath(root))
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return notes, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &notes)
	}
	if err != nil {
		return Notes{}, fmt.Errorf("%s: %w; delete it, or capture again", notesPath(root), err)
	}
	return notes, nil
}

// Save keeps the form that an earlier capture of the same command learned, if this one learned none.
func (n Notes) Save(root string) error {
	if earlier, _ := ReadNotes(root); n.Service == nil && slices.Equal(earlier.Command, n.Command) { // damaged ones are replaced
		n.Service = earlier.Service
	}
	data, err := json.Marshal(n, json.Deterministic(true), jsontext.Multiline(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = os.MkdirAll(filepath.Dir(notesPath(root)), 0o700)
	}
	if err != nil {
		return err
	}
	return textfile.Write(notesPath(root), append(data, '\n'), 0o600)
}
