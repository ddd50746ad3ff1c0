package genai

import (
	"cmp"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Chat is a conversation that an application saved, or a request to any provider.
type Chat struct {
	Model   string
	Prompt  Prompt
	Toolset Toolset
	// Messages leave out the system prompt.
	Messages Messages
	// Skipped counts the messages that held the system prompt.
	Skipped int
	// IsHeld says that the provider holds a part of it.
	IsHeld bool
}

// ParseChat reads a JSON object that holds messages.
func ParseChat(body string) Chat {
	all := withoutGeminiEnvelopes(requestInput(body)).mended()
	own := all.withoutPrompt()
	return Chat{
		Model: parseObject(body).str("model", "modelId"), Prompt: requestPrompt(body), Toolset: requestToolset(body),
		Messages: own, Skipped: len(all.List) - len(own.List),
		IsHeld: linkIn(body) != Link{} || gjson.Get(body, `input.#(type=="item_reference")`).Exists(),
	}
}

// The attributes that hold a request's body and its response's.
const (
	LoggedRequest  = "benchcol.logged.request"
	LoggedResponse = "benchcol.logged.response"
)

// DescribeExchange makes span stand for a request and its response, as a log holds them.
func DescribeExchange(span ptrace.Span, request, response string) {
	describe(span, LoggedRequest, request, LoggedResponse, response)
}

// IsLogged reports whether the span stands for a line of a log, whose times are too coarse to order it.
func (v *View) IsLogged() bool { return v.Dialect == logged.name }

var logged = dialect{
	name: "request-log",
	detect: func(v *View) (Role, bool) {
		if v.has(LoggedRequest) {
			return RoleModel, true
		}
		return "", false
	},
	describe: func(v *View) {
		response := parseObject(v.text(LoggedResponse))
		v.RequestModel = cmp.Or(gjson.Get(v.text(LoggedRequest), "model").Str, gjson.Get(v.text(LoggedRequest), "modelId").Str)
		v.ResponseID, v.ResponseModel = response.str("id", "responseId"), response.str("model", "modelVersion")
		v.describeUsage(response.get("usage", "usageMetadata").Raw)
	},
	prompt:     func(v *View) Prompt { return requestPrompt(v.text(LoggedRequest)) },
	toolset:    func(v *View) Toolset { return requestToolset(v.text(LoggedRequest)) },
	request:    func(v *View) string { return v.text(LoggedRequest) },
	input:      func(v *View) Messages { return withoutGeminiEnvelopes(requestInput(v.text(LoggedRequest))) },
	output:     func(v *View) Messages { return anyOutput(v.text(LoggedResponse)) },
	showPrompt: "log the whole body of each request and of its response",
	showTools:  "offer each tool with a description or a schema",
}
