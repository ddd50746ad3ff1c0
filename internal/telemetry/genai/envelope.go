package genai

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/pyvalue"
)

// A framework's span often shows its own record of a call, with the tool's
// arguments or result inside. Only what says that it is such a record is opened.

// toolMessage finds the ToolMessage that a LangChain tool returned.
func toolMessage(output gjson.Result) object {
	if output.Type == gjson.String && strings.Contains(output.Str, "tool_call_id=") {
		output = decoded(output)
	}
	o := membersOf(output)
	if inner := o.get("output"); inner.IsObject() || inner.Type == gjson.String {
		if message := toolMessage(inner); message != nil {
			return message
		}
	}
	// LangGraph's Command, whose messages may begin with the conversation so far.
	if messages := items(o.get("update").Get("messages")); len(messages) > 0 {
		for _, message := range slices.Backward(messages) {
			if found := toolMessage(message); found != nil {
				return found
			}
		}
	}
	if fields := o.child("kwargs", "data"); fields != nil {
		o = fields
	}
	if !o.get("tool_call_id").Exists() || !o.get("content").Exists() {
		return nil
	}
	return o
}

// Command gives what a LangGraph tool's Command did beside answering the call, as
// {"update", "goto", "graph"}, or "". The update has no messages.
func (v *View) Command() string {
	text := v.text("output.value", "traceloop.entity.output", "gen_ai.tool.call.result", "gen_ai.completion", langfuseOutput, mlflowOutputs)
	if !strings.Contains(text, "goto") {
		return ""
	}
	o := membersOf(decoded(textOrJSON(text)))
	if inner := membersOf(decoded(o.get("output", "outputs"))); inner != nil {
		o = inner
	}
	if !o.hasOnly("lg_name", pyvalue.Class, "graph", "update", "resume", "goto") || toolMessage(o.get("update").Get("messages.@reverse.0")) == nil {
		return ""
	}
	var update, members []string
	for _, field := range o.child("update") {
		if field.name != "messages" {
			update = append(update, quote(field.name)+":"+field.value.Raw)
		}
	}
	if update != nil {
		members = append(members, `"update":{`+strings.Join(update, ",")+"}")
	}
	for _, name := range []string{"goto", "graph"} {
		if value := o.get(name); len(items(value)) > 0 {
			members = append(members, quote(name)+":"+value.Raw)
		}
	}
	if members == nil {
		return ""
	}
	return "{" + strings.Join(members, ",") + "}"
}

// LeftGraph reports whether a step ended because a Command within it was for the parent graph.
func (v *View) LeftGraph() bool { return strings.Contains(v.failureOpening(), "parentcommand") }

// toolResult takes a result out of its envelope.
func toolResult(output gjson.Result) Value {
	if message := toolMessage(output); message != nil {
		return resultOf(message.get("content"))
	}
	switch o := membersOf(output); {
	case o.get("response").IsObject() && o.get("name").Exists() && o.hasOnly("id", "name", "response", "parts", "scheduling", "will_continue"): // Gemini
		return valueOf(o.get("response"))
	case o.get("raw_input").Exists() && o.get("tool_name").Exists(): // LlamaIndex
		return valueOf(o.get("raw_output", "content"))
	case o.get("toolUseId").Exists() && o.get("content").Exists(), o.get("call_id").Exists() && o.get("content").Exists() && o.hasOnly("call_id", "content", "name", "is_error"),
		isResultKind(o.str("type")) && o.get(resultKeys...).Exists():
		return resultPart(o).Value
	}
	return valueOf(output)
}

// toolArguments takes arguments out of their envelope.
func toolArguments(input gjson.Result) Value {
	o := membersOf(input)
	switch positional, named := items(o.get("args")), o.get("kwargs"); {
	case named.IsObject() && (o.get("args").IsArray() || len(o) == 1) && len(positional) == 0:
		return valueOf(named)
	case named.IsObject() && len(positional) == 1 && len(membersOf(named)) == 0:
		return argumentsOf(positional[0])
	case isCallKind(o.str("type")) && o.get(nameKeys...).Exists(), o.get("toolUseId").Exists() && o.get("input").Exists():
		return callOf(o).Value
	}
	return argumentsOf(input)
}

// hasOnly reports whether every member that is not null has one of the names.
func (o object) hasOnly(names ...string) bool {
	return len(o) > 0 && !slices.ContainsFunc(o, func(m member) bool {
		return m.value.Type != gjson.Null && !slices.Contains(names, m.name)
	})
}

// withoutGeminiEnvelopes opens the objects that Gemini's clients put a tool's result or failure in.
func withoutGeminiEnvelopes(messages Messages) Messages {
	for _, message := range messages.List {
		for i, part := range message.Parts {
			if o := parseObject(part.Value.Text); part.isGeminis && len(o) == 1 && o.hasOnly("result", "output", "error") {
				message.Parts[i].Value, message.Parts[i].Failed = valueOf(o[0].value), o[0].name == "error"
			}
		}
	}
	return messages
}

// IsLesserCopy reports whether a span shows a result worse than the model got it:
// as Python's repr of JSON, with a note of something that was taken out, or as the first of its blocks.
func IsLesserCopy(shown, sent Value) bool {
	if sent.Visibility != Shown || shown.Text == sent.Text {
		return false
	}
	if shown.isFirstBlock && hasMoreBlocks(sent.Text, shown.Text) {
		return true
	}
	note := noteInside(shown.Text)
	return (note != "" && !strings.Contains(sent.Text, note)) || (opensJSON(sent.Text) && asJSON(shown.Text) != shown.Text && whole(sent.Text))
}
