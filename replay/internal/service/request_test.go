package service

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const traceparent = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01"

// The second call was never answered.
const conversation = `{"messages": [
	{"role": "user", "content": "Where is A-1?"},
	{"role": "assistant", "content": [{"type": "text", "text": "Looking."},
		{"type": "tool-call", "toolCallId": "c1", "toolName": "getOrder", "input": {"id": "A-1"}},
		{"type": "tool-call", "toolCallId": "c2", "toolName": "refundOrder", "input": {"id": "A-1"}}]},
	{"role": "tool", "content": [{"type": "tool-result", "toolCallId": "c1", "toolName": "getOrder", "output": {"type": "text", "value": "{\"late\":true}"}}]},
	{"role": "assistant", "content": "It is late."},
	{"role": "user", "content": "Say \"${SESSION}\"\n, ada"}
], "trigger": {"kind": "chat"}, "context": {"user": "a b/c&d", "tier": 9007199254740993, "note": "one\ntwo"}, "agent": "triage"}`

func clientOf(t *testing.T, handler http.HandlerFunc, path, members string) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	manifest, err := benchmark.ParseManifest([]byte(`{"manifestVersion": 1, "entry": {"http": {"url": "` + server.URL + path + `", ` + members + `}}}`))
	require.NoError(t, err)
	client, err := New(manifest.Entry.HTTP, 0, []string{"KEY=old", "KEY=s3cret"})
	require.NoError(t, err)
	return client
}

// sent gives the request that a service gets for the conversation.
func sent(t *testing.T, path, members string) (request *http.Request, body string) {
	_, err := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		request, body = r, string(data)
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": "Yes"}}]}`)
	}, path, members).Ask(t.Context(), jsontext.Value(conversation), traceparent)
	require.NoError(t, err)
	return request, body
}

func TestOpenAIGetsOnlyCallsThatWereAnswered(t *testing.T) {
	request, body := sent(t, "/", `"format": "openai", "body": {"model": "support", "stream": true}`)
	assert.JSONEq(t, `{"model": "support", "stream": true, "messages": [
		{"role": "user", "content": "Where is A-1?"},
		{"role": "assistant", "content": "Looking.", "tool_calls": [{"id": "c1", "type": "function", "function": {"name": "getOrder", "arguments": "{\"id\": \"A-1\"}"}}]},
		{"role": "tool", "tool_call_id": "c1", "content": "{\"late\":true}"},
		{"role": "assistant", "content": "It is late."},
		{"role": "user", "content": "Say \"${SESSION}\"\n, ada"}]}`, body)
	assert.Equal(t, traceparent, request.Header.Get("Traceparent"))
	assert.Equal(t, "application/json", request.Header.Get("Content-Type"))
}

func TestTheAISDKGetsOneMessageForAnAssistantsTurn(t *testing.T) {
	_, body := sent(t, "/", `"format": "ai-sdk"`)
	assert.JSONEq(t, `["user", "assistant", "user"]`, gjson.Get(body, "messages.#.role").Raw)
	assert.JSONEq(t, `[{"type": "step-start"}, {"type": "text", "text": "Looking."},
		{"type": "tool-getOrder", "toolCallId": "c1", "state": "output-available", "input": {"id": "A-1"}, "output": {"late": true}},
		{"type": "step-start"}, {"type": "text", "text": "It is late."}]`, gjson.Get(body, "messages.1.parts").Raw)

	_, last := sent(t, "/", `"format": "ai-sdk", "body": {"messages": null, "message": "${UI_MESSAGE}"}`)
	assert.JSONEq(t, `["id", "message", "trigger"]`, gjson.Get(last, "@keys").Raw)
	assert.JSONEq(t, gjson.Get(body, "messages.2.parts").Raw, gjson.Get(last, "message.parts").Raw)
	assert.NotEqual(t, gjson.Get(body, "id").Str, gjson.Get(last, "id").Str)
}

func TestACasesTextStaysTextWhereverItGoes(t *testing.T) {
	request, body := sent(t, "/users/${CONTEXT.user}/${SESSION}?of=${CONTEXT.user}", `"format": "template",
		"headers": {"Authorization": "Bearer ${env:KEY}", "Host": "shop"},
		"body": {"q": "${MESSAGE}", "in": ["<${MESSAGE}> ${CONTEXT.tier}${CONTEXT.none} $${PLAIN}", 1.50, null], "id": "${SESSION}",
			"chat": "${CHAT}", "history": "${HISTORY}", "tier": "${CONTEXT.tier}", "none": "${CONTEXT.none}",
			"context": "${CONTEXT}", "trigger": "${TRIGGER}", "agent": "${AGENT}", "input": "${INPUT}"}`)
	const said = "Say \"${SESSION}\"\n, ada"
	got := gjson.Parse(body)
	assert.Equal(t, said, got.Get("q").Str)
	assert.Equal(t, "<"+said+"> 9007199254740993 ${PLAIN}", got.Get("in.0").Str)
	assert.Equal(t, "1.50 9007199254740993 null", got.Get("in.1").Raw+" "+got.Get("tier").Raw+" "+got.Get("none").Raw)
	assert.JSONEq(t, `[{"role": "user", "content": "Where is A-1?"}, {"role": "assistant", "content": "Looking.\nIt is late."}]`, got.Get("history").Raw)
	assert.Equal(t, said, got.Get("chat.2.content").Str)
	assert.JSONEq(t, conversation, got.Get("input").Raw)
	for _, key := range []string{"context", "trigger", "agent"} {
		assert.JSONEq(t, gjson.Get(conversation, key).Raw, got.Get(key).Raw)
	}
	assert.Equal(t, "/users/a%20b%2Fc%26d/"+got.Get("id").Str, request.URL.EscapedPath())
	assert.Equal(t, "a b/c&d", request.URL.Query().Get("of"))
	assert.Equal(t, "Bearer s3cret shop", request.Header.Get("Authorization")+" "+request.Host)

	_, err := clientOf(t, nil, "/", `"format": "openai", "headers": {"X-Note": "${CONTEXT.note}"}`).Ask(t.Context(), jsontext.Value(conversation), "")
	assert.EqualError(t, err, "the header X-Note would hold a line break or a control character")
}

func TestOnlyARedirectWithinTheServiceIsFollowed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another server was asked") }))
	defer other.Close()
	handler := func(w http.ResponseWriter, r *http.Request) {
		if to, isMoved := map[string]string{"/chat": "/chat/", "/away": other.URL}[r.URL.Path]; isMoved {
			http.Redirect(w, r, to, http.StatusTemporaryRedirect)
			return
		}
		_, _ = io.Copy(w, r.Body)
	}
	const echo = `"format": "template", "body": "${AGENT}"`
	answer, err := clientOf(t, handler, "/chat", echo).Ask(t.Context(), jsontext.Value(conversation), "")
	require.NoError(t, err)
	assert.Contains(t, string(answer), "triage")
	_, err = clientOf(t, handler, "/away", echo).Ask(t.Context(), jsontext.Value(conversation), "")
	assert.EqualError(t, err, "the service answered with status 307, a redirect that is not followed")
}

func TestAReplyThatNeverEndsIsCutOff(t *testing.T) {
	_, err := clientOf(t, func(w http.ResponseWriter, _ *http.Request) {
		for block := strings.Repeat("a", 1<<20); ; {
			if _, err := io.WriteString(w, block); err != nil {
				return
			}
		}
	}, "/", `"format": "openai"`).Ask(t.Context(), jsontext.Value(conversation), "")
	assert.EqualError(t, err, "the service's reply is larger than 32 MiB")
}
