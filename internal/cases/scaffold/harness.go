package scaffold

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

// harness takes whole folders, since a file that is left out can change the
// agent without causing a run. At the top, it takes the code and the prompts.
func (s *setup) harness() []string {
	names := append([]string{s.entryPath}, s.mentions...)
	if s.agent != nil {
		names = append(names, reachOf(s.agent).Files()...)
		for _, file := range s.agent.Equippers() {
			names = append(names, file.Path)
		}
	}
	return globsFor(names)
}

// serviceHarness has no entry to start from. It takes all the code of each package that holds a recorded
// prompt or tool, in whichever language, with that package's prompts and its list of dependencies.
func (s *setup) serviceHarness() []string {
	all, packages := s.project.All(), map[string]bool{".": true}
	for _, file := range all {
		if codebase.IsPackageFile(file.Path) {
			packages[file.Dir()] = true
		}
	}
	packageOf := func(file *codebase.File) string {
		above := codebase.Ancestors(file.Dir())
		return above[slices.IndexFunc(above, func(dir string) bool { return packages[dir] })]
	}
	isAgents := map[string]bool{}
	for _, file := range s.project.Code() {
		if s.Usage.likeness(file) > 0 {
			isAgents[packageOf(file)] = true
		}
	}
	var names []string
	for _, file := range all {
		pkg := packageOf(file)
		isPart := codebase.IsCode(file.Path) || codebase.IsPackageFile(file.Path) || strings.Contains(strings.ToLower(file.Path), "prompt")
		switch folder, _, isInFolder := strings.Cut(relative(pkg, file.Path), "/"); {
		case isPart && (isAgents[pkg] || len(isAgents) == 0) && isInFolder:
			names = append(names, path.Join(pkg, folder, "any"))
		case isPart && (isAgents[pkg] || len(isAgents) == 0), s.Usage.hasPrompt(file):
			names = append(names, file.Path)
		}
	}
	return globsFor(names)
}

func globsFor(names []string) (globs []string) {
	for _, name := range names {
		switch dir := path.Dir(name); {
		case dir != ".":
			globs = append(globs, escapeGlob(dir)+"/**")
		case codebase.IsCode(name):
			globs = append(globs, "*"+path.Ext(name))
		default:
			globs = append(globs, escapeGlob(name))
		}
	}
	slices.Sort(globs)
	globs = slices.Compact(globs)
	return slices.DeleteFunc(slices.Clone(globs), func(glob string) bool {
		return slices.ContainsFunc(globs, func(outer string) bool {
			dir, isFolder := strings.CutSuffix(outer, "**")
			return isFolder && outer != glob && strings.HasPrefix(glob, dir)
		})
	})
}

var globSyntax = regexp.MustCompile(`[\\*?\[\]{}]`)

// escapeGlob keeps a name such as app/[id] literal.
func escapeGlob(name string) string { return globSyntax.ReplaceAllString(name, `\$0`) }
