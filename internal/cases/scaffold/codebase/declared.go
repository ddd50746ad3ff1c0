package codebase

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"
)

// markRegistered reads new Mastra({ agents: { … } }).
func (found agentFinder) markRegistered(file *File) {
	if !strings.Contains(file.Text, "Mastra(") {
		return
	}
	for _, statement := range file.Statements() {
		for _, call := range chainOf(statement.Value.From(len(valuePrefix.FindString(statement.Value.Code())))) {
			agents, hasAgents := call.Option("agents")
			if !hasAgents || call.Function() != "Mastra" {
				continue
			}
			for _, member := range agents.Members().List {
				if agent := found[member.Definition()]; agent != nil {
					agent.IsDeclared = true
					if statement.ExportedAs() != "" {
						agent.Registry, agent.Key = statement, member.Key
					}
				}
			}
		}
	}
}

// markGraphs reads a langgraph.json, and gives those of its graphs that the code alone did not show.
func (found agentFinder) markGraphs(config *File, language string) (more []*Agent) {
	gjson.Get(config.Text, "graphs").ForEach(func(_, graph gjson.Result) bool {
		if graph.IsObject() {
			graph = graph.Get("path")
		}
		module, name, _ := strings.Cut(graph.Str, ":")
		file := config.project.File(path.Join(config.Dir(), module))
		if file == nil && language == Python {
			file, _ = config.resolvePython(module)
		}
		if name == "" {
			name = "default"
		}
		if statement := file.Export(name); statement != nil && file.Language == language {
			if found[statement] == nil {
				found[statement] = &Agent{Statement: statement, Framework: frameworkNamed(LangGraph, language)}
				more = append(more, found[statement])
			}
			found[statement].IsDeclared = true
			found[statement].IsUncompiled = !statement.IsFunction && graphBuilder.MatchString(statement.Code()) && !strings.Contains(statement.Code(), ".compile(")
		}
		return true
	})
	return more
}
