package scaffold

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

// wrapping is a place where the project's code puts a tool on the seam.
type wrapping struct {
	// tool is empty if the source does not show which tools these are.
	tool string
	in   *codebase.Statement
	// bare are the statements through which the unwrapped tool can still be had.
	bare []*codebase.Statement
}

// wrappings are all such places, and the spans in which naming a tool does not run it.
type wrappings struct {
	list  []wrapping
	inert []codebase.Span
}

// handHolds is sure of a tool if the entry reaches its wrapping, and reaches the tool in no other way.
func (s *setup) handHolds() func(tool string) certainty {
	if s.language == codebase.Go {
		return s.goHolds()
	}
	var found wrappings
	statements := s.loadedStatements()
	for _, statement := range statements {
		s.findWrappings(&found, statement)
	}
	roots := s.roots(statements)
	reached := codebase.Walk{Amendments: true}.From(roots...)
	bare := codebase.Walk{Amendments: true, Skip: found.inert}.From(roots...)
	return func(tool string) certainty {
		certain, isDoubted := notHeld, false
		for _, w := range found.list {
			switch {
			case w.tool == "" && reached[w.in]:
				certain = max(certain, unsure)
			case w.tool != tool:
			case !reached[w.in]:
				certain = max(certain, unsure)
			default:
				certain = held
				isDoubted = isDoubted || slices.ContainsFunc(w.bare, func(statement *codebase.Statement) bool { return bare[statement] && statement != w.in })
			}
		}
		if certain == held && (isDoubted || found.hasTwin(tool, bare)) {
			return unsure
		}
		return certain
	}
}

// entryStatement is nil for a program, and for an entry that is not filled in.
func (s *setup) entryStatement() *codebase.Statement {
	if s.entry == nil || s.language == codebase.Go || isUnfilled(s.entry) || s.manifest.Entry.Command != nil {
		return nil
	}
	name := cmp.Or(s.manifest.Entry.Export, entryNames[s.language])
	if s.isKept && s.language == codebase.Node {
		name = cmp.Or(s.manifest.Entry.Export, "default")
	}
	return s.entry.Export(name)
}

// loadedStatements are those that the entry loads. With no entry, they are all of the project's.
func (s *setup) loadedStatements() (statements []*codebase.Statement) {
	files := s.project.In(s.language)
	if s.entryStatement() != nil {
		files = ownFiles(s.project, s.entry)
	}
	for _, file := range files {
		statements = append(statements, file.Statements()...)
	}
	return statements
}

// roots are where a run's code starts. With no entry, that may be any statement that no other uses.
func (s *setup) roots(statements []*codebase.Statement) []*codebase.Statement {
	entry := s.entryStatement()
	used := map[*codebase.Statement]bool{}
	for _, statement := range statements {
		for _, use := range statement.Uses() {
			used[use.Of] = true
		}
	}
	roots := slices.DeleteFunc(slices.Clone(statements), func(statement *codebase.Statement) bool {
		if entry == nil {
			return used[statement]
		}
		return statement.Amends() == nil && (statement.Name != "" || !statement.RunsOnImport())
	})
	return append(roots, entry)
}

// hasTwin finds a second definition of a wrapped tool, such as another agent's, that has no wrapping.
func (w *wrappings) hasTwin(tool string, bare codebase.Reach) bool {
	name := regexp.QuoteMeta(tool)
	definition := regexp.MustCompile(`\bdef ` + name + `\(|\b` + name + `\s*[:=]\s*(tool|createTool)\(|\bname\s*[:=]\s*["']` + name + `["']`)
	for statement := range bare {
		isWrapped := slices.ContainsFunc(w.list, func(one wrapping) bool {
			return one.tool == tool && (one.in == statement || slices.ContainsFunc(statement.Uses(), func(use codebase.Use) bool { return use.Of == one.in }))
		})
		if !isWrapped && definition.MatchString(statement.Text()) && hasFunction.MatchString(statement.Code()) {
			return true
		}
	}
	return false
}

var (
	// hasFunction tells a tool from its description for the model.
	hasFunction = regexp.MustCompile(`\bdef |[tT]ool\(|\bexecute\b`)
	decorator   = regexp.MustCompile(`(?m)^[ \t]*@([\w.]+)(\()?`)
	definition  = regexp.MustCompile(`\bdef\s+(\w+)`)
	registers   = regexp.MustCompile(`@[\w.]*(tool|register)`)
)

func (s *setup) findWrappings(found *wrappings, statement *codebase.Statement) {
	code := statement.Code()
	for _, call := range statement.Calls() {
		part, name := s.partCalled(call.File, call.Callee)
		isDropped := statement.Name == "" && call.Span == statement.Span
		isDecorator := call.Start > statement.Start && code[call.Start-statement.Start-1] == '@'
		switch {
		case call.Function() == "bind_tools" || call.Function() == "bindTools":
			found.inert = append(found.inert, call.Args)
		case part != "" && !isDropped && !isDecorator:
			found.addCall(name, call, statement)
		}
	}
	for _, at := range decorator.FindAllStringSubmatchIndex(code, -1) {
		defined := definition.FindStringSubmatch(code[at[1]:])
		if part, name := s.partCalled(statement.File, code[at[2]:at[3]]); part != seamPart || name != "tool" || defined == nil {
			continue
		}
		tool := defined[1]
		if at[4] >= 0 {
			if given, isGiven := (codebase.Call{Span: statement.Span, Args: statement.Inside(at[4])}).Option("name"); isGiven {
				tool, _ = given.Literal()
			}
		}
		// A decorator below, such as @agent.tool, has already registered the function as it was.
		if below, _, _ := strings.Cut(code[at[1]:], defined[0]); !registers.MatchString(below) {
			found.list = append(found.list, wrapping{tool: tool, in: statement})
		}
	}
	for _, name := range statement.Names() {
		if part, used := s.partCalled(name.File, name.Code()); part == seamPart && strings.HasSuffix(used, "wrap_tool_call") {
			found.list = append(found.list, wrapping{in: statement})
		}
	}
}

func (w *wrappings) addCall(function string, call codebase.Call, in *codebase.Statement) {
	args := call.Args.Items()
	if len(args) == 0 {
		return
	}
	add := func(tool string, member codebase.Member) {
		w.list = append(w.list, wrapping{tool, in, append(slices.Clone(member.Through), member.Definition())})
	}
	switch function {
	case "tracedTool":
		tool, _ := args[0].Literal()
		add(tool, codebase.Member{Value: args[min(1, len(args)-1)]})
	case "tool":
		tool := toolName(codebase.Member{Value: args[0]})
		if given, isGiven := call.Option("name"); isGiven {
			tool, _ = given.Literal()
		}
		add(tool, codebase.Member{Value: args[0]})
	case "wrapRetriever", "wrap_retriever":
		add(retrieverName(args), codebase.Member{Value: args[0]})
	case "wrap", "tool_node":
		members := args[0].Members()
		for _, member := range members.List {
			add(toolName(member), member)
		}
		if members.IsPartial {
			w.list = append(w.list, wrapping{in: in})
		}
	default:
		return
	}
	w.inert = append(w.inert, call.Args)
}

// retrieverName is that of its spans: the one given, or else its class's.
func retrieverName(args []codebase.Span) string {
	retriever := args[0]
	if len(args) > 1 {
		given := args[1].From(strings.Index(args[1].Code(), "=") + 1) // after name=, if that is there
		name, _ := given.Literal()
		return name
	}
	if named := (codebase.Member{Value: retriever}).Definition(); named != nil {
		retriever = named.Value
	}
	calls := retriever.Calls()
	if len(calls) == 0 {
		return ""
	}
	if class := retriever.File.Lookup(calls[0].Callee); class != nil && class.IsClass && calls[0].End == retriever.End {
		return class.Name
	}
	return ""
}

var namingDecorator = regexp.MustCompile(`^@[\w.]*tool\(\s*["']([\w-]+)["']`)

// toolName is a member's key, or in a list its function's name. It is "" for an object that names itself.
func toolName(member codebase.Member) string {
	function := member.Definition()
	if member.Key != "" || function == nil || !function.IsFunction {
		return member.Key
	}
	if named := namingDecorator.FindStringSubmatch(function.Text()); named != nil {
		return named[1]
	}
	return function.Name
}

// goHolds goes by the name in each call of seam.Tool whose result is used.
func (s *setup) goHolds() func(tool string) certainty {
	var names []string
	for _, file := range s.project.In(codebase.Go) {
		for _, call := range file.Whole().Calls() {
			isDropped := strings.HasSuffix(strings.TrimRight(file.Whole().Code()[:call.Start], " \t"), "\n") && strings.HasPrefix(file.Text[call.End:], "\n")
			if args := call.Args.Items(); call.Callee == "seam.Tool" && len(args) > 0 && !isDropped {
				name, _ := args[0].Literal()
				names = append(names, name)
			}
		}
	}
	return func(tool string) certainty {
		if slices.Contains(names, tool) {
			return held
		}
		if slices.Contains(names, "") {
			return unsure
		}
		return notHeld
	}
}
