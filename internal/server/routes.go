package server

import (
	"net/http"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
)

// route is open to a caller with any of its scopes, or to all if it has none.
type route struct {
	pattern string
	scopes  []auth.Scope
	handle  handler
}

func anyOf(scopes ...auth.Scope) []auth.Scope { return scopes }

func (s *Server) routes() []route {
	return []route{
		{"GET /healthz", nil, answer(s.alive)},
		{"GET /readyz", nil, answer(s.readiness)},
		{"GET " + api.ExchangePath, nil, answer(s.describeExchange)},
		{"POST " + api.ExchangePath, nil, answer(s.redeem)},

		{"GET " + api.Prefix + "/recordings", anyOf(auth.CasesRead), answer(s.listRecordings)},
		{"GET " + api.Prefix + "/recordings/{id}", anyOf(auth.CasesRead), s.getRecording},
		{"POST " + api.Prefix + "/recordings", anyOf(auth.CasesWrite), accept(s, s.addRecordings)},
		{"POST " + api.Prefix + "/surrogate-key", anyOf(auth.CasesWrite), accept(s, s.surrogateKey)},
		{"GET " + api.Prefix + "/erased-values", anyOf(auth.CasesWrite), answer(s.erasedValues)},
		{"POST " + api.Prefix + "/erasures", anyOf(auth.Admin), accept(s, s.erase)},
		{"POST " + api.Prefix + "/successors", anyOf(auth.Admin), accept(s, s.replaceRecordings)},
		{"GET " + api.Prefix + "/versions", anyOf(auth.CasesRead, auth.RunsRead), answer(s.listVersions)},
		{"GET " + api.Prefix + "/versions/{id}", anyOf(auth.CasesRead, auth.RunsRead), answer(s.getVersion)},
		{"POST " + api.Prefix + "/versions", anyOf(auth.CasesWrite, auth.RunsWrite), accept(s, s.addVersion)},
		{"GET " + api.Prefix + "/versions/{id}/state", anyOf(auth.RunsRead, auth.RunsWrite), answer(s.getState)},

		{"GET " + api.Prefix + "/runs", anyOf(auth.RunsRead), answer(s.listRuns)},
		{"POST " + api.Prefix + "/runs", anyOf(auth.RunsWrite), accept(s, s.openRun)},
		{"GET " + api.Prefix + "/runs/{id}", anyOf(auth.RunsRead, auth.RunsWrite), answer(s.getRun)},
		{"POST " + api.Prefix + "/runs/{id}/close", anyOf(auth.RunsWrite), accept(s, s.closeRun)},
		{"POST " + api.Prefix + "/results", anyOf(auth.RunsWrite), accept(s, s.takeReport)},

		{"GET " + api.Prefix + "/channels", anyOf(auth.RunsRead, auth.RunsWrite), answer(s.listChannels)},
		{"DELETE " + api.Prefix + "/channels/{tool}", anyOf(auth.Admin), answer(s.closeChannel)},
	}
}

// Handler serves the API and the viewer, and passes OTLP on to receiver.
func (s *Server) Handler(receiver http.Handler) http.Handler {
	mux := http.NewServeMux()
	for _, route := range s.routes() {
		if route.scopes != nil {
			route.handle = s.guard(route.scopes, route.handle)
		}
		mux.Handle(route.pattern, s.serve(route.handle))
	}
	mux.Handle("/v1/", s.serve(s.guardOTLP(receiver)))
	mux.Handle("/api/", s.serve(noSuchRoute))
	s.mountViewer(mux)
	return mux
}

func noSuchRoute(_ http.ResponseWriter, r *http.Request) error {
	return fail(http.StatusNotFound, "this server has no route %s %s", r.Method, r.URL.EscapedPath())
}
