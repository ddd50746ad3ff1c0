package viewer

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"sync"

	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/store"
)

//go:embed templates
var templateFiles embed.FS

// Every command links this package, and only two need its templates.
var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(templateFuncs).ParseFS(templateFiles, "templates/*.html"))
})

const maxFormBytes = 256 << 10

// The sections of the navigation.
const (
	sectionRuns       = "Runs"
	sectionRecordings = "Recordings"
	sectionSuites     = "Suites"
	sectionSettings   = "Settings"
)

// page is a template and what it shows.
type page struct {
	template string
	status   int // if it is not 200
	Title    string
	Section  string
	// Trail leads from the section to the page's parent.
	Trail []link
	// Reload has the browser ask again, since part of the page is still to come.
	Reload bool
	Data   any

	// The frame says who is reading, and what. A page for someone Outside has no sections.
	Reader  auth.Caller
	Project *Project
	Outside bool
}

type link struct{ Text, URL string }

// refusal is a request's own fault, in words for the person who made it.
type refusal struct {
	status  int
	message string
	// form is shown in place of a page with only the message, if it is set.
	form *page
}

func (r *refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return &refusal{status: status, message: fmt.Sprintf(format, args...)}
}

func (v *viewer) serve(build func(*http.Request) (page, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p, err := build(r)
		if err == nil {
			err = write(w, cmp.Or(p.status, http.StatusOK), v.framed(r, p))
		}
		if err != nil {
			v.writeError(w, r, err)
		}
	})
}

// act handles a form, and sends the browser to the address that do gives, so that a
// reload repeats nothing.
func (v *viewer) act(do func(*http.Request) (next string, err error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
		if err := r.ParseForm(); err != nil {
			v.writeError(w, r, refuse(http.StatusBadRequest, "The form cannot be read: %v.", err))
			return
		}
		next, err := do(r)
		if err != nil {
			v.writeError(w, r, err)
			return
		}
		http.Redirect(w, r, next, http.StatusSeeOther)
	})
}

func (v *viewer) framed(r *http.Request, p page) page {
	p.Reader, p.Project = auth.CallerFrom(r.Context()), v.Project
	return p
}

func problemPage(status int, message string) page {
	return page{template: "error", Title: http.StatusText(status), Data: message}
}

// write sends a page whole or not at all.
func write(w http.ResponseWriter, status int, p page) error {
	var body bytes.Buffer
	if err := templates().ExecuteTemplate(&body, p.template+".html", p); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // the browser has hung up
	return nil
}

func (v *viewer) writeError(w http.ResponseWriter, r *http.Request, err error) {
	problem, isRefusal := errors.AsType[*refusal](err)
	switch {
	case isRefusal:
	case errors.Is(err, store.ErrNotFound):
		problem = &refusal{status: http.StatusNotFound, message: fmt.Sprintf("This store does not have it, or no longer does (%v).", err)}
	case r.Context().Err() != nil:
		return
	case v.Project != nil:
		v.Failed(err)
		problem = &refusal{status: http.StatusInternalServerError, message: err.Error()}
	default:
		v.Failed(err)
		problem = &refusal{status: http.StatusInternalServerError, message: "The page could not be made. The server's log says why."}
	}
	shown := cmp.Or(problem.form, new(problemPage(problem.status, problem.message)))
	if err := write(w, problem.status, v.framed(r, *shown)); err != nil {
		v.Failed(err)
	}
}
