package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// openLLMetry is Traceloop's entities, and its older flattened model calls.
// Its newer model calls follow the conventions.
var openLLMetry = dialect{
	name:     "openllmetry",
	detect:   detectOpenLLMetry,
	describe: describeOpenLLMetry,
	prompt:   func(v *View) Prompt { return v.flatPrompt("gen_ai.prompt.", "role", openLLMetryMessage) },
	toolset: func(v *View) Toolset {
		if v.Role == RoleToolList {
			return Toolset{list: v.text("traceloop.entity.output")}
		}
		var definitions []string
		for _, function := range flatList(v.attrs, "llm.request.functions.") {
			description := function.get("description")
			if v.dropped || atLimit(v.attrs, description) {
				return Toolset{cut: true}
			}
			definitions = append(definitions, `{"name":`+quote(function.get("name"))+`,"description":`+quote(description)+
				`,"parameters":`+cmp.Or(function.get("parameters", "arguments", "input_schema"), "null")+`}`)
		}
		return joinToolset(definitions)
	},
	input:  func(v *View) Messages { return v.flatMessages("gen_ai.prompt.", openLLMetryMessage) },
	output: func(v *View) Messages { return v.flatMessages("gen_ai.completion.", openLLMetryMessage) },
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text("traceloop.entity.input"), openLLMetryArgs)
		v.fillValue(&call.Result, v.text("traceloop.entity.output"), func(output gjson.Result) Value {
			if result := membersOf(output).get("result"); result.Exists() && gjson.Get(v.text("traceloop.entity.input"), "tool_name").Exists() {
				first := resultOf(result)
				first.isFirstBlock = first.Visibility == Shown
				return first
			}
			return toolResult(output)
		})
	},
	showPrompt: "set TRACELOOP_TRACE_CONTENT=true",
	showTools:  "set TRACELOOP_TRACE_CONTENT=true and instrument the provider's client, or set gen_ai.tool.definitions on the model span",
}

func detectOpenLLMetry(v *View) (Role, bool) {
	switch v.text("llm.request.type") {
	case "":
	case "chat", "completion":
		return RoleModel, true
	default:
		return roleOther, true
	}
	switch kind := v.text("traceloop.span.kind"); {
	case v.name == "tools/list.mcp":
		return RoleToolList, true
	case kind == "tool":
		return RoleTool, true
	case kind == "agent":
		return RoleAgent, true
	case kind == "workflow":
		return RoleChain, true
	case kind != "":
		return "", true
	}
	return "", strings.HasPrefix(v.scope, "@traceloop/") || v.has("gen_ai.prompt.0.role")
}

func describeOpenLLMetry(v *View) {
	switch v.Role {
	case RoleAgent, RoleChain:
		v.fill(&v.Agent, "gen_ai.agent.name", "traceloop.entity.name", "traceloop.workflow.name")
	case RoleTool:
		message := toolMessage(gjson.Parse(v.text("traceloop.entity.output")))
		v.CallID = cmp.Or(v.CallID, message.str("tool_call_id"))
		v.Tool = cmp.Or(v.Tool, v.text("gen_ai.tool.name"), wholeString(message.get("name")), v.text("traceloop.entity.name"))
		if isLangChainClass(v.Tool) {
			v.Tool, v.name = "", ""
		}
	}
}

// isLangChainClass recognises the class name that the LangChain instrumentation
// gives in place of a tool's own.
func isLangChainClass(name string) bool {
	return name == "DynamicStructuredTool" || name == "DynamicTool" || name == "StructuredTool"
}

// echoesAlias reports whether the instrumentation copies the requested model
// into the response's, where it would pass for a checkpoint.
func echoesAlias(v *View) bool { return v.scope == "@traceloop/instrumentation-langchain" }

func openLLMetryMessage(v *View, item flat) Message {
	role := item.get("role")
	role = cmp.Or(knownRole(role), role, Assistant)
	content := item.get("content")
	if content == "null" && role == Assistant {
		content = ""
	}
	parts := v.flatContent(role, content, item.get("tool_call_id"))
	for _, call := range item.list("tool_calls.") {
		parts = append(parts, Part{
			Kind:   PartCall,
			CallID: call.get("id"),
			Tool:   call.get("name", "function.name"),
			Value:  v.flatValue(asJSON(call.get("arguments", "function.arguments"))),
		})
	}
	message := newMessage(role, parts)
	message.FinishReason = item.get("finish_reason")
	return message
}

// openLLMetryArgs takes the arguments out of the record of a function call.
func openLLMetryArgs(input gjson.Result) Value {
	o := membersOf(input)
	if positional := items(o.get("args")); len(positional) == 1 && len(o.child("kwargs")) == 0 {
		return argumentsOf(positional[0])
	}
	if args := o.get("arguments", "inputs", "input_str", "kwargs"); args.Exists() && len(items(o.get("args"))) == 0 {
		return argumentsOf(args)
	}
	return valueOf(input)
}
