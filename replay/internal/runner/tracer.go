package runner

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/replay/internal/pipeline"
)

const (
	scopeName = "github.com/benchcol/benchcol/replay"
	// One commit serves this many spans, or all that ended in this time.
	spansPerCommit = 256
	commitInterval = 250 * time.Millisecond
)

// newTracerProvider sets every option that an OTEL_* variable could otherwise
// set, since these spans are the evidence: none is sampled, cut or dropped.
func newTracerProvider(to *pipeline.Pipeline, sender benchspan.Sender) *sdktrace.TracerProvider {
	const unlimited = -1
	return sdktrace.NewTracerProvider(
		sdktrace.WithSampler(sdktrace.AlwaysSample()),
		sdktrace.WithRawSpanLimits(sdktrace.SpanLimits{AttributeValueLengthLimit: unlimited, AttributeCountLimit: unlimited}),
		sdktrace.WithBatcher(pipelineExporter{to, sender},
			sdktrace.WithBlocking(),
			sdktrace.WithMaxQueueSize(2*spansPerCommit),
			sdktrace.WithMaxExportBatchSize(spansPerCommit),
			sdktrace.WithBatchTimeout(commitInterval),
			sdktrace.WithExportTimeout(0)),
	)
}

// pipelineExporter hands the SDK's spans to the pipeline without a network hop.
type pipelineExporter struct {
	pipeline *pipeline.Pipeline
	sender   benchspan.Sender
}

func (e pipelineExporter) ExportSpans(ctx context.Context, spans []sdktrace.ReadOnlySpan) error {
	traces := ptrace.NewTraces()
	resource := traces.ResourceSpans().AppendEmpty()
	resource.Resource().Attributes().PutStr("service.name", "benchcol")
	scope := resource.ScopeSpans().AppendEmpty()
	scope.Scope().SetName(scopeName)
	for _, span := range spans {
		copySpan(span, scope.Spans().AppendEmpty())
	}
	// The pipeline reports a loss to the session. The SDK would only print it.
	_ = e.pipeline.ConsumeTraces(ctx, e.sender, traces)
	return nil
}

func (pipelineExporter) Shutdown(context.Context) error { return nil }

func copySpan(from sdktrace.ReadOnlySpan, to ptrace.Span) {
	to.SetTraceID(pcommon.TraceID(from.SpanContext().TraceID()))
	to.SetSpanID(pcommon.SpanID(from.SpanContext().SpanID()))
	to.SetParentSpanID(pcommon.SpanID(from.Parent().SpanID()))
	to.SetName(from.Name())
	to.SetKind(ptrace.SpanKindInternal)
	to.SetStartTimestamp(pcommon.NewTimestampFromTime(from.StartTime()))
	to.SetEndTimestamp(pcommon.NewTimestampFromTime(from.EndTime()))
	if from.Status().Code == codes.Error {
		to.Status().SetCode(ptrace.StatusCodeError)
	}
	for _, attr := range from.Attributes() {
		switch key := string(attr.Key); attr.Value.Type() {
		case attribute.BOOL:
			to.Attributes().PutBool(key, attr.Value.AsBool())
		case attribute.INT64:
			to.Attributes().PutInt(key, attr.Value.AsInt64())
		case attribute.STRINGSLICE:
			items := to.Attributes().PutEmptySlice(key)
			for _, item := range attr.Value.AsStringSlice() {
				items.AppendEmpty().SetStr(item)
			}
		default:
			to.Attributes().PutStr(key, attr.Value.AsString())
		}
	}
}
