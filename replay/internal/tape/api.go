package tape

import (
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// api is one of the wire formats.
type api struct {
	// list is the request's member with the conversation, and the others are paths in an answer.
	list, calls, usage string
	// results is the member of the one message that has all of a round's, or "" if each is an item.
	results string

	read func(body object) (*Request, error)
	// callIn reads one of the items at calls, if it is a call.
	callIn func(item gjson.Result) (benchmark.Part, bool)
	// said gives an answer, and items any messages, as a request has them.
	said  func(answer gjson.Result, request object) []gjson.Result
	items func([]benchmark.Message) []gjson.Result
	whole func(*answer) any
	// gather undoes stream. It reports false of one that ended too soon.
	stream func(answer gjson.Result, request object, to *events)
	gather func(events []gjson.Result) (answer gjson.Result, isWhole bool)

	// These two are nil where the provider keeps nothing between requests.
	spellOut func(*memory, object) (object, error)
	keep     func(m *memory, c *call, answer gjson.Result, isLive bool)
}

// apiAt is nil for an endpoint that is no model call.
func apiAt(provider, endpoint string) *api {
	switch provider + "/" + endpoint {
	case "openai/chat/completions":
		return &chat
	case "openai/responses":
		return &responses
	case "anthropic/messages":
		return &anthropicMessages
	}
	if method := geminiPlaceOf(endpoint).method; provider == "gemini" && (method == geminiWhole || method == geminiStream) {
		return &gemini
	}
	return nil
}
