package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

// packageDir is that of the package that the agent is in.
func (s *setup) packageDir() string {
	if s.home == nil {
		return "."
	}
	return s.project.PackageOf(s.home.Dir(), s.language).Dir
}

// seamPath is where the seam is, or where the project's code looks for it, or else where it should go.
func (s *setup) seamPath() string {
	if found := cmp.Or(s.vendored(seamPart), s.importedAt(seamPart)); found != "" {
		return found
	}
	dir, extension := s.packageDir(), s.seamExtension()
	if s.language == codebase.Python && s.home != nil && (dir != "." || s.draftsEntry()) {
		dir = s.entryDir()
	}
	for _, framework := range codebase.Frameworks {
		if adapter := cmp.Or(s.vendored(framework.ID), s.importedAt(framework.ID)); adapter != "" {
			dir, extension = path.Dir(adapter), path.Ext(adapter)
		}
	}
	if other := path.Join(dir, fileOf(seamPart, map[string]string{".ts": ".mjs", ".mjs": ".ts"}[extension])); s.language == codebase.Node && s.exists(other) {
		return other
	}
	return path.Join(dir, fileOf(seamPart, extension))
}

// seamExtension keeps an adapter in the agent's module system, so that both load the same build of the framework.
func (s *setup) seamExtension() string {
	switch {
	case s.language == codebase.Python:
		return ".py"
	case s.isTypeScript() && (s.home == nil || !s.home.IsTypeScript() || s.isESM(s.home.Path) == s.isESM(path.Join(s.home.Dir(), "any.ts"))):
		return ".ts"
	}
	return ".mjs"
}

func (s *setup) isESM(name string) bool {
	extension := path.Ext(name)
	return strings.HasPrefix(extension, ".m") || !strings.HasPrefix(extension, ".c") && s.project.PackageOf(path.Dir(name), codebase.Node).IsESM
}

// vendored finds the copy of a part that the agent can use: one that it imports, or else one in its
// package or above it. The adapter beside another package's seam would not find the framework.
func (s *setup) vendored(part string) string {
	var best string
	var bestRank []int
	for _, file := range s.project.Vendored {
		if file.Language != s.language || partIn(file) != part {
			continue
		}
		pkg := s.project.PackageOf(file.Dir(), s.language).Dir
		isLoaded := s.home != nil && slices.Contains(s.home.Loads(), file)
		hasFramework := s.framework == nil || !s.framework.IsNeededAt(s.project, s.packageDir()) || s.framework.IsNeededAt(s.project, pkg)
		isUsable := s.home == nil || pkg == s.packageDir() || hasFramework || isLoaded && !s.draftsEntry()
		rank := []int{codebase.Rank(isLoaded), codebase.Rank(pkg == s.packageDir()), codebase.Rank(path.Ext(file.Path) == s.seamExtension())}
		if isUsable && slices.Compare(rank, bestRank) > 0 {
			best, bestRank = file.Path, rank
		}
	}
	return best
}

// importedAt gives the path at which the project's code imports a part. For a Python module at the top
// level, that is where the seam goes by default.
func (s *setup) importedAt(part string) string {
	for _, file := range s.project.In(s.language) {
		if !strings.Contains(file.Text, "benchcol") || s.project.PackageOf(file.Dir(), s.language).Dir != s.packageDir() {
			continue
		}
		for _, i := range file.Imports() {
			if at := s.placeOf(file, i, part); at != "" && fs.ValidPath(at) {
				return at
			}
		}
	}
	return ""
}

func (s *setup) placeOf(file *codebase.File, i codebase.Import, part string) string {
	if s.language == codebase.Node {
		if partNamed(i.Module) != part || !strings.HasPrefix(i.Module, ".") {
			return ""
		}
		extension := s.seamExtension()
		if written := path.Ext(i.Module); written == ".mjs" || written == ".ts" {
			extension = written
		}
		return path.Join(file.Dir(), path.Dir(i.Module), fileOf(part, extension))
	}
	module := i.Module
	if partNamed(i.Name) == part {
		module = strings.TrimSuffix(module, ".") + "." + i.Name
	}
	if partNamed(module) != part {
		return ""
	}
	relative, from := strings.TrimLeft(module, "."), file.ImportRoot()
	if dots := len(module) - len(relative); dots > 0 {
		from = path.Join(file.Dir(), strings.Repeat("../", dots-1))
	} else if !strings.Contains(module, ".") && s.packageDir() == "." && !s.draftsEntry() {
		from = "." // a run always has the root on its path
	}
	return path.Join(from, strings.ReplaceAll(relative, ".", "/")+".py")
}
