package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

// seamPart is the seam's own place among the adapters' IDs.
const seamPart = "seam"

// packageNames are those of the seams' npm package and wheel.
var packageNames = map[string]string{codebase.Node: "benchcol", codebase.Python: "benchcol-seam"}

// parts says where the project gets the seam and its framework's adapter from.
type parts struct {
	// seam and adapter are paths. If isPackaged, they are names to import.
	seam, adapter string
	isPackaged    bool
	// isOutdated marks a seam that is too old for the adapter, which is then not written.
	isOutdated bool
}

var partName = regexp.MustCompile(`(?:^benchcol/|(?:^|[/.])benchcol[-_])([a-z_-]+?)(?:\.[cm]?[jt]s|\.py)?$`)

// partNamed gives seamPart or an adapter's ID for a module or a file, or else "".
func partNamed(module string) string {
	if module == packageNames[codebase.Node] {
		return seamPart
	}
	if match := partName.FindStringSubmatch(module); match != nil {
		return strings.ReplaceAll(match[1], "_", "-")
	}
	return ""
}

// partIn also knows a seam that was given another name.
func partIn(vendored *codebase.File) string {
	part := partNamed(path.Base(vendored.Path))
	if slices.ContainsFunc(codebase.Frameworks, func(framework *codebase.Framework) bool { return framework.ID == part }) {
		return part
	}
	return seamPart
}

func fileOf(part, extension string) string {
	if extension == ".py" {
		return "benchcol_" + strings.ReplaceAll(part, "-", "_") + extension
	}
	return "benchcol-" + part + extension
}

// vendor writes the seam, and the adapters that the project imports or has a use for.
func (s *setup) vendor() (p parts, err error) {
	if s.framework != nil && s.framework.IsTooOldAt(s.project, s.packageDir()) {
		s.result.found = append(s.result.found, "Its version of "+s.framework.Title+" is too old for the adapter, so tools are wrapped by hand")
		s.framework = nil
	}
	switch {
	case s.Language == NoSeam || s.language == "":
		return p, nil
	case s.language == codebase.Go:
		p.seam = cmp.Or(s.vendored(seamPart), path.Join(s.packageDir(), "seam/seam.go"))
		return p, s.copy("seam.go", p.seam)
	case s.project.Needs(s.packageDir(), s.language, packageNames[s.language]):
		return s.packaged(), nil
	}
	p.seam = s.seamPath()
	extension := path.Ext(p.seam)
	if s.language == codebase.Node && extension != ".ts" {
		extension = ".mjs"
	}
	if err := s.copy(path.Join(s.language, fileOf(seamPart, extension)), p.seam); err != nil {
		return p, err
	}
	for _, framework := range codebase.Frameworks {
		isImported := s.importedAt(framework.ID) != ""
		source, err := fs.ReadFile(s.Seams, path.Join(s.language, fileOf(framework.ID, extension)))
		if err != nil || framework.Language != s.language || !isImported && (framework != s.framework || !s.wantsAdapter()) {
			continue
		}
		target := cmp.Or(s.vendored(framework.ID), path.Join(path.Dir(p.seam), fileOf(framework.ID, extension)))
		if lacking := s.seamLacks(p.seam, codebase.NewFile(target, string(source))); len(lacking) > 0 && !s.exists(target) {
			p.isOutdated = true
			s.next("update %s: it is an older seam without %s, which the adapter for %s needs. "+
				"Delete it and run `benchcol init` again. The new one has all that the old one has", p.seam, strings.Join(lacking, ", "), framework.Title)
			continue
		}
		if err := s.copyAdapter(fileOf(framework.ID, extension), target, p.seam); err != nil {
			return p, err
		}
		if framework == s.framework || p.adapter == "" {
			p.adapter = target
		}
	}
	return p, nil
}

func (s *setup) packaged() parts {
	packageName := packageNames[s.language]
	p := parts{seam: packageName, isPackaged: true}
	if s.language == codebase.Python {
		p.seam = "benchcol_seam"
	}
	if s.framework != nil && s.language == codebase.Python {
		p.adapter = strings.TrimSuffix(fileOf(s.framework.ID, ".py"), ".py")
	} else if s.framework != nil {
		p.adapter = packageName + "/" + s.framework.ID
	}
	s.result.found = append(s.result.found, "Found the package "+packageName+", so nothing is vendored")
	return p
}

// wantsAdapter spares a project that works without one a file that its own type checks would have to pass.
func (s *setup) wantsAdapter() bool {
	if s.entry == nil || isUnfilled(s.entry) {
		return true
	}
	for _, tool := range s.Usage.tools {
		if tool.isApproved || tool.handOffs > 0 || tool.delegated > 0 {
			return true
		}
	}
	return len(s.holds().NotHeld) > 0
}

func (s *setup) copy(source, target string) error {
	text, err := fs.ReadFile(s.Seams, source)
	if err != nil {
		return err
	}
	return s.create(target, string(text))
}

// copyAdapter also writes the files that the adapter imports from beside it.
func (s *setup) copyAdapter(name, target, seam string) error {
	if err := s.copy(path.Join(s.language, name), target); err != nil || !slices.Contains(s.result.Written, target) {
		return err
	}
	for _, i := range s.project.File(target).Imports() {
		part := partNamed(i.Module)
		needed := fileOf(part, path.Ext(name))
		if beside := path.Join(path.Dir(target), needed); part != "" && beside != seam && !s.exists(beside) {
			if err := s.copyAdapter(needed, beside, seam); err != nil {
				return err
			}
		}
	}
	return nil
}

// seamLacks lists what an adapter takes from the seam and the project's copy does not have.
func (s *setup) seamLacks(seamPath string, adapter *codebase.File) (lacking []string) {
	seam := s.project.File(seamPath)
	for _, use := range adapter.Whole().Names() {
		module, name := adapter.Origin(use.Code())
		if name, _, _ = strings.Cut(name, "."); partNamed(module) == seamPart && name != "" && (seam == nil || !seam.Exports(name)) {
			lacking = append(lacking, name)
		}
	}
	slices.Sort(lacking)
	return slices.Compact(lacking)
}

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
