package scaffold

import (
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

var (
	schemaClass = regexp.MustCompile(`\bclass\s+\w+\(\s*(\w+\.)*(BaseModel|TypedDict)\s*[,)]`)
	// keepsState is a checkpointer or a store among the arguments of a call.
	keepsState = regexp.MustCompile(`\b(checkpointer|store)\s*[=:]\s*(\w+)|[{,]\s*(checkpointer|store)\s*[,}]`)
)

func (s *setup) isOnLangChain() bool {
	return s.framework != nil && s.framework.ID == codebase.LangGraph
}

// isOnlyASchema reports whether LangChain offers a tool with no function behind it, for
// structured output or routing. Elsewhere a loop may well run a function for such a class.
func (s *setup) isOnlyASchema(tool string) bool {
	if !s.isOnLangChain() {
		return false
	}
	name := regexp.QuoteMeta(tool)
	defines := regexp.MustCompile(`\bdef ` + name + `\(|[tT]ool\(\s*["']` + name + `["']|\bname\s*[:=]\s*["']` + name + `["']`)
	isSchema := false
	for _, statement := range s.loadedStatements() {
		switch {
		case statement.Name == tool && schemaClass.MatchString(statement.Code()),
			slices.ContainsFunc(statement.Calls(), func(call codebase.Call) bool { return structuredOutputName(call) == tool }):
			isSchema = true
		case defines.MatchString(statement.Text()):
			return false
		}
	}
	return isSchema
}

// structuredOutputName is that of the tool through which JavaScript's withStructuredOutput gets its answer.
func structuredOutputName(call codebase.Call) string {
	if call.Function() != "withStructuredOutput" {
		return ""
	}
	given, isGiven := call.Option("name")
	if !isGiven {
		return "extract"
	}
	name, _ := given.Literal()
	return name
}

// adviseOnState speaks if a graph keeps state that the recordings lack.
func (s *setup) adviseOnState() {
	if !s.isOnLangChain() || s.Usage.hasGraphState {
		return
	}
	function, isKept := map[string]string{codebase.Node: "recordedState", codebase.Python: "recorded_state"}[s.language], false
	for _, statement := range s.loadedStatements() {
		for _, call := range statement.Calls() {
			if call.Function() == function {
				return
			}
			isKept = isKept || givesState(call)
		}
	}
	if isKept {
		s.next("if a turn depends on more than its messages, put %s() around the graph's checkpointer and store, and record again: "+
			"the recordings hold no state (docs/state.md)", function)
	}
}

var graphMaker = regexp.MustCompile(`^(compile|entrypoint|create_?(?i:(react_?|deep_?)?agent))$`)

func givesState(call codebase.Call) bool {
	return graphMaker.MatchString(call.Function()) && slices.ContainsFunc(keepsState.FindAllStringSubmatch(call.Args.Code(), -1), func(given []string) bool {
		return !slices.Contains(strings.Fields("None False True undefined false true"), given[2])
	})
}
