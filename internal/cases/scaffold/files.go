package scaffold

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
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

// format gives each tool a line, so that the draft is quick to review.
func format(m *benchmark.Manifest) string {
	inline := func(value any) []byte {
		data, _ := json.Marshal(value, jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true), jsontext.AllowInvalidUTF8(true))
		return data // strings and lists always encode
	}
	var tools []string
	for _, name := range slices.Sorted(maps.Keys(m.Tools)) {
		tools = append(tools, fmt.Sprintf("\n    %s: %s", inline(name), inline(m.Tools[name])))
	}
	return fmt.Sprintf("{\n  \"manifestVersion\": %d,\n  \"entry\": %s,\n  \"harness\": %s,\n  \"tools\": {%s\n  }\n}\n",
		m.ManifestVersion, inline(m.Entry), inline(m.Harness), strings.Join(tools, ","))
}
