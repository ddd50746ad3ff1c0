package genai

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// ResourceRead is the MCP method that reads a resource, and the tool that such a read is recorded as.
const ResourceRead = "resources/read"

// mcp is the conventions for the Model Context Protocol, on clients and servers,
// and what other instrumentations make of its requests that are no tool calls.
var mcp = dialect{
	name: "mcp",
	detect: func(v *View) (Role, bool) {
		switch v.text("mcp.method.name") {
		case "":
			if isAgentsToolListing(v) {
				return roleOther, true
			}
			if readsResource(v) {
				return RoleTool, true
			}
			return "", false
		case "tools/call", ResourceRead:
			return RoleTool, true
		case "tools/list":
			return RoleToolList, true
		}
		return roleOther, true
	},
	describe: func(v *View) {
		if readsResource(v) {
			v.Tool = ResourceRead
		} else if v.Role == RoleTool {
			v.fill(&v.Tool, "gen_ai.tool.name", "mcp.tool.name")
			fillFromSpanName(&v.Tool, strings.TrimPrefix(v.name, "MCP send "), "tools/call ") // as Python's client names it
		}
	},
	call: func(v *View, call *ToolCall) {
		if !readsResource(v) {
			return
		}
		request := parseObject(v.text("traceloop.entity.input", "request"))
		if uri := cmp.Or(v.text("mcp.resource.uri"), request.str("uri"), request.child("params").str("uri")); uri != "" {
			call.Args = valueOf(gjson.Parse(`{"uri":` + quote(uri) + `}`))
		}
		v.fillValue(&call.Result, v.text("traceloop.entity.output", "response"), func(result gjson.Result) Value {
			if v.scope == "@traceloop/instrumentation-mcp" && slices.ContainsFunc(items(result.Get("contents")), isAbridged) {
				return Value{Text: result.Raw, Visibility: CutShort}
			}
			return valueOf(result)
		})
	},
}

// readsResource knows the conventions' span, OpenLLMetry's and Logfire's.
func readsResource(v *View) bool {
	return v.text("mcp.method.name") == ResourceRead || v.name == ResourceRead+".mcp" || v.name == "MCP request: "+ResourceRead
}

// isAbridged recognises what OpenLLMetry for JavaScript keeps of a resource: no blob, and so much of a text.
func isAbridged(contents gjson.Result) bool {
	const kept = 1000
	text := contents.Get("text")
	return !text.Exists() || len(utf16.Encode([]rune(text.Str))) == kept
}

// hasMoreBlocks reports whether a result starts with a block's text and goes on, as joined texts or as a list.
func hasMoreBlocks(result, first string) bool {
	blocks := decoded(gjson.Result{Type: gjson.String, Str: result})
	if inner := membersOf(blocks).get("content", "value", "result"); inner.IsArray() {
		blocks = inner
	}
	if list := items(blocks); len(list) > 1 {
		head := cmp.Or(list[0].Get("text").Str, valueOf(list[0]).Text)
		return head == first || (whole(first) && gjson.Get(first, "@ugly").Raw == gjson.Get(head, "@ugly").Raw)
	}
	return strings.HasPrefix(result, first+"\n")
}

// isAgentsToolListing recognises the OpenAI Agents SDK's span of tools/list. OpenInference
// for JavaScript calls it a tool, and so does the export of any backend that stored it.
func isAgentsToolListing(v *View) bool {
	return v.name == "mcp_tools" && v.text("tool.name", "gen_ai.tool.name", "input.value", langfuseInput, mlflowInputs) == ""
}

// fillFromSpanName reads a span name of the form "{operation} {target}".
func fillFromSpanName(field *string, name, operation string) {
	if target, ok := strings.CutPrefix(name, operation); ok && *field == "" {
		*field = target
	}
}
