package genai

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Setting is one sampling setting of a request, under the conventions' name
// and with its value in one spelling.
type Setting struct {
	Name  string
	Value string
}

// settingNames maps each provider's name for a setting to the conventions'.
// The seed is left out, since many agents draw a new one for every call.
var settingNames = map[string]string{
	"temperature":           "temperature",
	"top_p":                 "top_p",
	"topP":                  "top_p",
	"top_k":                 "top_k",
	"topK":                  "top_k",
	"frequency_penalty":     "frequency_penalty",
	"presence_penalty":      "presence_penalty",
	"max_tokens":            "max_tokens",
	"max_completion_tokens": "max_tokens",
	"max_output_tokens":     "max_tokens",
	"maxOutputTokens":       "max_tokens",
	"maxTokens":             "max_tokens",
	"stop":                  "stop_sequences",
	"stop_sequences":        "stop_sequences",
	"reasoning_effort":      "reasoning_effort",
	"reasoning.effort":      "reasoning_effort",
	"reasoning.level":       "reasoning_effort",
}

func attributeSettings(attrs pcommon.Map) []Setting {
	var settings []Setting
	for key, value := range attrs.All() {
		name, ok := strings.CutPrefix(key, "gen_ai.request.")
		if !ok {
			name, ok = strings.CutPrefix(key, "llm.request.")
		}
		if ok && settingNames[name] != "" {
			settings = addSetting(settings, name, textOrJSON(value.AsString()))
		}
	}
	return sortSettings(settings)
}

func requestSettings(request string) ([]Setting, bool) {
	if !whole(request) {
		return nil, false
	}
	o := parseObject(request)
	settings := addSetting(nil, "reasoning_effort", o.child("reasoning").get("effort"))
	for _, m := range append(o, o.child("config", "generationConfig")...) {
		if settingNames[m.name] != "" {
			settings = addSetting(settings, m.name, m.value)
		}
	}
	return sortSettings(settings), true
}

func addSetting(settings []Setting, name string, value gjson.Result) []Setting {
	var spellings []string
	for _, item := range items(value) {
		text := item.String()
		// Single precision, because some SDKs send 0.7 as 0.699999988079071.
		if n, err := strconv.ParseFloat(text, 32); err == nil {
			text = strconv.FormatFloat(n, 'f', -1, 32)
		}
		spellings = append(spellings, text)
	}
	if text := strings.Join(spellings, ","); text != "" {
		return append(settings, Setting{Name: settingNames[name], Value: text})
	}
	return settings
}

func sortSettings(settings []Setting) []Setting {
	slices.SortFunc(settings, func(a, b Setting) int {
		if a.Name != b.Name {
			return strings.Compare(a.Name, b.Name)
		}
		return strings.Compare(a.Value, b.Value)
	})
	return slices.Compact(settings)
}
