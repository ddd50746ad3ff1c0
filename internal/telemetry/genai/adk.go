package genai

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	adkRequest  = "gcp.vertex.agent.llm_request"
	adkResponse = "gcp.vertex.agent.llm_response"
)

// adk is Google's Agent Development Kit, which keeps Gemini's request and
// response whole, on a call_llm span that names no operation.
var adk = dialect{
	name: "google-adk",
	detect: func(v *View) (Role, bool) {
		switch {
		case v.text("gen_ai.tool.name") == "(merged tools)": // a summary of parallel calls
			return roleOther, true
		case v.has("gcp.vertex.agent.tool_call_args"):
			return RoleTool, true
		case v.has(adkRequest):
			return RoleModel, true
		}
		return "", v.has("gcp.vertex.agent.event_id") || v.scope == "gcp.vertex.agent"
	},
	describe: func(v *View) {
		if v.Role == RoleModel {
			v.ResponseModel = cmp.Or(v.ResponseModel, wholeString(gjson.Get(v.text(adkResponse), "model_version")))
		}
	},
	prompt:  func(v *View) Prompt { return requestPrompt(v.text(adkRequest)) },
	toolset: func(v *View) Toolset { return requestToolset(v.text(adkRequest)) },
	request: func(v *View) string { return v.text(adkRequest) },
	input:   func(v *View) Messages { return requestInput(v.text(adkRequest)) },
	output:  func(v *View) Messages { return withGrounding(responseOutput(v.text(adkResponse)), v.text(adkResponse)) },
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text("gcp.vertex.agent.tool_call_args"), valueOf)
		v.fillValue(&call.Result, v.text("gcp.vertex.agent.tool_response"), valueOf)
	},
	executor: func(v *View) Executor {
		switch v.Tool {
		case "transfer_to_agent", "exit_loop", "set_model_response":
			return ExecutorFramework
		}
		return ""
	},
	showPrompt: showInADK,
	showTools:  showInADK,
}

const adkContext = "For context:"

var adkQuotation = regexp.MustCompile("(?s)^\\[[^\\]]+\\] (?:said|called tool `([^`]+)` with parameters|`([^`]+)` tool returned result):\\s*" +
	"(?:<<<BEGIN_QUOTED_AGENT_CONTENT>>>\\s*)?(.*?)(?:\\s*<<<END_QUOTED_AGENT_CONTENT>>>)?$")

// unquoted gives another agent's message as that agent made it. ADK quotes it to the model as the user's.
func unquoted(message Message) Message {
	if len(message.Parts) < 2 || !strings.HasPrefix(message.Parts[0].Value.Text, adkContext) {
		return message
	}
	var parts []Part
	for _, part := range message.Parts[1:] {
		switch match := adkQuotation.FindStringSubmatch(part.Value.Text); {
		case match == nil:
			return message
		case match[1] != "":
			parts = append(parts, Part{Kind: PartCall, Tool: match[1], Value: textValue(asJSON(match[3]))})
		case match[2] != "":
			parts = append(parts, Part{Kind: PartResult, Tool: match[2], Value: textValue(asJSON(match[3]))})
		default:
			parts = append(parts, Part{Kind: PartText, Value: textValue(match[3])})
		}
	}
	return newMessage(Assistant, parts)
}

const showInADK = showOnSpans + ", and leave ADK_CAPTURE_MESSAGE_CONTENT_IN_SPANS on"
