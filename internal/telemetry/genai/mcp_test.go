package genai_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

func TestListingToolsIsNoToolCall(t *testing.T) {
	for _, c := range []struct {
		span  string
		attrs attrs
	}{
		{"mcp_tools", attrs{"openinference.span.kind": "TOOL", "output.value": `["find"]`}},
		{"mcp_tools", attrs{"langfuse.observation.type": "tool", "langfuse.observation.output": `["find"]`}},
		{"mcp_tools", attrs{"mlflow.spanType": `"TOOL"`}},
		{"mcp_tools", attrs{"langsmith.span.kind": "tool"}},
		{"tools/list.mcp", attrs{"traceloop.span.kind": "tool"}},
		{"MCP send tools/list", attrs{"mcp.method.name": "tools/list"}},
		{"tools/list", attrs{"mcp.method.name": "tools/list", "openinference.span.kind": "TOOL"}},
		{"resources/list", attrs{"mcp.method.name": "resources/list", "openinference.span.kind": "TOOL"}},
	} {
		assert.NotEqual(t, genai.RoleTool, genai.ReadSpan("", spanOf(t, c.span, c.attrs)).Role, c)
	}
	for _, own := range []attrs{
		{"openinference.span.kind": "TOOL", "tool.name": "mcp_tools"},
		{"langfuse.observation.type": "tool", "langfuse.observation.input": "{}"},
	} {
		assert.Equal(t, genai.RoleTool, genai.ReadSpan("", spanOf(t, "mcp_tools", own)).Role, own)
	}
}

func TestPythonsClientNamesTheToolOnlyInItsSpansName(t *testing.T) {
	assert.Equal(t, "find", genai.ReadSpan("", spanOf(t, "MCP send tools/call find", attrs{"mcp.method.name": "tools/call"})).Tool)
}

func TestAResourceReadIsACallOfTheMethod(t *testing.T) {
	const (
		args, request = `{"uri":"shop://terms"}`, `{"method":"resources/read","params":{"meta":null,"uri":"shop://terms"}}`
		contents      = `{"contents":[{"uri":"shop://terms","text":"30 days"}]}`
		javaScript    = "@traceloop/instrumentation-mcp"
	)
	shown := func(text string) genai.Value { return genai.Value{Text: text, Visibility: genai.Shown} }
	cut := func(text string) genai.Value { return genai.Value{Text: text, Visibility: genai.CutShort} }
	entity := func(input, output string) attrs {
		return attrs{"traceloop.entity.input": input, "traceloop.entity.output": output}
	}
	long, blob := strings.Replace(contents, "30 days", strings.Repeat("é", 998)+"🙂", 1), `{"contents":[{"uri":"shop://terms"}]}`
	for name, c := range map[string]struct {
		scope, span  string
		attrs        attrs
		args, result genai.Value
	}{
		"Python's client": {span: "MCP send resources/read", attrs: attrs{"mcp.method.name": "resources/read"}},
		"the conventions": {attrs: attrs{"mcp.method.name": "resources/read", "mcp.resource.uri": "shop://terms"}, args: shown(args)},
		"the conventions, with a result": {
			attrs: attrs{"mcp.method.name": "resources/read", "mcp.resource.uri": "shop://terms", "gen_ai.tool.call.result": contents},
			args:  shown(args), result: shown(contents),
		},
		"OpenLLMetry for Python":     {"", "resources/read.mcp", entity(request, long), shown(args), shown(long)},
		"OpenLLMetry for JavaScript": {javaScript, "resources/read.mcp", entity(args, contents), shown(args), shown(contents)},
		"a text that it cut":         {javaScript, "resources/read.mcp", entity(args, long), shown(args), cut(long)},
		"a blob that it left out":    {javaScript, "resources/read.mcp", entity(args, blob), shown(args), cut(blob)},
		"Logfire":                    {"", "MCP request: resources/read", attrs{"request": request, "response": contents}, shown(args), shown(contents)},
	} {
		view := genai.ReadSpan(c.scope, spanOf(t, c.span, c.attrs))
		assert.Equal(t, genai.RoleTool, view.Role, name)
		assert.Equal(t, "resources/read", view.Tool, name)
		assert.Equal(t, genai.ToolCall{Args: c.args, Result: c.result}, view.ToolCall(), name)
	}
}

func TestOpenLLMetryShowsOnlyTheFirstBlockOfAResult(t *testing.T) {
	shown := viewOf(t, attrs{
		"traceloop.span.kind": "tool", "traceloop.entity.input": `{"tool_name":"find","arguments":{}}`, "traceloop.entity.output": `{"result":"{\"id\": 1}"}`,
	}).ToolCall().Result
	for sent, isFuller := range map[string]bool{
		`{"id": 1}` + "\n" + `{"id": 2}`: true,
		`[{"id":1},{"id":2}]`:            true,
		`{"result":[{"id":1},{"id":2}]}`: true,
		`{"content":[{"type":"text","text":"{\"id\": 1}"},{"type":"image","data":"QQ=="}]}`: true,
		`{"id": 1}`:           false,
		`Result: {"id": 1}`:   false,
		`[{"id":2},{"id":1}]`: false,
	} {
		assert.Equal(t, isFuller, genai.IsLesserCopy(shown, genai.Value{Text: sent, Visibility: genai.Shown}), sent)
	}
	whole := genai.Value{Text: "a", Visibility: genai.Shown}
	assert.False(t, genai.IsLesserCopy(whole, genai.Value{Text: "a\nA note of the application's.", Visibility: genai.Shown}))
}
