package viewer

import (
	"cmp"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/benchcol/benchcol/internal/format/benchspan"
	"github.com/benchcol/benchcol/internal/privacy/redact"
)

const (
	maxSpanDepth  = 6
	maxAttributes = 200
)

// waterfall is a page of a case run's spans, each under its parent.
type waterfall struct {
	paged[spanRow]
	Took time.Duration
}

type spanRow struct {
	Name  text
	Depth int
	// Source is runner, model, tool or agent.
	Source     string
	Failed     bool
	Took       time.Duration
	X, Width   position
	Attributes []attribute
}

type attribute struct {
	Key   string
	Value text
}

type nestedSpan struct {
	ptrace.Span
	depth int
}

type spanID struct {
	trace pcommon.TraceID
	span  pcommon.SpanID
}

// nest orders spans depth first, and by their start. One whose parent is missing
// is a root.
func nest(traces ptrace.Traces) (nested []nestedSpan) {
	var spans []ptrace.Span
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				spans = append(spans, span)
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b ptrace.Span) int { return cmp.Compare(a.StartTimestamp(), b.StartTimestamp()) })
	children, present := map[spanID][]int{}, map[spanID]bool{}
	for i, span := range spans {
		parent := spanID{span.TraceID(), span.ParentSpanID()}
		children[parent], present[spanID{span.TraceID(), span.SpanID()}] = append(children[parent], i), true
	}
	placed := make([]bool, len(spans))
	var place func(at, depth int)
	place = func(at, depth int) {
		if placed[at] {
			return
		}
		placed[at], nested = true, append(nested, nestedSpan{spans[at], min(depth, maxSpanDepth)})
		for _, child := range children[spanID{spans[at].TraceID(), spans[at].SpanID()}] {
			place(child, depth+1)
		}
	}
	for i, span := range spans {
		if !present[spanID{span.TraceID(), span.ParentSpanID()}] {
			place(i, 0)
		}
	}
	for i := range spans {
		place(i, 0) // what is left are spans that are their own ancestors
	}
	return nested
}

// surrogatesOn reads the spans' redaction records, which a remote answer may have
// made longer than the recording's.
func surrogatesOn(spans []nestedSpan) (surrogates []string) {
	read := map[string]bool{}
	for _, span := range spans {
		if value, ok := span.Attributes().Get(benchspan.Redaction); ok && !read[value.Str()] {
			record, _ := redact.ParseRecord(value.Str()) // a bad record names nothing
			read[value.Str()], surrogates = true, append(surrogates, record.Surrogates...)
		}
	}
	return surrogates
}

func (m *marker) waterfall(all []nestedSpan, shown paged[nestedSpan]) waterfall {
	if len(all) == 0 {
		return waterfall{}
	}
	start, end := all[0].StartTimestamp(), all[0].StartTimestamp()
	for _, span := range all {
		start, end = min(start, span.StartTimestamp()), max(end, span.StartTimestamp(), span.EndTimestamp())
	}
	w := waterfall{paged[spanRow]{Pager: shown.Pager}, time.Duration(end - start)}
	whole := position(max(end-start, 1))
	for _, span := range shown.Rows {
		took := max(span.EndTimestamp(), span.StartTimestamp()) - span.StartTimestamp()
		const thinnest = 0.004
		w.Rows = append(w.Rows, spanRow{
			Name: m.prose(span.Name(), previewLimit), Depth: span.depth, Source: sourceOf(span.Attributes()),
			Failed: span.Status().Code() == ptrace.StatusCodeError, Took: time.Duration(took),
			X: min(position(span.StartTimestamp()-start)/whole, 1-thinnest), Width: max(position(took)/whole, thinnest),
			Attributes: m.attributes(span.Span),
		})
	}
	return w
}

func sourceOf(attrs pcommon.Map) string {
	if _, isRunners := attrs.Get(benchspan.Kind); isRunners {
		return "runner"
	}
	if role, ok := attrs.Get(benchspan.Role); ok && (role.Str() == "model" || role.Str() == "tool") {
		return role.Str()
	}
	return "agent"
}

func (m *marker) attributes(span ptrace.Span) (shown []attribute) {
	for key, value := range span.Attributes().All() {
		switch key {
		case benchspan.RunID, benchspan.CaseID, benchspan.Repeat, benchspan.LockfileVersion, benchspan.Redaction:
			// The stamp is the same on every span.
		default:
			shown = append(shown, attribute{key, m.prose(value.AsString(), attributeLimit)})
		}
	}
	slices.SortFunc(shown, func(a, b attribute) int { return cmp.Compare(a.Key, b.Key) })
	if message := span.Status().Message(); message != "" {
		shown = slices.Insert(shown, 0, attribute{"status", m.prose(message, attributeLimit)})
	}
	return shown[:min(len(shown), maxAttributes)]
}
