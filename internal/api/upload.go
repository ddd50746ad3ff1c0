package api

import (
	"context"
	"net/http"

	"github.com/klauspost/compress/zstd"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/store"
)

// uploadBytes is the usual size of a request, before compression.
const uploadBytes = 4 << 20

// Spans is a job's own store, which holds only what bench_redact let through.
type Spans interface {
	CaseRuns(ctx context.Context, runID string) ([]benchspan.CaseRun, error)
	Telemetry(ctx context.Context, caseRun benchspan.CaseRun) (store.Telemetry, error)
}

// SendSpans sends a stored run over OTLP, holding one case run at a time.
func (c *Client) SendSpans(ctx context.Context, db Spans, runID string) error {
	caseRuns, err := db.CaseRuns(ctx, runID)
	if err != nil {
		return err
	}
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	if err != nil {
		return err
	}
	traces := &otlpBatch{client: c, encoder: encoder, path: "/v1/traces"}
	logs := &otlpBatch{client: c, encoder: encoder, path: "/v1/logs"}
	for _, caseRun := range caseRuns {
		telemetry, err := db.Telemetry(ctx, caseRun)
		if err == nil {
			err = traces.addSpans(ctx, telemetry.Traces, caseRun)
		}
		if err == nil {
			err = logs.addLogs(ctx, telemetry.Logs, caseRun)
		}
		if err != nil {
			return err
		}
	}
	if err := traces.flush(ctx); err != nil {
		return err
	}
	return logs.flush(ctx)
}

// otlpBatch gathers export requests of one item each, so that a case run of any
// size fits the server's limit. Joined end to end, protobuf messages read as one.
type otlpBatch struct {
	client  *Client
	encoder *zstd.Encoder
	path    string
	body    []byte
}

func (b *otlpBatch) addSpans(ctx context.Context, traces ptrace.Traces, caseRun benchspan.CaseRun) error {
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			all := ptrace.NewSpanSlice()
			scope.Spans().MoveAndAppendTo(all)
			single := ptrace.NewTraces()
			copied := single.ResourceSpans().AppendEmpty()
			resource.Resource().CopyTo(copied.Resource())
			copied.SetSchemaUrl(resource.SchemaUrl())
			scope.CopyTo(copied.ScopeSpans().AppendEmpty())
			slot := copied.ScopeSpans().At(0).Spans().AppendEmpty()
			for _, span := range all.All() {
				span.MoveTo(slot)
				ensureStamp(slot.Attributes(), caseRun)
				encoded, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(single)
				if err == nil {
					err = b.add(ctx, encoded)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *otlpBatch) addLogs(ctx context.Context, logs plog.Logs, caseRun benchspan.CaseRun) error {
	for _, resource := range logs.ResourceLogs().All() {
		for _, scope := range resource.ScopeLogs().All() {
			all := plog.NewLogRecordSlice()
			scope.LogRecords().MoveAndAppendTo(all)
			single := plog.NewLogs()
			copied := single.ResourceLogs().AppendEmpty()
			resource.Resource().CopyTo(copied.Resource())
			copied.SetSchemaUrl(resource.SchemaUrl())
			scope.CopyTo(copied.ScopeLogs().AppendEmpty())
			slot := copied.ScopeLogs().At(0).LogRecords().AppendEmpty()
			for _, record := range all.All() {
				record.MoveTo(slot)
				ensureStamp(slot.Attributes(), caseRun)
				encoded, err := (&plog.ProtoMarshaler{}).MarshalLogs(single)
				if err == nil {
					err = b.add(ctx, encoded)
				}
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// ensureStamp marks an item that the store joined by its trace, since a run's
// credential may send only what names the run.
func ensureStamp(attrs pcommon.Map, caseRun benchspan.CaseRun) {
	if benchspan.CaseRunOf(attrs) != caseRun {
		attrs.PutStr(benchspan.RunID, caseRun.RunID)
		attrs.PutStr(benchspan.CaseID, caseRun.CaseID)
		attrs.PutInt(benchspan.Repeat, int64(caseRun.Repeat))
	}
}

func (b *otlpBatch) add(ctx context.Context, encoded []byte) error {
	if len(b.body)+len(encoded) > uploadBytes {
		if err := b.flush(ctx); err != nil {
			return err
		}
	}
	b.body = append(b.body, encoded...)
	return nil
}

func (b *otlpBatch) flush(ctx context.Context) error {
	if len(b.body) == 0 {
		return nil
	}
	_, err := b.client.sendAuthorized(ctx, request{
		method: http.MethodPost, url: b.client.url(b.path), body: b.encoder.EncodeAll(b.body, nil),
		header: http.Header{"Content-Type": {protobufType}, "Content-Encoding": {"zstd"}},
	})
	b.body = b.body[:0]
	return err
}
