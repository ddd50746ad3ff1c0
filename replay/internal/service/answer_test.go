package service

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	openAI = `"format": "openai"`
	aiSDK  = `"format": "ai-sdk"`
	whole  = `"format": "template", "body": {}`

	asJSON, asEvents, asText = "application/json", "text/event-stream", "text/plain"
)

func at(path string) string { return whole + `, "answer": "` + path + `"` }

func stream(events ...string) string { return "data: " + strings.Join(events, "\n\ndata: ") + "\n\n" }

func delta(members string) string { return `{"choices": [{"index": 0, "delta": {` + members + `}}]}` }

func ask(t *testing.T, members string, status int, contentType, body string) (jsontext.Value, error) {
	return clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}, "/", members).Ask(t.Context(), jsontext.Value(conversation), "")
}

func TestTheAnswerIsFound(t *testing.T) {
	for name, c := range map[string]struct{ members, contentType, body, want string }{
		"a completion": {openAI, asJSON, `{"choices": [{"message": {"content": "Hi"}}, {"index": 1, "message": {"content": "No"}}]}`, `"Hi"`},
		"parts":        {openAI, asJSON, `{"choices": [{"message": {"content": [{"type": "thinking"}, {"type": "text", "text": "Hi"}]}}]}`, `"Hi"`},
		"a refusal":    {openAI, asJSON, `{"choices": [{"message": {"content": null, "refusal": "No"}}]}`, `"No"`},
		"chunks of two steps": {openAI, asEvents, stream(delta(`"content": "Looking"`), delta(`"tool_calls": [{"index": 0}]`), delta(``),
			delta(`"content": "H"`), delta(`"content": "i"`), `{"choices": [], "usage": {}}`, "[DONE]"), `"Hi"`},

		"a step that was tried again": {aiSDK, asEvents, stream(`{"type": "text-delta", "delta": "No"}`, `{"type": "reset-step"}`,
			`{"type": "tool-output-error", "errorText": "x"}`, `{"type": "reasoning-delta", "delta": "Hm"}`, `{"type": "text-delta", "delta": "Hi"}`), `"Hi"`},
		"a data stream": {aiSDK, asText, "f:{}\n0:\"Looking\"\n9:{}\nf:{}\n0:\"H\"\n0:\"i\"\nd:{}\n", `"Hi"`},
		"a text stream": {aiSDK, asText, "0: nothing is due", `"0: nothing is due"`},

		"text":                     {whole, asText, "42", `"42"`},
		"JSON":                     {whole, asJSON, `{"total": 42}`, `{"total": 42}`},
		"text that claims events":  {whole, asEvents, "Hi there", `"Hi there"`},
		"events of text":           {whole, asEvents, ": ping\n\ndata: It\n\ndata:  is\ndata: 42\n\nevent: done\ndata: bye\n\ndata: [DONE]", `"It is\n42"`},
		"events of quoted text":    {whole, asText, stream(`"H"`, `"i"`, `{"usage": 1}`), `"Hi"`},
		"events that need opening": {whole, asEvents, stream(`{"token":"Hi"}`), `"data: {\"token\":\"Hi\"}\n\n"`},

		"a path":           {at("data.messages.-1.te*t"), asJSON, `{"data": {"messages": [{"te*t": "No"}, {"text": "No", "te*t": "Hi"}]}}`, `"Hi"`},
		"a structure":      {at("result"), asJSON, `{"result": {"b": 1, "error": "none"}}`, `{"b": 1, "error": "none"}`},
		"a path in events": {at("token"), asEvents, stream(`{"type": "tool", "error": "gone"}`, `{"token": "H"}`, `{"token": null}`) + `data: {"token": "i"}`, `"Hi"`},
		"a path in lines":  {at("m.0"), "application/x-ndjson", "{\"m\": [\"H\"]}\r\n\n{\"m\": [\"i\"]}\n", `"Hi"`},
		"one kind of event": {at("c") + `, "event": "token"`, asEvents,
			stream(`{"type": "status", "c": "Busy"}`, `{"type": "token", "c": "5"}`, `{"event": "token", "c": "5"}`), `"55"`},
		"named events of text": {whole + `, "event": "token"`, asEvents, "event: step\ndata: Busy\n\nevent: token\ndata: Hi\n\n", `"Hi"`},
		"all the text so far":  {at("c"), asEvents, stream(`{"c": "It is"}`, `{"c": "It is $8"}`, `{"c": "It is $80."}`, `{"c": ""}`), `"It is $80."`},
		"the text once more":   {whole, asEvents, stream("It is", " $80.", "It is $80."), `"It is $80."`},
		"a structure, growing": {at("o"), asEvents, stream(`{"o": {"a": 1}}`, `{"o": {"a": 1, "b": 2}}`, `{"o": ""}`), `{"a": 1, "b": 2}`},
	} {
		answer, err := ask(t, c.members, http.StatusOK, c.contentType, c.body)
		if assert.NoError(t, err, name) {
			assert.Equal(t, c.want, string(answer), name)
		}
	}
}

func TestAFailuresCauseHoldsNoCaseText(t *testing.T) {
	const reported, silent = "the service reported an error", "the agent gave no answer"
	for name, c := range map[string]struct {
		members             string
		status              int
		body, cause, thrown string
	}{
		"its own words":      {openAI, 500, `{"error": {"message": "KeyError: ada"}}`, "the service answered with status 500", "KeyError: ada"},
		"a stock text":       {openAI, 500, "Internal Server Error", "the service answered with status 500", silent},
		"a stock page":       {openAI, 404, "<html>Cannot POST</html>", "the service answered with status 404" + checkURL, silent},
		"a stock object":     {openAI, 401, `{"detail": "Unauthorized"}`, "the service answered with status 401" + checkHeaders, silent},
		"its model's status": {openAI, 404, "<pre>Error: 404 no such model</pre>", "the service answered with status 404" + passedOn, silent},
		"another kind of event": {at("a") + `, "event": "token"`, 200, stream(`{"type": "ada", "a": "Hi"}`),
			`the service's reply has no event "token" (entry.http.event)`, silent},

		"an error for a completion": {openAI, 200, `{"error": {"message": "ada"}}`, reported, "ada"},
		"an error after text":       {openAI, 200, stream(delta(`"content": "Hi"`), `{"error": "ada"}`), reported, "ada"},
		"an error part":             {aiSDK, 200, stream(`{"type": "text-delta", "delta": "Hi"}`, `{"type": "error", "errorText": "ada"}`), reported, "ada"},
		"an older error part":       {aiSDK, 200, "0:\"Hi\"\n3:\"ada\"\n", reported, "ada"},
		"a named error":             {at("a"), 200, stream(`{"a": "Hi"}`) + "event: error\ndata: ada\n\n", reported, "ada"},
		"an error beside no answer": {at("a"), 200, `{"a": "", "error": "ada"}`, reported, "ada"},

		"another path": {at("data.answer"), 200, `{"data": {"reply": "Hi ada", "ada": 1, "Bob": 2, "x@example.com": 3}}`,
			"the service's reply has no data.answer (entry.http.answer); it has data.reply, data.…", silent},
		"no JSON":        {at("a"), 200, "Hi ada", "the service's reply has no a (entry.http.answer); it is not JSON", silent},
		"another format": {openAI, 200, `{"output": "Hi"}`, "the service's reply has no choices.0.message, as the format openai needs; it has output", silent},
		"other events": {aiSDK, 200, stream(delta(`"content": "Hi"`)),
			"the service's reply has no part of a UI message stream, as the format ai-sdk needs; it has choices", silent},
	} {
		_, err := ask(t, c.members, c.status, asText, c.body)
		failed, hasFailed := errors.AsType[*Error](err)
		require.True(t, hasFailed, name)
		assert.Equal(t, c.cause, failed.Cause, name)
		assert.Equal(t, c.thrown, failed.Thrown(), name)
	}
}
