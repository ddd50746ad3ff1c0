package tape

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// Live is where calls go once a fork has left its recording.
type Live struct {
	model     string
	providers map[string]*url.URL
}

// NewLive finds the providers as the agent's clients would have. A model that is
// not empty replaces the one that the agent asks for.
func NewLive(model string) (*Live, error) {
	openAI, err := baseURL(openAIURLs, "https://api.openai.com/v1")
	if err != nil {
		return nil, err
	}
	anthropic, err := baseURL(anthropicURLs, "https://api.anthropic.com")
	if err != nil {
		return nil, err
	}
	if !strings.HasSuffix(strings.TrimRight(anthropic.Path, "/"), "/v1") {
		anthropic = anthropic.JoinPath("v1")
	}
	return &Live{model: model, providers: map[string]*url.URL{"openai": openAI, "anthropic": anthropic}}, nil
}

func baseURL(variables []string, standard string) (*url.URL, error) {
	for _, name := range variables {
		if value := os.Getenv(name); value != "" {
			base, err := url.Parse(value)
			if err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https") {
				return nil, fmt.Errorf("%s is not an http or https URL", name)
			}
			return base, nil
		}
	}
	return url.Parse(standard)
}

// continueTurn forwards a model call, less what only the tape could resolve.
func (l *Live) continueTurn(w http.ResponseWriter, r *http.Request, c call, body object) {
	if l.model != "" {
		body["model"] = gjson.ParseBytes(jsonvalue.Quote(l.model))
	}
	if c.endpoint == "responses" {
		input, continues := c.turn.memory.inputOf(body)
		items := make([]jsontext.Value, len(input))
		for i, item := range input {
			items[i] = jsontext.Value(item.Raw)
		}
		if body["input"] = gjson.ParseBytes(encode(items)); continues {
			delete(body, "previous_response_id")
		}
	}
	c.body = body.encode()
	l.forward(w, r, c)
}

func (l *Live) forward(w http.ResponseWriter, r *http.Request, c call) {
	base := l.providers[c.provider]
	if base == nil {
		fail(w, http.StatusNotFound, "the path names no provider")
		return
	}
	proxy := httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Path, p.Out.URL.RawPath = "/"+c.endpoint, ""
			p.SetURL(base)
			p.Out.Body, p.Out.ContentLength, p.Out.TransferEncoding = io.NopCloser(bytes.NewReader(c.body)), int64(len(c.body)), nil
		},
		ModifyResponse: func(response *http.Response) error {
			cause := ""
			if response.StatusCode >= http.StatusBadRequest {
				cause = fmt.Sprintf("%s answered with status %d", base.Host, response.StatusCode)
			}
			c.turn.liveFailure.Store(cause)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			cause := fmt.Sprintf("%s cannot be reached: %v", base.Host, err)
			c.turn.liveFailure.Store(cause)
			fail(w, http.StatusBadGateway, cause)
		},
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
	}
	proxy.ServeHTTP(w, r)
}

func (o object) encode() []byte {
	members := make(map[string]jsontext.Value, len(o))
	for name, value := range o {
		members[name] = jsontext.Value(value.Raw)
	}
	return encode(members)
}
