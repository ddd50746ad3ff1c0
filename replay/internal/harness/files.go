package harness

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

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
	h.warnOfScripts(manifest.Entry.Program())
	return nil
}

// warnOfScripts passes over the program itself, which is an interpreter or is
// built from other files.
func (h *Harness) warnOfScripts(key string, command []string) {
	for i := 1; i < len(command); i++ {
		file := path.Clean(command[i])
		if _, hashed := h.PathDigests[file]; hashed || !filepath.IsLocal(file) {
			continue
		}
		if h.tree.isFile(file) {
			h.warn(`entry.%s names %q, which "harness" lacks, so a change to it alone is never tested`, key, file)
		}
	}
}

// addGlobs returns the paths that the patterns under key match, in order.
func (h *Harness) addGlobs(key string, patterns []string) (files []string, _ error) {
	var all []string
	for i, pattern := range patterns {
		clean := path.Clean(pattern)
		if path.IsAbs(clean) || filepath.IsAbs(pattern) || clean == ".." || strings.HasPrefix(clean, "../") {
			h.warn("%s.%d is %q, which leaves the root and is skipped", key, i, pattern)
			continue
		}
		paths, err := h.tree.glob(clean)
		if err != nil {
			return nil, fmt.Errorf("%s.%d is %q: %w", key, i, pattern, err)
		}
		if len(paths) == 0 {
			h.warn("%s.%d is %q, which matches no file", key, i, pattern)
		}
		all = append(all, paths...)
	}
	slices.Sort(all)
	for _, file := range slices.Compact(all) {
		if fault := h.tree.nodes[file].fault; fault != "" {
			h.warn("%s matches the symbolic link %q, which %s and is skipped", key, file, fault)
			continue
		}
		files, h.PathDigests[file] = append(files, file), ""
	}
	return files, nil
}

// moduleFile finds a module given as a path or as Python's dotted name.
func (h *Harness) moduleFile(module string) string {
	if relative, err := filepath.Rel(h.root, module); err == nil {
		module = filepath.ToSlash(relative)
	}
	dotted := strings.ReplaceAll(module, ".", "/")
	for _, file := range []string{module, dotted + ".py", dotted + "/__init__.py", "src/" + dotted + ".py", "src/" + dotted + "/__init__.py"} {
		if h.tree.isFile(path.Clean(file)) {
			return path.Clean(file)
		}
	}
	return ""
}
