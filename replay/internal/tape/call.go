package tape

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// call is a request that has been received.
type call struct {
	turn               *Turn // nil between turns
	number             int64
	provider, endpoint string
	body               []byte

	// A model call has these too. Whole adds what the provider would have remembered.
	api         *api
	sent, whole object
	isStreamed  bool
	// isThoughtless says that it went live with its thinking turned off.
	isThoughtless bool
}

func (c *call) serial() string { return "tape" + strconv.FormatInt(c.number, 10) }

func (c *call) isOnConversation() bool {
	return c.provider == "openai" && strings.HasPrefix(c.endpoint+"/", "conversations/")
}

// parse reads a model call's body.
func (c *call) parse() error {
	// The check also bounds the nesting.
	if raw := jsontext.Value(c.body); raw.Kind() != '{' || !raw.IsValid(jsonvalue.Lenient) {
		return errors.New("the request is not a JSON object")
	}
	c.sent = objectOf(gjson.ParseBytes(c.body))
	if c.isStreamed = c.sent["stream"].Bool(); c.api == &gemini {
		place := geminiPlaceOf(c.endpoint)
		c.sent["model"], c.isStreamed = parsed(place.model), place.method == geminiStream
	}
	return nil
}

// spellOut adds what the provider would have remembered.
func (c *call) spellOut() (err error) {
	if c.whole = c.sent; c.api.spellOut != nil {
		c.whole, err = c.api.spellOut(c.turn.memory, c.sent)
	}
	return err
}

// isHeldByProvider reports whether the request names earlier messages in place of repeating them.
func (c *call) isHeldByProvider() bool {
	return c.sent["previous_response_id"].Str+conversationOf(c.sent)+c.sent["thread"].Get("previous_message_id").Str != ""
}

// answerWith gives the agent a whole answer, in the form that it asked for.
func (c *call) answerWith(w http.ResponseWriter, r *http.Request, whole gjson.Result) {
	stream := events{isList: c.api == &gemini && r.URL.Query().Get("alt") != "sse"}
	if c.isStreamed {
		c.api.stream(whole, c.sent, &stream)
	}
	switch {
	case !c.isStreamed:
		write(w, http.StatusOK, "application/json", []byte(whole.Raw))
	case stream.isList:
		write(w, http.StatusOK, "application/json", append(stream.Bytes(), ']'))
	default:
		write(w, http.StatusOK, "text/event-stream", stream.Bytes())
	}
}

// splitPath forgives a version too many or too few: clients disagree on whether
// a base URL includes it. Gemini has several, and its clients always add one.
func splitPath(path string) (provider, endpoint string) {
	provider, endpoint, _ = strings.Cut(path, "/")
	for provider != "gemini" {
		rest := strings.TrimPrefix(strings.Trim(endpoint, "/"), "v1/")
		if rest == endpoint {
			break
		}
		endpoint = rest
	}
	return provider, strings.Trim(endpoint, "/")
}
