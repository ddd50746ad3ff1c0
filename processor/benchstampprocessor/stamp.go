package benchstampprocessor

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/processor/benchstampprocessor/internal/metadata"
)

var stampKeys = []string{benchspan.RunID, benchspan.CaseID, benchspan.Repeat, benchspan.LockfileVersion, benchspan.Redaction}

// headerNames has the header for each of stampKeys.
var headerNames = func() (names []string) {
	for _, key := range stampKeys {
		names = append(names, strings.NewReplacer(".", "-", "_", "-").Replace(key))
	}
	return names
}()

type stamper struct {
	fallbacks []string
	telemetry *metadata.TelemetryBuilder
}

func newStamper(set processor.Settings, config *Config) (*stamper, error) {
	telemetry, err := metadata.NewTelemetryBuilder(set.TelemetrySettings)
	return &stamper{fallbacks: config.Fallbacks, telemetry: telemetry}, err
}

func (s *stamper) processTraces(ctx context.Context, traces ptrace.Traces) (ptrace.Traces, error) {
	var stamped int
	mayWrite := permitted(ctx)
	for _, resource := range traces.ResourceSpans().All() {
		stamp := s.under(ctx, resource.Resource())
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				stamp(span.Attributes(), span.TraceID(), span.StartTimestamp())
				if !mayWrite(span.Attributes()) {
					return traces, errOtherRun
				}
				stamped += countStamp(span.Attributes())
			}
		}
	}
	s.count(ctx, stamped, traces.SpanCount())
	return traces, nil
}

func (s *stamper) processLogs(ctx context.Context, logs plog.Logs) (plog.Logs, error) {
	var stamped int
	mayWrite := permitted(ctx)
	for _, resource := range logs.ResourceLogs().All() {
		stamp := s.under(ctx, resource.Resource())
		for _, scope := range resource.ScopeLogs().All() {
			for _, record := range scope.LogRecords().All() {
				stamp(record.Attributes(), record.TraceID(), benchspan.LogTime(record))
				if !mayWrite(record.Attributes()) {
					return logs, errOtherRun
				}
				stamped += countStamp(record.Attributes())
			}
		}
	}
	s.count(ctx, stamped, logs.LogRecordCount())
	return logs, nil
}

func countStamp(attrs pcommon.Map) int {
	if _, ok := attrs.Get(benchspan.RunID); ok {
		return 1
	}
	return 0
}

func (s *stamper) count(ctx context.Context, stamped, all int) {
	s.telemetry.ProcessorBenchStampStampedItems.Add(ctx, int64(stamped))
	s.telemetry.ProcessorBenchStampUnattributedItems.Add(ctx, int64(all-stamped))
}

type stampFunc func(attrs pcommon.Map, trace pcommon.TraceID, start pcommon.Timestamp)

// under returns the function that stamps the items of one resource.
func (s *stamper) under(ctx context.Context, resource pcommon.Resource) stampFunc {
	if sender, ok := benchspan.SenderFrom(ctx); ok {
		removeStamp(resource.Attributes())
		return func(attrs pcommon.Map, trace pcommon.TraceID, start pcommon.Timestamp) {
			override(attrs, sender, sender.Attribute(trace, start))
		}
	}
	var sources []pcommon.Map
	for _, name := range s.fallbacks {
		source := resource.Attributes()
		if name == fromHeaders {
			source = stampInHeaders(client.FromContext(ctx).Metadata)
		}
		if holdsStamp(source) { // in production none does
			sources = append(sources, source)
		}
	}
	return func(attrs pcommon.Map, _ pcommon.TraceID, _ pcommon.Timestamp) {
		for _, source := range sources {
			fill(attrs, source)
		}
		// Headers and OTEL_RESOURCE_ATTRIBUTES carry only strings.
		if repeat, ok := attrs.Get(benchspan.Repeat); ok {
			if number, err := strconv.ParseInt(repeat.Str(), 10, 32); err == nil {
				repeat.SetInt(number)
			}
		}
	}
}

func override(attrs pcommon.Map, sender benchspan.Sender, stamp *benchspan.Stamp) {
	removeStamp(attrs)
	if !sender.IsRunner {
		attrs.Remove(benchspan.Kind)
		attrs.Remove(benchspan.Tier)
		attrs.Remove(benchspan.Relayed)
	}
	if stamp == nil {
		return
	}
	attrs.PutStr(benchspan.RunID, stamp.RunID)
	attrs.PutStr(benchspan.CaseID, stamp.CaseID)
	attrs.PutInt(benchspan.Repeat, int64(stamp.Repeat))
	attrs.PutStr(benchspan.LockfileVersion, stamp.LockfileVersion)
	attrs.PutStr(benchspan.Redaction, stamp.Redaction)
}

func holdsStamp(attrs pcommon.Map) bool {
	return slices.ContainsFunc(stampKeys, func(key string) bool {
		_, ok := attrs.Get(key)
		return ok
	})
}

func removeStamp(attrs pcommon.Map) {
	attrs.RemoveIf(func(key string, _ pcommon.Value) bool { return slices.Contains(stampKeys, key) })
}

// fill copies the parts of source's stamp that attrs lacks, unless the two
// speak of different cases.
func fill(attrs, source pcommon.Map) {
	for _, key := range []string{benchspan.RunID, benchspan.CaseID} {
		own, hasOwn := attrs.Get(key)
		if other, ok := source.Get(key); ok && hasOwn && own.AsString() != other.AsString() {
			return
		}
	}
	for _, key := range stampKeys {
		if value, ok := source.Get(key); ok {
			if target, existed := attrs.GetOrPutEmpty(key); !existed {
				value.CopyTo(target)
			}
		}
	}
}

func stampInHeaders(headers client.Metadata) pcommon.Map {
	stamp := pcommon.NewMap()
	for i, key := range stampKeys {
		if values := slices.Concat(headers.Get(headerNames[i]), headers.Get(key)); len(values) > 0 {
			stamp.PutStr(key, values[0])
		}
	}
	return stamp
}
