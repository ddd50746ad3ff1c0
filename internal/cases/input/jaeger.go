package input

import (
	"cmp"
	"encoding/base64"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// jaegerTrace converts a trace in the JSON of Jaeger's UI, which has turned a
// span's scope and status into tags, and its events into logs.
func jaegerTrace(trace object) ptrace.Traces {
	traces, processes := ptrace.NewTraces(), membersOf(trace["processes"])
	for _, item := range trace["spans"].Array() {
		o := membersOf(item)
		resource := traces.ResourceSpans().AppendEmpty()
		process := o["process"]
		if !process.Exists() {
			process = processes[o["processID"].Str]
		}
		putTags(resource.Resource().Attributes(), process.Get("tags"))
		resource.Resource().Attributes().PutStr("service.name", process.Get("serviceName").Str)

		scope := resource.ScopeSpans().AppendEmpty()
		span := scope.Spans().AppendEmpty()
		span.SetTraceID(traceID(trace["traceID"].Str))
		span.SetSpanID(spanID(o["spanID"].Str))
		span.SetParentSpanID(spanID(jaegerParent(o)))
		span.SetName(o["operationName"].Str)
		span.SetStartTimestamp(microseconds(o["startTime"]))
		span.SetEndTimestamp(span.StartTimestamp() + microseconds(o["duration"]))
		putTags(span.Attributes(), o["tags"])

		tag := func(key string) string { return textOf(span.Attributes(), key) }
		scope.Scope().SetName(cmp.Or(tag("otel.scope.name"), tag("otel.library.name")))
		span.SetDroppedAttributesCount(uint32(gjson.Parse(tag("otel.dropped_attributes_count")).Uint()))
		if tag("otel.status_code") == "ERROR" || tag("error") == "true" {
			span.Status().SetCode(ptrace.StatusCodeError)
			span.Status().SetMessage(tag("otel.status_description"))
		}
		for _, log := range o["logs"].Array() {
			event := span.Events().AppendEmpty()
			event.SetTimestamp(microseconds(log.Get("timestamp")))
			putTags(event.Attributes(), log.Get("fields"))
			event.SetName(textOf(event.Attributes(), "event"))
		}
	}
	return traces
}

func jaegerParent(span object) string {
	for _, reference := range span["references"].Array() {
		if reference.Get("refType").Str == "CHILD_OF" {
			return reference.Get("spanID").Str
		}
	}
	return span["parentSpanID"].Str
}

func microseconds(value gjson.Result) pcommon.Timestamp {
	return pcommon.Timestamp(value.Uint() * uint64(time.Microsecond))
}

func putTags(attrs pcommon.Map, tags gjson.Result) {
	for _, item := range tags.Array() {
		tag := membersOf(item)
		switch key, value := tag["key"].Str, tag["value"]; tag["type"].Str {
		case "int64":
			attrs.PutInt(key, value.Int())
		case "binary":
			raw, _ := base64.StdEncoding.DecodeString(value.Str) // what precedes a fault reads as cut short
			attrs.PutEmptyBytes(key).FromRaw(raw)
		default:
			attrs.PutStr(key, value.String())
		}
	}
}

func textOf(attrs pcommon.Map, key string) string {
	if value, ok := attrs.Get(key); ok {
		return value.AsString()
	}
	return ""
}
