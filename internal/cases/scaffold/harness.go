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
	var globs []string
	for _, name := range names {
		switch dir := path.Dir(name); {
		case dir != ".":
			globs = append(globs, escapeGlob(dir)+"/**")
		case codebase.LanguageOf(name) != "":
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
