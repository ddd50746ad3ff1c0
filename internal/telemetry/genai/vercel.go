package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// vercel is the AI SDK's own ai.* attributes: versions 5 and 6, and the legacy
// integration of 7. Version 7 otherwise follows the conventions.
var vercel = dialect{
	name: "vercel-ai",
	detect: func(v *View) (Role, bool) {
		operation := v.text("ai.operationId")
		if operation == "" && v.scope == "ai" && strings.HasPrefix(v.name, "ai.") {
			operation = v.name
		}
		switch {
		case operation == "":
			return "", false
		case strings.HasSuffix(operation, ".doGenerate") || strings.HasSuffix(operation, ".doStream"):
			return RoleModel, true
		case operation == "ai.toolCall":
			return RoleTool, true
		case strings.HasSuffix(operation, "Text") || strings.HasSuffix(operation, "Object"):
			return RoleAgent, true
		}
		return roleOther, true
	},
	describe: func(v *View) {
		v.fill(&v.Agent, "ai.telemetry.functionId")
		switch v.Role {
		case RoleTool:
			v.fill(&v.Tool, "ai.toolCall.name")
			v.fill(&v.CallID, "ai.toolCall.id")
		case RoleModel:
			v.fill(&v.RequestModel, "ai.model.id")
			v.fill(&v.ResponseModel, "ai.response.model")
			v.fill(&v.ResponseID, "ai.response.id")
			v.fillCount(&v.InputTokens, "ai.usage.inputTokens", "ai.usage.promptTokens")
			v.fillCount(&v.OutputTokens, "ai.usage.outputTokens", "ai.usage.completionTokens")
		}
	},
	prompt: func(v *View) Prompt {
		if v.Role == RoleAgent {
			return requestPrompt(v.text("ai.prompt"))
		}
		return Prompt{}.withOpening(v.text("ai.prompt.messages"))
	},
	toolset: func(v *View) Toolset {
		if tools, ok := v.attrs.Get("ai.prompt.tools"); ok {
			return toolsetOf(tools)
		}
		return Toolset{}
	},
	input: func(v *View) Messages { return requestInput(v.text("ai.prompt.messages", "ai.prompt")) },
	output: func(v *View) Messages {
		var parts []Part
		if text := v.text("ai.response.text", "ai.response.object"); text != "" {
			parts = append(parts, Part{Kind: PartText, Value: v.flatValue(text)})
		}
		calls := v.text("ai.response.toolCalls")
		cut := calls != "" && !whole(calls)
		for _, call := range items(gjson.Parse(calls)) {
			switch o := membersOf(call); {
			case cut && !whole(call.Raw):
			case isMarkedProviders(o):
				parts = append(parts, Part{Kind: PartOther, Value: Value{Text: call.Raw, Visibility: Shown}})
			default:
				parts = append(parts, callOf(o))
			}
		}
		if len(parts) == 0 {
			return Messages{Cut: cut}
		}
		return Messages{List: []Message{{Role: Assistant, Parts: parts, FinishReason: v.text("ai.response.finishReason")}}, Cut: cut}
	},
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text("ai.toolCall.args", "ai.toolCall.input"), valueOf)
		v.fillValue(&call.Result, v.text("ai.toolCall.result", "ai.toolCall.output"), valueOf)
	},
	showPrompt: "leave recordInputs on in the call's telemetry settings",
	showTools:  "leave recordInputs on in the call's telemetry settings",
}

// isUIMessage recognises a message as the AI SDK's chat keeps it, with each result beside its call.
func isUIMessage(o object) bool {
	return o.get("toolInvocations").Exists() || holdsUIParts(o.get("parts").Raw)
}

func holdsUIParts(parts string) bool {
	return (toolCallID.in(parts) && strings.Contains(parts, `"state"`)) || stepStart.in(parts)
}

var toolCallID, stepStart = newNeedle(`"toolCallId"`), newNeedle(`"step-start"`)

// uiMessages gives each step of such a message as an answer and its results.
func uiMessages(o object) (messages []Message) {
	var said, results []Part
	endStep := func() {
		for _, parts := range [][]Part{said, results} {
			if len(parts) > 0 {
				messages = append(messages, newMessage(Assistant, parts))
			}
		}
		said, results = nil, nil
	}
	list := items(o.get("parts"))
	if len(list) == 0 {
		list = append(items(o.get("toolInvocations")), o.get("content"))
	}
	for _, item := range list {
		fields := membersOf(item)
		kind := fields.str("type")
		if inner := fields.child("toolInvocation"); inner != nil {
			fields = inner
		}
		switch {
		case kind == "step-start":
			endStep()
		case fields.get("providerExecuted").Bool() || strings.HasPrefix(kind, "data-") || strings.HasPrefix(kind, "source"):
		case fields.get("toolCallId").Exists():
			call, result := callOf(fields), resultPart(fields)
			call.Tool = cmp.Or(call.Tool, strings.TrimPrefix(kind, "tool-"))
			if failure := fields.get("errorText"); failure.Exists() {
				result.Value, result.Failed = valueOf(failure), true
			} else if fields.str("state") == "output-denied" {
				result.Value, result.Failed = textValue("Tool call execution denied."), true
			}
			if said = append(said, call); result.Value.Visibility != Hidden {
				results = append(results, result)
			}
		default:
			if len(results) > 0 {
				endStep()
			}
			said = append(said, partsOf(item)...)
		}
	}
	endStep()
	return messages
}
