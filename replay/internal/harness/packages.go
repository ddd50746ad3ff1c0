package harness

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/base/textfile"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// The packages that stand between an agent's code and the model.
var (
	npmPackages = []string{
		"ai", "@ai-sdk/*", "@anthropic-ai/sdk", "@anthropic-ai/claude-agent-sdk", "openai",
		"@modelcontextprotocol/sdk", "@mastra/core", "@langchain/*",
	}
	goModules = []string{
		"github.com/openai/openai-go", "github.com/anthropics/anthropic-sdk-go", "github.com/sashabaranov/go-openai",
		"github.com/modelcontextprotocol/go-sdk", "github.com/mark3labs/mcp-go", "google.golang.org/genai",
		"google.golang.org/adk", "github.com/firebase/genkit/go", "github.com/tmc/langchaingo", "github.com/cloudwego/eino",
	}
	// ownPackages never count, so that upgrading the gate moves no baseline.
	ownPackages = []string{"@runotis/*", "github.com/benchcol/benchcol"}
)

// installed collects the versions of the wanted packages.
type installed struct {
	versions map[string][]string
	extra    []string        // the manifest's harnessPackages
	found    map[string]bool // those of extra that matched
}

func (h *Harness) findPackages(ctx context.Context, manifest *benchmark.Manifest) error {
	packages := &installed{versions: map[string][]string{}, extra: manifest.HarnessPackages, found: map[string]bool{}}
	dirs := h.projectDirs()
	for _, dir := range dirs {
		if err := errors.Join(packages.addNPM(dir), packages.addGo(dir)); err != nil {
			return err
		}
	}
	sitePackages, err := h.pythonPath(ctx, manifest.Entry, dirs)
	if err != nil {
		h.warn("Python's packages are not in the hash: %v", err)
	}
	for _, dir := range sitePackages {
		packages.addPython(dir)
	}
	for i, name := range manifest.HarnessPackages {
		if !packages.found[name] {
			h.warn("harnessPackages.%d is %q, which is not installed", i, name)
		}
	}
	h.Packages = map[string]string{}
	for name, versions := range packages.versions {
		slices.Sort(versions)
		h.Packages[name] = strings.Join(slices.Compact(versions), ",")
	}
	return nil
}

// projectDirs lists where the harness's packages may be installed: each folder
// that holds a harness file, and those above it up to the top of the repository.
func (h *Harness) projectDirs() []string {
	dirs := map[string]bool{h.root: true}
	for file := range h.PathDigests {
		for dir := filepath.Dir(h.abs(file)); !dirs[dir]; dir = filepath.Dir(dir) {
			dirs[dir] = true
		}
	}
	var above []string
	for dir := h.root; !exists(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) { // in no repository
			above = nil
			break
		}
		above = append(above, filepath.Dir(dir))
	}
	return append(slices.Sorted(maps.Keys(dirs)), above...)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// wants reports whether a package is one of the common ones or of the
// manifest's, whose names are spelt as the ecosystem's own before matching.
func (p *installed) wants(name string, common []string, spell func(string) string) bool {
	matches := func(pattern string) bool {
		ok, _ := path.Match(spell(pattern), spell(name)) // a malformed pattern is reported as not installed
		return ok
	}
	wanted := slices.ContainsFunc(common, matches)
	for _, pattern := range p.extra {
		if matches(pattern) {
			wanted, p.found[pattern] = true, true
		}
	}
	return wanted && !slices.ContainsFunc(ownPackages, matches)
}

// addNPM follows symbolic links, which is how pnpm and workspaces install.
func (p *installed) addNPM(dir string) error {
	modules := os.DirFS(filepath.Join(dir, "node_modules"))
	plain, _ := fs.Glob(modules, "[^@.]*") // the patterns are well formed
	scoped, _ := fs.Glob(modules, "@*/*")
	for _, name := range append(plain, scoped...) {
		if !p.wants(name, npmPackages, strings.TrimSpace) {
			continue
		}
		file := filepath.Join(dir, "node_modules", filepath.FromSlash(name), "package.json")
		data, err := textfile.Read(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var manifest struct {
			Version string `json:"version"`
		}
		if err == nil {
			err = json.Unmarshal(data, &manifest, jsonvalue.Lenient)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		p.versions[name] = append(p.versions[name], manifest.Version)
	}
	return nil
}

func (p *installed) addGo(dir string) error {
	file := filepath.Join(dir, "go.mod")
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	parsed, err := modfile.Parse(file, data, nil)
	if err != nil {
		// A newer Go may know more directives. The lax reader passes over them, and over replace.
		if parsed, err = modfile.ParseLax(file, data, nil); err != nil {
			return err
		}
	}
	for _, required := range parsed.Require {
		if !p.wants(required.Mod.Path, goModules, lessMajorVersion) {
			continue
		}
		version := required.Mod.Version
		for _, replace := range parsed.Replace {
			if replace.Old.Path == required.Mod.Path && (replace.Old.Version == "" || replace.Old.Version == required.Mod.Version) {
				version = replace.New.String()
			}
		}
		p.versions[required.Mod.Path] = append(p.versions[required.Mod.Path], version)
	}
	return nil
}

func lessMajorVersion(modulePath string) string {
	prefix, _, _ := module.SplitPathVersion(modulePath)
	return prefix
}
