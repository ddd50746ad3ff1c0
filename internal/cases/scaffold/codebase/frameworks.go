package codebase

import (
	"regexp"
	"slices"
	"strings"
)

// Framework is a library for agents that benchcol has an adapter for.
type Framework struct {
	// ID is as in its adapter's file name, and Title is for a person.
	ID, Title, Language string

	packages, modules []string
	// makers are the classes and functions that give an agent.
	makers []string
}

// The IDs of the frameworks.
const (
	AISDK        = "ai-sdk"
	OpenAIAgents = "openai-agents"
	LangGraph    = "langgraph"
	Mastra       = "mastra"
	PydanticAI   = "pydantic-ai"
	ADK          = "adk"
)

// Frameworks has those that build on others first: a Mastra project also imports the AI SDK.
var Frameworks = []*Framework{
	newFramework(Mastra, "Mastra", Node, "@mastra/core", "@mastra/core", "Agent"),
	newFramework(OpenAIAgents, "the OpenAI Agents SDK", Node, "@openai/agents @openai/agents-core", "@openai/agents @openai/agents-core", "Agent Agent.create"),
	newFramework(LangGraph, "LangGraph or LangChain", Node, "@langchain/langgraph langchain @langchain/core deepagents", "@langchain langchain deepagents",
		"createAgent createReactAgent createDeepAgent"),
	newFramework(AISDK, "the AI SDK", Node, "ai", "ai", "ToolLoopAgent Experimental_Agent"),

	newFramework(ADK, "Google ADK", Python, "google-adk", "google.adk", "Agent LlmAgent SequentialAgent ParallelAgent LoopAgent"),
	newFramework(OpenAIAgents, "the OpenAI Agents SDK", Python, "openai-agents", "agents", "Agent"),
	newFramework(PydanticAI, "Pydantic AI", Python, "pydantic-ai pydantic-ai-slim", "pydantic_ai", "Agent"),
	newFramework(LangGraph, "LangGraph or LangChain", Python, "langgraph langchain langchain-core deepagents",
		"langgraph langchain langchain_core langgraph_supervisor langgraph_swarm deepagents", "create_agent create_react_agent create_deep_agent"),
}

func newFramework(id, title, language, packages, modules, makers string) *Framework {
	return &Framework{id, title, language, strings.Fields(packages), strings.Fields(modules), strings.Fields(makers)}
}

func frameworkNamed(id, language string) *Framework {
	return Frameworks[slices.IndexFunc(Frameworks, func(w *Framework) bool { return w.ID == id && w.Language == language })]
}

// IsUsedBy reports whether a file imports the framework.
func (w *Framework) IsUsedBy(file *File) bool {
	return file.Language == w.Language && file.Uses(w.modules...)
}

// IsNeededAt reports whether a package at or above a folder depends on the framework.
func (w *Framework) IsNeededAt(p *Project, dir string) bool {
	return p.Needs(dir, w.Language, w.packages...)
}

var beforeSeven = regexp.MustCompile(`^[~^=]?[1-6](\.|$)`)

// IsTooOldAt reports whether the package of a folder asks for a version that the adapter does not work with.
func (w *Framework) IsTooOldAt(p *Project, dir string) bool {
	return w.ID == AISDK && beforeSeven.MatchString(p.PackageOf(dir, Node).dependencies["ai"])
}

// FrameworkOf gives the first framework that one of the files imports, or nil.
func FrameworkOf(files []*File) *Framework {
	for _, framework := range Frameworks {
		if slices.ContainsFunc(files, framework.IsUsedBy) {
			return framework
		}
	}
	return nil
}

// Framework goes by the project's imports, and failing that by its package files. It may give nil.
func (p *Project) Framework(language string) *Framework {
	if imported := FrameworkOf(p.In(language)); imported != nil {
		return imported
	}
	for _, framework := range Frameworks {
		if framework.Language == language && slices.ContainsFunc(p.Packages, func(pkg *Package) bool { return framework.IsNeededAt(p, pkg.Dir) }) {
			return framework
		}
	}
	return nil
}

// Supplies gives the name that the framework has for a call's callee, or "" if it is not the framework's.
func (w *Framework) Supplies(call Call) string {
	module, name := call.File.Origin(call.Callee)
	if call.File.Language != w.Language || !IsWithin(module, w.modules...) && !IsWithin(module+"."+name, w.modules...) || call.File.Resolve(module) != nil {
		return ""
	}
	if w.Language == Python {
		return name[strings.LastIndex(name, ".")+1:]
	}
	return name
}
