// Package repotest lets tests read this repository's own files.
package repotest

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Path finds a file by its path from the top of the repository.
func Path(name string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "../../../..", name)
}

// Read returns a file's text.
func Read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(Path(name))
	require.NoError(t, err)
	return string(text)
}

var fence = regexp.MustCompile("(?ms)^```(\\w*)[^\n]*\n(.*?)^```$")

// Blocks returns a page's fenced blocks of one language.
func Blocks(t testing.TB, page, language string) (blocks []string) {
	t.Helper()
	for _, match := range fence.FindAllStringSubmatch(Read(t, page), -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}
