package benchspan

import (
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// CaseRun names one repeat of one case. The zero value means unattributed.
type CaseRun struct {
	RunID  string
	CaseID string
	Repeat int
}

// CaseRunOf reads the stamp from a span's or log record's attributes.
func CaseRunOf(attrs pcommon.Map) CaseRun {
	text := func(key string) string {
		if value, ok := attrs.Get(key); ok {
			return value.AsString()
		}
		return ""
	}
	runID := text(RunID)
	if runID == "" {
		return CaseRun{}
	}
	repeat, _ := strconv.Atoi(text(Repeat)) // absent means the first
	return CaseRun{RunID: runID, CaseID: text(CaseID), Repeat: repeat}
}

// Facts is the narrow, text-free view of one span or log record, which is all
// that grading and the post-run reads see.
type Facts struct {
	TraceID  pcommon.TraceID
	SpanID   pcommon.SpanID // for a log record, the span that it belongs to
	ParentID pcommon.SpanID
	IsLog    bool
	Failed   bool
	Start    pcommon.Timestamp
	End      pcommon.Timestamp
	// Attrs holds the otis.bench.* attributes, less the stamp and the content.
	Attrs map[string]any
}

// SpanFacts extracts a span's facts.
func SpanFacts(span ptrace.Span) Facts {
	return Facts{
		TraceID:  span.TraceID(),
		SpanID:   span.SpanID(),
		ParentID: span.ParentSpanID(),
		Failed:   span.Status().Code() == ptrace.StatusCodeError,
		Start:    span.StartTimestamp(),
		End:      span.EndTimestamp(),
		Attrs:    factAttrs(span.Attributes()),
	}
}

// LogFacts extracts a log record's facts.
func LogFacts(record plog.LogRecord) Facts {
	at := LogTime(record)
	return Facts{
		TraceID: record.TraceID(),
		SpanID:  record.SpanID(),
		IsLog:   true,
		Start:   at,
		End:     at,
		Attrs:   factAttrs(record.Attributes()),
	}
}

// LogTime is when a record happened, or failing that when it was seen.
func LogTime(record plog.LogRecord) pcommon.Timestamp {
	if record.Timestamp() != 0 {
		return record.Timestamp()
	}
	return record.ObservedTimestamp()
}

func factAttrs(attrs pcommon.Map) map[string]any {
	facts := map[string]any{}
	for key, value := range attrs.All() {
		switch key {
		case RunID, CaseID, Repeat, LockfileVersion, Redaction:
			continue
		}
		if strings.HasPrefix(key, Prefix) && !IsContent(key) {
			facts[key] = factValue(value)
		}
	}
	return facts
}

// factValue narrows a value to the types that survive a trip through JSON.
func factValue(value pcommon.Value) any {
	switch value.Type() {
	case pcommon.ValueTypeBool:
		return value.Bool()
	case pcommon.ValueTypeInt:
		return float64(value.Int())
	case pcommon.ValueTypeSlice:
		items := make([]any, 0, value.Slice().Len())
		for _, item := range value.Slice().All() {
			items = append(items, item.AsString())
		}
		return items
	default:
		return value.AsString()
	}
}

// Str returns a string fact, or "".
func (f Facts) Str(key string) string {
	text, _ := f.Attrs[key].(string)
	return text
}

// Int returns an integer fact and whether it is there.
func (f Facts) Int(key string) (int, bool) {
	number, ok := f.Attrs[key].(float64)
	return int(number), ok
}

// Bool returns a boolean fact, or false.
func (f Facts) Bool(key string) bool {
	flag, _ := f.Attrs[key].(bool)
	return flag
}

// Strs returns a list fact, or nil.
func (f Facts) Strs(key string) []string {
	items, _ := f.Attrs[key].([]any)
	var texts []string
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}
