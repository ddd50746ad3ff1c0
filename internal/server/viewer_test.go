package server_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server"
	"github.com/benchcol/benchcol/internal/store"
	"github.com/benchcol/benchcol/internal/testkit/servertest"
)

type noMetrics struct{}

func (noMetrics) Refused(context.Context, int)              {}
func (noMetrics) TaskEnded(context.Context, string, string) {}

// startBare runs the handlers with no collector around them.
func startBare(t *testing.T, viewer http.Handler) *servertest.Server {
	t.Helper()
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "bench.db"))
	require.NoError(t, err)
	handlers := server.New(db, server.Settings{Viewer: viewer, MaxInFlight: 1, Logger: zap.NewNop(), Metrics: noMetrics{}})
	handlers.SetReady(true)
	listening := httptest.NewServer(handlers.Handler(http.NotFoundHandler()))
	t.Cleanup(func() {
		listening.Close()
		handlers.Close()
		require.NoError(t, db.Close())
	})
	return &servertest.Server{URL: listening.URL, DB: db}
}

func TestABrowserReachesTheViewerWithAKeyAsItsPassword(t *testing.T) {
	s := startBare(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "admin: ", auth.CallerFrom(r.Context()).Can(auth.Admin))
	}))
	browse := func(route string, scope auth.Scope, site string) reply {
		password := base64.StdEncoding.EncodeToString([]byte("anyone:" + s.Key(t, scope).Secret))
		return send(t, s, route, "", nil, "Authorization", "Basic "+password, "Sec-Fetch-Site", site)
	}
	assert.Contains(t, send(t, s, "GET /", "", nil).header.Get("WWW-Authenticate"), "Basic")
	assert.Equal(t, "admin: false", browse("GET /runs/1", auth.CasesRead, "none").body)
	assert.Equal(t, "admin: true", browse("POST /channels", auth.Admin, "same-origin").body)
	assert.Equal(t, http.StatusForbidden, browse("GET /", auth.RunsWrite, "none").status)
	assert.Equal(t, http.StatusForbidden, browse("POST /channels", auth.CasesRead, "same-origin").status)
	assert.Equal(t, http.StatusForbidden, browse("POST /channels", auth.Admin, "cross-site").status)
}

// A 401 would make a sender drop its spans.
func TestAStoreThatIsDownIsNoRefusal(t *testing.T) {
	s := startBare(t, nil)
	key := s.Key(t, auth.SpansWrite).Secret
	assert.Equal(t, http.StatusOK, send(t, s, "GET /readyz", "", nil).status)
	require.NoError(t, s.DB.Close())

	assert.Equal(t, http.StatusServiceUnavailable, send(t, s, "POST /v1/traces", key, spansJSON(t, "run_1")).status)
	assert.Equal(t, http.StatusServiceUnavailable, send(t, s, "GET /readyz", "", nil).status)
	assert.Equal(t, http.StatusOK, send(t, s, "GET /healthz", "", nil).status)
}
