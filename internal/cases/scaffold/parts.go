package scaffold

import (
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

// partCalled gives the part of benchcol's that a dotted name is from, and its name there. A
// module of the project's may have passed it on.
func (s *setup) partCalled(file *codebase.File, dotted string) (part, name string) {
	const mostForwards = 3
	for range mostForwards {
		module, name := file.Origin(dotted)
		if inner, rest, isDotted := strings.Cut(name, "."); isDotted && partNamed(inner) != "" {
			return partNamed(inner), rest
		}
		switch resolved := file.Resolve(module); {
		case module == "":
			return "", ""
		case slices.Contains(s.project.Vendored, resolved):
			return partIn(resolved), name
		case resolved == nil || partNamed(module) != "":
			return partNamed(module), name
		default:
			file, dotted = resolved, name
		}
	}
	return "", ""
}
