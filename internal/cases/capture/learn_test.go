package capture

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/cases/record"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

const (
	said   = "Ida here. Where is my lamp?"
	answer = "Your lamp left on Monday."
)

// traffic is a request to a service, the model calls that it makes, and its reply. Q and A stand for the texts above.
type traffic struct {
	path, body, contentType, reply string
	headers                        map[string]string
	// calls alternate prompts and answers. By default there is one, of Q and A.
	calls []string
	// hasOwnPort makes the service ignore PORT.
	hasOwnPort bool
}

var spelledOut = strings.NewReplacer("<Q>", said, "<A>", answer)

// learnFrom sends each request through a door, and gives what was learned and what was said to be delivered.
func learnFrom(t *testing.T, all ...traffic) (service *Service, delivered []string) {
	l := &learner{delivered: func(_ record.Call, said, reply string) {
		delivered = append(delivered, strings.TrimSpace(said+" "+reply))
	}}
	front, err := openDoor(0, l)
	require.NoError(t, err)
	port := front.servicePort
	if all[0].hasOwnPort {
		port = 0
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	require.NoError(t, err)
	next := make(chan traffic, 1)
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := <-next
		body, _ := io.ReadAll(r.Body)
		assert.Equal(t, []string{c.path, spelledOut.Replace(c.body)}, []string{r.RequestURI, string(body)})
		if c.calls == nil {
			c.calls = []string{"<Q>", "<A>"}
		}
		for i := 0; i < len(c.calls); i += 2 {
			l.hear(record.Call{}, genai.ReadExchange(fmt.Sprintf(`{"messages":[{"role":"user","content":%q}]}`, spelledOut.Replace(c.calls[i])),
				fmt.Sprintf(`{"choices":[{"message":{"role":"assistant","content":%q}}]}`, spelledOut.Replace(c.calls[i+1]))), time.Now())
		}
		w.Header().Set("Content-Type", c.contentType)
		_, _ = io.WriteString(w, spelledOut.Replace(c.reply))
	})}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	front.await(t.Logf, func() []int { return []int{listener.Addr().(*net.TCPAddr).Port} })
	for _, c := range all {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, front.url()+c.path, strings.NewReader(spelledOut.Replace(c.body)))
		require.NoError(t, err)
		for name, value := range c.headers {
			request.Header.Set(name, value)
		}
		next <- c
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		reply, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, spelledOut.Replace(c.reply), string(reply))
	}
	front.close()
	service = l.finish()
	return service, delivered
}

func TestTheFormOfAServiceIsLearnedWithoutItsValues(t *testing.T) {
	t.Setenv("SHOP_TOKEN", "open-sesame")
	const stream, uiMessage = "text/event-stream", `{"id":"m1","role":"user","parts":[{"type":"text","text":"<Q>"}]}`
	events := func(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }
	uiReply := events(`{"type":"start"}`, `{"type":"text-delta","id":"0","delta":"<A>"}`, "[DONE]")
	for name, c := range map[string]struct {
		traffic
		want string
	}{
		"OpenAI's": {
			traffic{
				path: "/v1/chat/completions", body: `{"model":"shop-1","stream":true,"messages":[{"role":"user","content":"<Q>"}]}`,
				contentType: stream, reply: events(`{"choices":[{"delta":{"content":"<A>"}}]}`, "[DONE]"), headers: map[string]string{"Authorization": "Bearer ida"},
			},
			`{"entry":{"url":"/v1/chat/completions","format":"openai","body":{"model":"shop-1","stream":true}},"leftOut":["the header Authorization"]}`,
		},
		"the AI SDK's": {
			traffic{path: "/api/chat", body: `{"id":"ida","trigger":"submit-message","messages":[` + uiMessage + `]}`, contentType: stream, reply: uiReply},
			`{"entry":{"url":"/api/chat","format":"ai-sdk"}}`,
		},
		"the AI SDK's, with only the last message": {
			traffic{path: "/api/chat", body: `{"id":"ida","message":` + uiMessage + `}`, contentType: stream, reply: uiReply},
			`{"entry":{"url":"/api/chat","format":"ai-sdk","body":{"message":"${UI_MESSAGE}","messages":null}}}`,
		},
		"a message, a session and a router's word": {
			traffic{
				path: "/chat?token=ida&stream=false", body: `{"sessionId":"ida","text":"<Q>","user_id":"u7","email":"ida@mail.example","age":41,"ida@mail.example":true}`,
				reply: `{"intent":"orders","data":{"reply":"<A>"}}`, calls: []string{"<Q>", "orders", "Customer: <Q>", "<A>"},
			},
			`{"entry":{"url":"/chat?stream=false","format":"template","body":{"sessionId":"${SESSION}","text":"${MESSAGE}","user_id":"${SESSION}"},"answer":"data.reply"},
			"leftOut":["the member user_id","the member email","the member age","the query parameter token"]}`,
		},
		"a history, and events": {
			traffic{
				path: "/users/ida/threads/7f3a9c/runs", body: `{"history":[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello Ida"}],"q":"<Q>"}`,
				contentType: stream, reply: events(`{"type":"token","token":"Your lamp "}`, `{"type":"token","token":"left on Monday."}`, `{"type":"end"}`),
			},
			`{"entry":{"url":"/users/${SESSION}/threads/${SESSION}/runs","format":"template","body":{"history":"${HISTORY}","q":"${MESSAGE}"},"answer":"token"}}`,
		},
		"messages, and plain text": {
			traffic{path: "/", body: `{"messages":[{"role":"user","content":"<Q>"}]}`, contentType: "text/plain", reply: "<A>", headers: map[string]string{"X-Session-Id": "ida"}},
			`{"entry":{"url":"/","format":"template","body":{"messages":"${CHAT}"},"headers":{"X-Session-Id":"${SESSION}"}}}`,
		},
		"parts, and lines of JSON": {
			traffic{path: "/run", body: `{"new_message":{"role":"user","parts":[{"text":"<Q>"}]}}`, reply: `{"parts":[{"text":"Your lamp"}]}` + "\n" + `{"parts":[{"text":" left on Monday."}]}`},
			`{"entry":{"url":"/run","format":"template","body":{"new_message":{"role":"user","parts":[{"text":"${MESSAGE}"}]}},"answer":"parts.0.text"}}`,
		},
		"the whole conversation in reply": {
			traffic{path: "/invoke", body: `{"input":"<Q>"}`, reply: `{"messages":[{"content":"<Q>"},{"content":"<A>"}]}`},
			`{"entry":{"url":"/invoke","format":"template","body":{"input":"${MESSAGE}"},"answer":"messages.-1.content"}}`,
		},
		"the AI SDK's older stream": {
			traffic{path: "/api/chat", body: `{"id":"ida","messages":[` + uiMessage + `]}`, reply: `f:{"messageId":"m"}` + "\n" + `0:"<A>"` + "\n"},
			`{"entry":{"url":"/api/chat","format":"ai-sdk"}}`,
		},
		"events of several kinds": {
			traffic{path: "/", body: `{"q":"<Q>"}`, contentType: stream, reply: events(`{"type":"tool","content":"{}"}`, `{"type":"token","content":"<A>"}`)},
			`{"entry":{"url":"/","format":"template","body":{"q":"${MESSAGE}"},"answer":"content","event":"token"}}`,
		},
		"events with all the text so far": {
			traffic{path: "/", body: `{"q":"<Q>"}`, contentType: stream, reply: events(`{"text":"Your lamp"}`, `{"text":"<A>"}`)},
			`{"entry":{"url":"/","format":"template","body":{"q":"${MESSAGE}"},"answer":"text"}}`,
		},
		"a token that is exported": {
			traffic{path: "/", body: `{"q":"<Q>"}`, reply: "<A>", headers: map[string]string{"Authorization": "Bearer open-sesame", "X-Session-Id": "ida"}},
			`{"entry":{"url":"/","format":"template","body":{"q":"${MESSAGE}"},"headers":{"Authorization":"Bearer ${env:SHOP_TOKEN}","X-Session-Id":"${SESSION}"}}}`,
		},
		"a structured answer": {
			traffic{path: "/sort", body: `{"ticket":"<Q>"}`, reply: `{"result":{"topic":"orders","urgent":false}}`, calls: []string{"<Q>", `{"topic": "orders"}`}},
			`{"entry":{"url":"/sort","format":"template","body":{"ticket":"${MESSAGE}"},"answer":"result"}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			service, delivered := learnFrom(t, c.traffic)
			learned, err := json.Marshal(service)
			require.NoError(t, err)
			assert.JSONEq(t, c.want, strings.Replace(string(learned), "http://127.0.0.1:${PORT}", "", 1))
			assert.Equal(t, []string{said}, delivered)
		})
	}
}

func TestAnAnswerThatTheServiceReworksIsDeliveredAsTheUserGotIt(t *testing.T) {
	for name, c := range map[string]struct{ model, service string }{
		"a footer":       {answer, answer + " The sale ends on March 3."},
		"HTML":           {"Your **lamp** left on Monday & is due soon.", "<p>Your <b>lamp</b> left on Monday &amp; is due soon.</p>"},
		"a member":       {`{"reasoning": "She asks after a lamp.", "answer": "` + answer + `"}`, answer},
		"notes cut away": {"<notes>" + said + " The margin is $31.</notes>" + answer, answer},
		"no spaces":      {"お客様の**ランプ**は月曜日に発送されました。", "お客様のランプは月曜日に発送されました。"},
	} {
		service, delivered := learnFrom(t, traffic{path: "/", body: `{"q":"<Q>"}`, calls: []string{"<Q>", c.model}, reply: fmt.Sprintf(`{"q":"<Q>","reply":%q}`, c.service)})
		assert.Equal(t, "reply", service.Entry.Answer, name)
		assert.Equal(t, []string{said + " " + c.service}, delivered, name)
	}
	assert.Empty(t, (&call{answer: answer}).reworkedAs("Let me see. "+answer, []*call{{remark: "Let me see."}}))
}

func TestAServiceIsFollowedToAPortOfItsOwn(t *testing.T) {
	service, _ := learnFrom(t, traffic{path: "/chat", body: `{"q":"<Q>"}`, reply: "<A>", hasOwnPort: true})
	assert.Regexp(t, `^http://127.0.0.1:\d+/chat$`, service.Entry.URL)
}

func TestOnlyARequestThatReachedTheModelTeaches(t *testing.T) {
	login, form := traffic{path: "/login", body: `{"name":"<Q>"}`, calls: []string{}}, traffic{path: "/form", body: "text=<Q>", reply: "<A>"}
	service, _ := learnFrom(t, login, form)
	assert.Nil(t, service)

	queued := traffic{path: "/queue", body: `{"text":"<Q>"}`, reply: `{"job":1}`}
	service, delivered := learnFrom(t, queued)
	assert.True(t, service.LacksAnswer)
	assert.Empty(t, delivered)

	service, _ = learnFrom(t, queued, traffic{path: "/chat", body: `{"text":"<Q>"}`, reply: "<A>"}, login)
	assert.Equal(t, "http://127.0.0.1:${PORT}/chat", service.Entry.URL)
}
