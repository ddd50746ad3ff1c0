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

	// dependencies has the version that is asked for, where that is known.
	dependencies map[string]string
}

var (
	pythonPackageFile = regexp.MustCompile(`^(pyproject\.toml|requirements.*\.txt|setup\.py|setup\.cfg|Pipfile)$`)
	// A requirement is a wheel's file name, or starts a line or a string.
	requirement = regexp.MustCompile(`(?m)(\w+)-\d[\w.-]*\.whl|(?:^[ \t]*|["'])([A-Za-z][\w.-]*)[ \t]*(?:[\[<>=!~@;#"'\r]|$)|[#&]egg=([\w.-]+)`)
	// seamsFolder is how a path or a git URL with no name asks for the seam's wheel.
	seamsFolder = regexp.MustCompile(`\S*replay/seam/python\b\S*`)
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
			for name, version := range described.Get(group).Map() {
				pkg.dependencies[name] = version.Str
			}
		}
	case pythonPackageFile.MatchString(base):
		pkg := p.packageAt(file.Dir(), Python)
		text := seamsFolder.ReplaceAllString(comment.ReplaceAllString(file.Text, ""), `"benchcol-seam"`)
		for _, match := range requirement.FindAllStringSubmatch(text, -1) {
			pkg.dependencies[distribution.Replace(strings.ToLower(match[1]+match[2]+match[3]))] = ""
		}
	}
}

var distribution = strings.NewReplacer("_", "-", ".", "-")

func (p *Project) packageAt(dir, language string) *Package {
	at := slices.IndexFunc(p.Packages, func(pkg *Package) bool { return pkg.Dir == dir && pkg.Language == language })
	if at < 0 {
		at, p.Packages = len(p.Packages), append(p.Packages, &Package{Dir: dir, Language: language, dependencies: map[string]string{}})
	}
	return p.Packages[at]
}

// Needs reports whether the package depends on one of these.
func (pkg *Package) Needs(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, isNeeded := pkg.dependencies[name]
		return isNeeded
	})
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
