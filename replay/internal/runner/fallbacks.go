package runner

import (
	"context"
	"slices"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/internal/privacy/redact"
	"github.com/benchcol/benchcol/internal/world"
)

// setFallbacks gives the world the session's fixtures, accepted writes and remote tier.
func (r *caseRun) setFallbacks(ctx context.Context) {
	var fallbacks world.Fallbacks
	if r.slot.Fixtures != nil {
		fallbacks.Fixtures = r.slot.Fixtures(r.recording.ID)
	}
	if accepted := r.slot.Notes[r.recording.ID].Accepted; accepted != nil && accepted.Expect != nil {
		fallbacks.Accepted = accepted.Expect.Writes
	}
	if r.slot.Remote != nil {
		fallbacks.Remote = r.askRemote(ctx)
	}
	r.world.FallBackOn(fallbacks)
}

// joinSurrogates widens the redaction record of the case run whose span is in
// ctx, before any span can hold the answer that they came with.
func (r *caseRun) joinSurrogates(ctx context.Context, surrogates []string) {
	if len(surrogates) == 0 {
		return
	}
	record := redact.NewRecord(slices.Concat(r.surrogates(), surrogates))
	// Past the limit the record would count for nothing. This way only the new
	// strings are redacted.
	encoded := record.Encode()
	if len(record.Surrogates) > redact.MaxSurrogates || len(encoded) > redact.MaxRecordBytes {
		return
	}
	r.joined = record.Surrogates

	// The pipeline may be reading the stamp, so it is replaced and not changed.
	id := pcommon.TraceID(trace.SpanContextFromContext(ctx).TraceID())
	stamp := *r.slot.stampOf(id)
	stamp.Redaction = encoded
	r.slot.stamps.Store(id, &stamp)
	r.slot.timeline.restamp(&stamp)
}
