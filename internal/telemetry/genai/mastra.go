package genai

import "strings"

// mastra follows the conventions, but puts a model call's output on the step
// around it, and replaces tool turns in the input with a note.
var mastra = dialect{
	name:   "mastra",
	detect: func(v *View) (Role, bool) { return "", v.has("mastra.span.type") },
	input: func(v *View) Messages {
		input := listedMessages(v.content(inputKey), User)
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
		return parseMessages(v.text("mastra.model_step.output", "mastra.agent_run.output"), Assistant)
	},
	showPrompt: "leave hideInput off in the call's tracingOptions",
	showTools:  "Mastra exports only tool names; instrument the provider's client too, or set gen_ai.tool.definitions on the model span",
}
