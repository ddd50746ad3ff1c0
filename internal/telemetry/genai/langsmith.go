package genai

import (
	"cmp"
	"strings"
)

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
		case RoleModel:
			v.describeResponse(v.text("gen_ai.completion"))
		}
	},
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text("gen_ai.prompt"), valueOf)
		v.fillValue(&call.Result, v.text("gen_ai.completion"), langChainResult)
	},
	showPrompt: "unset LANGSMITH_HIDE_INPUTS",
}
