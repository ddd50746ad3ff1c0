package tape

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

const longText = `"Your teapot ☕ is on its way, and should be with you by Friday."`

func TestAStreamGivesItsAnswerBack(t *testing.T) {
	for name, test := range map[string]struct {
		format *api
		answer string
	}{
		"chat": {&chat, `{"id":"c","object":"chat.completion","model":"m","usage":{"prompt_tokens":1},"choices":[{"index":0,"finish_reason":"tool_calls",
			"message":{"role":"assistant","content":` + longText + `,"reasoning_content":"Hm.","tool_calls":[
			{"id":"a","type":"function","function":{"name":"get","arguments":"{\"serial\":90071992547409931}"},"extra_content":{"signature":"s"}},
			{"id":"b","type":"custom","custom":{"name":"sql","input":"SELECT count(*) FROM teapots"}}]}}]}`},
		"responses": {&responses, `{"id":"r","status":"incomplete","usage":{"input_tokens":1},"output":[
			{"type":"reasoning","id":"rs","summary":[{"type":"summary_text","text":"Hm."}],"encrypted_content":"e"},{"type":"web_search_call","id":"ws"},
			{"type":"message","id":"m","content":[{"type":"output_text","text":` + longText + `,"annotations":[{"type":"url_citation"}]},{"type":"refusal","refusal":"No."}]},
			{"type":"function_call","id":"fc","call_id":"a","name":"get","arguments":"{}"}]}`},
		"messages": {&anthropicMessages, `{"id":"m","role":"assistant","stop_reason":"tool_use","stop_sequence":null,"usage":{"input_tokens":1,"output_tokens":2},"content":[
			{"type":"thinking","thinking":` + longText + `,"signature":"s"},{"type":"redacted_thinking","data":"d"},
			{"type":"server_tool_use","id":"w","name":"web_search","input":{"query":"teapots and their lids"}},
			{"type":"text","text":` + longText + `,"citations":[{"url":"a"},{"url":"b"}]},
			{"type":"tool_use","id":"a","name":"get","input":{"serial":90071992547409931,"text":["x"]}}]}`},
		"gemini": {&gemini, `{"responseId":"g","usageMetadata":{"promptTokenCount":1},"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[
			{"text":` + longText + `,"thought":true},{"text":` + longText + `,"thoughtSignature":"s"},{"text":"And:"},
			{"functionCall":{"name":"get","args":{"id":1}},"thoughtSignature":"t"},{"functionCall":{"name":"get","args":{"id":2}}}]}}]}`},
	} {
		t.Run(name, func(t *testing.T) {
			for _, isList := range []bool{false, test.format == &gemini} {
				stream := events{isList: isList}
				test.format.stream(gjson.Parse(test.answer), objectOf(gjson.Parse(`{"stream_options":{"include_usage":true}}`)), &stream)
				if isList {
					stream.WriteByte(']')
				}
				answer, err := test.format.answerIn(stream.Bytes())
				require.NoError(t, err)
				assert.JSONEq(t, test.answer, answer.Raw)
				assert.Equal(t, strings.Count(test.answer, "90071992547409931"), strings.Count(answer.Raw, "90071992547409931"))

				_, err = test.format.answerIn(stream.Bytes()[:stream.Len()/2])
				assert.Error(t, err, "half a stream is no answer")
			}
		})
	}
}

func TestChatStreamsOfOtherServers(t *testing.T) {
	for name, deltas := range map[string][]string{
		"interleaved": {
			`{"tool_calls":[{"index":0,"id":"a","function":{"name":"get","arguments":"{\"x\""}},{"index":1,"id":"b","function":{"name":"put","arguments":"{"}}]}`,
			`{"tool_calls":[{"index":0,"function":{"arguments":":1}"}}]}`, `{"tool_calls":[{"index":1,"function":{"arguments":"}"}}]}`,
		},
		"with one index for all": {
			`{"tool_calls":[{"index":0,"id":"a","function":{"name":"get","arguments":"{\"x\":1}"}}]}`, `{"tool_calls":[{"index":0,"id":"b","function":{"name":"put","arguments":"{}"}}]}`,
		},
		"with no index": {
			`{"tool_calls":[{"id":"a","function":{"name":"get","arguments":"{\"x\""}}]}`, `{"tool_calls":[{"function":{"arguments":":1}"}}]}`,
			`{"tool_calls":[{"id":"b","function":{"name":"put","arguments":"{}"}}]}`,
		},
		"repeating and blanking": {
			`{"role":"assistant","tool_calls":[{"index":0,"id":"a","type":"function","function":{"name":"get","arguments":null}}]}`,
			`{"role":"assistant","tool_calls":[{"index":0,"id":"","type":"function","function":{"name":"get","arguments":"{\"x\":1}"}}]}`,
			`{"tool_calls":null}`, `{"tool_calls":[{"index":1,"id":"b","function":{"name":"put","arguments":"{}"}}]}`,
		},
	} {
		body := ": waiting\r\n\r\ndata: {\"choices\":[]}\r\n\r\n"
		for _, delta := range deltas {
			body += `data: {"choices":[{"index":0,"delta":` + delta + "}]}\r\n\r\n"
		}
		answer, err := chat.answerIn([]byte(body + `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}` + "\n\n"))
		require.NoError(t, err, name)
		assert.JSONEq(t, `[{"id":"a","type":"function","function":{"name":"get","arguments":"{\"x\":1}"}},
			{"id":"b","type":"function","function":{"name":"put","arguments":"{}"}}]`, answer.Get(chat.calls).Raw, name)
	}
}

func TestADeltaMayEndWithinASurrogatePair(t *testing.T) {
	assert.Equal(t, "😀", piled(gjson.Parse(`[{"text":"\ud83d"},{"text":"\ude00"}]`).Array()).Get("text").Str)
}
