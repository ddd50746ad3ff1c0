package harness

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

var pythonPackages = []string{
	"openai", "openai-agents", "anthropic", "claude-agent-sdk", "mcp", "langchain", "langchain-*", "langgraph", "langgraph-*",
	"pydantic-ai", "pydantic-ai-slim", "google-adk", "google-genai", "strands-agents", "litellm", "llama-index-core", "crewai",
}

// pythonPrefix keeps PyPI's openai apart from npm's.
const pythonPrefix = "pypi:"

var pythonSeparators = strings.NewReplacer("_", "-", ".", "-")

func pythonName(name string) string {
	return pythonSeparators.Replace(strings.ToLower(strings.TrimPrefix(name, pythonPrefix)))
}

// addPython reads the names of the folders that installers write for each
// package, such as openai-2.1.0.dist-info.
func (p *installed) addPython(sitePackages string) {
	folders, _ := fs.Glob(os.DirFS(sitePackages), "*-*.dist-info") // the pattern is well formed
	for _, folder := range folders {
		folder = strings.TrimSuffix(folder, ".dist-info")
		dash := strings.LastIndexByte(folder, '-')
		if name := pythonName(folder[:dash]); p.wants(name, pythonPackages, pythonName) {
			p.versions[pythonPrefix+name] = append(p.versions[pythonPrefix+name], folder[dash+1:])
		}
	}
}

// pythonPath lists the folders that the agent imports from: those of the
// project's virtual environment, or else the interpreter's own.
func (h *Harness) pythonPath(ctx context.Context, entry benchmark.Function, projectDirs []string) ([]string, error) {
	var found []string
	for _, dir := range projectDirs {
		found = append(found, sitePackages(filepath.Join(dir, ".venv"))...)
		found = append(found, sitePackages(filepath.Join(dir, "venv"))...)
	}
	isPython := slices.ContainsFunc(h.paths(), func(file string) bool { return strings.HasSuffix(file, ".py") })
	interpreter := "python3"
	if _, command := entry.Program(); len(command) > 0 && strings.HasPrefix(filepath.Base(command[0]), "python") {
		isPython, interpreter = true, command[0]
	}
	if !isPython {
		return found, nil
	}
	if active := os.Getenv("VIRTUAL_ENV"); active != "" {
		found = append(found, sitePackages(active)...)
	}
	if len(found) > 0 && filepath.Base(interpreter) == interpreter {
		return found, nil
	}
	own, err := h.askPython(ctx, interpreter)
	return append(found, own...), err
}

func sitePackages(environment string) []string {
	var dirs []string
	for _, pattern := range []string{"lib/python*/site-packages", "Lib/site-packages"} {
		matches, _ := fs.Glob(os.DirFS(environment), pattern) // the patterns are well formed
		for _, match := range matches {
			dirs = append(dirs, filepath.Join(environment, filepath.FromSlash(match)))
		}
	}
	return dirs
}

// askPython imports nothing but sys, which no file of the project can shadow.
func (h *Harness) askPython(ctx context.Context, interpreter string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, interpreter, "-c", `import sys; print("\n".join(sys.path))`)
	command.Dir, command.WaitDelay = h.root, time.Second
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=")
		return !strings.HasPrefix(name, "PY") && !slices.Contains([]string{"PATH", "HOME", "LD_LIBRARY_PATH", "SYSTEMROOT", "APPDATA"}, name)
	})
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", interpreter, err)
	}
	var dirs []string
	for line := range strings.Lines(string(output)) {
		if dir := strings.TrimSpace(line); filepath.IsAbs(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs, nil
}
