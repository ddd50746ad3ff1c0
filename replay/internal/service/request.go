package service

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/uuid"
	"golang.org/x/net/http/httpguts"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/replay/internal/tape"
)

// turn is a turn job's input, and all else that a placeholder can name.
type turn struct {
	Messages []benchmark.Message       `json:"messages"`
	Trigger  jsontext.Value            `json:"trigger"`
	Context  map[string]jsontext.Value `json:"context"`
	Agent    string                    `json:"agent"`

	input   jsontext.Value
	session string
	client  *Client
	// isGreeting gives every context value a stand-in.
	isGreeting bool
}

func (c *Client) newTurn(input jsontext.Value) (*turn, error) {
	t := &turn{input: input, session: uuid.NewString(), client: c}
	return t, json.Unmarshal(input, t, jsonvalue.Lenient)
}

// messageID is a UUID, since services keep messages under their ids.
func messageID(session string, position int) string {
	return uuid.NewSHA1(uuid.Nil, fmt.Append(nil, session, position)).String()
}

func (t *turn) value(name benchmark.Placeholder) any {
	if key, ok := name.ContextName(); ok && t.isGreeting {
		return t.session
	} else if ok {
		return t.Context[key]
	}
	if variable, ok := name.Variable(); ok {
		return t.client.variables[variable]
	}
	switch name {
	case benchmark.PlaceMessage:
		return lastWords(t.Messages).Content.Text()
	case benchmark.PlaceMessages:
		return tape.ChatMessages(finished(t.Messages))
	case benchmark.PlaceChat:
		return spoken(t.Messages)
	case benchmark.PlaceHistory:
		return spoken(benchmark.BeforeUser(t.Messages))
	case benchmark.PlaceUIMessages:
		return uiMessages(t.Messages, t.session)
	case benchmark.PlaceUIMessage:
		if last := uiMessages([]benchmark.Message{lastWords(t.Messages)}, t.session); last != nil {
			return last[0]
		}
	case benchmark.PlaceInput:
		return t.input
	case benchmark.PlaceTrigger:
		return t.Trigger
	case benchmark.PlaceContext:
		return t.Context
	case benchmark.PlaceAgent:
		return t.Agent
	case benchmark.PlaceSession:
		return t.session
	case benchmark.PlacePort:
		return strconv.Itoa(t.client.port)
	}
	return nil
}

// text is a value inside a longer string, where a missing one is empty.
func (t *turn) text(name benchmark.Placeholder) string {
	if value := encode(t.value(name)); value.Kind() != 'n' {
		return jsonvalue.Text(value)
	}
	return ""
}

// encode cannot fail: raw values come from JSON that has been read.
func encode(value any) jsontext.Value {
	encoded, _ := json.Marshal(value, json.Deterministic(true), jsonvalue.Lenient)
	return encoded
}

// fill works on the decoded template, so no text of a case can become syntax.
func (t *turn) fill(template any) any {
	switch template := template.(type) {
	case string:
		if names := benchmark.Placeholders(template); len(names) == 1 && template == names[0].String() {
			return t.value(names[0])
		}
		return benchmark.Expand(template, t.text)
	case []any:
		filled := make([]any, len(template))
		for i, element := range template {
			filled[i] = t.fill(element)
		}
		return filled
	case fields:
		filled := fields{}
		for key, member := range template {
			filled[key] = t.fill(member)
		}
		return filled
	}
	return jsontext.Value(jsonvalue.Encode(template))
}

func (t *turn) request(ctx context.Context, traceparent string) (*http.Request, error) {
	entry := t.client.entry
	address := benchmark.Expand(entry.URL, func(name benchmark.Placeholder) string {
		return strings.ReplaceAll(url.QueryEscape(t.text(name)), "+", "%20") // which is right in a path too
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(string(encode(t.fill(entry.Request())))))
	if err != nil {
		return nil, &Error{Cause: "entry.http.url is not a valid URL"}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "*/*")
	request.Header.Set("User-Agent", "benchcol")
	if traceparent != "" {
		request.Header.Set("Traceparent", traceparent)
	}
	for name, template := range entry.Headers {
		value := benchmark.Expand(template, t.text)
		if !httpguts.ValidHeaderFieldValue(value) {
			return nil, &Error{Cause: fmt.Sprintf("the header %s would hold a line break or a control character", name)}
		}
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	return request, nil
}
