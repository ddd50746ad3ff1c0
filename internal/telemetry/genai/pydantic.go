package genai

import "github.com/tidwall/gjson"

// pydanticAI follows the conventions today. Its older formats name no
// operation on agent and tool spans, and keep the messages as JSON events.
var pydanticAI = dialect{
	name: "pydantic-ai",
	detect: func(v *View) (Role, bool) {
		if v.has("agent_name") && v.has("model_name") {
			return RoleAgent, true
		}
		return "", v.scope == "pydantic-ai" || v.has("model_request_parameters") || v.has("tool_arguments")
	},
	describe: func(v *View) { v.fill(&v.Agent, "gen_ai.agent.name", "agent_name") },
	prompt:   func(v *View) Prompt { return Prompt{}.withOpening(v.text("events")) },
	toolset: func(v *View) Toolset {
		if v.has("gen_ai.tool.definitions") {
			return Toolset{}
		}
		return Toolset{list: gjson.Get(v.text("model_request_parameters"), "function_tools").Raw}
	},
	input:  func(v *View) Messages { input, _ := pydanticEvents(v); return input },
	output: func(v *View) Messages { _, output := pydanticEvents(v); return output },
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text("tool_arguments"), valueOf)
		v.fillValue(&call.Result, v.text("tool_response"), valueOf)
	},
	executor: func(v *View) Executor {
		if v.Tool == "final_result" {
			return ExecutorFramework
		}
		return ""
	},
	showPrompt: "leave include_content on in InstrumentationSettings",
}

// pydanticEvents splits the events attribute, which ends with the answer.
func pydanticEvents(v *View) (input, output Messages) {
	events := v.text("events")
	input = parseMessages(events, User)
	output.Cut = input.Cut
	if last := len(input.List) - 1; last >= 0 && !input.Cut && input.List[last].Role == Assistant {
		input.List, output.List = input.List[:last], input.List[last:]
	}
	return input, output
}
