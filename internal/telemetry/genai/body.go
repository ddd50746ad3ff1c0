package genai

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// Several dialects keep a copy of the provider's own request and response.
// These functions read the bodies of OpenAI, Anthropic, Gemini, the AI SDK and
// LangChain alike.

func requestPrompt(body string) Prompt {
	if !opensJSON(body) {
		return Prompt{}
	}
	if !whole(body) {
		return Prompt{cut: true}
	}
	o := parseObject(body)
	if o == nil {
		return Prompt{}.withOpening(body)
	}
	instructions := o.get("system", "instructions", "systemInstruction")
	if !instructions.Exists() {
		instructions = o.child("config").get("system_instruction", "systemInstruction")
	}
	return Prompt{instructions: instructions.Raw}.withOpening(requestMessages(o).Raw)
}

func requestMessages(o object) gjson.Result { return o.get("messages", "input", "contents", "prompt") }

func requestToolset(body string) Toolset {
	if !opensJSON(body) {
		return Toolset{}
	}
	o := parseObject(body)
	tools := o.get("tools", "functions")
	if !tools.Exists() {
		tools = o.child("config").get("tools")
	}
	return Toolset{list: tools.Raw}
}

func requestInput(body string) Messages {
	if o := parseObject(body); o != nil {
		return messagesOf(requestMessages(o), User, !whole(body))
	}
	return parseMessages(body, User)
}

func responseOutput(body string) Messages {
	o := parseObject(body)
	if o == nil {
		return parseMessages(body, Assistant)
	}
	list := o.get("choices", "output", "generations")
	switch {
	case list.Exists():
	case o.get("content").IsObject():
		list = o.get("content")
	case o.get("content").Exists():
		list = gjson.Parse(body)
	}
	return messagesOf(list, Assistant, !whole(body))
}

// describeResponse fills the response's id and model from its body. It does
// not validate the body, but takes no string that was cut off.
func (v *View) describeResponse(body string) {
	if !opensJSON(body) {
		return
	}
	id, model := gjson.Get(body, "id"), gjson.Result{}
	if id.Exists() {
		model = gjson.Get(body, "model")
	} else if message := gjson.Get(body, "generations.0.0.message.kwargs"); message.Exists() {
		id, model = message.Get("id"), message.Get("response_metadata.model_name")
		if !model.Exists() {
			model = message.Get("response_metadata.model")
		}
	}
	v.ResponseID = cmp.Or(v.ResponseID, wholeString(id))
	v.ResponseModel = cmp.Or(v.ResponseModel, wholeString(model))
}

func wholeString(value gjson.Result) string {
	if value.Type == gjson.String && whole(value.Raw) {
		return value.Str
	}
	return ""
}

// toolMessage finds the ToolMessage that a LangChain tool returned.
func toolMessage(output gjson.Result) object {
	o := membersOf(output)
	if inner := o.child("output"); inner != nil {
		o = inner
	}
	if fields := o.child("kwargs", "data"); fields != nil {
		o = fields
	}
	if !o.get("tool_call_id").Exists() {
		return nil
	}
	return o
}
