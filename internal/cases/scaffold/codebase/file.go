package codebase

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// File is one file of a project. Its outline is read when it is first needed.
type File struct {
	Path, Language, Text string

	project  *Project
	parsed   *outline
	resolved map[string]*File
}

type outline struct {
	code       string
	statements []*Statement
	declared   map[string]*Statement
	imports    []Import
	// exports gives the local name behind each exported one.
	exports map[string]string
}

// Statement is one at the top level of a file.
type Statement struct {
	Span
	// Name is what it declares, if anything.
	Name string
	// Value is what is assigned, or for a function or a class, all after its name.
	Value Span
	// IsFunction marks a function, whose body does not run on import.
	IsFunction, IsClass, IsAsync bool
	// Parameters are a function's.
	Parameters []Parameter
	// Amendments are later statements that start with the name, as builder.add_node(…) and @agent.tool do.
	Amendments []*Statement

	uses  []Use
	calls []Call
}

// Calls is that of the statement's span, read once.
func (s *Statement) Calls() []Call {
	if s.calls == nil {
		s.calls = append([]Call{}, s.Span.Calls()...)
	}
	return s.calls
}

// NewFile makes a file that is in no project.
func NewFile(name, text string) *File {
	return &File{Path: name, Language: LanguageOf(name), Text: strings.TrimPrefix(text, "\ufeff"), resolved: map[string]*File{}}
}

// Dir is the file's folder.
func (f *File) Dir() string { return path.Dir(f.Path) }

// Stem is the file's name without its folder and extension.
func (f *File) Stem() string { return strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)) }

// Whole is the span of all the file.
func (f *File) Whole() Span { return Span{f, 0, len(f.Text)} }

// Statements leaves out imports and lists of exports.
func (f *File) Statements() []*Statement { return f.outline().statements }

// IsTypeScript goes by the extension.
func (f *File) IsTypeScript() bool { return strings.Contains(path.Ext(f.Path), "ts") }

// Exports reports whether another file can import this name.
func (f *File) Exports(name string) bool {
	if f.Language == Python {
		return f.outline().declared[name] != nil || slices.ContainsFunc(f.Imports(), func(i Import) bool { return i.Local == name })
	}
	return f.outline().exports[name] != ""
}

// ExportedAs gives the name under which another file can import the statement, or "".
func (s *Statement) ExportedAs() (exported string) {
	if s.File.Language == Python {
		return s.Name
	}
	for name, local := range s.File.outline().exports {
		if local == s.Name && (exported == "" || exported == "default" || name != "default" && name < exported) {
			exported = name
		}
	}
	return exported
}

var scriptGuard = regexp.MustCompile(`^if\b[^\n]*(__name__|import\.meta|require\.main|process\.argv)`)

// RunsOnImport is false for functions, classes and what only runs when the file is a script.
func (s *Statement) RunsOnImport() bool {
	return !s.IsFunction && !s.IsClass && !scriptGuard.MatchString(s.Code())
}

func (f *File) outline() *outline {
	if f.parsed != nil {
		return f.parsed
	}
	o := &outline{code: mask(f.Text, f.Language), declared: map[string]*Statement{}, exports: map[string]string{}}
	f.parsed = o
	switch f.Language {
	case Node:
		o.readNode(f)
	case Python:
		o.readPython(f)
	}
	for _, statement := range o.statements {
		if subject := amended.FindStringSubmatch(statement.Code()); subject != nil && o.declared[subject[1]] != nil {
			o.declared[subject[1]].Amendments = append(o.declared[subject[1]].Amendments, statement)
		}
		if statement.Name != "" {
			o.declared[statement.Name] = statement
		}
	}
	return o
}

var amended = regexp.MustCompile(`^[(@]?\s*([\w$]+)\s*[.\[]`)

// Amends finds what the statement adds to, in its own file or another, or gives nil.
func (s *Statement) Amends() *Statement {
	if subject := amended.FindStringSubmatch(s.Code()); subject != nil {
		return s.File.Lookup(subject[1])
	}
	return nil
}

// split cuts a file where a statement ends outside all brackets: at a semicolon
// if the language has them, and at a line that does not go on from the last.
func split(f *File, goesOn func(statement, next string) bool) (statements []Span) {
	code, depth, from := f.parsed.code, 0, 0
	cut := func(to int) {
		if statement := (Span{f, from, to}).trim(); statement.Start < statement.End {
			statements = append(statements, statement)
		}
		from = to
	}
	for i := range len(code) {
		switch depth = max(0, depth+nesting(code[i])); {
		case code[i] == '\n' && strings.HasPrefix(code[i+1:], "export "):
			depth = 0 // whatever threw the count off ends here
			cut(i)
		case depth > 0:
		case code[i] == ';' && f.Language == Node:
			cut(i + 1)
		case code[i] == '\n' && i+1 < len(code) && strings.IndexByte(" \t\r\n", f.Text[i+1]) < 0 && !isBlankLine(code[i+1:]):
			if !goesOn(strings.TrimSpace(code[from:i]), code[i+1:]) {
				cut(i)
			}
		}
	}
	cut(len(code))
	return statements
}

func isBlankLine(code string) bool { return strings.TrimSpace(code[:indexOrEnd(code, "\n")]) == "" }

// Parameter is one of a function.
type Parameter struct {
	Span
	// Name is empty if the argument is taken apart.
	Name       string
	IsOptional bool
}

var (
	hasDefault    = regexp.MustCompile(`^[\w$]+\?|^[\w$][^={]*=[^>]|\}[^={}]*=[^>]|^(\*|\.\.\.|/$)`)
	parameterName = regexp.MustCompile(`^[\w$]*`)
)

func parametersIn(list Span) (parameters []Parameter) {
	var items []Span
	for _, item := range list.Items() {
		if last := len(items) - 1; last >= 0 && strings.Count(items[last].Code(), "<") > strings.Count(strings.ReplaceAll(items[last].Code(), "=>", ""), ">") {
			items[last].End = item.End // a comma among a type's arguments
		} else {
			items = append(items, item)
		}
	}
	for _, item := range items {
		parameters = append(parameters, Parameter{item, parameterName.FindString(item.Code()), hasDefault.MatchString(item.Code())})
	}
	return parameters
}

// Required counts the arguments that a function must be given.
func (s *Statement) Required() (count int) {
	for _, parameter := range s.Parameters {
		count += Rank(!parameter.IsOptional)
	}
	return count
}
