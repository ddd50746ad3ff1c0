package genai

import (
	"cmp"
	"slices"
	"strings"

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
	describe(span, langfuseType, o.Type, langfuseInput, o.Input, langfuseOutput, o.Output,
		langfuseModel, o.Model, langfuseUsage, o.Usage, "session.id", o.Session)
}

// describe sets the attributes that have a value, given as key and value in turn.
func describe(span ptrace.Span, pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		if value := pair[1]; value != "" && value != "null" {
			span.Attributes().PutStr(pair[0], value)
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
		case "retriever":
			return RoleRetriever, true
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
			v.CallID = cmp.Or(v.CallID, toolMessage(looseJSON(v.text(langfuseOutput))).str("tool_call_id"))
		case RoleModel:
			v.fill(&v.RequestModel, langfuseModel)
			v.describeUsage(v.text(langfuseUsage))
		}
	},
	prompt: func(v *View) Prompt { return requestPrompt(v.text(langfuseInput)) },
	toolset: func(v *View) Toolset {
		if _, definitions := splitDefinitions(requestInput(v.text(langfuseInput))); len(definitions) > 0 {
			return joinToolset(definitions)
		}
		return requestToolset(v.text(langfuseInput))
	},
	input:  func(v *View) Messages { return anyInput(v.text(langfuseInput)) },
	output: func(v *View) Messages { return anyOutput(v.text(langfuseOutput)) },
	call: func(v *View, call *ToolCall) {
		v.fillValue(&call.Args, v.text(langfuseInput), toolArguments)
		v.fillValue(&call.Result, v.text(langfuseOutput), toolResult)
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
