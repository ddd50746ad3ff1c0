package worker

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLangSmithStaysOnOnlyToEmitSpans(t *testing.T) {
	for inherited, want := range map[string]string{
		"":                              "LANGSMITH_TRACING=false",
		"LANGSMITH_OTEL_ENABLED=false":  "LANGSMITH_TRACING=false",
		"LANGSMITH_OTEL_ENABLED=true":   "LANGSMITH_OTEL_ONLY=true",
		"LANGSMITH_TRACING_MODE=otel":   "LANGSMITH_TRACING_MODE=otel",
		"LANGSMITH_TRACING_MODE=hybrid": "LANGSMITH_TRACING_MODE=otel",
		// The mode outranks the older switches.
		"LANGSMITH_OTEL_ENABLED=true LANGSMITH_TRACING_MODE=hybrid":    "LANGSMITH_TRACING_MODE=otel",
		"LANGSMITH_OTEL_ENABLED=true LANGSMITH_TRACING_MODE=langsmith": "LANGSMITH_TRACING=false",
	} {
		switches := withoutUploads(strings.Fields("LANGSMITH_TRACING=true " + inherited))
		assert.Contains(t, switches, want, inherited)
		if want != "LANGSMITH_TRACING=false" {
			assert.NotContains(t, switches, "LANGSMITH_TRACING=false", inherited)
		}
	}
}
