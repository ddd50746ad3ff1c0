package service

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tmaxmax/go-sse"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

// reply is a service's body. Its form is read from its text, since services label streams loosely.
type reply struct {
	text string
	// whole exists if the text is one JSON value.
	whole gjson.Result
	// isJSON says that the service called it so.
	isJSON bool
	// events are those of a stream: server-sent events, or JSON lines.
	events []event
}

type event struct {
	name, text string
	// data exists if the text is JSON.
	data gjson.Result
}

var startsEvents = regexp.MustCompile(`^\s*(?:data|event):`)

func readReply(contentType, text string) reply {
	r := reply{text: strings.TrimPrefix(text, "\ufeff"), isJSON: strings.Contains(contentType, "json")}
	if r.whole = parse(r.text); r.whole.Exists() {
		return r
	}
	if strings.Contains(contentType, "text/event-stream") || startsEvents.MatchString(r.text) {
		r.events = serverSent(r.text)
	}
	if r.events == nil {
		r.events = jsonLines(r.text)
	}
	return r
}

func parse(text string) gjson.Result {
	if !jsonvalue.Valid(text) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

func serverSent(text string) (events []event) {
	// The blank line keeps a last event that lacks its own.
	for sent, err := range sse.Read(strings.NewReader(text+"\n\n"), &sse.ReadConfig{MaxEventSize: 2 * maxReplyBytes}) {
		if err == nil {
			events = append(events, event{sent.Type, sent.Data, parse(sent.Data)})
		}
	}
	return events
}

func jsonLines(text string) (events []event) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		data := parse(line)
		if !data.IsObject() {
			return nil
		}
		events = append(events, event{text: line, data: data})
	}
	return events
}

// only keeps the events of one kind, and takes their name off.
func (r reply) only(kind string) reply {
	events := r.events
	if r.events = nil; r.whole.Exists() { // one line of JSON
		events = []event{{text: r.text, data: r.whole}}
	}
	for _, e := range events {
		if e.name == kind || e.data.Get("type").Str == kind || e.data.Get("event").Str == kind {
			r.events = append(r.events, event{text: e.text, data: e.data})
		}
	}
	return r
}

// isError leaves out an error member in an event of another kind, such as a tool's result.
func (e event) isError() bool {
	for _, kind := range []string{e.data.Get("type").Str, e.data.Get("event").Str, e.name} {
		if kind != "" && kind != "message" {
			return strings.EqualFold(kind, "error") || strings.EqualFold(e.name, "error")
		}
	}
	return hasError(e.data)
}

func hasError(value gjson.Result) bool {
	reported := value.Get("error")
	return value.IsObject() && (reported.Type == gjson.True || reported.Str != "" || len(reported.Map()) > 0)
}

// values are the reply's one JSON value, or those of its events.
func (r reply) values() (values []gjson.Result) {
	if r.whole.Exists() {
		return []gjson.Result{r.whole}
	}
	for _, e := range r.events {
		if e.data.Exists() {
			values = append(values, e.data)
		}
	}
	return values
}
