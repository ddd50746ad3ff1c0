package genai

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

var sessionKeys = []string{
	"gen_ai.conversation.id", "session.id", "langfuse.session.id", "gcp.vertex.agent.session_id",
	"traceloop.association.properties.session_id", "traceloop.association.properties.thread_id",
	"langsmith.metadata.thread_id", "langsmith.metadata.session_id",
	"ai.telemetry.metadata.sessionId", "ai.telemetry.metadata.threadId", "mastra.metadata.threadId", "mlflow.trace.session",
}

// Session returns the id that the traces of one conversation share, or "".
func (v *View) Session() string { return v.text(sessionKeys...) }

// Failed reports whether the span's status is an error.
func (v *View) Failed() bool { return v.failed }

// RelayedAnswer returns the model's answer that a LangChain step passed on,
// where that is all of its output. It has the calls that OpenLLMetry leaves off
// the model's own span.
func (v *View) RelayedAnswer() (responseID string, answer Messages) {
	output := v.text("traceloop.entity.output")
	if !strings.HasPrefix(output, `{"lc"`) || !whole(output) {
		return "", Messages{}
	}
	if o := parseObject(output); roleOf(o) == Assistant {
		return o.child("kwargs").str("id"), parseMessages(output, Assistant)
	}
	return "", Messages{}
}

// PlaceInAnswer returns where a model's answer mentions a call id, or -1. It
// orders the calls of an answer that was cut short.
func (v *View) PlaceInAnswer(callID string) int {
	return strings.Index(v.text(outputKey, "ai.response.toolCalls", "output.value"), quote(callID))
}

// Attachment reads a part of kind PartOther as a file. Its data is a URL or
// base64, and is empty if the part is no file or its content was left out.
func (p Part) Attachment() (mediaType, data string) {
	o := parseObject(p.Value.Text)
	kind := o.str("type")
	if inner := o.child("image_url", "source", "inline_data", "inlineData", "file"); inner != nil {
		o = inner
	}
	mediaType = o.str("mediaType", "media_type", "mime_type", "mimeType")
	if strings.Contains(kind, "image") || o.str("modality") == "image" {
		mediaType = cmp.Or(mediaType, "image/*")
	}
	if content := o.get("url", "uri", "image_url", "image", "data", "file_data", "content"); content.Type == gjson.String && mediaType != "" {
		data = textValue(content.Str).Text
	}
	return mediaType, data
}

// HowToShowWhole names the setting that keeps a dialect's messages from being cut short.
func HowToShowWhole(dialect string) string {
	if dialect == mastra.name {
		return "raise maxArrayLength and maxStringLength in Mastra's serializationOptions"
	}
	return "raise or unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT and OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT, " +
		"and any limit of the backend, such as Tempo's max_attribute_bytes"
}

// IsGuardrail recognises the span of a check on an agent's input or output, which may call a model of its own.
func (v *View) IsGuardrail() bool {
	return v.Role == "" && (strings.EqualFold(v.text("openinference.span.kind", langfuseType), "guardrail") || strings.HasPrefix(v.name, "Guardrail "))
}

// TrippedGuardrail reports whether a guardrail ended the step, so that no answer of the model's reached the user.
func (v *View) TrippedGuardrail() bool {
	return v.failed && strings.Contains(v.failureOpening(), "tripwire")
}
