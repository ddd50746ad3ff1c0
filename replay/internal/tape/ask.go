package tape

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httputil"

	"github.com/tidwall/gjson"
)

// asked is the reply to a model call, read to its end. A player's has only the answer.
type asked struct {
	status int
	header http.Header
	body   []byte
	answer gjson.Result
}

func (a *asked) isLive() bool { return a.status != 0 }

// connectionHeaders are about one connection or one body, and are not passed on.
var connectionHeaders = []string{"Connection", "Keep-Alive", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Upgrade", "Expect", "Content-Length"}

func passable(header http.Header) http.Header {
	header = header.Clone()
	for _, name := range connectionHeaders {
		delete(header, name)
	}
	return header
}

func (a *asked) passOn(w http.ResponseWriter) {
	maps.Copy(w.Header(), a.header)
	write(w, a.status, a.header.Get("Content-Type"), a.body)
}

// providerError is a call that got no answer. Its text holds no case text.
type providerError struct {
	cause string
	// reply is the provider's own error, or nil.
	reply *asked
}

func (e *providerError) Error() string { return e.cause }

// isAbout reports whether the provider refused the request with words that name a member of it.
func (e *providerError) isAbout(member string) bool {
	return e.reply != nil && e.reply.status < http.StatusInternalServerError && bytes.Contains(e.reply.body, []byte(member))
}

// ask sends the provider a request in the place of the agent's, whose headers it keeps.
func (l *Live) ask(ctx context.Context, r *http.Request, c *call, request object) (_ *asked, err error) {
	endpoint := c.endpoint
	if c.api == &gemini {
		place := geminiPlaceOf(endpoint)
		endpoint, request = place.before+request["model"].Str+":"+place.method, request.without("model")
	}
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, "", bytes.NewReader(request.encode()))
	if err != nil {
		return nil, err
	}
	out.URL, out.Header = r.URL, passable(r.Header)
	out.Header.Del("Idempotency-Key") // one request of the agent's may be several here
	if err := l.address(out, c.provider, endpoint); err != nil {
		return nil, err
	}
	reply, err := l.exchange(out, c.api)
	cause := ""
	if err != nil {
		cause = err.Error()
	}
	if ctx.Err() == nil {
		c.turn.liveFailure.Store(cause)
	}
	return reply, err
}

func (l *Live) exchange(out *http.Request, format *api) (*asked, error) {
	response, err := l.transport.RoundTrip(out) // which follows no redirect, and so takes the key nowhere else
	if err != nil {
		return nil, &providerError{cause: fmt.Sprintf("%s cannot be reached: %v", out.URL.Host, err)}
	}
	defer response.Body.Close()
	reply := &asked{status: response.StatusCode, header: passable(response.Header)}
	reply.body, err = readAll(io.LimitReader(response.Body, maxBodyBytes), response.ContentLength)
	if reply.status >= http.StatusMultipleChoices {
		failure := &providerError{cause: fmt.Sprintf("%s answered with status %d", out.URL.Host, reply.status)}
		// An agent that followed a redirect would be talking to the model directly.
		if reply.status >= http.StatusBadRequest {
			failure.reply, reply.body = reply, l.withoutKeys(reply.body)
		}
		return nil, failure
	}
	if err != nil {
		err = errBrokenOff
	} else {
		reply.answer, err = format.answerIn(reply.body)
	}
	if err != nil {
		return nil, &providerError{cause: fmt.Sprintf("%s %v", out.URL.Host, err)}
	}
	return reply, nil
}

// failWith tells the agent why it gets no answer.
func failWith(w http.ResponseWriter, err error) {
	switch failure, isProviders := errors.AsType[*providerError](err); {
	case isProviders && failure.reply != nil:
		failure.reply.passOn(w)
	case isProviders:
		writeJSON(w, http.StatusBadGateway, fields{"type": "error", "error": fields{"type": "api_error", "message": "benchcol: " + err.Error()}})
	case errors.Is(err, errNoThread):
		writeJSON(w, http.StatusNotFound, fields{"type": "error", "error": fields{
			"type": "not_found_error", "message": "benchcol: " + err.Error(), "details": fields{"error_code": "thread_not_found"},
		}})
	default:
		fail(w, http.StatusBadRequest, err.Error())
	}
}

// forward passes a request and its reply through as they are. See may replace the reply's body, and may be nil.
func (l *Live) forward(w http.ResponseWriter, r *http.Request, c *call, see func(*http.Response) error) {
	out := r.Clone(r.Context())
	if err := l.address(out, c.provider, c.endpoint); err != nil {
		c.turn.refuse(w, err)
		return
	}
	out.Body, out.ContentLength, out.TransferEncoding = io.NopCloser(bytes.NewReader(c.body)), int64(len(c.body)), nil
	proxy := httputil.ReverseProxy{
		Rewrite: func(*httputil.ProxyRequest) {}, Transport: l.transport, ModifyResponse: see, FlushInterval: -1,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			failWith(w, &providerError{cause: fmt.Sprintf("%s cannot be reached: %v", out.URL.Host, err)})
		},
		ErrorLog: log.New(io.Discard, "", 0),
	}
	proxy.ServeHTTP(w, out)
}
