package service

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/benchcol/benchcol/internal/base/jsonvalue"
	"github.com/benchcol/benchcol/internal/format/benchmark"
)

const endOfStream = "[DONE]"

func (t *turn) answerIn(r reply) (jsontext.Value, error) {
	if at := slices.IndexFunc(r.events, event.isError); at >= 0 {
		return nil, reported(r.events[at].text)
	}
	entry := t.client.entry
	if entry.Event != "" {
		if r = r.only(entry.Event); r.events == nil {
			return nil, &Error{Cause: fmt.Sprintf("the service's reply has no event %q (entry.http.event)", entry.Event), said: r.text}
		}
	}
	switch {
	case entry.Format == benchmark.FormatOpenAI:
		return t.chatAnswer(r)
	case entry.Format == benchmark.FormatAISDK:
		return t.uiAnswer(r)
	case entry.Answer != "":
		return t.answerAt(entry.Answer, r)
	}
	return wholeAnswer(r), nil
}

// wholeAnswer joins a stream of text. Grading opens whatever else a reply is wrapped in.
func wholeAnswer(r reply) jsontext.Value {
	if r.isJSON && r.whole.Exists() {
		return jsontext.Value(r.whole.Raw)
	}
	pieces := slices.DeleteFunc(slices.Clone(r.events), func(e event) bool { return e.data.IsObject() || e.text == endOfStream })
	if !slices.ContainsFunc(pieces, func(e event) bool { return e.name == "" && e.text != "" }) {
		return jsonvalue.Quote(r.text)
	}
	pieces = slices.DeleteFunc(pieces, func(e event) bool { return e.name != "" && e.name != "message" })
	areQuoted := !slices.ContainsFunc(pieces, func(e event) bool { return e.data.Type != gjson.String })
	var texts []string
	for _, piece := range pieces {
		if areQuoted {
			piece.text = piece.data.Str
		}
		texts = append(texts, piece.text)
	}
	return jsonvalue.Quote(benchmark.JoinStream(texts))
}

// answerAt joins the texts at a path. Any other value is whole, and takes the place of what came before.
func (t *turn) answerAt(path string, r reply) (jsontext.Value, error) {
	var texts []string
	var last gjson.Result
	for _, value := range r.values() {
		found, rest := follow(value, path)
		switch {
		case rest != nil:
		case found.Type == gjson.String:
			texts = append(texts, found.Str)
			if found.Str != "" || !last.Exists() {
				last = found
			}
		case found.Type != gjson.Null:
			last = found
		}
	}
	switch {
	case hasError(r.whole) && last.String() == "":
		return nil, reported(r.text)
	case !last.Exists():
		return nil, t.lacks(path+" (entry.http.answer)", path, r)
	case last.Type == gjson.String:
		return jsonvalue.Quote(benchmark.JoinStream(texts)), nil
	}
	return jsontext.Value(last.Raw), nil
}

// follow goes down a dot path as far as it can. A negative index counts from an array's end.
func follow(value gjson.Result, path string) (reached gjson.Result, rest []string) {
	steps := strings.Split(path, ".")
	for i, step := range steps {
		next := value.Get(gjson.Escape(step))
		if index, _ := strconv.Atoi(step); index < 0 && value.IsArray() {
			next = value.Get(strconv.Itoa(len(value.Array()) + index))
		}
		if !next.Exists() || (!value.IsObject() && !value.IsArray()) {
			return value, steps[i:]
		}
		value = next
	}
	return value, nil
}

func (t *turn) chatAnswer(r reply) (jsontext.Value, error) {
	var text strings.Builder
	var hasChoice, isStepOver bool
	for _, value := range r.values() {
		for _, choice := range value.Get("choices").Array() {
			message := cmp.Or(choice.Get("delta").Raw, choice.Get("message").Raw)
			if message == "" || choice.Get("index").Int() != 0 {
				continue
			}
			said := chatText(gjson.Get(message, "content")) + gjson.Get(message, "refusal").Str
			if said != "" && isStepOver {
				text.Reset()
			}
			text.WriteString(said)
			hasChoice, isStepOver = true, (isStepOver && said == "") || gjson.Get(message, "tool_calls.0").Exists()
		}
	}
	switch {
	case hasChoice:
		return jsonvalue.Quote(text.String()), nil
	case hasError(r.whole):
		return nil, reported(r.text)
	}
	return nil, t.lacks("choices.0.message, as the format openai needs", "choices.0.message", r)
}

func chatText(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var text strings.Builder
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		text.WriteString(part.Str)
	}
	return text.String()
}

// uiAnswer gives the last step's text, as the SDK's own result does.
func (t *turn) uiAnswer(r reply) (jsontext.Value, error) {
	parts := r.values()
	if r.events == nil {
		if parts = dataStream(r.text); parts == nil {
			return wholeAnswer(r), nil
		}
	}
	var text strings.Builder
	var isKnown bool
	for _, part := range parts {
		switch part.Get("type").Str {
		case "start-step", "reset-step":
			text.Reset()
		case "text-delta":
			text.WriteString(part.Get("delta").Str)
		case "error", "abort":
			return nil, reported(cmp.Or(part.Get("delta").Str, part.Raw))
		case "start", "finish":
		default:
			continue
		}
		isKnown = true
	}
	if !isKnown {
		return nil, t.lacks("part of a UI message stream, as the format ai-sdk needs", "", r)
	}
	return jsonvalue.Quote(text.String()), nil
}

var (
	dataStreamLine  = regexp.MustCompile(`^([0-9a-k]):(["\[{].*)\s*$`)
	dataStreamParts = map[string]string{"0": "text-delta", "3": "error", "f": "start-step", "d": "finish"}
)

// dataStream reads the stream of the SDK's version 4 as today's parts, or gives nil.
func dataStream(text string) (parts []gjson.Result) {
	for line := range strings.Lines(text) {
		coded := dataStreamLine.FindStringSubmatch(line)
		if coded == nil || !jsonvalue.Valid(coded[2]) {
			return nil
		}
		parts = append(parts, gjson.ParseBytes(encode(fields{"type": dataStreamParts[coded[1]], "delta": jsontext.Value(coded[2])})))
	}
	return parts
}

const mostKeysShown = 12

var plainKey = regexp.MustCompile(`^_?[a-z][a-zA-Z_]{0,31}$`)

// lacks names the keys where a path ran out. A key may be data, so one that could come from the case is left out.
func (t *turn) lacks(what, path string, r reply) error {
	var conversation strings.Builder
	for _, message := range t.Messages {
		conversation.WriteString(strings.ToLower(message.Content.Text()))
	}
	var keys []string
	for _, value := range r.values() {
		reached, rest := follow(value, path)
		steps := strings.Split(path, ".")
		for key := range reached.Map() {
			if !plainKey.MatchString(key) || strings.Contains(conversation.String(), strings.ToLower(key)) {
				key = "…"
			}
			if key = strings.Join(append(steps[:len(steps)-len(rest):len(steps)-len(rest)], key), "."); len(keys) < mostKeysShown && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	cause := "the service's reply has no " + what
	if slices.Sort(keys); keys != nil {
		cause += fmt.Sprintf("; it has %s", strings.Join(keys, ", "))
	} else if r.values() == nil {
		cause += "; it is not JSON"
	}
	return &Error{Cause: cause, said: r.text}
}
