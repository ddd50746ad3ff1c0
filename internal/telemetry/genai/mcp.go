package genai

import "strings"

// mcp is the conventions for the Model Context Protocol, on clients and servers.
var mcp = dialect{
	name: "mcp",
	detect: func(v *View) (Role, bool) {
		switch v.text("mcp.method.name") {
		case "":
			return "", false
		case "tools/call":
			return RoleTool, true
		case "tools/list":
			return RoleToolList, true
		}
		return roleOther, true
	},
	describe: func(v *View) {
		if v.Role == RoleTool {
			v.fill(&v.Tool, "gen_ai.tool.name", "mcp.tool.name")
			fillFromSpanName(&v.Tool, v.name, "tools/call ")
		}
	},
}

// fillFromSpanName reads a span name of the form "{operation} {target}".
func fillFromSpanName(field *string, name, operation string) {
	if target, ok := strings.CutPrefix(name, operation); ok && *field == "" {
		*field = target
	}
}
