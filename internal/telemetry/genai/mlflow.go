package genai

import (
	"cmp"

	"github.com/tidwall/gjson"
)

const (
	mlflowType    = "mlflow.spanType"
	mlflowInputs  = "mlflow.spanInputs"
	mlflowOutputs = "mlflow.spanOutputs"
)

// mlflow keeps each span's input and output whole, and writes every attribute as JSON.
var mlflow = dialect{
	name: "mlflow",
	detect: func(v *View) (Role, bool) {
		switch v.unquoted(mlflowType) {
		case "":
			return "", false
		case "LLM", "CHAT_MODEL":
			return RoleModel, true
		case "TOOL":
			return RoleTool, true
		case "RETRIEVER":
			return RoleRetriever, true
		case "AGENT":
			return RoleAgent, true
		case "CHAIN", "WORKFLOW":
			return RoleChain, true
		}
		return "", true
	},
	describe: func(v *View) {
		switch v.Role {
		case RoleAgent, RoleChain:
			v.Agent = cmp.Or(v.Agent, v.name)
		case RoleTool:
			message := toolMessage(looseJSON(v.text(mlflowOutputs)))
			v.Tool = cmp.Or(v.Tool, v.text("gen_ai.tool.name"), v.name)
			v.CallID = cmp.Or(v.CallID, v.unquoted("tool_call_id"), message.str("tool_call_id"))
		case RoleModel:
			v.RequestModel = cmp.Or(v.RequestModel, v.unquoted("mlflow.llm.model"), wholeString(gjson.Get(v.text(mlflowInputs), "model")))
			v.describeResponse(v.text(mlflowOutputs))
			v.describeUsage(v.text("mlflow.chat.tokenUsage"))
		}
	},
	prompt: func(v *View) Prompt { return requestPrompt(v.text(mlflowInputs)) },
	toolset: func(v *View) Toolset {
		return cmp.Or(Toolset{list: v.text("mlflow.chat.tools")}, requestToolset(v.text(mlflowInputs)))
	},
	input:  func(v *View) Messages { return anyInput(v.text(mlflowInputs)) },
	output: func(v *View) Messages { return anyOutput(v.text(mlflowOutputs)) },
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text(mlflowInputs), toolArguments)
		if output := v.text(mlflowOutputs); output != "null" || !call.Failed {
			v.fillValue(&call.Result, output, toolResult)
		}
	},
	showPrompt: "turn on MLflow's autolog for the model's client, and export whole traces",
	showTools:  "turn on MLflow's autolog for the model's client",
}

func (v *View) unquoted(key string) string { return textOrJSON(v.text(key)).Str }
