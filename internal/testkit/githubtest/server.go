// Package githubtest is a loopback GitHub that keeps to the documented limits.
package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"unicode/utf8"
)

// The one repository that the server has, and the token that may write to it.
const (
	Repository   = "acme/shop"
	RepositoryID = 41
	Token        = "ghs_loopbackOnlyToken"
)

// Comment is a pull request's comment.
type Comment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User User   `json:"user"`
}

// User is an author. Type is User or Bot.
type User struct {
	Login string `json:"login"`
	Type  string `json:"type"`
}

// Status is a commit status.
type Status struct {
	SHA         string
	State       string `json:"state"`
	Context     string `json:"context"`
	Description string `json:"description"`
}

// CheckRun is a check run.
type CheckRun struct {
	Name       string `json:"name"`
	HeadSHA    string `json:"head_sha"`
	Conclusion string `json:"conclusion"`
	Output     struct {
		Title   string `json:"title"`
		Summary string `json:"summary"`
	} `json:"output"`
}

// State is what the server has been sent.
type State struct {
	Requests  int
	Comments  []Comment
	Statuses  []Status
	CheckRuns []CheckRun
}

// Fault is an answer in place of the real one.
type Fault struct {
	Status int
	Header map[string]string
	// Method limits the fault to requests of that method.
	Method string
	// Applied lets the request take effect first, as when a gateway times out.
	Applied bool
}

// Server serves one pull request, whatever its number.
type Server struct {
	URL string
	// Mux takes further routes, which need no token.
	Mux *http.ServeMux

	mu     sync.Mutex
	state  State
	faults []Fault
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{Mux: http.NewServeMux()}
	const repo = "/repos/" + Repository
	s.handle("GET "+repo+"/issues/{number}/comments", s.listComments)
	s.handle("POST "+repo+"/issues/{number}/comments", s.writeComment)
	s.handle("PATCH "+repo+"/issues/comments/{id}", s.writeComment)
	s.handle("POST "+repo+"/statuses/{sha}", s.addStatus)
	s.handle("POST "+repo+"/check-runs", s.addCheckRun)
	s.handle("GET /user", func(http.Header, *http.Request) (int, any) { return refuse(http.StatusForbidden) })
	server := httptest.NewServer(s.Mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// State returns a copy of what the server holds.
func (s *Server) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return State{s.state.Requests, slices.Clone(s.state.Comments), slices.Clone(s.state.Statuses), slices.Clone(s.state.CheckRuns)}
}

// AddComment adds a person's comment.
func (s *Server) AddComment(body string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Comments = append(s.state.Comments, Comment{ID: len(s.state.Comments) + 1, Body: body, User: User{"reviewer", "User"}})
}

// Fail answers the next requests with faults, one each.
func (s *Server) Fail(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = faults
}

func refuse(status int) (int, any) {
	return status, map[string]string{"message": http.StatusText(status)}
}

func (s *Server) handle(pattern string, serve func(http.Header, *http.Request) (int, any)) {
	s.Mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.state.Requests++
		var fault Fault
		if len(s.faults) > 0 && cmp.Or(s.faults[0].Method, r.Method) == r.Method {
			fault, s.faults = s.faults[0], s.faults[1:]
		}
		status, body := refuse(http.StatusUnauthorized)
		if r.Header.Get("Authorization") == "Bearer "+Token && (fault.Status == 0 || fault.Applied) {
			status, body = serve(w.Header(), r)
		}
		if fault.Status != 0 {
			status, body = refuse(fault.Status)
		}
		for name, value := range fault.Header {
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // the client will notice
	})
}

func (s *Server) listComments(header http.Header, r *http.Request) (int, any) {
	size, _ := strconv.Atoi(r.FormValue("per_page"))
	page, _ := strconv.Atoi(r.FormValue("page"))
	size, page = min(cmp.Or(size, 30), 100), cmp.Or(page, 1)
	all := s.state.Comments
	if page*size < len(all) {
		header.Set("Link", fmt.Sprintf(`<%s%s?per_page=%d&page=%d>; rel="next"`, s.URL, r.URL.Path, size, page+1))
	}
	return http.StatusOK, append([]Comment{}, all[min((page-1)*size, len(all)):min(page*size, len(all))]...)
}

func (s *Server) writeComment(_ http.Header, r *http.Request) (int, any) {
	comment := Comment{ID: len(s.state.Comments) + 1, User: User{"github-actions[bot]", "Bot"}}
	if json.NewDecoder(r.Body).Decode(&comment) != nil || comment.Body == "" || utf8.RuneCountInString(comment.Body) > 65536 {
		return refuse(http.StatusUnprocessableEntity)
	}
	if r.Method == http.MethodPost {
		s.state.Comments = append(s.state.Comments, comment)
		return http.StatusCreated, comment
	}
	id, _ := strconv.Atoi(r.PathValue("id"))
	if id < 1 || id > len(s.state.Comments) {
		return refuse(http.StatusNotFound)
	}
	s.state.Comments[id-1].Body = comment.Body
	return http.StatusOK, s.state.Comments[id-1]
}

func (s *Server) addStatus(_ http.Header, r *http.Request) (int, any) {
	status := Status{SHA: r.PathValue("sha")}
	if json.NewDecoder(r.Body).Decode(&status) != nil || utf8.RuneCountInString(status.Description) > 140 ||
		!slices.Contains([]string{"error", "failure", "pending", "success"}, status.State) {
		return refuse(http.StatusUnprocessableEntity)
	}
	s.state.Statuses = append(s.state.Statuses, status)
	return http.StatusCreated, status
}

func (s *Server) addCheckRun(_ http.Header, r *http.Request) (int, any) {
	var run CheckRun
	if json.NewDecoder(r.Body).Decode(&run) != nil || run.Name == "" || run.HeadSHA == "" || run.Conclusion == "" ||
		run.Output.Title == "" || utf8.RuneCountInString(run.Output.Summary) > 65535 {
		return refuse(http.StatusUnprocessableEntity)
	}
	s.state.CheckRuns = append(s.state.CheckRuns, run)
	return http.StatusCreated, run
}
