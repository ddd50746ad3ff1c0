package genai

import (
	"cmp"
	"slices"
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
			if strings.Contains(v.name, "._prepare_") { // LlamaIndex's step that only puts a request together
				break
			}
			return RoleModel, true
		case "TOOL":
			return RoleTool, true
		case "RETRIEVER":
			return RoleRetriever, true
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
			message := toolMessage(looseJSON(v.text("output.value")))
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
		if v.has(inputKey) && mergesResults(v) {
			return Messages{}
		}
		raw := v.text("input.value")
		input := fuller(requestInput(cmp.Or(v.text("llm.input_messages"), raw)), v.flatMessages("llm.input_messages.", openInferenceMessage))
		if len(input.List) == 0 && !input.Cut && !v.has(inputKey) && !v.has(langfuseInput) && !v.has(adkRequest) && !v.dropped {
			return anyInput(raw)
		}
		return input
	},
	output: func(v *View) Messages {
		if v.Role == RoleAgent {
			return anyOutput(v.text("output.value"))
		}
		raw := v.text("output.value")
		output := fuller(responseOutput(cmp.Or(v.text("llm.output_messages"), raw)), v.flatMessages("llm.output_messages.", openInferenceMessage))
		if len(output.List) == 0 && !output.Cut && v.Role == RoleModel && !v.has(outputKey) && !v.has(langfuseOutput) && !v.has(adkResponse) && !v.dropped {
			return anyOutput(raw)
		}
		return output
	},
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text("input.value"), toolArguments)
		v.fillValue(&call.Result, v.text("output.value"), toolResult)
	},
	executor: func(v *View) Executor {
		if strings.HasPrefix(v.name, "handoff to ") || (!v.has("tool.name") && strings.HasPrefix(v.name, "handoff")) {
			return ExecutorFramework
		}
		return ""
	},
	showPrompt: "unset OPENINFERENCE_HIDE_INPUTS, OPENINFERENCE_HIDE_INPUT_MESSAGES and OPENINFERENCE_HIDE_INPUT_TEXT",
	showTools:  "unset OPENINFERENCE_HIDE_INPUTS and OPENINFERENCE_HIDE_LLM_TOOLS",
}

// TookNoArguments recognises a graph's tool by the empty input that OpenInference leaves out. One that it hides has a mark.
func (v *View) TookNoArguments() bool {
	return v.has("openinference.span.kind") && !v.has("input.value") && v.has("output.value") && !v.LostAttributes() && v.GraphNode() != ""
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
// flattened messages lack, unless the flattened one shows more.
func fuller(raw, flattened Messages) Messages {
	calls := len(flattened.Calls())
	lacksCalls := len(raw.Calls()) < calls && len(raw.Calls())+len(raw.ProviderCalls()) < calls
	rawIsWorse := raw.Cut || raw.printed || lacksCalls || (raw.isBare() && !flattened.isBare())
	if len(flattened.List) > 0 && (len(raw.List) == 0 || (rawIsWorse && !flattened.Cut)) {
		return flattened
	}
	return raw
}

// mergesResults reports whether a flattened tool message has several contents. For
// Pydantic AI, those are the results of several calls under one id, or the user's next message.
func mergesResults(v *View) bool {
	return slices.ContainsFunc(flatList(v.attrs, "llm.input_messages."), func(item flat) bool {
		return knownRole(item.get("message.role")) == Tool && len(item.list("message.contents.")) > 1
	})
}

func openInferenceMessage(v *View, item flat) Message {
	role := item.get("message.role")
	role = cmp.Or(knownRole(role), role)
	parts := v.flatContent(role, item.get("message.content"), item.get("message.tool_call_id"))
	if name := item.get("message.function_call_name"); name != "" {
		parts = append(parts, Part{Kind: PartCall, Tool: name, Value: v.flatValue(item.get("message.function_call_arguments_json"))})
	}
	var texts []Part
	for _, content := range item.list("message.contents.") {
		if text := content.get("message_content.text"); text != "" {
			texts = append(texts, Part{Kind: PartText, Value: v.flatValue(text)})
		}
	}
	if len(texts) > 0 && role == Tool && len(parts) == 1 {
		parts[0].Value = joinedValue(texts)
	} else {
		parts = append(parts, texts...)
	}
	for _, call := range item.list("message.tool_calls.") {
		parts = append(parts, Part{
			Kind:   PartCall,
			CallID: call.get("tool_call.id"),
			Tool:   call.get("tool_call.function.name"),
			Value:  v.flatValue(asJSON(call.get("tool_call.function.arguments"))),
		})
	}
	return newMessage(role, parts)
}
