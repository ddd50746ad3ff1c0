package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// openInference flattens messages into attributes, and keeps a raw copy of the
// request and response that survives the attribute limit.
var openInference = dialect{
	name: "openinference",
	detect: func(v *View) (Role, bool) {
		switch strings.ToUpper(v.text("openinference.span.kind")) {
		case "":
			return "", false
		case "LLM":
			return RoleModel, true
		case "TOOL":
			return RoleTool, true
		case "AGENT":
			return RoleAgent, true
		case "CHAIN":
			return RoleChain, true
		}
		return roleOther, true
	},
	describe: func(v *View) {
		switch v.Role {
		case RoleAgent, RoleChain:
			v.Agent = cmp.Or(v.Agent, v.text("agent.name", "gen_ai.agent.name", "graph.node.id"), v.name)
		case RoleTool:
			message := toolMessage(gjson.Parse(v.text("output.value")))
			v.Tool = cmp.Or(v.Tool, v.text("tool.name", "gen_ai.tool.name"), v.name)
			v.CallID = cmp.Or(v.CallID, v.text("tool.id", "tool_call.id"), message.str("tool_call_id"))
		case RoleModel:
			describeOpenInferenceCall(v)
		}
	},
	prompt: func(v *View) Prompt {
		if v.Role != RoleModel {
			return Prompt{}
		}
		prompt := v.flatPrompt("llm.input_messages.", "message.role", openInferenceMessage)
		if prompt.cut || prompt.text == "" {
			if raw := requestPrompt(v.text("input.value")); raw != (Prompt{}) && (prompt.cut || !raw.cut) {
				return raw
			}
		}
		return prompt
	},
	toolset: func(v *View) Toolset {
		if v.Role != RoleModel {
			return Toolset{}
		}
		var definitions []string
		for _, tool := range flatList(v.attrs, "llm.tools.") {
			definitions = append(definitions, tool.get("tool.json_schema"))
		}
		if len(definitions) > 0 && !v.dropped {
			return joinToolset(definitions)
		}
		return cmp.Or(requestToolset(v.text("llm.invocation_parameters")), requestToolset(v.text("input.value")), Toolset{cut: v.dropped})
	},
	request: func(v *View) string { return v.text("llm.invocation_parameters") },
	input: func(v *View) Messages {
		return fuller(requestInput(v.text("input.value")), v.flatMessages("llm.input_messages.", openInferenceMessage))
	},
	output: func(v *View) Messages {
		if v.Role == RoleAgent {
			return orPlainText(responseOutput, v.text("output.value"), Assistant)
		}
		return fuller(responseOutput(v.text("output.value")), v.flatMessages("llm.output_messages.", openInferenceMessage))
	},
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text("input.value"), valueOf)
		v.fillValue(&call.Result, v.text("output.value"), langChainResult)
	},
	executor: func(v *View) Executor {
		if !v.has("tool.name") && strings.HasPrefix(v.name, "handoff") {
			return ExecutorFramework
		}
		return ""
	},
	showPrompt: "unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_INPUT_MESSAGES and OPENINFERENCE_HIDE_INPUT_TEXT",
	showTools:  "unset OPENINFERENCE_HIDE_INPUTS and OPENINFERENCE_HIDE_LLM_TOOLS",
}

// describeOpenInferenceCall sorts out llm.model_name, which is the requested
// model in some instrumentations and the resolved one in others.
func describeOpenInferenceCall(v *View) {
	v.fillCount(&v.InputTokens, "llm.token_count.prompt")
	v.fillCount(&v.OutputTokens, "llm.token_count.completion")
	v.fill(&v.RequestModel, "llm.request.model_name")
	v.fill(&v.ResponseModel, "llm.response.model_name")
	v.describeResponse(v.text("output.value"))
	parameters := parseObject(v.text("llm.invocation_parameters"))
	if !parameters.get("id").Exists() { // with an id, they are the response's echo
		v.RequestModel = cmp.Or(v.RequestModel, wholeString(parameters.get("model", "model_name")))
	}
	if v.RequestModel == "" {
		v.RequestModel = wholeString(gjson.Get(v.text("input.value"), "model"))
	}
	if named := v.text("llm.model_name"); v.ResponseModel == "" && named != v.RequestModel {
		v.ResponseModel = named
	} else if v.RequestModel == "" && named != v.ResponseModel {
		v.RequestModel = named
	}
}

// fuller prefers the raw copy, which has the call ids that LangChain's
// flattened messages lack, unless only the flattened one is whole.
func fuller(raw, flattened Messages) Messages {
	if len(flattened.List) > 0 && (len(raw.List) == 0 || (raw.Cut && !flattened.Cut)) {
		return flattened
	}
	return raw
}

func openInferenceMessage(v *View, item flat) Message {
	role := item.get("message.role")
	role = cmp.Or(knownRole(role), role)
	parts := v.flatContent(role, item.get("message.content"), item.get("message.tool_call_id"))
	for _, content := range item.list("message.contents.") {
		if text := content.get("message_content.text"); text != "" && role == Tool {
			parts[0].Value = v.flatValue(text)
		} else if text != "" {
			parts = append(parts, Part{Kind: PartText, Value: v.flatValue(text)})
		}
	}
	for _, call := range item.list("message.tool_calls.") {
		parts = append(parts, Part{
			Kind:   PartCall,
			CallID: call.get("tool_call.id"),
			Tool:   call.get("tool_call.function.name"),
			Value:  v.flatValue(call.get("tool_call.function.arguments")),
		})
	}
	return newMessage(role, parts)
}

func langChainResult(output gjson.Result) Value {
	if message := toolMessage(output); message != nil {
		return resultOf(message.get("content"))
	}
	return valueOf(output)
}
