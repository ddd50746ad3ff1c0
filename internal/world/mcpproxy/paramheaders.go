package mcpproxy

import (
	"encoding/base64"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"
)

// paramHeaders repeats in a call's headers the arguments that its tool marks with
// x-mcp-header. A server rejects a call without them, and only the SDK's whole client adds them.
type paramHeaders struct {
	// inputs maps a tool's name to its input schema, as a gjson.Result.
	inputs sync.Map
}

func (p *paramHeaders) learn(page []byte) {
	for _, tool := range gjson.GetBytes(page, "tools").Array() {
		p.inputs.Store(tool.Get("name").Str, tool.Get("inputSchema"))
	}
}

func (p *paramHeaders) add(to http.Header, call []byte) {
	known, _ := p.inputs.Load(gjson.GetBytes(call, "name").Str)
	if input, ok := known.(gjson.Result); ok {
		addMarked(to, input, gjson.GetBytes(call, "arguments"))
	}
}

func addMarked(to http.Header, schema, value gjson.Result) {
	if name := schema.Get("x-mcp-header").Str; httpguts.ValidHeaderFieldName(name) && value.Type != gjson.Null && value.Type != gjson.JSON {
		to.Set("Mcp-Param-"+name, headerText(value.String()))
	}
	members := value.Map()
	for name, property := range schema.Get("properties").Map() {
		addMarked(to, property, members[name])
	}
}

// headerText wraps what a header cannot carry, as MCP prescribes.
func headerText(text string) string {
	const opening, closing = "=?base64?", "?="
	isPlain := text == strings.TrimSpace(text) && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
	if looksWrapped := strings.HasPrefix(text, opening) && strings.HasSuffix(text, closing); isPlain && !looksWrapped {
		return text
	}
	return opening + base64.StdEncoding.EncodeToString([]byte(text)) + closing
}
