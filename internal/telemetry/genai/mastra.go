package genai

import "strings"

const mastraRequest = "mastra.model_inference.input"

// mastra follows the conventions, but puts a model call's output on the step
// around it, and replaces tool turns in the input with a note.
var mastra = dialect{
	name: "mastra",
	detect: func(v *View) (Role, bool) {
		kind := v.text("mastra.span.type")
		switch {
		// One that only runs an approved call, and pauses for the next, asks no model.
		case kind == "model_generation" && v.has("mastra.metadata.resumed") && listedMessages(v.content(outputKey), Assistant).isBare():
			return roleOther, true
		case kind != "model_inference":
			return "", kind != ""
		// A run that goes on after a pause first repeats the answer that it paused at.
		case v.has("mastra.metadata.resumed") && !v.has(inputKey) && !v.has(mastraRequest):
			return roleOther, true
		case v.has(mastraRequest): // through the bridge, where the span that is called chat holds the whole loop
			return RoleModel, true
		}
		return "", true
	},
	prompt: func(v *View) Prompt { return Prompt{}.withOpening(v.text(mastraRequest)) },
	input: func(v *View) Messages {
		input := listedMessages(v.content(inputKey), User)
		if request := v.text(mastraRequest); len(input.List) == 0 && request != "" {
			input = parseMessages(request, User)
		}
		for _, message := range input.List {
			for i, part := range message.Parts {
				if strings.HasPrefix(part.Value.Text, "[tool: ") || strings.HasPrefix(part.Value.Text, "[tool-result: ") {
					message.Parts[i].Value.Visibility = CutShort
				}
			}
		}
		return input
	},
	output: func(v *View) Messages {
		return parseMessages(v.text("mastra.model_inference.output", "mastra.model_step.output", "mastra.agent_run.output"), Assistant)
	},
	showPrompt: "leave hideInput off in the call's tracingOptions",
	showTools:  "Mastra exports only tool names; instrument the provider's client too, or set gen_ai.tool.definitions on the model span",
}

// StreamedCall reads the span of a chunk that is a tool call. A step that pauses has no other record of its answer.
func (v *View) StreamedCall() (Part, bool) {
	chunk := parseObject(v.text("mastra.model_chunk.output"))
	call := Part{Kind: PartCall, CallID: callID(chunk), Tool: chunk.str(nameKeys...), Value: valueOf(chunk.get("toolInput"))}
	return call, call.Tool != "" && call.Value.Visibility != Hidden
}
