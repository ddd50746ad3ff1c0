package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// ErrEmpty is wrapped by the error for a harness that matches no file. Its hash
// would never move, so no change would ever be tested.
var ErrEmpty = errors.New("the harness matches no file")

func (h *Harness) findFiles(manifest *benchmark.Manifest) error {
	if _, err := h.addGlobs("harness", manifest.Harness); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(manifest.Agents)) {
		paths, err := h.addGlobs("agents."+name, manifest.Agents[name])
		if err != nil {
			return err
		}
		h.Agents[name] = paths
	}
	hasGlobs := len(manifest.Harness)+len(manifest.Agents) > 0
	if module := manifest.Entry.Module; module != "" && (len(h.PathDigests) > 0 || !hasGlobs) {
		if file := h.moduleFile(module); file != "" {
			h.PathDigests[file] = ""
		} else {
			h.warn("entry.module %q is no file of the root's own, so it is not in the hash", module)
		}
	}
	if len(h.PathDigests) == 0 {
		advice := append(slices.Clone(h.Warnings), `list the agent's prompts and code under "harness", such as ["agent/**", "prompts/**"]`)
		return fmt.Errorf("%w: %s", ErrEmpty, strings.Join(advice, "; "))
	}
	h.warnOfScripts(manifest.Entry.Command)
	return nil
}

// warnOfScripts passes over the program itself, which is an interpreter or is
// built from other files.
func (h *Harness) warnOfScripts(command []string) {
	for i := 1; i < len(command); i++ {
		file := path.Clean(command[i])
		if _, hashed := h.PathDigests[file]; hashed || !filepath.IsLocal(file) {
			continue
		}
		if info, err := sourceTree(h.root).Stat(file); err == nil && !info.IsDir() {
			h.warn(`entry.command names %q, which "harness" lacks, so a change to it alone is never tested`, file)
		}
	}
}

// addGlobs returns the paths that the patterns under key match, in order.
func (h *Harness) addGlobs(key string, patterns []string) ([]string, error) {
	var all []string
	for i, pattern := range patterns {
		clean := path.Clean(pattern)
		if path.IsAbs(clean) || filepath.IsAbs(pattern) || clean == ".." || strings.HasPrefix(clean, "../") {
			h.warn("%s.%d is %q, which leaves the root and is skipped", key, i, pattern)
			continue
		}
		paths, err := sourceTree(h.root).glob(clean)
		if err != nil {
			return nil, fmt.Errorf("%s.%d is %q: %w", key, i, pattern, err)
		}
		if len(paths) == 0 {
			h.warn("%s.%d is %q, which matches no file", key, i, pattern)
		}
		all = append(all, paths...)
	}
	for _, file := range all {
		h.PathDigests[file] = ""
	}
	slices.Sort(all)
	return slices.Compact(all), nil
}

// moduleFile finds a module given as a path or as Python's dotted name.
func (h *Harness) moduleFile(module string) string {
	if relative, err := filepath.Rel(h.root, module); err == nil {
		module = filepath.ToSlash(relative)
	}
	dotted := strings.ReplaceAll(module, ".", "/")
	for _, file := range []string{module, dotted + ".py", dotted + "/__init__.py", "src/" + dotted + ".py", "src/" + dotted + "/__init__.py"} {
		if info, err := sourceTree(h.root).Stat(path.Clean(file)); err == nil && !info.IsDir() {
			return path.Clean(file)
		}
	}
	return ""
}

// sourceTree is the root as globs see it: plain files and folders only, less
// what package managers and runs write.
type sourceTree string

var escapeBrackets = strings.NewReplacer("[", `\[`, "]", `\]`)

func (t sourceTree) glob(pattern string) ([]string, error) {
	if info, err := t.Stat(pattern); err == nil && !info.IsDir() {
		return []string{pattern}, nil
	} else if err == nil {
		pattern = path.Join(pattern, "**")
	}
	// Brackets are a character class, but also a folder such as app/[id].
	var paths []string
	for _, spelling := range slices.Compact([]string{pattern, escapeBrackets.Replace(pattern)}) {
		found, err := doublestar.Glob(t, spelling, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
		if err != nil && (spelling == pattern || !errors.Is(err, doublestar.ErrBadPattern)) {
			return nil, err
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

func (t sourceTree) abs(name string) string {
	return filepath.Join(string(t), filepath.FromSlash(name))
}

func (t sourceTree) isVisible(name string, mode fs.FileMode) bool {
	switch path.Base(name) {
	case "node_modules", ".git", ".otis-bench", "__pycache__":
		return false
	}
	if mode.IsDir() {
		_, err := os.Lstat(filepath.Join(t.abs(name), "pyvenv.cfg"))
		return err != nil
	}
	return mode.IsRegular()
}

// Stat implements fs.StatFS. It looks at every step of the way, so that no
// pattern reaches through a symbolic link by spelling it out.
func (t sourceTree) Stat(name string) (fs.FileInfo, error) {
	if name == "." {
		return os.Stat(string(t))
	}
	if !fs.ValidPath(name) {
		return nil, fs.ErrNotExist
	}
	parent, err := t.Stat(path.Dir(name))
	if err != nil {
		return nil, err
	}
	if !parent.IsDir() {
		return nil, fs.ErrNotExist
	}
	info, err := os.Lstat(t.abs(name))
	if err == nil && !t.isVisible(name, info.Mode()) {
		return nil, fs.ErrNotExist
	}
	return info, err
}

// ReadDir implements fs.ReadDirFS.
func (t sourceTree) ReadDir(name string) ([]fs.DirEntry, error) {
	if info, err := t.Stat(name); err != nil || !info.IsDir() {
		return nil, err
	}
	entries, err := os.ReadDir(t.abs(name))
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return !t.isVisible(path.Join(name, entry.Name()), entry.Type())
	}), err
}

// Open implements fs.FS.
func (t sourceTree) Open(name string) (fs.File, error) {
	if _, err := t.Stat(name); err != nil {
		return nil, err
	}
	return os.Open(t.abs(name))
}
