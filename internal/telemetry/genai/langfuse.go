package genai

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

const (
	langfuseType   = "langfuse.observation.type"
	langfuseInput  = "langfuse.observation.input"
	langfuseOutput = "langfuse.observation.output"
	langfuseModel  = "langfuse.observation.model.name"
	langfuseUsage  = "langfuse.observation.usage_details"
)

// Observation is a row of a Langfuse export. Content is JSON or plain text.
type Observation struct {
	Type, Input, Output, Model, Usage, Session string
}

// Describe gives span the attributes that Langfuse's own SDKs would have.
func (o Observation) Describe(span ptrace.Span) {
	for _, pair := range [][2]string{
		{langfuseType, o.Type}, {langfuseInput, o.Input}, {langfuseOutput, o.Output},
		{langfuseModel, o.Model}, {langfuseUsage, o.Usage}, {"session.id", o.Session},
	} {
		if pair[1] != "" {
			span.Attributes().PutStr(pair[0], pair[1])
		}
	}
}

// langfuse keeps each observation's input and output whole, in whichever form
// the application or its framework gave them.
var langfuse = dialect{
	name: "langfuse",
	detect: func(v *View) (Role, bool) {
		switch strings.ToLower(v.text(langfuseType)) {
		case "":
			return "", false
		case "generation":
			return RoleModel, true
		case "tool":
			return RoleTool, true
		case "agent":
			return RoleAgent, true
		case "chain":
			return RoleChain, true
		}
		return "", true
	},
	describe: func(v *View) {
		switch v.Role {
		case RoleAgent, RoleChain:
			v.Agent = cmp.Or(v.Agent, v.name)
		case RoleTool:
			v.Tool = cmp.Or(v.Tool, v.text("gen_ai.tool.name"), strings.TrimPrefix(v.name, "execute_tool "))
			v.CallID = cmp.Or(v.CallID, toolMessage(gjson.Parse(v.text(langfuseOutput))).str("tool_call_id"))
		case RoleModel:
			v.fill(&v.RequestModel, langfuseModel)
			usage := parseObject(v.text(langfuseUsage))
			input, output := usage.get("input", "input_tokens", "prompt_tokens"), usage.get("output", "output_tokens", "completion_tokens")
			if input.Exists() && output.Exists() {
				v.InputTokens, v.OutputTokens = countOf(input.Num), countOf(output.Num)
			}
		}
	},
	prompt: func(v *View) Prompt { return requestPrompt(v.text(langfuseInput)) },
	toolset: func(v *View) Toolset {
		if _, definitions := splitDefinitions(requestInput(v.text(langfuseInput))); len(definitions) > 0 {
			return joinToolset(definitions)
		}
		return requestToolset(v.text(langfuseInput))
	},
	input: func(v *View) Messages {
		messages, _ := splitDefinitions(orPlainText(requestInput, v.text(langfuseInput), User))
		return messages
	},
	output: func(v *View) Messages {
		text := v.text(langfuseOutput)
		if parseObject(text).get("role", "tool_calls", "toolCalls").Exists() {
			return parseMessages(text, Assistant)
		}
		if list := gjson.Parse(text); list.IsArray() && isCallKind(list.Get("0.type").Str) && !list.Get("0.call_id").Exists() {
			return Messages{List: []Message{newMessage(Assistant, partsOf(list))}}
		}
		return orPlainText(responseOutput, text, Assistant)
	},
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text(langfuseInput), valueOf)
		v.fillValue(&call.Result, v.text(langfuseOutput), langChainResult)
	},
	showPrompt: "leave capture_input and capture_output on, and include input and output in the export",
	showTools:  "pass the tools in the generation's input",
}

// splitDefinitions takes off the tools' definitions, which Langfuse's handler
// for LangChain appends to the input as if they were results.
func splitDefinitions(input Messages) (messages Messages, definitions []string) {
	for _, message := range slices.Backward(input.List) {
		if message.Role != Tool || len(message.Parts) != 1 || message.Parts[0].CallID != "" {
			break
		}
		text := message.Parts[0].Value.Text
		if o := parseObject(text); o.child("function") == nil && !o.get("input_schema").Exists() {
			break
		}
		definitions = append(definitions, text)
	}
	slices.Reverse(definitions)
	input.List = input.List[:len(input.List)-len(definitions)]
	return input, definitions
}

// orPlainText reads a provider's body, or else takes the text as one message.
func orPlainText(read func(string) Messages, text, role string) Messages {
	if messages := read(text); len(messages.List) > 0 || messages.Cut || text == "" {
		return messages
	}
	return Messages{List: []Message{{Role: role, Parts: []Part{{Kind: PartText, Value: valueOf(textOrJSON(text))}}}}}
}
