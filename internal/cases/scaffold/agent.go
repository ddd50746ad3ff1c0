package scaffold

import (
	"regexp"
	"slices"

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
	var bestRank []int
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
		rank := []int{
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
		switch order := slices.Compare(rank, bestRank); {
		case order > 0:
			best, rivals, bestRank = agent, nil, rank
		case order == 0:
			rivals = append(rivals, agent)
		}
	}
	return best, rivals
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
	return agent.Registry != nil || agent.ExportedAs() != "" && (!agent.IsFunction || !agent.NeedsArguments)
}
