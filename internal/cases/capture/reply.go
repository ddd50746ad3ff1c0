package capture

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	sse "github.com/tmaxmax/go-sse"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const (
	deepestReply = 8
	mostPlaces   = 1024
)

// place is a dot path in a reply, or in a stream's events of one kind or of all.
type place struct {
	event, path string
	isStructure bool
}

// reply has what is at each place of a service's reply.
type reply struct {
	places []place
	pieces map[place][]string
	// isOpenAI and isAISDK say that it is in one of the formats that need no path.
	isOpenAI, isAISDK bool
}

// dataStream is how the AI SDK's version 4 begins one.
var dataStream = regexp.MustCompile(`^(0:"|[f29]:[{\[])`)

func readReply(contentType string, body []byte) *reply {
	r := &reply{pieces: map[place][]string{}}
	first, _, _ := bytes.Cut(body, []byte("\n"))
	switch {
	case dataStream.Match(first):
		r.isAISDK = true
		for line := range bytes.Lines(body) {
			if text, isText := bytes.CutPrefix(line, []byte("0:")); isText {
				r.add(place{}, gjson.ParseBytes(text).Str)
			}
		}
	case strings.HasPrefix(contentType, "text/event-stream") || bytes.HasPrefix(first, []byte("data:")) || bytes.HasPrefix(first, []byte("event:")):
		// The blank line keeps a last event that lacks its own.
		for event, err := range sse.Read(bytes.NewReader(append(body, "\n\n"...)), &sse.ReadConfig{MaxEventSize: mostWatched}) {
			if err == nil && event.Data != "[DONE]" {
				r.addEvent(event.Type, event.Data)
			}
		}
	case !jsonvalue.Valid(string(body)) && bytes.HasPrefix(first, []byte("{")) && jsonvalue.Valid(string(first)):
		for line := range bytes.Lines(body) {
			r.addEvent("", string(line))
		}
	default:
		r.addValue("", string(body))
	}
	return r
}

// eventKind matches no id.
var eventKind = regexp.MustCompile(`^[A-Za-z][A-Za-z_./:-]{0,63}$`)

func (r *reply) addEvent(name, text string) {
	r.addValue("", text)
	kinds := []string{name, gjson.Get(text, "type").Str, gjson.Get(text, "event").Str}
	for i, kind := range kinds {
		if eventKind.MatchString(kind) && slices.Index(kinds, kind) == i {
			r.addValue(kind, text)
		}
	}
}

func (r *reply) addValue(event, text string) {
	value := gjson.Parse(text)
	if !jsonvalue.Valid(text) || (value.Type != gjson.JSON && value.Type != gjson.String) {
		r.add(place{event: event}, text)
		return
	}
	r.isOpenAI = r.isOpenAI || value.Get("choices.0.message").IsObject() || value.Get("choices.0.delta").IsObject()
	r.isAISDK = r.isAISDK || (value.Get("type").Str == "text-delta" && value.Get("delta").Exists())
	r.addMembers(event, "", value, 0)
}

func (r *reply) addMembers(event, path string, value gjson.Result, depth int) {
	if value.Type == gjson.String {
		r.add(place{event, path, false}, value.Str)
	}
	if value.Type != gjson.JSON || depth > deepestReply {
		return
	}
	r.add(place{event, path, true}, value.Raw)
	length := value.Get("#").Num
	value.ForEach(func(key, inner gjson.Result) bool {
		name := key.Str
		switch {
		case !value.IsArray():
		case key.Num == length-1 && (length > 1 || historyName.MatchString(path)): // a conversation grows
			name = "-1"
		default:
			name = strconv.Itoa(int(key.Num))
		}
		if value.IsArray() || fieldName.MatchString(name) {
			r.addMembers(event, strings.TrimPrefix(path+"."+name, "."), inner, depth+1)
		}
		return true
	})
}

func (r *reply) add(at place, text string) {
	if r.pieces[at] == nil {
		if len(r.places) == mostPlaces {
			return
		}
		r.places = append(r.places, at)
	}
	r.pieces[at] = append(r.pieces[at], text)
}

func (r *reply) text(at place) string { return benchmark.JoinStream(r.pieces[at]) }
