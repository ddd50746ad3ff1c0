package answer_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// In these, WHOLE is the answer as a JSON string, and HEAD and TAIL are its halves.
var (
	envelopes = []string{
		`WHOLE`,
		`{"text":WHOLE}`,
		`{"sessionId":"s-77123","input":"My kettle from order A-1001 leaks","output":WHOLE,"error":null}`,
		`{"question":"My kettle leaks","documents":[{"page_content":"Your refund of $1,200 for order A-1001 reaches your card."}],"generation":WHOLE}`,
		`{"status":200,"data":{"reply":WHOLE},"cost":"$0.003"}`,
		`{"id":"chatcmpl-9911","created":1716000000,"choices":[{"index":0,"message":{"role":"assistant","content":WHOLE,"refusal":null}}],"usage":{"total_tokens":412}}`,
		`{"id":"msg_0133","type":"message","role":"assistant","content":[{"type":"thinking","thinking":"$77 perhaps"},{"type":"text","text":HEAD},{"type":"text","text":TAIL}]}`,
		`{"id":"resp_5521","text":{"format":{"type":"text"}},"error":null,"output":[{"type":"reasoning","summary":[]},{"type":"message","role":"assistant","content":[{"type":"output_text","text":WHOLE}]}]}`,
		`{"candidates":[{"content":{"role":"model","parts":[{"text":HEAD},{"text":TAIL}]}}],"modelVersion":"g-2500"}`,
		`[{"role":"user","content":"Refund $77"},{"role":"assistant","content":"Is $77 right?"},{"role":"tool","content":"ok"},{"role":"assistant","content":WHOLE}]`,
		`{"messages":[{"type":"human","content":"Refund $77"},{"type":"ai","content":"","tool_calls":[{"name":"x"}]},{"type":"tool","content":"$77"},{"type":"ai","content":WHOLE,"id":"run-8812"}]}`,
		`{"messages":[{"lc":1,"type":"constructor","id":["langchain_core","messages","HumanMessage"],"kwargs":{"content":"$77"}},{"lc":1,"type":"constructor","id":["langchain_core","messages","AIMessage"],"kwargs":{"content":WHOLE}}]}`,
		`[{"tools":{"messages":[{"type":"tool","content":"$77"}]}},{"agent":{"messages":[{"type":"ai","content":WHOLE}]}}]`,
		`[[{"type":"AIMessageChunk","content":HEAD},{"step":1}],[{"type":"AIMessageChunk","content":TAIL},{"step":1}]]`,
		`[{"choices":[{"delta":{"role":"assistant","content":HEAD}}]},{"choices":[{"delta":{"content":TAIL}}]},{"choices":[],"usage":{"total_tokens":412}}]`,
		`[{"type":"system","subtype":"init"},{"type":"assistant","message":{"content":[{"type":"text","text":WHOLE}]}},{"type":"result","result":WHOLE}]`,
	}
	streams = []string{
		`data: {"type":"start","messageId":"m-4410"}|data: {"type":"text-delta","delta":"Is $77 right?"}|data: {"type":"tool-output-available","output":{"text":"$77"}}|` +
			`data: {"type":"reasoning-delta","delta":"$77"}|data: {"type":"text-delta","id":"0","delta":HEAD}|data: {"type":"text-delta","id":"0","delta":TAIL}|data: {"type":"finish"}|data: [DONE]`,
		`: keep-alive|data: {"id":"c-9911","choices":[{"delta":{"content":HEAD}}]}|data: {"choices":[{"delta":{"content":TAIL}}]}|data: {"choices":[{"delta":{},"finish_reason":"stop"}]}|data: [DONE]`,
		"event: message_start\ndata: " + `{"type":"message_start","message":{"role":"assistant","content":[]}}|data: {"type":"content_block_delta","delta":{"type":"text_delta","text":HEAD}}|` +
			`data: {"type":"content_block_delta","delta":{"type":"text_delta","text":TAIL}}|data: {"type":"message_delta","delta":{"stop_reason":"end_turn"}}`,
		`data: {"type":"response.output_text.delta","delta":HEAD}|data: {"type":"response.output_text.delta","delta":TAIL}|data: {"type":"response.output_text.done","text":WHOLE}`,
		`data: {"token":HEAD}|data: {"token":TAIL}|` + "event: done\ndata: {}",
		`f:{"messageId":"m-4410"}|0:HEAD|0:TAIL|d:{"finishReason":"stop"}`,
		`{"message":{"role":"assistant","content":HEAD},"done":false}|{"message":{"role":"assistant","content":TAIL},"done":true}`,
	}
)

func wrapped(text string) (outputs []jsontext.Value) {
	quote := func(text string) string { return string(jsonvalue.Quote(text)) }
	fill := strings.NewReplacer("WHOLE", quote(text), "HEAD", quote(text[:len(text)/6]), "TAIL", quote(text[len(text)/6:])).Replace
	for _, envelope := range envelopes {
		outputs = append(outputs, jsontext.Value(fill(envelope)), jsonvalue.Quote(fill(envelope)))
	}
	for _, stream := range streams {
		outputs = append(outputs, jsonvalue.Quote(fill(strings.ReplaceAll(stream, "|", "\n\n"))+"\n\n"))
	}
	// The first envelope is no envelope, and so has no form as text.
	return append(outputs[:1], outputs[2:]...)
}

var triage = turn{user: "I changed my mind after a year.", recorded: `{"decision":"deny","amount":0,"reason":"The purchase is outside the return window."}`}

func TestTheAnswerInsideAnEnvelopeIsCompared(t *testing.T) {
	for _, c := range []struct {
		turn
		answer, want string
	}{
		{refund, refund.recorded, ""},
		{refund, strings.Replace(refund.recorded, "1,200", "1,300", 1), "figures"},
		{refund, "asdf", "topic"},
		{refund, "", "none"},
		{triage, triage.recorded, ""},
		{triage, strings.Replace(triage.recorded, "deny", "approve", 1), "field:decision"},
		{triage, "", "none"},
	} {
		for _, output := range wrapped(c.answer) {
			assert.Equal(t, c.want, c.failures(t, output), "%s", output)
		}
	}
	assert.Empty(t, refund.failures(t, jsontext.Value(`{"ticket":"T-90210","utterance":"Your refund for the order reaches your card."}`)))
	assert.NotEmpty(t, refund.failures(t, jsontext.Value(`{"documents":[`+string(jsonvalue.Quote(refund.recorded))+`],"utterance":"asdf"}`)))
	assert.Empty(t, refund.failures(t, jsonvalue.Quote("data: Your refund is on\n\ndata:  its way to your card.\n\n")))
}

func TestWhatIsNoAnswer(t *testing.T) {
	for _, output := range []string{
		`null`, `" \n"`, `{}`, `[]`, `"..."`, `"undefined"`, `{"text":null}`, `{"content":null,"role":"assistant"}`, `{"utterance":""}`, `[""]`,
		`{"choices":[{"message":{"role":"assistant","content":null}}],"id":"chatcmpl-1"}`,
		`{"error":"rate limited"}`, `{"error":{"message":"The refund of your order failed"}}`, `{"status":"error","message":"boom"}`, `"{\"error\":\"boom\"}"`,
		`{"messages":[{"role":"assistant","content":"Hello"},{"role":"user","content":"Refund my order"}]}`,
		`"data: [DONE]\n\n"`, `": ping\n\n"`, `"event: done\ndata: \n\n"`, `"data: {\"type\":\"error\",\"errorText\":\"boom\"}\n\n"`,
	} {
		for _, c := range []turn{refund, triage, {authored: true, user: "Hi", recorded: "Any answer."}} {
			assert.Equal(t, "none", c.failures(t, jsontext.Value(output)), "%s in place of %s", output, c.recorded)
		}
	}
}

func TestAStructuredAnswerAgreesFieldByField(t *testing.T) {
	triage.expect(t, map[string]string{
		`{"reason":"Too late.","amount":"0.00","decision":"Deny","extra":1}`: "",
		"Here it is:\n```json\n{\"decision\":\"deny\",\"amount\":0}\n```":    "",
		`{"result":{"decision":"deny","amount":0},"runId":"r-7781"}`:         "",
		"deny":                              "",
		"approve":                           "field:amount field:decision",
		"asdf":                              "field:amount field:decision",
		`{"decision":"deny","amount":20}`:   "field:amount",
		`{"decision":"deny"}`:               "field:amount",
		`{"decision":"approve","amount":0}`: "field:decision",
	})
	const items = `[{"sku":"K-1","ok":true,"note":"Looks fine."},{"sku":"K-2","ok":false}]`
	turn{
		user: "Check A-1001 for alice.", harness: map[string]string{"schema.ts": "z.object({ order, escalateTo })"},
		recorded: `{"order":{"id":"A-1001","items":` + items + `},"tags":["a","b"],"escalateTo":null,"confidence":0.91,` +
			`"requestId":"r-8812","createdAt":"2024-05-20T10:00:00Z","alice":1}`,
	}.expect(t, map[string]string{
		`{"order":{"id":"A-1001","items":[{"sku":"K-2","ok":false,"new":1},{"sku":"K-1","ok":true}]},"tags":["b","a"],"confidence":0.7,"requestId":"r-1","alice":1}`: "",
		`{"order":{"id":"A-1002","items":[{"sku":"K-1","ok":false},{"sku":"K-2","ok":true}]},"tags":["a"],"escalateTo":"desk","alice":1}`:                            "field:escalateTo field:order.id field:order.items field:tags",
	})
	example := "Put the port into the settings file, restart the server, and then check that it listens there. For example, a file could read:\n```json\n{\"port\": 1}\n```"
	turn{user: "How do I set the port?", recorded: example}.expect(t, map[string]string{"Set the port in the settings file, and restart the server.": ""})
	turn{user: "Which are open?", recorded: `["K-1","K-2"]`}.expect(t, map[string]string{`["K-2","K-1"]`: "", `["K-1"]`: "field:[]"})
	turn{user: refund.user, recorded: `{"intent":"refund","reply":"I can refund the kettle, since it leaks."}`}.expect(t, map[string]string{
		"A kettle that leaks gets a refund.": "", `{"intent":"refund","reply":"asdf"}`: "topic",
	})
}

func TestAnAnswerThatCameThroughATool(t *testing.T) {
	c := turn{user: "Renew loan L1.", tool: "lookup_order", result: `"L1 renewed"`, output: `{"renewed":true}`}
	assert.Empty(t, c.failures(t, jsontext.Value(`{"renewed": true}`)))
	assert.Regexp(t, `^field:\w+$`, c.failures(t, jsontext.Value(`{"renewed": false}`)))
	_, recorded := c.observe(t, jsontext.Value(`"L1 is renewed."`))
	assert.Nil(t, recorded, "the entry's own wording is not compared")
}

func TestAKeyThatMayBeCaseTextIsNotNamed(t *testing.T) {
	failed := turn{user: "Grade alice.", recorded: `{"alice":1,"bob@example.org":2}`}.failures(t, jsontext.Value(`{"alice":3,"bob@example.org":4}`))
	assert.Regexp(t, `^field:[b-t]{10} field:[b-t]{10}$`, failed)
}

func TestAnyOutputIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	outputs := append(wrapped(refund.recorded), wrapped(triage.recorded)...)
	damaged := func() string {
		text := jsonvalue.Text(outputs[random.IntN(len(outputs))])
		from := random.IntN(len(text))
		return text[:from] + text[from+random.IntN(min(20, len(text)-from)):]
	}
	for range 100 {
		c := turn{prompt: damaged(), user: damaged(), tool: "lookup_order", result: string(jsonvalue.Quote(damaged())), recorded: damaged()}
		c.failures(t, jsonvalue.Quote(damaged()))
		assert.Empty(t, c.failures(t, jsonvalue.Quote(c.recorded)), c.recorded)
	}
}

func TestPhrasesAndFormsAndTheNamesOfFields(t *testing.T) {
	turn{user: "The app of Acme Widget Corp crashes.", recorded: `{"intent":"fix the crash","name":"Acme Widget Corp","keywords":["app"]}`}.expect(t, map[string]string{
		`{"intent":"stop it crashing","name":"Acme Widget Corp","keywords":["app","crash"]}`: "",
		`{"intent":"fix the crash","name":"Acme Gadget Corp"}`:                               "field:name",
	})
	turn{user: "My child has a fever.", recorded: "Urgency: high\nReason: fever in a child"}.
		expect(t, map[string]string{"Urgency: low\nReason: fever in a child": "field:urgency", "**Urgency:** High\n**Reason:** the child's fever": ""})
	assert.Regexp(t, "^field:[b-t]{10}$", turn{user: "Any news?", recorded: `{"diabetes":true}`}.failures(t, []byte(`{"diabetes":false}`)), "a key may be case text")
}
