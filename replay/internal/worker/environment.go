package worker

import (
	"slices"
	"strings"
)

const tokenVariable = "BENCHCOL_TOKEN"

// The agent's code is what is under test, so it gets none of the job's own
// credentials, and none of the settings that would send its spans elsewhere or
// thin them out. A name that ends in _ stands for all that start with it.
var withheld = []string{
	"OTIS_BENCH_KEY", "BENCHCOL_STORE", "BENCHCOL_BUNDLE_KEY", "BENCHCOL_MODEL_KEY", "BENCHCOL_SURROGATE_KEY",
	"GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "INPUT_GITHUB_TOKEN", "INPUT_GITHUB-TOKEN",
	"ACTIONS_ID_TOKEN_REQUEST_", "ACTIONS_RUNTIME_TOKEN",
	"OTEL_EXPORTER_", "OTEL_SDK_DISABLED", "OTEL_TRACES_SAMPLER_ARG", "OTEL_CONFIG_FILE", "OTEL_EXPERIMENTAL_CONFIG_FILE",
	"OTEL_ATTRIBUTE_", "OTEL_SPAN_", "OTEL_LOGRECORD_", "OTEL_EVENT_", "OTEL_LINK_", "TRACEPARENT", "TRACESTATE",
}

// environment builds a worker's. Of two entries with one name, exec keeps the later.
func environment(inherited []string, url, token, otlpEndpoint string) []string {
	// Prompts and tool definitions are what the hashes are made of.
	env := []string{"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true", "ANTHROPIC_OPEN_TELEMETRY_TRACES_CONTENT_MODE=content"}
	unproxied := []string{"127.0.0.1"}
	for _, entry := range inherited {
		name, value, _ := strings.Cut(entry, "=")
		if name = strings.ToUpper(name); name == "NO_PROXY" && value != "" {
			unproxied = append(unproxied, value)
		}
		if !slices.ContainsFunc(withheld, func(w string) bool { return name == w || (strings.HasSuffix(w, "_") && strings.HasPrefix(name, w)) }) {
			env = append(env, entry)
		}
	}
	noProxy := strings.Join(slices.Compact(unproxied), ",")
	if slices.Contains(unproxied, "*") {
		noProxy = "*" // which clients honour only on its own
	}
	env = append(env, withoutUploads(inherited)...)
	return append(env,
		"BENCHCOL_URL="+url,
		tokenVariable+"="+token,
		"NO_PROXY="+noProxy,
		"no_proxy="+noProxy,
		"OTEL_EXPORTER_OTLP_ENDPOINT="+otlpEndpoint,
		"OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
		"OTEL_TRACES_EXPORTER=otlp",
		"OTEL_LOGS_EXPORTER=otlp",
		"OTEL_METRICS_EXPORTER=none",
		"OTEL_TRACES_SAMPLER=always_on",
		// Dialects that flatten a history outgrow the default of 128.
		"OTEL_ATTRIBUTE_COUNT_LIMIT=10000",
		"OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=10000",
		"OTEL_SPAN_EVENT_COUNT_LIMIT=10000",
	)
}
