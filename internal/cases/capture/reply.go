package capture

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	sse "github.com/tmaxmax/go-sse"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
)

const (
	deepestReply = 8
	mostPaths    = 1024
)

// reply has the text at each dot path of a service's reply. In a stream, that is the events' texts in a row.
type reply struct {
	paths []string
	texts map[string]*strings.Builder
	// isOpenAI and isAISDK say that it is in one of the formats that need no path.
	isOpenAI, isAISDK bool
}

// dataStream is how the AI SDK's version 4 begins one.
var dataStream = regexp.MustCompile(`^(0:"|[f29]:[{\[])`)

func readReply(contentType string, body []byte) *reply {
	r := &reply{texts: map[string]*strings.Builder{}}
	first, _, _ := bytes.Cut(body, []byte("\n"))
	switch {
	case dataStream.Match(first):
		r.isAISDK = true
		for line := range bytes.Lines(body) {
			if text, isText := bytes.CutPrefix(line, []byte("0:")); isText {
				r.add("", gjson.ParseBytes(text).Str)
			}
		}
	case strings.HasPrefix(contentType, "text/event-stream") || bytes.HasPrefix(first, []byte("data:")) || bytes.HasPrefix(first, []byte("event:")):
		// The blank line keeps a last event that lacks its own.
		for event, err := range sse.Read(bytes.NewReader(append(body, "\n\n"...)), &sse.ReadConfig{MaxEventSize: mostWatched}) {
			if err == nil && event.Data != "[DONE]" {
				r.addValue(event.Data)
			}
		}
	case !jsonvalue.Valid(string(body)) && bytes.HasPrefix(first, []byte("{")) && jsonvalue.Valid(string(first)):
		for line := range bytes.Lines(body) {
			r.addValue(string(line))
		}
	default:
		r.addValue(string(body))
	}
	return r
}

func (r *reply) addValue(text string) {
	value := gjson.Parse(text)
	if !jsonvalue.Valid(text) || (value.Type != gjson.JSON && value.Type != gjson.String) {
		r.add("", text)
		return
	}
	r.isOpenAI = r.isOpenAI || value.Get("choices.0.message").IsObject() || value.Get("choices.0.delta").IsObject()
	r.isAISDK = r.isAISDK || (value.Get("type").Str == "text-delta" && value.Get("delta").Exists())
	r.addMembers("", value, 0)
}

func (r *reply) addMembers(path string, value gjson.Result, depth int) {
	if value.Type == gjson.String {
		r.add(path, value.Str)
	}
	if value.Type != gjson.JSON || depth > deepestReply {
		return
	}
	r.add(path, value.Raw) // a structured answer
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
			r.addMembers(strings.TrimPrefix(path+"."+name, "."), inner, depth+1)
		}
		return true
	})
}

func (r *reply) add(path, text string) {
	if r.texts[path] == nil {
		if len(r.paths) == mostPaths {
			return
		}
		r.paths, r.texts[path] = append(r.paths, path), &strings.Builder{}
	}
	r.texts[path].WriteString(text)
}

// find gives the path with the least beside a model's answer.
func (r *reply) find(answer string) (path string, isFound bool) {
	const telling = 20 // a shorter answer may be a word of another
	wanted, least := withoutSpace(answer), 0
	structured, err := jsonvalue.Parse([]byte(answer))
	isStructured := err == nil && gjson.Parse(answer).IsObject()
	for _, candidate := range r.paths {
		text := r.texts[candidate].String()
		if isStructured && len(text) <= 4*len(answer) {
			given, _ := jsonvalue.Parse([]byte(text))
			if _, extends := jsonvalue.Additions(structured, given); extends { // defaults may have been filled in
				return candidate, true
			}
		}
		text = withoutSpace(text)
		if wanted != "" && strings.Contains(text, wanted) && (len(wanted) >= telling || len(text) <= 2*len(wanted)) && (!isFound || len(text) < least) {
			path, least, isFound = candidate, len(text), true
		}
	}
	return path, isFound
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
