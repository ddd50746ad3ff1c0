// Package projecttest drives the benchcol binary in a scratch project, as a
// user would, for tests and benchmarks that need real agents.
package projecttest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/testkit/repotest"
)

// Project is a user's repository.
type Project struct {
	Root string
	t    testing.TB
	env  []string
	path string
}

// New makes an empty project, whose path has a space in it. Its programs get
// none of the caller's keys and endpoints.
func New(t testing.TB) *Project {
	t.Helper()
	p := &Project{Root: filepath.Join(t.TempDir(), "the project"), t: t, path: os.Getenv("PATH")}
	require.NoError(t, os.Mkdir(p.Root, 0o755))
	p.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc([]string{"OPENAI_", "ANTHROPIC_", "GEMINI_", "GOOGLE_", "OTEL_", "OTIS_", "LANGSMITH_", "LANGCHAIN_", "BENCHCOL_", "VIRTUAL_ENV", "CI=", "GITHUB_ACTIONS="}, func(prefix string) bool {
			return strings.HasPrefix(entry, prefix)
		})
	})
	p.Setenv("BENCHCOL_LINGER", "0") // over all the tests' runs, the wait would be minutes
	return p.WithProgram("cmd/benchcol")
}

// Example makes a project of a copy of one of the examples.
func Example(t testing.TB, name string) *Project {
	t.Helper()
	p := New(t)
	for _, shared := range []string{"package.json", "tsconfig.json"} {
		data, err := os.ReadFile(repotest.Path("dev/examples/" + shared))
		require.NoError(t, err)
		p.Write("../"+shared, string(data))
	}
	return p.Copy("dev/examples/" + name)
}

// Copy adds the files of a folder of this repository, less what running an
// example there by hand leaves behind.
func (p *Project) Copy(dir string) *Project {
	p.t.Helper()
	source := os.DirFS(repotest.Path(dir))
	require.NoError(p.t, fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.ContainsAny(entry.Name()[:1], "._"):
			return fs.SkipDir
		case entry.IsDir() || strings.HasPrefix(name, "benchcol") || strings.HasSuffix(name, ".lock.json"):
			return nil
		}
		data, err := fs.ReadFile(source, name)
		p.Write(name, string(data))
		return err
	}))
	return p
}

// Setenv sets a variable for the programs that the project runs from now on.
func (p *Project) Setenv(name, value string) { p.env = append(p.env, name+"="+value) }

// Write creates or replaces a file.
func (p *Project) Write(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.Root, name)
	require.NoError(p.t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(p.t, os.WriteFile(path, []byte(text), 0o644))
}

// Read returns a file's text, or "" if there is no such file.
func (p *Project) Read(name string) string {
	p.t.Helper()
	data, err := os.ReadFile(filepath.Join(p.Root, name))
	if !errors.Is(err, fs.ErrNotExist) {
		require.NoError(p.t, err)
	}
	return string(data)
}

// Edit replaces text that a file must hold.
func (p *Project) Edit(name, old, replacement string) {
	p.t.Helper()
	text := p.Read(name)
	require.Contains(p.t, text, old)
	p.Write(name, strings.Replace(text, old, replacement, 1))
}

// Logs returns all that workers have printed.
func (p *Project) Logs() (text string) {
	_ = fs.WalkDir(os.DirFS(p.Root), ".otis-bench", func(name string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(name, ".log") {
			text += p.Read(name)
		}
		return nil
	})
	return text
}

// Command prepares a program to run in the project, found on the project's PATH.
func (p *Project) Command(args ...string) *exec.Cmd {
	cmd := exec.Command("/usr/bin/env", args...)
	cmd.Dir, cmd.Env = p.Root, p.env
	return cmd
}

// Output is what a program printed.
type Output struct {
	Stdout, Stderr string
	t              testing.TB
}

// Exec runs a program, which must exit with the given status.
func (p *Project) Exec(status int, args ...string) Output {
	p.t.Helper()
	var stdout, stderr strings.Builder
	cmd := p.Command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if got := cmd.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("%s: exit status %d (%v), want %d\n%s%s\nworkers:\n%s", args, got, err, status, &stdout, &stderr, p.Logs())
	}
	return Output{stdout.String(), stderr.String(), p.t}
}

// Benchcol runs the binary, which must exit with the given status.
func (p *Project) Benchcol(status int, args ...string) Output {
	p.t.Helper()
	return p.Exec(status, append([]string{"benchcol"}, args...)...)
}

// Pin records files as synthetic conversations, and pins them.
func (p *Project) Pin(files ...string) {
	p.t.Helper()
	p.Benchcol(0, append([]string{"record", "--synthetic"}, files...)...)
	p.Benchcol(0, "pin")
}

// JSON decodes the output of a command that was given --json.
func (o Output) JSON(into any) {
	o.t.Helper()
	require.NoError(o.t, json.Unmarshal([]byte(o.Stdout), into), o.Stdout)
}
