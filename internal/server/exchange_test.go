package server_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/server/serveconfig"
	"github.com/benchcol/benchcol/internal/testkit/authtest"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

func TestTheExchangeRefusesEveryOtherIdentity(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	s := servertest.Start(t, servertest.Linked(issuer))
	payload := strings.Split(issuer.Token(nil), ".")[1]

	for name, test := range map[string]struct{ token, reason string }{
		"another audience":   {issuer.Token(authtest.Claims{"aud": "https://other.example.com"}), "audience"},
		"another repository": {issuer.Token(authtest.Claims{"repository_id": "7"}), "not linked"},
		"no repository":      {issuer.Token(authtest.Claims{"repository_id": nil}), "not linked"},
		"another issuer":     {issuer.Token(authtest.Claims{"iss": "https://other.example.com"}), "different provider"},
		"expired":            {issuer.Token(authtest.Claims{"exp": time.Now().Add(-time.Minute).Unix()}), "expired"},
		"no expiry":          {issuer.Token(authtest.Claims{"exp": nil}), "refused"},
		"not valid yet":      {issuer.Token(authtest.Claims{"nbf": time.Now().Add(time.Hour).Unix()}), "nbf"},
		"no workflow run":    {issuer.Token(authtest.Claims{"run_id": ""}), "no workflow run"},
		"another key":        {authtest.NewIssuer(t).Token(authtest.Claims{"iss": issuer.URL}), "signature"},
		"unsigned":           {base64.RawURLEncoding.EncodeToString([]byte(`{"alg":"none"}`)) + "." + payload + ".", "malformed"},
		"empty":              {"", "malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			got := exchange(t, s, test.token)
			assert.Equal(t, http.StatusUnauthorized, got.status)
			assert.Contains(t, got.body, test.reason)
		})
	}
}

func TestRunTokensReadCasesOnlyWhereAllowed(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	settings := servertest.Linked(issuer)
	settings.AllowCases = false
	s := servertest.Start(t, settings)
	recording, _ := pinOne(t, s)

	var token api.RunToken
	exchange(t, s, issuer.Token(nil)).decode(t, &token)
	assert.Equal(t, []string{"runs:write"}, token.Scopes)
	assert.WithinDuration(t, time.Now().Add(time.Hour), token.ExpiresAt, 10*time.Minute)

	_, err := newClient(t, s, issuer.JobEnv(nil)).Recording(t.Context(), recording.ID)
	assert.ErrorContains(t, err, "--github-allow-cases")
}

func TestTheExchangeIsRetriedWhileTheIssuerIsDown(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	issuer.Down.Store(true)
	s := servertest.Start(t, servertest.Linked(issuer))
	assert.Equal(t, http.StatusServiceUnavailable, exchange(t, s, issuer.Token(nil)).status)
	issuer.Down.Store(false)
	assert.Equal(t, http.StatusOK, exchange(t, s, issuer.Token(nil)).status)
}

func TestAJobRenewsARunTokenThatHasEnded(t *testing.T) {
	issuer := authtest.NewIssuer(t)
	settings := servertest.Linked(issuer)
	settings.Configs = []string{servertest.Config(t, "extensions: {bench_server: {github: {token_lifetime: 2s}}}")}
	s := servertest.Start(t, settings)
	recording, _ := pinOne(t, s)
	client := newClient(t, s, issuer.JobEnv(nil))
	_, err := client.Recording(t.Context(), recording.ID)
	require.NoError(t, err)

	later := runToken(t, s, issuer, nil)
	require.Eventually(t, func() bool {
		return send(t, s, "GET "+api.Prefix+"/versions", later, nil).status == http.StatusUnauthorized
	}, time.Minute, 100*time.Millisecond)
	got, err := client.Recording(t.Context(), recording.ID)
	require.NoError(t, err)
	assert.Equal(t, recording.Bytes, got.Bytes)
}

func TestAJobIsToldWhenNoRepositoryIsLinked(t *testing.T) {
	s := servertest.Start(t, serveconfig.Settings{})
	_, err := newClient(t, s, authtest.NewIssuer(t).JobEnv(nil)).Recording(t.Context(), "rec_1")
	assert.ErrorContains(t, err, "no linked GitHub repository")
}
