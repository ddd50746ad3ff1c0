package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Run is a run of a LangSmith export. Inputs, Outputs and Extra are JSON.
type Run struct {
	Type, Inputs, Outputs, Extra string
}

// Describe gives span the attributes that LangSmith's own OpenTelemetry export would have.
func (r Run) Describe(span ptrace.Span) {
	extra := parseObject(r.Extra)
	metadata, parameters := extra.child("metadata"), extra.child("invocation_params")
	describe(span, "langsmith.span.kind", r.Type, "gen_ai.prompt", r.Inputs, "gen_ai.completion", r.Outputs,
		"gen_ai.request.model", cmp.Or(metadata.str("ls_model_name"), parameters.str("model", "model_name")),
		"gen_ai.tool.definitions", cmp.Or(parameters.get("tools", "functions").Raw, requestToolset(r.Inputs).list),
		"gen_ai.tool.call.id", extra.str("tool_call_id"),
		"session.id", metadata.get("thread_id", "session_id", "conversation_id").String())
}

// langSmith puts each run's whole input and output in gen_ai.prompt and
// gen_ai.completion, and calls every kind of run an operation.
var langSmith = dialect{
	name: "langsmith",
	detect: func(v *View) (Role, bool) {
		switch strings.ToLower(v.text("langsmith.span.kind")) {
		case "":
			return "", false
		case "llm":
			return RoleModel, true
		case "tool":
			return RoleTool, true
		case "retriever":
			return RoleRetriever, true
		case "chain":
			return RoleChain, true
		}
		return roleOther, true
	},
	describe: func(v *View) {
		switch name := cmp.Or(v.text("langsmith.trace.name"), v.name); v.Role {
		case RoleChain:
			v.Agent = cmp.Or(v.Agent, name)
		case RoleTool:
			v.Tool = cmp.Or(v.Tool, v.text("gen_ai.tool.name"), name)
			v.CallID = cmp.Or(v.CallID, v.text("gen_ai.tool.call.id"), toolMessage(looseJSON(v.text("gen_ai.completion"))).str("tool_call_id"))
		case RoleModel:
			output := v.text("gen_ai.completion")
			v.describeResponse(output)
			if !v.has("gen_ai.usage.input_tokens") {
				o := parseObject(output)
				v.describeUsage(cmp.Or(o.get("usage", "usage_metadata").Raw, o.get("generations").Get("0.0.message.kwargs.usage_metadata").Raw))
			}
		}
	},
	call: func(v *View, call *ToolCall) {
		// A run's input and output must be objects, so anything else gets a name.
		v.fillValue(&call.Args, v.text("gen_ai.prompt"), func(input gjson.Result) Value {
			if o := membersOf(input); o.hasOnly("input") && o.get("input").Type == gjson.String && decoded(o.get("input")).IsObject() {
				input = decoded(o.get("input"))
			}
			return toolArguments(input)
		})
		v.fillValue(&call.Result, v.text("gen_ai.completion"), func(output gjson.Result) Value {
			if o := membersOf(output); len(o) == 1 && o.hasOnly("output", "outputs") {
				output = o[0].value
			}
			if call.Failed && (output.Type == gjson.Null || output.Raw == "{}") {
				return Value{}
			}
			return toolResult(output)
		})
	},
	showPrompt: "unset LANGSMITH_HIDE_INPUTS",
}
