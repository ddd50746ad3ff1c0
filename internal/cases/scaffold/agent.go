package scaffold

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/cases/scaffold/codebase"
)

func reachOf(agent *codebase.Agent) codebase.Reach {
	return codebase.Walk{Amendments: true}.From(agent.Statement)
}

var sample = regexp.MustCompile(`(^|/)(examples?|samples?|demos?|docs?|scripts|evals?|evaluations?|notebooks)/`)

// chooseAgent picks the agent that a conversation starts with, and gives the others that would suit as well.
func (u *Usage) chooseAgent(agents []*codebase.Agent) (best *codebase.Agent, rivals []*codebase.Agent) {
	whole, declared := map[*codebase.Agent]codebase.Reach{}, map[*codebase.Agent]codebase.Reach{}
	for _, agent := range agents {
		whole[agent], declared[agent] = reachOf(agent), codebase.Walk{}.From(agent.Statement)
	}
	ranks := map[*codebase.Agent][]int{}
	for _, agent := range agents {
		isUnder := func(reach map[*codebase.Agent]codebase.Reach) bool {
			return slices.ContainsFunc(agents, func(other *codebase.Agent) bool {
				return reach[other][agent.Statement] && !reach[agent][other.Statement]
			})
		}
		var texts []string
		for statement := range whole[agent] {
			texts = append(texts, statement.Text())
		}
		likeness := u.countIn(texts)
		hasRecorded := slices.ContainsFunc(agents, func(inner *codebase.Agent) bool { return whole[agent][inner.Statement] && u.agents[fold(inner.Label)] })
		ranks[agent] = []int{
			codebase.Rank(likeness > 0 || hasRecorded),
			codebase.Rank(agent.IsDeclared),
			u.startedBy(agent, agents, whole[agent]),
			codebase.Rank(!isUnder(whole)),
			codebase.Rank(!isUnder(declared)), // specialists are made first, and are told of the way back later
			likeness,
			codebase.Rank(!sample.MatchString(agent.File.Path)),
			codebase.Rank(isImportable(agent)),
			codebase.Rank(!agent.IsFunction),
		}
	}
	if len(agents) == 0 {
		return nil, nil
	}
	best = slices.MaxFunc(agents, func(a, b *codebase.Agent) int {
		return cmp.Or(slices.Compare(ranks[a], ranks[b]), len(whole[a])-len(whole[b]))
	})
	return best, slices.DeleteFunc(slices.Clone(agents), func(other *codebase.Agent) bool { return other == best || !slices.Equal(ranks[other], ranks[best]) })
}

// startedBy counts the conversations that began with an agent, if all the recorded agents can be
// reached from it. A graph's spans name its nodes, and an entry must run the whole graph.
func (u *Usage) startedBy(agent *codebase.Agent, all []*codebase.Agent, reach codebase.Reach) int {
	missesOne := slices.ContainsFunc(all, func(other *codebase.Agent) bool {
		return u.agents[fold(other.Label)] && !reach[other.Statement] && fold(other.Label) != fold(agent.Label)
	})
	if missesOne || agent.Framework.ID == codebase.LangGraph {
		return 0
	}
	return u.starters[fold(agent.Label)]
}

// isImportable reports whether an entry can get the agent with no help.
func isImportable(agent *codebase.Agent) bool {
	if agent.File.Language == codebase.Python && !pythonPath.MatchString(pythonModule(agent.File)) {
		return false
	}
	_, isCallable := argumentsFor(agent)
	return agent.Registry != nil || agent.ExportedAs() != "" && isCallable
}

var (
	takesMessages = regexp.MustCompile(`^\{\s*messages\s*,?\s*\}`)
	// otherMessages are not the turn's, which are the SDK's ModelMessage.
	otherMessages = regexp.MustCompile(`UIMessage|convertTo(Model|Core)Messages`)
)

// argumentsFor gives what an entry must pass to an agent that is a function, if that is plain.
func argumentsFor(agent *codebase.Agent) (arguments []string, isPlain bool) {
	if !agent.IsFunction {
		return nil, true
	}
	for i, parameter := range agent.Parameters {
		switch name := strings.ToLower(parameter.Name); {
		case agent.Converses && i == 0 && (name == "messages" || name == "history" || strings.Contains(parameter.Code(), "ModelMessage[]") && name != ""):
			arguments = append(arguments, "input.messages")
		case agent.Converses && i == 0 && takesMessages.MatchString(parameter.Code()):
			arguments = append(arguments, "{ messages: input.messages }")
		case agent.Converses && i == 1 && len(arguments) == 1 && strings.HasSuffix(name, "signal"):
			arguments = append(arguments, "signal")
		case agent.IsDeclared && i == 0 && !parameter.IsOptional && strings.HasSuffix(name, "config"): // as LangGraph's server calls it
			arguments = append(arguments, `{"configurable": {}}`)
		case !parameter.IsOptional:
			return nil, false
		}
	}
	isContextManager := strings.Contains(agent.Code(), "contextmanager")
	return arguments, !isContextManager && (!agent.Converses || len(arguments) > 0 && !otherMessages.MatchString(agent.Code()))
}
