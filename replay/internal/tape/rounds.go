package tape

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// advance makes the request that follows a hidden round, as the agent's own loop would have.
func (l *loop) advance(format *api, r *round, answersByTool bool) {
	results := format.heldResults(r)
	added := append(format.said(r.answer, l.request), results...)
	l.hidden = append(l.hidden, added...)

	next := maps.Clone(l.request)
	if id := r.answer.Get("container.id"); id.Exists() { // where the model's own code waits for the result
		next["container"] = id
	}
	if format == &anthropicMessages && next["thread"].IsObject() {
		next = next.without("system", "tools").with(fields{
			"thread": fields{"type": "continue", "previous_message_id": r.answer.Get("id")}, "messages": listOf(results),
		})
	} else {
		next[format.list] = extended(next[format.list], added)
	}
	letModelStop(next, answersByTool)
	// The first round's span has the rest. To repeat it would make a turn's cost grow with its square.
	l.request, l.shown = next, next.without("tools", "system", "instructions", "systemInstruction", "system_instruction")
	l.shown[format.list] = listOf(results)
}

// heldResults answers the calls of a round that were held, in their order.
func (a *api) heldResults(r *round) []gjson.Result {
	places, results := slices.Sorted(maps.Keys(r.results)), benchmark.Message{Role: benchmark.RoleTool}
	for _, at := range places {
		results.Content = append(results.Content, r.results[at])
	}
	items := a.items([]benchmark.Message{results})
	for i, at := range places {
		if r.calls[at].Get("type").Str == customCall.item {
			items[i] = setAt(items[i], "type", customCall.item+"_output")
		}
	}
	return items
}

// wordsOf gives a round's text, or the structured answer that it has in a call.
func (a *api) wordsOf(r *round) (text string) {
	if len(r.passed) > 0 {
		return argumentsOf(r.passed[0].Part)
	}
	for _, item := range a.said(r.answer, nil) {
		text += a.entryOf(item).message.Content.Text()
	}
	return text
}

// extended adds to a list without reading it.
func extended(list gjson.Result, items []gjson.Result) gjson.Result {
	end := strings.LastIndexByte(list.Raw, ']')
	if !list.IsArray() || !list.Get("0").Exists() {
		return listOf(items)
	}
	return gjson.Parse(list.Raw[:end] + "," + listOf(items).Raw[1:])
}

// letModelStop lifts a demand for a call once one has been made, or the model could never
// answer. A demand for any tool stays where the answer is itself a call.
func letModelStop(request object, answersByTool bool) {
	for _, name := range []string{"toolConfig", "tool_config"} {
		config := objectOf(request[name])
		calling := config.either("functionCallingConfig", "function_calling_config")
		if strings.EqualFold(calling.Get("mode").Str, "ANY") && (!answersByTool || calling.Get("allowedFunctionNames.#").Int() == 1) {
			request[name] = config.without("functionCallingConfig", "function_calling_config").value()
		}
	}
	choice := request["tool_choice"]
	switch kind := choice.Str + choice.Get("type").Str; kind {
	case "", "auto", "none":
	case "allowed_tools":
		for _, path := range []string{"mode", "allowed_tools.mode"} {
			if choice.Get(path).Exists() && !answersByTool {
				request["tool_choice"] = setAt(choice, path, "auto")
			}
		}
	default:
		if !answersByTool || (kind != "required" && kind != "any") {
			delete(request, "tool_choice")
		}
	}
}

// addUsage adds up two answers' counts, at any depth. Whatever is no count is the later one's.
func addUsage(sum, next gjson.Result) gjson.Result {
	switch {
	case sum.Type == gjson.Number && next.Type == gjson.Number:
		return gjson.Parse(strconv.FormatFloat(sum.Num+next.Num, 'f', -1, 64))
	case sum.IsObject() && next.IsObject():
		members := objectOf(sum)
		for name, value := range next.ForEach {
			members[name.Str] = addUsage(members[name.Str], value)
		}
		return members.value()
	case next.Type == gjson.Null && sum.Exists():
		return sum
	}
	return next
}

// offer is the tools that a request names. It is open if the provider holds others.
type offer struct {
	names  []string
	isOpen bool
}

func (o offer) has(tool string) bool { return o.isOpen || slices.Contains(o.names, tool) }

func offeredIn(request object) (o offer) {
	var read func(tools gjson.Result)
	read = func(tools gjson.Result) {
		for _, item := range tools.Array() {
			tool := objectOf(item)
			o.names = append(o.names, tool["name"].Str+tool.either("function", "custom").Get("name").Str)
			o.isOpen = o.isOpen || strings.Contains(tool["type"].Str, "tool_search") || strings.Contains(tool["type"].Str, "toolset") ||
				tool.either("computerUse", "computer_use").Exists()
			read(tool["tools"])
			read(tool.either("functionDeclarations", "function_declarations"))
		}
	}
	read(request["tools"])
	o.isOpen = o.isOpen || request["prompt"].IsObject() || request["thread"].Get("previous_message_id").Exists() ||
		request.either("cachedContent", "cached_content").Exists() || request["input"].Get(`#(type=="additional_tools")`).Exists()
	return o
}
