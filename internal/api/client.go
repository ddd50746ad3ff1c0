package api

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/go-json-experiment/json"
)

// The variables that point a command at a team server.
const (
	URLVariable = "OTIS_APP_URL"
	KeyVariable = "OTIS_BENCH_KEY"
)

const (
	requestTimeout = 3 * time.Minute
	// A server that has answered is waited for through a restart. One that never
	// has is more likely a wrong address.
	patience       = 2 * time.Minute
	firstPatience  = 7 * time.Second
	maxAnswerBytes = 256 << 20
)

// Client calls a team server. Every route is safe to repeat, so it retries what
// may pass. It is safe for concurrent use.
type Client struct {
	base        *url.URL
	http        *http.Client
	credentials *credentials
	hasAnswered atomic.Bool
}

// AppURL is the server's address: the one given, or else the environment's.
// It is empty if there is no server.
func AppURL(given string) string {
	return strings.TrimSpace(cmp.Or(given, os.Getenv(URLVariable)))
}

// NewClient prepares a client, with the bench key in getenv or else the identity
// of the GitHub Actions job there. The caller must Close it.
func NewClient(appURL string, getenv func(string) string) (*Client, error) {
	base, err := url.Parse(appURL)
	// The value is not quoted, since a key may have been put in the wrong variable.
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" || base.User != nil || base.RawQuery != "" {
		return nil, fmt.Errorf("%s or --app-url must be a plain URL such as https://bench.example.com", URLVariable)
	}
	credentials, err := credentialsFrom(getenv)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = parallelFetches
	return &Client{base: base, credentials: credentials, http: &http.Client{
		Transport: transport, Timeout: requestTimeout,
		// A redirect would turn a POST into a GET, or carry a body elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Close releases the client's connections.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

func (c *Client) String() string { return "the server at " + c.base.String() }

// HasStatus reports whether err is the server's answer with this HTTP status.
func HasStatus(err error, status int) bool {
	answer, ok := errors.AsType[*Error](err)
	return ok && answer.Status == status
}

type request struct {
	method, url, secret string
	header              http.Header
	body                []byte
}

// call sends in, unless it is nil, and decodes the answer into out likewise.
func (c *Client) call(ctx context.Context, method, path string, in, out any) error {
	r, err := c.jsonRequest(method, path, in)
	if err != nil {
		return err
	}
	answer, err := c.sendAuthorized(ctx, r)
	if err != nil || out == nil {
		return err
	}
	return decode(answer, out)
}

func (c *Client) jsonRequest(method, path string, in any) (r request, err error) {
	r = request{method: method, url: c.url(path)}
	if in != nil {
		r.header = http.Header{"Content-Type": {"application/json"}}
		r.body, err = json.Marshal(in)
	}
	return r, err
}

func (c *Client) url(path string) string { return strings.TrimRight(c.base.String(), "/") + path }

func decode(answer []byte, into any) error {
	if json.Unmarshal(answer, into) != nil { // its error could quote case text
		return fmt.Errorf("the answer is not that of a benchcol server of this version; check %s", URLVariable)
	}
	return nil
}

func (c *Client) sendAuthorized(ctx context.Context, r request) (_ []byte, err error) {
	if r.secret, err = c.secret(ctx, ""); err != nil {
		return nil, err
	}
	answer, err := c.send(ctx, r)
	if HasStatus(err, http.StatusUnauthorized) && c.credentials.canRenew() {
		if r.secret, err = c.secret(ctx, r.secret); err != nil {
			return nil, err
		}
		answer, err = c.send(ctx, r)
	}
	if HasStatus(err, http.StatusUnauthorized) {
		err = fmt.Errorf("%w; set %s, or on GitHub Actions give the job `id-token: write`", err, KeyVariable)
	}
	return answer, err
}

func (c *Client) send(ctx context.Context, r request) ([]byte, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 250*time.Millisecond, 10*time.Second
	started := time.Now()
	answer, err := backoff.Retry(ctx, func() ([]byte, error) {
		switch answer, asked, err := c.attempt(ctx, r); {
		case err == nil:
			return answer, nil
		case !mayPass(err), !c.hasAnswered.Load() && time.Since(started) > firstPatience:
			return nil, backoff.Permanent(err)
		case asked > 0:
			return nil, backoff.RetryAfter(asked, err)
		default:
			return nil, err
		}
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(patience))
	if err == nil {
		return answer, nil
	}
	if err = backoff.AsRetryError(err).LastErr; ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		err = fmt.Errorf("%w (after: %s)", context.Cause(ctx), err.Error())
	}
	return nil, err
}

func mayPass(err error) bool {
	if answer, ok := errors.AsType[*Error](err); ok {
		return answer.Status == http.StatusTooManyRequests || answer.Status >= http.StatusBadGateway && answer.Status <= http.StatusGatewayTimeout
	}
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return !untrusted && !errors.Is(err, http.ErrSchemeMismatch)
}

// attempt also gives the pause that the server asked for.
func (c *Client) attempt(ctx context.Context, r request) (_ []byte, pause time.Duration, _ error) {
	out, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return nil, 0, err
	}
	if r.header != nil {
		out.Header = r.header.Clone()
	}
	if r.secret != "" {
		out.Header.Set("Authorization", "Bearer "+r.secret)
	}
	response, err := c.http.Do(out)
	if err != nil {
		return nil, 0, err
	}
	defer response.Body.Close()
	c.hasAnswered.Store(true)
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil || response.StatusCode/100 == 2 {
		return body, 0, err
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // absent means at once
	return nil, time.Duration(seconds) * time.Second, errorOf(response, body)
}
