package genai

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

const adkTransfer = "transfer_to_agent"

var handOffName = regexp.MustCompile(`^(?i:(?:transfer|hand[_-]?off|delegate|switch|route)[_-]?(?:back[_-]?)?)(?:[tT]o[_-]|To)(.+)$`)

// HandOffTarget gives the agent that a tool is named for, as in transfer_to_billing, or "".
// The name alone proves nothing: transfer_to_account moves money.
func HandOffTarget(tool string) string {
	if match := handOffName.FindStringSubmatch(tool); match != nil && tool != adkTransfer {
		return match[1]
	}
	return ""
}

var briefing = regexp.MustCompile(`(?i:reason|task|description|instructions?|context|summary|request|query|input|message|note)$`)

// OnlyBriefs reports whether the keys of an object are all such as a hand-off takes to brief the next agent.
func OnlyBriefs(object gjson.Result) bool {
	for key := range object.Map() {
		if !briefing.MatchString(key) {
			return false
		}
	}
	return true
}

var routingName = regexp.MustCompile(`^(To\p{Lu}|[cC]omplete_?[oO]r_?[eE]scalate$)`)

// IsRoutingName recognises how LangGraph's guides name a tool that is only a schema, for an edge to route by.
func IsRoutingName(tool string) bool { return routingName.MatchString(tool) }

// IsHandBack recognises the call by which LangGraph's supervisor notes that a worker is done.
func IsHandBack(tool string) bool { return strings.HasPrefix(tool, "transfer_back_to_") }

// HandOffTo names the agent that took over, if the span is a framework's own hand-off.
func (v *View) HandOffTo() string {
	switch {
	case v.Tool == adkTransfer:
		return HandOffChoice(v.Tool, v.ToolCall().Args.Text)
	case v.Executor() != ExecutorFramework:
		return ""
	}
	named, _ := strings.CutPrefix(v.name, "handoff to ")
	if named == v.name {
		named = ""
	}
	return cmp.Or(named, v.text("gen_ai.handoff.to_agent"), HandOffTarget(v.Tool))
}

// HandOffChoice names the agent in the arguments of ADK's one hand-off tool.
func HandOffChoice(tool, args string) string {
	if tool != adkTransfer {
		return ""
	}
	return parseObject(args).str("agent_name", "agentName")
}

// ConfirmedHandOff names the agent of which a framework's result says that it has taken over, or
// gives "". A bank may say LangGraph's words too, and so they count only for a call with no arguments of its own.
func ConfirmedHandOff(args, result string) string {
	for _, words := range []string{"Successfully transferred to ", "Successfully transferred back to "} { // LangGraph
		if agent, ok := strings.CutPrefix(result, words); ok && OnlyBriefs(gjson.Parse(args)) {
			return agent
		}
	}
	if strings.HasPrefix(result, `{"assistant"`) || strings.HasPrefix(result, `{'assistant'`) { // the Agents SDK
		if o := parseObject(asJSON(result)); len(o) == 1 {
			return o.str("assistant")
		}
	}
	return ""
}

// IsIgnoredHandOff recognises what the Agents SDK says to all but the first of an answer's hand-offs.
func IsIgnoredHandOff(result string) bool {
	return strings.HasPrefix(result, "Multiple handoffs detected")
}

// OffersHandOff recognises a hand-off by the description that its framework gave it.
func OffersHandOff(tool, description string) bool {
	return tool == adkTransfer || strings.HasPrefix(description, "Handoff to the ") || (strings.HasPrefix(description, "Ask agent '") && HandOffTarget(tool) != "")
}

// GraphNode names the node of the outermost LangGraph graph that the span is in, or gives "".
func (v *View) GraphNode() string {
	const key = "langgraph_checkpoint_ns"
	path := cmp.Or(v.text("traceloop.association.properties."+key, "langsmith.metadata."+key, "langfuse.observation.metadata."+key), gjson.Get(v.text("metadata"), key).Str)
	node, _, _ := strings.Cut(path, ":")
	return node
}
