package capture

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

// requestForm is a request's JSON with placeholders in place of all that is a user's.
type requestForm struct {
	body any
	// said is the user's message, and ids are the values that ${SESSION} stands for.
	said string
	ids  []string
	// leftOut names the members whose values are not kept.
	leftOut []string
	// hasTools says that a model with tools was sent the message.
	hasTools bool
}

const deepestRequest = 8

var (
	// fieldName does not match a key that is itself a value, such as an address or an id.
	fieldName   = regexp.MustCompile(`^[A-Za-z_$][A-Za-z_-]{0,39}\d?$`)
	idName      = regexp.MustCompile(`(?i)^(session|conversation|thread|chat|user|sender)$|(^|[_-])(id|uuid)$|(?-i:[a-z]I[dD])$`)
	sessionName = regexp.MustCompile(`(?i)^id$|session|conversation|thread|chat|message|request`)
	historyName = regexp.MustCompile(`(?i)history|messages|conversation`)
	modelName   = regexp.MustCompile(`^[A-Za-z][\w./:-]{0,63}$`)
	// formWords are the values that say what a part of a request is.
	formWords = strings.Fields("user human text input_text message submit-message")
)

// readRequest gives nil unless the body is JSON that holds what one of the calls was asked.
func readRequest(body []byte, calls []*call) *requestForm {
	if !jsonvalue.Valid(string(body)) {
		return nil
	}
	root, form := gjson.ParseBytes(body), &requestForm{}
	isWhole := false
	eachCandidate("", root, 0, func(text string) {
		for _, c := range calls {
			whole := strings.TrimSpace(c.prompt) == text
			if text != "" && strings.Contains(c.prompt, text) && ((whole && !isWhole) || (whole == isWhole && len(text) > len(form.said))) {
				form.said, isWhole = text, whole
			}
		}
	})
	if form.said == "" {
		return nil
	}
	form.body = form.shape("", "", root, 0)
	form.hasTools = slices.ContainsFunc(calls, func(c *call) bool { return c.hasTools && strings.Contains(c.prompt, form.said) })
	if !slices.ContainsFunc(benchmark.Placeholders(form.body), func(p benchmark.Placeholder) bool { return p != benchmark.PlaceSession && p != benchmark.PlaceHistory }) {
		return nil
	}
	return form
}

// eachCandidate visits the texts that may be the user's message.
func eachCandidate(key string, value gjson.Result, depth int, visit func(string)) {
	switch {
	case depth > deepestRequest:
	case value.Type == gjson.String && !isID(key, value.Str) && key != "role" && key != "type":
		visit(strings.TrimSpace(value.Str))
	case isMessageList(value):
		visit(lastSaid(value))
	case value.IsObject() || value.IsArray():
		value.ForEach(func(name, inner gjson.Result) bool {
			eachCandidate(name.Str, inner, depth+1, visit)
			return true
		})
	}
}

func isID(key, value string) bool { return idName.MatchString(key) && !strings.Contains(value, " ") }

// isMessageList recognises OpenAI's messages and the AI SDK's.
func isMessageList(value gjson.Result) bool {
	first := value.Get("0")
	return value.IsArray() && (isUIMessage(first) || (first.Get("role").Exists() && first.Get("content").Exists()))
}

func isUIMessage(value gjson.Result) bool {
	return value.Get("role").Exists() && value.Get("parts.0.type").Exists()
}

// lastSaid is the text that a list of messages ends with, if that is the user's.
func lastSaid(list gjson.Result) string {
	messages := list.Array()
	last := messages[len(messages)-1]
	if last.Get("role").Str != "user" {
		return ""
	}
	if content := last.Get("content"); content.Type == gjson.String {
		return strings.TrimSpace(content.Str)
	}
	var text strings.Builder
	for _, part := range slices.Concat(last.Get("parts").Array(), last.Get("content").Array()) {
		text.WriteString(part.Get("text").Str)
	}
	return strings.TrimSpace(text.String())
}

// shape gives nil for a value of which nothing is kept.
func (f *requestForm) shape(path, key string, value gjson.Result, depth int) any {
	switch {
	case value.Type == gjson.Null || depth > deepestRequest:
		return nil
	case value.IsBool():
		return value.Bool()
	case value.Type == gjson.String && isID(key, value.Str):
		if f.ids = append(f.ids, value.Str); !sessionName.MatchString(key) { // the service may look it up
			f.leftOut = append(f.leftOut, path)
		}
		return benchmark.PlaceSession.String()
	case value.Type == gjson.String && (key == "role" || key == "type" || key == "trigger") && slices.Contains(formWords, value.Str):
		return value.Str
	case value.Type == gjson.String && strings.TrimSpace(value.Str) == f.said:
		return benchmark.PlaceMessage.String()
	case path == "model" && modelName.MatchString(value.Str):
		return value.Str
	case isMessageList(value):
		return f.placeholderFor(value).String()
	case isUIMessage(value):
		return benchmark.PlaceUIMessage.String()
	case value.IsObject():
		return f.shapeObject(path, value, depth)
	case value.IsArray() && !value.Get("0").Exists() && historyName.MatchString(key):
		return benchmark.PlaceHistory.String()
	case value.IsArray() && !value.Get("0").Exists():
		return []any{}
	case value.IsArray():
		for _, element := range slices.Backward(value.Array()) {
			inner := requestForm{said: f.said}
			if shaped := inner.shape(path, "", element, depth+1); slices.Contains(benchmark.Placeholders(shaped), benchmark.PlaceMessage) {
				return []any{shaped}
			}
		}
	}
	f.leftOut = append(f.leftOut, path)
	return nil
}

func (f *requestForm) placeholderFor(list gjson.Result) benchmark.Placeholder {
	switch {
	case lastSaid(list) != f.said:
		return benchmark.PlaceHistory
	case isUIMessage(list.Get("0")):
		return benchmark.PlaceUIMessages
	case list.Get(`#(role=="tool")`).Exists():
		return benchmark.PlaceMessages
	}
	return benchmark.PlaceChat
}

func (f *requestForm) shapeObject(path string, object gjson.Result, depth int) map[string]any {
	const mostMembers = 64
	members := map[string]any{}
	object.ForEach(func(name, value gjson.Result) bool {
		if fieldName.MatchString(name.Str) {
			if shaped := f.shape(strings.TrimPrefix(path+"."+name.Str, "."), name.Str, value, depth+1); shaped != nil {
				members[name.Str] = shaped
			}
		}
		return len(members)+len(f.leftOut) < mostMembers
	})
	return members
}
