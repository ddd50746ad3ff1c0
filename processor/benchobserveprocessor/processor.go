package benchobserveprocessor

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/genai"
	"github.com/benchcol/benchcol/internal/telemetry/recipe"
	"github.com/benchcol/benchcol/processor/benchobserveprocessor/internal/metadata"
)

type observer struct {
	hasher    *hasher
	telemetry *metadata.TelemetryBuilder
}

func newObserver(set component.TelemetrySettings, cfg *Config) (*observer, error) {
	hasher, err := newHasher(cfg)
	if err != nil {
		return nil, err
	}
	telemetry, err := metadata.NewTelemetryBuilder(set)
	return &observer{hasher: hasher, telemetry: telemetry}, err
}

func (o *observer) shutdown(context.Context) error {
	o.telemetry.Shutdown()
	return nil
}

func (o *observer) processTraces(ctx context.Context, traces ptrace.Traces) (ptrace.Traces, error) {
	batch := o.newBatch()
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			name := scope.Scope().Name()
			// An MCP client and its server share a scope, and each reports the call.
			local, server := benchspan.ShortDigest(name), benchspan.ShortDigest(name+" server")
			for _, span := range scope.Spans().All() {
				if isSettled(span.Attributes()) {
					continue
				}
				reporter := local
				if span.Kind() == ptrace.SpanKindServer {
					reporter = server
				}
				batch.stamp(genai.ReadSpan(name, span), span.Attributes(), reporter)
			}
		}
	}
	o.record(ctx, batch)
	return traces, nil
}

func (o *observer) processLogs(ctx context.Context, logs plog.Logs) (plog.Logs, error) {
	batch := o.newBatch()
	for _, resource := range logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			name := scope.Scope().Name()
			reporter := benchspan.ShortDigest(name)
			for _, record := range scope.LogRecords().All() {
				if !isSettled(record.Attributes()) {
					batch.stampLog(genai.ReadLog(name, record), record.Attributes(), reporter)
				}
			}
		}
	}
	o.record(ctx, batch)
	return logs, nil
}

// isSettled reports whether a span is the runner's own, or was observed by an
// earlier collector, which saw it before it was redacted.
func isSettled(attrs pcommon.Map) bool {
	_, isRunners := attrs.Get(benchspan.Kind)
	_, isObserved := attrs.Get(benchspan.Dialect)
	return isRunners || isObserved
}

func (o *observer) newBatch() *batch {
	tools := recipe.NewToolHasher(recipe.Masks{Patterns: o.hasher.patterns})
	return &batch{hasher: o.hasher, tools: tools, recognized: map[string]int64{}, cut: map[string]int64{}}
}

func (o *observer) record(ctx context.Context, b *batch) {
	if b.misses > 0 {
		o.telemetry.ProcessorBenchObserveCacheMisses.Add(ctx, b.misses)
	}
	for dialect, n := range b.recognized {
		o.telemetry.ProcessorBenchObserveRecognized.Add(ctx, n, metric.WithAttributes(attribute.String("dialect", dialect)))
	}
	for surface, n := range b.cut {
		o.telemetry.ProcessorBenchObserveCutSurfaces.Add(ctx, n, metric.WithAttributes(attribute.String("surface", surface)))
	}
}
