package server_test

import (
	"crypto/rand"
	"maps"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc/codes"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server"
	"github.com/benchcol/benchcol/internal/testkit/authtest"
	"github.com/benchcol/benchcol/internal/testkit/porttest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

// public are the routes that need no credential.
var public = []string{"GET /healthz", "GET /readyz", "GET " + api.ExchangePath, "POST " + api.ExchangePath}

// guarded gives every other route's scopes, apart from admin.
var guarded = map[string][]auth.Scope{
	"POST /v1/traces": {auth.SpansWrite},
	"POST /v1/logs":   {auth.SpansWrite},

	"GET /api/bench/v1/recordings":      {auth.CasesRead},
	"GET /api/bench/v1/recordings/{id}": {auth.CasesRead},
	"GET /api/bench/v1/versions":        {auth.CasesRead, auth.RunsRead},
	"GET /api/bench/v1/versions/{id}":   {auth.CasesRead, auth.RunsRead},
	"POST /api/bench/v1/versions":       {auth.CasesWrite, auth.RunsWrite},
	"POST /api/bench/v1/recordings":     {auth.CasesWrite},
	"POST /api/bench/v1/surrogate-key":  {auth.CasesWrite},
	"GET /api/bench/v1/erased-values":   {auth.CasesWrite},
	"POST /api/bench/v1/erasures":       {auth.Admin},
	"POST /api/bench/v1/successors":     {auth.Admin},

	"GET /api/bench/v1/versions/{id}/state": {auth.RunsRead, auth.RunsWrite},
	"GET /api/bench/v1/runs":                {auth.RunsRead},
	"POST /api/bench/v1/runs":               {auth.RunsWrite},
	"GET /api/bench/v1/runs/{id}":           {auth.RunsRead, auth.RunsWrite},
	"POST /api/bench/v1/runs/{id}/close":    {auth.RunsWrite},
	"POST /api/bench/v1/results":            {auth.RunsWrite},
	"GET /api/bench/v1/channels":            {auth.RunsRead, auth.RunsWrite},
	"DELETE /api/bench/v1/channels/{tool}":  {auth.Admin},
}

func TestTheTableOfAccessHasEveryRoute(t *testing.T) {
	assert.ElementsMatch(t, append(server.Patterns(), "POST /v1/traces", "POST /v1/logs"), slices.AppendSeq(slices.Clone(public), maps.Keys(guarded)))
}

// badCredentials gives, by the reason for refusing it, each kind of credential
// that must open nothing.
func badCredentials(t *testing.T, s *servertest.Server, issuer *authtest.Issuer) map[string]string {
	t.Helper()
	revoked := s.Key(t, auth.Admin)
	require.Equal(t, http.StatusOK, send(t, s, "GET "+api.Prefix+"/versions", revoked.Secret, nil).status)
	require.NoError(t, s.DB.RevokeCredential(t.Context(), revoked.ID))
	expired, err := auth.CreateKey(t.Context(), s.DB, "expired", []string{"admin"}, time.Nanosecond)
	require.NoError(t, err)

	// Run tokens from a server that had this store and other settings.
	tokenFrom := func(link auth.Link) string {
		link.Issuer, link.Audience, link.AllowCases = issuer.URL, authtest.Audience, true
		exchange := auth.NewExchange(link)
		defer exchange.Close()
		token, err := exchange.Redeem(t.Context(), s.DB, issuer.Token(authtest.Claims{"repository_id": link.RepositoryID}))
		require.NoError(t, err)
		return token.Secret
	}
	return map[string]string{
		"no credential":             "",
		"unknown":                   "benchcol_key_" + rand.Text(),
		"revoked":                   revoked.Secret,
		"expired":                   expired.Secret,
		"credential expired":        tokenFrom(auth.Link{RepositoryID: authtest.RepositoryID, TokenLifetime: time.Nanosecond}),
		"not linked":                tokenFrom(auth.Link{RepositoryID: "7", TokenLifetime: time.Hour}),
		"neither a bench key":       issuer.Token(nil),
		"bench key nor a run token": issuer.Token(authtest.Claims{"aud": "https://other.example.com"}),
	}
}

func TestEveryRouteRefusesBadCredentials(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	settings := servertest.Linked(issuer)
	settings.GRPCListen = porttest.Address(t)
	s := servertest.Start(t, settings)
	recording, _ := pinOne(t, s)

	for reason, secret := range badCredentials(t, s, issuer) {
		for _, pattern := range slices.AppendSeq([]string{"GET /", "POST /"}, maps.Keys(guarded)) { // the first two are the viewer's
			got := send(t, s, strings.Replace(pattern, "{id}", recording.ID, 1), secret, spansJSON(t, "run_1"))
			assert.Equal(t, http.StatusUnauthorized, got.status, "%s: %s", pattern, reason)
			assert.Contains(t, got.body, reason, pattern)
			assert.False(t, secret != "" && strings.Contains(got.body, secret), "%s quotes the credential", pattern)
		}
		assert.Equal(t, codes.Unauthenticated, exportGRPC(t, s, secret, ptraceotlp.NewExportRequestFromTraces(spansOf("run_1"))), reason)
	}
	caseRuns, err := s.DB.CaseRuns(t.Context(), "run_1")
	require.NoError(t, err)
	assert.Empty(t, caseRuns)
}

func TestEveryRouteTakesItsOwnScopesAlone(t *testing.T) {
	settings := servertest.Linked(authtest.NewIssuer(t))
	settings.GRPCListen = porttest.Address(t)
	s := servertest.Start(t, settings)

	for _, scope := range auth.Scopes {
		key := s.Key(t, scope).Secret
		for pattern, scopes := range guarded {
			got := send(t, s, strings.Replace(pattern, "{id}", "none", 1), key, []byte("{}"))
			if scope == auth.Admin || slices.Contains(scopes, scope) {
				assert.Contains(t, []int{http.StatusOK, http.StatusBadRequest, http.StatusNotFound}, got.status, "%s with %s: %s", pattern, scope, got.body)
			} else {
				assert.Equal(t, http.StatusForbidden, got.status, "%s with %s: %s", pattern, scope, got.body)
			}
		}
		want := codes.PermissionDenied
		if scope == auth.Admin || scope == auth.SpansWrite {
			want = codes.OK
		}
		assert.Equal(t, want, exportGRPC(t, s, key, ptraceotlp.NewExportRequestFromTraces(spansOf("run_1"))), scope)
	}
}

func TestTheDocsListEveryRouteWithItsScopes(t *testing.T) {
	page, err := os.ReadFile("../../docs/api.md")
	require.NoError(t, err)
	for _, pattern := range public {
		assert.Contains(t, string(page), "| `"+pattern+"` |")
	}
	for pattern, scopes := range guarded {
		assert.Contains(t, string(page), "| `"+pattern+"` | `"+auth.JoinScopes(scopes, "` or `")+"`")
	}
}
