package scaffold

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/textfile"
)

const ignored = ".otis-bench/"

// exists is also true of a link that leads nowhere.
func (s *setup) exists(name string) bool {
	_, err := os.Lstat(filepath.Join(s.Root, name))
	return err == nil
}

func (s *setup) create(name, text string) error {
	if s.exists(name) {
		if !slices.Contains(s.result.Kept, name) && !slices.Contains(s.result.Written, name) {
			s.result.Kept = append(s.result.Kept, name)
		}
		return nil
	}
	path := filepath.Join(s.Root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := textfile.Write(path, []byte(text), 0o644); err != nil {
		return err
	}
	s.project.Add(name, text)
	s.result.Written = append(s.result.Written, name)
	return nil
}

// ignore appends to .gitignore, in the line endings that it has.
func (s *setup) ignore() error {
	const name = ".gitignore"
	path := filepath.Join(s.Root, name)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for line := range strings.Lines(string(text)) {
		if strings.Trim(line, "/ \r\n") == strings.Trim(ignored, "/") {
			s.result.Kept = append(s.result.Kept, name)
			return nil
		}
	}
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	addition := ignored + newline
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		addition = newline + addition
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(addition)
	s.result.Written = append(s.result.Written, name)
	return errors.Join(err, file.Close())
}
