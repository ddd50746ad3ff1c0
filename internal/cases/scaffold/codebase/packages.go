package codebase

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Package is a folder with a package file, such as package.json.
type Package struct {
	Dir, Language string
	// Name and IsESM are a Node package's.
	Name  string
	IsESM bool

	dependencies map[string]bool
}

var (
	pythonPackageFile = regexp.MustCompile(`^(pyproject\.toml|requirements.*\.txt|setup\.py|setup\.cfg|Pipfile)$`)
	// A requirement starts a line or a string, or is a wheel's file name.
	requirement = regexp.MustCompile(`(?m)(?:^[ \t]*|["'])([A-Za-z][\w.-]*)[ \t]*(?:[\[<>=!~@;#"'\r]|$)|(\w+)-\d[\w.-]*\.whl|#egg=([\w.-]+)`)
	comment     = regexp.MustCompile(`(?m)(^|\s)#.*`)
)

func (p *Project) addPackageFile(file *File) {
	switch base := path.Base(file.Path); {
	case base == "go.mod":
		p.packageAt(file.Dir(), Go)
	case base == "package.json":
		pkg, described := p.packageAt(file.Dir(), Node), gjson.Parse(file.Text)
		pkg.Name, pkg.IsESM = described.Get("name").Str, described.Get("type").Str == "module"
		for _, group := range []string{"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"} {
			for name := range described.Get(group).Map() {
				pkg.dependencies[name] = true
			}
		}
	case pythonPackageFile.MatchString(base):
		pkg := p.packageAt(file.Dir(), Python)
		for _, match := range requirement.FindAllStringSubmatch(comment.ReplaceAllString(file.Text, ""), -1) {
			pkg.dependencies[distribution.Replace(strings.ToLower(match[1]+match[2]+match[3]))] = true
		}
	}
}

var distribution = strings.NewReplacer("_", "-", ".", "-")

func (p *Project) packageAt(dir, language string) *Package {
	at := slices.IndexFunc(p.Packages, func(pkg *Package) bool { return pkg.Dir == dir && pkg.Language == language })
	if at < 0 {
		at, p.Packages = len(p.Packages), append(p.Packages, &Package{Dir: dir, Language: language, dependencies: map[string]bool{}})
	}
	return p.Packages[at]
}

// Needs reports whether the package depends on one of these.
func (pkg *Package) Needs(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return pkg.dependencies[name] })
}

// PackageOf gives the nearest package at or above a folder, or else an empty one at the root.
func (p *Project) PackageOf(dir, language string) *Package {
	for _, above := range Ancestors(dir) {
		for _, pkg := range p.Packages {
			if pkg.Dir == above && pkg.Language == language {
				return pkg
			}
		}
	}
	return &Package{Dir: ".", Language: language}
}

// Needs reports whether a package at or above a folder depends on one of these.
func (p *Project) Needs(dir, language string, names ...string) bool {
	return slices.ContainsFunc(Ancestors(dir), func(above string) bool { return p.PackageOf(above, language).Needs(names...) })
}
