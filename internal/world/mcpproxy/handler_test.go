package mcpproxy

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/base/process"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	ping   = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	refund = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"refund"}}`
)

type received struct {
	status int
	header http.Header
	body   string
}

// request takes headers as names and values in turn.
func request(t *testing.T, method, url, body string, headers ...string) received {
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	require.NoError(t, err)
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, "+eventStream)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	require.NoError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return received{response.StatusCode, response.Header, string(text)}
}

func TestTheListenerForwardsNothingThatItCannotRead(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{Stateless: true})
	url := s.listen(false)
	for name, c := range map[string]struct {
		got    received
		status int
	}{
		"another host":      {request(t, "POST", url, ping, "Host", "example.com"), http.StatusForbidden},
		"a web page":        {request(t, "POST", url, ping, "Origin", "https://example.com"), http.StatusForbidden},
		"a sandboxed page":  {request(t, "POST", url, ping, "Origin", "null"), http.StatusForbidden},
		"another path":      {request(t, "POST", url+"/refunds", ping), http.StatusNotFound},
		"another method":    {request(t, "PUT", url, refund), http.StatusMethodNotAllowed},
		"the old transport": {request(t, "GET", url, ""), http.StatusMethodNotAllowed},
		"a batch":           {request(t, "POST", url, " ["+ping+","+refund+"]"), http.StatusBadRequest},
		"two messages":      {request(t, "POST", url, ping+refund), http.StatusBadRequest},
		"no message":        {request(t, "POST", url, `{"refund":"A"}`), http.StatusBadRequest},
		"too long":          {request(t, "POST", url, ping+strings.Repeat(" ", longestMessage)), http.StatusRequestEntityTooLarge},
		"a call with no id": {request(t, "POST", url, strings.Replace(refund, `"id":1,`, "", 1)), http.StatusAccepted},
	} {
		assert.Equal(t, c.status, c.got.status, name)
	}
	assert.Empty(t, s.requests.all())
	assert.Equal(t, http.StatusOK, request(t, "POST", url+"/", ping, "Host", "localhost:1", "Origin", "http://[::1]:2").status)
}

func TestTheServerGetsTheMessageAsTheListenerReadIt(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{})
	s.answerWith(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintf(w, "%s %s %q %q", r.URL.RawQuery, body, r.Header.Get("X-Tenant"), r.Header.Get("X-Hop")+r.Header.Get("Upgrade"))
	})
	url := s.listen(false) + "?page=2"
	headers := []string{"X-Tenant", "a", "Connection", "X-Hop", "X-Hop", "b", "Upgrade", "websocket"}
	twice := `{"jsonrpc":"2.0","id":1,"method":"tools/call","method":"ping","Method":"tools/call"}`
	assert.Equal(t, `key=secret&page=2 `+ping+` "a" ""`, request(t, "POST", url, twice, headers...).body)
	assert.Equal(t, `key=secret&page=2  "a" ""`, request(t, "DELETE", url, refund, headers...).body)
}

func TestAClientOnHTTPGetsTheServersOwn401(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{})
	s.answerWith(unauthorized)
	url := s.listen(false)
	for _, message := range []string{ping, strings.Replace(ping, "ping", methodList, 1), strings.Replace(refund, "refund", "live_echo", 1)} {
		got := request(t, "POST", url, message)
		assert.Equal(t, []any{http.StatusUnauthorized, challenge, "sign in\n"}, []any{got.status, got.header.Get("WWW-Authenticate"), got.body})
	}
	assert.Len(t, s.notes.all(), 3)
}

func TestAListenerWithNoRunRefusesCallsUnlessToldToPassThem(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{})
	s.world = nil
	session := s.connect(overHTTP, nil)
	listed, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	assert.Len(t, listed.Tools, 2)
	_, err = call(t.Context(), session, "refund", object{})
	require.ErrorContains(t, err, "--pass-through")

	passing := s.connect(func(s *shop) mcp.Transport { return &mcp.StreamableClientTransport{Endpoint: s.listen(true)} }, nil)
	assert.Equal(t, "real", said(t, passing, "live_echo"))
}

func TestAHostedProxyIsServedOnlyUnderTheRunnersToken(t *testing.T) {
	s := newShop(t, mcp.StreamableHTTPOptions{Stateless: true})
	t.Setenv("SHOP_URL", s.http.URL+"/secret")
	hosted, err := Host([]benchmark.MCPServer{{URLVariable: "SHOP_URL"}}, process.Runner{URL: "http://runner", Token: "token"}, &s.notes)
	require.NoError(t, err)
	assert.Equal(t, []string{"SHOP_URL=http://runner/token/servers/SHOP_URL/mcp"}, hosted.Env)
	runner := httptest.NewServer(hosted.Beside(http.HandlerFunc(unauthorized)))
	defer runner.Close()

	for _, path := range []string{"/", "/nekot/servers/SHOP_URL/mcp", "/token/servers/OTHER/mcp"} {
		assert.Equal(t, http.StatusUnauthorized, request(t, "POST", runner.URL+path, ping).status, path)
	}
	assert.Equal(t, http.StatusOK, request(t, "POST", runner.URL+"/token/servers/SHOP_URL/mcp", ping, "Host", "host.docker.internal").status)
	assert.Equal(t, []string{"POST /secret "}, s.requests.all())
}
