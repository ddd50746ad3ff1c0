package codebase

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	otherLanguages = strings.Fields(".java .kt .scala .groovy .clj .cs .fs .rb .php .rs .ex .exs .erl .swift .dart .c .cc .cpp .h .hs .lua .pl")
	otherSettings  = regexp.MustCompile(`\.(properties|st|mustache|liquid|erb|ini|conf)$|(?i:prompt|config|agent|setting)[^/]*\.(json|xml)$`)
	// otherOutput is where the tools of other languages build.
	otherOutput = regexp.MustCompile(`(^|/)(target|obj|_build|deps)/`)
	packageFile = regexp.MustCompile(`^(package\.json|go\.mod|pom\.xml|build\.gradle(\.kts)?|build\.sbt|Cargo\.toml|Gemfile|composer\.json|mix\.exs|.*\.[cf]sproj)$`)
)

// IsCode reports whether a file is source in any language, with a seam or without.
func IsCode(name string) bool {
	return LanguageOf(name) != "" || slices.Contains(otherLanguages, path.Ext(name))
}

// IsPackageFile recognises the file that lists a package's dependencies, in any language.
func IsPackageFile(name string) bool {
	return packageFile.MatchString(path.Base(name)) || pythonPackageFile.MatchString(path.Base(name))
}

func isOther(name string) bool {
	return (IsCode(name) || IsPackageFile(name) || otherSettings.MatchString(name)) && !otherOutput.MatchString(name)
}

// All adds to the Sources and Texts those of the languages that have no seam.
func (p *Project) All() []*File {
	files := slices.Concat(p.Sources, p.Texts)
	for _, name := range p.others {
		if file := p.File(name); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// Code is the source among All.
func (p *Project) Code() []*File {
	return slices.DeleteFunc(p.All(), func(file *File) bool { return !IsCode(file.Path) })
}
