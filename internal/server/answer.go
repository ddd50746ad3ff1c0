package server

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"go.uber.org/zap"

	"github.com/benchcol/benchcol/internal/api"
	"github.com/benchcol/benchcol/internal/api/auth"
	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/store"
)

// handler writes the answer to a request, or returns why it has none.
type handler func(http.ResponseWriter, *http.Request) error

func fail(status int, format string, args ...any) error {
	return &api.Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// classify is the one place that decides what a caller learns of an error, and
// whether they should try again.
func (s *Server) classify(err error) *api.Error {
	if known, ok := errors.AsType[*api.Error](err); ok {
		return known
	}
	if refusal, ok := errors.AsType[*auth.Refusal](err); ok {
		return &api.Error{Status: http.StatusUnauthorized, Message: refusal.Error()}
	}
	if errors.Is(err, store.ErrNotFound) {
		return &api.Error{Status: http.StatusNotFound, Message: err.Error()}
	}
	s.settings.Logger.Warn("A request failed", zap.Error(err))
	if store.IsPermanent(err) {
		return &api.Error{Status: http.StatusInternalServerError, Message: "the store refused the request; the server's log says why"}
	}
	return &api.Error{Status: http.StatusServiceUnavailable, Message: "the server cannot reach something that it needs; its log says what"}
}

func (s *Server) serve(h handler) http.Handler { return s.serveOr(h, writeProblem) }

func (s *Server) serveOr(h handler, refuse func(http.ResponseWriter, *http.Request, *api.Error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		err := cmp.Or(s.checkOrigin(r), checkText(r))
		if err == nil {
			err = h(w, r)
		}
		if err == nil {
			return
		}
		problem := s.classify(err)
		s.settings.Metrics.Refused(r.Context(), problem.Status)
		if problem.Status == http.StatusTooManyRequests || problem.Status == http.StatusServiceUnavailable {
			w.Header().Set("Retry-After", "1")
		}
		refuse(w, r, problem)
	})
}

func writeProblem(w http.ResponseWriter, _ *http.Request, problem *api.Error) {
	if problem.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Basic realm="benchcol: a bench key is the password"`)
	}
	_ = writeJSON(w, problem.Status, problem) // an Error always encodes
}

// answer makes a handler of a function whose result is the JSON body.
func answer[T any](get func(*http.Request) (T, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		value, err := get(r)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, value)
	}
}

func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := json.Marshal(value, json.Deterministic(true), jsonvalue.Lenient)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller has hung up
	return nil
}

// accept is answer for a request with a JSON body.
func accept[In, Out any](s *Server, do func(*http.Request, In) (Out, error)) handler {
	return answer(func(r *http.Request) (out Out, err error) {
		err = s.capacity.withBody(r, func(body []byte) (err error) {
			var in In
			if err = decodeBody(body, &in); err == nil {
				out, err = do(r, in)
			}
			return err
		})
		return out, err
	})
}

func decodeBody(body []byte, into any) error {
	if err := json.Unmarshal(body, into); err != nil {
		return fail(http.StatusBadRequest, "the body is not what this route takes: %v", err)
	}
	return nil
}

// readBody stops at the limit, which counts bytes after decompression.
func readBody(r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, tooLarge(limit)
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, limit))
	if exceeded, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge(exceeded.Limit)
	}
	if err != nil {
		return nil, fail(http.StatusBadRequest, "read the body: %v", err)
	}
	return body, nil
}

func tooLarge(limit int64) error {
	return fail(http.StatusRequestEntityTooLarge, "the body is over the limit of %d bytes", limit)
}
