package worker

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/world"
)

const (
	maxBodyBytes   = 32 << 20
	maxCallsPerJob = 10_000
	maxToolName    = 256

	// currentJob is the id for a process that takes no jobs itself.
	currentJob = "current"

	discardPath = "/discard"
)

// refusal is an answer other than success.
type refusal struct {
	status  int
	message string
}

func (r *refusal) Error() string { return r.message }

var errJobOver = &refusal{http.StatusConflict, "the call was not run: this job is over, or is not this worker's"}

// routes serves the worker protocol to the one process that has the token.
func (w *Worker) routes(token string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/next", w.serveNext)
	mux.HandleFunc("POST /v1/unfit", w.serveUnfit)
	mux.HandleFunc("POST /v1/tools", w.serveDeclaration)
	mux.HandleFunc("POST /v1/jobs/{id}", jobRoute(w, serveIdentity))
	mux.HandleFunc("POST /v1/jobs/{id}/calls", jobRoute(w, w.serveCall))
	mux.HandleFunc("POST /v1/jobs/{id}/calls/{n}", jobRoute(w, serveLiveOutcome))
	mux.HandleFunc("POST /v1/jobs/{id}/pauses", jobRoute(w, w.servePause))
	mux.HandleFunc("POST /v1/jobs/{id}/agents", jobRoute(w, w.serveAgents))
	mux.HandleFunc("POST /v1/jobs/{id}/values", jobRoute(w, serveValue))
	mux.HandleFunc("POST /v1/jobs/{id}/done", jobRoute(w, serveDone))

	expected := []byte("Bearer " + token)
	return http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, discardPath) {
			_, _ = io.Copy(io.Discard, r.Body)
			return
		}
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), expected) != 1 {
			respond(rw, nil, &refusal{http.StatusUnauthorized, "send BENCHCOL_TOKEN as a bearer token"})
			return
		}
		r.Body = http.MaxBytesReader(rw, r.Body, maxBodyBytes)
		mux.ServeHTTP(rw, r)
	})
}

func (w *Worker) serveNext(rw http.ResponseWriter, r *http.Request) {
	// The server notices a dropped connection only once the body is read.
	_, _ = io.Copy(io.Discard, r.Body)
	w.polls.Add(1)
	select {
	case w.polled <- struct{}{}:
	default:
	}
	var job *activeJob
	select {
	case job = <-w.jobs:
	case <-w.closing:
	case <-r.Context().Done():
	}
	w.polls.Add(-1)
	if job == nil {
		rw.WriteHeader(http.StatusNoContent)
		return
	}
	writeJSON(rw, http.StatusOK, job.encoded)
}

// jobRoute decodes a request and runs serve on it while the job is still open.
func jobRoute[Body any](w *Worker, serve func(*activeJob, Body, *http.Request) (any, error)) http.HandlerFunc {
	return func(rw http.ResponseWriter, r *http.Request) {
		job := w.current.Load()
		var body Body
		err := w.decode(r, &body)
		if err != nil {
			respond(rw, nil, err)
			return
		}
		var reply any
		err = errJobOver
		if id := r.PathValue("id"); job != nil && (id == job.ID || id == currentJob) {
			job.mu.Lock()
			if !job.over {
				reply, err = serve(job, body, r)
			}
			job.mu.Unlock()
		}
		if call, isCall := any(body).(callBody); isCall && errors.Is(err, errJobOver) && call.isNamed() {
			w.aftermath.tell(r.PathValue("id"), call)
		}
		respond(rw, reply, err)
	}
}

func (w *Worker) decode(r *http.Request, into any) error {
	data, err := io.ReadAll(r.Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return w.overflow(http.StatusRequestEntityTooLarge, fmt.Sprintf("the worker posted a body of more than %d MiB", maxBodyBytes>>20))
	}
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, into, jsonvalue.Lenient)
	}
	if err != nil {
		return fmt.Errorf("the body is not the JSON object that this route takes: %w", err)
	}
	return nil
}

// overflow fails the job for going past a limit.
func (w *Worker) overflow(status int, cause string) error {
	w.flood(cause)
	return &refusal{status, cause}
}

// serveIdentity lets a process that takes no jobs tell one case run from the next.
func serveIdentity(job *activeJob, _ struct{}, _ *http.Request) (any, error) {
	return map[string]string{"id": job.ID, "traceparent": job.Traceparent}, nil
}

type callBody world.Call

func (c callBody) isNamed() bool { return c.Tool != "" && len(c.Tool) <= maxToolName }

type callReply struct {
	Tier   world.Tier     `json:"tier"`
	Result jsontext.Value `json:"result,omitzero"`
	Error  *world.Error   `json:"error,omitzero"`
	Call   *int           `json:"call,omitzero"`
	Job    string         `json:"job,omitzero"`

	Command   jsontext.Value `json:"command,omitzero"`
	Delegates bool           `json:"delegates,omitzero"`
}

// admit counts calls against the job's limit.
func (w *Worker) admit(job *activeJob, calls ...world.Call) error {
	if job.Tools == nil {
		return &refusal{http.StatusConflict, "a " + job.Kind + " job cannot call the agent's tools"}
	}
	if slices.ContainsFunc(calls, func(call world.Call) bool { return !callBody(call).isNamed() }) {
		return fmt.Errorf(`"tool" must be a name of 1 to %d bytes`, maxToolName)
	}
	if job.calls += max(1, len(calls)); job.calls > maxCallsPerJob {
		return w.overflow(http.StatusTooManyRequests, fmt.Sprintf("the worker made more than %d tool calls in one turn", maxCallsPerJob))
	}
	return nil
}

type pauseBody struct {
	Calls []world.Call `json:"calls"`
}

func (w *Worker) servePause(job *activeJob, body pauseBody, _ *http.Request) (_ any, err error) {
	var reply struct {
		Decision *world.Decision `json:"decision,omitzero"`
	}
	if err = w.admit(job, body.Calls...); err == nil {
		reply.Decision, err = job.Tools.Pause(body.Calls)
	}
	return reply, err
}

type agentBody struct {
	Tool string `json:"tool"`
}

func (w *Worker) serveAgents(job *activeJob, body agentBody, _ *http.Request) (_ any, err error) {
	if err = w.admit(job, world.Call{Tool: body.Tool}); err == nil {
		job.Tools.TrustAgent(body.Tool)
	}
	return nil, err
}

func (w *Worker) serveCall(job *activeJob, body callBody, r *http.Request) (any, error) {
	if err := w.admit(job, world.Call(body)); err != nil {
		return nil, err
	}
	answer, err := job.Tools.Call(world.Call(body))
	reply := callReply{Tier: answer.Tier, Result: answer.Result, Error: answer.Error, Command: answer.Command, Delegates: answer.Delegates}
	if answer.Tier == world.Live {
		reply.Call = &answer.Index
		if r.PathValue("id") == currentJob {
			reply.Job = job.ID
		}
	}
	return reply, err
}

func serveLiveOutcome(job *activeJob, body posted, r *http.Request) (any, error) {
	call, err := strconv.Atoi(r.PathValue("n"))
	if err != nil || job.Tools == nil || !job.Tools.Finish(call, body.outcome(body.Result)) {
		return nil, &refusal{http.StatusNotFound, "no live call with this number is running"}
	}
	return nil, nil
}

type valueBody struct {
	Name string `json:"name"`
}

func serveValue(job *activeJob, body valueBody, _ *http.Request) (any, error) {
	var reply struct {
		Value jsontext.Value `json:"value,omitzero"`
	}
	if job.Tools != nil {
		reply.Value = job.Tools.Value(body.Name)
	}
	return reply, nil
}

func serveDone(job *activeJob, body posted, _ *http.Request) (any, error) {
	job.over = true
	outcome := body.outcome(body.Output)
	// Only fixed words go on, since they are stored as facts and printed in CI.
	for word := range benchspan.WarningTexts {
		if slices.Contains(body.Warnings, word) {
			outcome.Warnings = append(outcome.Warnings, word)
		}
	}
	job.done <- outcome
	return nil, nil
}

func respond(rw http.ResponseWriter, reply any, err error) {
	status := http.StatusOK
	if err != nil {
		status, reply = http.StatusBadRequest, map[string]any{"error": map[string]string{"message": err.Error()}}
		if refused, ok := errors.AsType[*refusal](err); ok {
			status = refused.status
		}
	}
	if reply == nil {
		rw.WriteHeader(http.StatusNoContent)
		return
	}
	encoded, err := json.Marshal(reply, jsonvalue.Lenient)
	if err != nil {
		http.Error(rw, "the answer cannot be encoded", http.StatusInternalServerError)
		return
	}
	writeJSON(rw, status, encoded)
}

// writeJSON gives a length, since the simplest clients cannot read chunks.
func writeJSON(rw http.ResponseWriter, status int, body []byte) {
	rw.Header().Set("Content-Type", "application/json")
	rw.Header().Set("Content-Length", strconv.Itoa(len(body)))
	rw.WriteHeader(status)
	_, _ = rw.Write(body) // a worker that has gone is noticed by its exit
}
