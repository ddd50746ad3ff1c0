package scaffold

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

// parts says where the project gets the seam and its framework's adapter from.
type parts struct {
	// seam and adapter are paths. If isPackaged, they are names to import.
	seam, adapter string
	isPackaged    bool
	// isOutdated marks a seam that is too old for the adapter, which is then not written.
	isOutdated bool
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
	return s.entry == nil || isUnfilled(s.entry) || s.needsSteering() || len(s.holds().NotHeld) > 0
}

// needsSteering reports whether the recordings have hand-offs, or approvals that the host does not replay itself.
func (s *setup) needsSteering() bool {
	for _, tool := range s.Usage.tools {
		if tool.isApproved && s.result.Framework != codebase.AISDK {
			return true
		}
	}
	return len(s.Usage.agents) > 0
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
