package server

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/show/viewer"
)

const maxSignInBytes = 64 << 10

func (s *Server) mountViewer(mux *http.ServeMux) {
	if s.settings.Viewer == nil {
		mux.Handle("/", s.serve(noSuchRoute))
		return
	}
	page := func(h handler) http.Handler { return s.serveOr(h, s.writePageProblem) }
	// The sign-in page needs its styles, and they are the same in every binary.
	mux.Handle("GET /static/{file}", s.settings.Viewer)
	mux.Handle("GET "+viewer.SignInPath, page(s.offerSignIn))
	mux.Handle("POST "+viewer.SignInPath, page(s.signIn))
	mux.Handle("POST "+viewer.SignOutPath, page(s.signOut))
	mux.Handle("/", page(s.view))
}

// writePageProblem gives a browser a page, and a program JSON.
func (s *Server) writePageProblem(w http.ResponseWriter, r *http.Request, problem *api.Error) {
	if !strings.Contains(r.Header.Get("Accept"), "text/html") {
		writeProblem(w, r, problem)
		return
	}
	if needsKey := problem.Status == http.StatusUnauthorized || problem.Status == http.StatusForbidden && s.checkOrigin(r) == nil; !needsKey {
		viewer.WriteProblem(w, problem.Status, problem.Message)
		return
	}
	if problem.Status == http.StatusUnauthorized {
		// A challenge for Basic would open the browser's own box, which hides the reason.
		w.Header().Set("WWW-Authenticate", `Bearer realm="benchcol"`)
	}
	form := viewer.SignIn{Next: returnPath(r), Reason: problem.Message}
	if r.Method == http.MethodGet && secretOf(r) == "" && sessionOf(r) == "" && problem.Status == http.StatusUnauthorized {
		form.Reason = ""
	}
	viewer.WriteSignIn(w, problem.Status, form)
}

// returnPath is the page to show after signing in. It is never on another site.
func returnPath(r *http.Request) string {
	asked := r.URL.RequestURI()
	switch {
	case r.URL.Path == viewer.SignInPath:
		asked = r.FormValue("next")
	case r.Method != http.MethodGet:
		asked = r.Referer()
	}
	parsed, err := url.Parse(asked)
	if err != nil || parsed.Path == viewer.SignInPath {
		return "/"
	}
	local := url.URL{Path: parsed.Path, RawPath: parsed.RawPath, RawQuery: parsed.RawQuery}
	return "/" + strings.TrimLeft(local.RequestURI(), "/")
}

func (s *Server) view(w http.ResponseWriter, r *http.Request) error {
	scope := auth.Admin
	if r.Method == http.MethodGet || r.Method == http.MethodHead {
		scope = auth.CasesRead
	}
	caller, err := s.admitReader(r, scope)
	if err == nil {
		s.settings.Viewer.ServeHTTP(w, r.WithContext(auth.WithCaller(r.Context(), caller)))
	}
	return err
}

// admitReader puts a session before a password, since a browser goes on sending a
// password that it was once given.
func (s *Server) admitReader(r *http.Request, scope auth.Scope) (auth.Caller, error) {
	session := sessionOf(r)
	if session == "" || s.settings.NoAuth || bearer(r.Header.Get("Authorization")) != "" {
		return s.admitKey(r.Context(), secretOf(r), scope)
	}
	ctx, cancel := context.WithTimeout(r.Context(), lookupTimeout)
	defer cancel()
	caller, err := auth.ResumeSession(ctx, s.db, session)
	if err != nil {
		return caller, err
	}
	return caller, requireScope(caller, anyOf(scope))
}

func (s *Server) admitKey(ctx context.Context, secret string, scope auth.Scope) (auth.Caller, error) {
	caller, err := s.admit(ctx, secret, anyOf(scope))
	if err == nil && caller.Job != nil {
		err = fail(http.StatusForbidden, "the viewer shows every run, so it takes a bench key and no run token")
	}
	return caller, err
}

func (s *Server) offerSignIn(w http.ResponseWriter, r *http.Request) error {
	if s.settings.NoAuth {
		return goTo(w, returnPath(r))
	}
	viewer.WriteSignIn(w, http.StatusOK, viewer.SignIn{Next: returnPath(r)})
	return nil
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxSignInBytes)
	if err := r.ParseForm(); err != nil {
		return fail(http.StatusBadRequest, "the form cannot be read")
	}
	if s.settings.NoAuth {
		return goTo(w, returnPath(r))
	}
	key := strings.TrimSpace(r.PostForm.Get("key"))
	if key == "" {
		return fail(http.StatusUnauthorized, "the field for the key was empty")
	}
	if _, err := s.admitKey(r.Context(), key, auth.CasesRead); err != nil {
		return err
	}
	if err := auth.EndSession(r.Context(), s.db, sessionOf(r)); err != nil {
		return err
	}
	session, err := auth.OpenSession(r.Context(), s.db, key)
	if err != nil {
		return err
	}
	setSession(w, r, session.Secret, int(time.Until(session.ExpiresAt).Seconds()))
	return goTo(w, returnPath(r))
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := auth.EndSession(r.Context(), s.db, sessionOf(r)); err != nil {
		return err
	}
	setSession(w, r, "", -1)
	return goTo(w, viewer.SignInPath)
}

// goTo leaves the path as it is, where http.Redirect would clean it.
func goTo(w http.ResponseWriter, path string) error {
	w.Header().Set("Location", path)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

// cookieName has the port, since a browser shares a host's cookies among its ports.
func cookieName(r *http.Request) string {
	return "benchcol_session" + (&url.URL{Host: r.Host}).Port()
}

func sessionOf(r *http.Request) string {
	if cookie, err := r.Cookie(cookieName(r)); err == nil {
		return cookie.Value
	}
	return ""
}

func setSession(w http.ResponseWriter, r *http.Request, secret string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: secret, Path: "/", MaxAge: seconds, HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // a pull request links to its run
		// Behind a proxy that ends TLS, only the form's origin shows it.
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https://"),
	})
}
