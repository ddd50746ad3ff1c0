package genai_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

type attrs = map[string]any

func spanOf(t testing.TB, name string, attributes attrs) ptrace.Span {
	span := ptrace.NewSpan()
	span.SetName(name)
	require.NoError(t, span.Attributes().FromRaw(attributes))
	return span
}

func viewOf(t testing.TB, attributes attrs) *genai.View {
	return genai.ReadSpan("", spanOf(t, "", attributes))
}

func TestOnePromptInManyShapes(t *testing.T) {
	const two = `[{"role":"system","content":"Be brief."},{"role":"developer","content":[{"type":"text","text":"Be kind.\n"}]},` +
		`{"role":"user","content":"Hi"},{"role":"system","content":"A later note."}]`
	for name, attributes := range map[string]attrs{
		"plain text":         {"gen_ai.system_instructions": "Be brief.\n\nBe kind."},
		"parts":              {"gen_ai.system_instructions": `[{"type":"text","content":"Be brief."},{"type":"text","content":"Be kind."}]`},
		"structured parts":   {"gen_ai.system_instructions": []any{attrs{"type": "text", "content": "Be brief."}, attrs{"type": "text", "content": "Be kind."}}},
		"opening messages":   {"gen_ai.input.messages": two},
		"a history cut late": {"gen_ai.input.messages": two[:len(two)-20]},
		"structured messages": {"gen_ai.input.messages": []any{
			attrs{"role": "system", "parts": []any{attrs{"type": "text", "content": "Be brief.\n\nBe kind."}}}, attrs{"role": "user"},
		}},
		"instructions, then a message": {"gen_ai.system_instructions": "Be brief.", "gen_ai.input.messages": ` [ {"content":"Be kind.","role":"system"} ] `},
		"the same in both":             {"gen_ai.system_instructions": "Be brief.\n\nBe kind.", "gen_ai.input.messages": two},
		"Bedrock's blocks":             {"system_prompt": `[{"text":"Be brief."},{"cachePoint":{}},{"text":"Be kind."}]`, "gen_ai.event.start_time": "t"},
		"AI SDK 5":                     {"ai.operationId": "ai.streamText.doStream", "ai.prompt.messages": two},
		"pydantic-ai's events":         {"model_request_parameters": "{}", "events": two},
		"Anthropic's own body":         {"openinference.span.kind": "LLM", "input.value": `{"system":[{"type":"text","text":"Be brief.\n\nBe kind."}],"messages":[]}`},
		"Gemini's own body":            {"gcp.vertex.agent.llm_request": `{"config":{"system_instruction":{"parts":[{"text":"Be brief."},{"text":"Be kind."}]}}}`},
		"LangSmith's bytes": {"langsmith.span.kind": "llm", "gen_ai.prompt": []byte(
			`{"messages":[[{"lc":1,"id":["langchain","SystemMessage"],"kwargs":{"content":"Be brief.\n\nBe kind."}},{"id":["HumanMessage"],"kwargs":{}}]]}`)},
		"flattened parts": {
			"openinference.span.kind": "LLM", "llm.input_messages.0.message.role": "system",
			"llm.input_messages.0.message.contents.10.message_content.text": "Be kind.",
			"llm.input_messages.0.message.contents.9.message_content.text":  "Be brief.",
		},
	} {
		text, visibility := viewOf(t, attributes).Prompt().Text()
		assert.Equal(t, "Be brief.\n\nBe kind.", text, name)
		assert.Equal(t, genai.Shown, visibility, name)
	}
}

func TestContentOnSeparateEvents(t *testing.T) {
	span := spanOf(t, "chat", attrs{"gen_ai.operation.name": "chat"})
	for _, attribute := range [][2]string{
		{"gen_ai.system_instructions", `[{"type":"text","content":"Be brief."}]`},
		{"gen_ai.input.messages", `[{"role":"user","parts":[{"type":"text","content":"Hi"}]}]`},
		{"gen_ai.output.messages", `[{"role":"assistant","parts":[{"type":"tool_call","id":"1","name":"find","arguments":{}}]}]`},
	} {
		event := span.Events().AppendEmpty()
		event.SetName("gen_ai.client.inference.operation.details")
		event.Attributes().PutStr(attribute[0], attribute[1])
	}
	view := genai.ReadSpan("", span)
	prompt, _ := view.Prompt().Text()
	assert.Equal(t, "Be brief.", prompt)
	assert.Equal(t, "Hi", view.Input().List[0].Parts[0].Value.Text)
	assert.Equal(t, "find", view.Output().Calls()[0].Tool)
}

func TestAPromptStaysText(t *testing.T) {
	for _, prompt := range []string{`[Role] Be brief.`, `"Quoted" first.`, `{"persona":"brief"}`, `{{name}} is brief`, "42", "null"} {
		text, _ := viewOf(t, attrs{"gen_ai.system_instructions": prompt}).Prompt().Text()
		assert.Equal(t, prompt, text)
	}
}

func TestAHistoryCutAnywhereYieldsNoWrongPrompt(t *testing.T) {
	const history = `[{"role":"system","parts":[{"type":"text","content":"See [1]"}]}, {"parts":[{"type":"text","content":"And [2]"}],"role":"system"},{"role":"user"}]`
	for end := 1; end <= len(history); end++ {
		text, visibility := viewOf(t, attrs{"gen_ai.input.messages": history[:end]}).Prompt().Text()
		if end > strings.Index(history, `"user"`)+len(`"user`) {
			assert.Equal(t, "See [1]\n\nAnd [2]", text)
		} else {
			assert.Equal(t, genai.CutShort, visibility, history[:end])
		}
	}
}

func TestWithheldContentIsHidden(t *testing.T) {
	for _, placeholder := range []string{"__REDACTED__", "[REDACTED:content]"} {
		_, visibility := viewOf(t, attrs{"gen_ai.system_instructions": placeholder}).Prompt().Text()
		assert.Equal(t, genai.Hidden, visibility)
	}
	for _, names := range []any{`["a"]`, []any{"a"}, `[{"type":"function","name":"a"}]`, "[REDACTED:content]"} {
		_, visibility := viewOf(t, attrs{"gen_ai.tool.definitions": names}).Toolset().Definitions()
		assert.Equal(t, genai.Hidden, visibility, names)
	}
}

func TestOneToolInManyShapes(t *testing.T) {
	for _, list := range []any{
		`[{"type":"function","function":{"name":"a","description":"A","parameters":{"type":"object"}}}]`,
		`[{"name":"a","description":"A","input_schema":{"type":"object"}}]`,
		`[{"toolSpec":{"name":"a","description":"A","inputSchema":{"json":{"type":"object"}}}}]`,
		`[{"function_declarations":[{"name":"a","description":"A","parameters_json_schema":{"type":"object"}}]}]`,
		`[{"type":"tool","name":"a","description":"A","parameters":"{\"type\":\"object\"}"}]`,
		`{"a":{"name":"a","description":"A","inputSchema":{"type":"object"}}}`,
		`[{"name":"a","description":"A","inputSchema":{"type":"object"}},{"type":"extension","name":"web_search"}]`,
		[]any{`{"name":"a","description":"A","inputSchema":{"type":"object"}}`},
		[]any{attrs{"name": "a", "description": "A", "parameters": attrs{"type": "object"}}},
	} {
		definitions, _ := viewOf(t, attrs{"gen_ai.tool.definitions": list}).Toolset().Definitions()
		assert.Equal(t, []genai.Definition{{Name: "a", Description: "A", Schema: `{"type":"object"}`}}, definitions, list)
	}
}

func TestSettingsHaveOneSpelling(t *testing.T) {
	want := []genai.Setting{{Name: "max_tokens", Value: "512"}, {Name: "stop_sequences", Value: "END"}, {Name: "temperature", Value: "0.7"}}
	for _, attributes := range []attrs{
		{"gen_ai.request.temperature": float64(float32(0.7)), "gen_ai.request.max_tokens": "512", "gen_ai.request.stop_sequences": []any{"END"}, "gen_ai.request.seed": 7},
		{"openinference.span.kind": "LLM", "llm.invocation_parameters": `{"temperature":0.70,"max_completion_tokens":512,"stop":"END","top_p":null,"user":"u1"}`},
	} {
		settings, whole := viewOf(t, attributes).Settings()
		assert.True(t, whole)
		assert.Equal(t, want, settings)
	}
}

func TestRoles(t *testing.T) {
	for _, test := range []struct {
		span     string
		attrs    attrs
		role     genai.Role
		tool     string
		executor genai.Executor
	}{
		{span: "GET /", attrs: attrs{"http.route": "/"}},
		{attrs: attrs{"gen_ai.operation.name": "embeddings", "gen_ai.request.model": "m"}},
		{attrs: attrs{"ai.operationId": "ai.embed.doEmbed", "gen_ai.request.model": "m"}},
		{attrs: attrs{"llm.request.type": "embedding", "gen_ai.request.model": "m"}},
		{attrs: attrs{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "(merged tools)"}},
		{attrs: attrs{"agent_name": "a", "model_name": "m"}, role: genai.RoleAgent},
		{span: "tools/list", attrs: attrs{"mcp.method.name": "tools/list"}, role: genai.RoleToolList},
		{span: "tools/call find", attrs: attrs{"mcp.method.name": "tools/call"}, role: genai.RoleTool, tool: "find"},
		{span: "execute_tool find", attrs: attrs{"gen_ai.operation.name": "execute_tool"}, role: genai.RoleTool, tool: "find"},
		{span: "running tool", attrs: attrs{"gen_ai.tool.name": "find", "tool_arguments": "{}"}, role: genai.RoleTool, tool: "find"},
		{attrs: attrs{"gen_ai.tool.name": "web", "gen_ai.tool.type": "extension"}, role: genai.RoleTool, tool: "web", executor: genai.ExecutorProvider},
		{span: "handoff to b", attrs: attrs{"openinference.span.kind": "TOOL"}, role: genai.RoleTool, tool: "handoff to b", executor: genai.ExecutorFramework},
	} {
		view := genai.ReadSpan("", spanOf(t, test.span, test.attrs))
		assert.Equal(t, []any{test.role, test.tool, test.executor}, []any{view.Role, view.Tool, view.Executor()}, test.attrs)
	}
}

func TestACallTurnedDownHasNoExecutor(t *testing.T) {
	for message, want := range map[string]genai.Executor{
		"Received tool input did not match expected schema": genai.ExecutorNone,
		"connection refused": "",
	} {
		span := spanOf(t, "", attrs{"gen_ai.tool.name": "find"})
		span.Status().SetCode(ptrace.StatusCodeError)
		span.Status().SetMessage(message)
		assert.Equal(t, want, genai.ReadSpan("", span).Executor())
	}
}

func TestAResultKeepsTheToolsOwnShape(t *testing.T) {
	for _, result := range []string{`{"text":"a"}`, `[{"id":1}]`, `{"type":"text","text":"a","id":1}`, `[]`, `12345678901234567890`, `[1] first`} {
		call := viewOf(t, attrs{"gen_ai.tool.name": "find", "gen_ai.tool.call.result": result}).ToolCall()
		assert.Equal(t, genai.Value{Text: result, Visibility: genai.Shown}, call.Result)
	}
	cut := viewOf(t, attrs{"gen_ai.tool.name": "find", "gen_ai.tool.call.result": `{"id":"a`}).ToolCall()
	assert.Equal(t, genai.CutShort, cut.Result.Visibility)
}

func FuzzView(f *testing.F) {
	f.Add(`[{"role":"system","parts":[{"type":"text","content":"a"}]},{"role":"tool","content":[{"json":1}]}]`)
	f.Add(`{"messages":[[{"id":["SystemMessage"],"kwargs":{"content":"a"}}]],"tools":[{"function":{"name":"a"}}]}`)
	f.Add(strings.Repeat(`[{"role":"system","parts":`, 20_000))
	f.Fuzz(func(t *testing.T, text string) {
		for _, marker := range []attrs{
			{"gen_ai.operation.name": "chat"}, {"openinference.span.kind": "LLM"}, {"openinference.span.kind": "TOOL"},
			{"ai.operationId": "ai.x.doStream"}, {"traceloop.span.kind": "tool"}, {"gcp.vertex.agent.llm_request": text},
		} {
			for _, key := range []string{
				"gen_ai.system_instructions", "gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.tool.definitions",
				"input.value", "output.value", "llm.invocation_parameters", "ai.prompt.messages", "ai.response.toolCalls",
				"traceloop.entity.input", "traceloop.entity.output",
			} {
				marker[key] = text
			}
			view := viewOf(t, marker)
			view.Toolset().Definitions()
			view.Settings()
			view.Input()
			view.Output()
			view.ToolCall()
			prompt, visibility := view.Prompt().Text()
			assert.Equal(t, visibility == genai.Shown, prompt != "")
		}
	})
}
