package observe

import (
	"cmp"
	"slices"
	"strings"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
)

// Unknown is a surface that could not be read, and what would show it.
type Unknown struct {
	Surface string `json:"surface"`
	Reason  string `json:"reason"`
	Setting string `json:"setting"`
}

// The reasons for an Unknown.
const (
	ReasonNoSpans  = "no_model_spans"
	ReasonNotShown = "not_shown"
	ReasonCutShort = "cut_short"
	ReasonBaseline = "not_in_baseline"
)

const (
	howToExport      = "instrument the agent with OpenTelemetry, export to OTEL_EXPORTER_OTLP_ENDPOINT and flush before the turn ends"
	howToRaiseLimits = "raise OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT, and unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT and the framework's own limit"
	howToShowModel   = "set gen_ai.request.model on the model span"
)

// Unknown lists the surfaces that no call showed, or that some call lost to a
// limit. An agent need not use MCP, so that surface is never missed.
func (a Activity) Unknown() []Unknown {
	var unknown []Unknown
	for _, surface := range []struct {
		key       string
		howToShow func(dialect string) string
	}{
		{benchspan.PromptHash, genai.HowToShowPrompt},
		{benchspan.ToolHash, genai.HowToShowTools},
		{benchspan.ModelHash, func(string) string { return howToShowModel }},
	} {
		switch name := surfaceOfHash[surface.key]; {
		case slices.Contains(a.CutShort, name):
			unknown = append(unknown, Unknown{name, ReasonCutShort, howToRaiseLimits})
		case len(*a.hashes(surface.key)) > 0:
		case a.ModelCalls == 0:
			unknown = append(unknown, Unknown{name, ReasonNoSpans, howToExport})
		default:
			var settings []string
			for _, dialect := range a.Dialects {
				settings = union(settings, []string{surface.howToShow(dialect)})
			}
			unknown = append(unknown, Unknown{name, ReasonNotShown, cmp.Or(strings.Join(settings, "; or "), surface.howToShow(""))})
		}
	}
	return unknown
}
