package viewer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
)

// Local guards a viewer that listens on loopback, where whoever connects is an
// admin. A web page in their browser is not: it comes under a rebound name, or
// from another origin.
func Local(next http.Handler) http.Handler {
	var crossOrigin http.CrossOriginProtection
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch origin := r.Header.Get("Origin"); {
		case !api.IsLoopback(r.Host):
			http.Error(w, "benchcol view answers only as localhost", http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host, crossOrigin.Check(r) != nil:
			http.Error(w, "benchcol view takes no request from another site's page", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r.WithContext(auth.WithCaller(r.Context(), auth.Caller{Scopes: []auth.Scope{auth.Admin}})))
		}
	})
}

// Listen takes the address of --listen, which must be on loopback.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, fmt.Errorf("--listen is %q, and must be a host and a port, such as localhost:4380", address)
	}
	if host = cmp.Or(host, "localhost"); !api.IsLoopback(host) {
		return nil, fmt.Errorf("--listen is %q, and must be on loopback, since the viewer shows case text and asks for no key; `benchcol serve` shows it to a team", address)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; --listen names another address", err)
	}
	return listener, nil
}

// Serve serves pages behind Local until ctx ends.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	pages := &http.Server{Handler: Local(handler), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = pages.Close() })() // Serve reports what matters
	if err := pages.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
