package genai

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Some agents use no provider's tool calling. The model writes a call as text,
// and gets the result back as a user's message.

var (
	taggedCall    = regexp.MustCompile(`(?s)(?:<(?:tool_call|function_call|tool_use)>|\[TOOL_CALLS\]|<\|python_tag\|>)(.*?)(?:</(?:tool_call|function_call|tool_use)>|$)`)
	taggedResult  = regexp.MustCompile(`(?s)<(?:tool_response|tool_result|function_result)>\s*(.*?)\s*</(?:tool_response|tool_result|function_result)>`)
	namedCall     = regexp.MustCompile(`(?s)<(?:function=|invoke name=")([\w.-]+)"?>(.*?)</(?:function|invoke)>`)
	namedArgument = regexp.MustCompile(`(?s)<parameter(?:=| name=")([\w.-]+)"?>(.*?)</parameter>`)
	callMark      = regexp.MustCompile(`(?m)^\s*(<(tool_call|function_call|tool_use)s?>|<function=|<invoke name=|\[TOOL_CALLS\]|<\|[a-z_]*(tool|python)|function_call \{$)|ToolUseBlock\(|ToolCall\(id=`)
	reactCall     = regexp.MustCompile(`(?s)(?:^|\n)Action: *([\w.-]+)[^\n]*\n+Action Input: *(.*?)\s*(?:\nObservation|$)`)
	listedCalls   = regexp.MustCompile(`(?s)(?:Calling tools:|Action:|` + "```" + `(?:json)?)\s*([\[{].*[\]}])`)
	observation   = regexp.MustCompile(`(?i)^(?:Call id: \S+\s+)?(?:observations?|tool (?:result|output|response)|function (?:result|output|response)):\s*`)
)

// WrittenCalls returns the calls that an answer's text spells out. Unless they
// are marked as calls, they are JSON that may as well be the answer itself.
func WrittenCalls(parts []Part) (calls []Part, marked bool) {
	for _, part := range parts {
		text := part.Value.Text
		if part.Kind != PartText || !MayHoldCall(text) {
			continue
		}
		if match := reactCall.FindStringSubmatch(text); match != nil {
			calls, marked = append(calls, Part{Kind: PartCall, Tool: match[1], Value: textValue(asJSON(match[2]))}), true
			continue
		}
		if named := namedCalls(text); len(named) > 0 {
			calls, marked = append(calls, named...), true
			continue
		}
		matches := taggedCall.FindAllStringSubmatch(text, -1)
		if marked = marked || matches != nil; matches == nil {
			matches = append(listedCalls.FindAllStringSubmatch(text, 1), []string{text, text})[:1]
		}
		for _, match := range matches {
			for _, item := range items(decoded(gjson.Result{Type: gjson.String, Str: strings.TrimSpace(match[1])})) {
				if call := writtenCall(membersOf(item)); call.Tool != "" && call.Value.Visibility != Hidden {
					calls = append(calls, call)
				}
			}
		}
	}
	return calls, marked && len(calls) > 0
}

// namedCalls reads the tags that hold a tool's name, around JSON or a tag for each argument.
func namedCalls(text string) (calls []Part) {
	for _, match := range namedCall.FindAllStringSubmatch(text, -1) {
		args := strings.TrimSpace(match[2])
		if !opensJSON(args) {
			var members []string
			for _, argument := range namedArgument.FindAllStringSubmatch(args, -1) {
				value := strings.TrimSpace(argument[2])
				if !whole(value) {
					value = quote(value)
				}
				members = append(members, quote(argument[1])+":"+value)
			}
			args = "{" + strings.Join(members, ",") + "}"
		}
		calls = append(calls, Part{Kind: PartCall, Tool: match[1], Value: textValue(args)})
	}
	return calls
}

// LooksLikeCall reports whether a text bears the mark of a call, be it one that WrittenCalls reads or not.
func LooksLikeCall(text string) bool {
	return strings.ContainsAny(text, "<[{(") && slices.ContainsFunc([]string{"<tool", "<function", "<invoke", "<|", "TOOL_CALLS", "_call {", "Block(", "Call("},
		func(sign string) bool { return strings.Contains(text, sign) }) && callMark.MatchString(text)
}

// MayHoldCall cheaply tells an answer's text that cannot be a call from one that may.
func MayHoldCall(text string) bool {
	return strings.Contains(text, `{"`) || strings.Contains(text, `{'`) || strings.Contains(text, "{\n") || strings.Contains(text, "Action Input:") ||
		LooksLikeCall(text)
}

func writtenCall(o object) Part {
	if tool := o.str("action", "tool"); tool != "" && tool != "Final Answer" {
		return Part{Kind: PartCall, Tool: tool, Value: argumentsOf(o.get("action_input", "tool_input", "arguments", "args", "input", "parameters"))}
	}
	return callOf(o)
}

// Observations returns the results that a message holds as text, if it says that they are results.
func Observations(message Message) (results []Part) {
	if len(message.Parts) == 0 || slices.ContainsFunc(message.Parts, func(part Part) bool { return part.Kind != PartText && message.Role != Tool }) {
		return nil
	}
	value := joinedValue(message.Parts)
	if label := observation.FindString(value.Text[:min(len(value.Text), 128)]); label != "" {
		return []Part{{Kind: PartResult, Value: Value{Text: value.Text[len(label):], Visibility: value.Visibility}}}
	}
	if _, rest, found := strings.Cut(value.Text, "\nObservation: "); found && message.Role == Assistant {
		return []Part{{Kind: PartResult, Value: Value{Text: rest, Visibility: value.Visibility}}}
	}
	if strings.HasPrefix(strings.TrimSpace(value.Text), "<") {
		for _, match := range taggedResult.FindAllStringSubmatch(value.Text, -1) {
			results = append(results, Part{Kind: PartResult, Value: Value{Text: match[1], Visibility: value.Visibility}})
		}
	}
	return results
}

// taskWrappers are the words that frameworks put around the user's message.
var taskWrappers = []*regexp.Regexp{
	regexp.MustCompile(`(?s)^New task:\n(.*)$`), // smolagents
	regexp.MustCompile(`(?s)^\s*Current Task: (.*?)\n\nThis is the expected criteria for your final answer: .*$`), // CrewAI
}

// WithoutWrapper gives what the user said, where a framework sent it as a task.
func WithoutWrapper(text string) string {
	for _, wrapper := range taskWrappers {
		if match := wrapper.FindStringSubmatch(text); match != nil {
			return match[1]
		}
	}
	return text
}

// withTasksApart parts the user's next task from the observation that smolagents joins it to.
func withTasksApart(messages []Message) []Message {
	for i := 0; i < len(messages); i++ {
		message := messages[i]
		if message.Role != User || len(message.Parts) != 1 || !strings.HasPrefix(message.Parts[0].Value.Text, "Observation:\n") {
			continue
		}
		if at := strings.LastIndex(message.Parts[0].Value.Text, "\nNew task:\n"); at >= 0 {
			task := message.Parts[0]
			message.Parts[0].Value.Text, task.Value.Text = task.Value.Text[:at], task.Value.Text[at+1:]
			messages = slices.Insert(messages, i+1, Message{Role: User, Parts: []Part{task}})
		}
	}
	return messages
}
