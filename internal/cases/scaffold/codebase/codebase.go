// Package codebase reads a project without running it: its packages, and what
// each source file imports and declares. It knows the outline of each language
// and not its grammar, so what it finds is good for a draft and no proof.
package codebase

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// The languages that have a seam.
const (
	Go     = "go"
	Node   = "node"
	Python = "python"
)

const largestSource = 1 << 20

var (
	languages = map[string]string{
		".go": Go, ".py": Python,
		".ts": Node, ".mts": Node, ".cts": Node, ".tsx": Node, ".js": Node, ".mjs": Node, ".cjs": Node, ".jsx": Node,
	}
	textExtensions = strings.Fields(".md .txt .prompt .yaml .yml .toml .j2 .jinja .jinja2 .tmpl .hbs")
	configNames    = strings.Fields("package.json langgraph.json tsconfig.json jsconfig.json go.mod Pipfile setup.cfg mcp.json .mcp.json")
	// generatedFolders are never entered. In sideFolders, only a seam counts.
	generatedFolders = strings.Fields("node_modules venv site-packages __pycache__ dist build coverage")
	sideFolders      = strings.Fields("vendor test tests testdata __tests__")
	testFile         = regexp.MustCompile(`^test_|[._](test|spec)\.|\.d\.[cm]?ts$`)
	vendoredName     = regexp.MustCompile(`^benchcol[-_]|^seam\.go$`)
)

// LanguageOf goes by a file's extension, and gives "" for what is not source.
func LanguageOf(name string) string { return languages[path.Ext(name)] }

// Project is what a search of a repository found. Paths have slashes, and start at its root.
type Project struct {
	// Sources are the project's own code, Texts its prompts and settings, and
	// Vendored the seams and adapters.
	Sources, Texts, Vendored []*File
	Packages                 []*Package

	files  fs.FS
	byPath map[string]*File
	// others are read only when All is asked for.
	others []string
}

// Read passes over the files that it cannot read.
func Read(files fs.FS) (*Project, error) {
	p := &Project{files: files, byPath: map[string]*File{}}
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == ".":
			return err
		case entry.IsDir() && (err != nil || p.isGenerated(name)):
			return fs.SkipDir
		case entry.Type().IsRegular():
			if info, err := entry.Info(); err == nil && info.Size() <= largestSource {
				p.read(name)
			}
		}
		return nil
	})
	return p, err
}

// isGenerated also stops one level into a hidden folder, which may be a large cache.
func (p *Project) isGenerated(dir string) bool {
	return slices.Contains(generatedFolders, path.Base(dir)) || isHidden(path.Base(path.Dir(dir))) || p.Exists(dir+"/pyvenv.cfg")
}

func isHidden(folder string) bool { return folder != "." && folder[0] == '.' }

func (p *Project) read(name string) {
	base := path.Base(name)
	isAside := testFile.MatchString(base) || slices.ContainsFunc(strings.Split(path.Dir(name), "/"), func(folder string) bool {
		return isHidden(folder) || slices.Contains(sideFolders, folder)
	})
	isWanted := LanguageOf(name) != "" || slices.Contains(textExtensions, path.Ext(name)) || slices.Contains(configNames, base)
	if !isWanted && !isAside && isOther(name) {
		p.others = append(p.others, name)
	}
	if !isWanted || (isAside && !vendoredName.MatchString(base)) {
		return
	}
	if text, err := fs.ReadFile(p.files, name); err == nil && (!isAside || isVendored(name, string(text))) {
		p.Add(name, string(text))
	}
}

func isVendored(name, text string) bool {
	return LanguageOf(name) != "" && strings.Contains(text[:min(len(text), 400)], "benchcol init --seam")
}

// Add takes in a file that was written after the search.
func (p *Project) Add(name, text string) *File {
	file := NewFile(name, text)
	file.project, p.byPath[name] = p, file
	switch {
	case isVendored(name, text):
		p.Vendored = append(p.Vendored, file)
	case file.Language != "":
		p.Sources = append(p.Sources, file)
	default:
		p.Texts = append(p.Texts, file)
	}
	p.addPackageFile(file)
	return file
}

// File gives nil for a file that does not exist. It also finds one that the search left out.
func (p *Project) File(name string) *File {
	name = path.Clean(name)
	if _, isKnown := p.byPath[name]; !isKnown {
		p.byPath[name] = nil
		if text, err := fs.ReadFile(p.files, name); err == nil && len(text) <= largestSource {
			p.byPath[name] = NewFile(name, string(text))
			p.byPath[name].project = p
		}
	}
	return p.byPath[name]
}

// Exists reports whether the project has a file or folder.
func (p *Project) Exists(name string) bool {
	_, err := fs.Stat(p.files, path.Clean(name))
	return err == nil
}

// In lists the project's own source files of one language.
func (p *Project) In(language string) []*File {
	return slices.DeleteFunc(slices.Clone(p.Sources), func(file *File) bool { return file.Language != language })
}

// Ancestors lists a folder and those above it, ending with the root.
func Ancestors(dir string) []string {
	dirs := []string{dir}
	for path.Dir(dir) != dir {
		dir = path.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
