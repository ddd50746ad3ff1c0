package genai

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// ToolCall is the content of a tool span.
type ToolCall struct {
	// Args is a JSON object, but where LangChain dropped the key of a lone
	// argument. The model's output always has the full form.
	Args   Value
	Result Value
	Failed bool
	// Error is the failure's message, where the span gives one.
	Error string
}

// ToolCall decodes a tool span's arguments and outcome.
func (v *View) ToolCall() ToolCall {
	call := ToolCall{Failed: v.failed || v.has("error.type")}
	for _, d := range v.dialects {
		if d.call != nil {
			d.call(v, &call)
		}
	}
	if call.Failed {
		call.Error = cmp.Or(v.failure(), call.Result.Text)
	}
	return call
}

func (v *View) failure() string {
	const adkStatus = "TOOL_ERROR" // the same for every cause
	return cmp.Or(v.exception("exception.message"), v.text("error.message"), strings.TrimSuffix(v.status, adkStatus))
}

func (v *View) exception(key string) string {
	for _, e := range v.events {
		if value, ok := e.attrs.Get(key); ok && e.name == "exception" {
			return value.Str()
		}
	}
	return ""
}

// fillValue sets a hidden value from an attribute's text, through unwrap if
// the text is whole JSON.
func (v *View) fillValue(field *Value, text string, unwrap func(gjson.Result) Value) {
	if field.Visibility != Hidden || text == "" {
		return
	}
	switch parsed := textOrJSON(text); {
	case parsed.Raw != "":
		*field = unwrap(parsed)
	case opensJSON(text) || atLimit(v.attrs, text):
		*field = Value{Text: text, Visibility: CutShort}
	case strings.HasPrefix(text, "{'") && asJSON(text) == text && !strings.HasSuffix(text, "}"):
		*field = Value{Text: text, Visibility: CutShort}
	default:
		*field = unwrap(parsed)
	}
}

// Executor says who ran a tool, when it was not the user's code.
type Executor string

// The executors. A tool that the user wrote has the empty one.
const (
	// ExecutorProvider is the model provider, as with a hosted web search.
	ExecutorProvider Executor = "provider"
	// ExecutorFramework is the agent framework, as with a hand-off.
	ExecutorFramework Executor = "framework"
	// ExecutorNone means that the framework turned the call down, for an
	// unknown name or invalid arguments, or held it back for a person.
	ExecutorNone Executor = "none"
)

// Executor tells who ran the tool of a tool span.
func (v *View) Executor() Executor {
	for _, d := range v.dialects {
		if d.executor != nil {
			if executor := d.executor(v); executor != "" {
				return executor
			}
		}
	}
	if (v.failed && v.turnedDown()) || v.Paused() || v.Denied() {
		return ExecutorNone
	}
	return ""
}

// rejections are the errors with which frameworks turn a call down before its
// function runs, in lower case.
var rejections = []string{
	"invalidtoolinput", "invalidtoolarguments", "nosuchtool", "toolinputparsing", "modelbehaviorerror",
	"tool input did not match", "invalid json input for tool", "invalid input for tool",
	"invalid arguments for tool", "tool input validation failed", "validation failed for input parameters",
	"unknown tool", "is not a valid tool",
}

func (v *View) turnedDown() bool {
	text := v.failureOpening()
	return slices.ContainsFunc(rejections, func(rejection string) bool { return strings.Contains(text, rejection) })
}

// failureOpening gives the part of a failure that a framework words, in lower case. The rest is the user's data.
func (v *View) failureOpening() string {
	const opening = 200
	failure := v.failure()
	return strings.ToLower(v.exception("exception.type") + " " + v.text("error.type") + " " + failure[:min(len(failure), opening)])
}

// PlainName makes lookupOrder, lookup_order and lookup-order agree.
func PlainName(tool string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, tool)
}
