package scaffold

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

var holdingAll = strings.Fields("entry hold_tools holdTools")

// adapterEntry finds the call by which the manifest's entry has an adapter hold every tool.
func (s *setup) adapterEntry() *codebase.Call {
	var found []codebase.Call
	if s.entryStatement() == nil {
		return nil
	}
	for statement := range (codebase.Walk{}).From(s.roots(s.entry.Statements())...) {
		for _, call := range statement.Calls() {
			if part, name := s.partCalled(call.File, call.Callee); slices.Contains(holdingAll, name) && part != "" && part != seamPart {
				found = append(found, call)
			}
		}
	}
	if len(found) == 0 {
		return nil
	}
	first := slices.MinFunc(found, func(a, b codebase.Call) int { return cmp.Or(cmp.Compare(a.File.Path, b.File.Path), a.Start-b.Start) })
	return &first
}

var (
	// toolRunners are what makes LangChain run a tool, and langChainTool is how its tools are defined.
	toolRunners   = regexp.MustCompile(`\b(ToolNode|tool_node|create_?(?i:(react_?|deep_?)?agent)|create_?[sS]upervisor|AgentExecutor)\b`)
	langChainTool = regexp.MustCompile(`(^|[^\w.])(@tool\b|tool\()|\b(Dynamic)?(Structured|Base|Dynamic)Tool\b|\bBaseRetriever\b`)
	// ownLoop is a client's raw tool calls, which no framework sees.
	ownLoop = regexp.MustCompile(`\.function\.(name|arguments)\b|\b(completions|messages|responses)\.create\([^)]*\btools\b`)
)

// adapterHolds knows that an adapter holds the tools that its own framework runs, and no others.
func (s *setup) adapterHolds() func(tool string) certainty {
	call := s.adapterEntry()
	if call == nil {
		return func(string) certainty { return notHeld }
	}
	part, _ := s.partCalled(call.File, call.Callee)
	reach := slices.Collect(maps.Keys(codebase.Walk{Amendments: true}.From(s.roots(s.loadedStatements())...)))
	has := func(pattern *regexp.Regexp, statements []*codebase.Statement) bool {
		return slices.ContainsFunc(statements, func(statement *codebase.Statement) bool { return pattern.MatchString(statement.Code()) })
	}
	return func(tool string) certainty {
		usage, naming := cmp.Or(s.Usage.tools[tool], &toolUsage{}), namers(reach, tool)
		isForeign := slices.ContainsFunc(naming, func(statement *codebase.Statement) bool {
			return usesAnother(statement.File, part) || ownLoop.MatchString(statement.File.Whole().Code())
		})
		switch {
		case isForeign, usage.isRetriever && part != codebase.LangGraph:
			return unsure
		case part == codebase.LangGraph && !usage.isRetriever && !has(toolRunners, reach) && !has(langChainTool, naming):
			return unsure
		}
		return held
	}
}

// usesAnother reports whether a file imports a framework whose tools the adapter would not see. Those
// in Node take the AI SDK's models, so a file that also has theirs is not counted for it.
func usesAnother(file *codebase.File, adapter string) bool {
	first := codebase.FrameworkOf([]*codebase.File{file})
	return slices.ContainsFunc(codebase.Frameworks, func(other *codebase.Framework) bool {
		isHelping := other.ID == codebase.AISDK && (adapter == codebase.Mastra || first != other)
		return other.ID != adapter && !isHelping && other.IsUsedBy(file)
	})
}

// namers are the statements that declare a tool's name, or have it as a string.
func namers(statements []*codebase.Statement, tool string) []*codebase.Statement {
	return slices.DeleteFunc(slices.Clone(statements), func(statement *codebase.Statement) bool {
		return statement.Name != tool && !strings.Contains(statement.Text(), `"`+tool+`"`) && !strings.Contains(statement.Text(), `'`+tool+`'`)
	})
}
