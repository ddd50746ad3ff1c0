package benchmark

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// Format is what a service takes and gives.
type Format string

// The formats.
const (
	FormatOpenAI   Format = "openai"
	FormatAISDK    Format = "ai-sdk"
	FormatTemplate Format = "template"
)

const defaultListen = "127.0.0.1:4141"

// HTTPEntry is an agent that is a service.
type HTTPEntry struct {
	Start   []string          `json:"start,omitzero" jsonschema:"The program that serves, and its arguments. It must listen on PORT. Leave it out for a service that is running already."`
	URL     string            `json:"url" jsonschema:"Where each turn is posted, such as http://127.0.0.1:${PORT}/chat."`
	Format  Format            `json:"format" jsonschema:"openai is Chat Completions, ai-sdk is the AI SDK's chat route, and template is any JSON body."`
	Body    jsontext.Value    `json:"body,omitzero" jsonschema:"A template's JSON, whose strings may hold placeholders such as ${MESSAGE}. In the other formats, members to add, replace or, with null, leave out."`
	Answer  string            `json:"answer,omitzero" jsonschema:"For a template, the dot path of the answer in the reply, or in each event of a stream. By default it is the whole."`
	Event   string            `json:"event,omitzero" jsonschema:"For a template, the only events of a stream that hold the answer: those with this name, or with this as their member type or event."`
	Headers map[string]string `json:"headers,omitzero" jsonschema:"Sent with each turn. ${env:NAME} is a variable of the job."`
	Listen  string            `json:"listen,omitzero" jsonschema:"Where a service that is running already finds the runner."`
}

// Request is the decoded body of a turn's request, with its placeholders still in it.
func (h *HTTPEntry) Request() any {
	written, _ := jsonvalue.Parse(h.Body) // nil if there is none
	var request map[string]any
	switch h.Format {
	case FormatOpenAI:
		request = map[string]any{"messages": PlaceMessages.String()}
	case FormatAISDK:
		request = map[string]any{"id": PlaceSession.String(), "messages": PlaceUIMessages.String(), "trigger": "submit-message"}
	default:
		return written
	}
	members, _ := written.(map[string]any)
	maps.Copy(request, members)
	maps.DeleteFunc(request, func(_ string, member any) bool { return member == nil })
	return request
}

// SendsHistory reports whether a request carries the conversation's earlier turns.
func (h *HTTPEntry) SendsHistory() bool {
	return slices.ContainsFunc(Placeholders(h.Request()), func(p Placeholder) bool { return slices.Contains(withHistory, p) })
}

// JoinStream gives the text that a stream's pieces spell. Some services send all the text so far
// in each piece, and some send it once more in the last.
func JoinStream(pieces []string) string {
	const longestToken = 8 // "5" and "5" are 55
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(piece string) bool { return piece == "" })
	joined := strings.Join(pieces, "")
	if len(pieces) < 2 || len(pieces[len(pieces)-1]) <= longestToken {
		return joined
	}
	last := pieces[len(pieces)-1]
	if joined == last+last || !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.HasPrefix(last, piece) }) {
		return last
	}
	return joined
}

// TakesPort reports whether several copies of the service can run at once.
func (h *HTTPEntry) TakesPort() bool { return slices.Contains(Placeholders(h.URL), PlacePort) }

// ListenAddress is the runner's, for a service that is running already.
func (h *HTTPEntry) ListenAddress() string { return cmp.Or(h.Listen, defaultListen) }

// Origin is the URL's scheme, host and port, which no case can change.
func (h *HTTPEntry) Origin(port int) (*url.URL, error) {
	scheme, rest, _ := strings.Cut(h.URL, "://")
	authority := rest[:strings.IndexAny(rest+"/", "/?#")]
	if host, ok := strings.CutSuffix(authority, ":"+PlacePort.String()); ok {
		authority = host + ":" + strconv.Itoa(port)
	}
	origin, err := url.Parse(scheme + "://" + authority)
	if err != nil || (scheme != "http" && scheme != "https") || origin.Hostname() == "" || origin.User != nil {
		return nil, errors.New("entry.http.url must start with http:// or https:// and a plain host, as in http://127.0.0.1:${PORT}/chat")
	}
	return origin, nil
}

// IsLoopback reports whether a URL's host is this machine, without looking it up.
func IsLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// isNearby takes the hosts that a job's own containers have.
func isNearby(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.IsLoopback() || address.IsPrivate()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".localhost") || host == "host.docker.internal"
}

func (h *HTTPEntry) validate() error {
	errs := []error{h.validateAddresses(), h.validateBody()}
	for _, name := range slices.Sorted(maps.Keys(h.Headers)) {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(h.Headers[name]) {
			errs = append(errs, fmt.Errorf("entry.http.headers has %q, whose name or value HTTP does not allow", name))
		}
		errs = append(errs, validatePlaceholders("entry.http.headers."+name, h.Headers[name], inHeaders))
	}
	return errors.Join(errs...)
}

func (h *HTTPEntry) validateAddresses() error {
	origin, err := h.Origin(1)
	if err = cmp.Or(validatePlaceholders("entry.http.url", h.URL, inURL), err); err != nil {
		return err
	}
	switch {
	case h.Start == nil && h.TakesPort():
		return errors.New(`entry.http.url has ${PORT}, which needs "start"`)
	case h.Start == nil && !isNearby(origin.Hostname()):
		return fmt.Errorf(`entry.http.url names %s, which may be a deployed service whose tools are real: give "start", or run a copy for the job `+
			"on this machine, at a private address or under a name with no dot", origin.Hostname())
	case h.Start == nil:
		_, port, _ := net.SplitHostPort(h.ListenAddress())
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
			return fmt.Errorf("entry.http.listen is %q, and must be a host and a port, such as %s", h.Listen, defaultListen)
		}
	case len(h.Start) == 0 || h.Start[0] == "":
		return errors.New("entry.http.start must start with a program")
	case h.Listen != "":
		return errors.New(`entry.http.listen is for a service that is running already: remove it, or "start"`)
	case !IsLoopback(origin.Hostname()):
		return fmt.Errorf(`entry.http.url names %s, but the service of "start" runs on this machine: use 127.0.0.1 or localhost`, origin.Hostname())
	}
	return nil
}

func (h *HTTPEntry) validateBody() error {
	if err := oneOf("entry.http.format", h.Format, FormatOpenAI, FormatAISDK, FormatTemplate); err != nil {
		return err
	}
	switch isTemplate := h.Format == FormatTemplate; {
	case h.Format == "":
		return errors.New(`entry.http needs "format": openai, ai-sdk or template`)
	case isTemplate && h.Body == nil:
		return errors.New(`entry.http needs "body" for a template, such as {"message": "${MESSAGE}"}`)
	case !isTemplate && h.Body != nil && h.Body.Kind() != '{':
		return fmt.Errorf("entry.http.body must be an object in the format %s", h.Format)
	case !isTemplate && h.Answer != "":
		return errors.New(`entry.http.answer needs "format": "template"`)
	case !isTemplate && h.Event != "":
		return errors.New(`entry.http.event needs "format": "template"`)
	case h.Answer != "" && !isDotPath(h.Answer):
		return fmt.Errorf(`entry.http.answer is %q, which is not a dot path such as "choices.0.text"`, h.Answer)
	}
	return validatePlaceholders("entry.http.body", h.Request(), inBody)
}

// validateBesideService checks a function other than the entry, which has no
// worker to fall back on when the entry is a service.
func (f *Function) validateBesideService(path string, entry Function) error {
	if entry.HTTP != nil && f != nil && f.Command == nil && f.Module == "" {
		return fmt.Errorf(`%s needs its own "module" or "command", since the entry is a service`, path)
	}
	return nil
}
