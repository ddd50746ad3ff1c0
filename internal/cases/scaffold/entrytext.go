package scaffold

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

// quote makes a string literal that all three languages read.
func quote(text string) string { return string(jsonvalue.Quote(text)) }

func (d draft) message() string { return quote(unfilled + ": " + d.lack + ".") }

func goEntryText(d draft) string {
	return fmt.Sprintf(`// The worker that benchcol starts.
package main

import "log"

func main() {
	log.Fatal(%s)
}
`, d.message())
}

// alias keeps an import from taking a name that the entry has.
func alias(name, instead string) (clause, local string) {
	if slices.Contains([]string{"entry", "default", "sys", "Path", "input", "runTurn", "run_turn"}, name) {
		return name + " as " + instead, instead
	}
	return name, name
}

func (s *setup) nodeEntryText(d draft) string {
	var imports, body []string
	add := func(statement *codebase.Statement, instead string) string {
		clause, local := alias(statement.ExportedAs(), instead)
		if clause = "{ " + clause + " }"; statement.ExportedAs() == "default" {
			clause = local
		}
		imports = append(imports, fmt.Sprintf("import %s from %s;", clause, s.specifier(d.path, statement.File.Path)))
		return local
	}
	var isAwaited bool
	if i := d.instrumentation; i != nil && i.Start == nil {
		imports = append(imports, "import "+s.specifier(d.path, i.File.Path)+";")
	} else if i != nil {
		if call := add(i.Start, "instrument") + "()"; i.Start.IsAsync && d.agent != nil {
			body, isAwaited = append(body, "const started = "+call+";"), true // CommonJS has no await at the top level
		} else {
			body = append(body, call+";")
		}
	}
	adapter := quote(d.adapter)
	if !d.isPackaged {
		adapter = s.specifier(d.path, d.adapter)
	}
	switch {
	case d.agent != nil:
		imports = append(imports, "import { entry } from "+adapter+";")
		agent := nodeAgent(d.agent, add(cmp.Or(d.agent.Registry, d.agent.Statement), "agent"), isAwaited)
		for _, file := range d.equippers {
			imports = append(imports, "import "+s.specifier(d.path, file.Path)+";")
		}
		body = append(body, "export const runTurn = entry("+agent+");")
	case d.adapter != "":
		imports = append(imports, "// import { entry } from "+adapter+";")
		if s.agent != nil {
			imports = append(imports, fmt.Sprintf("// import { %s } from %s;", s.agentName(), s.specifier(d.path, s.agent.File.Path)))
		}
		body = append(body, "// export const runTurn = entry("+s.agentExample()+");", "throw new Error("+d.message()+");")
	default:
		body = append(body, "// export async function runTurn(input, { signal }) {", "//   return myAgent(input.messages, signal);", "// }", "throw new Error("+d.message()+");")
	}
	return paragraphs(imports, body)
}

// nodeAgent is what entry() is given: the agent, or a function of the turn.
func nodeAgent(agent *codebase.Agent, name string, isAwaited bool) string {
	arguments, _ := argumentsFor(agent)
	switch {
	case agent.Registry != nil:
		name += ".getAgent(" + quote(agent.Key) + ")"
	case agent.IsFunction:
		name += "(" + strings.Join(arguments, ", ") + ")"
	case agent.IsUncompiled:
		name += ".compile()"
	}
	if isAwaited {
		name = "started.then(() => " + name + ")"
	}
	switch {
	case slices.Contains(arguments, "signal"):
		return "(input, { signal }) => " + name
	case agent.Converses:
		return "(input) => " + name
	case isAwaited || agent.IsFunction && agent.Registry == nil:
		return "() => " + name
	}
	return name
}

func (s *setup) agentName() string {
	switch {
	case s.agent == nil || s.agent.Name == "default":
		return "agent"
	case s.agent.Converses && s.agent.ExportedAs() != "":
		return "reply"
	}
	return s.agent.Name
}

func (s *setup) agentExample() string {
	switch {
	case s.agent != nil && s.agent.Converses:
		return "(input) => " + s.agentName() + "(input.messages)"
	case s.agent != nil && s.agent.IsFunction:
		return s.agentName() + "(...)"
	}
	return s.agentName()
}

func paragraphs(imports, body []string) string {
	return strings.TrimLeft(strings.Join(imports, "\n")+"\n\n"+strings.Join(body, "\n")+"\n", "\n")
}

// specifier names a TypeScript file as the project's own imports do, so that its compiler accepts the entry.
func (s *setup) specifier(from, target string) string {
	name, extension := relative(path.Dir(from), target), path.Ext(target)
	if !strings.HasPrefix(name, "../") {
		name = "./" + name
	}
	switch style := s.importExtension(); {
	case !strings.Contains(extension, "ts") || style == ".ts":
		return quote(name)
	case extension == ".ts" || extension == ".tsx":
		return quote(strings.TrimSuffix(name, extension) + style)
	}
	return quote(strings.TrimSuffix(name, "ts") + "js")
}

func (s *setup) importExtension() string {
	if s.home != nil {
		for _, file := range slices.Concat(ownFiles(s.project, s.home), s.project.In(codebase.Node)) {
			for _, i := range file.Imports() {
				if imported := file.Resolve(i.Module); imported != nil && path.Ext(imported.Path) == ".ts" {
					return map[string]string{".ts": ".ts", ".js": ".js"}[path.Ext(i.Module)]
				}
			}
		}
	}
	return ".js"
}

var pythonPath = regexp.MustCompile(`^[\pL_][\pL\d_]*(\.[\pL_][\pL\d_]*)*$`)

// pythonModule is a file's dotted name from its import root.
func pythonModule(file *codebase.File) string { return moduleFrom(file.ImportRoot(), file) }

func moduleFrom(root string, file *codebase.File) string {
	name := strings.TrimSuffix(strings.TrimSuffix(relative(root, file.Path), ".py"), "/__init__")
	return strings.ReplaceAll(name, "/", ".")
}

func (s *setup) pythonEntryText(d draft) string {
	var imports, body, roots []string
	dir := path.Dir(d.path)
	// A run has the root and the folder above the entry's packages on its path.
	need := func(root string) {
		if root != "." && root != s.project.AbovePackages(dir) && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	// A module must have the name by which the agent imports it, or it would run twice.
	module := func(file *codebase.File) string {
		root := file.ImportRoot()
		if slices.Contains(codebase.Ancestors(file.Dir()), dir) && root == file.Dir() && pythonPath.MatchString(moduleFrom(dir, file)) {
			root = dir
		}
		need(root)
		return moduleFrom(root, file)
	}
	add := func(statement *codebase.Statement, instead string) string {
		clause, local := alias(statement.Name, instead)
		imports = append(imports, fmt.Sprintf("from %s import %s", module(statement.File), clause))
		return local
	}
	if i := d.instrumentation; i != nil && i.Start == nil {
		imports = append(imports, "import "+module(i.File)+"  # noqa: F401")
	} else if i != nil {
		body = append(body, add(i.Start, "instrument")+"()")
	}
	adapter := strings.TrimSuffix(path.Base(d.adapter), ".py")
	if d.adapter != "" && !d.isPackaged {
		need(path.Dir(d.adapter))
	}
	switch {
	case d.agent != nil:
		imports = append(imports, "from "+adapter+" import entry")
		agent := add(d.agent.Statement, "agent")
		for _, file := range d.equippers {
			if pythonPath.MatchString(pythonModule(file)) {
				imports = append(imports, "import "+module(file)+"  # noqa: F401")
			}
		}
		arguments, _ := argumentsFor(d.agent)
		switch call := agent + "(" + strings.Join(arguments, ", ") + ")"; {
		case d.agent.IsAsync:
			body, agent = append(body, "\nasync def for_turn(_input):\n    return await "+call+"\n\n"), "for_turn"
		case d.agent.IsFunction:
			agent = "lambda _input: " + call
		case d.agent.IsUncompiled:
			agent += ".compile()"
		}
		body = append(body, "run_turn = entry("+agent+")")
	case d.adapter != "":
		imports = append(imports, "# from "+adapter+" import entry")
		if s.agent != nil && pythonPath.MatchString(pythonModule(s.agent.File)) {
			imports = append(imports, fmt.Sprintf("# from %s import %s", module(s.agent.File), s.agent.Name))
		}
		body = append(body, "# run_turn = entry("+s.agentExample()+")", "raise NotImplementedError("+d.message()+")")
	default:
		body = append(body, "# def run_turn(input, context):", `#     return my_agent(input["messages"])`, "raise NotImplementedError("+d.message()+")")
	}
	if len(roots) == 0 {
		return paragraphs(imports, body)
	}
	head := "import sys\nfrom pathlib import Path\n\n"
	for _, root := range roots {
		head += "sys.path.insert(1, str(Path(__file__).parent / " + quote(relative(dir, root)) + "))\n"
	}
	return head + paragraphs(imports, body)
}
