package codebase

import (
	"slices"
	"strings"
)

// mostForwards ends a circle of files that export each other's names.
const mostForwards = 8

// Lookup finds the statement of the project that a dotted name in the file starts with, or nil.
func (f *File) Lookup(dotted string) *Statement { return f.lookup(dotted, mostForwards) }

// Export finds the statement behind a name that the file exports, or nil.
func (f *File) Export(name string) *Statement { return f.export(name, mostForwards) }

func (f *File) lookup(dotted string, forwards int) *Statement {
	first, _, _ := strings.Cut(dotted, ".")
	if statement := f.outline().declared[first]; statement != nil {
		return statement
	}
	module, name := f.Origin(dotted)
	if module == "" {
		return f.lookupInEverything(dotted, forwards)
	}
	for {
		if statement := f.Resolve(module).export(name, forwards-1); statement != nil || f.Language != Python {
			return statement
		}
		inner, rest, isDotted := strings.Cut(name, ".")
		if !isDotted {
			return nil
		}
		module, name = submodule(module, inner), rest
	}
}

func (f *File) lookupInEverything(dotted string, forwards int) *Statement {
	for _, i := range f.Imports() {
		if i.Name == Everything {
			if statement := f.Resolve(i.Module).export(dotted, forwards/2); statement != nil {
				return statement
			}
		}
	}
	return nil
}

func (f *File) export(dotted string, forwards int) *Statement {
	if f == nil || forwards <= 0 {
		return nil
	}
	if f.Language == Python {
		return f.lookup(dotted, forwards)
	}
	first, _, _ := strings.Cut(dotted, ".")
	if local := f.outline().exports[first]; local != "" {
		return f.lookup(local+dotted[len(first):], forwards)
	}
	return f.lookupInEverything(dotted, forwards)
}

// Reach is the statements that some others use, directly or not, with those themselves.
type Reach map[*Statement]bool

// Walk says which uses to follow. Its zero value follows all that declarations make.
type Walk struct {
	// Amendments also follows what later statements add to a declared name.
	Amendments bool
	// Skip are the spans whose names do not count.
	Skip []Span
}

// From follows names, from these statements on. It does not enter a seam or an adapter.
func (w Walk) From(statements ...*Statement) Reach {
	reach := Reach{}
	for queue := slices.Clone(statements); len(queue) > 0; queue = queue[1:] {
		statement := queue[0]
		if statement == nil || reach[statement] || isVendored(statement.File.Path, statement.File.Text) {
			continue
		}
		reach[statement] = true
		if w.Amendments {
			queue = append(queue, statement.Amendments...)
		}
		for _, use := range statement.Uses() {
			if !slices.ContainsFunc(w.Skip, func(skipped Span) bool { return skipped.Holds(use.Span) }) {
				queue = append(queue, use.Of)
			}
		}
	}
	return reach
}

// Use is a name that stands for another statement.
type Use struct {
	Span
	Of *Statement
}

// Uses lists the statement's uses of others. A module that is used as a whole stands for all its statements.
func (s *Statement) Uses() []Use {
	if s.uses != nil {
		return s.uses
	}
	s.uses = []Use{}
	for _, name := range s.Names() {
		if used := s.File.Lookup(name.Code()); used != nil && used != s {
			s.uses = append(s.uses, Use{name, used})
		} else if module := s.File.Module(name.Code()); module != nil {
			for _, member := range module.Statements() {
				s.uses = append(s.uses, Use{name, member})
			}
		}
	}
	return s.uses
}

// Module finds the file of the project that a name stands for as a whole, or nil.
func (f *File) Module(dotted string) *File {
	module, name := f.Origin(dotted)
	switch {
	case name == "":
		return f.Resolve(module)
	case f.Language == Python:
		return f.Resolve(submodule(module, name))
	}
	return nil
}

// Files lists the paths that the statements are in.
func (r Reach) Files() (paths []string) {
	for statement := range r {
		paths = append(paths, statement.File.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
