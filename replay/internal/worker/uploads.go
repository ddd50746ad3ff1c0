package worker

import (
	"slices"
	"strings"
)

// uploadSwitches turn off what libraries send to their vendors. A switch that
// does more is left out, and the hosts' preloads stop that upload instead:
// OPENAI_AGENTS_DISABLE_TRACING and LANGFUSE_TRACING_ENABLED silence the spans
// that a run needs, WEAVE_DISABLED breaks the fetching of prompts, and
// DD_LLMOBS_ENABLED makes an annotation throw.
var uploadSwitches = []string{
	"AGNO_MONITOR=false", "AGNO_TELEMETRY=false",
	"CREWAI_DISABLE_TELEMETRY=true", "CREWAI_TRACING_ENABLED=false",
	"HAYSTACK_TELEMETRY_ENABLED=false",
	"LANGFUSE_MEDIA_UPLOAD_ENABLED=false",
	"LOGFIRE_SEND_TO_LOGFIRE=false",
	"MASTRA_TELEMETRY_DISABLED=true",
	"MLFLOW_DISABLE_TELEMETRY=true",
	"OPIK_ANALYTICS_ENABLE=false", "OPIK_SENTRY_ENABLE=false",
	"TRACELOOP_TELEMETRY=false",
	"WANDB_ERROR_REPORTING=false",
}

// withoutUploads returns the variables that keep case text from vendors.
func withoutUploads(inherited []string) []string {
	return slices.Concat(uploadSwitches, withoutLangSmith(inherited))
}

// withoutLangSmith leaves the half of LangSmith's client that emits OpenTelemetry
// on, where it is on: it may be the agent's only instrumentation.
func withoutLangSmith(inherited []string) []string {
	has := func(settings ...string) bool {
		return slices.ContainsFunc(inherited, func(entry string) bool { return slices.Contains(settings, strings.ToUpper(entry)) })
	}
	switch {
	case has("LANGSMITH_TRACING_MODE=OTEL", "LANGSMITH_TRACING_MODE=HYBRID"):
		return []string{"LANGSMITH_TRACING_MODE=otel"}
	case has("LANGSMITH_OTEL_ENABLED=TRUE", "LANGSMITH_OTEL_ENABLED=1") && !has("LANGSMITH_TRACING_MODE=LANGSMITH"):
		return []string{"LANGSMITH_OTEL_ONLY=true"}
	}
	return []string{"LANGSMITH_TRACING=false", "LANGSMITH_TRACING_V2=false", "LANGCHAIN_TRACING=false", "LANGCHAIN_TRACING_V2=false"}
}
