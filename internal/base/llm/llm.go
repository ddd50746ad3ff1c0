// Package llm asks a model one question through an OpenAI-compatible endpoint.
package llm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// The endpoint has no default, and no key of the agent's is borrowed: case text
// goes only where the user has sent it.
const (
	URLVariable = "BENCHCOL_MODEL_URL"
	KeyVariable = "BENCHCOL_MODEL_KEY"
)

const (
	maxTries       = 3
	maxReplySize   = 4 << 20
	requestTimeout = 2 * time.Minute
)

// ErrNotConfigured means that no endpoint is set.
var ErrNotConfigured = errors.New(URLVariable + " is not set")

// Client calls one endpoint. No error of its quotes a prompt, a reply or the key.
type Client struct {
	url, key string
	http     *http.Client
}

// FromEnv gives the client that the environment describes, or ErrNotConfigured.
func FromEnv() (*Client, error) {
	base := os.Getenv(URLVariable)
	if base == "" {
		return nil, ErrNotConfigured
	}
	parsed, err := url.Parse(base)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return nil, errors.New(URLVariable + " must be an http or https URL, such as http://localhost:11434/v1")
	}
	return &Client{
		url: parsed.JoinPath("chat/completions").String(),
		key: os.Getenv(KeyVariable),
		http: &http.Client{
			Timeout:       requestTimeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

type question struct {
	Model    string         `json:"model"`
	Messages []message      `json:"messages"`
	Format   map[string]any `json:"response_format,omitzero"`
}

type statusError int

func (s statusError) Error() string {
	return fmt.Sprintf("the model endpoint answered %d %s", int(s), http.StatusText(int(s)))
}

// notUnderstood is how servers answer a key that they do not know.
var notUnderstood = []statusError{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError}

// Ask returns the model's reply. It tries again when the endpoint is busy or down.
func (c *Client) Ask(ctx context.Context, model, system, user string) (string, error) {
	return c.AskFor(ctx, model, system, user, nil)
}

// AskFor is Ask for a reply that fits a JSON Schema, which small models need to be held
// to. An endpoint that turns the schema down is asked without it.
func (c *Client) AskFor(ctx context.Context, model, system, user string, schema jsontext.Value) (string, error) {
	plain := question{Model: model, Messages: []message{{"system", system}, {"user", user}}}
	reply, err := backoff.Retry(ctx, func() (string, error) {
		if schema != nil {
			formal := plain
			formal.Format = map[string]any{"type": "json_schema", "json_schema": map[string]any{"name": "reply", "strict": true, "schema": schema}}
			reply, err := c.post(ctx, formal)
			if status, _ := errors.AsType[statusError](err); !slices.Contains(notUnderstood, status) {
				return reply, err
			}
		}
		return c.post(ctx, plain)
	}, backoff.WithMaxTries(maxTries))
	if err != nil {
		return "", cmp.Or(context.Cause(ctx), backoff.AsRetryError(err).LastErr)
	}
	return reply, nil
}

func (c *Client) post(ctx context.Context, asked question) (string, error) {
	body, err := json.Marshal(asked, jsonvalue.Lenient)
	if err != nil {
		return "", backoff.Permanent(err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return "", backoff.Permanent(errors.New(URLVariable + " cannot be requested"))
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return "", errors.New("the model endpoint could not be reached, or took too long") // err has the URL, which may hold a key
	}
	defer response.Body.Close()
	if status := response.StatusCode; status != http.StatusOK {
		err := statusError(status)
		if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
			return "", err
		}
		return "", backoff.Permanent(err)
	}
	var reply struct {
		Choices []struct {
			Message message `json:"message"`
		} `json:"choices"`
	}
	if json.UnmarshalRead(io.LimitReader(response.Body, maxReplySize), &reply, jsonvalue.Lenient) != nil || len(reply.Choices) == 0 {
		return "", backoff.Permanent(errors.New("the model endpoint's answer is not a chat completion"))
	}
	return reply.Choices[0].Message.Content, nil
}
