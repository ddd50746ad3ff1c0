package world

import (
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// TakesText reports whether the recording shows a tool being given free text in
// place of JSON arguments, as OpenAI's custom tools are.
func (w *World) TakesText(name string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tool(name).takesText
}

// learnText tells free text from JSON that a model broke, which is recorded as text too.
func (w *World) learnText(calls []*recordedCall) {
	for _, call := range calls {
		text, _ := call.args.(string)
		if t := w.tool(call.step.Tool); len(t.parameters) == 0 && text != "" && !strings.HasPrefix(strings.TrimSpace(text), "{") {
			t.takesText = true
		}
	}
	for _, call := range calls {
		if _, isObject := call.args.(map[string]any); isObject {
			w.tool(call.step.Tool).takesText = false
		}
	}
}

// asRecordedText gives free text as the recording has it. A seam that names a
// function's parameters sends the text as an object's only member.
func (w *World) asRecordedText(t *tool, args any) any {
	text, isText := args.(string)
	if calls := w.byTool[t.name]; isText && len(calls) > 0 && calls[0].step.Retriever {
		return map[string]any{"query": text}
	}
	if members, _ := args.(map[string]any); len(members) == 1 && len(t.parameters) == 0 {
		for _, member := range members {
			text, isText = member.(string)
		}
	}
	isRecorded := func(value any) bool {
		return slices.ContainsFunc(w.byTool[t.name], func(c *recordedCall) bool { return jsonvalue.Equal(c.args, value) })
	}
	if !isText || isRecorded(args) {
		return args
	}
	// Text that happens to be JSON was recorded as its value.
	if value, err := jsonvalue.Parse([]byte(text)); err == nil && isRecorded(value) {
		return value
	}
	if t.takesText {
		return text
	}
	return args
}
