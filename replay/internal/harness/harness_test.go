package harness

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
)

type tree = map[string]string

func write(t *testing.T, root string, files tree) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(root, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(text), 0o755))
	}
	return root
}

func read(t *testing.T, root string, manifest benchmark.Manifest) *Harness {
	t.Helper()
	h, err := Read(t.Context(), root, &manifest)
	require.NoError(t, err)
	return h
}

func globs(patterns ...string) benchmark.Manifest { return benchmark.Manifest{Harness: patterns} }

func TestACommandsScriptOutsideTheHarnessIsNamed(t *testing.T) {
	root := write(t, t.TempDir(), tree{"prompt.md": "", "agent.sh": ""})
	manifest := globs("prompt.md")
	manifest.Entry.Command = []string{"sh", "./agent.sh", "prompt.md", "--quiet"}
	warnings := read(t, root, manifest).Warnings
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `"agent.sh"`)

	manifest.Entry = benchmark.Function{HTTP: &benchmark.HTTPEntry{Start: manifest.Entry.Command}}
	assert.Equal(t, []string{strings.Replace(warnings[0], "entry.command", "entry.http.start", 1)}, read(t, root, manifest).Warnings)
}

func TestHashFollowsTheRecipe(t *testing.T) {
	root := write(t, t.TempDir(), tree{
		"prompts/b.md": "be brief", "prompts/B.md": "", "bench.ts": "export {}", "billing/p.md": "bill", "README.md": "outside",
		"node_modules/ai/package.json":             `{"version":"6.0.1"}`,
		"node_modules/@ai-sdk/openai/package.json": `{"version":"3.0.0"}`,
	})
	h := read(t, root, benchmark.Manifest{
		Entry:   benchmark.Function{Module: "./bench.ts"},
		Harness: []string{"./prompts/**", "prompts/b.md"},
		Agents:  map[string][]string{"billing": {"billing/**"}},
	})
	sum := func(text string) [32]byte { return sha256.Sum256([]byte(text)) }
	recipe := fmt.Sprintf("otis-harness-hash/1\nfile bench.ts %x\nfile billing/p.md %x\nfile prompts/B.md %x\nfile prompts/b.md %x\n"+
		"package @ai-sdk/openai 3.0.0\npackage ai 6.0.1\n", sum("export {}"), sum("bill"), sum(""), sum("be brief"))
	assert.Equal(t, fmt.Sprintf("sha256:%x", sum(recipe)), h.Hash)
	assert.Equal(t, fmt.Sprintf("sha256:%x", sum("bill")), h.PathDigests["billing/p.md"])
	assert.Equal(t, map[string][]string{"billing": {"billing/p.md"}}, h.Agents)
	assert.Empty(t, h.Warnings)
}

func TestGlobs(t *testing.T) {
	outside := write(t, t.TempDir(), tree{
		"secret.md": "", "repo/a.md": "", "repo/src/.hidden": "", "repo/src/x.ts": "", "repo/src/deep/y.md": "",
		"repo/app/[id]/route.ts": "", "repo/src/node_modules/m/i.js": "", "repo/.git/HEAD": "", "repo/.otis-bench/bench.db": "",
		"repo/src/__pycache__/x.pyc": "", "repo/env/pyvenv.cfg": "", "repo/env/bin/tool": "",
	})
	root := filepath.Join(outside, "repo")

	for pattern, want := range map[string][]string{
		"**":                   {"app/[id]/route.ts", "src/.hidden", "src/deep/y.md", "src/x.ts"},
		"src/*":                {"src/.hidden", "src/x.ts"},
		"src/deep/":            {"src/deep/y.md"},
		"src/**/*.{md,ts}":     {"src/deep/y.md", "src/x.ts"},
		"app/[id]/**":          {"app/[id]/route.ts"},
		"src/[xz].ts":          {"src/x.ts"},
		"src/deep/../x.ts":     {"src/x.ts"},
		"src/node_modules/**":  nil,
		"src/x.ts/*":           nil,
		"../*.md":              nil,
		"src/../../secret.md":  nil,
		"{..,none}/secret.md":  nil,
		outside + "/secret.md": nil,
	} {
		h := read(t, root, globs("a.md", pattern))
		assert.Equal(t, append([]string{"a.md"}, want...), h.paths(), pattern)
		assert.Equal(t, want == nil, len(h.Warnings) == 1, "%s: %v", pattern, h.Warnings)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	outside := write(t, t.TempDir(), tree{"shared/tone.md": "", "repo/texts/v1.md": "", "repo/texts/bench.ts": "", "repo/a/x.md": "", "repo/env/pyvenv.cfg": ""})
	root := filepath.Join(outside, "repo")
	require.NoError(t, os.Mkdir(filepath.Join(root, "prompts"), 0o755))
	for link, target := range map[string]string{
		"prompts/system.md": "../texts/v1.md", "prompts/shared": filepath.Join(outside, "shared"), "prompts/gone.md": "none", "prompts/self.md": "self.md",
		"prompts/all": ".", "prompts/python": "../env", "../shared/back": "../repo/prompts", "bench.ts": "texts/bench.ts", "a/up": "../..",
	} {
		require.NoError(t, os.Symlink(target, filepath.Join(root, link)))
	}
	manifest := benchmark.Manifest{Entry: benchmark.Function{Module: "bench.ts"}, Harness: []string{"prompts/**"}}
	h := read(t, root, manifest)
	assert.Equal(t, []string{"bench.ts", "prompts/shared/tone.md", "prompts/system.md"}, h.paths())
	assert.Equal(t, []string{
		`harness matches the symbolic link "prompts/all", which leads back to a folder that holds it and is skipped`,
		`harness matches the symbolic link "prompts/gone.md", which leads to no file and is skipped`,
		`harness matches the symbolic link "prompts/self.md", which leads to no file and is skipped`,
		`harness matches the symbolic link "prompts/shared/back", which leads back to a folder that holds it and is skipped`,
	}, h.Warnings)
	for _, target := range []string{"shared/tone.md", "repo/texts/v1.md", "repo/texts/bench.ts"} {
		before := read(t, root, manifest).Hash
		write(t, outside, tree{target: "edited"})
		assert.NotEqual(t, before, read(t, root, manifest).Hash, target)
	}
	assert.Equal(t, []string{"prompts/shared/tone.md"}, read(t, root, globs("prompts/shared")).paths())
	assert.Equal(t, []string{"a/x.md"}, read(t, root, globs("a/**/x.md")).paths(), "a way out and back in ends at the root")

	crowded := newSourceTree(root)
	crowded.linked = maxLinked
	_, err := crowded.glob("prompts/**")
	assert.ErrorIs(t, err, errTooManyLinked)
}

func TestLineEndsMoveTheHashAndAreToldApart(t *testing.T) {
	lf := read(t, write(t, t.TempDir(), tree{"a.md": "one\ntwo\n", "b.md": "one\n", "c.png": "\x00\n", "d.md": "one"}), globs("*"))
	crlf := read(t, write(t, t.TempDir(), tree{"a.md": "one\r\ntwo\r\n", "b.md": "two\r\n", "c.png": "\x00\r\n", "d.md": "one"}), globs("*"))
	assert.Empty(t, lf.LFDigests)
	for _, sides := range [][2]*Harness{{lf, crlf}, {crlf, lf}} {
		changes := observe.Run{Harness: sides[0].Harness}.ChangesFrom(observe.Run{Harness: sides[1].Harness})
		assert.Equal(t, []string{"a.md", "b.md", "c.png"}, changes.Paths)
		assert.Equal(t, []string{"a.md"}, changes.LineEnds)
	}
}

func TestBadHarnessesAreErrors(t *testing.T) {
	root := write(t, t.TempDir(), tree{"a.ts": ""})
	_, err := Read(t.Context(), root, &benchmark.Manifest{Entry: benchmark.Function{Module: "a.ts"}, Harness: []string{"promts/**"}})
	require.ErrorIs(t, err, ErrEmpty)
	assert.ErrorContains(t, err, `harness.0 is "promts/**", which matches no file`)

	_, err = Read(t.Context(), root, &benchmark.Manifest{Agents: map[string][]string{"billing": {"a.ts", "{a,b"}}})
	assert.ErrorContains(t, err, `otis-benchmark.json: agents.billing.1 is "{a,b"`)

	write(t, root, tree{"node_modules/ai/package.json": "{"})
	_, err = Read(t.Context(), root, &benchmark.Manifest{Harness: []string{"a.ts"}})
	assert.ErrorContains(t, err, filepath.Join("node_modules", "ai", "package.json"))
}

func TestPackages(t *testing.T) {
	repo := write(t, t.TempDir(), tree{
		".git/HEAD":                              "",
		"node_modules/@mastra/core/package.json": `{"version":"1.0.0"}`,
		"node_modules/left-pad/package.json":     `{"version":"1.3.0"}`,
		"node_modules/@runotis/sdk/package.json": `{"version":"0.9.0"}`,
		"node_modules/zod/package.json":          `{"version":"4.1.0"}`,
		"store/openai@6/package.json":            `{"version":"6.2.0"}`,
		"app/web/node_modules/.bin/keep":         "",
		"app/web/agent.ts":                       "",
		"app/support/agent.py":                   "",
		"app/.venv/pyvenv.cfg":                   "",
		"app/.venv/lib/python3.13/site-packages/openai-2.1.0.dist-info/METADATA":         "",
		"app/.venv/lib/python3.13/site-packages/langchain_core-1.0.2.dist-info/METADATA": "",
		"app/.venv/lib/python3.13/site-packages/My_Prompts-0.1.dist-info/METADATA":       "",
		"app/.venv/lib/python3.13/site-packages/numpy-2.0.dist-info/METADATA":            "",
		"app/go.mod": "module m\nrequire (\n github.com/openai/openai-go/v3 v3.1.0\n github.com/anthropics/anthropic-sdk-go v1.2.0\n" +
			" github.com/google/uuid v1.6.0\n)\nreplace github.com/anthropics/anthropic-sdk-go => example.com/fork v1.2.1\n",
	})
	require.NoError(t, os.Symlink(filepath.Join(repo, "store/openai@6"), filepath.Join(repo, "app/web/node_modules/openai")))
	t.Setenv("VIRTUAL_ENV", "")

	h := read(t, filepath.Join(repo, "app"), benchmark.Manifest{
		Entry:           benchmark.Function{Module: "support.agent"},
		Harness:         []string{"web/**"},
		HarnessPackages: []string{"zod", "my-prompts", "@runotis/sdk", "absent"},
	})
	assert.Equal(t, []string{"support/agent.py", "web/agent.ts"}, h.paths())
	assert.Equal(t, map[string]string{
		"@mastra/core": "1.0.0", "openai": "6.2.0", "zod": "4.1.0",
		"pypi:openai": "2.1.0", "pypi:langchain-core": "1.0.2", "pypi:my-prompts": "0.1",
		"github.com/openai/openai-go/v3":         "v3.1.0",
		"github.com/anthropics/anthropic-sdk-go": "example.com/fork@v1.2.1",
	}, h.Packages)
	assert.Equal(t, []string{`harnessPackages.3 is "absent", which is not installed`}, h.Warnings)
}

func TestPythonWithoutAnEnvironmentIsAskedForItsPath(t *testing.T) {
	system := write(t, t.TempDir(), tree{"anthropic-0.70.0.dist-info/METADATA": ""})
	root := write(t, t.TempDir(), tree{"agent.py": "", "bin/python3": "#!/bin/sh\ntest -z \"$OTIS_BENCH_KEY\" && echo " + system})
	t.Setenv("VIRTUAL_ENV", "")
	t.Setenv("OTIS_BENCH_KEY", "not for the interpreter")
	manifest := benchmark.Manifest{Entry: benchmark.Function{Command: []string{"bin/python3", "agent.py"}}, Harness: []string{"*.py"}}
	assert.Equal(t, map[string]string{"pypi:anthropic": "0.70.0"}, read(t, root, manifest).Packages)

	manifest.Entry.Command[0] = "bin/python-missing"
	assert.Contains(t, read(t, root, manifest).Warnings[0], "Python's packages are not in the hash")
}
