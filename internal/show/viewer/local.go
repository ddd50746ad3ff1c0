package viewer

import (
	"net/http"

	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/server"
)

// Local guards a viewer that listens on loopback, where whoever connects is an
// admin. A web page in their browser is not: it comes under a rebound name, or
// from another origin.
func Local(next http.Handler) http.Handler {
	var crossOrigin http.CrossOriginProtection
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !server.IsLoopback(r.Host):
			http.Error(w, "benchcol view answers only as localhost", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host, crossOrigin.Check(r) != nil:
			http.Error(w, "benchcol view takes no request from another site's page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r.WithContext(auth.WithCaller(r.Context(), auth.Caller{Scopes: []auth.Scope{auth.Admin}})))
		}
	})
}
