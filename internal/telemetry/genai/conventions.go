package genai

import (
	"slices"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

const (
	operationKey    = "gen_ai.operation.name"
	inputKey        = "gen_ai.input.messages"
	outputKey       = "gen_ai.output.messages"
	instructionsKey = "gen_ai.system_instructions"
)

// conventions is the OpenTelemetry GenAI conventions, old and new.
var conventions = dialect{
	name:   "gen_ai",
	detect: func(v *View) (Role, bool) { return conventionalRole(v), true },
	describe: func(v *View) {
		v.fill(&v.Agent, "gen_ai.agent.name", "gen_ai.workflow.name")
		switch v.Role {
		case RoleTool:
			v.fill(&v.Tool, "gen_ai.tool.name")
			v.fill(&v.CallID, "gen_ai.tool.call.id")
			fillFromSpanName(&v.Tool, v.name, "execute_tool ")
		case RoleRetriever:
			v.Tool = v.retrieverName()
		case RoleModel:
			v.fill(&v.RequestModel, "gen_ai.request.model")
			v.fill(&v.ResponseModel, "gen_ai.response.model")
			v.fill(&v.ResponseID, "gen_ai.response.id")
			v.fillCount(&v.InputTokens, "gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens")
			v.fillCount(&v.OutputTokens, "gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens")
		}
	},
	prompt: conventionalPrompt,
	toolset: func(v *View) Toolset {
		if value, ok := v.firstContent("gen_ai.tool.definitions"); ok {
			return toolsetOf(value)
		}
		return Toolset{}
	},
	input: func(v *View) Messages {
		input := listedMessages(v.content(inputKey), User)
		if len(input.List) > 0 || input.Cut {
			return input
		}
		if body, ok := v.firstContent("gen_ai.prompt"); ok {
			return anyInput(valueText(body))
		}
		return eventInput(v)
	},
	output: func(v *View) Messages {
		output := listedMessages(v.content(outputKey), Assistant)
		if len(output.List) > 0 || output.Cut {
			return output
		}
		if body, ok := v.firstContent("gen_ai.completion"); ok {
			return anyOutput(valueText(body))
		}
		if output = eventOutput(v); len(output.List) > 0 || output.Cut {
			return output
		}
		return anyOutput(v.text("gen_ai.output", "gen_ai.response.text"))
	},
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text("gen_ai.tool.call.arguments", "gen_ai.tool.arguments", "gen_ai.tool.args", "gen_ai.tool.input"), toolArguments)
		v.fillValue(&call.Result, v.text("gen_ai.tool.call.result", "gen_ai.tool.result", "gen_ai.tool.output", "gen_ai.output"), func(result gjson.Result) Value {
			if opened := toolResult(result); opened != valueOf(result) {
				return opened
			}
			return resultOf(result)
		})
	},
	executor: func(v *View) Executor {
		switch v.text("gen_ai.tool.type") {
		case "extension", "provider", "provider-defined", "provider-tool", "web_search", "file_search", "code_interpreter":
			return ExecutorProvider
		case "handoff":
			return ExecutorFramework
		}
		return ""
	},
	showPrompt: "set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true and export logs too, " +
		"or set gen_ai.system_instructions on the model span",
	showTools: "set gen_ai.tool.definitions, with descriptions and schemas, on the model span",
}

// otherOperations are known, and play no part in a turn.
var otherOperations = []string{"embeddings", "create_agent"}

func conventionalRole(v *View) Role {
	switch v.text(operationKey) {
	case "chat", "text_completion", "generate_content":
		return RoleModel
	case "execute_tool":
		return RoleTool
	case "retrieval", "vector_db_retrieve":
		return RoleRetriever
	case "invoke_agent":
		return RoleAgent
	case "invoke_workflow":
		return RoleChain
	case "": // written before the conventions named operations
		if v.has("gen_ai.tool.name") {
			return RoleTool
		}
		if v.has("gen_ai.request.model") {
			return RoleModel
		}
	default: // an operation of the instrumentation's own
		if slices.Contains(otherOperations, v.text(operationKey)) {
			break
		}
		if v.has("gen_ai.tool.name") {
			return RoleTool
		}
		if v.has("gen_ai.request.model") && (v.has(inputKey) || v.has(outputKey) || v.has("gen_ai.usage.output_tokens")) {
			return RoleModel
		}
	}
	return ""
}

// UnknownOperation returns the operation of a span that plays no known part, or "".
func (v *View) UnknownOperation() string {
	if operation := v.text(operationKey); v.Role == "" && !slices.Contains(otherOperations, operation) {
		return operation
	}
	return ""
}

func conventionalPrompt(v *View) Prompt {
	var prompt Prompt
	if value, ok := v.firstContent(instructionsKey); ok {
		prompt = instructionsPrompt(v.attrs, valueText(value))
	}
	if list, ok := v.firstContent(inputKey); ok {
		prompt = prompt.withOpeningValue(list)
	}
	if prompt != (Prompt{}) {
		return prompt
	}
	if body, ok := v.firstContent("gen_ai.prompt"); ok {
		return requestPrompt(valueText(body))
	}
	return eventPrompt(v)
}

func listedMessages(lists []pcommon.Value, role string) Messages {
	if len(lists) == 1 {
		return parseMessages(valueText(lists[0]), role)
	}
	var messages Messages
	for _, list := range lists {
		messages.add(parseMessages(valueText(list), role))
	}
	return messages
}
