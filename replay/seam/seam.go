// Package seam lets benchcol answer an agent's tool calls from a recording. It
// is one file on the standard library, which `benchcol init --seam go` writes.
//
// Wrap each tool with [Tool], and call [Serve] when [Active] reports a run.
// Outside a run a wrapped tool only calls its function. Inside one, the
// function runs only when the manifest declares the tool live. A service or a
// child process that does not call Serve has its calls answered in the case
// that is running.
package seam

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"regexp"
	"runtime/debug"
	"runtime/pprof"
	"sync"
	"sync/atomic"
	"time"
)

var (
	// ErrRefused is the error of a never-fakeable tool. It also cancels the
	// turn's context.
	ErrRefused = errors.New("benchcol refused the call")
	// ErrMiss is the error of a call that the recording has no answer for.
	ErrMiss = errors.New("benchcol has no answer for the call")
)

// Active reports whether benchcol started this process.
func Active() bool { return os.Getenv("BENCHCOL_URL") != "" }

// Tool wraps a tool's function. The name is the one that the model and the
// manifest use, and A must encode to the JSON that the model sends.
func Tool[A, R any](name string, fn func(context.Context, A) (R, error)) func(context.Context, A) (R, error) {
	declare(name)
	return func(ctx context.Context, args A) (R, error) {
		if !Active() {
			return fn(ctx, args)
		}
		var none R
		job, answer, err := ask(ctx, "/calls", map[string]any{"tool": name, "args": args})
		switch {
		case err != nil:
			return none, fmt.Errorf("benchcol: %s was not run: %w", name, err)
		case answer.Error != nil:
			return none, job.raise(answer.Error)
		case answer.Tier == "live" && answer.Call != nil:
			result, err := fn(ctx, args)
			if answer.Job != "" {
				job.ID = answer.Job
			}
			path := fmt.Sprintf("%s/calls/%d", job.path(), *answer.Call)
			if _, unsent := post(context.WithoutCancel(ctx), path, outcome("result", result, err, "tool"), nil); unsent != nil {
				return none, fmt.Errorf("benchcol: report the result of %s: %w", name, unsent)
			}
			return result, err
		case answer.Tier == "accepted":
			// The runner made the result up without knowing the type, so what fits will do.
			result, _ := decode[R](name, answer.Result)
			return result, nil
		}
		return decode[R](name, answer.Result)
	}
}

var declared sync.Map

// declare tells the runner that it holds a tool. One that does not hear it learns so from the first call.
func declare(name string) {
	if !Active() {
		return
	}
	if _, isKnown := declared.LoadOrStore(name, true); !isKnown {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		_, _ = post(ctx, "/v1/tools", map[string][]string{"tools": {name}}, nil)
	}
}

// EmitSpan is how [Value] reaches your tracer, since this file imports none. Set
// it once, at start, to a function that starts and ends a span under ctx.
var EmitSpan func(ctx context.Context, name string, attributes map[string]string)

// Value returns the recording's next value of this name, such as a clock
// reading, a random number or an id. When none is recorded it calls produce.
// Outside a run it does so too, and hands the value to [EmitSpan].
func Value[T any](ctx context.Context, name string, produce func() T) (T, error) {
	if !Active() {
		value := produce()
		// Production must not fail for a value that JSON cannot hold.
		if text, err := json.Marshal(value); err == nil && EmitSpan != nil {
			EmitSpan(ctx, "benchcol.value", map[string]string{"benchcol.value.name": name, "benchcol.value.json": string(text)})
		}
		return value, nil
	}
	_, answer, err := ask(ctx, "/values", map[string]string{"name": name})
	if err != nil {
		var none T
		return none, fmt.Errorf("benchcol: value %s: %w", name, err)
	}
	if answer.Value == nil {
		return produce(), nil
	}
	return decode[T](name, answer.Value)
}

// Decision is what a person said to a pause in production.
type Decision struct {
	Approved bool `json:"approved"`
	// Reason is what the model was told of a denial, and Args are the call's arguments if the person changed them.
	Reason string          `json:"reason"`
	Args   json.RawMessage `json:"args"`
}

// Decide says that the agent waits for a person before a call, and returns the
// recorded decision. If that is nil, end the turn. It is only for use in a run.
func Decide(ctx context.Context, tool string, args any) (*Decision, error) {
	_, answer, err := ask(ctx, "/pauses", map[string]any{"calls": []any{map[string]any{"tool": tool, "args": args}}})
	if err != nil {
		return nil, fmt.Errorf("benchcol: ask for approval of %s: %w", tool, err)
	}
	return answer.Decision, nil
}

// Worker holds the functions that a run calls. Only Turn is required.
type Worker struct {
	// Turn runs the agent on a case, and returns its answer.
	Turn func(context.Context, Input) (any, error)
	// EndState reads the touched entities back from a restored store.
	EndState func(ctx context.Context, touched []Touched) ([]Entity, error)
	// Reset restores one of the manifest's stores before a case run.
	Reset func(ctx context.Context, store string, next Case) error
	// Checks are the functions of the checks file, by their "export" or else the
	// check's name.
	Checks map[string]func(context.Context, CheckInput) (CheckResult, error)
	// Flush exports buffered spans after each job: a tracer provider's ForceFlush.
	Flush func(context.Context) error
}

// Input is one turn to run.
type Input struct {
	// Messages is the conversation so far, without the agent's system prompt.
	Messages []Message       `json:"messages"`
	Trigger  json.RawMessage `json:"trigger"`
	Context  map[string]any  `json:"context"`
	Case     Case            `json:"case"`
	// Agent was active when the turn began, where agents hand off to each other.
	Agent string `json:"agent"`
	// Traceparent is the W3C parent for the turn's spans.
	Traceparent string `json:"-"`
}

// Case names one repeat of a case. Repeats count from 0.
type Case struct {
	ID     string `json:"id"`
	Repeat int    `json:"repeat"`
}

// Message has the role system, user, assistant or tool.
type Message struct {
	Role    string `json:"role"`
	Content Parts  `json:"content"`
}

// Parts is a message's content. Plain text arrives as one text part.
type Parts []Part

// UnmarshalJSON accepts a string or a list of parts.
func (p *Parts) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*p = Parts{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]Part)(p))
}

// Part has the type text, tool-call or tool-result.
type Part struct {
	Type       string          `json:"type"`
	Text       string          `json:"text,omitempty"`
	ToolCallID string          `json:"toolCallId,omitempty"`
	ToolName   string          `json:"toolName,omitempty"`
	Input      json.RawMessage `json:"input,omitempty"`
	Output     *Output         `json:"output,omitempty"`
}

// Output is a tool's result, of type text, json, error-text or error-json.
type Output struct {
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
}

// String is the result as a model reads it.
func (o Output) String() string { return asText(o.Value) }

// Touched is an entity that the case's calls named.
type Touched struct {
	Type    string `json:"type"`
	ID      string `json:"id"`
	Written bool   `json:"written"`
}

// Entity is an entity's scalar fields after the turn.
type Entity struct {
	Type   string         `json:"type"`
	ID     string         `json:"id"`
	Fields map[string]any `json:"fields"`
}

// CheckInput is a case run beside its recording.
type CheckInput struct {
	Check     string `json:"check"`
	Case      Case   `json:"case"`
	Recording struct {
		Messages []Message      `json:"messages"`
		Context  map[string]any `json:"context"`
		Calls    []Call         `json:"calls"`
		Answer   string         `json:"answer"`
	} `json:"recording"`
	Run struct {
		Calls    []Call   `json:"calls"`
		Answer   string   `json:"answer"`
		Error    string   `json:"error"`
		EndState []Entity `json:"endState"`
	} `json:"run"`
}

// Call is a tool call, with its result or its error. A recorded one has no Tier.
type Call struct {
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args"`
	Tier   string          `json:"tier"`
	Result json.RawMessage `json:"result"`
	Error  string          `json:"error"`
}

// CheckResult is what a check found. The reason may quote the case.
type CheckResult struct {
	Pass   bool   `json:"pass"`
	Reason string `json:"reason"`
}

// Serve runs the runner's jobs one at a time, and returns nil when the run is
// over. An error means that the runner is gone, and the process should exit.
func Serve(ctx context.Context, worker Worker) error {
	if !Active() {
		return errors.New("benchcol: BENCHCOL_URL is not set: start this program with `benchcol run`")
	}
	for {
		next := new(job)
		status, err := post(ctx, "/v1/next", struct{}{}, next)
		if err != nil {
			return fmt.Errorf("benchcol: wait for a job: %w", err)
		}
		if status == http.StatusNoContent {
			return nil
		}
		if _, err := post(ctx, next.path()+"/done", worker.run(ctx, next), nil); err != nil {
			return fmt.Errorf("benchcol: finish a job: %w", err)
		}
	}
}

func (w Worker) run(ctx context.Context, j *job) map[string]any {
	jobCtx, abort := context.WithCancelCause(context.WithValue(ctx, jobKey{}, j))
	defer abort(nil)
	j.abort = abort
	latest.Store(j)
	var output any
	var err error
	// Goroutines inherit the label, so that one which drops its context keeps its job.
	pprof.Do(jobCtx, pprof.Labels("benchcol.job", j.ID), func(ctx context.Context) { output, err = w.dispatch(ctx, j) })
	j.over.Store(true)

	kind := "agent"
	aborted := errors.Is(err, context.Canceled) && errors.Is(context.Cause(jobCtx), ErrRefused)
	if aborted || errors.Is(err, ErrRefused) {
		kind = "refused"
	} else if errors.Is(err, ErrMiss) {
		kind = "miss"
	}
	done := outcome("output", output, err, kind)
	if w.Flush != nil {
		if err := w.Flush(ctx); err != nil {
			fmt.Fprintln(os.Stderr, "benchcol: flush spans:", err)
			done["warnings"] = []string{"spans_lost"}
		}
	}
	return done
}

func (w Worker) dispatch(ctx context.Context, j *job) (output any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			debug.PrintStack()
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if j.Kind == "check" {
		return w.check(ctx, j)
	}
	var in struct {
		Input
		Touched []Touched `json:"touched"`
		Store   string    `json:"store"`
		CaseID  string    `json:"caseId"`
		Repeat  int       `json:"repeat"`
	}
	if err := json.Unmarshal(j.Input, &in); err != nil {
		return nil, fmt.Errorf("benchcol: read the %s job: %w", j.Kind, err)
	}
	switch {
	case j.Kind == "turn" && w.Turn != nil:
		in.Traceparent = j.Traceparent
		return w.Turn(ctx, in.Input)
	case j.Kind == "endState" && w.EndState != nil:
		return w.EndState(ctx, in.Touched)
	case j.Kind == "reset" && w.Reset != nil:
		return nil, w.Reset(ctx, in.Store, Case{ID: in.CaseID, Repeat: in.Repeat})
	}
	return nil, fmt.Errorf("benchcol: seam.Worker has no function for a %s job", j.Kind)
}

func (w Worker) check(ctx context.Context, j *job) (any, error) {
	var in CheckInput
	if err := json.Unmarshal(j.Input, &in); err != nil {
		return nil, fmt.Errorf("benchcol: read the check job: %w", err)
	}
	name := j.Export
	if name == "" {
		name = in.Check
	}
	if w.Checks[name] == nil {
		return nil, fmt.Errorf("benchcol: seam.Worker.Checks has no %q", name)
	}
	return w.Checks[name](ctx, in)
}

type job struct {
	ID          string          `json:"id"`
	Kind        string          `json:"kind"`
	Traceparent string          `json:"traceparent"`
	Export      string          `json:"export"`
	Input       json.RawMessage `json:"input"`
	abort       context.CancelCauseFunc
	over        atomic.Bool
}

type jobKey struct{}

var (
	latest atomic.Pointer[job]
	// dropsContext is set once a turn has itself called a tool without its context. Such
	// an agent may serve all its turns from goroutines that the first one started.
	dropsContext atomic.Bool
	profiling    sync.Mutex
	ownLabel     = regexp.MustCompile(`# labels: .*"benchcol.job":"(\d+)".*\n(?:#.*\n)*?#.*runtime/pprof\.writeGoroutine`)
)

// jobOfGoroutine serves calls whose context does not descend from a job's. Only a
// profile shows a goroutine its own labels.
func jobOfGoroutine() *job {
	j := latest.Load()
	if j == nil || dropsContext.Load() {
		return j
	}
	profiling.Lock()
	defer profiling.Unlock()
	var profile bytes.Buffer
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Buffer takes all
	switch label := ownLabel.FindSubmatch(profile.Bytes()); {
	case label == nil:
	case string(label[1]) != j.ID:
		return &job{ID: string(label[1]), abort: func(error) {}}
	case !j.over.Load():
		dropsContext.Store(true)
	}
	return j
}

func (j *job) path() string { return "/v1/jobs/" + url.PathEscape(j.ID) }

func (j *job) raise(f *failure) error {
	switch f.Kind {
	case "refused":
		err := fmt.Errorf("%w: %s", ErrRefused, f.Message)
		j.abort(err)
		return err
	case "miss":
		return fmt.Errorf("%w: %s", ErrMiss, f.Message)
	}
	return errors.New(f.Message)
}

type failure struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

type reply struct {
	Tier   string          `json:"tier"`
	Call   *int            `json:"call"`
	Job    string          `json:"job"`
	Result json.RawMessage `json:"result"`
	Value  json.RawMessage `json:"value"`
	Error  *failure        `json:"error"`

	Decision *Decision `json:"decision"`
}

// ask prefers the context's job, so that a goroutine left over from one case
// cannot be answered from the next.
func ask(ctx context.Context, path string, body any) (*job, reply, error) {
	j, ok := ctx.Value(jobKey{}).(*job)
	if !ok {
		j = jobOfGoroutine()
	}
	if j == nil { // this process has never taken a job
		j = &job{ID: "current", abort: func(error) {}}
	}
	var answer reply
	// A refusal must not cut off the calls made in parallel with it.
	_, err := post(context.WithoutCancel(ctx), j.path()+path, body, &answer)
	return j, answer, err
}

// outcome encodes a function's value under key, or else its error.
func outcome(key string, value any, err error, kind string) map[string]any {
	var encoded json.RawMessage
	if err == nil {
		encoded, err = json.Marshal(value)
	}
	if err != nil {
		return map[string]any{"error": failure{kind, err.Error()}}
	}
	return map[string]any{key: encoded}
}

// decode bridges the two ways in which a result is recorded: as a JSON value,
// or as the text of a tool message, which may hold JSON.
func decode[T any](name string, raw json.RawMessage) (T, error) {
	var value T
	if raw == nil {
		return value, nil
	}
	text := asText(raw)
	kind := reflect.TypeOf(&value).Elem().Kind()
	if kind == reflect.String {
		reflect.ValueOf(&value).Elem().SetString(text)
		return value, nil
	}
	if kind != reflect.Interface || (text != "" && (text[0] == '{' || text[0] == '[')) {
		var inner T
		if json.Unmarshal([]byte(text), &inner) == nil {
			return inner, nil
		}
	}
	if err := json.Unmarshal(raw, &value); err != nil {
		return value, fmt.Errorf("benchcol: the recorded answer of %s does not fit its Go type: %w", name, err)
	}
	return value, nil
}

func asText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// client has no time-out, since /v1/next blocks, and uses no proxy.
var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}

func post(ctx context.Context, path string, body, into any) (status int, err error) {
	data, err := json.Marshal(body)
	if err != nil {
		return 0, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, os.Getenv("BENCHCOL_URL")+path, bytes.NewReader(data))
	if err != nil {
		return 0, err
	}
	request.Header.Set("Authorization", "Bearer "+os.Getenv("BENCHCOL_TOKEN"))
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if data, err = io.ReadAll(response.Body); err != nil {
		return 0, err
	}
	status = response.StatusCode
	if status/100 != 2 {
		var refusal struct{ Error failure }
		_ = json.Unmarshal(data, &refusal) // the status alone still says enough
		return status, fmt.Errorf("the runner answered %d: %s", status, refusal.Error.Message)
	}
	if into == nil || status == http.StatusNoContent {
		return status, nil
	}
	return status, json.Unmarshal(data, into)
}
