package runner

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"github.com/benchcol/benchcol/internal/format/benchmark"
	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/telemetry/observe"
	"github.com/benchcol/benchcol/internal/world"
	"github.com/benchcol/benchcol/replay/internal/worker"
)

const (
	lingerVariable = "BENCHCOL_LINGER"
	defaultLinger  = 750 * time.Millisecond
	// maxLateWrites bounds the spans of a loop that never stops. One fails the case run.
	maxLateWrites = 20
)

// LingerFromEnv is for Settings.Linger.
func LingerFromEnv() (time.Duration, error) {
	text := os.Getenv(lingerVariable)
	if text == "" {
		return defaultLinger, nil
	}
	linger, err := time.ParseDuration(text)
	if err != nil || linger < 0 {
		return 0, fmt.Errorf("%s is %q, and must be a time such as 2s or 0", lingerVariable, text)
	}
	return linger, nil
}

// lateWrites puts them on the trace of the case run whose span is in ctx. It outlives
// the case run, and so holds little of it.
func (r *caseRun) lateWrites(ctx context.Context) worker.LateCall {
	session, surrogates, seen := r.slot.Session, r.recording.Redaction.Surrogates, 0
	ctx = trace.ContextWithSpanContext(context.Background(), trace.SpanContextFromContext(ctx))
	return func(tool string, args jsontext.Value) {
		kind := world.KindOf(tool, session.Manifest)
		if (kind != benchmark.Write && kind != benchmark.NeverFakeable) || seen == maxLateWrites {
			return
		}
		seen++
		if _, declared := session.Manifest.Tools[tool]; !declared && observe.LooksInvented(tool, surrogates) {
			tool = observe.UnknownTool
		}
		_, span := session.tracer.Start(ctx, "late call "+tool, trace.WithAttributes(attribute.String(benchspan.Kind, benchspan.KindLateWrite),
			attribute.String(benchspan.Tool, tool), attribute.String(benchspan.Args, string(args))))
		span.End()
	}
}
