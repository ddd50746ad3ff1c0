package server

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"unicode/utf8"

	"go.opentelemetry.io/collector/client"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/format/benchspan"
)

// admit finds the caller, who must hold one of the scopes.
func (s *Server) admit(ctx context.Context, secret string, scopes []auth.Scope) (auth.Caller, error) {
	if s.settings.NoAuth {
		return auth.Caller{Owner: "local", Scopes: []auth.Scope{auth.Admin}}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	caller, err := auth.Authenticate(ctx, s.db, s.exchange, secret)
	if err != nil {
		return caller, err
	}
	return caller, requireScope(caller, scopes)
}

func requireScope(caller auth.Caller, scopes []auth.Scope) error {
	if caller.Can(scopes...) {
		return nil
	}
	needed := auth.JoinScopes(scopes, " or ")
	if caller.Job != nil && scopes[0] == auth.CasesRead {
		needed += ", which run tokens get from `benchcol serve --github-allow-cases`"
	}
	return fail(http.StatusForbidden, "the credential lacks the scope %s", needed)
}

// guard lets only callers with one of the scopes through to next.
func (s *Server) guard(scopes []auth.Scope, next handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		caller, err := s.admit(r.Context(), secretOf(r), scopes)
		if err != nil {
			return err
		}
		return next(w, r.WithContext(auth.WithCaller(r.Context(), caller)))
	}
}

// secretOf also takes the password of basic authentication.
func secretOf(r *http.Request) string {
	if _, password, ok := r.BasicAuth(); ok {
		return strings.TrimSpace(password)
	}
	return bearer(r.Header.Get("Authorization"))
}

func bearer(header string) string {
	if scheme, secret, _ := strings.Cut(header, " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(secret)
	}
	return ""
}

// admitSender checks the sender of an OTLP request. One that may not write
// every run's spans is bound to its open runs, which bench_stamp enforces.
func (s *Server) admitSender(ctx context.Context, secret string) (context.Context, error) {
	caller, err := s.admit(ctx, secret, []auth.Scope{auth.SpansWrite, auth.RunsWrite})
	if err != nil || caller.Can(auth.SpansWrite) {
		return ctx, err
	}
	lookup, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	runs, err := s.db.OpenRunsOf(lookup, caller.Owner)
	if err != nil {
		return ctx, err
	}
	if len(runs) == 0 {
		return ctx, fail(http.StatusForbidden, "the credential has no open run, and lacks the scope %s", auth.SpansWrite)
	}
	info := client.FromContext(ctx)
	info.Auth = benchspan.BoundRuns(runs)
	return client.NewContext(ctx, info), nil
}

// checkText refuses a path or query that no id or label holds, and that
// PostgreSQL would not take as text.
func checkText(r *http.Request) error {
	query, err := url.QueryUnescape(r.URL.RawQuery)
	if text := r.URL.Path + "?" + query; err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return fail(http.StatusBadRequest, "the path and the query must be UTF-8 text")
	}
	return nil
}

// checkOrigin stops a web page from using a visitor's access: their
// session, or a server without auth on their machine under a rebound name.
func (s *Server) checkOrigin(r *http.Request) error {
	if s.settings.NoAuth && !api.IsLoopback(r.Host) {
		return fail(http.StatusForbidden, "a server without auth answers only as localhost")
	}
	if err := s.crossOrigin.Check(r); err != nil {
		return fail(http.StatusForbidden, "%v", err)
	}
	return nil
}
