package benchredactprocessor

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/benchcol/benchcol/internal/privacy/detect"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// A model's parameters, usage and cost come as one JSON object, into which
// libraries also put instructions, tools and whatever else a request had.
var (
	settingWord = regexp.MustCompile(`^[\w./:@-]{1,128}$`)
	settingName = regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`)
	// wordSettings are the members that hold a fixed word, a model's name or a quoted number.
	wordSettings = setOf(`model modelname modelid type unit currency effort reasoningeffort verbosity summary servicetier
		toolchoice responseformat encodingformat truncation temperature topp topk maxtokens`)
	// groupSettings are the members that hold further settings, as do all that end in "details".
	groupSettings = setOf("reasoning thinking toolchoice responseformat streamoptions generationconfig usage cachecreation")
)

const (
	maxSettingsBytes = 1 << 20
	maxSettingsDepth = 3
)

// settings visits a JSON object, and withholds all in it that is no setting. It
// reports false, and does nothing, for any other value.
func (v *visitor) settings(value pcommon.Value, key redact.Key) bool {
	text := value.AsString()
	if len(text) > maxSettingsBytes || !strings.HasPrefix(strings.TrimSpace(text), "{") || !gjson.Valid(text) {
		return false
	}
	kept, lostAny := appendSettings(nil, gjson.Parse(text), 1)
	switch {
	case !lostAny:
		v.value(value, key, 0)
	case v.reading:
		v.withholds = true
		v.text(string(kept), key)
	default:
		v.scope.Counts.Withheld[redact.KindContent]++
		value.SetStr(v.text(string(kept), key))
	}
	return true
}

func appendSettings(out []byte, object gjson.Result, depth int) (_ []byte, lostAny bool) {
	out = append(out, '{')
	for name, value := range object.ForEach {
		if !settingName.MatchString(name.Str) {
			lostAny = true
			continue
		}
		if out[len(out)-1] != '{' {
			out = append(out, ',')
		}
		out = append(out, name.Raw+":"...)
		folded := strings.ToLower(strings.ReplaceAll(name.Str, "_", ""))
		switch {
		case value.IsObject() && depth < maxSettingsDepth && (groupSettings[folded] || strings.HasSuffix(folded, "details")):
			var lost bool
			out, lost = appendSettings(out, value, depth+1)
			lostAny = lostAny || lost
		case value.Type == gjson.String && isSetting(folded, value.Str), value.Type != gjson.String && value.Type != gjson.JSON:
			out = append(out, value.Raw...)
		default:
			out, lostAny = append(out, `"`+redact.KindContent.Marker()+`"`...), true
		}
	}
	return append(out, '}'), lostAny
}

func isSetting(name, value string) bool {
	return detect.OnlyMarkers(value) || wordSettings[name] && settingWord.MatchString(value)
}
