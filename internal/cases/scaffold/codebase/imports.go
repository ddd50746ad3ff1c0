package codebase

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Everything is the Name and Local of an import that takes all of a module's names.
const Everything = "*"

// Import gives Name of Module the name Local. With no Name, Local is the module itself.
type Import struct {
	Module, Name, Local string
}

// Imports includes those inside functions.
func (f *File) Imports() []Import { return f.outline().imports }

// Origin follows a dotted name to the module that it was imported from, and
// gives what it is called there. Python's `a.b.c` has the module a.b.
func (f *File) Origin(dotted string) (module, name string) {
	for _, i := range f.Imports() {
		rest, found := strings.CutPrefix(dotted, i.Local)
		if i.Local == "" || !found || (rest != "" && rest[0] != '.') {
			continue
		}
		return i.Module, strings.TrimPrefix(i.Name+rest, ".")
	}
	return "", ""
}

// IsWithin reports whether a module is one of these, or a part of one.
func IsWithin(module string, packages ...string) bool {
	return slices.ContainsFunc(packages, func(name string) bool {
		return module == name || strings.HasPrefix(module, name+"/") || strings.HasPrefix(module, name+".")
	})
}

// Uses reports whether the file imports one of these packages, and not a module of the project that has its name.
func (f *File) Uses(packages ...string) bool {
	if !slices.ContainsFunc(packages, func(name string) bool { return strings.Contains(f.Text, strings.Split(name, ".")[0]) }) {
		return false
	}
	return slices.ContainsFunc(f.Imports(), func(i Import) bool {
		isNamed := IsWithin(i.Module, packages...) || f.Language == Python && IsWithin(i.Module+"."+i.Name, packages...)
		return isNamed && f.Resolve(i.Module) == nil && (f.Language != Python || f.Resolve(submodule(i.Module, i.Name)) == nil)
	})
}

// Resolve finds the file of the project that the file means by a module's name, or nil.
func (f *File) Resolve(module string) *File {
	if f.project == nil || module == "" {
		return nil
	}
	found, isKnown := f.resolved[module]
	if !isKnown {
		if f.Language == Python {
			found, _ = f.resolvePython(module)
		} else {
			found = f.resolveNode(module)
		}
		f.resolved[module] = found
	}
	return found
}

func (f *File) resolveNode(module string) *File {
	for _, base := range f.nodeBases(module) {
		stem := strings.TrimSuffix(base, path.Ext(base))
		names := []string{base}
		if LanguageOf(base) == Node {
			names = append(names, stem+strings.Replace(path.Ext(base), "j", "t", 1), stem+".tsx")
		}
		for _, extension := range []string{".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs"} {
			names = append(names, base+extension, base+"/index"+extension)
		}
		for _, name := range names {
			if LanguageOf(name) == Node && f.project.File(name) != nil {
				return f.project.File(name)
			}
		}
	}
	return nil
}

var pathAlias = regexp.MustCompile(`"([^"*]+)\*"\s*:\s*\[\s*"([^"*]*)\*"`)

// nodeBases knows relative paths, tsconfig's aliases and the packages of a workspace.
func (f *File) nodeBases(module string) (bases []string) {
	if strings.HasPrefix(module, ".") {
		return []string{path.Join(f.Dir(), module)}
	}
	for _, dir := range Ancestors(f.Dir()) {
		if config := f.project.File(path.Join(dir, "tsconfig.json")); config != nil {
			for _, alias := range pathAlias.FindAllStringSubmatch(config.Text, -1) {
				if rest, found := strings.CutPrefix(module, alias[1]); found {
					bases = append(bases, path.Join(dir, alias[2], rest), path.Join(dir, "src", alias[2], rest))
				}
			}
		}
	}
	for _, pkg := range f.project.Packages {
		if pkg.Name != "" && IsWithin(module, pkg.Name) && pkg != f.project.PackageOf(f.Dir(), Node) {
			bases = append(bases, path.Join(pkg.Dir, "src", module[len(pkg.Name):]), path.Join(pkg.Dir, module[len(pkg.Name):]))
		}
	}
	return bases
}

// resolvePython also gives the folder that must be on sys.path for an absolute import to work.
func (f *File) resolvePython(module string) (found *File, root string) {
	relative := strings.TrimLeft(module, ".")
	at := func(dir string) *File {
		base := path.Join(dir, strings.ReplaceAll(relative, ".", "/"))
		if file := f.project.File(base + "/__init__.py"); file != nil || relative == "" {
			return file
		}
		return f.project.File(base + ".py")
	}
	if dots := len(module) - len(relative); dots > 0 {
		return at(path.Join(f.Dir(), strings.Repeat("../", dots-1))), ""
	}
	// A module beside the file counts last if the two are in a package, whose folder is seldom on the path.
	top := f.project.AbovePackages(f.Dir())
	for _, dir := range slices.Concat(Ancestors(top), Ancestors(f.Dir())) {
		for _, root := range []string{dir, path.Join(dir, "src")} {
			if found := at(root); found != nil && found != f && (module != "agents" || f.means(found)) {
				return found, root
			}
		}
	}
	return nil, ""
}

// means tells a project's own agents.py from the OpenAI Agents SDK, whose module has that name too.
func (f *File) means(agents *File) bool {
	return !slices.ContainsFunc(f.Imports(), func(i Import) bool {
		isOwn := agents.outline().declared[i.Name] != nil || slices.ContainsFunc(agents.Imports(), func(inner Import) bool {
			return (inner.Local == i.Name || inner.Local == Everything) && inner.Module != "agents"
		})
		return i.Module == "agents" && i.Name != "" && !isOwn && f.project.File(path.Join(agents.Dir(), i.Name+".py")) == nil
	}) && !f.project.Needs(f.Dir(), Python, "openai-agents")
}

// PythonModule finds a module by its dotted name from the root, or gives nil.
func (p *Project) PythonModule(dotted string) *File {
	found, _ := (&File{Path: "main.py", Language: Python, project: p}).resolvePython(dotted)
	return found
}

// AbovePackages gives the nearest folder, at or above dir, that is no Python package.
func (p *Project) AbovePackages(dir string) string {
	for dir != "." && p.File(dir+"/__init__.py") != nil {
		dir = path.Dir(dir)
	}
	return dir
}

// ImportRoot gives the folder that a Python file expects on sys.path, going by how the project's modules are named.
func (f *File) ImportRoot() string {
	above, dots := Ancestors(f.Dir()), 0
	for _, i := range f.Imports() {
		dots = max(dots, len(i.Module)-len(strings.TrimLeft(i.Module, ".")))
		for _, module := range []string{i.Module, i.Module + "." + i.Name} {
			if _, needed := f.resolvePython(module); slices.Contains(above, needed) {
				return needed
			}
		}
	}
	// A relative import makes a package of a folder that has no __init__.py.
	return f.project.AbovePackages(above[min(dots, len(above)-1)])
}

// Loads lists the file and those of the project that importing it imports.
func (f *File) Loads() []*File {
	loaded, seen := []*File{f}, map[*File]bool{f: true, nil: true}
	add := func(file *File) {
		if !seen[file] {
			loaded, seen[file] = append(loaded, file), true
		}
	}
	for at := 0; at < len(loaded); at++ {
		file := loaded[at]
		for _, i := range file.Imports() {
			if add(file.Resolve(i.Module)); file.Language == Python {
				add(file.Resolve(submodule(i.Module, i.Name)))
				add(file.Resolve("."))
			}
		}
	}
	return loaded
}

func submodule(module, name string) string { return strings.TrimSuffix(module, ".") + "." + name }
