package scripted

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func post(t *testing.T, url, body string) (status int, reply string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Anthropic-Version", "2023-06-01")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(text)
}

// Tests of a proxy rely on these refusals. Each API's model makes two calls. The
// request that answers them is accepted, and refused after any one of the edits.
func TestRefusals(t *testing.T) {
	const thought = "I weigh this with care: scripted1x"
	type edit struct{ old, replacement, refusal string }
	for _, api := range []struct {
		path, first, second string
		edits               []edit
	}{
		{
			"/v1/chat/completions", `{"messages":[{"role":"user","content":"Hi"}]}`,
			`{"messages":[{"role":"user","content":"Hi"},{"role":"assistant","reasoning_content":"` + thought + `","tool_calls":[{"id":"call_scripted2x"},{"id":"b"}]},
			{"role":"tool","tool_call_id":"b"},{"role":"tool","tool_call_id":"call_scripted2x"}]}`,
			[]edit{
				{"with care", "", "without the reasoning"},
				{`{"role":"tool"`, `{"role":"user","content":"So?"},{"role":"tool"`, "no result found"},
				{`{"role":"tool"`, `{"role":"tool","tool_call_id":"b"},{"role":"tool"`, "no call found"},
				{`{`, `{"stream_options":{},`, "only allowed when"},
			},
		},
		{
			"/v1/responses", `{"input":"Hi","store":false}`,
			`{"input":[{"role":"user","content":"Hi"},{"type":"reasoning","id":"rs_scripted4x","encrypted_content":"` + sign("rs_scripted4x") + `"},
			{"type":"function_call","id":"fc_scripted5x","call_id":"call_scripted2x"},{"type":"function_call_output","call_id":"call_scripted2x"}]}`,
			[]edit{
				{"+/+/", "", "could not be verified"},
				{"encrypted_content", "other", "not persisted"},
				{`"type":"function_call",`, `"type":"item_reference",`, "not persisted"},
				{`"type":"reasoning","id":"rs_scripted4x","encrypted_content"`, `"role":"assistant","content"`, "required 'reasoning' item"},
				{`{`, `{"previous_response_id":"resp_scripted7x",`, "previous_response_not_found"},
			},
		},
		{
			"/v1/messages", `{"max_tokens":9,"thinking":{"type":"enabled"},"messages":[{"role":"user","content":"Hi"}]}`,
			`{"max_tokens":9,"thinking":{"type":"enabled"},"messages":[{"role":"user","content":"Hi"},{"role":"assistant","content":[
			{"type":"thinking","thinking":"` + thought + `","signature":"` + sign(thought) + `"},{"type":"tool_use","id":"a","input":{}},{"type":"tool_use","id":"b","input":{}}]},
			{"role":"user","content":[{"type":"tool_result","tool_use_id":"a"},{"type":"tool_result","tool_use_id":"b"}]}]}`,
			[]edit{
				{"with care", "", "invalid signature"},
				{`"type":"thinking"`, `"type":"other"`, "must start with a thinking block"},
				{`"a"},`, `"a"}]},{"role":"user","content":[`, "no result found"},
				{`{`, `{"thread":{"type":"continue","previous_message_id":"msg_scripted4x"},`, "thread_not_found"},
			},
		},
		{
			"/v1beta/models/gemini-2.5-pro:generateContent", `{"contents":[{"parts":[{"text":"Hi"}]}]}`,
			`{"contents":[{"parts":[{"text":"Hi"}]},{"role":"model","parts":[{"functionCall":{"name":"a"},"thoughtSignature":"` + sign("a") + `"},{"functionCall":{"name":"b"}}]},
			{"parts":[{"functionResponse":{"name":"a","response":{}}},{"functionResponse":{"name":"b","response":{}}}]}]}`,
			[]edit{
				{"+/+/", "", "thought_signature"},
				{`{}}},`, `{}}}]},{"parts":[`, "no result found"},
				{`"response":{}`, `"response":"text"`, "cannot unmarshal"},
			},
		},
	} {
		t.Run(api.path, func(t *testing.T) {
			m := Start(t, func(Request) Answer { return Answer{Calls: []Call{{Name: "a"}, {Name: "b"}}} })
			m.Reason()
			for _, body := range []string{api.first, api.second} {
				status, reply := post(t, m.Origin+api.path, body)
				require.Equal(t, http.StatusOK, status, reply)
			}
			for _, e := range api.edits {
				_, reply := post(t, m.Origin+api.path, strings.Replace(api.second, e.old, e.replacement, 1))
				assert.Contains(t, reply, e.refusal)
			}
			assert.Len(t, m.Refusals(), len(api.edits))
		})
	}
}

func TestToolChoice(t *testing.T) {
	m := Start(t, func(Request) Answer { return Use("a", nil) })
	ask := func(choice string) string {
		_, reply := post(t, m.URL+"/responses", `{"input":"Hi","tool_choice":`+choice+`,"tools":[{"name":"a"},{"name":"b"}]}`)
		return reply
	}
	assert.Contains(t, ask(`{"type":"function","name":"b"}`), `"name":"b","status":"completed"`)
	assert.Contains(t, ask(`"none"`), `"output":[]`)
}
