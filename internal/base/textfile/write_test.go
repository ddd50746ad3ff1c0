//go:build linux

package textfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// contents gives each file under the current folder, hidden ones too.
func contents(t *testing.T) map[string]string {
	found := map[string]string{}
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		found[path] = string(data)
		return err
	}))
	return found
}

func file(path, text string) File { return File{path, []byte(text), 0o644} }

func TestFilesAreReplacedTogether(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, WriteTogether(file("a", "1"), file("b", "1")))
	require.NoError(t, WriteTogether(file("a", "2"), file("b", "2")))
	assert.Equal(t, map[string]string{"a": "2", "b": "2"}, contents(t))
}

func TestWithNoRoomForTheLastFileNoneChanges(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, WriteTogether(file("a", "1"), file("b", "1")))

	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: usual.Max}))
	err := WriteTogether(file("a", "2"), file("b", strings.Repeat("2", 2<<20)))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	require.EqualError(t, err, "write b: file too large")
	assert.Equal(t, map[string]string{"a": "1", "b": "1"}, contents(t))
}

func TestARenameThatFailsUndoesThoseBefore(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, Write("a", []byte("1"), 0o644))
	require.NoError(t, os.Mkdir("taken", 0o755))
	require.ErrorContains(t, WriteTogether(file("a", "2"), file("new", "2"), file("taken", "2")), "write taken: ")
	assert.Equal(t, map[string]string{"a": "1"}, contents(t))
}

func TestAFolderAppearsWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	files := fstest.MapFS{"a/b": {Data: []byte("1")}}
	require.NoError(t, WriteFolder("whole", files))
	files["pipe"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	require.Error(t, WriteFolder("partial", files))
	assert.Equal(t, map[string]string{"whole/a/b": "1"}, contents(t))
}
