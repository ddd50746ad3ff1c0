package record

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// findHandOffs marks the calls after which another agent went on. A call's name is not enough: the
// framework must say so, or the agent that it is named for must be the next to call a model.
func findHandOffs(rounds []*round) {
	for i, r := range rounds {
		for _, use := range r.uses {
			named, told := genai.HandOffTarget(use.asked.Tool), use.outcome()
			confirmed, chosen := genai.ConfirmedHandOff(use.asked.Value.Text, told), genai.HandOffChoice(use.asked.Tool, use.asked.Value.Text)
			switch {
			case r.call != nil && r.call.IsLogged() && r.call.offersHandOff(use.asked.Tool) && promptChanges(r.call, rounds[i+1:]) && !genai.IsIgnoredHandOff(told):
				use.handsOffTo = cmp.Or(chosen, confirmed, named, use.asked.Tool) // a log has no spans that name agents
			case chosen != "": // the model wrote it, so it counts only as the name of an agent that has a span
				use.handsOffTo = agentAfter(rounds[i+1:], chosen)
			case use.span != nil && use.span.HandOffTo() != "":
				use.handsOffTo = use.span.HandOffTo()
			case genai.IsIgnoredHandOff(told):
				use.isVoid = true
			case confirmed != "" && (use.span == nil && len(r.handOffs) > 0 || r.call != nil && r.call.IsLogged() && promptChanges(r.call, rounds[i+1:]) ||
				genai.PlainName(confirmed) == genai.PlainName(named)):
				use.handsOffTo = confirmed
			case use.span == nil && r.call != nil && genai.IsRoutingName(use.asked.Tool) && r.call.GraphNode() != "" && named == "":
				use.handsOffTo = nodeAfter(rounds[i+1:], r.call)
			// The agent Savings may well have a tool transfer_to_savings.
			case named != "" && (r.call == nil || r.call.agentNamed(named) == "" || genai.OnlyBriefs(gjson.Parse(use.asked.Value.Text))):
				use.handsOffTo = agentAfter(rounds[i+1:], named)
			}
		}
		for _, n := range r.handOffs {
			r.pairHandOff(n)
		}
	}
}

func (c *modelCall) offersHandOff(tool string) bool {
	return slices.ContainsFunc(c.definitions(), func(d genai.Definition) bool { return d.Name == tool && genai.OffersHandOff(d.Name, d.Description) })
}

func promptChanges(asker *modelCall, later []*round) bool {
	next := nextCall(later)
	return next != nil && !sameSystem(asker, next)
}

// outcome is what the model was told of a call, or else what its span shows.
func (u *toolUse) outcome() string {
	switch {
	case u.result != nil:
		return u.result.Value.Text
	case u.span != nil:
		return u.span.Result.Text
	}
	return ""
}

// pairHandOff gives a hand-off's span to its call, which may bear any name.
func (r *round) pairHandOff(n *node) {
	to := n.HandOffTo()
	for _, fits := range []func(*toolUse) bool{
		func(u *toolUse) bool {
			return genai.PlainName(cmp.Or(u.handsOffTo, genai.HandOffTarget(u.asked.Tool))) == genai.PlainName(to)
		},
		func(u *toolUse) bool { return u.span == nil && u.handsOffTo == "" && !u.isVoid },
	} {
		if at := slices.IndexFunc(r.uses, fits); at >= 0 {
			r.uses[at].handsOffTo = to
			return
		}
	}
	r.uses = append(r.uses, &toolUse{asked: genai.Part{Tool: n.Tool}, handsOffTo: to})
}

// agentAfter gives the name of the next agent to call a model, if that is this one or runs it.
func agentAfter(later []*round, name string) string {
	if next := nextCall(later); next != nil {
		return next.agentNamed(name)
	}
	return ""
}

// nodeAfter gives the graph's next node to call a model, if that is another than the asker's.
func nodeAfter(later []*round, asker *modelCall) string {
	if next := nextCall(later); next != nil && next.GraphNode() != asker.GraphNode() {
		return next.GraphNode()
	}
	return ""
}

func nextCall(later []*round) *modelCall {
	if at := slices.IndexFunc(later, func(r *round) bool { return r.call != nil && !r.call.isAside() }); at >= 0 {
		return later[at].call
	}
	return nil
}

// agentNamed gives the name of the agent or graph node around a call, as it spells it, if that is this one.
func (c *modelCall) agentNamed(name string) string {
	name = genai.PlainName(name)
	for n := c.node; n != nil; n = n.parent {
		if genai.PlainName(n.Agent) == name {
			return n.Agent
		}
	}
	if node := c.GraphNode(); genai.PlainName(node) == name {
		return node
	}
	return ""
}

// isMadeUp recognises a hand-off that a library wrote into the history, as a supervisor's does when a worker is done.
func (r *round) isMadeUp() bool {
	return r.call == nil && len(r.uses) == 1 && r.uses[0].span == nil && r.uses[0].handsOffTo != "" && len(r.values) == 0 && len(r.handOffs) == 0 &&
		genai.IsHandBack(r.uses[0].asked.Tool)
}

// noteAgent names the agent that began the turn, where there is a sign that it could be another.
func (d *draft) noteAgent(t *turnCalls, main *modelCall, before *draft) {
	isSign := func(step benchmark.Step) bool {
		return step.Kind == benchmark.StepHandOff || slices.ContainsFunc(step.Tools, func(tool benchmark.ToolDefinition) bool {
			return genai.OffersHandOff(tool.Name, tool.Description)
		})
	}
	if !slices.ContainsFunc(d.Steps, isSign) && (before == nil || before.Agent == "") && !slices.ContainsFunc(d.messages, confirmsHandOff) {
		return
	}
	name := main.GraphNode()
	if name == "" && main.agent != nil {
		name = main.agent.Agent
	}
	// A run can show only a name that has a span.
	if slices.ContainsFunc(t.calls[0].trace.nodes, func(n *node) bool { return n.Agent == name }) {
		d.Agent = name
	}
}

func confirmsHandOff(message benchmark.Message) bool {
	return slices.ContainsFunc(message.Content, func(part benchmark.Part) bool {
		return part.Output != nil && (genai.OffersHandOff(part.ToolName, "") || genai.ConfirmedHandOff("", jsonvalue.Text(part.Output.Value)) != "")
	})
}

// markHandOffs is findHandOffs for a chat log, where only the framework's result can tell.
func markHandOffs(steps []benchmark.Step) {
	for i, step := range steps {
		named := genai.HandOffTarget(step.Tool)
		if named == "" {
			continue
		}
		if to := genai.ConfirmedHandOff(string(step.Args), jsonvalue.Text(step.Result)); genai.PlainName(to) == genai.PlainName(named) {
			steps[i].Kind, steps[i].To = benchmark.StepHandOff, to
		}
	}
}
