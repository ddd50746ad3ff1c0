package genai

// strands keeps content in span events, even a tool's arguments and result.
var strands = dialect{
	name: "strands",
	detect: func(v *View) (Role, bool) {
		return "", v.has("gen_ai.event.start_time")
	},
	prompt: func(v *View) Prompt {
		if text := v.text("system_prompt"); text != "" {
			return instructionsPrompt(v.attrs, text)
		}
		return Prompt{}
	},
	call: func(v *View, call *ToolCall) {
		call.Failed = call.Failed || v.text("gen_ai.tool.status", "tool.status") == "error"
		for _, e := range v.events {
			switch e.name {
			case "gen_ai.tool.message":
				v.fillValue(&call.Args, e.text("content"), valueOf)
			case choiceEvent:
				v.fillValue(&call.Result, e.text("message"), resultOf)
			}
		}
		// The newer form wraps the same in messages.
		if calls := listedMessages(v.content(inputKey), Tool).Calls(); len(calls) == 1 && call.Args.Visibility == Hidden {
			call.Args = calls[0].Value
		}
	},
	executor: func(v *View) Executor {
		if v.Tool == "handoff_to_agent" || v.Tool == "strands_structured_output" {
			return ExecutorFramework
		}
		return ""
	},
	showTools: "add gen_ai_tool_definitions to OTEL_SEMCONV_STABILITY_OPT_IN; where that shows only names, instrument the provider's client too",
}
