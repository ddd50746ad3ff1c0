package adapters

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

func TestThePythonWheel(t *testing.T) {
	t.Parallel()
	a := newApp(t, nil)
	modules, err := filepath.Glob(repotest.Path("replay/seam/python/benchcol_*.py"))
	require.NoError(t, err)
	require.NotEmpty(t, modules)

	a.Exec(0, repotest.Path("scripts/wheel.sh"), "dist")
	wheels, err := filepath.Glob(filepath.Join(a.Root, "dist/*-py3-none-any.whl"))
	require.NoError(t, err)
	require.Len(t, wheels, 1)

	origin := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(origin, "replay/seam/python"), os.DirFS(repotest.Path("replay/seam/python"))))
	git := []string{"git", "-C", origin, "-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"}
	for _, command := range []string{"init", "add --all", "commit --message copy"} {
		a.Exec(0, append(git, strings.Fields(command)...)...)
	}

	for folder, source := range map[string]string{
		"wheel": wheels[0],
		"path":  filepath.Join(origin, "replay/seam/python"),
		"git":   "git+file://" + origin + "#subdirectory=replay/seam/python",
	} {
		// The environment has the build backend already. The script above fetched its own.
		a.Exec(0, "python3", "-m", "pip", "install", "--no-index", "--no-build-isolation", "--no-compile", "--target", folder, source)
		installed, err := os.ReadDir(filepath.Join(a.Root, folder))
		require.NoError(t, err)
		assert.Len(t, installed, len(modules)+1, folder)
		for _, module := range modules {
			text, err := os.ReadFile(module)
			require.NoError(t, err)
			name := filepath.Join(folder, strings.TrimSuffix(filepath.Base(module), ".py"))
			assert.Equal(t, string(text), a.Read(name+"/__init__.py"))
			assert.FileExists(t, filepath.Join(a.Root, name, "py.typed"))
		}
	}

	metadata := a.Exec(0, "python3", "-B", "-S", "-c", `import sys; sys.path.insert(0, "wheel")
import benchcol_seam, importlib.metadata
assert not benchcol_seam.active()
print(importlib.metadata.metadata("benchcol-seam"))`).Stdout
	assert.Contains(t, metadata, "Classifier: Private :: Do Not Upload")
	assert.NotContains(t, metadata, "Requires-Dist")
}
