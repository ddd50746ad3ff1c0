package mcpproxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"
)

const (
	sessionHeader   = "Mcp-Session-Id"
	versionHeader   = "Mcp-Protocol-Version"
	nameHeader      = "Mcp-Name"
	lastEventHeader = "Last-Event-Id"
	eventStream     = "text/event-stream"

	mostRedirects = 5
)

// Endpoint is an MCP server on streamable HTTP.
type Endpoint struct {
	url url.URL
	// header is in every request, in place of the client's.
	header http.Header
	// accepted, if set, hears of each request that the server takes.
	accepted func()
}

// NewEndpoint reads a server's URL, and headers such as "Authorization: Bearer ${TOKEN}".
// Its errors quote neither, since both may hold secrets.
func NewEndpoint(address string, headers []string) (*Endpoint, error) {
	parsed, err := url.Parse(address)
	if err != nil || !IsURL(address) || parsed.Hostname() == "" {
		return nil, errors.New("the MCP server's URL must be like https://host/mcp")
	}
	e := &Endpoint{url: *parsed, header: http.Header{}}
	for i, header := range headers {
		name, value, err := readHeader(header)
		if err != nil {
			return nil, fmt.Errorf("--header number %d %w", i+1, err)
		}
		e.header.Add(name, value)
	}
	return e, nil
}

// IsURL tells a server's URL from its command.
func IsURL(server string) bool {
	scheme, _, ok := strings.Cut(strings.ToLower(server), "://")
	return ok && (scheme == "http" || scheme == "https")
}

var variable = regexp.MustCompile(`\$\{\w+\}`)

func readHeader(header string) (name, value string, err error) {
	name, value, ok := strings.Cut(header, ":")
	if !ok || !httpguts.ValidHeaderFieldName(name) {
		return "", "", errors.New("must be like 'Name: value'")
	}
	value = strings.TrimSpace(variable.ReplaceAllStringFunc(value, func(reference string) string {
		text := os.Getenv(strings.Trim(reference, "${}"))
		if text == "" {
			err = fmt.Errorf("needs %s, which is not set; an MCP client passes on only the variables that you list for the server", reference)
		}
		return text
	}))
	if err == nil && !httpguts.ValidHeaderFieldValue(value) {
		err = errors.New("has a line break or a control character in its value")
	}
	return name, value, err
}

// String leaves out the path and the query, where some servers take their key.
func (e *Endpoint) String() string { return "the MCP server at " + e.url.Host }

// declaredTo declares the proxy once the server has taken a request. One that is down, or
// turns the token away, then stops a run as unproven, and is not held against the agent.
func (e *Endpoint) declaredTo(world *world, prefix string) *Endpoint {
	copied := *e
	copied.accepted = sync.OnceFunc(func() { world.declare(context.Background(), prefix, nil) })
	return &copied
}

func (e *Endpoint) withQuery(added url.Values) *Endpoint {
	if len(added) == 0 {
		return e
	}
	copied, query := *e, e.url.Query()
	maps.Copy(query, added)
	copied.url.RawQuery = query.Encode()
	return &copied
}

var serverClient = &http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
	first := before[0]
	if len(before) > mostRedirects || next.Method != first.Method || next.URL.Scheme != first.URL.Scheme || !strings.EqualFold(next.URL.Host, first.URL.Host) {
		return http.ErrUseLastResponse
	}
	return nil
}}

// send follows redirects only within the server, which alone may see the headers.
// It never returns one: a client that followed it would be past the proxy.
func (e *Endpoint) send(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, e.url.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	maps.Copy(request.Header, e.header)
	response, err := serverClient.Do(request)
	if err != nil {
		return nil, &httpFailure{cause: fmt.Sprintf("%s cannot be reached: %v", e, errors.Unwrap(err))} // which drops the URL
	}
	if response.StatusCode/100 == 2 && e.accepted != nil {
		e.accepted()
	}
	if response.StatusCode/100 != 3 {
		return response, nil
	}
	defer response.Body.Close()
	place := "nowhere"
	if to, err := response.Location(); err == nil {
		place = to.Scheme + "://" + to.Host
	}
	return nil, &httpFailure{cause: fmt.Sprintf("%s redirects to %s with status %d, which is not followed: give the URL where it ends", e, place, response.StatusCode)}
}

// httpFailure is why a message got no MCP answer. The other fields are the server's, if it turned the request down.
type httpFailure struct {
	cause  string
	status int
	header http.Header
	body   []byte
}

func (f *httpFailure) Error() string { return f.cause }

const longestRejection = 1 << 20

func (e *Endpoint) rejection(response *http.Response) *httpFailure {
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, longestRejection)) // the status says enough
	cause := fmt.Sprintf("%s answered %d %s", e, response.StatusCode, http.StatusText(response.StatusCode))
	if challenge := response.Header.Get("Www-Authenticate"); challenge != "" {
		cause += " (WWW-Authenticate: " + challenge + ")"
	}
	return &httpFailure{cause, response.StatusCode, response.Header, body}
}
