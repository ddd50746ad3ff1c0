// Package authtest is GitHub Actions' identity provider, on loopback.
package authtest

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/require"
)

// The claims of a token, unless a test gives others.
const (
	Audience     = "https://bench.example.com"
	RepositoryID = "41"
	Commit       = "1111111111111111111111111111111111111111"
)

const (
	keyID        = "only"
	requestToken = "identity-request-token"
)

// Claims replace the defaults, which are those of a push to main.
type Claims map[string]any

// Issuer publishes its key, and mints tokens as a job's runner does.
type Issuer struct {
	URL string
	// Down makes it answer 503.
	Down atomic.Bool

	key  *rsa.PrivateKey
	jobs sync.Map // of Claims, by the name in the job's request URL
}

// NewIssuer starts an issuer with a key of its own.
func NewIssuer(tb testing.TB) *Issuer {
	tb.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(tb, err)
	issuer := &Issuer{key: key}
	discovery := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: keyID, Algorithm: oidc.RS256}}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case issuer.Down.Load():
			http.Error(w, "down", http.StatusServiceUnavailable)
		case r.URL.Path == "/mint":
			issuer.mint(w, r)
		default:
			discovery.ServeHTTP(w, r)
		}
	}))
	tb.Cleanup(server.Close)
	issuer.URL = server.URL
	discovery.SetIssuer(server.URL)
	return issuer
}

// Token signs an identity token.
func (i *Issuer) Token(claims Claims) string {
	all := Claims{
		"iss": i.URL, "aud": Audience, "exp": time.Now().Add(5 * time.Minute).Unix(),
		"repository": "acme/shop", "repository_id": RepositoryID, "run_id": "1",
		"event_name": "push", "ref": "refs/heads/main", "sha": Commit,
	}
	maps.Copy(all, claims)
	encoded, _ := json.Marshal(all) // strings and numbers
	return oidctest.SignIDToken(i.key, keyID, oidc.RS256, string(encoded))
}

// JobEnv gives the variables with which a job mints tokens that have these claims.
func (i *Issuer) JobEnv(claims Claims) map[string]string {
	name := rand.Text()
	i.jobs.Store(name, claims)
	return map[string]string{"ACTIONS_ID_TOKEN_REQUEST_URL": i.URL + "/mint?job=" + name, "ACTIONS_ID_TOKEN_REQUEST_TOKEN": requestToken}
}

func (i *Issuer) mint(w http.ResponseWriter, r *http.Request) {
	job, known := i.jobs.Load(r.FormValue("job"))
	if !known || r.Header.Get("Authorization") != "Bearer "+requestToken {
		http.Error(w, "unknown job", http.StatusUnauthorized)
		return
	}
	claims := Claims{"aud": r.FormValue("audience")}
	maps.Copy(claims, job.(Claims))
	_ = json.NewEncoder(w).Encode(map[string]string{"value": i.Token(claims)})
}
