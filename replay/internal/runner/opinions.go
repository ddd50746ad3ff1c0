package runner

import (
	"context"
	"errors"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/verdict/grade"
)

// keep puts an opinion on a span, under that of the case in ctx.
func (s *Session) keep(ctx context.Context, opinion benchspan.Opinion, began time.Time) {
	_, span := s.tracer.Start(ctx, benchspan.KindCheck, trace.WithTimestamp(began), trace.WithAttributes(
		attribute.String(benchspan.Kind, benchspan.KindCheck),
		attribute.String(benchspan.CheckName, opinion.Name),
		attribute.String(benchspan.CheckDigest, opinion.Digest)))
	defer span.End()
	if opinion.Pass != nil {
		span.SetAttributes(attribute.Bool(benchspan.Pass, *opinion.Pass))
	} else {
		span.SetAttributes(attribute.String(benchspan.Cause, opinion.Cause))
	}
	if opinion.Reason != "" {
		span.SetAttributes(attribute.String(benchspan.Reason, opinion.Reason))
	}
}

// Judge asks the judges about a stored run, and adds what they say to its spans.
// It starts no worker.
func Judge(ctx context.Context, settings Settings, db grade.Store) error {
	if len(settings.Judging.Judges) == 0 {
		return nil
	}
	s := &Session{Settings: settings}
	if err := s.startPipeline(ctx); err != nil {
		return err
	}
	err := s.Judging.Ask(ctx, db, settings.RunID, func(said grade.Judged) {
		s.stamps.Store(said.Root.TraceID, s.newStamp(said.Recording, said.Repeat))
		parent := trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID(said.Root.TraceID), SpanID: trace.SpanID(said.Root.SpanID)})
		s.keep(trace.ContextWithSpanContext(ctx, parent), said.Opinion, time.Now())
	})
	return errors.Join(err, s.Close(ctx))
}
