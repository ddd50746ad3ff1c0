package genai

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/pyvalue"
)

// interrupts are the exceptions by which frameworks stop for a person, in lower case. They run the step again afterwards.
var interrupts = []string{"graphinterrupt", "nodeinterrupt", "interrupt(value=", "approvalrequired", "interruptexception"}

const (
	pydanticDeferral = "pydantic_ai.tool.deferral.name"
	adkWaits         = "This tool call requires confirmation"
)

// Paused reports whether a tool or a step stopped to wait for a person, or for another program's result.
func (v *View) Paused() bool {
	return v.Interrupted() || v.has(pydanticDeferral) || (v.failed && strings.Contains(v.failureOpening(), "calldeferred")) || v.awaitsConfirmation()
}

// Interrupted reports whether the span's own code stopped for a person.
func (v *View) Interrupted() bool {
	if v.text(pydanticDeferral) == "ApprovalRequired" {
		return true
	}
	if !v.failed && v.exception("exception.type") == "" {
		return false
	}
	text := v.failureOpening()
	// LangGraph in JavaScript puts the question first, and the exception's name after it.
	return slices.ContainsFunc(interrupts, func(name string) bool { return strings.Contains(text, name) }) || strings.Contains(v.failure(), "\n\nGraphInterrupt")
}

func (v *View) awaitsConfirmation() bool {
	return slices.Contains(v.dialects, &adk) && strings.Contains(v.resultOpening(), adkWaits)
}

// AwaitsPerson reports whether the span shows a pause for a person, by its own code or by the framework's.
func (v *View) AwaitsPerson() bool { return v.Interrupted() || v.awaitsConfirmation() }

func (v *View) resultOpening() string {
	const opening = 200
	text := v.text("gcp.vertex.agent.tool_response", "gen_ai.tool.call.result", "output.value")
	return text[:min(len(text), opening)]
}

// Question is what an interrupted span asked, as its exception prints it.
func (v *View) Question() string { return v.failure() }

// IsAgentsSDK recognises the spans of the OpenAI Agents SDK, under any instrumentation.
func (v *View) IsAgentsSDK() bool {
	return strings.Contains(v.scope, "openai_agents") || strings.Contains(v.scope, "openai-agents")
}

// MayBeWaiting recognises a span of the kind that its framework also leaves for a call that only
// asked for approval: one with no outcome in the Agents SDK for Python, and any in ADK.
func (v *View) MayBeWaiting() bool {
	return v.Role == RoleTool && (slices.Contains(v.dialects, &adk) || v.IsHollow())
}

// IsHollow recognises the Agents SDK's span of a call that has arguments and no outcome.
func (v *View) IsHollow() bool {
	if v.failed || !v.IsAgentsSDK() || v.Executor() != "" {
		return false
	}
	call := v.ToolCall()
	return call.Args.Visibility == Shown && call.Result.Visibility == Hidden
}

// denials are how frameworks tell the model that a person said no.
var denials = regexp.MustCompile(`^(\{"error": ?")?(Tool (call )?execution (was not approved|denied)|The tool call was denied|This tool call is rejected|` +
	`Tool call was not approved|User rejected the tool call)|^\{"denied": ?true|^\{"type": ?"execution-denied"`)

// IsDenial reports whether a call's result is a framework's word that a person said no.
func IsDenial(result string) bool {
	const shortest = len(`{"denied":true}`)
	return len(result) >= shortest && strings.ContainsRune("TU{", rune(result[0])) && denials.MatchString(result[:min(len(result), 64)])
}

// Denied reports whether a tool's span only stands for a call that a person did not allow.
func (v *View) Denied() bool {
	return (v.failed || v.has("error.type")) && (IsDenial(v.resultOpening()) || strings.Contains(v.failure(), "was manually rejected by user"))
}

// ApprovalRequests lists the ids of the calls for which an agent's run ended by asking approval.
func (v *View) ApprovalRequests() (ids []string) {
	for _, id := range gjson.Get(v.text("final_result"), "approvals.#.tool_call_id").Array() {
		ids = append(ids, id.Str)
	}
	if output := parseObject(v.text("mastra.agent_run.output")); output.str("status") == "suspended" {
		ids = append(ids, output.str("toolCallId"))
	}
	for _, message := range v.Output().List {
		for _, part := range message.Parts {
			if part.Kind == PartApproval && part.CallID != "" {
				ids = append(ids, part.CallID)
			}
		}
	}
	return ids
}

// Decision is a person's word on one call.
type Decision struct {
	Approved bool
	Reason   string
}

// Decisions gives those with which a run of the AI SDK or of Mastra began, by call id.
func (v *View) Decisions() map[string]Decision {
	decisions, calls := map[string]Decision{}, map[string]string{}
	note := func(id string, o object) {
		if approved := o.get("approved"); approved.IsBool() && id != "" {
			decisions[id] = Decision{approved.Bool(), o.str("reason")}
		}
	}
	resumed := parseObject(v.text("mastra.agent_run.input"))
	note(resumed.str("toolCallId"), resumed)
	for _, message := range v.Input().List {
		for _, part := range message.Parts {
			if part.Kind != PartApproval {
				continue
			}
			o := parseObject(part.Value.Text)
			approval := o.str("approval_id", "approvalId")
			calls[approval] = cmp.Or(part.CallID, calls[approval])
			note(calls[approval], o)
		}
	}
	return decisions
}

// DecidedHere gives the decision that Pydantic AI notes on a span, also where the run did not stop for it.
func (v *View) DecidedHere(callID string) (Decision, bool) {
	for _, e := range v.events {
		id, hasID := e.attrs.Get("gen_ai.tool.call.id")
		if approved, ok := e.attrs.Get("pydantic_ai.approval.approved"); ok && hasID && id.AsString() == callID {
			return Decision{Approved: strings.EqualFold(approved.AsString(), "true")}, true
		}
	}
	return Decision{}, false
}

// Resume gives, as JSON, the value with which a LangGraph run was resumed, or "".
func (v *View) Resume() string {
	text := v.text("input.value", "traceloop.entity.input", "gen_ai.prompt", langfuseInput, mlflowInputs)
	if !strings.Contains(text, "resume") {
		return ""
	}
	o := membersOf(decoded(textOrJSON(text)))
	if inner := membersOf(decoded(o.get("inputs", "input"))); inner != nil {
		o = inner
	}
	if !o.get("goto", "lg_name", pyvalue.Class).Exists() {
		return ""
	}
	return o.get("resume").Raw
}
