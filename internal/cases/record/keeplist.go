package record

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/privacy/surrogate"
)

// KeepListName is the keep-list's file in the repository root.
const KeepListName = "otis-benchmark.keep.txt"

// LoadKeepList joins entries with those of a file: the named one, or else the
// one in root if it is there. A line that starts with # is a comment.
func LoadKeepList(root, path string, entries []string) (surrogate.KeepList, error) {
	var list surrogate.KeepList
	for _, entry := range entries {
		if err := list.Add(entry); err != nil {
			return list, fmt.Errorf("--keep: %w", err)
		}
	}
	file := cmp.Or(path, filepath.Join(root, KeepListName))
	text, err := textfile.Read(file)
	if err != nil && (path != "" || !errors.Is(err, fs.ErrNotExist)) {
		return list, err
	}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if err := list.Add(line); err != nil {
			return list, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	return list, nil
}
