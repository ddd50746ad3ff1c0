package worker

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/benchcol/benchcol/internal/base/process"
	"github.com/benchcol/benchcol/internal/world/mcpproxy"
	"github.com/benchcol/benchcol/replay/internal/service"
)

// spansWait outlasts the five seconds for which an SDK holds spans back by default.
const spansWait = 10 * time.Second

var sharedSecret = regexp.MustCompile(`^[\w-]{16,}$`)

// front is the one fixed address at which a service that is running already finds the
// protocol, the OTLP receiver and the model's endpoint.
type front struct {
	token string
	// needs are the variables that point a service here. With model, those that only its seam and its spans need are extras.
	needs, extras []string
	// model is nil unless model calls are held or on tape.
	protocol, otlp, model http.Handler
	transport             *http.Transport

	isGreeting     atomic.Bool
	sawWrongSecret atomic.Bool
	// pointedHere is closed once the service has shown that it has the secret.
	pointedHere   chan struct{}
	notePointedAt func()
}

// listenFixed takes the address and the secret that the job shares with a running service.
func listenFixed(address string) (net.Listener, process.Runner, error) {
	token := os.Getenv(tokenVariable)
	if !sharedSecret.MatchString(token) {
		return nil, process.Runner{}, fmt.Errorf(`entry.http has no "start", so the job and the service must share a secret: `+
			"set %s in both to 16 or more letters and digits, such as from `openssl rand -hex 16`", tokenVariable)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, process.Runner{}, fmt.Errorf("entry.http.listen: %w", err)
	}
	if bound, ok := listener.Addr().(*net.TCPAddr); ok && bound.IP.IsUnspecified() {
		address = fmt.Sprint("127.0.0.1:", bound.Port)
	}
	return listener, process.Runner{URL: "http://" + address, Token: token}, nil
}

// attach makes the worker one that has no process.
func (w *Worker) attach(settings Settings, runner process.Runner, proxies []string, protocol http.Handler) (http.Handler, error) {
	base := runner.URL + "/" + runner.Token
	env := slices.Concat(environment(os.Environ(), runner.URL, runner.Token, base), proxies, settings.Env)
	client, err := service.New(settings.Service, 0, env)
	if err != nil {
		return nil, err
	}
	f := &front{token: runner.Token, protocol: protocol, transport: &http.Transport{}, pointedHere: make(chan struct{})}
	f.notePointedAt = sync.OnceFunc(func() { close(f.pointedHere) })
	f.otlp = f.forwardTo(settings.OTLPEndpoint)
	needs := slices.Concat([]string{"BENCHCOL_URL=" + runner.URL, tokenVariable + "=" + runner.Token, "OTEL_EXPORTER_OTLP_ENDPOINT=" + base,
		"OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf"}, promptSpans())
	toFront := []string{runner.Token, "$" + tokenVariable}
	if settings.ModelEndpoint != "" {
		f.model = f.forwardTo(settings.ModelEndpoint)
		toFront = append(toFront, settings.ModelEndpoint, runner.URL+"/$"+tokenVariable+"/")
	}
	for _, need := range slices.Concat(needs, proxies, settings.Env) {
		if shown := strings.NewReplacer(toFront...).Replace(need); f.model != nil && slices.Contains(needs, need) {
			f.extras = append(f.extras, shown)
		} else {
			f.needs = append(f.needs, shown)
		}
	}
	w.service, w.front = &served{Client: client}, f
	return f, nil
}

func (f *front) forwardTo(endpoint string) http.Handler {
	target, _ := url.Parse(endpoint) // it is one of the runner's own
	return http.StripPrefix("/"+f.token, &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }, Transport: f.transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
	})
}

func (f *front) hasSecret(text string) bool {
	return subtle.ConstantTimeCompare([]byte(text[:min(len(text), len(f.token))]), []byte(f.token)) == 1
}

func (f *front) ServeHTTP(rw http.ResponseWriter, r *http.Request) {
	first, rest, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if !f.hasSecret(first) && !f.hasSecret(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")) {
		f.sawWrongSecret.Store(true)
		respond(rw, nil, &refusal{http.StatusUnauthorized, "send the job's BENCHCOL_TOKEN as a bearer token, or at the start of the path"})
		return
	}
	if f.model == nil {
		f.notePointedAt()
	}
	switch {
	case !f.hasSecret(first) || len(first) != len(f.token) || strings.HasPrefix(rest, mcpproxy.HostedPath):
		f.protocol.ServeHTTP(rw, r)
	case strings.HasPrefix(rest, "v1/"):
		f.otlp.ServeHTTP(rw, r)
	case f.model == nil:
		respond(rw, nil, &refusal{http.StatusNotFound, `model calls come here only with "seam": "model" in the manifest`})
	case f.isGreeting.Load():
		f.notePointedAt()
		respond(rw, nil, errors.New("benchcol only wanted to see that this request reaches it"))
	default:
		f.model.ServeHTTP(rw, r)
	}
}

// awaitRunning fails for good, since such a service cannot be replaced.
func (w *Worker) awaitRunning(ctx context.Context, timeout time.Duration) error {
	s := w.service
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if s.asked != nil {
		select {
		case <-s.asked:
		case <-ctx.Done():
			return fmt.Errorf("the service is still in a turn that failed %s ago (--start-timeout), whose calls would pass for the next case's: restart it", timeout)
		}
	}
	for !s.Listens(ctx) {
		select {
		case <-time.After(listenPoll):
		case <-ctx.Done():
			return fmt.Errorf(`nothing listened on %s within %s (--start-timeout): start the service first, or give entry.http a "start"`, s.Address(), timeout)
		}
	}
	if s.hasListened {
		return nil
	}
	s.hasListened = true
	return w.greet(ctx)
}

// greet keeps every case from a service that has not shown itself to be the one under test.
func (w *Worker) greet(ctx context.Context) error {
	f := w.front
	f.isGreeting.Store(true)
	failed, _ := errors.AsType[*service.Error](w.service.Greet(ctx))
	f.isGreeting.Store(false)
	sign := "model request"
	if f.model == nil {
		sign = "span or tool call"
		select {
		case <-f.pointedHere:
		case <-ctx.Done():
		case <-time.After(spansWait):
		}
	}
	select {
	case <-f.pointedHere:
		return nil
	default:
	}
	var detail string
	if failed != nil {
		w.log.addLine(cmp.Or(failed.Said(), failed.Thrown()))
		detail = fmt.Sprintf("\n%s; its reply is in %s", failed.Cause, w.log.Path)
	}
	if f.sawWrongSecret.Load() {
		detail = "\na request came with another secret than the job's " + tokenVariable
	}
	variables := strings.Join(f.needs, "\n  ")
	if f.extras != nil {
		variables += "\nof the URLs, it needs only its own provider's. If it has wrapped tools or sends spans, add:\n  " + strings.Join(f.extras, "\n  ")
	}
	return fmt.Errorf("the service at %s was greeted and sent benchcol no %s, so it may run real tools, and was given no case%s\n"+
		"start it with these variables, and with a host by which it reaches this job:\n  %s",
		w.service.Address(), sign, detail, variables)
}
