package benchmark

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Renames gives arguments other names. A key is an argument's dot path, and its
// value is the name that takes the place of the path's last part.
type Renames map[string]string

// Path respells a dot path, which may hold the index of an item.
func (r Renames) Path(path string) string {
	parts := strings.Split(path, ".")
	var walked []string
	for i, part := range parts {
		if _, err := strconv.Atoi(part); err != nil {
			walked = append(walked, part)
			parts[i] = cmp.Or(r[strings.Join(walked, ".")], part)
		}
	}
	return strings.Join(parts, ".")
}

// Inverse undoes r.
func (r Renames) Inverse() Renames {
	inverse := make(Renames, len(r))
	for path := range r {
		inverse[r.Path(path)] = path[strings.LastIndex(path, ".")+1:]
	}
	return inverse
}

// Respelt is the tool with its argument paths renamed.
func (t Tool) Respelt(renames Renames) Tool {
	t.Entities, t.IgnoreArgs = slices.Clone(t.Entities), slices.Clone(t.IgnoreArgs)
	for i, entity := range t.Entities {
		t.Entities[i].IDArg = renames.Path(entity.IDArg)
	}
	for i, path := range t.IgnoreArgs {
		t.IgnoreArgs[i] = renames.Path(path)
	}
	return t
}

// Names lists, newest first, all the names of the tool that has or had this one.
func (m *Manifest) Names(name string) []string {
	for range len(m.Tools) {
		next := m.renamedTo(name)
		if next == "" {
			break
		}
		name = next
	}
	return m.namesSince(name)
}

func (m *Manifest) renamedTo(old string) string {
	for name, tool := range m.Tools {
		if tool.RenamedFrom == old && old != "" {
			return name
		}
	}
	return ""
}

// namesSince stops before it would go round a circle, or far past the limit.
func (m *Manifest) namesSince(name string) []string {
	names := []string{name}
	for old := m.Tools[name].RenamedFrom; old != "" && len(names) <= maxNames && !slices.Contains(names, old); old = m.Tools[old].RenamedFrom {
		names = append(names, old)
	}
	return names
}

// inherit gives a renamed tool the settings that only its old name's entry has.
func (m *Manifest) inherit() {
	for name := range m.Tools {
		names := m.namesSince(name)
		for i := len(names) - 2; i >= 0; i-- {
			tool := m.Tools[names[i]]
			old := m.Tools[names[i+1]].Respelt(tool.RenamedArgs.Inverse())
			tool.Kind, tool.Agency, tool.Approximate = cmp.Or(tool.Kind, old.Kind), cmp.Or(tool.Agency, old.Agency), cmp.Or(tool.Approximate, old.Approximate)
			if tool.Kind == Retrieval {
				tool.Index = cmp.Or(tool.Index, old.Index)
			}
			if tool.Entities == nil {
				tool.Entities = old.Entities
			}
			if tool.IgnoreArgs == nil {
				tool.IgnoreArgs = old.IgnoreArgs
			}
			m.Tools[names[i]] = tool
		}
	}
}

// maxNames is how many names one tool may have had.
const maxNames = 16

func (m *Manifest) validateRenames() error {
	var errs []error
	heirs := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(m.Tools)) {
		tool, path := m.Tools[name], "tools."+name
		errs = append(errs, tool.RenamedArgs.validate(path+".renamedArgs"))
		if tool.RenamedFrom == "" {
			continue
		}
		names := m.namesSince(name)
		refused := slices.IndexFunc(names, func(name string) bool { return m.Tools[name].Kind == NeverFakeable })
		switch {
		case len(names) > maxNames:
			return fmt.Errorf("%s.renamedFrom leads through more than the limit of %d names", path, maxNames)
		case m.Tools[names[len(names)-1]].RenamedFrom != "":
			return fmt.Errorf("%s.renamedFrom goes round in a circle, through %s", path, strings.Join(names, ", "))
		case heirs[tool.RenamedFrom] != "":
			errs = append(errs, fmt.Errorf("%s.renamedFrom: %s was renamed to %s already", path, tool.RenamedFrom, heirs[tool.RenamedFrom]))
		case refused > 0 && tool.Kind != "":
			errs = append(errs, fmt.Errorf("%s.kind is %q, and %s, which it was renamed from, is never_fakeable", path, tool.Kind, names[refused]))
		}
		heirs[tool.RenamedFrom] = name
	}
	return errors.Join(errs...)
}

func (r Renames) validate(place string) error {
	var errs []error
	taken := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(r)) {
		sibling := path[:strings.LastIndex(path, ".")+1] + r[path]
		switch _, isNew := r[sibling]; {
		case !isDotPath(path) || r[path] == "" || strings.Contains(r[path], "."):
			errs = append(errs, fmt.Errorf(`%s has %q: %q, and needs an argument's new dot path and its old name alone, as in "order.id": "number"`, place, path, r[path]))
		case isNew:
			errs = append(errs, fmt.Errorf("%s: %s is both a new name and an old one", place, sibling))
		case taken[sibling]:
			errs = append(errs, fmt.Errorf("%s: two arguments were renamed from %s", place, sibling))
		}
		taken[sibling] = true
	}
	return errors.Join(errs...)
}
