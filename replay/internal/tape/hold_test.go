package tape

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// holder passes "hand_off" and "final_result" on, and answers any other call with its arguments.
type holder struct{ finished []string }

func (h *holder) Hold(call benchmark.Part) (Handling, error) {
	if call.ToolName == "hand_off" || h.CarriesAnswer(call.ToolName) {
		return Handling{Finish: func(output benchmark.ToolOutput) { h.finished = append(h.finished, string(output.Value)) }}, nil
	}
	return Handling{Output: &benchmark.ToolOutput{Type: "json", Value: jsontext.Value(argumentsOf(call))}}, nil
}
func (*holder) CarriesAnswer(tool string) bool { return tool == "final_result" }
func (*holder) Saw(Exchange)                   {}

// upstream gives its replies in order, and keeps what it was sent.
type upstream struct {
	*httptest.Server
	mu       sync.Mutex
	replies  []string
	requests []*http.Request
	bodies   []gjson.Result
}

func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	u.mu.Lock()
	defer u.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	u.requests, u.bodies = append(u.requests, r), append(u.bodies, gjson.ParseBytes(body))
	reply := "{}"
	if len(u.replies) > 0 {
		reply, u.replies = u.replies[0], u.replies[1:]
	}
	if strings.HasPrefix(reply, "/") {
		http.Redirect(w, r, reply, http.StatusTemporaryRedirect)
		return
	}
	if text, isRefusal := strings.CutPrefix(reply, "400 "); isRefusal {
		http.Error(w, text, http.StatusBadRequest)
		return
	}
	_, _ = io.WriteString(w, reply)
}

// startHolding gives a server whose every provider, named or not, is the upstream.
func startHolding(t *testing.T, env map[string]string, replies ...string) (*Server, *upstream) {
	u := &upstream{replies: replies}
	u.Server = httptest.NewServer(u)
	t.Cleanup(u.Close)
	for _, p := range providers {
		for _, name := range append(p.urls, p.keys...) {
			t.Setenv(name, "")
		}
	}
	for name, value := range env {
		t.Setenv(name, strings.ReplaceAll(value, "UPSTREAM", u.URL))
	}
	live, err := NamedProviders()
	require.NoError(t, err)
	for name, isUnnamed := range live.unnamed {
		if isUnnamed {
			live.bases[name], _ = url.Parse(u.URL)
		}
	}
	s, err := StartHolding(live)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s, u
}

var allNamed = map[string]string{"OPENAI_BASE_URL": "UPSTREAM/v1", "ANTHROPIC_BASE_URL": "UPSTREAM", "GOOGLE_GEMINI_BASE_URL": "UPSTREAM"}

func post(t *testing.T, s *Server, path, body string, header ...string) (int, gjson.Result) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL()+path, strings.NewReader(body))
	require.NoError(t, err)
	if len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, gjson.ParseBytes(reply)
}

const (
	chatPath   = "openai/v1/chat/completions"
	geminiPath = "gemini/v1beta/models/flash:generateContent"
	chatAsks   = `{"usage":{"prompt_tokens":5,"details":{"cached":1}},"choices":[{"message":{"tool_calls":[{"id":"a","function":{"name":"get","arguments":"{}"}}]}}]}`
	chatSays   = `{"usage":{"prompt_tokens":7,"details":{"cached":4}},"choices":[{"message":{"content":"Done."}}]}`
)

func TestGeminisCallsKeepTheirOrderAndSignatures(t *testing.T) {
	const (
		first  = `{"role":"model","parts":[{"functionCall":{"name":"get","args":{"n":1}},"thoughtSignature":"s"}]}`
		second = `{"role":"model","parts":[{"functionCall":{"name":"get","args":{"n":2}},"thoughtSignature":"t"},{"functionCall":{"name":"hand_off"}},{"functionCall":{"name":"get","args":{"n":3}}}]}`
		user   = `{"role":"user","parts":[{"text":"Help."}]}`
		handed = `{"functionResponse":{"name":"hand_off","response":{"result":"ok"}}}`
		tools  = `"tools":[{"functionDeclarations":[{"name":"get"},{"name":"hand_off"}]}]`
	)
	got := func(n string) string {
		return `{"functionResponse":{"name":"get","response":{"result":{"n":` + n + `}}}}`
	}
	s, u := startHolding(t, allNamed, `{"candidates":[{"content":`+first+`}]}`, `{"candidates":[{"content":`+second+`}]}`)
	h := &holder{}
	s.Hold(Holding{Holder: h, MostRounds: 5})

	_, answer := post(t, s, geminiPath, `{"contents":[`+user+`],`+tools+`}`)
	seen := answer.Get("candidates.0.content").Raw
	assert.JSONEq(t, `{"role":"model","parts":[{"functionCall":{"name":"hand_off"}}]}`, seen)

	post(t, s, geminiPath, `{"contents":[`+user+`,`+seen+`,{"role":"user","parts":[`+handed+`]}],`+tools+`}`)
	assert.JSONEq(t, `{"contents":[`+user+`,`+first+`,{"role":"user","parts":[`+got("1")+`]},`+second+
		`,{"role":"user","parts":[`+got("2")+`,`+handed+`,`+got("3")+`]}],`+tools+`}`, u.bodies[2].Raw)
	assert.Equal(t, "/v1beta/models/flash:generateContent", u.requests[2].URL.Path)
	assert.Equal(t, []string{`"ok"`}, h.finished)
}

func TestUsageAddsUpAndOnlyAContinuationGetsTheRoundsBack(t *testing.T) {
	s, u := startHolding(t, allNamed, chatAsks, chatSays)
	s.Hold(Holding{Holder: &holder{}, MostRounds: 5})
	const help, done = `{"role":"user","content":"Help."}`, `{"role":"assistant","content":"Done."}`
	_, answer := post(t, s, chatPath, `{"tools":[{"function":{"name":"get"}}],"messages":[`+help+`]}`)
	assert.JSONEq(t, `{"prompt_tokens":12,"details":{"cached":5}}`, answer.Get("usage").Raw)

	post(t, s, chatPath, `{"messages":[`+help+`,`+done+`,{"role":"user","content":"As JSON."}]}`)
	assert.Equal(t, `["user","assistant","tool","assistant","user"]`, u.bodies[2].Get("messages.#.role").Raw)
	post(t, s, chatPath, `{"messages":[{"role":"user","content":"Is this rude?"},`+done+`]}`)
	assert.Equal(t, `["user","assistant"]`, u.bodies[3].Get("messages.#.role").Raw)
}

func TestADemandForACallIsLifted(t *testing.T) {
	for _, test := range []struct {
		before, after string
		answersByTool bool
	}{
		{`{"tool_choice":"required"}`, `{}`, false},
		{`{"tool_choice":"required"}`, `{"tool_choice":"required"}`, true},
		{`{"tool_choice":{"type":"any"}}`, `{"tool_choice":{"type":"any"}}`, true},
		{`{"tool_choice":{"type":"tool","name":"get"}}`, `{}`, true},
		{`{"tool_choice":{"type":"auto"}}`, `{"tool_choice":{"type":"auto"}}`, false},
		{`{"tool_choice":{"type":"allowed_tools","mode":"required"}}`, `{"tool_choice":{"type":"allowed_tools","mode":"auto"}}`, false},
		{`{"toolConfig":{"functionCallingConfig":{"mode":"ANY"}}}`, `{"toolConfig":{}}`, false},
	} {
		request := objectOf(gjson.Parse(test.before))
		letModelStop(request, test.answersByTool)
		assert.JSONEq(t, test.after, string(request.encode()), test.before)
	}
}

func TestEarlierTurnsGoBeforeTheUsersMessage(t *testing.T) {
	var messages []benchmark.Message
	for i, text := range []string{"Hi.", "Hello.", "Help."} {
		messages = append(messages, benchmark.Message{Role: []string{"user", "assistant"}[i%2], Content: benchmark.Content{textPart(text)}})
	}
	s, u := startHolding(t, allNamed)
	s.Hold(Holding{Holder: &holder{}, Messages: messages, LacksEarlier: func(system string) bool { return system != "Give a title." }})
	post(t, s, chatPath, `{"messages":[{"role":"system","content":"Be kind."},{"role":"user","content":"Customer: Help."}]}`)
	post(t, s, chatPath, `{"messages":[{"role":"system","content":"Give a title."},{"role":"user","content":"Help."}]}`)
	post(t, s, "openai/v1/responses", `{"input":"Help."}`)
	post(t, s, "anthropic/v1/messages", `{"messages":[{"role":"user","content":[{"type":"text","text":"Help."}]}]}`)
	post(t, s, geminiPath, `{"contents":[{"parts":[{"text":"Help."}]}]}`)

	assert.Equal(t, `["Be kind.","Hi.","Hello.","Customer: Help."]`, u.bodies[0].Get("messages.#.content").Raw)
	assert.Equal(t, `["Give a title.","Help."]`, u.bodies[1].Get("messages.#.content").Raw)
	for i, path := range []string{"input.#.content", "messages.#.content.0.text", "contents.#.parts.0.text"} {
		assert.Equal(t, `["Hi.","Hello.","Help."]`, u.bodies[2+i].Get(path).Raw, path)
	}
}

func TestAKeyGoesOnlyToItsProvider(t *testing.T) {
	s, u := startHolding(t, map[string]string{"OPENAI_API_KEY": "open-key", "GEMINI_API_KEY": "gem-key"}, "{}", "{}", "/elsewhere")
	environment := strings.Join(s.Environment(), "\n")
	assert.NotContains(t, environment, "-key")
	assert.Contains(t, environment, "OPENAI_API_KEY="+standInPrefix+"OPENAI_API_KEY")

	post(t, s, "openai/v1/embeddings", `{"input":"Hi."}`, "Authorization", "Bearer "+standInPrefix+"OPENAI_API_KEY")
	post(t, s, geminiPath+"?key="+standInPrefix+"GEMINI_API_KEY", `{"contents":[]}`)
	require.Len(t, u.requests, 2)
	assert.Equal(t, "Bearer open-key", u.requests[0].Header.Get("Authorization"))
	assert.Equal(t, "key=gem-key", u.requests[1].URL.RawQuery)

	status, _ := post(t, s, chatPath, `{"messages":[]}`, "Authorization", "Bearer open-key")
	assert.Equal(t, http.StatusBadGateway, status, "a redirect is neither followed nor passed on")

	for path, key := range map[string]string{
		chatPath: "from-a-dot-env-file", "openai/v1/embeddings": standInPrefix + "GEMINI_API_KEY", "anthropic/v1/messages": standInPrefix + "OPENAI_API_KEY",
	} {
		turn := s.Hold(Holding{Holder: &holder{}})
		post(t, s, path, `{"messages":[]}`, "Authorization", "Bearer "+key)
		assert.ErrorContains(t, turn.Unfit(), "its key was not sent", path)
	}
	assert.Len(t, u.requests, 3)
}

func TestWhatCannotBeHeldIsNotSent(t *testing.T) {
	s, u := startHolding(t, allNamed)
	for _, test := range [][2]string{
		{chatPath, `{"functions":[{"name":"refund"}]}`},
		{chatPath, `{"n":2,"tools":[{"function":{"name":"refund"}}]}`},
		{"openai/v1/responses", `{"tools":[{"type":"mcp"}]}`},
		{"openai/v1/responses", `{"tools":[{"type":"shell"}]}`},
		{"openai/v1/responses", `{"background":true}`},
		{"anthropic/v1/messages", `{"mcp_servers":[{}]}`},
		{"anthropic/v1/messages/batches", `{}`},
		{"openai/v1/threads/t/runs", `{}`},
		{"openai/v1/deployments/d/chat/completions", `{"tools":[{}]}`},
		{"gemini/v1beta/interactions", `{}`},
	} {
		turn := s.Hold(Holding{Holder: &holder{}})
		status, _ := post(t, s, test[0], test[1])
		assert.Equal(t, http.StatusBadRequest, status, test)
		assert.ErrorContains(t, turn.Unfit(), "cannot hold", test)
	}
	assert.Empty(t, u.requests)

	status, _ := post(t, s, "anthropic/v1/messages/count_tokens", `{"tools":[{}]}`)
	assert.Equal(t, http.StatusOK, status)
}

func TestBetweenCasesNoCallGetsThrough(t *testing.T) {
	s, _ := startHolding(t, allNamed, chatSays, chatAsks)
	const request = `{"tools":[{"function":{"name":"get"}}],"messages":[]}`
	_, answer := post(t, s, chatPath, request)
	assert.Equal(t, "Done.", answer.Get("choices.0.message.content").Str)
	_, answer = post(t, s, chatPath, request)
	assert.Contains(t, answer.Get("error.message").Str, "no case is running")
}

func TestAProvidersErrorDoesNotShowTheKey(t *testing.T) {
	const key = "a-key-of-the-usual-length"
	s, _ := startHolding(t, map[string]string{"OPENAI_API_KEY": key}, `400 {"error":{"message":"Wrong key: `+key+`"}}`)
	_, answer := post(t, s, chatPath, `{"messages":[]}`, "Authorization", "Bearer "+standInPrefix+"OPENAI_API_KEY")
	assert.Equal(t, "Wrong key: "+standInPrefix+"OPENAI_API_KEY", answer.Get("error.message").Str)
}

func TestAPlainServerStreams(t *testing.T) {
	s, u := startHolding(t, allNamed, "400 stream_options is not permitted", `data: {"choices":[{"delta":{"content":"Done."}}]}`+"\n\ndata: [DONE]\n\n")
	s.Hold(Holding{Holder: &holder{}})
	status, _ := post(t, s, chatPath, `{"stream":true,"messages":[]}`)
	assert.Equal(t, http.StatusOK, status)
	assert.JSONEq(t, `{"stream":true,"messages":[]}`, u.bodies[1].Raw)
}

func TestACustomToolGetsItsOwnKindOfResult(t *testing.T) {
	s, u := startHolding(t, allNamed,
		`{"output":[{"type":"function_call","call_id":"a","name":"get","arguments":"{}"},{"type":"custom_tool_call","call_id":"b","name":"sql","input":"{}"}]}`)
	s.Hold(Holding{Holder: &holder{}, MostRounds: 5})
	post(t, s, "openai/v1/responses", `{"input":"Help.","tools":[{"name":"get"},{"type":"custom","name":"sql"}]}`)
	assert.Equal(t, `["message","function_call","custom_tool_call","function_call_output","custom_tool_call_output"]`, u.bodies[1].Get("input.#.type").Raw)
}

func TestRoundsComeBackOnceAndOnlyIfTheAgentKeepsThem(t *testing.T) {
	const help = `{"tools":[{"function":{"name":"get"}}],"messages":[{"role":"user","content":"Help."}`
	for drops, want := range map[bool]string{false: `["user","assistant","tool","assistant"]`, true: `["user","assistant"]`} {
		s, u := startHolding(t, allNamed, chatAsks, chatSays, chatAsks, chatSays)
		s.Hold(Holding{Holder: &holder{}, MostRounds: 5, DropsRounds: drops})
		post(t, s, chatPath, help+`]}`)
		post(t, s, chatPath, help+`]}`)
		post(t, s, chatPath, help+`,{"role":"assistant","content":"Done."}]}`)
		assert.Equal(t, want, u.bodies[4].Get("messages.#.role").Raw)
	}
}

func TestRoundsAreRetoldAsADKDoes(t *testing.T) {
	answer := func(parts string) string { return `{"candidates":[{"content":{"parts":[` + parts + `]}}]}` }
	get := func(n string) string { return `{"functionCall":{"name":"get","args":{"n":` + n + `}}}` }
	told := func(n string) string {
		return "\n[front] called tool `get` with parameters: {\"n\":" + n + "}\n[front] `get` tool returned result: {\"n\":" + n + "}"
	}
	const help = `{"tools":[{"functionDeclarations":[{"name":"get"},{"name":"hand_off"}]}],"contents":[{"role":"user","parts":[{"text":"Help."}]}`
	for _, test := range []struct{ last, retold, want string }{
		{get("2") + `,{"functionCall":{"name":"hand_off"}}`, "[front] called tool `hand_off` with parameters: {}", "For context:" + told("1") + told("2")},
		{`{"text":"Done."}`, "[front] said: Done.", "For context:" + told("1")},
		{`{"text":"Done."}`, "[back] said: No.", "For context:"},
	} {
		s, u := startHolding(t, allNamed, answer(get("1")), answer(test.last))
		s.Hold(Holding{Holder: &holder{}, MostRounds: 5})
		post(t, s, geminiPath, help+`]}`)
		post(t, s, geminiPath, help+`,{"role":"user","parts":[{"text":"For context:"},{"text":"`+test.retold+`"}]}]}`)
		assert.Equal(t, test.want, u.bodies[2].Get("contents.1.parts.0.text").Str)
	}
}

// ejector ends the turn while the model is being asked.
type ejector struct{ server *Server }

func (e ejector) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	e.server.Eject()
	<-r.Context().Done()
}

func TestARequestThatOutlivesItsTurnIsNotToBeTriedAgain(t *testing.T) {
	s, _ := startHolding(t, allNamed)
	slow := httptest.NewServer(ejector{s})
	defer slow.Close()
	s.live.bases["openai"], _ = url.Parse(slow.URL)
	s.Hold(Holding{Holder: &holder{}})
	status, _ := post(t, s, chatPath, `{"messages":[]}`)
	assert.Equal(t, http.StatusBadRequest, status)
}

func TestAFrameworkMayGiveACallItsOwnID(t *testing.T) {
	const help = `{"tools":[{"functionDeclarations":[{"name":"get"},{"name":"hand_off"}]}],"contents":[{"role":"user","parts":[{"text":"Help."}]}`
	s, u := startHolding(t, allNamed, `{"candidates":[{"content":{"parts":[{"functionCall":{"name":"get"}},{"functionCall":{"name":"hand_off"}}]}}]}`)
	h := &holder{}
	s.Hold(Holding{Holder: h, MostRounds: 5})
	post(t, s, geminiPath, help+`]}`)
	post(t, s, geminiPath, help+`,{"role":"model","parts":[{"functionCall":{"id":"own","name":"hand_off","args":{}}}]},
		{"role":"user","parts":[{"functionResponse":{"id":"own","name":"hand_off","response":{"result":"ok"}}}]}]}`)
	assert.Equal(t, `["get","hand_off"]`, u.bodies[1].Get("contents.2.parts.#.functionResponse.name").Raw)
	assert.Equal(t, []string{`"ok"`}, h.finished)
}
