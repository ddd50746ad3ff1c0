package genai

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// A proxy before the model sees requests and responses, and no spans. These functions
// let spans stand for what is worked out from those.

const loggedDelivery, loggedReply = "benchcol.logged.delivery", "benchcol.logged.reply"

// ReadExchange reads a request to any provider with its response.
func ReadExchange(request, response string) *View {
	span := ptrace.NewSpan()
	DescribeExchange(span, request, response)
	return ReadSpan("", span)
}

// DescribeDelivery says of a model call that its answer reached the user, who had said this, if that is known.
func DescribeDelivery(span ptrace.Span, said string) { span.Attributes().PutStr(loggedDelivery, said) }

// Delivery reads what DescribeDelivery wrote.
func (v *View) Delivery() (said string, isDelivered bool) {
	return v.text(loggedDelivery), v.has(loggedDelivery)
}

// DescribeReply says what a service made of a model call's answer.
func DescribeReply(span ptrace.Span, reply string) { span.Attributes().PutStr(loggedReply, reply) }

// Reply reads what DescribeReply wrote.
func (v *View) Reply() string { return v.text(loggedReply) }

// DescribeToolRun makes span stand for the running of a call.
func DescribeToolRun(span ptrace.Span, call Part) {
	describe(span, operationKey, "execute_tool", "gen_ai.tool.name", call.Tool, "gen_ai.tool.call.id", call.CallID, "gen_ai.tool.call.arguments", call.Value.Text)
}

// DescribeSideWork makes span stand for work that answers no user, as a guardrail's does.
func DescribeSideWork(span ptrace.Span) { span.SetName("Guardrail or other side call") }

// MayAnswerThrough reports whether a logged request treats a tool as frameworks do the one for a structured
// answer: the model must call it, or must call some tool and this one is named like a class.
func (v *View) MayAnswerThrough(tool string) bool {
	request := parseObject(v.text(LoggedRequest))
	choice, gemini := request.get("tool_choice"), request.child("toolConfig", "tool_config").child("functionCallingConfig", "function_calling_config")
	if choice.Get("name").Str == tool || choice.Get("function.name").Str == tool {
		return true
	}
	if choice.Str != "required" && choice.Get("type").Str != "any" && !strings.EqualFold(gemini.str("mode"), "any") {
		return false
	}
	offered, _ := v.Toolset().Definitions()
	return len(offered) == 1 || len(items(gemini.get("allowedFunctionNames", "allowed_function_names"))) == 1 || className.MatchString(tool)
}

var className = regexp.MustCompile(`^[A-Z][A-Za-z\d]*$`)

// OutputItems gives the ids of what a response of the Responses API holds, which a later request may refer to.
func OutputItems(response string) (ids []string) {
	for _, id := range items(gjson.Get(response, "output.#.id")) {
		ids = append(ids, id.Str)
	}
	return ids
}

// WithItems puts each item that a request only refers to in its place, as the AI SDK leaves that to OpenAI.
// responseWith gives the response that holds an item, or "".
func WithItems(request string, responseWith func(id string) string) string {
	input := gjson.Get(request, "input")
	if !input.IsArray() || !strings.Contains(input.Raw, `"item_reference"`) {
		return request
	}
	var list []string
	for _, item := range input.Array() {
		if id := item.Get("id").Str; item.Get("type").Str == "item_reference" {
			output := gjson.Get(responseWith(id), "output").Array()
			if at := slices.IndexFunc(output, func(given gjson.Result) bool { return given.Get("id").Str == id }); at >= 0 {
				item = output[at]
			}
		}
		list = append(list, item.Raw)
	}
	return request[:input.Index] + "[" + strings.Join(list, ",") + "]" + request[input.Index+len(input.Raw):]
}
