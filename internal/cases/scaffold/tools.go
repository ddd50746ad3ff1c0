package scaffold

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/world"
)

var (
	// outward are the verbs that send or charge.
	outward = strings.Fields(`send resend email mail sms text notify reply forward publish broadcast tweet invite dial page
		charge bill pay payout buy purchase checkout transfer wire withdraw`)
	// outwardThings send or charge when one of making is the verb.
	outwardThings = strings.Fields("email mail sms message notification invite tweet charge payment payout transfer purchase")
	making        = strings.Fields("create post process make submit issue capture execute trigger dispatch deliver initiate start")

	// agentWords end the name of a tool that is a sub-agent, and delegating start it.
	agentWords = strings.Fields("agent subagent assistant specialist expert desk team worker researcher")
	delegating = strings.Fields("ask delegate consult")
)

// draftTools has the tools that were called, and the hand-offs that were only offered.
func (u *Usage) draftTools() map[string]benchmark.Tool {
	tools := map[string]benchmark.Tool{}
	for name, usage := range u.tools {
		if tool := (benchmark.Tool{Kind: u.kindOf(name)}); usage.calls > 0 || tool.Kind == benchmark.HandOff {
			if usage.isApproved {
				tool.Agency = "confirm"
			}
			tools[name] = tool
		}
	}
	u.addEntities(tools)
	return tools
}

func (u *Usage) kindOf(name string) benchmark.ToolKind {
	usage, words, byVerb := u.tools[name], world.Words(name), world.KindOf(name, &benchmark.Manifest{})
	switch {
	case usage.calls == 0 && (usage.handOffs > 0 || u.offersHandOff(name)), usage.handOffs > 0 && u.offersHandOff(name):
		return benchmark.HandOff
	case usage.isRetriever:
		return benchmark.Retrieval
	case usage.delegated > 0 && usage.delegated == usage.answered && !usage.actsItself(words):
		return benchmark.Agent
	case byVerb != benchmark.Read && sendsOrCharges(words):
		return benchmark.NeverFakeable
	}
	return byVerb
}

var (
	handOffName = regexp.MustCompile(`^(?:transfer|hand_?off|hand_?over)_(?:back_)?to_(.+)`)
	person      = regexp.MustCompile(`(^|_)(human|person|operator|live|representative)s?(_|$)`)
)

// offersHandOff is strict, since a hand-off runs for real: transfer_to_savings(amount) is
// none, even beside an agent named Savings.
func (u *Usage) offersHandOff(name string) bool {
	target := handOffName.FindStringSubmatch(strings.Join(world.Words(name), "_"))
	if target == nil || person.MatchString(target[1]) {
		return false
	}
	parameters := gjson.GetBytes(u.tools[name].definition.Schema, "properties")
	if name == "transfer_to_agent" { // ADK's one tool for every hand-off
		return len(u.agents) > 0 && len(parameters.Map()) == 1 && parameters.Get("agent_name").Exists()
	}
	if !genai.OnlyBriefs(parameters) {
		return false
	}
	return u.agents[fold(target[1])] || u.agents[fold(target[1])+"agent"] && strings.Contains(strings.ToLower(u.tools[name].definition.Description), "agent")
}

// actsItself reports whether a tool with a model inside may do something by its own code too, which
// would then be done for real. Where that model has no tools, nothing is lost by answering it whole.
func (t *toolUsage) actsItself(words []string) bool {
	if len(words) == 0 || slices.Contains(agentWords, last(words)) || slices.Contains(delegating, words[0]) {
		return false
	}
	writes := slices.ContainsFunc(words, func(word string) bool {
		return world.IsVerb(word) && world.KindOf(word, &benchmark.Manifest{}) == benchmark.Write
	})
	isRead := world.KindOf(strings.Join(words, "_"), &benchmark.Manifest{}) == benchmark.Read
	return !t.hasInnerTools || (!isRead && (writes || sendsOrCharges(words)))
}

// sendsOrCharges tells send_invoice and create_payment from update_email.
func sendsOrCharges(words []string) bool {
	has := func(set []string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return slices.Contains(set, strings.TrimSuffix(word, "s")) || slices.Contains(set, word)
		})
	}
	if has(making) && has(outwardThings) {
		return true
	}
	for i, word := range words {
		if slices.Contains(outward, word) {
			// After another verb it is that verb's object, unless a conjunction comes between.
			before := strings.Join(words[:i], "_")
			if !slices.ContainsFunc(words[:i], world.IsVerb) || strings.HasSuffix(before, "_and") || strings.HasSuffix(before, "_or") {
				return true
			}
		}
	}
	return false
}

func last(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}
