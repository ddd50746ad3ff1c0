package benchredactprocessor

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

// gateway is a processor under test, with its own metrics.
type gateway struct {
	*redactProcessor
	t       testing.TB
	metrics *componenttest.Telemetry
}

func newGateway(t testing.TB, edits ...func(*Config)) gateway {
	cfg := createDefaultConfig().(*Config)
	for _, edit := range edits {
		edit(cfg)
	}
	require.NoError(t, cfg.Validate())
	metrics := componenttest.NewTelemetry()
	p, err := newRedactProcessor(cfg, metrics.NewTelemetrySettings())
	require.NoError(t, err)
	return gateway{p, t, metrics}
}

func modes(surrogates SurrogateMode, content ContentMode) func(*Config) {
	return func(cfg *Config) { cfg.Surrogates, cfg.Content = surrogates, content }
}

func rules(rules ...RuleConfig) func(*Config) {
	return func(cfg *Config) { cfg.Rules = rules }
}

func hashing(cfg *Config) {
	cfg.Replacement, cfg.HashKey = ReplacementHash, "0123456789abcdef0123456789abcdef"
}

func (g gateway) traces(traces ptrace.Traces) ptrace.Traces {
	traces, err := g.processTraces(g.t.Context(), traces)
	require.NoError(g.t, err)
	return traces
}

func (g gateway) logs(logs plog.Logs) plog.Logs {
	logs, err := g.processLogs(g.t.Context(), logs)
	require.NoError(g.t, err)
	return logs
}

// attributes sends one span, and returns its attributes without the record.
func (g gateway) attributes(attrs map[string]any, surrogates ...string) map[string]any {
	traces, span := newSpan(surrogates...)
	for key, value := range attrs {
		require.NoError(g.t, span.Attributes().PutEmpty(key).FromRaw(value))
	}
	g.traces(traces)
	span.Attributes().Remove(benchspan.Redaction)
	return span.Attributes().AsRaw()
}

// prompt sends one text as a span's only content.
func (g gateway) prompt(text string, surrogates ...string) any {
	return g.attributes(map[string]any{"gen_ai.prompt": text}, surrogates...)["gen_ai.prompt"]
}

func newSpan(surrogates ...string) (ptrace.Traces, ptrace.Span) {
	traces := ptrace.NewTraces()
	span := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
	putRecord(span.Attributes(), surrogates)
	return traces, span
}

func newLog(surrogates ...string) (plog.Logs, plog.LogRecord) {
	logs := plog.NewLogs()
	record := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
	putRecord(record.Attributes(), surrogates)
	return logs, record
}

func putRecord(attrs pcommon.Map, surrogates []string) {
	if len(surrogates) > 0 {
		attrs.PutStr(benchspan.Redaction, redact.Record{Version: 1, Surrogates: surrogates}.Encode())
	}
}

func tracesJSON(t testing.TB, traces ptrace.Traces) string {
	encoded, err := (&ptrace.JSONMarshaler{}).MarshalTraces(traces)
	require.NoError(t, err)
	return string(encoded)
}

func logsJSON(t testing.TB, logs plog.Logs) string {
	encoded, err := (&plog.JSONMarshaler{}).MarshalLogs(logs)
	require.NoError(t, err)
	return string(encoded)
}

// views returns every reading of a text, one a line, by decoders that share
// nothing with the redactor's.
func views(text string) string {
	seen := map[string]bool{}
	var all []string
	var add func(string)
	add = func(view string) {
		if seen[view] {
			return
		}
		seen[view], all = true, append(all, view)
		if decoded, err := url.PathUnescape(view); err == nil {
			add(decoded)
		}
		add(html.UnescapeString(view))
		if decoded, err := base64.StdEncoding.DecodeString(view[strings.LastIndex(view, ",")+1:]); err == nil {
			add(string(decoded))
		}
		decoder := json.NewDecoder(strings.NewReader(view))
		for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
			if leaf, ok := token.(string); ok {
				add(leaf)
			}
		}
	}
	add(text)
	return strings.Join(all, "\n")
}

// counted returns a metric's values by their labels' values, with spaces between.
func (g gateway) counted(name string) map[string]int64 {
	values := map[string]int64{}
	metric, err := g.metrics.GetMetric("otelcol_processor_bench_redact_" + name)
	if err != nil {
		return values
	}
	for _, point := range metric.Data.(metricdata.Sum[int64]).DataPoints {
		var labels []string
		for _, label := range point.Attributes.ToSlice() {
			labels = append(labels, label.Value.AsString())
		}
		values[strings.Join(labels, " ")] = point.Value
	}
	return values
}
