package codebase

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Agent is a statement that holds an agent of a framework, or a function that makes one.
type Agent struct {
	*Statement
	Framework *Framework
	// Label is the name that the code gives the framework for it, if that is a plain string.
	Label string
	// IsDeclared marks the one that the framework's own tools would start: in langgraph.json, as root_agent, or in a Mastra instance.
	IsDeclared bool
	// Registry is the Mastra instance that has the agent under Key.
	Registry *Statement
	Key      string
	// IsUncompiled marks a graph's builder, which LangGraph's server would compile.
	IsUncompiled bool
	// Converses marks a function that has no agent to return, and calls the AI SDK itself.
	Converses bool
	// NeedsContext marks an agent that is typed with an object that each run must be given.
	NeedsContext bool
}

// Agents lists the agents at the top level of the project's files.
func (p *Project) Agents(language string) (agents []*Agent) {
	if p.Framework(language) == nil {
		return nil
	}
	found := agentFinder{}
	for _, file := range p.In(language) {
		for _, statement := range file.Statements() {
			if agent := found.in(statement); agent != nil {
				agents = append(agents, agent)
			}
		}
	}
	for _, file := range p.In(language) {
		found.markRegistered(file)
	}
	for _, config := range p.Texts {
		if path.Base(config.Path) == "langgraph.json" {
			agents = append(agents, found.markGraphs(config, language)...)
		}
	}
	return agents
}

type agentFinder map[*Statement]*Agent

func (found agentFinder) in(statement *Statement) *Agent {
	if agent, isKnown := found[statement]; isKnown || statement == nil || statement.Name == "" || statement.IsClass {
		return agent
	}
	found[statement] = nil // a name may be defined by itself
	var made *Agent
	if statement.IsFunction {
		made = found.returnedBy(statement)
	} else {
		made = found.madeBy(statement.Value)
	}
	if made == nil {
		made = usesAISDK(statement)
	}
	isRoot := statement.Name == "root_agent" && statement.File.Language == Python
	if made == nil && isRoot && statement.Value.Code() != "None" {
		if framework := FrameworkOf(statement.File.Loads()); framework != nil && framework.ID == ADK {
			made = &Agent{Framework: framework} // of a class of the project's own
		}
	}
	if made != nil {
		found[statement] = &Agent{
			Statement: statement, Framework: made.Framework, Label: made.Label, NeedsContext: made.NeedsContext,
			Converses:  made.Converses,
			IsDeclared: isRoot && made.Framework.ID == ADK,
		}
	}
	return found[statement]
}

// usesAISDK finds what that SDK's projects mostly have in place of an agent: a
// function that offers the model tools, or the settings for such a call.
func usesAISDK(statement *Statement) *Agent {
	sdk := frameworkNamed(AISDK, Node)
	if !sdk.IsUsedBy(statement.File) {
		return nil
	}
	if !statement.IsFunction {
		keys := map[string]bool{}
		if strings.HasPrefix(statement.Value.Code(), "{") {
			for _, member := range statement.Value.Members().List {
				keys[member.Key] = true
			}
		}
		if keys["model"] && keys["tools"] {
			return &Agent{Framework: sdk}
		}
		return nil
	}
	for _, call := range statement.Calls() {
		_, hasTools := call.Option("tools")
		_, hasMessages := call.Option("messages")
		if name := sdk.Supplies(call); (name == "generateText" || name == "streamText") && (hasTools || hasMessages) {
			return &Agent{Framework: sdk, Converses: true}
		}
	}
	return nil
}

// Maker finds a statement that makes an agent somewhere inside it, such as in a class or in main(). It may give nil.
func (w *Framework) Maker(file *File) *Statement {
	for _, statement := range file.Statements() {
		if slices.ContainsFunc(statement.Calls(), func(call Call) bool {
			name := w.Supplies(call)
			return slices.Contains(w.makers, name) || name == "StateGraph"
		}) {
			return statement
		}
	}
	return nil
}

var (
	valuePrefix = regexp.MustCompile(`^(?:(?:await|new)\s+|\(\s*)*`)
	// keepsAgent are the methods that give another agent of the same kind.
	keepsAgent = strings.Fields("withConfig with_config clone")
)

// madeBy reads an expression. Only the Framework, Label and NeedsContext of its result count.
func (found agentFinder) madeBy(value Span) *Agent {
	value = value.From(len(valuePrefix.FindString(value.Code())))
	if value.IsName() {
		if named := found.in(value.File.Lookup(value.Code())); named != nil && !named.IsFunction && !strings.Contains(value.Code(), ".") {
			return named
		}
		return nil
	}
	chain := chainOf(value)
	for len(chain) > 1 && slices.Contains(keepsAgent, chain[len(chain)-1].Function()) {
		chain = chain[:len(chain)-1]
	}
	if len(chain) == 0 {
		return nil
	}
	last := chain[len(chain)-1]
	for _, framework := range Frameworks {
		if slices.Contains(framework.makers, framework.Supplies(last)) || framework.ID == LangGraph && compilesGraph(framework, chain) {
			return &Agent{Framework: framework, Label: labelOf(last), NeedsContext: needsContext(framework, last)}
		}
	}
	callee := found.in(value.File.Lookup(last.Callee))
	if callee != nil && !callee.Converses && (callee.IsFunction || slices.Contains(keepsAgent, last.Function())) {
		return callee
	}
	return nil
}

// chainOf gives a(), .b() and .c() of an expression that starts with a().b().c().
func chainOf(value Span) (chain []Call) {
	end := value.Start
	for _, call := range value.Calls() {
		if call.Start < end {
			continue
		}
		if subject := (Span{value.File, end, call.Start}).trim(); len(chain) == 0 && call.Callee[0] == '.' && subject.IsName() {
			call.Callee = subject.Code() + call.Callee // on a line of its own
		} else if strings.Trim(subject.Code(), " \t\r\n\\)") != "" || len(chain) > 0 && call.Callee[0] != '.' {
			break
		}
		chain, end = append(chain, call), call.End
	}
	return chain
}

// compilesGraph tells builder.compile() from re.compile().
func compilesGraph(langGraph *Framework, chain []Call) bool {
	first := chain[0]
	if chain[len(chain)-1].Function() != "compile" || first.File.Language != langGraph.Language {
		return false
	}
	if langGraph.Supplies(first) != "" {
		return true
	}
	if builder := first.File.Lookup(first.Callee); builder != nil {
		return graphBuilder.MatchString(builder.Code()) && langGraph.IsUsedBy(builder.File)
	}
	module, _ := first.File.Origin(first.Callee)
	return module == "" && graphBuilder.MatchString(first.File.Whole().Code()) && langGraph.IsUsedBy(first.File)
}

var graphBuilder = regexp.MustCompile(`StateGraph\b|MessageGraph\b|create_?[sS](upervisor|warm)\b`)

func labelOf(call Call) string {
	name, _ := call.Option("name")
	label, _ := name.Literal()
	return label
}

var contextType = regexp.MustCompile(`^[\w.]+[<\[]\s*(\w+)`)

func needsContext(framework *Framework, call Call) bool {
	if _, hasDeps := call.Option("deps_type"); hasDeps {
		return true
	}
	typed := contextType.FindStringSubmatch(call.Code())
	return framework.ID == OpenAIAgents && typed != nil && !slices.Contains([]string{"None", "Any", "any", "unknown"}, typed[1])
}

var (
	returned  = regexp.MustCompile(`\breturn\b\s*`)
	arrowBody = regexp.MustCompile(`^[^{]*?=>\s*`)
	leadName  = regexp.MustCompile(`^([\w$]+)[ \t]*(?:[;}\r\n]|$)`)
)

// returnedBy reads the last return of a function, which is seldom that of one inside it.
func (found agentFinder) returnedBy(function *Statement) *Agent {
	body := function.Value
	all := returned.FindAllStringIndex(body.Code(), -1)
	if all == nil {
		if head := arrowBody.FindString(body.Code()); head != "" {
			return found.madeBy(body.From(len(head)))
		}
		return nil
	}
	result := body.From(all[len(all)-1][1])
	if name := leadName.FindStringSubmatch(result.Code()); name != nil {
		for _, at := range slices.Backward(localAssignment.FindAllStringSubmatchIndex(body.Code(), -1)) {
			if body.Code()[at[2]:at[3]] == name[1] {
				return found.madeBy(body.From(at[1] - 1))
			}
		}
	}
	return found.madeBy(result)
}

var localAssignment = regexp.MustCompile(`(?m)(?:^[ \t]*|\b(?:const|let|var)\s+)([\w$]+)[ \t]*(?::[^=\n]+)?=[^=>]`)

var equips = regexp.MustCompile(`^@|^[\w$]+\.(handoffs|tools|sub_agents)\b`)

// Equippers lists the files that give the agent tools or hand-offs when they are imported, and that its own file does not import.
func (a *Agent) Equippers() (files []*File) {
	reach, loaded := Walk{Amendments: true}.From(a.Statement), a.File.Loads()
	for _, file := range a.File.project.In(a.File.Language) {
		if !slices.Contains(loaded, file) && slices.ContainsFunc(file.Statements(), func(s *Statement) bool {
			return equips.MatchString(s.Code()) && reach[s.Amends()]
		}) {
			files = append(files, file)
		}
	}
	return files
}
