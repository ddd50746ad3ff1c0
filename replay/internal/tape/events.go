package tape

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// events is a stream of server-sent events, or the open JSON list that Gemini can send in its place.
type events struct {
	bytes.Buffer
	isList bool
}

func (e *events) data(value any) {
	format := "data: %s\n\n"
	switch {
	case e.isList && e.Len() == 0:
		format = "[%s"
	case e.isList:
		format = ",%s"
	}
	fmt.Fprintf(e, format, encode(value))
}

func (e *events) named(name string, value fields) {
	value["type"] = name
	fmt.Fprintf(e, "event: %s\n", name)
	e.data(value)
}

// pieces cuts text into a few deltas, so that an agent which keeps only the
// last one is found out.
func pieces(text string) (cut []string) {
	const most, shortest = 4, 16
	size := max(len(text)/most+1, shortest)
	for text != "" {
		end := min(size, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		cut, text = append(cut, text[:end]), text[end:]
	}
	return cut
}

var (
	errNoAnswer  = errors.New("gave something other than a model's answer")
	errBrokenOff = errors.New("broke its answer off")
)

// answerIn reads a provider's body, streamed or not, as one whole answer.
func (a *api) answerIn(body []byte) (gjson.Result, error) {
	var stream []gjson.Result
	var isDone bool // all that a plain server sends to end its answer
	switch raw := jsontext.Value(body); raw.Kind() {
	case '{', '[':
		if !raw.IsValid(jsonvalue.Lenient) {
			return gjson.Result{}, errNoAnswer
		}
		answer := gjson.ParseBytes(body)
		if stream = answer.Array(); answer.IsObject() {
			return answer, failureIn(answer)
		}
	default:
		for event, err := range sse.Read(bytes.NewReader(body), &sse.ReadConfig{MaxEventSize: maxBodyBytes}) {
			if err == nil && jsontext.Value(event.Data).IsValid(jsonvalue.Lenient) {
				stream = append(stream, gjson.Parse(event.Data))
			}
			isDone = isDone || (a == &chat && event.Data == "[DONE]")
		}
	}
	if len(stream) == 0 {
		return gjson.Result{}, errNoAnswer
	}
	answer, isWhole := a.gather(stream)
	if !isWhole && !isDone {
		return answer, errBrokenOff
	}
	return answer, failureIn(answer)
}

// failureIn finds the error that some servers send with status 200.
func failureIn(answer gjson.Result) error {
	if answer.Get("error").IsObject() {
		return errBrokenOff
	}
	return nil
}
