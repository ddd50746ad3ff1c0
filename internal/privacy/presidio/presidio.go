// Package presidio is a client of the REST API of Presidio's analyzer.
package presidio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// spaCy refuses a million characters, and its memory grows with the text.
	maxPieceBytes = 50_000
	// overlapBytes keeps a value whole that lies where a long text is cut.
	overlapBytes   = 500
	maxAnswerBytes = 64 << 20
	timeout        = 2 * time.Minute
)

// Client asks one analyzer. It is safe for concurrent use.
type Client struct {
	endpoint *url.URL
	language string
	http     *http.Client
}

// NewClient takes the analyzer's base URL, and the language of the texts as
// Presidio names it. No language means English.
func NewClient(baseURL, language string) (*Client, error) {
	base, err := url.Parse(baseURL)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" {
		return nil, errors.New("the analyzer's URL must be of the form http://HOST:PORT")
	}
	base.Path = strings.TrimSuffix(strings.TrimSuffix(base.Path, "/"), "/analyze")
	return &Client{endpoint: base.JoinPath("analyze"), language: cmp.Or(language, "en"), http: &http.Client{
		Timeout: timeout,
		// A redirect would send the text to a host that the user did not name.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Analyze returns all that Presidio finds in a text, by position. Entities may overlap.
func (c *Client) Analyze(ctx context.Context, text string) ([]Entity, error) {
	var entities []Entity
	for start := 0; strings.TrimSpace(text[start:]) != ""; {
		end := cutAt(text, start+maxPieceBytes)
		found, err := c.analyzePiece(ctx, text[start:end])
		if err != nil {
			return nil, fmt.Errorf("ask Presidio at %s: %w", c.endpoint.Redacted(), err)
		}
		for _, entity := range found {
			entity.Start, entity.End = start+entity.Start, start+entity.End
			entities = append(entities, entity)
		}
		if end == len(text) {
			break
		}
		start = cutAt(text, end-overlapBytes)
	}
	slices.SortFunc(entities, func(a, b Entity) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End), cmp.Compare(a.Type, b.Type), cmp.Compare(b.Score, a.Score))
	})
	return slices.CompactFunc(entities, func(a, b Entity) bool { return a.Start == b.Start && a.End == b.End && a.Type == b.Type }), nil
}

// cutAt returns a place at or shortly before i, between words if there are any.
func cutAt(text string, i int) int {
	if i >= len(text) {
		return len(text)
	}
	if space := strings.LastIndexAny(text[i-overlapBytes/2:i], " \n"); space >= 0 {
		return i - overlapBytes/2 + space
	}
	for last := i - utf8.UTFMax; i > last && !utf8.RuneStart(text[i]); {
		i--
	}
	return i
}

func (c *Client) analyzePiece(ctx context.Context, text string) ([]Entity, error) {
	answer, err := c.post(ctx, text)
	if err != nil {
		return nil, err
	}
	var entities []Entity
	if jsontext.Value(answer).Kind() != '[' || json.Unmarshal(answer, &entities) != nil {
		return nil, errors.New("the answer is not a list of entities")
	}
	// Presidio counts code points. An invalid byte was sent as one, and ranges as one here.
	var offsets []int
	for offset := range text {
		offsets = append(offsets, offset)
	}
	offsets = append(offsets, len(text))
	for i, e := range entities {
		if e.Type == "" || e.Start < 0 || e.End <= e.Start || e.End >= len(offsets) {
			return nil, errors.New("the answer has an entity with no type, or outside the text")
		}
		entities[i].Start, entities[i].End = offsets[e.Start], offsets[e.End]
	}
	return entities, nil
}

// post's errors quote nothing of the answer, which may repeat the text.
func (c *Client) post(ctx context.Context, text string) ([]byte, error) {
	body, err := json.Marshal(map[string]string{"text": text, "language": c.language}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return nil, cmp.Or(errors.Unwrap(err), err) // without the URL, which the caller gives
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	case http.StatusInternalServerError:
		return nil, fmt.Errorf("it answered %s, as it does if it has no model for the language %q", response.Status, c.language)
	}
	return nil, fmt.Errorf("it answered %s", response.Status)
}
