package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// Link says how a request refers to a conversation that the provider holds.
type Link struct {
	// Previous is the id of the answer that the request goes on from.
	Previous string
	// Conversation is the provider's id for the whole of it.
	Conversation string
	// Threaded is all that the spans of Anthropic's client say: the request opens a thread or continues one.
	Threaded bool
}

// Link finds a model call's link on its span, or in its copy of the request or response.
func (v *View) Link() Link {
	link := Link{
		Previous: v.text("gen_ai.request.previous_response_id", "gen_ai.request.previous_response.id", "openai.request.previous_response_id"),
		Threaded: strings.Contains(v.text("anthropic.beta"), "message-threads"),
	}
	for _, key := range bodyKeys {
		found := linkIn(v.text(key))
		link.Previous, link.Conversation = cmp.Or(link.Previous, found.Previous), cmp.Or(link.Conversation, found.Conversation)
	}
	return link
}

// The attributes in which dialects keep a span's whole input and output.
var (
	outputKeys = []string{"output.value", langfuseOutput, "gen_ai.completion", mlflowOutputs, "traceloop.entity.output", "final_result", "response"}
	bodyKeys   = append([]string{LoggedResponse, "input.value", langfuseInput, "gen_ai.prompt", mlflowInputs, LoggedRequest, "request_data", "llm.invocation_parameters"}, outputKeys...)
)

func linkIn(body string) Link {
	if !strings.Contains(body, `"previous_`) && !strings.Contains(body, `"conversation"`) {
		return Link{}
	}
	o := requestOf(parseObject(body))
	link := Link{Previous: cmp.Or(o.str("previous_response_id", "previous_interaction_id"), o.child("thread").str("previous_message_id"))}
	if strings.HasPrefix(link.Previous, "<") || link.Previous == "NOT_GIVEN" { // how Python prints an argument that was left out
		link.Previous = ""
	}
	if conversation := o.get("conversation"); conversation.Type == gjson.String && strings.HasPrefix(conversation.Str, "conv_") {
		link.Conversation = conversation.Str
	} else {
		link.Conversation = membersOf(conversation).str("id")
	}
	return link
}
