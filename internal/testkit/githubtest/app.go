package githubtest

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/stretchr/testify/require"
)

// AppID is the App that InstallApp installs.
const AppID = 77

// InstallApp lets an App take the repository's token, and returns its private key's file.
func (s *Server) InstallApp(t testing.TB) (keyFile string) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	keyFile = filepath.Join(t.TempDir(), "app.pem")
	require.NoError(t, os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}), 0o600))

	asApp := func(pattern string, body map[string]any) {
		s.Mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if !isApp(r, &key.PublicKey) {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			_ = json.NewEncoder(w).Encode(body) // the client will notice
		})
	}
	asApp("GET /repos/"+Repository+"/installation", map[string]any{"id": 5})
	asApp("POST /app/installations/5/access_tokens", map[string]any{"token": Token})
	s.handle("GET /repos/"+Repository+"/pulls/{number}", func(http.Header, *http.Request) (int, any) {
		return http.StatusOK, map[string]any{"head": map[string]string{"sha": HeadSHA}}
	})
	return keyFile
}

func isApp(r *http.Request, key *rsa.PublicKey) bool {
	token, err := jwt.ParseSigned(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), []jose.SignatureAlgorithm{jose.RS256})
	var claims jwt.Claims
	return err == nil && token.Claims(key, &claims) == nil &&
		claims.Validate(jwt.Expected{Issuer: strconv.Itoa(AppID)}) == nil && claims.Expiry != nil && time.Until(claims.Expiry.Time()) <= 10*time.Minute
}
