package server_test

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

// tab is a browser that keeps one cookie, and follows no redirect.
type tab struct {
	t      *testing.T
	url    string
	cookie *http.Cookie
}

func (b *tab) ask(route string, form url.Values, headers ...string) reply {
	b.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(b.t.Context(), method, b.url+path, strings.NewReader(form.Encode()))
	require.NoError(b.t, err)
	request.Close = true
	request.Header.Set("Accept", "text/html,*/*")
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if b.cookie != nil {
		request.AddCookie(b.cookie)
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(b.t, err)
	defer response.Body.Close()
	for _, b.cookie = range response.Cookies() {
		if b.cookie.MaxAge < 0 {
			b.cookie = nil
		}
	}
	body, err := io.ReadAll(response.Body)
	require.NoError(b.t, err)
	return reply{response.StatusCode, response.Header, string(body)}
}

func (b *tab) signIn(key string, headers ...string) reply {
	b.t.Helper()
	return b.ask("POST /sign-in", url.Values{"key": {key}}, headers...)
}

func TestASessionOpensTheViewerAloneAndEndsOnSigningOut(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{})
	key, err := auth.CreateKey(t.Context(), s.DB, "<b>Support</b> team", []string{"admin"}, 0)
	require.NoError(t, err)
	b := &tab{t: t, url: s.URL}

	asked := b.ask("GET /suites?forks=2", nil)
	assert.Equal(t, http.StatusUnauthorized, asked.status)
	assert.NotContains(t, asked.header.Get("WWW-Authenticate"), "Basic", "the browser's own box stays shut")
	assert.Contains(t, asked.body, `name="next" value="/suites?forks=2"`)
	assert.NotContains(t, asked.body, `role="alert"`, "a first visit is no error")
	assert.Contains(t, asked.header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
	assert.Equal(t, http.StatusOK, b.ask("GET /static/base.css", nil).status)

	assert.Equal(t, http.StatusSeeOther, b.signIn(" "+key.Secret+"\n").status)
	session := b.cookie
	assert.True(t, session.HttpOnly)
	assert.False(t, session.Secure)
	assert.Equal(t, http.SameSiteLaxMode, session.SameSite)
	assert.InDelta(t, 7*24*3600, session.MaxAge, 60)
	assert.NotContains(t, session.Value, key.Secret)
	assert.Regexp(t, `(?s)&lt;b&gt;Support&lt;/b&gt; team</bdi>.*Sign out`, b.ask("GET /", nil).body)

	assert.Equal(t, http.StatusUnauthorized, b.ask("GET "+api.Prefix+"/runs", nil).status)
	assert.Equal(t, http.StatusUnauthorized, send(t, s, "GET "+api.Prefix+"/runs", session.Value, nil).status)
	assert.Equal(t, http.StatusUnauthorized, (&tab{t, s.URL, &http.Cookie{Name: session.Name, Value: key.Secret}}).ask("GET /", nil).status)
	keys, err := s.DB.Keys(t.Context())
	require.NoError(t, err)
	assert.Len(t, keys, 1, "a session is no key")
	for _, route := range []string{"POST /sign-out", "POST /sign-in", "POST /settings/close-channel"} {
		assert.Equal(t, http.StatusForbidden, b.ask(route, url.Values{"key": {key.Secret}}, "Origin", "https://other.example").status, route)
	}

	for range 2 {
		assert.Equal(t, "/sign-in", b.ask("POST /sign-out", nil).header.Get("Location"))
	}
	assert.Nil(t, b.cookie)
	b.cookie = session
	assert.Contains(t, b.ask("GET /", nil).body, "Your session has ended.", "a copy of the cookie is worth nothing")
	assert.Equal(t, http.StatusOK, b.ask("GET /", nil, "Authorization", "Bearer "+key.Secret).status)
}

func TestTheSignInPageSaysWhyAKeyIsRefused(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{})
	revoked := s.Key(t, auth.CasesRead)
	signedIn := &tab{t: t, url: s.URL}
	signedIn.signIn(revoked.Secret)
	require.NoError(t, s.DB.RevokeCredential(t.Context(), revoked.ID))
	assert.Regexp(t, `(?s)was revoked at.*name="key"`, signedIn.ask("GET /", nil).body)
	expired, err := auth.CreateKey(t.Context(), s.DB, "old", []string{"admin"}, time.Nanosecond)
	require.NoError(t, err)

	for reason, key := range map[string]string{
		"was revoked at": revoked.Secret, "expired at": expired.Secret, "lacks the scope cases:read": s.Key(t, auth.RunsWrite).Secret,
		"unknown to this server": "benchcol_key_mistyped", "neither a bench key": "hunter2", "was empty": "\t",
	} {
		b := &tab{t: t, url: s.URL}
		refused := b.signIn(key)
		assert.Regexp(t, `(?s)`+reason+`.*name="key"`, refused.body)
		assert.NotContains(t, refused.body, key)
		assert.Nil(t, b.cookie)
	}
}

func TestAReaderWhoLacksAScopeCanChangeKeys(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{})
	b := &tab{t: t, url: s.URL}
	b.signIn(s.Key(t, auth.CasesRead).Secret)
	reader := b.cookie
	refused := b.ask("POST /settings/close-channel", nil, "Referer", s.URL+"/settings")
	assert.Equal(t, http.StatusForbidden, refused.status)
	assert.Regexp(t, `(?s)lacks the scope admin.*name="next" value="/settings"`, refused.body)

	b.signIn(s.Key(t, auth.Admin).Secret)
	assert.Equal(t, http.StatusSeeOther, b.ask("POST /settings/close-channel", nil, "Authorization", "Basic OnN0YWxl").status, "a remembered password is passed over")
	assert.Equal(t, http.StatusUnauthorized, (&tab{t, s.URL, reader}).ask("GET /", nil).status)
}

func TestSigningInLeadsOnlyToThisServersPages(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{})
	key, b := s.Key(t, auth.CasesRead).Secret, &tab{t: t, url: s.URL}
	for next, want := range map[string]string{
		"/runs/a%2Fb?q=x+y": "/runs/a%2Fb?q=x+y", "": "/", "/sign-in": "/", "https://other.example/x": "/x", "//other.example": "/", "///other.example": "/other.example",
		`/\other.example`: "/%5Cother.example", "/\t/other.example": "/", "javascript:alert(1)": "/", "https://a.example//other.example": "/other.example",
	} {
		assert.Equal(t, want, b.ask("POST /sign-in", url.Values{"key": {key}, "next": {next}}).header.Get("Location"), next)
	}

	b.signIn(key, "Origin", "https://bench.example.com", "Sec-Fetch-Site", "same-origin")
	assert.True(t, b.cookie.Secure, "behind a TLS proxy")
}

func TestAServerWithoutAuthAsksForNoKey(t *testing.T) {
	b := &tab{t: t, url: servertest.Start(t, serveconfig.Settings{NoAuth: true}).URL}
	assert.Equal(t, "/", b.ask("GET /sign-in", nil).header.Get("Location"))
	assert.NotContains(t, b.ask("GET /", nil).body, "Sign out")
}
