package mcpproxy

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/process"
)

// journal is lines that several goroutines add to.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) Write(line []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, string(line))
	return len(line), nil
}

func (j *journal) all() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.lines)
}

// shop is the SDK's server on HTTP, with a world in which the tools named live_… are live.
type shop struct {
	*mcp.Server
	t        *testing.T
	http     *httptest.Server
	endpoint *Endpoint
	world    *world
	// instead takes the requests while it is set.
	instead atomic.Pointer[http.HandlerFunc]
	sdk     http.Handler

	requests, begun, reports, notes journal
}

func newShop(t *testing.T, options mcp.StreamableHTTPOptions) *shop {
	s := &shop{Server: mcp.NewServer(&mcp.Implementation{Name: "shop"}, nil), t: t}
	addTool[names](t, s.Server, "refund")
	s.addLive("live_echo", func(context.Context, *mcp.CallToolRequest) string { return "real" })
	s.sdk = mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return s.Server }, &options)
	s.http = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(&s.requests, "%s %s %s", r.Method, r.URL, r.Header.Get("Authorization"))
		if instead := s.instead.Load(); instead != nil {
			(*instead)(w, r)
		} else {
			s.sdk.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(s.http.Close)
	runner := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case strings.HasSuffix(r.URL.Path, "/calls/0"):
			_, _ = s.reports.Write(body)
			w.WriteHeader(http.StatusNoContent)
		case strings.HasPrefix(gjson.GetBytes(body, "tool").Str, "live_"):
			_, _ = s.begun.Write(body)
			fmt.Fprint(w, `{"tier":"live","job":"1","call":0}`)
		default:
			fmt.Fprint(w, `{"tier":"captured","result":["recorded"]}`)
		}
	}))
	t.Cleanup(runner.Close)
	s.world = newWorld(process.Runner{URL: runner.URL})
	var err error
	s.endpoint, err = NewEndpoint(s.http.URL+"/mcp?key=secret", nil)
	require.NoError(t, err)
	return s
}

func (s *shop) addLive(name string, run func(context.Context, *mcp.CallToolRequest) string) {
	s.AddTool(&mcp.Tool{Name: name, InputSchema: object{"type": "object"}}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: run(ctx, request)}}}, nil
	})
}

func (s *shop) answerWith(instead http.HandlerFunc) { s.instead.Store(&instead) }

// front gives a client its way to the shop, with the token "mine".
type front func(*shop) mcp.Transport

func overStdio(s *shop) mcp.Transport {
	s.endpoint.header.Set("Authorization", "Bearer mine")
	clientEnd, toClient := mcp.NewInMemoryTransports()
	p := &proxy{world: s.world, notes: newNotes(&s.notes)}
	ended := make(chan error)
	go func() {
		ended <- p.relayBetween(context.WithoutCancel(s.t.Context()), toClient, &bridge{server: s.endpoint, notes: p.notes})
	}()
	s.t.Cleanup(func() { assert.NoError(s.t, <-ended) })
	return clientEnd
}

func overHTTP(s *shop) mcp.Transport {
	return &mcp.StreamableClientTransport{Endpoint: s.listen(false), HTTPClient: &http.Client{Transport: withToken{}}}
}

func (s *shop) listen(passes bool) string {
	listener := httptest.NewServer((&handler{server: s.endpoint, path: "/mcp", world: s.world, passes: passes, notes: newNotes(&s.notes)}).forThisMachine())
	s.t.Cleanup(listener.Close)
	return listener.URL + "/mcp"
}

type withToken struct{}

func (withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer mine")
	return http.DefaultTransport.RoundTrip(r)
}

func onBothFronts(t *testing.T, test func(*testing.T, front)) {
	t.Run("stdio", func(t *testing.T) { t.Parallel(); test(t, overStdio) })
	t.Run("http", func(t *testing.T) { t.Parallel(); test(t, overHTTP) })
}

func (s *shop) connect(through front, options *mcp.ClientOptions) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, options).Connect(s.t.Context(), through(s), nil)
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = session.Close() })
	return session
}

func call(ctx context.Context, session *mcp.ClientSession, tool string, args object) (string, error) {
	params := &mcp.CallToolParams{Name: tool, Arguments: args}
	params.SetProgressToken("mine")
	result, err := session.CallTool(ctx, params)
	if err != nil {
		return "", err
	}
	return result.Content[0].(*mcp.TextContent).Text, nil
}

func said(t *testing.T, session *mcp.ClientSession, tool string) string {
	text, err := call(t.Context(), session, tool, object{})
	assert.NoError(t, err)
	return text
}

func TestOnlyLiveToolsReachAServerOnHTTP(t *testing.T) {
	for _, options := range []mcp.StreamableHTTPOptions{{}, {JSONResponse: true}, {Stateless: true}, {Stateless: true, JSONResponse: true}} {
		t.Run(fmt.Sprintf("stateless=%t,json=%t", options.Stateless, options.JSONResponse), func(t *testing.T) {
			onBothFronts(t, func(t *testing.T, through front) {
				s := newShop(t, options)
				session := s.connect(through, nil)
				assert.Equal(t, map[bool]string{false: "2025-11-25", true: "2026-07-28"}[options.Stateless], session.InitializeResult().ProtocolVersion)

				assert.Equal(t, object{"result": []any{"recorded"}}, structuredContent(t, session, "refund"), "by the proxy's own listing")
				assert.Equal(t, "real", said(t, session, "live_echo"))
				assert.Equal(t, []string{`{"result":"real"}`}, s.reports.all())
				listed, err := session.ListTools(t.Context(), nil)
				require.NoError(t, err)
				assert.Len(t, listed.Tools, 2)

				for _, request := range s.requests.all() {
					assert.Regexp(t, `^(POST|GET) /mcp\?key=secret Bearer mine$`, request)
				}
				assert.Empty(t, s.notes.all())
			})
		})
	}
}

func TestAStatelessServerIsSpokenToInAnOlderProtocol(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s := newShop(t, mcp.StreamableHTTPOptions{Stateless: true})
		session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), through(s), &mcp.ClientSessionOptions{ProtocolVersion: "2025-03-26"})
		require.NoError(t, err)
		defer session.Close()
		assert.Equal(t, object{"result": []any{"recorded"}}, structuredContent(t, session, "refund"))
		assert.Equal(t, "real", said(t, session, "live_echo"))
	})
}

func TestALiveToolSendsProgressAndAsksTheClient(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s, progressed := newShop(t, mcp.StreamableHTTPOptions{}), make(chan struct{})
		s.addLive("live_ask", func(ctx context.Context, request *mcp.CallToolRequest) string {
			assert.NoError(t, request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: request.Params.GetProgressToken(), Progress: 1}))
			<-progressed
			answer, err := request.Session.Elicit(ctx, &mcp.ElicitParams{Message: "Go on?"})
			if err != nil {
				return err.Error()
			}
			return answer.Action
		})
		session := s.connect(through, &mcp.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { close(progressed) },
			ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
				return &mcp.ElicitResult{Action: "decline"}, nil
			},
		})
		assert.Equal(t, "decline", said(t, session, "live_ask"))
		assert.Equal(t, []string{`{"result":"decline"}`}, s.reports.all())
	})
}

func TestALiveCallThatIsSentAgainWithInputIsOneCall(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s := newShop(t, mcp.StreamableHTTPOptions{Stateless: true})
		s.AddTool(&mcp.Tool{Name: "live_ask", InputSchema: object{"type": "object"}}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			if answer, ok := request.Params.InputResponses["sure"].(*mcp.ElicitResult); ok {
				return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: answer.Action}}}, nil
			}
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"sure": &mcp.ElicitParams{Message: "Go on?"}}}, nil
		})
		session := s.connect(through, &mcp.ClientOptions{ElicitationHandler: func(context.Context, *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		}})
		assert.Equal(t, "decline", said(t, session, "live_ask"))
		assert.Len(t, s.begun.all(), 1)
		assert.Equal(t, []string{`{"result":"decline"}`}, s.reports.all())

		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "refund", RequestState: "begun"})
		require.NoError(t, err)
		assert.Equal(t, object{"result": []any{"recorded"}}, result.StructuredContent, "only a live call can be continued")
	})
}

func TestANameThatNoHeaderCanCarryIsWrapped(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{Stateless: true})
	session := s.connect(overStdio, nil)
	s.answerWith(func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"error":{"code":-1,"message":%q}}`, r.Header.Get(nameHeader))
	})
	_, err := session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "Köln"})
	assert.ErrorContains(t, err, ": =?base64?S8O2bG4=?=")
}

func TestCallsRunSideBySide(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		const calls = 8
		s := newShop(t, mcp.StreamableHTTPOptions{JSONResponse: true})
		var arrived, answered sync.WaitGroup
		arrived.Add(calls)
		s.addLive("live_meet", func(_ context.Context, request *mcp.CallToolRequest) string {
			arrived.Done()
			arrived.Wait()
			return gjson.GetBytes(request.Params.Arguments, "n").Raw
		})
		session := s.connect(through, nil)
		for n := range calls {
			answered.Go(func() {
				assert.Equal(t, `["recorded"]`, said(t, session, "refund"))
				text, err := call(t.Context(), session, "live_meet", object{"n": n})
				assert.NoError(t, err)
				assert.Equal(t, fmt.Sprint(n), text)
			})
		}
		answered.Wait()
	})
}

// With a session the news comes on the GET stream, and without one as a subscription's.
func TestTheClientHearsThatTheToolsChanged(t *testing.T) {
	for _, isStateless := range []bool{false, true} {
		onBothFronts(t, func(t *testing.T, through front) {
			s, changed := newShop(t, mcp.StreamableHTTPOptions{Stateless: isStateless}), make(chan struct{})
			tell := sync.OnceFunc(func() { close(changed) })
			s.connect(through, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { tell() }})
			// Nothing says when a subscription has begun.
			for again := time.Tick(50 * time.Millisecond); ; {
				addTool[any](t, s.Server, "new")
				select {
				case <-changed:
					return
				case <-again:
				}
			}
		})
	}
}

func TestACancelledCallIsCancelledInTheServer(t *testing.T) {
	for _, isStateless := range []bool{false, true} {
		onBothFronts(t, func(t *testing.T, through front) {
			s, cancelled := newShop(t, mcp.StreamableHTTPOptions{Stateless: isStateless, PropagateRequestCancellation: true}), make(chan struct{})
			ctx, cancel := context.WithCancel(t.Context())
			s.addLive("live_wait", func(ctx context.Context, _ *mcp.CallToolRequest) string {
				cancel()
				<-ctx.Done()
				close(cancelled)
				return ""
			})
			session := s.connect(through, nil)
			_, err := call(ctx, session, "live_wait", object{})
			require.ErrorIs(t, err, context.Canceled)
			<-cancelled
			assert.Equal(t, "real", said(t, session, "live_echo"))
		})
	}
}

func TestAReplyThatBreaksOffIsResumed(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s := newShop(t, mcp.StreamableHTTPOptions{EventStore: mcp.NewMemoryEventStore(nil)})
		s.addLive("live_slow", func(_ context.Context, request *mcp.CallToolRequest) string {
			request.Extra.CloseSSEStream(mcp.CloseSSEStreamArgs{RetryAfter: time.Millisecond})
			return "late"
		})
		assert.Equal(t, "late", said(t, s.connect(through, nil), "live_slow"))
		assert.Equal(t, []string{`{"result":"late"}`}, s.reports.all())
	})
}

func TestArgumentsThatAToolWantsInHeadersAreThere(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s := newShop(t, mcp.StreamableHTTPOptions{Stateless: true})
		marked := func(kind, name string) object { return object{"type": kind, "x-mcp-header": name} }
		s.AddTool(&mcp.Tool{Name: "live_route", InputSchema: object{"type": "object", "properties": object{
			"city": marked("string", "City"), "absent": marked("string", "Absent"), "rush": marked("boolean", "Rush"),
			"a.b": object{"type": "object", "properties": object{"floor": marked("integer", "Floor")}},
		}}}, func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: request.Extra.Header.Get("Mcp-Param-Floor")}}}, nil
		})
		session := s.connect(through, nil)
		_, err := session.ListTools(t.Context(), nil)
		require.NoError(t, err)
		for _, city := range []string{"Oslo", "Köln", " a\r\nb", "=?base64?QQ==?="} {
			floor, err := call(t.Context(), session, "live_route", object{"city": city, "rush": false, "a.b": object{"floor": 3}})
			require.NoError(t, err, "the server compares each header with its argument")
			assert.Equal(t, "3", floor)
		}
	})
}

func TestTheSessionEndsWithItsClient(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s := newShop(t, mcp.StreamableHTTPOptions{})
		t.Run("connected", func(t *testing.T) {
			s.t = t
			said(t, s.connect(through, nil), "live_echo")
		})
		assert.Contains(t, s.requests.all(), "DELETE /mcp?key=secret Bearer mine")
	})
}

func (s *shop) expireSessions() {
	for session := range s.Sessions() {
		require.NoError(s.t, session.Close())
	}
}

func TestAnExpiredSessionIsRenewedForAClientOnStdio(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{})
	session := s.connect(overStdio, nil)
	said(t, session, "live_echo")
	s.expireSessions()

	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() { assert.Equal(t, "real", said(t, session, "live_echo")) })
	}
	calls.Wait()
	require.Len(t, s.reports.all(), 5)
	var renewed int
	for each := range s.Sessions() {
		if each.InitializeParams().ProtocolVersion == "2025-11-25" {
			renewed++
			assert.Eventually(t, func() bool { return each.Ping(t.Context(), nil) == nil }, time.Minute, time.Millisecond, "on the new session's stream")
		}
	}
	assert.Equal(t, 1, renewed)
}

func TestAClientOnHTTPLearnsThatItsSessionExpired(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{})
	session := s.connect(overHTTP, nil)
	s.expireSessions()
	_, err := call(t.Context(), session, "live_echo", object{})
	assert.ErrorContains(t, err, mcp.ErrSessionMissing.Error())
}

func TestRedirectsAreFollowedOnlyWithinTheServer(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s := newShop(t, mcp.StreamableHTTPOptions{Stateless: true})
		s.answerWith(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/mcp" {
				http.Redirect(w, r, "/mcp/", http.StatusTemporaryRedirect)
			} else {
				s.sdk.ServeHTTP(w, r)
			}
		})
		session := s.connect(through, nil)
		assert.Equal(t, "real", said(t, session, "live_echo"))
		assert.Contains(t, s.requests.all(), "POST /mcp/ Bearer mine")

		other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request reached another server") }))
		defer other.Close()
		for place, status := range map[string]int{other.URL: http.StatusTemporaryRedirect, "/as-a-get": http.StatusFound, "/mcp": http.StatusPermanentRedirect} {
			s.answerWith(http.RedirectHandler(place, status).ServeHTTP)
			_, err := call(t.Context(), session, "live_echo", object{})
			assert.ErrorContains(t, err, fmt.Sprintf("with status %d, which is not followed", status))
			_, err = session.ListPrompts(t.Context(), nil)
			assert.Error(t, err)
		}
	})
}

func replying(kind, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", kind)
		_, _ = io.WriteString(w, body)
	}
}

func TestAReplyThatIsTooLongIsAnError(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{})
	session := s.connect(overStdio, nil)
	long := "data: " + strings.Repeat("x", longestMessage)
	for kind, cause := range map[string]string{"application/json": "over 64 MiB", eventStream: "exceeded 67108864 bytes"} {
		s.answerWith(replying(kind, long))
		assert.ErrorContains(t, session.Ping(t.Context(), nil), cause)
	}
	s.instead.Store(nil)
}

func TestAServerThatFailsCostsOneCall(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s := newShop(t, mcp.StreamableHTTPOptions{})
		session := s.connect(through, nil)
		said(t, session, "live_echo")
		for cause, broken := range map[string]http.HandlerFunc{
			"cannot be reached":           func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			`"text/html"`:                 replying("text/html", "<html>"),
			"failed to decode":            replying("application/json", "{"),
			"not to this request":         replying("application/json", `{"jsonrpc":"2.0","id":"other","result":{}}`),
			"terminated without response": replying(eventStream, ": nothing\n\n"),
		} {
			s.answerWith(broken)
			_, err := call(t.Context(), session, "live_echo", object{})
			require.ErrorContains(t, err, cause)
			assert.ErrorContains(t, err, "benchcol: the MCP server at "+s.endpoint.url.Host)
			assert.NotContains(t, err.Error(), "secret")
			assert.Contains(t, s.reports.all()[len(s.reports.all())-1], `"error"`)
		}
		assert.Nil(t, structuredContent(t, session, "refund"), "replayed, though the tools cannot be listed")

		s.instead.Store(nil)
		assert.Equal(t, "real", said(t, session, "live_echo"))
		assert.NotNil(t, structuredContent(t, session, "refund"))
	})
}

func TestAServerThatIsDownIsNamed(t *testing.T) {
	onBothFronts(t, func(t *testing.T, through front) {
		s := newShop(t, mcp.StreamableHTTPOptions{})
		transport := through(s)
		s.http.Close()
		_, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), transport, nil)
		require.Error(t, err)
		told := fmt.Sprint(err, s.notes.all())
		assert.Contains(t, told, "the MCP server at "+s.endpoint.url.Host+" cannot be reached")
		assert.NotContains(t, told, "secret")
	})
}

const challenge = `Bearer error="invalid_token"`

func unauthorized(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("WWW-Authenticate", challenge)
	http.Error(w, "sign in", http.StatusUnauthorized)
}

func TestAClientOnStdioIsToldOfA401(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{})
	s.answerWith(unauthorized)
	_, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(), overStdio(s), nil)
	assert.ErrorContains(t, err, "answered 401 Unauthorized (WWW-Authenticate: "+challenge+")")
}

func TestHeadersAreReadWithTheirVariables(t *testing.T) {
	t.Setenv("TOKEN", "se$cret${X}")
	t.Setenv("BROKEN", "secret\nX-Other: b")
	server, err := NewEndpoint("HTTPS://example.com/mcp", []string{"authorization: Bearer ${TOKEN}", "X-Price:$5, a:b"})
	require.NoError(t, err)
	assert.Equal(t, http.Header{"Authorization": {"Bearer se$cret${X}"}, "X-Price": {"$5, a:b"}}, server.header)

	for header, cause := range map[string]string{
		"Bearer secret": "'Name: value'", "Bad name: secret": "'Name: value'", "A: secret${UNSET}": "needs ${UNSET}", "A: ${BROKEN}": "line break",
	} {
		_, err := NewEndpoint("https://example.com/mcp", []string{"A: b", header})
		require.ErrorContains(t, err, cause)
		assert.ErrorContains(t, err, "--header number 2")
		assert.NotContains(t, err.Error(), "secret")
	}
	for _, address := range []string{"", "example.com/secret", "ws://example.com", "http:///secret", "http://a b/secret"} {
		_, err := NewEndpoint(address, nil)
		assert.EqualError(t, err, "the MCP server's URL must be like https://host/mcp")
	}
}

func TestABatchOnStdioIsSentAsSingleMessages(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{Stateless: true})
	client, near := net.Pipe()
	p := &proxy{world: s.world, notes: newNotes(&s.notes)}
	ended := make(chan error)
	go func() {
		ended <- p.relayBetween(t.Context(), stdio("client", near, near, p.notes), &bridge{server: s.endpoint, notes: p.notes})
	}()
	fmt.Fprintf(client, "[%s,%s]\n", refund, strings.NewReplacer("refund", "live_echo", `"id":1`, `"id":2`).Replace(refund))
	answers, err := bufio.NewReader(client).ReadString('\n')
	require.NoError(t, err)
	assert.JSONEq(t, `["[\"recorded\"]", "real"]`, gjson.Get(answers, "#.result.content.0.text").Raw)
	require.NoError(t, client.Close())
	assert.NoError(t, <-ended)
}

func TestTheBridgeResumesTheServersOwnStream(t *testing.T) {
	s, heard := newShop(t, mcp.StreamableHTTPOptions{}), make(chan string, 1)
	s.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			s.sdk.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", eventStream)
		switch r.Header.Get(lastEventHeader) {
		case "":
			fmt.Fprint(w, "id: 7\ndata:\n\n")
		case "7":
			fmt.Fprint(w, "id: 8\ndata: "+`{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"shop:orders"}}`+"\n\n")
		}
	})
	s.connect(overStdio, &mcp.ClientOptions{ResourceUpdatedHandler: func(_ context.Context, news *mcp.ResourceUpdatedNotificationRequest) { heard <- news.Params.URI }})
	assert.Equal(t, "shop:orders", <-heard)
}
