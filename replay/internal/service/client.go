// Package service asks an agent that is an HTTP service for a turn, in the format
// that the manifest names.
package service

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	maxReplyBytes = 32 << 20
	maxRedirects  = 5
)

// Client reaches one copy of a service. Its methods are for one goroutine at a time.
type Client struct {
	entry     *benchmark.HTTPEntry
	port      int
	variables map[string]string
	// addresses are where the service may listen, the last that answered first.
	addresses []string
	http      *http.Client
}

// New takes the port that stands for ${PORT}, and the environment that ${env:NAME} reads.
func New(entry *benchmark.HTTPEntry, port int, environment []string) (*Client, error) {
	origin, err := entry.Origin(port)
	if err != nil {
		return nil, err
	}
	c := &Client{entry: entry, port: port, variables: map[string]string{}, addresses: addressesOf(origin, entry.Start != nil)}
	for _, variable := range environment {
		name, value, _ := strings.Cut(variable, "=")
		c.variables[name] = value
	}
	templates := []any{entry.URL, entry.Request()}
	for _, header := range entry.Headers {
		templates = append(templates, header)
	}
	for _, placeholder := range benchmark.Placeholders(templates) {
		if name, ok := placeholder.Variable(); ok && c.variables[name] == "" {
			return nil, fmt.Errorf("%s: entry.http has %s, which is not set, or is one of the job's own secrets that no agent gets",
				benchmark.ManifestName, placeholder)
		}
	}
	// A connection of its own for each turn, since a kept one may be closed just as it is used.
	c.http = &http.Client{CheckRedirect: withinService, Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, c.Address())
		},
	}}
	return c, nil
}

// withinService follows a redirect that keeps the request as it is, such as one to a trailing slash.
func withinService(next *http.Request, before []*http.Request) error {
	if first := before[0]; len(before) > maxRedirects || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host {
		return http.ErrUseLastResponse
	}
	return nil
}

// Ask posts a turn job's input, and gives the answer or an *Error.
func (c *Client) Ask(ctx context.Context, input jsontext.Value, traceparent string) (jsontext.Value, error) {
	t, err := c.newTurn(input)
	if err != nil {
		return nil, &Error{Cause: "the recording's messages cannot be read"}
	}
	return c.send(ctx, t, traceparent)
}

// Greet posts a turn that holds nothing of any case, and that asks for nothing to be done.
func (c *Client) Greet(ctx context.Context) error {
	t, err := c.newTurn(jsontext.Value(`{"messages":[{"role":"user","content":"What can you help me with?"}],` +
		`"trigger":null,"context":{},"case":{"id":"greeting","repeat":0}}`))
	if err == nil {
		t.isGreeting = true
		_, err = c.send(ctx, t, "")
	}
	return err
}

func (c *Client) send(ctx context.Context, t *turn, traceparent string) (jsontext.Value, error) {
	request, err := t.request(ctx, traceparent)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok { // whose own text has the URL
		return nil, &Error{Cause: "the service gave no HTTP reply", said: failed.Err.Error(), IsCutOff: true}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch status := response.StatusCode; {
	case len(body) > maxReplyBytes:
		return nil, &Error{Cause: fmt.Sprintf("the service's reply is larger than %d MiB", maxReplyBytes>>20)}
	case status/100 != 2:
		return nil, refusedWith(status, string(body))
	case err != nil:
		return nil, &Error{Cause: "the service broke its reply off", said: err.Error(), IsCutOff: true}
	}
	return t.answerIn(readReply(response.Header.Get("Content-Type"), string(body)))
}
